#include "engine/progress.h"

/* A dead worker's tasks become undone again, so a count can fall. */
static double rate(uint64_t before, uint64_t after, double seconds)
{
	return after > before && seconds > 0 ? (double)(after - before) / seconds : 0;
}

struct progress_rates progress_rates(const struct progress_sample *sample,
				     const struct progress_sample *earlier)
{
	const double elapsed = sample->time - sample->start;
	const double weight_rate = rate(0, sample->done_weight, elapsed);
	struct progress_rates rates = { .overall = rate(0, sample->done, elapsed), .left = -1 };

	rates.latest = earlier->time > sample->start
			       ? rate(earlier->done, sample->done, sample->time - earlier->time)
			       : rates.overall;
	/* By weight, not by count: the largest tasks are started first. */
	if (weight_rate > 0)
		rates.left = (double)(sample->total_weight - sample->done_weight) / weight_rate;
	return rates;
}
