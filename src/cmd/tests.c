/* covfold tests: which test ran what. */
#include "base/file.h"
#include "base/path.h"
#include "cmd/commands.h"
#include "driver/messages.h"
#include "driver/outcome.h"
#include "report/formats.h"
#include "tracefile/fields.h"

static bool parse_place(struct tests_options *options, struct arena *arena, struct error *error)
{
	const char *const colon = strrchr(options->place, ':');
	struct span numbers = span_of(colon ? colon + 1 : "");
	const bool is_range = span_find(numbers, SPAN("-"));
	const struct span first = span_cut(&numbers, '-');

	if (!colon || colon == options->place || !field_number(first, &options->lines.first) ||
	    !field_number(is_range ? numbers : first, &options->lines.last) ||
	    options->lines.first == 0 || options->lines.last < options->lines.first)
		return fail_as(error, ERROR_USAGE,
			       "--line needs FILE:N or FILE:N-M, such as src/parse.c:41, not '%s'",
			       options->place);
	options->file = path_normalize(
		arena, (struct span){ options->place, (size_t)(colon - options->place) });
	options->full_file = path_resolve(arena, file_working_directory(arena), options->file);
	return true;
}

/* A config file's `diff` is the gate's. */
static bool choose_question(struct settings *settings, struct arena *arena, struct error *error)
{
	struct tests_options *const options = &settings->tests;

	if (!string_list_has(&settings->flags, "diff"))
		settings->diff = NULL;
	settings->since = settings->affected_since;
	settings->forget_tests = false;

	const int questions = (options->place != NULL) + options->minimal +
			      (settings->since != NULL) + (settings->diff != NULL);

	if (questions > 1)
		return fail_as(error, ERROR_USAGE,
			       "give only one of --line, --affected-since, --diff and --minimal");
	if (questions > 0 && string_list_has(&settings->flags, "format"))
		return fail_as(error, ERROR_USAGE,
			       "--format is for the table; a question gives only names");
	if (options->minimal)
		options->question = ASK_MINIMAL;
	if (options->place)
		options->question = ASK_LINE;

	/* Filters would hide who ran a function, and would read the text after the change. */
	if (settings->since || settings->diff) {
		options->question = ASK_AFFECTED;
		settings->no_markers = settings->no_source_level = true;
		settings->filters = FILTER_DEFAULTS;
	}
	return !options->place || parse_place(options, arena, error);
}

static enum status answer(struct invocation *invocation)
{
	struct driver driver;

	driver_run(&driver, invocation);

	const enum status status = driver_end(&driver);

	if (invocation->settings->verbose)
		driver_print_audit(&driver, status);
	driver_close(&driver);
	return status;
}

static enum status run_tests(struct invocation *invocation)
{
	const struct settings *const given = invocation->settings;
	struct settings settings = *given;
	struct arena arena = { 0 };
	struct error error;

	invocation->settings = &settings;

	const enum status status = choose_question(&settings, &arena, &error)
					   ? answer(invocation)
					   : message_fatal(&error);

	invocation->settings = given;
	arena_free(&arena);
	return status;
}

const struct command tests_command = {
	.name = "tests",
	.bit = FOR_TESTS,
	.operands = "INPUT...",
	.summary = "say which test ran what, and which tests a change needs",
	.description =
		"Print the lines that each test ran, or name the tests that answer a question.\n"
		"The data comes from 'covfold capture --test-per-directory', or has --test-name.\n" INPUT_HELP,
	.usual = "line affected-since minimal format",
	.takes = TAKES_BUILDS | TAKES_TRACEFILES,
	.output = &tests_format,
	.run = run_tests,
};

const struct command inputs_command = {
	.name = "tests",
	.bit = FOR_MERGE,
	.takes = TAKES_TRACEFILES,
	.output = &tests_format,
	.run = answer,
};
