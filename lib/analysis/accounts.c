#include "analysis/accounts.h"

#include "analysis/analyser.h"
#include "analysis/flow.h"
#include "cxx/loose_code.h"

enum function_state {
	FUNCTION_UNSEEN,
	FUNCTION_MEASURED,
	FUNCTION_EMPTY, /* it has no record, and nothing to run */
	FUNCTION_ERASED,
	FUNCTION_UNMEASURED,
	FUNCTION_STALE,
};

static bool is_excluded(const struct accountant *accountant, uint32_t line)
{
	return accountant->is_excluded || line_set_has(accountant->filtered, line) ||
	       exclusion_of(accountant->exclusions, line) == EXCLUDES_LINE;
}

/* A file of no known language is taken for C that is included. */
static bool is_read_as_c(struct language language)
{
	return language.role >= ROLE_FRAGMENT || language.role == ROLE_OTHER;
}

static void begin(struct accountant *accountant)
{
	struct source_file *const file = accountant->exclusions->file;
	struct source_text *const text = accountant->text = source_file_text(file);

	accountant->has_begun = true;
	if (!text || !is_read_as_c(file->language))
		return;

	const struct outline *const outline = text_outline(text);

	accountant->is_renumbered = text_renumbers_lines(text);
	accountant->sections = sections_find(text, accountant->is_renumbered ? &(struct source){ 0 }
									     : accountant->sum);
	accountant->functions = arena_zeroed(file->arena, uint8_t, outline->function_count + 1);
	accountant->accounts = memset(arena_alloc(file->arena, (size_t)outline->line_count + 2),
				      ACCOUNTS, (size_t)outline->line_count + 2);
}

struct source_text *accountant_text(struct accountant *accountant)
{
	if (!accountant->has_begun)
		begin(accountant);
	return accountant->text;
}

static void follow_flow(struct accountant *accountant, uint32_t start, uint32_t end,
			const struct line *entry)
{
	struct source_text *const text = accountant->text;
	struct body body;

	if (sections_read_body(&accountant->sections, text, start, end, &body))
		flow_account(&body, accountant->sum, entry,
			     accountant->exclusions->file->language.is_plain_c,
			     accountant->accounts, text->arena);
}

/* A member may be declared inline in its class. A function that was added above others has moved
 * those, so where they fit, the compiler has left it out: clang does that for a computed goto. */
static bool should_have_records(const struct accountant *accountant,
				const struct outline_function *function)
{
	const struct source *const sum = accountant->sum;

	return accountant->exclusions->file->language.role == ROLE_UNIT && sum->line_count > 0 &&
	       function->traits == 0 && !function->scope && !accountant->is_fresh &&
	       !accountant->is_renumbered &&
	       (sum->function_count == 0 || source_last_line(sum) < function->name_line);
}

static enum function_state judge_function(struct accountant *accountant,
					  const struct outline_function *function)
{
	const struct outline *const outline = accountant->sections.outline;
	const struct source *const sum = accountant->sum;
	bool has_code = false;

	if (has_records(sum, function->name_line, function->last_line)) {
		const struct line *const first =
			&sum->lines[source_find_line(sum, function->name_line)];

		follow_flow(accountant, function->body,
			    function->end ? function->end : function->body,
			    first->number <= function->body_line ? first : NULL);
		for (uint32_t line = first->number;
		     first->count == 0 && line <= function->body_line; line++)
			if (outline->lines[line].has_word && outline->lines[line].statement)
				accountant->accounts[line] = ACCOUNT_MISSED;
		return FUNCTION_MEASURED;
	}
	if (exclusion_erases(accountant->exclusions, function))
		return FUNCTION_ERASED;
	for (uint32_t line = function->name_line; !has_code && line <= function->last_line; line++)
		has_code = outline->statements[outline->lines[line].statement].kind >=
				   STATEMENT_PASSIVE &&
			   !is_excluded(accountant, line);

	/* On one line, the head is the statement that owns it. */
	has_code |= function->end > function->body && function->body_line == function->last_line &&
		    span_find(span_after(span_first(accountant->text->bytes, function->end),
					 function->body),
			      SPAN(";"));
	if (!has_code && !accountant->is_excluded)
		return FUNCTION_EMPTY;
	return should_have_records(accountant, function) ? FUNCTION_STALE : FUNCTION_UNMEASURED;
}

