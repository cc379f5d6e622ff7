#include "setup/init.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "invocation.h"

/* O_EXCL, as the file may have come since the start. */
static enum status write_config(struct invocation *invocation)
{
	const enum status status = invocation_report(invocation);
	const char *const path = arena_printf(&invocation->plan.arena, "%s/" CONFIG_NAME,
					      invocation->settings->paths.roots.items[0]);
	struct error error;

	if (status != STATUS_OK)
		return status;

	const int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
	const bool is_written =
		fd >= 0 && file_write_at(fd, buffer_span(&invocation->run.reports.items->text), 0);

	if (fd < 0 || close(fd) != 0 || !is_written) {
		error_set_system(&error, "cannot write %s", path);
		if (fd >= 0)
			unlink(path);
		return message_fatal(&error);
	}
	message_print("wrote %s", path);
	return STATUS_OK;
}

/* The file goes to the top of the repository, which is then the root of the project. */
static enum status choose_root(const struct command *command, struct settings *settings)
{
	const struct span here = file_working_directory(&settings->arena);
	const struct span top = file_find_above(here, ".git", &settings->arena);
	const struct span root = top.size > 0 ? top : here;
	const struct span configured = file_find_above(here, CONFIG_NAME, &settings->arena);
	struct error error;

	if (configured.size >= root.size && root.size > 0) {
		error_set(&error, ERROR_USAGE,
			  "%.*s/" CONFIG_NAME " is there already, and is left as it is",
			  SPAN_ARGS(configured));
		return message_fatal(&error);
	}
	*vector_push(&settings->paths.roots) = arena_copy(&settings->arena, root).data;
	settings->project = true;
	return invoke(&(struct invocation){ command, .settings = settings });
}

const struct command init_command = {
	.name = "init",
	.finds_build = true,
	.bit = FOR_INIT,
	.operands = "[BUILD]",
	.summary = "write a first .covfold.yaml",
	.description =
		"Write a .covfold.yaml that leaves out tests, vendored and generated code, with\n"
		"limits that the project meets today. Run the tests first.",
	.takes = TAKES_BUILDS | TAKES_TRACEFILES,
	.closing = &first_config_format,
	.run = write_config,
	.drive = choose_root,
};
