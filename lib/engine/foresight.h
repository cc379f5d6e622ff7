/* When to ask the kernel for files before they are needed.
 *
 * That lets a disk work on several files at once, and while the worker computes. But it costs a
 * second open of each, so it is done only while the process is seen to read from a disk. */
#ifndef COVFOLD_ENGINE_FORESIGHT_H
#define COVFOLD_ENGINE_FORESIGHT_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/resource.h>

enum { FORESIGHT_DEPTH = 8 }; /* how many tasks, or sources, to look ahead */

/* Zero it to begin. */
struct foresight {
	int64_t blocks_read;
	uint32_t calls;
	bool pays;
};

/* Call this before each task or source. It asks the kernel only now and then. */
static inline bool foresight_pays(struct foresight *foresight)
{
	struct rusage usage;

	if (foresight->calls++ % FORESIGHT_DEPTH == 1 && getrusage(RUSAGE_SELF, &usage) == 0) {
		foresight->pays = usage.ru_inblock != foresight->blocks_read;
		foresight->blocks_read = usage.ru_inblock;
	}
	return foresight->pays;
}

#endif
