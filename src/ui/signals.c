#include "ui/signals.h"

#include <fcntl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/cleanup.h"
#include "base/span.h"
#include "engine/pool/process.h"

/* The rest of a second is for the kernel to free the process. */
enum { DEADLINE_MICROSECONDS = 700000 };

volatile sig_atomic_t signal_received;

static pid_t coordinator;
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

/* For the tests, which must not mistake a crash for an error: each one is logged in the file that
 * $COVFOLD_CRASH_LOG names. */
static void crash_log_open(void)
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

static void end_at_deadline(int number)
{
	(void)number;
	cleanup_remove_all();
	signals_raise_again();
}

static void note_signal(int number)
{
	const struct sigaction action = { .sa_handler = end_at_deadline };
	const struct itimerval deadline = { .it_value.tv_usec = DEADLINE_MICROSECONDS };

	/* A child has this handler for a moment after the fork. */
	if (signal_received || getpid() != coordinator)
		return;
	signal_received = number;
	sigaction(SIGALRM, &action, NULL);
	setitimer(ITIMER_REAL, &deadline, NULL);
}

void signals_catch(void)
{
	static const int ending[] = { SIGINT, SIGTERM, SIGHUP };
	/* Without SA_RESTART, so that a wait or a blocked write ends at once. */
	struct sigaction action = { .sa_handler = note_signal };

	coordinator = getpid();
	sigfillset(&action.sa_mask);
	for (size_t i = 0; i < COUNT_OF(ending); i++) {
		struct sigaction old;

		/* A signal that nohup or a shell has set to be ignored stays ignored. */
		if (sigaction(ending[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
			sigaction(ending[i], &action, NULL);
	}
	signals_hold_deadline(false); /* the parent may have blocked SIGALRM */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	signal(SIGCHLD, SIG_DFL); /* if it were ignored, a worker's cause of death would be lost */
	crash_log_open();
}

void signals_hold_deadline(bool hold)
{
	sigset_t timer;

	sigemptyset(&timer);
	sigaddset(&timer, SIGALRM);
	sigprocmask(hold ? SIG_BLOCK : SIG_UNBLOCK, &timer, NULL);
}

void signals_raise_again(void)
{
	const int number = signal_received;

	if (number == 0)
		return;
	signal(number, SIG_DFL);
	raise(number);
	_exit(128 + number); /* as process 1 of a container, it is immune to the default action */
}
