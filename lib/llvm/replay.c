#include "llvm/replay.h"

/* A function that has been seen only once is in the table as the fold itself. */
struct replay *replay_find(struct fold *fold, uint64_t key, bool *is_repeat)
{
	void **const place = table_enter(&fold->memo, &fold->arena, key, NULL, NULL);

	*is_repeat = *place != NULL;
	if (!*place)
		*place = fold;
	return *place == fold ? NULL : *place;
}

#define COPY_VECTOR(to, from, arena)                                                              \
	((to).count = (from).count,                                                               \
	 (to).items =                                                                             \
		 (void *)arena_copy(arena, (struct span){ (const char *)(from).items,             \
							  (from).count * sizeof(*(from).items) }) \
			 .data)

void replay_keep(struct fold *fold, uint64_t key, const struct mapping *mapping,
		 const addition_list *additions)
{
	struct replay *const replay = arena_zeroed(&fold->arena, struct replay, 1);

	replay->mapping.counter_count = mapping->counter_count;
	COPY_VECTOR(replay->mapping.expressions, mapping->expressions, &fold->arena);
	COPY_VECTOR(replay->mapping.order, mapping->order, &fold->arena);
	COPY_VECTOR(replay->additions, *additions, &fold->arena);
	*table_enter(&fold->memo, &fold->arena, key, NULL, NULL) = replay;
}

void replay_add(struct replay *replay, const uint64_t *counters)
{
	mapping_evaluate(&replay->mapping, counters);
	for (size_t i = 0; i < replay->additions.count; i++) {
		const struct addition addition = replay->additions.items[i];
		const uint64_t count = mapping_count(&replay->mapping, addition.reference);

		*addition.sum = addition.saturates ? add_saturating(*addition.sum, count)
						   : *addition.sum + count;
	}
}
