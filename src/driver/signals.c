#include "driver/signals.h"

#include "base/span.h"
#include "driver/crash_log.h"

volatile sig_atomic_t signal_received;

static void note_signal(int number)
{
	signal_received = number;
}

void signals_catch(void)
{
	static const int ending[] = { SIGINT, SIGTERM, SIGHUP };
	/* Without SA_RESTART, so that a wait or a blocked write ends at once. */
	struct sigaction action = { .sa_handler = note_signal };

	sigemptyset(&action.sa_mask);
	for (size_t i = 0; i < COUNT_OF(ending); i++) {
		struct sigaction old;

		/* What nohup or a shell has us ignore stays ignored. */
		if (sigaction(ending[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
			sigaction(ending[i], &action, NULL);
	}
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	signal(SIGCHLD, SIG_DFL); /* if it were ignored, a worker's cause of death would be lost */
	crash_log_open();
}

void signals_raise_again(void)
{
	const int number = signal_received;

	if (number == 0)
		return;
	signal(number, SIG_DFL);
	raise(number);
}
