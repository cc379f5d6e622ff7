#include "commands.h"

#include "invocation.h"
#include "profile/views.h"
#include "ui/signals.h"

#define TRACEFILE_HELP                                                                 \
	"A TRACEFILE is a file (plain or gzip), a directory of .info files, a glob,\n" \
	"@LIST for the names in LIST, or - for standard input."

#define INPUT_HELP                                                                          \
	"An INPUT is a build directory, which is read as with --project, or a tracefile:\n" \
	"a file (plain or gzip), a directory of .info files, a glob, @LIST for the names\n" \
	"in LIST, or - for standard input."

#define SOURCE_HELP "\nA SOURCE is a file or a directory; only those sources are then read."

/* A tracefile beside each input. A bad input spoils only its own. */
static enum status capture_each(struct invocation *all)
{
	single_list singles = { 0 };

	if (invocation_start(all) && invocation_find_inputs(all)) {
		inputs_split(&all->run.inputs, &singles);
		if (singles.count == 0)
			run_no_data(&all->run);
	}

	enum status status = invocation_end(all);

	for (size_t i = 0; i < singles.count && (status == STATUS_OK || status == STATUS_BAD_INPUT);
	     i++) {
		struct invocation one = { all->command, all->settings, .only = &singles.items[i] };

		status = (enum status)larger_of(status, invoke(&one));
	}
	vector_free(&singles);
	return status;
}

static enum status run_capture(struct invocation *invocation)
{
	if (invocation->settings->conventions.output_per_input && !invocation->only)
		return capture_each(invocation);
	return invocation_report(invocation);
}

static enum status delete_counts(struct invocation *invocation)
{
	size_t count = 0;
	const bool done = invocation_start(invocation) && run_zero(&invocation->run, &count);
	const enum status status = invocation_end(invocation);

	if (done && invocation_is_talkative(invocation))
		message_print("deleted %zu %s%s", count,
			      invocation->settings->data == DATA_LLVM ? "raw profile"
								      : "counts file",
			      plural(count));
	return status;
}

static bool write_view(struct invocation *invocation, profile_list *profiles, struct buffer *bytes,
		       struct error *error)
{
	const struct settings *const settings = invocation->settings;
	const char *const temporary = choose_temporary_directory(settings, false);
	const struct view *const view = view_for(settings->output ? settings->output : "-", error);

	if (settings->operands.count == 0)
		return fail_as(error, ERROR_USAGE, "name a profile, which --profile FILE makes");
	if (!view || !outputs_open(&invocation->outputs, temporary, error))
		return false;
	for (size_t i = 0; i < settings->operands.count && !signal_received; i++) {
		struct profile *const profile = vector_push(profiles);

		*profile = (struct profile){ 0 };
		if (!profile_load(profile, settings->operands.items[i], error))
			return false;
	}
	return view_write(view, profiles, temporary, bytes, error) &&
	       output_write(invocation->outputs.main, buffer_span(bytes), &signal_received,
			    error) &&
	       invocation_commit(invocation, error);
}

static enum status convert_profiles(struct invocation *invocation)
{
	profile_list profiles = { 0 };
	struct buffer bytes = { 0 };
	struct error error;
	const enum status status = write_view(invocation, &profiles, &bytes, &error)
					   ? STATUS_OK
					   : message_fatal(&error);

	for (size_t i = 0; i < profiles.count; i++)
		profile_free(&profiles.items[i]);
	vector_free(&profiles);
	buffer_free(&bytes);
	return status;
}

const struct command show_command = {
	.name = "show",
	.finds_build = true,
	.bit = FOR_SHOW,
	.operands = "[INPUT... [SOURCE...]]",
	.summary = "print the lines, functions and branches that were missed",
	.description =
		"Print what was not covered, one finding a line. For example: covfold show build/\n" INPUT_HELP
			SOURCE_HELP,
	.usual = "context full since history component unused exclude report",
	.takes = TAKES_BUILDS | TAKES_TRACEFILES,
	.output = &show_format,
	.run = invocation_report,
};

const struct command html_command = {
	.name = "html",
	.finds_build = true,
	.bit = FOR_HTML,
	.operands = "-o DIR|FILE.html [INPUT... [SOURCE...]]",
	.summary = "write a report to browse",
	.description =
		"Write a page for each source and directory. For example: covfold html -o report build/\n" INPUT_HELP
			SOURCE_HELP,
	.usual = "output-directory since history component pages exclude title",
	.takes = TAKES_BUILDS | TAKES_TRACEFILES,
	.output = &html_format,
	.closing = &summary_format,
	.run = invocation_report,
};

