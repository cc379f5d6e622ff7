/* When to ask the kernel for files before they are needed.
 *
 * That lets a disk work on several files at once, and while the worker computes. But it costs a
 * second open of each, so it is done only while the process is seen to read from a disk. */
#ifndef COVFOLD_ENGINE_POOL_PREFETCH_H
#define COVFOLD_ENGINE_POOL_PREFETCH_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/resource.h>

enum { PREFETCH_DEPTH = 8 }; /* how many tasks, or sources, to look ahead */

/* Zero it to begin. */
struct prefetch {
	int64_t blocks_read;
	uint32_t calls;
	bool pays;
};

/* Call this before each task or source. It asks the kernel only now and then. */
static inline bool prefetch_pays(struct prefetch *prefetch)
{
	struct rusage usage;

	if (prefetch->calls++ % PREFETCH_DEPTH == 1 && getrusage(RUSAGE_SELF, &usage) == 0) {
		prefetch->pays = usage.ru_inblock != prefetch->blocks_read;
		prefetch->blocks_read = usage.ru_inblock;
	}
	return prefetch->pays;
}

#endif
