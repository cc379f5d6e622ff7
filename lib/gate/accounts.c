/* The account of each added line: from its record, or else from what the text shows it to be. */
#include "cxx/outline.h"
#include "gate/source_changes.h"
#include "path/role.h"

#include <assert.h>

enum record { NO_RECORD, MISSED_RECORD, HIT_RECORD };

enum function_state {
	FUNCTION_MEASURED,
	FUNCTION_EMPTY, /* it has no record, and nothing to run */
	FUNCTION_ERASED,
	FUNCTION_UNMEASURED,
	FUNCTION_STALE,
};

struct ledger {
	const struct account_basis *basis;
	bool is_c;
	struct outline outline; /* of no lines, if there is no text */
	uint8_t *records;       /* by line: an enum record, its own or its statement's */
	uint8_t *functions;     /* an enum function_state for each */
};

static enum record record_of(const struct line *line)
{
	return line->count > 0 ? HIT_RECORD : MISSED_RECORD;
}

static bool is_excluded(const struct ledger *ledger, uint32_t line)
{
	return line_set_has(ledger->basis->filtered, line) ||
	       exclusion_of(ledger->basis->exclusions, line) == EXCLUDES_LINE;
}

/* A line with no record takes that of the nearest line before it in its statement, or else of the
 * first after it. A line under an #if of its own may not have been compiled, so it takes none. */
static void spread_records(struct ledger *ledger)
{
	const struct outline *const outline = &ledger->outline;
	const struct source *const sum = ledger->basis->sum;
	uint8_t *const records = ledger->records;
	uint8_t *const latest =
		arena_zeroed(ledger->basis->arena, uint8_t, outline->statement_count + 1);

	for (size_t i = sum->line_count; i-- > 0;) {
		const uint32_t line = sum->lines[i].number;

		if (line <= outline->line_count)
			records[line] = latest[outline->lines[line].statement] =
				(uint8_t)record_of(&sum->lines[i]);
	}
	for (uint32_t i = 1; i <= outline->statement_count; i++)
		if (records[outline->statements[i].first_line]) /* even if it shares that line */
			latest[i] = records[outline->statements[i].first_line];
	for (uint32_t line = 1; line <= outline->line_count; line++) {
		const uint32_t number = outline->lines[line].statement;
		const struct outline_statement *const statement = &outline->statements[number];

		if (number == 0 || statement->kind == STATEMENT_HEAD ||
		    statement->kind == STATEMENT_UNKNOWN)
			continue;
		if (records[line])
			latest[number] = records[line];
		else if (outline->lines[line].section ==
				 outline->lines[statement->first_line].section &&
			 !is_excluded(ledger, line))
			records[line] =
				latest[number] ? latest[number] : records[statement->last_line];
	}
}

static bool is_erased(const struct ledger *ledger, const struct outline_function *function)
{
	const struct regex_list *const erased = &ledger->basis->exclusions->filters->erased;

	for (size_t i = 0; i < erased->regexes.count; i++)
		if (regex_search(&erased->regexes.items[i], function->name) == REGEX_MATCH)
			return true;
	return false;
}

static enum function_state state_of(const struct ledger *ledger,
				    const struct outline_function *function, enum source_role role)
{
	const struct source *const sum = ledger->basis->sum;
	const size_t first = source_find_line(sum, function->name_line);
	bool has_code = false;

	if (first < sum->line_count && sum->lines[first].number <= function->last_line)
		return FUNCTION_MEASURED;
	if (is_erased(ledger, function))
		return FUNCTION_ERASED;
	for (uint32_t line = function->name_line; !has_code && line <= function->last_line;
	     line++) {
		const struct outline_line *const place = &ledger->outline.lines[line];

		has_code = ledger->outline.statements[place->statement].kind >= STATEMENT_PASSIVE &&
			   !is_excluded(ledger, line);
	}
	if (!has_code)
		return FUNCTION_EMPTY;
	return role == ROLE_UNIT && function->traits == 0 &&
			       !is_excluded(ledger, function->name_line)
		       ? FUNCTION_STALE
		       : FUNCTION_UNMEASURED;
}

/* Returns what changes_account() does. */
static bool read_text(struct ledger *ledger, enum source_role role)
{
	struct arena *const arena = ledger->basis->arena;
	struct source_text *const text = source_file_text(ledger->basis->exclusions->file);
	const struct outline *const outline = &ledger->outline;
	bool needs_data = false;

	if (!text)
		return true;
	ledger->outline = outline_read(text->bytes, arena);
	ledger->records = arena_zeroed(arena, uint8_t, (size_t)outline->line_count + 1);
	ledger->functions = arena_zeroed(arena, uint8_t, outline->function_count + 1);
	spread_records(ledger);
	for (uint32_t i = 1; i <= outline->function_count; i++) {
		ledger->functions[i] = (uint8_t)state_of(ledger, &outline->functions[i], role);
		needs_data |= ledger->functions[i] == FUNCTION_STALE;
	}
	for (uint32_t i = 1; i <= outline->statement_count; i++)
		needs_data |= outline->statements[i].kind == STATEMENT_UNKNOWN &&
			      !is_excluded(ledger, outline->statements[i].first_line);
	return needs_data;
}

