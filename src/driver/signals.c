#include "driver/signals.h"

#include <sys/time.h>
#include <unistd.h>

#include "base/cleanup.h"
#include "base/span.h"
#include "driver/crash_log.h"

/* The rest of a second is for the kernel to free the process. */
enum { DEADLINE_MICROSECONDS = 700000 };

volatile sig_atomic_t signal_received;

static pid_t coordinator;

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
