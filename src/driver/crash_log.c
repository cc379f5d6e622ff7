#include "driver/crash_log.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "driver/signals.h"
#include "engine/pool/process.h"

static int crash_log = -1;

/* Async-signal-safe. */
static void log_crash(struct span event, int number)
{
	char line[128];

	memcpy(line, event.data, event.size);

	char *end = put_decimal(line + event.size, (uint64_t)number);

	*end++ = '\n';
	(void)!write(crash_log, line, (size_t)(end - line));
}

static void log_worker_crash(int status)
{
	if (signal_received) /* it may have been sent to the whole process group */
		return;
	if (WIFSIGNALED(status))
		log_crash(SPAN("a worker was killed by signal "), WTERMSIG(status));
	else
		log_crash(SPAN("a worker exited with status "), WEXITSTATUS(status));
}

static void log_own_crash(int number)
{
	log_crash(SPAN("a process crashed with signal "), number);
	raise(number);
}

void crash_log_open(void)
{
	static const int crashes[] = { SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV };
	const struct sigaction action = { .sa_handler = log_own_crash,
					  .sa_flags = (int)SA_RESETHAND };
	const char *const path = getenv("COVFOLD_CRASH_LOG");

	crash_log = path ? open(path, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
	if (crash_log < 0)
		return;
	process_observe_crashes(log_worker_crash);
	for (size_t i = 0; i < COUNT_OF(crashes); i++) {
		struct sigaction old;

		/* A sanitizer's own handler prints a report, and then aborts. */
		if (sigaction(crashes[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
			sigaction(crashes[i], &action, NULL);
	}
}
