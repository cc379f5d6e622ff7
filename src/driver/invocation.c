#include "driver/invocation.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "cli/report_request.h"
#include "driver/messages.h"
#include "driver/resources.h"
#include "driver/signals.h"

static bool names_one_page(const struct invocation *invocation, const char *path)
{
	struct file_identity identity;

	return span_compare_ignoring_case(path_extension(span_of(path)), SPAN("html")) == 0 &&
	       !invocation->settings->conventions.html_is_directory &&
	       file_identify(AT_FDCWD, path, &identity) != FILE_DIRECTORY;
}

/* Returns NULL if `path` is. */
static struct output *add_output(struct invocation *invocation, const char *path,
				 enum output_role role, const struct report_format *format)
{
	if (!path)
		return NULL;

	struct listed_output *const listed = vector_push(&invocation->outputs);

	*listed = (struct listed_output){ output_named(path), role, format };
	listed->output.is_directory = format && format->needs & NEEDS_DIRECTORY &&
				      listed->output.target && !names_one_page(invocation, path);
	return &listed->output;
}

/* Without -o, a command's own report goes to standard output. With --report and no -o, only the
 * reports are written. */
static const char *main_path(const struct command *command, const struct settings *settings)
{
	if (settings->output || (command->output && command->output->needs & NEEDS_DIRECTORY) ||
	    (!command->output && !option_find(command->bit, SPAN("output-file"))))
		return settings->output;
	if (string_list_has(&settings->flags, "report") || settings->conventions.output_per_input)
		return NULL;
	return "-";
}

bool invocation_open(struct invocation *invocation, const struct command *command,
		     const struct settings *settings, struct error *error)
{
	*invocation = (struct invocation){ .command = command, .settings = settings };

	/* The list must not move once there are pointers into it. */
	vector_reserve(&invocation->outputs, settings->reports.count + 3);
	for (size_t i = 0; i < settings->reports.count; i++) {
		struct report_request request;

		if (!report_request_parse(settings->reports.items[i], &request, error) ||
		    !report_check_needs(request.format, command, settings, error))
			return false;
		add_output(invocation, request.path, OUTPUT_RESULT, request.format);
	}
	invocation->main = add_output(invocation, main_path(command, settings), OUTPUT_RESULT,
				      command->output);
	invocation->profile = add_output(invocation, settings->profile, OUTPUT_PROFILE, NULL);
	invocation->log = add_output(invocation, settings->message_log, OUTPUT_LOG, NULL);

	const struct listed_output *const outputs = invocation->outputs.items;

	for (size_t i = 0; i < invocation->outputs.count; i++)
		for (size_t k = 0; k < i; k++)
			if (outputs_clash(&outputs[i].output, &outputs[k].output))
				return fail_as(error, ERROR_USAGE,
					       "two outputs would both go to %s",
					       outputs[i].output.name);

	/* The log is written as it goes, so that an abrupt end loses nothing. */
	if (invocation->log && !output_open_directly(invocation->log, error))
		return false;
	if (invocation->log)
		messages_copy_to(invocation->log);
	return true;
}

/* Stops at the first failure. */
static bool for_each_result(struct invocation *invocation,
			    bool (*act)(struct output *output, struct error *error),
			    struct error *error)
{
	for (size_t i = 0; i < invocation->outputs.count; i++)
		if (invocation->outputs.items[i].role == OUTPUT_RESULT &&
		    !act(&invocation->outputs.items[i].output, error))
			return false;
	return true;
}

bool invocation_open_outputs(struct invocation *invocation, struct error *error)
{
	const char *const spare = resources_temporary_directory(invocation->settings, false);

	/* Backwards, so that the profile is open even if a result cannot be. */
	for (size_t i = invocation->outputs.count; i-- > 0;)
		if (invocation->outputs.items[i].role != OUTPUT_LOG &&
		    !output_open(&invocation->outputs.items[i].output, spare, error))
			return false;
	return true;
}

bool invocation_prepare_results(struct invocation *invocation, struct error *error)
{
	return for_each_result(invocation, output_prepare, error);
}

bool invocation_commit_results(struct invocation *invocation, struct error *error)
{
	signals_hold_deadline(true);

	const bool ok =
		messages_check_log(error) && for_each_result(invocation, output_commit, error);

	signals_hold_deadline(false);
	return ok;
}

void invocation_discard_results(struct invocation *invocation)
{
	for (size_t i = 0; i < invocation->outputs.count; i++)
		if (invocation->outputs.items[i].role == OUTPUT_RESULT)
			output_close(&invocation->outputs.items[i].output);
}

FILE *invocation_results_stream(const struct invocation *invocation)
{
	for (size_t i = 0; i < invocation->outputs.count; i++)
		if (invocation->outputs.items[i].role != OUTPUT_LOG &&
		    invocation->outputs.items[i].output.descriptor == STDOUT_FILENO)
			return stderr;
	return stdout;
}

enum status invocation_close(struct invocation *invocation, enum status status)
{
	struct error error;

	if (invocation->log && invocation->log->fd >= 0) {
		messages_copy_to(NULL);
		if (!messages_check_log(&error) || !output_commit(invocation->log, &error))
			status = message_fatal(&error);
	}
	for (size_t i = 0; i < invocation->outputs.count; i++)
		output_close(&invocation->outputs.items[i].output);
	vector_free(&invocation->outputs);
	return status;
}
