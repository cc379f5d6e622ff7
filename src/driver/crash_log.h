/* The crash log, for tests.
 *
 * If $COVFOLD_CRASH_LOG names an existing file, a line is appended to it for each process of the
 * run that crashes or is killed from outside. A test can then see a crash even though the run
 * recovered, or its messages and exit status were thrown away. */
#ifndef COVFOLD_DRIVER_CRASH_LOG_H
#define COVFOLD_DRIVER_CRASH_LOG_H

void crash_log_open(void);

#endif
