#include "cli/lcov/translate.h"

#include <glob.h>
#include <sys/utsname.h>

#include "base/file.h"
#include "base/path.h"
#include "cli/lcov/flags.h"
#include "cli/lcov/refusals.h"
#include "cli/values.h"
#include "cmd/commands.h"
#include "source/text.h"
#include "tracefile/fields.h"

enum { NARROWEST_LIST = 41 };

struct operation {
	const char *flag;
	const struct command *command;
	const char *own_operands; /* the setting whose values are the command's operands */
	const char *patterns;     /* the option that loose operands are values of, or NULL */
};

static const struct operation operations[] = {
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

static void request_if(struct request *request, bool condition, const char *name, const char *value)
{
	if (condition)
		request_add(request, name, value, false);
}

static void request_text(struct request *request, const char *name, struct buffer *text)
{
	request_add(request, name, buffer_string(text), false);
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

/* "PATTERN => REPLACEMENT", from before there was --substitute. */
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
	request_text(request, "substitute", &substitution);
}

static void adjust_test_name(struct request *request)
{
	struct utsname system = { 0 };
	struct buffer name = { 0 };

	uname(&system);
	buffer_printf(&name, "%s__%s %s %s %s %s GNU/Linux ",
		      request_value(request, "test-name", ""), system.sysname, system.nodename,
		      system.release, system.version, system.machine);
	request_add(request, "test-name", clean_test_name(buffer_span(&name), &request->arena).data,
		    false);
	buffer_free(&name);
}

/* An option whose file name may be left out gets one from the output's. */
static void name_file(struct request *request, const char *option, const char *program,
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
	request_text(request, option, &name);
}

/* Adds the settings that lcov's defaults and the front end's own names stand for. */
static void complete(struct request *request, const char *program)
{
	const bool has_branches =
		request_find(request, "branch-coverage") || request_find(request, "source-level");
	const char *const rule = request_value(request, "adjust-source-path", NULL);
	struct buffer extensions = { 0 };

	request_if(request, !has_branches, "no-branch-coverage", NULL);
	request_if(request, !request_find(request, "mcdc-coverage"), "no-mcdc-coverage", NULL);
	request_if(request, !request_find(request, "checksum"), "no-checksum", NULL);
	request_if(request, request_find(request, "no-exception-branch"), "filter", "exception");
	request_if(request, request_find(request, "derive-always"), "derive-end-lines", "always");
	request_if(request, request_find(request, "derive-never"), "derive-end-lines", "never");
	request_if(request,
		   request_find(request, "follow-file-links") && request_find(request, "follow"),
		   "resolve-links", NULL);
	buffer_printf(&extensions, "%s,%s,%s", request_value(request, "java-extensions", "java"),
		      request_value(request, "perl-extensions", "pl,pm"),
		      request_value(request, "python-extensions", "py"));
	request_text(request, "other-extensions", &extensions);
	if (rule)
		adjust_source_path(request, span_of(rule));
	if (request_find(request, "adjust-test-name"))
		adjust_test_name(request);
	name_file(request, "msg-log", program, false, ".msg");
	name_file(request, "profile", program, true, ".json");
}

static bool is_among(const char *name, const char *names)
{
	return token_among(span_of(name), names);
}

static const char *with_commas(struct request *request, const char *list)
{
	const char separator = request_value(request, "split-char", ",")[0];
	char *const copy = (char *)arena_copy(&request->arena, span_of(list)).data;

	for (char *at = copy; (at = strchr(at, separator)) && *at; at++)
		*at = ',';
	return copy;
}

/* Settings that the command has no option for are the front end's own, or do not apply to it. */
static bool apply(struct request *request, struct setting setting, const struct command *command,
		  struct settings *settings, struct error *error)
{
	const struct option_spec *const spec = option_find(command->bit, span_of(setting.name));

	if (!spec)
		return true;
	if (!spec->value)
		return value_apply(spec, NULL, settings, error);
	/* lcov takes these to mean "none", or "all the processors". */
	if (!setting.value || (!*setting.value && spec->type != OPTION_NAME) ||
	    (setting.value[0] == '-' &&
	     is_among(setting.name, "parallel memory fail-under-lines fail-under-branches")))
		return true;
	if (is_among(setting.name, "filter ignore-errors c-extensions other-extensions"))
		setting.value = with_commas(request, setting.value);
	return value_apply(spec, setting.value, settings, error);
}

static void add_directories(struct request *request, const char *name, string_list *operands)
{
	glob_t matches = { 0 };

	if (file_exists(name) || glob(name, 0, NULL, &matches) != 0)
		*vector_push(operands) = name;
	for (size_t i = 0; i < matches.gl_pathc; i++)
		*vector_push(operands) =
			arena_copy(&request->arena, span_of(matches.gl_pathv[i])).data;
	globfree(&matches);
}

static bool apply_all(struct request *request, const struct operation *operation,
		      struct settings *settings, struct error *error)
{
	const bool takes_directories = strcmp(operation->own_operands, SETTING_DIRECTORY) == 0;

	for (size_t i = 0; i < request->settings.count; i++) {
		struct setting setting = request->settings.items[i];

		if (strcmp(setting.name, SETTING_OPERAND) == 0)
			setting.name =
				operation->patterns ? operation->patterns : operation->own_operands;
		if (!setting.value || strcmp(setting.name, operation->own_operands) != 0) {
			if (!apply(request, setting, operation->command, settings, error))
				return false;
		} else if (takes_directories) {
			add_directories(request, setting.value, &settings->operands);
		} else {
			*vector_push(&settings->operands) = setting.value;
		}
	}
	return settings->operands.count > 0 || !takes_directories ||
	       fail_as(error, ERROR_USAGE,
		       "name a directory with .gcda files, or " INSTEAD_OF_KERNEL);
}

static bool lay_out_list(const struct request *request, struct settings *settings,
			 struct error *error)
{
	if (!field_number(span_of(request_value(request, "list-width", "80")),
			  &settings->conventions.list_width) ||
	    settings->conventions.list_width < NARROWEST_LIST ||
	    settings->conventions.list_width > INT16_MAX)
		return fail_as(error, ERROR_USAGE, "lcov_list_width needs a number from %d to %d",
			       NARROWEST_LIST, INT16_MAX);
	if (!field_number(span_of(request_value(request, "list-truncate-max", "20")),
			  &settings->conventions.list_long_percent))
		return fail_as(error, ERROR_USAGE, "lcov_list_truncate_max needs a percentage");
	if (request_find(request, "list-full-path") && !request_find(request, "no-list-full-path"))
		settings->conventions.list_width = 0;
	return true;
}

const struct command *translate(struct request *request, const char *program,
				struct settings *settings, struct error *error)
{
	const char *const flag = request_value(request, SETTING_OPERATION, "");
	const struct operation *operation = operations;

	while (operation < operations + COUNT_OF(operations) && strcmp(operation->flag, flag) != 0)
		operation++;
	if (operation == operations + COUNT_OF(operations)) {
		error_set(
			error, ERROR_USAGE,
			"name an operation: -c, -z, -a, -e, -r, -l, --summary, --intersect or --subtract");
		return NULL;
	}
	complete(request, program);
	if (!apply_all(request, operation, settings, error) ||
	    !lay_out_list(request, settings, error))
		return NULL;
	settings->conventions.output_per_input =
		!settings->output && strcmp(program, "geninfo") == 0;
	if (!settings->output && !settings->conventions.output_per_input &&
	    operation->command->bit & (FOR_CAPTURE | FOR_MERGE))
		settings->output = "-";
	return operation->command;
}
