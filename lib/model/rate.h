/* Percentages, compared with coverage exactly: 2 of 3 lines meet 66.666 and miss 66.667. */
#ifndef COVFOLD_MODEL_RATE_H
#define COVFOLD_MODEL_RATE_H

#include "base/buffer.h"
#include "model/source.h"

/* A zeroed one is not set. */
struct percent {
	bool is_set;
	uint64_t billionths; /* of one percent */
};

/* From 0 to 100, with up to nine decimals and perhaps a `%`. */
bool percent_parse(struct span text, struct percent *percent);

/* With as few decimals as it has, and no `%`. */
void percent_write(struct percent percent, struct buffer *out);

/* How many more of `ratio` would have to be hit to reach `limit`. */
uint64_t percent_shortfall(struct ratio ratio, struct percent limit);

/* Likewise, to be at most `drop` points below `before`, which is not empty. */
uint64_t percent_shortfall_from(struct ratio ratio, struct ratio before, struct percent drop);

double ratio_rate(struct ratio ratio);
double ratio_rate_to(struct ratio ratio, uint32_t decimals);

#endif
