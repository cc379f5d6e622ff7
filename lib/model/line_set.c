#include "model/line_set.h"

void line_set_add(line_set *set, uint32_t first, uint32_t last)
{
	while (set->count > 0 && first <= set->items[set->count - 1].last) {
		const struct line_range latest = set->items[--set->count];

		first = (uint32_t)smaller_of(first, latest.first);
		last = (uint32_t)larger_of(last, latest.last);
	}
	*vector_push(set) = (struct line_range){ first, last };
}

static int compare_line_with_range(const void *key, const void *item)
{
	const uint32_t line = *(const uint32_t *)key;
	const struct line_range *const range = item;

	return (line > range->last) - (line < range->first);
}

bool line_set_has(const void *set, uint32_t line)
{
	const line_set *const ranges = set;

	return ranges->count > 0 && bsearch(&line, ranges->items, ranges->count,
					    sizeof(struct line_range), compare_line_with_range);
}
