#include "model/ranking.h"

static int compare_ratios(struct ratio a, struct ratio b)
{
	const double first = (double)a.hit / (double)a.found;
	const double second = (double)b.hit / (double)b.found;

	if (first != second)
		return first < second ? -1 : 1;
	return compare_numbers(b.found - b.hit, a.found - a.hit);
}

static int worst_first(const void *left, const void *right)
{
	const struct ranked *const a = left;
	const struct ranked *const b = right;
	const int order = compare_ratios(a->ratio, b->ratio);

	return order ? order : strcmp(a->path, b->path);
}

void ranking_offer(struct ranking *ranking, struct span path, const struct totals *totals)
{
	const struct ratio ratio = totals_of(totals, ranking->kind);

	ranking->offered++;
	if (ranking->is_cut &&
	    compare_ratios(ratio, ranking->worst.items[RANKING_SIZE - 1].ratio) > 0)
		return;

	char *const copy = memcpy(memory_new(path.size + 1, 1), path.data, path.size);

	*vector_push(&ranking->worst) = (struct ranked){ ratio, copy, *totals };
	if (ranking->worst.count == 2 * RANKING_SIZE)
		ranking_close(ranking);
}

void ranking_close(struct ranking *ranking)
{
	vector_sort(&ranking->worst, worst_first);
	for (; ranking->worst.count > RANKING_SIZE; ranking->is_cut = true)
		memory_free(ranking->worst.items[--ranking->worst.count].path);
}

void ranking_free(struct ranking *ranking)
{
	for (size_t i = 0; i < ranking->worst.count; i++)
		memory_free(ranking->worst.items[i].path);
	vector_free(&ranking->worst);
}
