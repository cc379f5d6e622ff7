/* Progress on standard error: a bar that is redrawn on a terminal, or else lines for a log,
 * each with the time of day. A short run shows neither. */
#ifndef COVFOLD_UI_PROGRESS_BAR_H
#define COVFOLD_UI_PROGRESS_BAR_H

#include "base/option.h"
#include "engine/pool/progress.h"

struct progress_bar {
	bool on_terminal;
	bool drawn;                     /* a bar is on the screen */
	double next;                    /* when to show something again */
	struct progress_sample earlier; /* the start of the window for the latest rate */
	struct progress_sample later;   /* the next `earlier` */
};

/* Whether `fd` is a terminal that can show colours, and $NO_COLOR does not forbid them. */
bool terminal_takes_colour(int fd);

/* `mode` is not WHEN_NEVER. */
struct progress_bar progress_bar_start(enum when mode);

/* A `watch` function for a pool; `watcher` is a struct progress_bar. */
void progress_bar_watch(void *watcher, const struct progress_sample *sample);

/* Takes the bar off the screen. */
void progress_bar_clear(struct progress_bar *bar);

#endif
