/* The tests that a change needs. Where the data cannot tell which those are, it is all of them,
 * with a note that says why. */
#include "analysis/impact.h"
#include "base/cursor.h"
#include "base/escape.h"
#include "base/path.h"
#include "path/includes.h"
#include "report/tests/tests.h"

static const char *const doubts[DOUBTS] = {
	[DOUBT_DIRECTIVE] = "a macro or another directive changed",
	[DOUBT_DECLARATION] = "a type, a variable or another declaration changed",
	[DOUBT_CONSTANT_FUNCTION] =
		"a function changed that the compiler may run, or take a type from",
	[DOUBT_UNCLEAR_FUNCTION] = "something changed whose head has a macro",
	[DOUBT_NEW_FUNCTION] =
		"a function is new, has moved or has a new head, and other code may now call it",
	[DOUBT_LOST_FUNCTION] = "a function has gone, and other code may now call another",
	[DOUBT_OPTIMISED] = "a function changed that an optimiser may have folded into its callers",
	[DOUBT_NOT_APPLIED] = "its text after the change is not in the working tree",
	[DOUBT_NOT_C] = "it is not C or C++, and is not listed as harmless",
	[DOUBT_OLD_TEXT] = "the data does not fit its text before the change",
	[DOUBT_NOT_SEEN_TO_RUN] = "code changed that no test is seen to run",
	[DOUBT_FILE_WITHOUT_DATA] = "code changed, and the file has no data",
	[DOUBT_UNMEASURED_COPY] =
		"a function changed, and a unit that includes it has no data or may be optimised",
	[DOUBT_INCLUDED_UNIT] = "more than a function changed, and other units include it",
	[DOUBT_ALIASES] = "the data has it under several names",
	[DOUBT_RENAMED] = "it was renamed",
	[DOUBT_SUBMODULE] = "the changes within this submodule are unknown",
	[DOUBT_NO_HUNKS] = "the diff does not show how it changed",
};

/* A source's text is the numbers of its tests, and then its sections if they are carried. Its name
 * follows this note. */
struct impact_note {
	uint64_t numbers_size;
	uint32_t line;
	uint8_t reach;
	uint8_t doubt;
	bool is_plain;
	bool has_changed_code;
};

/* Whether every test is in the roster, so that its capture has looked for optimisation. */
static bool plan_evidence(const struct report *report, struct pipeline *pipeline,
			  struct buffer *plan, struct error *error)
{
	(void)pipeline;
	(void)error;
	buffer_add_char(plan, (char)(report->context->roster->tests.tests.count ==
				     report->context->tests.tests.count));
	return true;
}

static uint32_t new_line_of(const struct impact *impact, uint32_t line)
{
	return !impact->new_lines               ? line
	       : line <= impact->old_line_count ? impact->new_lines[line]
						: 0;
}

/* It spoils the source. A test that ran changed code is run again, so those records can go. */
static void renumber(struct source *source, const struct impact *impact)
{
	size_t kept = 0;

	for (size_t i = 0; i < source->line_count; i++)
		if ((source->lines[i].number = new_line_of(impact, source->lines[i].number)) != 0)
			source->lines[kept++] = source->lines[i];
	source->line_count = kept;
	kept = 0;
	for (size_t i = 0; i < source->function_count; i++) {
		source->functions[i].end_line = 0;
		if ((source->functions[i].start_line =
			     new_line_of(impact, source->functions[i].start_line)) != 0)
			source->functions[kept++] = source->functions[i];
	}
	source->function_count = kept;
	for (struct block_list *blocks = source->blocks; blocks < source->blocks + BLOCK_TYPES;
	     blocks++) {
		kept = 0;
		for (size_t i = 0; i < blocks->count; i++)
			if ((blocks->items[i].line = new_line_of(impact, blocks->items[i].line)) !=
			    0)
				blocks->items[kept++] = blocks->items[i];
		blocks->count = kept;
	}
	source->checksum_count = 0;
}

static void add_sections(const struct analysis *analysis, const struct impact *impact,
			 struct buffer *out)
{
	const struct source_group group = group_with_test_names(analysis->tests, test_name_escape);

	for (struct source *source = group.sources; source < group.sources + group.count;
	     source++) {
		renumber(source, impact);
		if (source->key.test.size > 0 && source->line_count > 0)
			tracefile_write(
				source,
				&(struct tracefile_style){ DIALECT_FULL, .functions = true }, out);
	}
}

