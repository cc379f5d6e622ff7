#include "cli/lcov/front.h"

#include <stdio.h>

#include "cli/lcov/conventions.h"
#include "cli/lcov/flags.h"
#include "cli/lcov/lcovrc.h"
#include "cli/lcov/translate.h"
#include "cmd/commands.h"
#include "driver/invocation.h"
#include "driver/messages.h"
#include "driver/signals.h"

/* The release whose behaviour is kept. Build systems choose their flags by it. */
#define LCOV_VERSION "2.5"

struct front {
	struct request flags;
	struct request request; /* the lcovrc files, and then the flags */
	struct settings settings;
	problem_list problems;
	struct error error;
};

bool front_has_name(const char *name)
{
	return strcmp(name, "lcov") == 0 || strcmp(name, "geninfo") == 0;
}

/* A flag replaces what an lcovrc said of the same thing, even a whole list. */
static void add_flags(struct request *request, const struct request *flags)
{
	for (size_t i = 0; i < flags->settings.count; i++) {
		const struct setting *const setting = &flags->settings.items[i];

		request_overrule(request, setting->name);
		if (flags_opposite(setting->name))
			request_overrule(request, flags_opposite(setting->name));
		request_add(request, setting->name, setting->value, false);
	}
}

static enum status run(struct front *front, const char *program)
{
	struct settings *const settings = &front->settings;
	struct severities severities;
	struct invocation invocation;

	if (!lcovrc_read(&front->flags, &front->request, &front->problems, &front->error))
		return message_fatal(&front->error);
	add_flags(&front->request, &front->flags);

	const struct command *const command =
		translate(&front->request, program, settings, &front->error);

	if (!command || !severities_init(&severities, settings, &front->error))
		return message_fatal(&front->error);
	if (!invocation_open(&invocation, command, settings, &front->error))
		return invocation_close(&invocation, message_fatal(&front->error));

	/* lcov has one class for a notes file that is not there, and another for the rest. */
	if (command != &capture_command)
		messages_style()->classes[PROBLEM_UNREADABLE] = "missing";
	messages_report(&front->problems, &severities, settings->verbose > 0);

	enum status status = messages_status(&front->problems, &severities);

	if (status == STATUS_OK)
		status = command->run(&invocation);
	if (settings->quiet < 2 && !signal_received && status != STATUS_USAGE &&
	    status != STATUS_SYSTEM)
		lcov_print_message_summary(invocation_results_stream(&invocation));
	return invocation_close(&invocation, status);
}

enum status front_run(const char *program, char *const *arguments)
{
	const bool as_geninfo = strcmp(program, "geninfo") == 0;
	struct front front = { .settings = settings_default() };
	enum status status = STATUS_OK;

	front.settings.conventions = lcov_conventions();
	lcov_use_message_style(program);
	if (!flags_parse(arguments, as_geninfo, &front.flags, &front.error))
		status = message_fatal(&front.error);
	else if (request_find(&front.flags, "help"))
		flags_print_help(program, as_geninfo);
	else if (request_find(&front.flags, "version"))
		printf("%s: LCOV version " LCOV_VERSION " (" PACKAGE_NAME " " PACKAGE_VERSION ")\n",
		       program);
	else
		status = run(&front, program);
	settings_free(&front.settings);
	problems_free(&front.problems);
	request_free(&front.request);
	request_free(&front.flags);
	return status;
}
