/* covfold: picks the command and runs it. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/path.h"
#include "cli/arguments.h"
#include "cli/config/config.h"
#include "cli/help.h"
#include "cli/lcov/front.h"
#include "commands.h"
#include "invocation.h"
#include "run/builds.h"
#include "setup/init.h"
#include "testing/run.h"
#include "testing/suite.h"
#include "ui/messages.h"
#include "ui/profiler.h"
#include "ui/signals.h"
#include "ui/spelling.h"

/* In the order of the help, and then NULL. */
// clang-format off
static const struct command *const commands[] = {
	&run_command,
	&show_command,
	&html_command,
	&capture_command,
	&merge_command,
	&summary_command,
	&list_command,
	&gate_command,
	&init_command,
	&tests_command,
	&profile_command,
	&zero_command,
	NULL,
};
// clang-format on

/* NULL, with the error set, if there is none of that name. */
static const struct command *find_command(const char *name, struct error *error)
{
	struct spelling spelling = { .typed = span_of(name) };

	for (size_t i = 0; commands[i]; i++) {
		if (strcmp(name, commands[i]->name) == 0)
			return commands[i];
		spelling_offer(&spelling, commands[i]->name);
	}
	spelling_fail(&spelling, "command", "", error);
	return NULL;
}

static enum status start_command(const char *name, char *const *arguments)
{
	if (front_has_name(name))
		return front_run(name, arguments);

	enum status status = STATUS_OK;
	struct error error;
	const struct command *const command = find_command(name, &error);

	if (!command)
		return message_fatal(&error);
	snprintf(messages_style()->help, sizeof(messages_style()->help), "covfold %s --help",
		 command->name);

	struct settings settings = settings_default();
	const bool is_parsed = arguments_parse(arguments, command->bit, &settings, &error);

	if (is_parsed && (settings.help || settings.full_help))
		help_command(command, settings.full_help);
	else if (!is_parsed || !config_apply(command, &settings, &error) ||
		 (command->finds_build &&
		  !builds_find_one(&settings.operands, &settings.arena, &error)))
		status = message_fatal(&error);
	else if (command->drive)
		status = command->drive(command, &settings);
	else
		status = invoke(&(struct invocation){ command, .settings = &settings });
	settings_free(&settings);
	return status;
}

static enum status complete(const char *name)
{
	struct error error;
	const struct command *const command = name ? find_command(name, &error) : NULL;

	if (command)
		help_complete_command(command);
	else if (!name)
		help_complete_program(commands);
	else if (!front_has_name(name))
		return message_fatal(&error);
	return STATUS_OK;
}

static enum status dispatch(char *const *arguments)
{
	static char *const ask_for_help[] = { "--help", NULL };
	const char *const first = arguments[0];

	if (!first) {
		help_program(commands, stderr);
		return STATUS_USAGE;
	}
	if (strcmp(first, "--complete") == 0)
		return complete(arguments[1]);
	if (strcmp(first, "help") == 0 && arguments[1])
		return start_command(arguments[1], ask_for_help);
	if (strcmp(first, "help") == 0 || strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0)
		help_program(commands, stdout);
	else if (strcmp(first, "--version") == 0)
		puts(PACKAGE_NAME " " PACKAGE_VERSION);
	else
		return start_command(first, arguments + 1);
	return STATUS_OK;
}

/* If one of the standard descriptors is closed, a file of ours would get its number, and then
 * the messages meant for it. A read-only stand-in still makes each write to it fail. */
static void occupy_standard_descriptors(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0 &&
		    open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) < 0)
			return;
}

static enum status flush_standard_output(enum status status)
{
	struct error error;

	if ((fflush(stdout) == 0 && !ferror(stdout)) || errno == EPIPE)
		return status;
	error_set_system(&error, "cannot write standard output");
	return message_fatal(&error);
}

int main(int argc, char **argv)
{
	if (argc > 3 && strcmp(argv[1], WRAPPER_FLAG) == 0)
		return meson_wrap_test(argv[2], argv + 3);
	occupy_standard_descriptors();
	signals_catch();
	profiler_set_command_line(argv);

	const char *const name = path_name(span_of(argc > 0 ? argv[0] : "")).data;
	const enum status status = flush_standard_output(
		front_has_name(name) ? front_run(name, argv + 1) : dispatch(argv + (argc > 0)));

	signals_raise_again();
	return (int)status;
}
