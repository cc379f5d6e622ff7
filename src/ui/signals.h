/* Signals that end the run: SIGINT, SIGTERM and SIGHUP.
 *
 * The handler sets a flag. The pool and the writers check it and stop, the run writes its profile
 * and removes its temporary files, and main() raises the signal again.
 *
 * Serial work and long tasks do not check the flag, so the handler also starts a timer. If the
 * process is still there at that deadline, the timer's handler removes the temporary files
 * (base/cleanup.h) and raises the signal itself. */
#ifndef COVFOLD_UI_SIGNALS_H
#define COVFOLD_UI_SIGNALS_H

#include <signal.h>
#include <stdbool.h>

/* The signal that arrived, or 0. */
extern volatile sig_atomic_t signal_received;

/* Installs the handlers. Also turns a closed pipe and a file size limit into errors from write().
 */
void signals_catch(void);

/* Holds back the deadline, or lets it through again. Hold it while outputs are put in place, which
 * must not be left half done. */
void signals_hold_deadline(bool hold);

/* Ends the process with the signal that arrived. Returns only if none did. */
void signals_raise_again(void);

#endif
