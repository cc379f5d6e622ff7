/* The account of each added line: from its record, or else from what the text shows it to be. */
#include "analysis/analyser.h"
#include "cxx/outline.h"

#include <assert.h>

enum record { NO_RECORD, MISSED_RECORD, HIT_RECORD };

enum function_state {
	FUNCTION_MEASURED,
	FUNCTION_EMPTY, /* it has no record, and nothing to run */
	FUNCTION_ERASED,
	FUNCTION_UNMEASURED,
	FUNCTION_STALE,
};

struct changed_text {
	const struct source *sum; /* empty if the file has no data */
	const line_set *filtered; /* lines whose records the filters have removed */
	struct exclusions *exclusions;
	struct arena *arena;
	bool is_c;
	struct outline outline; /* of no lines, if there is no text */
	uint8_t *records;       /* by line: an enum record, its own or its statement's */
	uint8_t *functions;     /* an enum function_state for each */
};

static enum record record_of(const struct line *line)
{
	return line->count > 0 ? HIT_RECORD : MISSED_RECORD;
}

static bool is_excluded(const struct changed_text *changed, uint32_t line)
{
	return line_set_has(changed->filtered, line) ||
	       exclusion_of(changed->exclusions, line) == EXCLUDES_LINE;
}

/* A line with no record takes that of the nearest line before it in its statement, or else of the
 * first after it. A line under an #if of its own may not have been compiled, so it takes none. */
static void spread_records(struct changed_text *changed)
{
	const struct outline *const outline = &changed->outline;
	const struct source *const sum = changed->sum;
	uint8_t *const records = changed->records;
	uint8_t *const latest = arena_zeroed(changed->arena, uint8_t, outline->statement_count + 1);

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
			 !is_excluded(changed, line))
			records[line] =
				latest[number] ? latest[number] : records[statement->last_line];
	}
}

static enum function_state state_of(const struct changed_text *changed,
				    const struct outline_function *function, enum source_role role)
{
	const struct source *const sum = changed->sum;
	const size_t first = source_find_line(sum, function->name_line);
	bool has_code = false;

	if (first < sum->line_count && sum->lines[first].number <= function->last_line)
		return FUNCTION_MEASURED;
	if (exclusion_erases(changed->exclusions, function))
		return FUNCTION_ERASED;
	for (uint32_t line = function->name_line; !has_code && line <= function->last_line;
	     line++) {
		const struct outline_line *const place = &changed->outline.lines[line];

		has_code =
			changed->outline.statements[place->statement].kind >= STATEMENT_PASSIVE &&
			!is_excluded(changed, line);
	}
	if (!has_code)
		return FUNCTION_EMPTY;
	return role == ROLE_UNIT && function->traits == 0 &&
			       !is_excluded(changed, function->name_line)
		       ? FUNCTION_STALE
		       : FUNCTION_UNMEASURED;
}

/* Returns what account_for_added_lines() does. */
static bool read_text(struct changed_text *changed, enum source_role role)
{
	struct arena *const arena = changed->arena;
	struct source_text *const text = source_file_text(changed->exclusions->file);
	const struct outline *const outline = &changed->outline;
	bool needs_data = false;

	if (!text)
		return true;
	changed->outline = *text_outline(text);
	changed->records = arena_zeroed(arena, uint8_t, (size_t)outline->line_count + 1);
	changed->functions = arena_zeroed(arena, uint8_t, outline->function_count + 1);
	spread_records(changed);
	for (uint32_t i = 1; i <= outline->function_count; i++) {
		changed->functions[i] = (uint8_t)state_of(changed, &outline->functions[i], role);
		needs_data |= changed->functions[i] == FUNCTION_STALE;
	}
	for (uint32_t i = 1; i <= outline->statement_count; i++)
		needs_data |= outline->statements[i].kind == STATEMENT_UNKNOWN &&
			      !is_excluded(changed, outline->statements[i].first_line);
	return needs_data;
}

