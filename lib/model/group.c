#include "model/group.h"

#include "model/coverage.h"
#include "model/test_name.h"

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

struct claims group_stamp(const struct source_group *group)
{
	struct coverage all = { .arena = group->arena };

	for (size_t i = 0; i < group->count; i++)
		coverage_add_stamp(&all, &group->sources[i].stamp);
	return all.stamp;
}

void group_restore_spelling(struct source_group *group)
{
	struct span least = group->sources->spelling;

	for (size_t i = 1; i < group->count; i++)
		if (span_compare(group->sources[i].spelling, least) < 0)
			least = group->sources[i].spelling;
	for (size_t i = 0; i < group->count; i++)
		group->sources[i].key.path = least;
}

static int compare_sources(const void *left, const void *right)
{
	return source_key_compare(&((const struct source *)left)->key,
				  &((const struct source *)right)->key);
}

void group_join_equal_keys(struct source_group *group)
{
	struct source *const sources = group->sources;
	size_t kept = 0;

	sort_array(sources, group->count, sizeof(*sources), compare_sources);
	for (size_t first = 0, end = 0; first < group->count; first = end) {
		while (end < group->count && compare_sources(&sources[first], &sources[end]) == 0)
			end++;

		const struct source_key key = sources[first].key;

		sources[kept] = group_sum(&(struct source_group){ sources + first, end - first,
								  .arena = group->arena });
		sources[kept++].key = key;
	}
	group->count = kept;
}

struct source_group group_with_test_names(const struct source_group *group,
					  struct span (*rename)(struct span name,
								struct arena *arena))
{
	struct source_group renamed = *group;
	size_t first = 0;

	while (first < group->count && test_name_is_clean(group->sources[first].key.test))
		first++;
	if (first == group->count)
		return renamed;
	renamed.sources = memcpy(arena_array(group->arena, struct source, group->count),
				 group->sources, group->count * sizeof(struct source));
	for (struct source *source = renamed.sources; source < renamed.sources + renamed.count;
	     source++)
		if (!test_name_is_clean(source->key.test))
			source->key.test = rename(source->key.test, group->arena);
	group_join_equal_keys(&renamed);
	return renamed;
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
