/* Decides when to prefetch files.
 *
 * Prefetching lets a disk read several files at once, while the worker computes. It also costs a
 * second open() of each file, so it is done only while the process really reads from a disk. */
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

/* Returns whether to prefetch. Call it before each task or source; it calls getrusage() only now
 * and then. */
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