/* For a line that has no record of its own. */
static enum account account_of(const struct changed_text *changed, uint32_t line)
{
	if (line > changed->outline.line_count) {
		if (is_excluded(changed, line))
			return ACCOUNT_EXCLUDED;
		return changed->is_c ? ACCOUNT_UNMEASURED : ACCOUNT_NOT_CODE;
	}
	assert(changed->outline.lines);

	const struct outline_line *const place = &changed->outline.lines[line];
	const struct outline_statement *const statement =
		&changed->outline.statements[place->statement];
	const enum function_state function = changed->functions[place->function];

	if (changed->records[line])
		return changed->records[line] == HIT_RECORD ? ACCOUNT_HIT : ACCOUNT_MISSED;
	if (place->statement == 0)
		return line_set_has(changed->filtered, line) ? ACCOUNT_EXCLUDED : ACCOUNT_NOT_CODE;
	if (function == FUNCTION_ERASED || is_excluded(changed, line) ||
	    is_excluded(changed, statement->first_line) ||
	    is_excluded(changed, statement->last_line))
		return ACCOUNT_EXCLUDED;
	return function >= FUNCTION_UNMEASURED || statement->kind >= STATEMENT_ACTIVE
		       ? ACCOUNT_UNMEASURED
		       : ACCOUNT_NOT_CODE;
}

static bool is_stale(const struct changed_text *changed, uint32_t line)
{
	return line <= changed->outline.line_count &&
	       changed->functions[changed->outline.lines[line].function] == FUNCTION_STALE;
}

/* `latest` is the latest line of the list within this edit, with no hit since; or else 0. */
static void extend_list(line_set *list, uint32_t *latest, uint32_t line)
{
	line_set_add(list, *latest ? *latest : line, line);
	*latest = line;
}

static void account_for_edit(struct source_changes *changes, const struct changed_text *changed,
			     uint32_t first, uint32_t count)
{
	const struct source *const sum = changed->sum;
	struct change_summary *const summary = &changes->summary;
	size_t next = source_find_line(sum, first);
	uint32_t latest[ADDED_LISTS] = { 0 };

	for (uint32_t line = first; line - first < count; line++) {
		const bool has_record = next < sum->line_count && sum->lines[next].number == line;
		const enum account account =
			has_record ? (sum->lines[next++].count > 0 ? ACCOUNT_HIT : ACCOUNT_MISSED)
				   : account_of(changed, line);

		summary->counts.accounts[account]++;
		if (line > first &&
		    changes->added.items[changes->added.count - 1].account == account)
			changes->added.items[changes->added.count - 1].last = line;
		else
			*vector_push(&changes->added) =
				(struct accounted_lines){ line, line, account };

		if (account == ACCOUNT_HIT)
			latest[ADDED_MISSED] = 0;
		if (account == ACCOUNT_MISSED)
			extend_list(&summary->lists[ADDED_MISSED], &latest[ADDED_MISSED], line);
		if (account == ACCOUNT_UNMEASURED)
			extend_list(&summary->lists[ADDED_UNMEASURED], &latest[ADDED_UNMEASURED],
				    line);
		else if (account != ACCOUNT_NOT_CODE)
			latest[ADDED_UNMEASURED] = latest[ADDED_STALE] = 0;
		if (account == ACCOUNT_UNMEASURED && is_stale(changed, line)) {
			extend_list(&summary->lists[ADDED_STALE], &latest[ADDED_STALE], line);
			summary->counts.stale_lines++;
		} else if (account == ACCOUNT_UNMEASURED) {
			latest[ADDED_STALE] = 0;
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

bool account_for_added_lines(struct analysis *analysis, const struct source *sum,
			     const line_set *filtered)
{
	struct workings *const workings = analysis->workings;
	const struct language language = workings->changed->language;
	struct changed_text changed = { sum, filtered, &workings->exclusions, analysis->arena,
					.is_c = language_is_c(language) };
	const bool needs_data = changed.is_c && read_text(&changed, language.role);

	for (size_t i = 0; i < workings->map.count; i++) {
		const struct edit edit = workings->map.items[i];

		account_for_edit(analysis->changes, &changed, edit.new_first, edit.new_count);
		count_branches(&analysis->changes->summary, sum, edit.new_first, edit.new_count);
	}
	return needs_data;
}
