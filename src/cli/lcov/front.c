#include "cli/lcov/front.h"

#include <stdio.h>

#include "cli/lcov/flags.h"
#include "cli/lcov/lcovrc.h"
#include "cli/lcov/translate.h"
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

bool front_has_persona(const char *name)
{
	return strcmp(name, "lcov") == 0 || strcmp(name, "geninfo") == 0;
}

/* A flag replaces what an lcovrc said of the same thing, even a whole list. */
static void add_flags(struct request *request, const struct request *flags)
{
	for (size_t i = 0; i < flags->wishes.count; i++) {
		const struct wish *const wish = &flags->wishes.items[i];

		request_overrule(request, wish->name);
		if (flags_opposite(wish->name))
			request_overrule(request, flags_opposite(wish->name));
		request_add(request, wish->name, wish->value, false);
	}
}

static void print_tally(const struct settings *settings)
{
	const bool shares_output = settings->output && strcmp(settings->output, "-") == 0;
	struct buffer tally = { 0 };

	messages_tally(&tally);
	fputs(buffer_string(&tally), shares_output ? stderr : stdout);
	buffer_free(&tally);
}

static enum status run(struct front *front)
{
	struct settings *const settings = &front->settings;
	struct severities severities;

	if (!lcovrc_read(&front->flags, &front->request, &front->problems, &front->error))
		return message_fatal(&front->error);
	add_flags(&front->request, &front->flags);

	const struct command *const command = translate(&front->request, settings, &front->error);

	if (!command || !severities_init(&severities, settings, &front->error) ||
	    !messages_open_log(settings->message_log, &front->error))
		return message_fatal(&front->error);
	messages_set_command(command->name);
	messages_report(&front->problems, &severities, settings->verbose > 0);

	enum status status = messages_status(&front->problems, &severities);

	if (status == STATUS_OK)
		status = command->run(settings);
	if (settings->quiet < 2 && !signal_received && status != STATUS_USAGE &&
	    status != STATUS_SYSTEM)
		print_tally(settings);
	return status;
}

enum status front_run(const char *persona, char *const *arguments)
{
	const bool as_geninfo = strcmp(persona, "geninfo") == 0;
	struct front front = { .settings = settings_default() };
	enum status status = STATUS_OK;

	front.settings.persona = persona;
	messages_set_persona(persona);
	if (!flags_parse(arguments, as_geninfo, &front.flags, &front.error))
		status = message_fatal(&front.error);
	else if (request_find(&front.flags, "help"))
		flags_print_help(persona, as_geninfo);
	else if (request_find(&front.flags, "version"))
		printf("%s: LCOV version " LCOV_VERSION " (" PACKAGE_NAME " " PACKAGE_VERSION ")\n",
		       persona);
	else
		status = run(&front);
	settings_free(&front.settings);
	problems_free(&front.problems);
	request_free(&front.request);
	request_free(&front.flags);
	return status;
}
