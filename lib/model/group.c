#include "model/group.h"

#include "model/coverage.h"

/* Adds up the sources of one side, or of all sides if `side` is NULL. */
static struct source add_up(const struct source_group *group, const enum side *side)
{
	struct coverage *const sum = coverage_new(
		group->arena, &(struct source_key){ .path = group->sources->key.path });

	for (size_t i = 0; i < group->count; i++)
		if (!side || group->sources[i].key.side == *side)
			coverage_add_source(sum, &group->sources[i]);
	return coverage_to_source(sum);
}

struct source group_sum(const struct source_group *group)
{
	return group->count == 1 ? group->sources[0] : add_up(group, NULL);
}

struct source group_sum_apart(const struct source_group *group)
{
	return add_up(group, NULL);
}

struct totals group_totals(const struct source_group *group, const struct source *sum)
{
	struct totals totals = source_totals(sum);

	if (group->counts_leaders)
		totals.functions = source_count_leaders(sum);
	return totals;
}

void group_restore_spelling(struct source_group *group)
{
	struct span least = { 0 };

	for (size_t i = 0; i < group->count; i++) {
		struct source *const source = &group->sources[i];
		const struct span spelling =
			source->fingerprints[--source->fingerprint_count].least.text;

		if (i == 0 || span_compare(spelling, least) < 0)
			least = spelling;
	}
	for (size_t i = 0; i < group->count; i++)
		group->sources[i].key.path = least;
}

struct source group_sum_of_side(const struct source_group *group, enum side side)
{
	return add_up(group, &side);
}

void group_drop_empty(struct source_group *group)
{
	size_t kept = 0;

	for (size_t i = 0; i < group->count; i++)
		if (!source_is_empty(&group->sources[i]))
			group->sources[kept++] = group->sources[i];
	group->count = kept;
}
