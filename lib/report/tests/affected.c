/* The tests that a change needs: those that ran a function that it touches. Where the data cannot
 * tell which those are, it is all of them, with a note that says why. */
#include "base/file.h"
#include "base/lines.h"
#include "base/path.h"
#include "filter/edits.h"
#include "gate/impact.h"
#include "path/role.h"
#include "report/tests/answers.h"

/* One changed file. */
struct analysis {
	const struct changes *changes;
	const struct diff_file *file;
	struct arena *arena;
	struct source_text old_text;
	struct impact impact;
};

static bool read_new_text(struct analysis *analysis, struct span *text)
{
	const struct span path = path_resolve(analysis->arena, analysis->changes->places.checkout,
					      analysis->file->path);
	struct buffer bytes = { 0 };
	struct error ignored;
	const bool ok = analysis->file->is_deleted || file_read(path.data, &bytes, &ignored);

	*text = arena_copy(analysis->arena, buffer_span(&bytes));
	buffer_free(&bytes);
	return ok && diff_is_applied(analysis->file, *text);
}

static bool analyse(struct analysis *analysis, struct error *error)
{
	const struct diff_file *const file = analysis->file;
	struct span old_text = SPAN("");
	struct span new_text;

	if (!read_new_text(analysis, &new_text) || (file->is_deleted && !file->patch)) {
		analysis->impact.unknown = "its text after the change is not in the working tree";
		return true;
	}
	if (!file->is_copy && !diff_old_text(analysis->changes->diff, file, new_text,
					     analysis->arena, &old_text, error))
		return false;
	lines_replace_lone_returns((char *)old_text.data, old_text.size);
	analysis->old_text = (struct source_text){ .bytes = old_text, .arena = analysis->arena };
	if (!source_role_of(file->path) && !source_is_included(file->path))
		analysis->impact.unknown = "it has data, and is not C or C++";
	else
		impact_find(old_text, new_text, span_equal(path_extension(file->path), SPAN("c")),
			    analysis->arena, &analysis->impact);
	return true;
}

static bool fits_old_text(struct analysis *analysis, const struct source *sum)
{
	problem_list misfits = { 0 };

	edits_check_starts(sum, &analysis->old_text, "", &misfits);

	const bool fits = misfits.count == 0 && !edits_renumbers_lines(&analysis->old_text) &&
			  (sum->line_count == 0 || sum->lines[sum->line_count - 1].number <=
							   text_line_count(&analysis->old_text));

	problems_free(&misfits);
	return fits;
}

/* Adds the lines of the touched functions, unless the data cannot say who ran them. */
static void find_lines(struct analysis *analysis, const struct source *sum, line_set *lines)
{
	struct impact *const impact = &analysis->impact;

	if (!impact->unknown && impact->functions.count > 0 && !fits_old_text(analysis, sum))
		impact->unknown = "the data does not fit its text before the change";
	for (size_t i = 0; !impact->unknown && i < impact->functions.count; i++) {
		const struct line_range range = impact->functions.items[i];

		line_set_add(lines, range.first, range.last);
		if (source_find_line(sum, range.first) ==
		    source_find_line(sum, (uint64_t)range.last + 1)) {
			impact->unknown = "a function changed that has no data";
			impact->line = range.first;
		}
	}
}

static void explain(const struct analysis *analysis, problem_list *problems)
{
	struct buffer place = { 0 };

	buffer_add(&place, analysis->file->path);
	if (analysis->impact.line > 0)
		buffer_printf(&place, ":%u", (unsigned)analysis->impact.line);
	problems_add(problems, PROBLEM_SELECTION, "", 0, "all tests are selected: %s: %s",
		     buffer_string(&place), analysis->impact.unknown);
	buffer_free(&place);
}

/* The note is empty unless all the tests are needed. */
static bool add_source(const struct report *report, const struct source_view *view,
		       const struct report_part *part, struct error *error)
{
	const struct changed_file *const changed =
		changes_find(report->context->upcoming, view->path);

	if (!changed)
		return true;

	struct analysis analysis = { report->context->upcoming, changed->file,
				     .arena = view->arena };
	line_set lines = { 0 };
	const bool ok = analyse(&analysis, error);

	if (changed->has_aliases && !analysis.impact.unknown && analysis.impact.functions.count > 0)
		analysis.impact.unknown = "the data has it under several names";
	find_lines(&analysis, view->sum, &lines);
	if (analysis.impact.unknown) {
		explain(&analysis, view->problems);
		buffer_add_char(part->note, '!');
	} else {
		selection_add(report, view, &lines, part->text);
	}
	vector_free(&lines);
	vector_free(&analysis.impact.functions);
	return ok;
}

/* Sets *needs_all if the file may matter. */
static bool judge_file_without_data(struct report_writer *writer, const struct diff_file *file,
				    bool *needs_all)
{
	struct arena arena = { 0 };
	struct analysis analysis = { writer->report->context->upcoming, file, .arena = &arena };
	bool ok = true;

	if (file->gap == GAP_SUBMODULE)
		analysis.impact.unknown = "the changes within this submodule are unknown";
	else if (file->gap != GAP_NONE && source_role_of(file->path))
		analysis.impact.unknown = "the diff does not show how it changed";
	else if (source_role_of(file->path) || source_is_included(file->path))
		ok = analyse(&analysis, writer->error);
	else
		problems_add(writer->results->problems, PROBLEM_NOT_CONSIDERED, "", 0,
			     "not considered, as it is not C or C++: %s", file->path.data);
	if (!analysis.impact.unknown && analysis.impact.functions.count > 0) {
		analysis.impact.unknown = "a function changed, and the file has no data";
		analysis.impact.line = analysis.impact.functions.items->first;
	}
	if (analysis.impact.unknown) {
		explain(&analysis, writer->results->problems);
		*needs_all = true;
	}
	vector_free(&analysis.impact.functions);
	arena_free(&arena);
	return ok;
}

static bool write_tests(struct report_writer *writer)
{
	const struct report_context *const context = writer->report->context;
	const struct changes *const changes = context->upcoming;
	bool *const is_selected = selection_new(writer);
	bool *const was_seen = memory_new(changes->count, sizeof(bool));
	bool needs_all = false;
	bool ok = true;

	for (const struct written_source *source = NULL; writer_next(writer, &source);) {
		const struct changed_file *const changed = changes_find(changes, source->path);

		if (changed)
			was_seen[changed - changes->files] = true;
		needs_all |= source->part.note.size > 0;
		selection_read(writer, source->part.text, is_selected);
	}
	for (size_t i = 0; ok && i < changes->count; i++)
		if (!was_seen[i])
			ok = judge_file_without_data(writer, changes->files[i].file, &needs_all);
	if (needs_all)
		memset(is_selected, true, context->tests.tests.count);
	selection_write(writer, is_selected);
	memory_free(is_selected);
	memory_free(was_seen);
	return ok;
}

const struct report_format affected_answer = { .source = add_source, .write = write_tests };
