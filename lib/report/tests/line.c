/* The tests that ran some lines of one source. */
#include "base/path.h"
#include "report/tests/answers.h"

enum fit { FIT_NONE, FIT_END, FIT_WHOLE };

struct line_note {
	uint8_t fit; /* an enum fit */
	bool has_code;
};

static enum fit fit_of(const struct report *report, const struct source_view *view)
{
	const struct tests_options *const options = &report->context->questions;
	const struct span path = path_normalize(view->arena, view->path);

	if (span_equal(path_resolve(view->arena, report->context->base, path),
		       options->full_file) ||
	    span_equal(path, options->file))
		return FIT_WHOLE;
	return path.size > options->file.size && span_ends_with(path, options->file) &&
			       path.data[path.size - options->file.size - 1] == '/'
		       ? FIT_END
		       : FIT_NONE;
}

static bool add_source(const struct report *report, const struct source_view *view,
		       const struct report_part *part, struct error *error)
{
	struct line_range lines = report->context->questions.lines;
	const struct line_note note = { (uint8_t)fit_of(report, view),
					source_find_line(view->sum, lines.first) <
						source_find_line(view->sum,
								 (uint64_t)lines.last + 1) };

	(void)error;
	buffer_add_object(part->note, note);
	if (note.fit != FIT_NONE)
		selection_add(report, view, &(line_set){ &lines, 1, 1 }, part->text);
	return true;
}

static bool write_tests(struct report_writer *writer)
{
	const struct tests_options *const options = &writer->report->context->questions;
	struct line_note best = { FIT_NONE, false };
	struct extent text = { 0 };
	struct buffer paths = { 0 };
	size_t count = 0;

	for (const struct written_source *source = NULL; writer_next(writer, &source);) {
		struct line_note note;

		memcpy(&note, source->part.note.data, sizeof(note));
		if (note.fit > best.fit) {
			best = note;
			text = source->part.text;
			count = paths.size = 0;
		}
		if (note.fit != FIT_NONE && note.fit == best.fit && count++ < 2)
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

const struct report_format line_answer = { .source = add_source, .write = write_tests };
