/* Rates and their limits.
 *
 * They are compared exactly: 2 of 3 lines meet 66.666 and miss 66.667. A printed rate never seems
 * to meet a limit that it misses. That holds for 100 too, and it is 0 only if nothing was hit. */
#ifndef COVFOLD_MODEL_RATE_H
#define COVFOLD_MODEL_RATE_H

#include "model/source.h"

/* A zeroed one is not set. */
struct percent {
	bool is_set;
	uint64_t billionths; /* of one percent */
};

/* From 0 to 100, with up to nine decimals and perhaps a `%`. */
bool percent_parse(struct span text, struct percent *percent);

#define ONE_PERCENT UINT64_C(1000000000)

static inline struct percent whole_percent(uint64_t number)
{
	return (struct percent){ true, number * ONE_PERCENT };
}

/* How many more of `ratio` would have to be hit to reach `limit`. */
uint64_t percent_shortfall(struct ratio ratio, struct percent limit);

/* Likewise, to be at most `drop` points below `before`, which is not empty. */
uint64_t percent_shortfall_from(struct ratio ratio, struct ratio before, struct percent drop);

static inline bool rate_misses(struct ratio ratio, struct percent limit)
{
	return limit.is_set && percent_shortfall(ratio, limit) > 0;
}

/* `other` if the rate misses it and it is lower than `missed`, which need not be set. Otherwise
 * `missed`. */
struct percent lower_missed_limit(struct ratio ratio, struct percent missed, struct percent other);

enum { MOST_DECIMALS = 9 };

/* A number of percent as it is printed, without the `%`. */
struct printed_rate {
	char text[sizeof("100.") + MOST_DECIMALS];
	uint64_t billionths; /* what the text stands for */
};

/* The rate of a ratio that is not empty, to the nearest. It is rounded down instead where it would
 * reach `missed`, the lowest limit that it misses, which need not be set. */
struct printed_rate rate_print(struct ratio ratio, uint32_t decimals, struct percent missed);

/* The same, always rounded down. */
struct printed_rate rate_print_down(struct ratio ratio, uint32_t decimals);

/* With as few decimals as it has. */
struct printed_rate percent_print(struct percent percent);

#endif
