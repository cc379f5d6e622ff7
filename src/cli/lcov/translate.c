#include "cli/lcov/translate.h"

#include <sys/utsname.h>

#include "base/path.h"
#include "cli/arguments.h"
#include "cli/lcov/flags.h"
#include "commands.h"
#include "invocation.h"
#include "model/test_name.h"
#include "system/wildcard.h"
#include "tracefile/fields.h"

enum { NARROWEST_LIST = 41 };

/* What --list keeps free for its MC/DC column, which lcov 1.x gives to the names. */
enum { MCDC_COLUMN_WIDTH = 11 };

static const struct command prune_command = { .bit = FOR_MERGE,
					      .takes = TAKES_TRACEFILES,
					      .output = &useful_inputs_format,
					      .run = invocation_report };
static const struct command map_command = { .bit = FOR_MERGE,
					    .takes = TAKES_TRACEFILES,
					    .output = &function_map_format,
					    .run = invocation_report };

struct operation {
	const char *flag;
	const struct command *command;
	const char *own_operands; /* the setting whose values are the command's operands */
	const char *patterns; /* the option whose values the bare words are; NULL for operands */
};

/* geninfo and genhtml have one operation each, under their own names. */
static const struct operation operations[] = {
	{ "geninfo", &capture_command, SETTING_DIRECTORY, NULL },
	{ "genhtml", &genhtml_command, SETTING_TRACEFILE, NULL },
	{ "capture", &capture_command, SETTING_DIRECTORY, NULL },
	{ "zerocounters", &zero_command, SETTING_DIRECTORY, NULL },
	{ "add-tracefile", &merge_command, SETTING_TRACEFILE, NULL },
	{ "extract", &merge_command, SETTING_TRACEFILE, "include" },
	{ "remove", &merge_command, SETTING_TRACEFILE, "exclude" },
	{ "intersect", &merge_command, SETTING_TRACEFILE, NULL },
	{ "subtract", &merge_command, SETTING_TRACEFILE, NULL },
	{ "list", &list_command, SETTING_TRACEFILE, NULL },
	{ "summary", &summary_command, SETTING_TRACEFILE, NULL },
};

static void add_if(struct request *request, bool condition, const char *name, const char *value)
{
	if (condition)
		request_add(request, name, value, FROM_DEFAULT);
}

static void add_and_free(struct request *request, const char *name, struct buffer *text)
{
	request_add(request, name, buffer_string(text), FROM_DEFAULT);
	buffer_free(text);
}

static void add_quoted(struct buffer *out, struct span text, bool wildcards)
{
	for (size_t i = 0; i < text.size; i++) {
		const char c = text.data[i];

		if (wildcards && (c == '*' || c == '?'))
			buffer_add(out, c == '*' ? SPAN(".*") : SPAN("."));
		else
			buffer_printf(out,
				      (unsigned char)c < 0x80 && !is_word_character(c) ? "\\%c"
										       : "%c",
				      c);
	}
}

/* Turns geninfo_adjust_src_path's "PATTERN => REPLACEMENT" into a substitution. */
static void adjust_source_path(struct request *request, struct span rule)
{
	const char *const arrow = span_find(rule, SPAN("=>"));
	const size_t size = arrow ? (size_t)(arrow - rule.data) : rule.size;
	struct buffer substitution = { 0 };

	buffer_add(&substitution, SPAN("s#"));
	add_quoted(&substitution, span_trim(span_first(rule, size)), true);
	buffer_add(&substitution, SPAN("#"));
	add_quoted(&substitution, span_trim(span_after(rule, arrow ? size + 2 : size)), false);
	buffer_add(&substitution, SPAN("#g"));
	add_and_free(request, "substitute", &substitution);
}

static void adjust_test_name(struct request *request)
{
	struct utsname system = { 0 };
	struct buffer name = { 0 };

	uname(&system);
	buffer_printf(&name, "%s__%s %s %s %s %s GNU/Linux ",
		      request_value(request, "test-name", ""), system.sysname, system.nodename,
		      system.release, system.version, system.machine);
	request_add(request, "test-name", test_name_clean(buffer_span(&name), &request->arena).data,
		    FROM_DEFAULT);
	buffer_free(&name);
}

/* If `option` was given without a file name, derives one from the name of the output. */
static void default_file_name(struct request *request, const char *option, const char *program,
			      bool keeps_extension, const char *extension)
{
	const char *const output = request_value(request, "output-file", "-");
	struct span stem = span_of(strcmp(output, "-") == 0 ? program : output);
	struct buffer name = { 0 };

	if (!request_find(request, option) || *request_value(request, option, ""))
		return;
	if (!keeps_extension && path_extension(stem).size > 0)
		stem.size -= path_extension(stem).size + 1;
	buffer_printf(&name, "%.*s%s", SPAN_ARGS(stem), extension);
	add_and_free(request, option, &name);
}