/* For a line that has no record of its own. */
static enum account account_of(const struct ledger *ledger, uint32_t line)
{
	if (line > ledger->outline.line_count) {
		if (is_excluded(ledger, line))
			return ACCOUNT_EXCLUDED;
		return ledger->is_c ? ACCOUNT_UNMEASURED : ACCOUNT_NOT_CODE;
	}
	assert(ledger->outline.lines);

	const struct outline_line *const place = &ledger->outline.lines[line];
	const struct outline_statement *const statement =
		&ledger->outline.statements[place->statement];
	const enum function_state function = ledger->functions[place->function];

	if (ledger->records[line])
		return ledger->records[line] == HIT_RECORD ? ACCOUNT_HIT : ACCOUNT_MISSED;
	if (place->statement == 0)
		return line_set_has(ledger->basis->filtered, line) ? ACCOUNT_EXCLUDED
								   : ACCOUNT_NOT_CODE;
	if (function == FUNCTION_ERASED || is_excluded(ledger, line) ||
	    is_excluded(ledger, statement->first_line) || is_excluded(ledger, statement->last_line))
		return ACCOUNT_EXCLUDED;
	return function >= FUNCTION_UNMEASURED || statement->kind >= STATEMENT_ACTIVE
		       ? ACCOUNT_UNMEASURED
		       : ACCOUNT_NOT_CODE;
}

static bool is_stale(const struct ledger *ledger, uint32_t line)
{
	return line <= ledger->outline.line_count &&
	       ledger->functions[ledger->outline.lines[line].function] == FUNCTION_STALE;
}

/* `latest` is the latest line of the list within this edit, with no hit since; or else 0. */
static void extend_list(line_set *list, uint32_t *latest, uint32_t line)
{
	line_set_add(list, *latest ? *latest : line, line);
	*latest = line;
}

static void account_for_edit(struct source_changes *changes, const struct ledger *ledger,
			     uint32_t first, uint32_t count)
{
	const struct source *const sum = ledger->basis->sum;
	struct delta *const delta = &changes->delta;
	size_t next = source_find_line(sum, first);
	uint32_t latest[DELTA_LOST] = { 0 };

	for (uint32_t line = first; line - first < count; line++) {
		const bool has_record = next < sum->line_count && sum->lines[next].number == line;
		const enum account account =
			has_record ? (sum->lines[next++].count > 0 ? ACCOUNT_HIT : ACCOUNT_MISSED)
				   : account_of(ledger, line);

		delta->figures.accounts[account]++;
		if (line > first &&
		    changes->added.items[changes->added.count - 1].account == account)
			changes->added.items[changes->added.count - 1].last = line;
		else
			*vector_push(&changes->added) =
				(struct accounted_lines){ line, line, account };

		if (account == ACCOUNT_HIT)
			latest[DELTA_MISSED] = 0;
		if (account == ACCOUNT_MISSED)
			extend_list(&delta->lists[DELTA_MISSED], &latest[DELTA_MISSED], line);
		if (account == ACCOUNT_UNMEASURED)
			extend_list(&delta->lists[DELTA_UNMEASURED], &latest[DELTA_UNMEASURED],
				    line);
		else if (account != ACCOUNT_NOT_CODE)
			latest[DELTA_UNMEASURED] = latest[DELTA_STALE] = 0;
		if (account == ACCOUNT_UNMEASURED && is_stale(ledger, line)) {
			extend_list(&delta->lists[DELTA_STALE], &latest[DELTA_STALE], line);
			delta->figures.stale_lines++;
		} else if (account == ACCOUNT_UNMEASURED) {
			latest[DELTA_STALE] = 0;
		}
	}
}

static void count_branches(struct delta *delta, const struct source *sum, uint32_t first,
			   uint32_t count)
{
	const struct block_list *const blocks = &sum->blocks[BLOCK_BRANCHES];

	for (size_t i = block_list_find(blocks, first);
	     i < blocks->count && blocks->items[i].line - first < count; i++) {
		const struct branch_block *const block = &blocks->items[i];

		for (const struct branch *branch = block->branches;
		     branch < block->branches + block->count; branch++) {
			if (branch->excluded)
				continue;
			delta->figures.added_branches.found++;
			delta->figures.added_branches.hit += branch->taken > 0;
			if (branch->taken == 0 &&
			    !line_set_has(&delta->lists[DELTA_MISSED], block->line))
				line_set_add(&delta->lists[DELTA_MISSED_BRANCHES], block->line,
					     block->line);
		}
	}
}

bool changes_account(struct source_changes *changes, const struct account_basis *basis)
{
	const enum source_role role = source_role_of(changes->file->path);
	struct ledger ledger = { .basis = basis, .is_c = role != ROLE_OTHER };
	const bool needs_data = ledger.is_c && read_text(&ledger, role);

	for (size_t i = 0; i < changes->edits.count; i++) {
		const struct edit edit = changes->edits.items[i];

		account_for_edit(changes, &ledger, edit.new_first, edit.new_count);
		count_branches(&changes->delta, basis->sum, edit.new_first, edit.new_count);
	}
	return needs_data;
}

void source_changes_free(struct source_changes *changes)
{
	vector_free(&changes->added);
	delta_free(&changes->delta);
}
