/* Elapsed time. */
#ifndef COVFOLD_BASE_CLOCK_H
#define COVFOLD_BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

/* Seconds since some fixed moment; the same clock in every process. */
static inline double clock_seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static inline uint64_t nanoseconds_of(struct timespec time)
{
	return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

#endif