/* Adds lcov's defaults, and covfold's options for the settings that have none of their own. */
static void add_implied_settings(struct request *request, const char *program)
{
	const bool has_branches =
		request_find(request, "branch-coverage") || request_find(request, "source-level");
	const char *const rule = request_value(request, "adjust-source-path", NULL);
	struct buffer extensions = { 0 };

	add_if(request, !has_branches, "no-branch-coverage", NULL);
	add_if(request, !request_find(request, "mcdc-coverage"), "no-mcdc-coverage", NULL);
	add_if(request, !request_find(request, "checksum"), "no-checksum", NULL);
	add_if(request, request_find(request, "no-exception-branch"), "filter", "exception");
	add_if(request, request_find(request, "derive-always"), "derive-end-lines", "always");
	add_if(request, request_find(request, "derive-never"), "derive-end-lines", "never");
	add_if(request,
	       request_find(request, "follow-file-links") && request_find(request, "follow"),
	       "resolve-links", NULL);
	buffer_printf(&extensions, "%s,%s,%s", request_value(request, "java-extensions", "java"),
		      request_value(request, "perl-extensions", "pl,pm"),
		      request_value(request, "python-extensions", "py"));
	add_and_free(request, "other-extensions", &extensions);
	if (rule)
		adjust_source_path(request, span_of(rule));
	if (request_find(request, "adjust-test-name"))
		adjust_test_name(request);
	default_file_name(request, "msg-log", program, false, ".msg");
	default_file_name(request, "profile", program, true, ".json");
}

static bool is_among(const char *name, const char *names)
{
	return span_is_among(span_of(name), names);
}

static const char *with_commas(struct request *request, const char *list)
{
	const char separator = request_value(request, "split-char", ",")[0];
	char *const copy = (char *)arena_copy(&request->arena, span_of(list)).data;

	for (char *at = copy; (at = strchr(at, separator)) && *at; at++)
		*at = ',';
	return copy;
}

/* A setting that no command has an option for is handled elsewhere. Scripts give -z the flags of
 * their capture. */
static bool apply(struct request *request, struct setting setting, const struct command *command,
		  struct settings *settings, problem_list *problems, struct error *error)
{
	const struct option_spec *const spec = option_find(command->bit, span_of(setting.name));
	const enum option_origin origin = setting.origin == FROM_FLAG ? FROM_FLAG : FROM_DEFAULT;

	if (!spec && origin == FROM_FLAG && command != &zero_command &&
	    option_find(ANY_COMMAND, span_of(setting.name)))
		problems_add(problems, PROBLEM_IGNORED_SETTING, "", 0,
			     "--%s has no effect on this operation", setting.name);
	if (!spec)
		return true;
	if (!spec->value)
		return value_apply(spec, NULL, origin, settings, error);
	/* lcov takes these to mean "none", or "all the processors". */
	if (!setting.value || (!*setting.value && spec->type != OPTION_NAME) ||
	    (setting.value[0] == '-' &&
	     is_among(setting.name, "parallel memory fail-under-lines fail-under-branches")))
		return true;
	if (is_among(setting.name, "filter ignore-errors c-extensions other-extensions"))
		setting.value = with_commas(request, setting.value);
	return value_apply(spec, setting.value, origin, settings, error);
}

/* lcov expands wildcards itself. A pattern with no match is kept, so that the scan reports it. */
static bool add_directories(struct request *request, const char *name, string_list *operands,
			    struct error *error)
{
	const size_t before = operands->count;

	if (wildcard_is_pattern(name) && !wildcard_expand(name, operands, &request->arena, error))
		return false;
	if (operands->count == before)
		*vector_push(operands) = name;
	return true;
}

static bool apply_all(struct request *request, const struct operation *operation,
		      struct settings *settings, problem_list *problems, struct error *error)
{
	const bool takes_directories = strcmp(operation->own_operands, SETTING_DIRECTORY) == 0;

	for (size_t i = 0; i < request->settings.count; i++) {
		struct setting setting = request->settings.items[i];

		if (strcmp(setting.name, SETTING_OPERAND) == 0)
			setting.name =
				operation->patterns ? operation->patterns : operation->own_operands;
		if (!setting.value || strcmp(setting.name, operation->own_operands) != 0) {
			if (!apply(request, setting, operation->command, settings, problems, error))
				return false;
		} else if (takes_directories) {
			if (!add_directories(request, setting.value, &settings->operands, error))
				return false;
		} else {
			*vector_push(&settings->operands) = setting.value;
		}
	}
	return true;
}