const struct command capture_command = {
	.name = "capture",
	.bit = FOR_CAPTURE,
	.operands = "PATH...",
	.summary = "read the coverage data of a build and write a tracefile",
	.description =
		"Read the .gcda and .gcno files in each PATH, a directory or one such file, and\n"
		"write an lcov tracefile. If there are none, read the programs and profiles of\n"
		"LLVM's source-based coverage. For example: covfold capture -o app.info build/",
	.usual = "output-file project branch-coverage build-directory exclude report parallel",
	.takes = TAKES_BUILDS,
	.output = &tracefile_format,
	.closing = &summary_format,
	.run = run_capture,
};

const struct command merge_command = {
	.name = "merge",
	.bit = FOR_MERGE,
	.operands = "TRACEFILE...",
	.summary = "add up, filter or convert tracefiles",
	.description =
		"Add up tracefiles into one: covfold merge -o all.info unit.info system.info\n" TRACEFILE_HELP,
	.usual = "output-file exclude root report",
	.takes = TAKES_TRACEFILES,
	.output = &tracefile_format,
	.closing = &summary_format,
	.run = invocation_report,
};

const struct command summary_command = {
	.name = "summary",
	.finds_build = true,
	.bit = FOR_SUMMARY,
	.operands = "[INPUT... [SOURCE...]]",
	.summary = "print the totals of a build or of tracefiles",
	.description = "Print the totals of the inputs, added up.\n" INPUT_HELP SOURCE_HELP,
	.usual = "fail-under-lines component exclude",
	.takes = TAKES_BUILDS | TAKES_TRACEFILES,
	.closing = &summary_format,
	.run = invocation_report,
};

const struct command list_command = {
	.name = "list",
	.finds_build = true,
	.bit = FOR_LIST,
	.operands = "[INPUT... [SOURCE...]]",
	.summary = "print the coverage of each source or directory",
	.description = "Print the coverage of each source in the inputs, added up.\n" INPUT_HELP
		SOURCE_HELP,
	.usual = "sort by-directory depth component exclude",
	.takes = TAKES_BUILDS | TAKES_TRACEFILES,
	.closing = &list_format,
	.run = invocation_report,
};

const struct command gate_command = {
	.name = "gate",
	.finds_build = true,
	.bit = FOR_GATE,
	.operands = "[INPUT...]",
	.summary = "hold coverage against limits, a diff and a baseline",
	.description =
		"Hold the inputs, added up, against the rules in .covfold.yaml and those given\n"
		"here. For example: covfold gate --since main --fail-under-changed 90 app.info\n" INPUT_HELP,
	.usual =
		"since fail-under-lines fail-under-changed history record baseline max-drop report",
	.takes = TAKES_BUILDS | TAKES_TRACEFILES,
	.judges = true,
	.closing = &verdict_format,
	.run = invocation_report,
};

const struct command tests_command = {
	.name = "tests",
	.bit = FOR_TESTS,
	.operands = "INPUT... [SOURCE...]",
	.summary = "say which test ran what, and which tests a change needs",
	.description =
		"Print the lines that each test ran, or name the tests that answer a question.\n"
		"The data comes from 'covfold capture --test-per-directory', or has --test-name.\n" INPUT_HELP
			SOURCE_HELP,
	.usual = "line affected-since minimal format",
	.takes = TAKES_BUILDS | TAKES_TRACEFILES,
	.output = &tests_format,
	.asks_about_tests = true,
	.run = invocation_report,
};

const struct command profile_command = {
	.name = "profile",
	.bit = FOR_PROFILE,
	.operands = "PROFILE...",
	.summary = "show where the time of a run went",
	.description =
		"Say why the runs that --profile recorded took as long as they did, or write them\n"
		"out in full. For example: covfold profile -o run.html run.json",
	.run = convert_profiles,
};

const struct command zero_command = {
	.name = "zero",
	.bit = FOR_ZERO,
	.operands = "PATH...",
	.summary = "delete .gcda files, to count from zero again",
	.description =
		"Delete the .gcda files in each PATH, a directory or one such file. With --data,\n"
		"LLVM's raw profiles can be deleted too.",
	.usual = "data follow",
	.run = delete_counts,
};