static bool add_source(const struct report *report, struct analysis *analysis,
		       const struct report_part *part, struct error *error)
{
	const struct tests_options *const options = report->options;
	struct impact impact = { report->plan.data[0] && !analysis->may_be_optimised,
				 .maps_lines = options->spared != NULL };
	struct line_range everything = { 1, UINT32_MAX };
	const size_t start = part->text->size;
	const bool ok = impact_of_source(analysis, &impact, error);

	if (impact.reach == REACHES_UNIT)
		selection_add(report, analysis, &(line_set){ &everything, 1, 1 }, part->text);
	if (impact.reach == REACHES_FUNCTIONS && impact.functions.count > 0) {
		selection_add(report, analysis, &impact.functions, part->text);
		selection_add(report, analysis, &impact.callers, part->text);
	}

	const struct impact_note note = {
		part->text->size - start,
		impact.line,
		(uint8_t)impact.reach,
		(uint8_t)impact.doubt,
		impact.is_plain,
		impact.functions.count > 0 || impact.reach != REACHES_FUNCTIONS
	};

	buffer_add_object(part->note, note);
	buffer_add(part->note, analysis->changed_file
				       ? impact.file
				       : name_in_repository(report->context->places, SPAN(""),
							    analysis->path, analysis->arena));
	if (options->spared && impact.reach == REACHES_FUNCTIONS)
		add_sections(analysis, &impact, part->text);
	impact_free(&impact);
	return ok;
}

struct selector {
	struct report_writer *writer;
	bool *is_selected;
	bool *was_seen; /* by changed file */
	bool has_changed_code;
	string_list reasons;        /* for selecting all */
	struct table plain_sources; /* by name */
	struct includes includes;
	const char *culprit; /* for the next reason; may be NULL */
	struct rule_patterns harmless;
	struct arena arena;
};

static struct impact read_note(const struct source_record *source, struct impact_note *note)
{
	memcpy(note, source->note.data, sizeof(*note));
	return (struct impact){ .file = span_after(source->note, sizeof(*note)),
				.reach = note->reach,
				.doubt = note->doubt,
				.line = note->line };
}

static void explain(struct selector *selector, const struct impact *impact)
{
	if (impact->reach == REACHES_FUNCTIONS)
		return;

	const char *const line =
		impact->line > 0 ? arena_printf(&selector->arena, ":%u", (unsigned)impact->line)
				 : "";
	const char *const reason =
		arena_printf(&selector->arena, "%.*s%s: %s%s", SPAN_ARGS(impact->file), line,
			     doubts[impact->doubt], selector->culprit ? selector->culprit : "");

	selector->culprit = NULL;

	if (impact->reach == REACHES_ALL)
		*vector_push(&selector->reasons) = reason;
	problems_add(selector->writer->results->problems, PROBLEM_SELECTION, "", 0,
		     "all %s are selected: %s",
		     impact->reach == REACHES_ALL ? "tests" : "the tests of a unit", reason);
}

static bool is_harmless(struct selector *selector, struct span name)
{
	const struct report_context *const context = selector->writer->report->context;
	const struct span path =
		context->rules->directory.size
			? path_resolve(&selector->arena, context->places->checkout, name)
			: name;

	return is_documentation(name) ||
	       rule_patterns_find(&selector->harmless, context->rules, path)->count > 0;
}

/* Each unit that includes the file has a copy of its functions, and the linker may keep any. */
static void check_copies(struct selector *selector, struct impact *impact)
{
	string_list units = { 0 };

	includes_find_units(&selector->includes, impact->file, &units);
	for (size_t i = 0; i < units.count && impact->reach != REACHES_ALL; i++) {
		const bool is_plain =
			table_find_span(&selector->plain_sources, span_of(units.items[i]));

		if (is_plain ? impact->reach != REACHES_UNIT
			     : is_harmless(selector, span_of(units.items[i])))
			continue;
		impact_widen(impact, REACHES_ALL, impact->line,
			     impact->reach == REACHES_UNIT ? DOUBT_INCLUDED_UNIT
							   : DOUBT_UNMEASURED_COPY);
		selector->culprit = arena_printf(&selector->arena, " (%s)", units.items[i]);
	}
	vector_free(&units);
}

static void select_by_sources(struct selector *selector)
{
	struct report_writer *const writer = selector->writer;
	struct impact_note note;

	for (const struct source_record *source = NULL; writer_next(writer, &source);) {
		const struct span name = read_note(source, &note).file;

		if (note.is_plain)
			table_intern(&selector->plain_sources, &selector->arena, name, struct span);
	}
	for (const struct source_record *source = NULL; writer_next(writer, &source);) {
		struct impact impact = read_note(source, &note);

		selector->was_seen[source->changed_file] = true;
		selector->has_changed_code |= note.has_changed_code;
		if (note.has_changed_code && impact.reach != REACHES_ALL &&
		    selector->reasons.count == 0)
			check_copies(selector, &impact);
		explain(selector, &impact);
		selection_read(writer,
			       (struct extent){ source->text.spool, source->text.offset,
						note.numbers_size },
			       selector->is_selected);
	}
}

