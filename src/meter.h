/* Progress on standard error: a bar that is redrawn on a terminal, or else lines for a log,
 * each with the time of day. A short run shows neither. */
#ifndef COVFOLD_SRC_METER_H
#define COVFOLD_SRC_METER_H

#include "engine/progress.h"
#include "settings.h"

struct meter {
	bool on_terminal;
	bool drawn;                     /* a bar is on the screen */
	double next;                    /* when to show something again */
	struct progress_sample earlier; /* what the latest rate is measured from */
	struct progress_sample later;   /* what will take its place */
};

/* Whether `fd` is a terminal that can take colours and redraw a line. */
bool terminal_is_capable(int fd);

/* `mode` is not PROGRESS_NEVER. */
struct meter meter_start(enum progress_mode mode);

/* A pool's `watch`, for a struct meter. */
void meter_watch(void *watcher, const struct progress_sample *sample);

/* Takes the bar off the screen. */
void meter_clear(struct meter *meter);

#endif
