#include "profile/views.h"

#include "base/escape.h"
#include "base/path.h"

static void write_diagnoses(const profile_list *profiles, struct buffer *out)
{
	for (size_t i = 0; i < profiles->count; i++) {
		if (profiles->count > 1) {
			buffer_add(out, i > 0 ? SPAN("\n") : SPAN(""));
			escape_for_terminal(span_of(profiles->items[i].name), out);
			buffer_add(out, SPAN(":\n"));
		}
		diagnosis_write(&profiles->items[i], out);
		diagnosis_write_slowest(&profiles->items[i], out);
	}
}

static const struct view {
	const char *extension;
	void (*write)(const profile_list *profiles, struct buffer *out); /* NULL for the workbook */
} views[] = {
	{ "txt", write_diagnoses },        { "xlsx", NULL },       { "csv", tables_write_csv },
	{ "folded", tables_write_stacks }, { "html", page_write },
};

const struct view *view_for(const char *path, struct error *error)
{
	for (size_t i = 0; i < COUNT_OF(views); i++)
		if (strcmp(path, "-") == 0 ||
		    span_compare_ignoring_case(path_extension(span_of(path)),
					       span_of(views[i].extension)) == 0)
			return &views[i];
	error_set(error, ERROR_USAGE,
		  "the output's name must end in .xlsx, .csv, .folded, .html or .txt, unlike %s",
		  path);
	return NULL;
}

bool view_write(const struct view *view, const profile_list *profiles,
		const char *temporary_directory, struct buffer *out, struct error *error)
{
	if (!view->write)
		return workbook_write(profiles, temporary_directory, out, error);
	view->write(profiles, out);
	return true;
}