static bool select_by_other_files(struct selector *selector)
{
	const struct report *const report = selector->writer->report;
	const struct report_context *const context = report->context;
	bool ok = true;

	for (uint32_t number = 1; ok && number <= impact_file_count(context->analyser); number++) {
		struct impact impact = { .is_plain = true };

		if (selector->was_seen[number])
			continue;
		ok = impact_of_file(context->analyser, number, &impact, selector->writer->error);
		if (!is_harmless(selector, impact.file))
			explain(selector, &impact);
		impact_free(&impact);
	}
	return ok;
}

/* Nothing shows what such a test depends on. It may have failed, so its data is never carried. */
static void select_partial_tests(const struct selector *selector, bool has_change)
{
	const struct report_context *const context = selector->writer->report->context;

	for (size_t i = 0; i < context->tests.tests.count; i++) {
		const struct listed_test *const test =
			test_list_find(&context->roster->tests, context->tests.tests.items[i]->key);

		selector->is_selected[i] |=
			selector->reasons.count > 0 || (has_change && test && test->is_partial);
	}
}

static void write_strings(const char *key, const string_list *strings, struct buffer *out)
{
	buffer_printf(out, ",\n\"%s\": [", key);
	for (size_t i = 0; i < strings->count; i++) {
		buffer_add(out, i > 0 ? SPAN(",\n  ") : SPAN("\n  "));
		escape_for_json(span_of(strings->items[i]), out);
	}
	buffer_add_char(out, ']');
}

static void write_json(const struct selector *selector)
{
	const struct test_list *const tests = &selector->writer->report->context->tests;
	struct buffer *const out = selector->writer->out;
	string_list names = { 0 };

	for (uint32_t i = 0; i < tests->tests.count; i++)
		if (selector->is_selected[i])
			*vector_push(&names) = test_list_name(tests, i).data;
	buffer_printf(out, "{\"format\": \"covfold-selection\", \"version\": 1, \"all\": %s",
		      selector->reasons.count > 0 ? "true" : "false");
	write_strings("reasons", &selector->reasons, out);
	write_strings("tests", &names, out);
	buffer_add(out, SPAN("}\n"));
	vector_free(&names);
}

static void write_carried(const struct selector *selector, struct test_list *spared)
{
	struct report_writer *const writer = selector->writer;
	const struct test_list *const tests = &writer->report->context->tests;
	struct impact_note note;

	for (size_t i = 0; i < tests->tests.count; i++)
		if (!selector->is_selected[i])
			test_list_add(spared, tests->tests.items[i]->key);
	for (const struct source_record *source = NULL;
	     spared->tests.count > 0 && writer_next(writer, &source);) {
		read_note(source, &note);
		writer_copy_text(writer, (struct extent){ source->text.spool,
							  source->text.offset + note.numbers_size,
							  source->text.size - note.numbers_size });
	}
}

static bool write_tests(struct report_writer *writer)
{
	const struct report_context *const context = writer->report->context;
	const struct tests_options *const options = writer->report->options;

	if (!tests_are_known(writer))
		return true;

	struct selector selector = { writer, selection_new(writer),
				     memory_new(impact_file_count(context->analyser) + 1,
						sizeof(bool)),
				     .has_changed_code = false };

	selector.includes.root = arena_copy(&selector.arena, context->places->checkout);
	rule_patterns_add(&selector.harmless, &context->rules->harmless, 0);
	select_by_sources(&selector);

	const bool ok = select_by_other_files(&selector);

	select_partial_tests(&selector, selector.has_changed_code || options->spared);
	if (options->spared)
		write_carried(&selector, options->spared);
	else if (options->format == TABLE_JSON)
		write_json(&selector);
	else
		selection_write(writer, selector.is_selected);
	memory_free(selector.is_selected);
	memory_free(selector.was_seen);
	vector_free(&selector.reasons);
	includes_free(&selector.includes);
	rule_patterns_free(&selector.harmless);
	arena_free(&selector.arena);
	return ok;
}

const struct report_format affected_answer = { .needs = ANSWER_NEEDS | NEEDS_UNFILTERED,
					       .plan = plan_evidence,
					       .source = add_source,
					       .write = write_tests };

const struct report_format carrying_answer = { .needs = ANSWER_NEEDS | NEEDS_UNFILTERED |
							NEEDS_TESTS,
					       .plan = plan_evidence,
					       .source = add_source,
					       .write = write_tests };
