/* Signals that end the run. The handler only sets a flag; the work notices it, winds up and
 * removes its temporary files, and then the process dies of the signal after all. */
#ifndef COVFOLD_DRIVER_SIGNALS_H
#define COVFOLD_DRIVER_SIGNALS_H

#include <signal.h>

/* The signal that arrived, or 0. */
extern volatile sig_atomic_t signal_received;

/* Also turns a closed pipe and a file size limit into errors from write(). */
void signals_catch(void);

/* Returns only if no signal arrived. */
void signals_raise_again(void);

#endif