/* Before exclusions and sections are heeded. */
static enum account account_in_c(struct accountant *accountant, uint32_t line)
{
	const struct outline *const outline = accountant->sections.outline;
	const struct outline_line *const place = &outline->lines[line];
	const struct outline_statement *const statement = &outline->statements[place->statement];
	uint8_t *const function = &accountant->functions[place->function];
	const bool may_be_loose =
		!place->function || !place->statement || place->signs & SIGN_UNKNOWN;

	if (place->function && *function == FUNCTION_UNSEEN)
		*function =
			(uint8_t)judge_function(accountant, &outline->functions[place->function]);
	if (!place->function && statement->kind == STATEMENT_DECLARATION &&
	    statement->last_line > accountant->flowed_until &&
	    has_records(accountant->sum, statement->first_line, statement->last_line)) {
		follow_flow(accountant, statement->start, statement->end, NULL);
		accountant->flowed_until = statement->last_line;
	}
	if (accountant->accounts[line] != ACCOUNTS &&
	    (place->function || accountant->accounts[line] != ACCOUNT_UNMEASURED))
		return accountant->accounts[line];
	if (may_be_loose && !accountant->is_loose_code)
		accountant->is_loose_code = loose_code_find(
			accountant->text, accountant->exclusions->file->language.is_plain_c);
	if (may_be_loose && accountant->is_loose_code[line])
		return ACCOUNT_UNMEASURED;
	if (!place->has_word || place->statement == 0)
		return outline->sections[place->section].is_zero && place->has_word &&
				       !span_starts_with(text_code(accountant->text, line),
							 SPAN("#"))
			       ? ACCOUNT_COMPILED_OUT
			       : ACCOUNT_NOT_CODE;
	if (*function == FUNCTION_ERASED)
		return ACCOUNT_EXCLUDED;
	return *function >= FUNCTION_UNMEASURED || (*function == FUNCTION_MEASURED &&
						    statement->kind >= STATEMENT_PASSIVE)
		       ? ACCOUNT_UNMEASURED
		       : ACCOUNT_NOT_CODE;
}

static bool is_in_uncalled_function(const struct source *sum, uint32_t line)
{
	const size_t end = source_find_function(sum, (uint64_t)line + 1);
	const size_t first =
		end > 0 ? source_find_function(sum, sum->functions[end - 1].start_line) : 0;

	for (size_t i = first; i < end; i++)
		if (sum->functions[i].count > 0)
			return false;
	return end > 0 && line < source_end_of_body(sum, first, end);
}

/* Only comments and bare punctuation are known there. */
static enum account account_in_other_language(const struct accountant *accountant, uint32_t line)
{
	const char *const comment = accountant->exclusions->file->language.comment;
	const bool is_like_c = !comment || *comment == '/';
	const struct span code = is_like_c ? text_code(accountant->text, line)
					   : span_trim(text_line(accountant->text, line));
	bool has_word = false;

	for (size_t i = 0; i < code.size; i++)
		has_word |= is_word_character(code.data[i]);
	if (!has_word || (comment && span_starts_with(code, span_of(comment))))
		return ACCOUNT_NOT_CODE;
	if (accountant->sum->line_count == 0)
		return ACCOUNT_UNMEASURED;
	return is_in_uncalled_function(accountant->sum, line) ? ACCOUNT_MISSED : ACCOUNT_NOT_CODE;
}

enum account account_of(struct accountant *accountant, uint32_t line)
{
	const struct line *const record = source_line(accountant->sum, line);

	if (record)
		return record->count > 0 ? ACCOUNT_HIT : ACCOUNT_MISSED;
	if (line_set_has(accountant->filtered, line))
		return ACCOUNT_EXCLUDED;
	accountant_text(accountant);

	const struct outline *const outline = accountant->sections.outline;

	if (!accountant->text || line > text_line_count(accountant->text)) {
		if (accountant->is_excluded)
			return ACCOUNT_EXCLUDED;
		return language_is_c(accountant->exclusions->file->language) ? ACCOUNT_UNMEASURED
									     : ACCOUNT_NOT_CODE;
	}