/* With `--remove F A --remove F B`, lcov applies all the patterns and reads only the last file. */
static void keep_last_tracefile(const char *flag, string_list *tracefiles, problem_list *problems)
{
	const char *const last = tracefiles->items[tracefiles->count - 1];

	for (size_t i = 0; i < tracefiles->count; i++)
		if (strcmp(tracefiles->items[i], last) != 0)
			problems_add(
				problems, PROBLEM_IGNORED_SETTING, tracefiles->items[i], 0,
				"--%s reads only the last tracefile, %s; use -a to add them up",
				flag, last);
	tracefiles->items[0] = last;
	tracefiles->count = 1;
}

/* With no directory, lcov's -c and -z work on the kernel. Returns NULL on failure. */
static const struct command *choose_command(struct request *request, const struct command *command,
					    const char *program, struct settings *settings,
					    struct error *error)
{
	const bool names_kernel = request_find(request, "kernel-directory");

	if (command != &capture_command && command != &zero_command)
		return command;
	if (settings->operands.count > 0 && !names_kernel)
		return command;
	if (settings->operands.count > 0)
		error_set(error, ERROR_USAGE,
			  "--directory and --kernel-directory cannot be combined");
	else if (strcmp(program, "geninfo") == 0 || request_find(request, SETTING_DIRECTORY))
		error_set(error, ERROR_USAGE, "name a directory with .gcda files");
	else if (command == &zero_command)
		return kernel_prepare_reset(request, settings, error) ? &kernel_reset_command
								      : NULL;
	else if (kernel_prepare_capture(request, settings, error))
		return command;
	return NULL;
}

/* Returns NULL on failure. */
static const struct command *ask_about_inputs(const struct request *request,
					      const struct operation *operation,
					      struct settings *settings, struct error *error)
{
	const bool prunes = request_find(request, "prune-tests");

	if (strcmp(operation->flag, "add-tracefile") != 0 ||
	    (prunes && request_find(request, "map-functions"))) {
		error_set(
			error, ERROR_USAGE,
			"give either --prune-tests or --map-functions, and the tracefiles with -a");
		return NULL;
	}
	if (request_find(request, "sort-input"))
		vector_sort(&settings->operands, compare_strings);
	return prunes ? &prune_command : &map_command;
}

static bool lay_out_list(const struct request *request, struct settings *settings,
			 struct error *error)
{
	struct list_options *const list = settings_of_report(settings, &list_format);

	list->abbreviates = true;
	if (!field_number(span_of(request_value(request, "list-width", "80")), &list->width) ||
	    list->width < NARROWEST_LIST || list->width > INT16_MAX)
		return fail_as(error, ERROR_USAGE, "lcov_list_width needs a number from %d to %d",
			       NARROWEST_LIST, INT16_MAX);
	if (!field_number(span_of(request_value(request, "list-truncate-max", "20")),
			  &list->long_percent))
		return fail_as(error, ERROR_USAGE, "lcov_list_truncate_max needs a percentage");
	if (settings->conventions.as_lcov_1x)
		list->width += MCDC_COLUMN_WIDTH;
	if (request_find(request, "list-full-path") && !request_find(request, "no-list-full-path"))
		list->width = 0;
	return true;
}

const struct command *translate(struct request *request, const char *program,
				struct settings *settings, problem_list *problems,
				struct error *error)
{
	const char *const flag = strcmp(program, "lcov") == 0
					 ? request_value(request, SETTING_OPERATION, "")
					 : program;
	const struct operation *operation = operations;

	while (operation < operations + COUNT_OF(operations) && strcmp(operation->flag, flag) != 0)
		operation++;
	if (operation == operations + COUNT_OF(operations)) {
		error_set(
			error, ERROR_USAGE,
			"name an operation: -c, -z, -a, -e, -r, -l, --summary, --intersect or --subtract");
		return NULL;
	}
	if (operation->command == &genhtml_command)
		genhtml_add_implied_settings(request);
	add_implied_settings(request, program);
	if (!apply_all(request, operation, settings, problems, error) ||
	    !lay_out_list(request, settings, error))
		return NULL;
	if (operation->patterns)
		keep_last_tracefile(operation->flag, &settings->operands, problems);
	settings->conventions.output_per_input =
		!settings->output && strcmp(program, "geninfo") == 0;
	if (!settings->output && !settings->conventions.output_per_input &&
	    operation->command->bit & (FOR_CAPTURE | FOR_MERGE))
		settings->output = "-";
	if (operation->command == &genhtml_command)
		return genhtml_complete(request, settings, problems, error);
	if (request_find(request, "prune-tests") || request_find(request, "map-functions"))
		return ask_about_inputs(request, operation, settings, error);
	return choose_command(request, operation->command, program, settings, error);
}
