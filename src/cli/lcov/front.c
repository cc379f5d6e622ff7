#include "cli/lcov/front.h"

#include <stdio.h>

#include "base/escape.h"
#include "cli/lcov/flags.h"
#include "cli/lcov/lcovrc.h"
#include "cli/lcov/translate.h"
#include "cli/lcov/versions.h"
#include "commands.h"
#include "invocation.h"
#include "ui/messages.h"
#include "ui/signals.h"

struct front {
	struct request flags;
	struct request request; /* the settings of the lcovrc files, then those of the flags */
	const char *version_1x; /* NULL unless the user asks for lcov 1.x */
	struct settings settings;
	problem_list problems;
	struct error error;
};

bool front_has_name(const char *name)
{
	return strcmp(name, "lcov") == 0 || strcmp(name, "geninfo") == 0 ||
	       strcmp(name, "genhtml") == 0;
}

/* The parts of lcov's behaviour and output that scripts rely on. */
static void follow_conventions(struct settings *settings, bool is_1x)
{
	struct summary_options *const summary = settings_of_report(settings, &summary_format);

	*summary = (struct summary_options){ .as_lcov_1x = is_1x, .states_criteria = !is_1x };
	settings->conventions = (struct conventions){
		.zero_deletes_da = true,
		.is_terse = true,
		.quiet_for_totals = 1,
		.zero_threshold_is_off = true,
		.plain_patterns = true,
		.only_lcov_markers = true,
		.hides_unused = true,
		.restarts_begin_blocks = true,
		.as_lcov_1x = is_1x,
	};
}

static void use_message_style(const char *program)
{
	struct message_style *const style = messages_style();

	*style = (struct message_style){ .program = program,
					 .error = "ERROR",
					 .warning = "WARNING",
					 .class_comes_first = true,
					 .classes[PROBLEM_USAGE] = "usage" };
	snprintf(style->help, sizeof(style->help), "%s --help", program);
}

/* lcov's closing count of the messages. */
static void print_message_summary(FILE *stream)
{
	static const char *const names[] = { "ignore", "warning", "error" };
	size_t all = 0;

	fputs("Message summary:\n", stream);
	for (enum severity severity = SEVERITY_ERROR + 1; severity-- > 0;) {
		const size_t total = messages_count(severity, NULL);

		if (total > 0)
			fprintf(stream, "  %zu %s message%s:\n", total, names[severity],
				plural(total));
		for (const char *const *name = known_classes; *name; name++)
			if (messages_count(severity, *name) > 0)
				fprintf(stream, "    %s: %zu\n", *name,
					messages_count(severity, *name));
		all += total;
	}
	if (all == 0)
		fputs("  no messages were reported\n", stream);
}

/* A flag replaces the lcovrc's setting of the same name, even if that is a list. */
static void add_flags(struct request *request, const struct request *flags)
{
	for (size_t i = 0; i < flags->settings.count; i++) {
		const struct setting *const setting = &flags->settings.items[i];

		request_overrule(request, setting->name);
		if (flags_opposite(setting->name))
			request_overrule(request, flags_opposite(setting->name));
		request_add(request, setting->name, setting->value, FROM_FLAG);
	}
}

/* Scripts run the user's genhtml on a capture, so by default it is written for that version. MC/DC
 * needs the full dialect anyway, and a merge keeps the richest dialect of its inputs. */
static void choose_dialect(struct settings *settings)
{
	struct buffer why = { 0 };

	if (settings->dialect != UNCHOSEN || settings->conditions)
		return;
	settings->dialect = (int32_t)versions_dialect_for_genhtml(&why);
	if (settings->verbose)
		message_print("writing the %s dialect: %s", dialect_names[settings->dialect],
			      buffer_string(&why));
	buffer_free(&why);
}

/* Scripts drop the first line of --summary and --list unseen, so it must be there. */
static void print_tracefile_names(const struct front *front, FILE *stream)
{
	const string_list *const names = &front->settings.operands;
	struct buffer text = { 0 };

	for (size_t i = 0; i < names->count; i++) {
		buffer_add(&text, SPAN("Reading tracefile "));
		escape_for_terminal(span_of(names->items[i]), &text);
		buffer_add(&text, front->version_1x ? SPAN("\n") : SPAN(".\n"));
	}
	fputs(buffer_string(&text), stream);
	fflush(stream);
	buffer_free(&text);
}

/* In lcov 1.x, -v is short for --version. */
static bool asks_for_version(const struct request *flags)
{
	return request_find(flags, "version") ||
	       (request_find(flags, "verbose") && !request_find(flags, SETTING_OPERATION) &&
		!request_find(flags, SETTING_OPERAND));
}

/* Build systems ask for the version before anything else, so a bad lcovrc does not stop that. */
static enum status print_version(struct front *front, const char *program)
{
	(void)lcovrc_read(&front->flags, &front->request, &front->problems, &front->error);
	if (!versions_find_1x(&front->request, &front->version_1x, &front->error))
		return message_fatal(&front->error);
	versions_print(program, front->version_1x);
	return STATUS_OK;
}

static enum status run(struct front *front, const char *program)
{
	struct settings *const settings = &front->settings;

	if (!lcovrc_read(&front->flags, &front->request, &front->problems, &front->error) ||
	    !versions_find_1x(&front->request, &front->version_1x, &front->error))
		return message_fatal(&front->error);
	add_flags(&front->request, &front->flags);
	follow_conventions(settings, front->version_1x != NULL);

	const struct command *const command =
		translate(&front->request, program, settings, &front->problems, &front->error);

	if (!command)
		return message_fatal(&front->error);

	struct invocation invocation = { command, .settings = settings };
	enum status status = invocation_open(&invocation);

	if (status != STATUS_OK)
		return invocation_close(&invocation, status);
	if (command == &capture_command)
		choose_dialect(settings);
	if ((command == &summary_command || command == &list_command) && !settings->quiet)
		print_tracefile_names(front, invocation_results_stream(&invocation));

	/* lcov reports an unreadable input as `path` in a capture, and as `missing` elsewhere. */
	if (command != &capture_command)
		messages_style()->classes[PROBLEM_UNREADABLE] = "missing";
	messages_report(&front->problems, &invocation.plan.severities, settings->verbose > 0);
	status = messages_status(&front->problems, &invocation.plan.severities);
	if (status == STATUS_OK)
		status = command->run(&invocation);
	if (!front->version_1x && settings->quiet < 2 && !signal_received &&
	    status != STATUS_USAGE && status != STATUS_SYSTEM)
		print_message_summary(invocation_results_stream(&invocation));
	return invocation_close(&invocation, status);
}

enum status front_run(const char *program, char *const *arguments)
{
	struct front front = { .settings = settings_default() };
	enum status status = STATUS_OK;

	use_message_style(program);
	if (!flags_parse(arguments, program, &front.flags, &front.error))
		status = message_fatal(&front.error);
	else if (request_find(&front.flags, "help"))
		flags_print_help(program);
	else if (asks_for_version(&front.flags))
		status = print_version(&front, program);
	else
		status = run(&front, program);
	settings_free(&front.settings);
	problems_free(&front.problems);
	request_free(&front.request);
	request_free(&front.flags);
	return status;
}