	const enum account account = outline ? account_in_c(accountant, line)
					     : account_in_other_language(accountant, line);
	const struct outline_statement *const statement =
		outline ? &outline->statements[outline->lines[line].statement] : NULL;

	if (account == ACCOUNT_NOT_CODE &&
	    !(statement && statement->kind >= STATEMENT_PASSIVE && is_excluded(accountant, line)))
		return account;
	if (is_excluded(accountant, line) ||
	    (account == ACCOUNT_UNMEASURED && statement && statement->first_line > 0 &&
	     (is_excluded(accountant, statement->first_line) ||
	      is_excluded(accountant, statement->last_line))))
		return ACCOUNT_EXCLUDED;
	return outline && account != ACCOUNT_EXCLUDED &&
			       is_compiled_out(&accountant->sections, line)
		       ? ACCOUNT_COMPILED_OUT
		       : account;
}

bool account_is_stale(const struct accountant *accountant, uint32_t line)
{
	const struct outline *const outline = accountant->sections.outline;

	return outline && line <= outline->line_count &&
	       accountant->functions[outline->lines[line].function] == FUNCTION_STALE;
}

/* The list of each account's lines, or ADDED_LISTS. */
static const enum change_list lists_of_accounts[ACCOUNTS] = {
	[ACCOUNT_HIT] = ADDED_LISTS,
	[ACCOUNT_MISSED] = ADDED_MISSED,
	[ACCOUNT_EXCLUDED] = ADDED_EXCLUDED,
	[ACCOUNT_NOT_CODE] = ADDED_LISTS,
	[ACCOUNT_UNMEASURED] = ADDED_UNMEASURED,
	[ACCOUNT_COMPILED_OUT] = ADDED_COMPILED_OUT,
};

/* A range of a list goes on over lines that are no code. One of missed lines ends only at a hit. */
static void account_for_edit(struct source_changes *changes, struct accountant *accountant,
			     uint32_t first, uint32_t count)
{
	struct change_summary *const summary = &changes->summary;
	uint32_t latest[ADDED_LISTS] = { 0 }; /* the last line of each list's open range */

	for (uint32_t line = first; line - first < count; line++) {
		const enum account account = account_of(accountant, line);
		const bool is_stale =
			account == ACCOUNT_UNMEASURED && account_is_stale(accountant, line);

		summary->counts.accounts[account]++;
		summary->counts.stale_lines += is_stale;
		if (line > first &&
		    changes->added.items[changes->added.count - 1].account == account)
			changes->added.items[changes->added.count - 1].last = line;
		else
			*vector_push(&changes->added) =
				(struct accounted_lines){ line, line, account };
		for (enum change_list list = 0; account != ACCOUNT_NOT_CODE && list < ADDED_LISTS;
		     list++) {
			if (list == lists_of_accounts[account] ||
			    (list == ADDED_STALE && is_stale)) {
				line_set_add(&summary->lists[list],
					     latest[list] ? latest[list] : line, line);
				latest[list] = line;
			} else if (list != ADDED_MISSED || account == ACCOUNT_HIT) {
				latest[list] = 0;
			}
		}
	}
}

static void count_branches(struct change_summary *summary, const struct source *sum, uint32_t first,
			   uint32_t count)
{
	const struct block_list *const blocks = &sum->blocks[BLOCK_BRANCHES];

	for (size_t i = block_list_find(blocks, first);
	     i < blocks->count && blocks->items[i].line - first < count; i++) {
		const uint32_t line = blocks->items[i].line;
		const struct ratio taken = branch_block_ratio(&blocks->items[i]);

		ratio_add(&summary->counts.added_branches, taken);
		if (ratio_missed(taken) > 0 && !line_set_has(&summary->lists[ADDED_MISSED], line))
			line_set_add(&summary->lists[ADDED_MISSED_BRANCHES], line, line);
	}
}

void account_for_added_lines(struct analysis *analysis)
{
	struct workings *const workings = analysis->workings;

	for (size_t i = 0; i < workings->map.count; i++) {
		const struct edit edit = workings->map.items[i];

		account_for_edit(analysis->changes, &workings->accountant, edit.new_first,
				 edit.new_count);
		count_branches(&analysis->changes->summary, workings->accountant.sum,
			       edit.new_first, edit.new_count);
	}
}
