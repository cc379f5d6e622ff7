/* The tests that a change needs: those that ran a function that it touches. Where the data cannot
 * tell which those are, it is all of them, with a note that says why. */
#include "analysis/impact.h"
#include "report/tests/tests.h"

static const char *const doubts[DOUBTS] = {
	[DOUBT_DIRECTIVE] = "a macro or another directive changed",
	[DOUBT_DECLARATION] = "a type, a variable or another declaration changed",
	[DOUBT_CONSTANT_FUNCTION] = "a function changed that the compiler may run",
	[DOUBT_NEW_FUNCTION] =
		"a function is new or has a new head, and other code may now call it",
	[DOUBT_NOT_APPLIED] = "its text after the change is not in the working tree",
	[DOUBT_NOT_C] = "it has data, and is not C or C++",
	[DOUBT_OLD_TEXT] = "the data does not fit its text before the change",
	[DOUBT_FUNCTION_WITHOUT_DATA] = "a function changed that has no data",
	[DOUBT_FILE_WITHOUT_DATA] = "a function changed, and the file has no data",
	[DOUBT_ALIASES] = "the data has it under several names",
	[DOUBT_SUBMODULE] = "the changes within this submodule are unknown",
	[DOUBT_NO_HUNKS] = "the diff does not show how it changed",
};

static void explain(const struct impact *impact, problem_list *problems)
{
	if (impact->is_ignored)
		problems_add(problems, PROBLEM_NOT_CONSIDERED, "", 0,
			     "not considered, as it is not C or C++: %s", impact->file.data);
	else if (impact->doubt && impact->line > 0)
		problems_add(problems, PROBLEM_SELECTION, "", 0,
			     "all tests are selected: %s:%u: %s", impact->file.data,
			     (unsigned)impact->line, doubts[impact->doubt]);
	else if (impact->doubt)
		problems_add(problems, PROBLEM_SELECTION, "", 0, "all tests are selected: %s: %s",
			     impact->file.data, doubts[impact->doubt]);
}

/* The note is empty unless all the tests are needed. */
static bool add_source(const struct report *report, struct analysis *analysis,
		       const struct report_part *part, struct error *error)
{
	struct impact impact = { 0 };
	const bool ok = !analysis->changed_file || impact_of_source(analysis, &impact, error);

	explain(&impact, analysis->problems);
	if (impact.doubt)
		buffer_add_char(part->note, '!');
	else if (impact.functions.count > 0)
		selection_add(report, analysis, &impact.functions, part->text);
	vector_free(&impact.functions);
	return ok;
}

static bool write_tests(struct report_writer *writer)
{
	const struct report_context *const context = writer->report->context;

	if (!tests_are_known(writer))
		return true;

	const size_t count = impact_file_count(context->analyser);
	bool *const is_selected = selection_new(writer);
	bool *const was_seen = memory_new(count + 1, sizeof(bool));
	bool needs_all = false;
	bool ok = true;

	for (const struct source_record *source = NULL; writer_next(writer, &source);) {
		was_seen[source->changed_file] = true;
		needs_all |= source->note.size > 0;
		selection_read(writer, source->text, is_selected);
	}
	for (uint32_t number = 1; ok && number <= count; number++) {
		struct impact impact = { 0 };

		ok = was_seen[number] ||
		     impact_of_file(context->analyser, number, &impact, writer->error);
		explain(&impact, writer->results->problems);
		needs_all |= impact.doubt != DOUBT_NONE;
		vector_free(&impact.functions);
	}
	if (needs_all)
		memset(is_selected, true, context->tests.tests.count);
	selection_write(writer, is_selected);
	memory_free(is_selected);
	memory_free(was_seen);
	return ok;
}

const struct report_format affected_answer = { .needs = ANSWER_NEEDS | NEEDS_UNFILTERED,
					       .source = add_source,
					       .write = write_tests };
