#include "engine/pool/progress.h"

void progress_count(struct progress_sample *sample, const struct task_table *table)
{
	uint64_t running = 0;
	uint64_t running_weight = 0;

	/* Count the running tasks first, so that the ledger already shows each of them as taken. */
	for (uint32_t slot = 0; slot < table->slot_count; slot++) {
		const uint32_t task = atomic_load(&table->slots[slot].running);

		if (task != NO_TASK) {
			running++;
			running_weight += table->tasks[task].weight + 1;
		}
	}
	sample->total = table->task_count;
	sample->done = sample->done_weight = sample->total_weight = 0;
	for (uint32_t task = 0; task < table->task_count; task++) {
		sample->total_weight += table->tasks[task].weight + 1;
		if (task_table_state(table, task) != TASK_PENDING) {
			sample->done++;
			sample->done_weight += table->tasks[task].weight + 1;
		}
	}
	sample->done -= running;
	sample->done_weight -= running_weight;
}

/* A dead worker's tasks become pending again, so a count can fall. */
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
