/* The tests that ran some lines of one source. */
#include "base/path.h"
#include "report/tests/tests.h"

enum match { MATCH_NONE, MATCH_END, MATCH_WHOLE };

struct line_note {
	uint8_t match; /* an enum match */
	bool has_code;
};

static enum match match_of(const struct report *report, struct analysis *analysis)
{
	const struct tests_options *const options = report->options;
	const struct span path = path_normalize(analysis->arena, analysis->path);

	if (span_equal(path_resolve(analysis->arena, places_project(report->context->places), path),
		       options->full_file) ||
	    span_equal(path, options->file))
		return MATCH_WHOLE;
	return path_ends_with(path, options->file) ? MATCH_END : MATCH_NONE;
}

static bool add_source(const struct report *report, struct analysis *analysis,
		       const struct report_part *part, struct error *error)
{
	struct line_range lines = ((const struct tests_options *)report->options)->lines;
	const struct line_note note = { (uint8_t)match_of(report, analysis),
					source_find_line(&analysis->sum, lines.first) <
						source_find_line(&analysis->sum,
								 (uint64_t)lines.last + 1) };

	(void)error;
	buffer_add_object(part->note, note);
	if (note.match != MATCH_NONE)
		selection_add(report, analysis, &(line_set){ &lines, 1, 1 }, part->text);
	return true;
}

static bool write_tests(struct report_writer *writer)
{
	const struct tests_options *const options = writer->report->options;
	struct line_note best = { MATCH_NONE, false };
	struct extent text = { 0 };
	struct buffer paths = { 0 };
	size_t count = 0;

	if (!tests_are_known(writer))
		return true;
	for (const struct source_record *source = NULL; writer_next(writer, &source);) {
		struct line_note note;

		memcpy(&note, source->note.data, sizeof(note));
		if (note.match > best.match) {
			best = note;
			text = source->text;
			count = paths.size = 0;
		}
		if (note.match != MATCH_NONE && note.match == best.match && count++ < 2)
			buffer_printf(&paths, "%s%s", count > 1 ? " and " : "", source->path.data);
	}
	if (count == 0)
		error_set(
			writer->error, ERROR_USAGE,
			"--line: the data has no source %s; 'covfold list' names those that it has",
			options->file.data);
	else if (count > 1)
		error_set(writer->error, ERROR_USAGE,
			  "--line: %s fits both %s; give more of its path", options->file.data,
			  buffer_string(&paths));
	buffer_free(&paths);
	if (count != 1)
		return false;

	bool *const is_selected = selection_new(writer);

	if (!best.has_code)
		problems_add(writer->results->problems, PROBLEM_SELECTION, "", 0,
			     "the data has no line of code at %s", options->place);
	selection_read(writer, text, is_selected);
	selection_write(writer, is_selected);
	memory_free(is_selected);
	return true;
}

const struct report_format line_answer = { .needs = ANSWER_NEEDS,
					   .source = add_source,
					   .write = write_tests };
