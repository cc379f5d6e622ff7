/* covfold profile: from profiles to a diagnosis, a workbook, a table, stacks or a page. */
#include <stdio.h>

#include "base/escape.h"
#include "base/path.h"
#include "cmd/commands.h"
#include "driver/invocation.h"
#include "driver/messages.h"
#include "driver/resources.h"
#include "driver/signals.h"
#include "profile/diagnosis.h"
#include "profile/page.h"
#include "profile/tables.h"
#include "profile/workbook.h"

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

/* NULL, with the error set, if the name's extension is that of none. */
static const struct view *view_for(const char *path, struct error *error)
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

static bool convert(struct invocation *invocation, profile_list *profiles, struct buffer *bytes,
		    struct error *error)
{
	const struct settings *const settings = invocation->settings;
	const char *const path = settings->output ? settings->output : "-";
	const struct view *const view = view_for(path, error);

	if (settings->operands.count == 0)
		return fail_as(error, ERROR_USAGE, "name a profile, which --profile FILE makes");
	if (!view || !invocation_open_outputs(invocation, error))
		return false;
	for (size_t i = 0; i < settings->operands.count && !signal_received; i++) {
		struct profile *const profile = vector_push(profiles);

		*profile = (struct profile){ 0 };
		if (!profile_load(profile, settings->operands.items[i], error))
			return false;
	}
	if (view->write)
		view->write(profiles, bytes);
	else if (!workbook_write(profiles, resources_temporary_directory(settings, false), bytes,
				 error))
		return false;
	return output_write(invocation->main, buffer_span(bytes), &signal_received, error) &&
	       invocation_commit_results(invocation, error);
}

static enum status run_profile(struct invocation *invocation)
{
	profile_list profiles = { 0 };
	struct buffer bytes = { 0 };
	struct error error;
	const enum status status =
		convert(invocation, &profiles, &bytes, &error) ? STATUS_OK : message_fatal(&error);

	for (size_t i = 0; i < profiles.count; i++)
		profile_free(&profiles.items[i]);
	vector_free(&profiles);
	buffer_free(&bytes);
	return status;
}

const struct command profile_command = {
	.name = "profile",
	.bit = FOR_PROFILE,
	.operands = "PROFILE...",
	.summary = "show where the time of a run went",
	.description =
		"Say why the runs that --profile recorded took as long as they did, or write them\n"
		"out in full. For example: covfold profile -o run.html run.json",
	.run = run_profile,
};
