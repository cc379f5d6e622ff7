#include "system/subprocess.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"

bool subprocess_start(struct subprocess *process, const char *const *words, int messages)
{
	posix_spawn_file_actions_t actions;
	int ends[2];

	if (pipe2(ends, O_CLOEXEC) != 0)
		return false;

	int cause = posix_spawn_file_actions_init(&actions);

	if (cause == 0) {
		cause = posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
		if (cause == 0)
			cause = posix_spawn_file_actions_adddup2(&actions, messages, STDERR_FILENO);
		if (cause == 0)
			cause = posix_spawnp(&process->pid, words[0], &actions, NULL,
					     (char *const *)words, environ);
		posix_spawn_file_actions_destroy(&actions);
	}
	close(ends[1]);
	if (cause != 0)
		close(ends[0]);
	process->output = ends[0];
	errno = cause;
	return cause == 0;
}

bool subprocess_finish(struct subprocess *process)
{
	int status = -1;

	close(process->output);
	while (waitpid(process->pid, &status, 0) < 0 && errno == EINTR)
		continue;
	return status == 0;
}

enum subprocess_result subprocess_run(const char *const *words, int messages, struct buffer *output)
{
	struct subprocess process;

	if (!subprocess_start(&process, words, messages))
		return SUBPROCESS_NOT_STARTED;

	const bool was_read = file_read_some(process.output, output, SIZE_MAX);

	return subprocess_finish(&process) && was_read ? SUBPROCESS_SUCCEEDED : SUBPROCESS_FAILED;
}
