#include "system/subprocess.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include <signal.h>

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

static int wait_passing_signals(pid_t child, const sigset_t *awaited, int *ending)
{
	int status = -1;
	siginfo_t info;

	while (waitpid(child, &status, WNOHANG) == 0) {
		const int number = sigwaitinfo(awaited, &info);

		if (number < 0 || number == SIGCHLD)
			continue;
		if (info.si_code != SI_KERNEL)
			kill(child, number);
		if (number != SIGUSR1 && number != SIGUSR2)
			*ending = number;
	}
	return status;
}

int subprocess_run_attached(const char *const *words, int *ending)
{
	static const int passed[] = { SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2 };
	posix_spawnattr_t attributes;
	sigset_t awaited;
	sigset_t restored;
	sigset_t before;
	pid_t child;

	sigemptyset(&awaited);
	for (size_t i = 0; i < COUNT_OF(passed); i++) {
		struct sigaction action;

		if (sigaction(passed[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
			sigaddset(&awaited, passed[i]);
	}

	/* We ignore these two, and a child would inherit that. */
	sigemptyset(&restored);
	sigaddset(&restored, SIGPIPE);
	sigaddset(&restored, SIGXFSZ);
	sigprocmask(SIG_BLOCK, &awaited, &before);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigmask(&attributes, &before);
	posix_spawnattr_setsigdefault(&attributes, &restored);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

	const int cause =
		posix_spawnp(&child, words[0], NULL, &attributes, (char *const *)words, environ);
	const int status = cause == 0 ? wait_passing_signals(child, &awaited, ending) : -1;

	posix_spawnattr_destroy(&attributes);
	sigprocmask(SIG_SETMASK, &before, NULL);
	errno = cause;
	return status;
}
