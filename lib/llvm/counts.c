#include "llvm/counts.h"

void count_table_add(struct count_table *table, uint64_t name_hash, struct profile_counts counts)
{
	void **const place = table_enter(&table->by_name, &table->arena, name_hash, NULL, NULL);
	struct profile_counts *const kept = arena_array(&table->arena, struct profile_counts, 1);

	*kept = counts;
	kept->next = *place;
	*place = kept;
}

static bool is_twin(const struct profile_counts *a, const struct profile_counts *b)
{
	return a->flow_hash == b->flow_hash && a->counter_count == b->counter_count &&
	       a->bitmap.size == b->bitmap.size;
}

static void add_twins(struct profile_counts *sum, struct arena *scratch)
{
	uint64_t *const counters = arena_zeroed(scratch, uint64_t, sum->counter_count);
	char *const bitmap = arena_zalloc(scratch, sum->bitmap.size);

	for (const struct profile_counts *twin = sum; twin; twin = twin->next) {
		if (!is_twin(twin, sum))
			continue;
		for (uint32_t i = 0; i < sum->counter_count; i++)
			counters[i] += twin->counters[i];
		for (size_t i = 0; i < sum->bitmap.size; i++)
			bitmap[i] = (char)(bitmap[i] | twin->bitmap.data[i]);
	}
	sum->counters = counters;
	sum->bitmap.data = bitmap;
}

enum count_match count_table_find(const struct count_table *table, uint64_t name_hash,
				  uint64_t flow_hash, struct arena *scratch,
				  struct profile_counts *counts)
{
	const struct profile_counts *found = table_find(&table->by_name, name_hash, NULL, NULL);

	*counts = (struct profile_counts){ 0 };
	if (!found)
		return COUNTS_ABSENT;
	while (found && found->flow_hash != flow_hash)
		found = found->next;
	if (!found)
		return COUNTS_OF_ANOTHER;
	*counts = *found;
	if (found->next)
		add_twins(counts, scratch);
	return COUNTS_FOUND;
}

void count_table_reset(struct count_table *table)
{
	arena_reset(&table->arena);
	table->by_name = (struct table){ 0 };
}

void count_table_free(struct count_table *table)
{
	arena_free(&table->arena);
	table->by_name = (struct table){ 0 };
}
