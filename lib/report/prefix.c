#include "report/prefix.h"

#include "base/hash.h"
#include "base/table.h"

struct candidate {
	struct span directory;
	uint64_t sources;
	uint64_t too_long;
};

static void count_path(struct table *candidates, struct arena *arena, struct span path,
		       uint64_t room)
{
	for (size_t size = 1; size < path.size; size++) {
		if (path.data[size - 1] != '/')
			continue;

		const struct span directory = span_first(path, size);
		void **const place = table_enter(candidates, arena, hash_bytes(directory),
						 table_match_span, &directory);

		if (!*place)
			*place = arena_zeroed(arena, struct candidate, 1);

		struct candidate *const candidate = *place;

		candidate->directory = directory;
		candidate->sources++;
		candidate->too_long += path.size - (size > 1 ? size : 2) > room;
	}
}

static bool is_better(const struct candidate *a, const struct candidate *b)
{
	if (a->sources != b->sources)
		return a->sources > b->sources;
	if (a->directory.size != b->directory.size)
		return a->directory.size > b->directory.size;
	return span_compare(a->directory, b->directory) < 0;
}

struct span prefix_choose(const source_totals_list *sources, uint64_t room, uint32_t long_percent)
{
	struct candidate best = { 0 };
	struct table candidates = { 0 };
	struct arena arena = { 0 };
	uint32_t position = 0;

	for (size_t i = 0; i < sources->count; i++)
		count_path(&candidates, &arena, sources->items[i].path, room);
	for (const struct candidate *each; (each = table_next(&candidates, &position));)
		if (each->too_long * 100 <= each->sources * long_percent && is_better(each, &best))
			best = *each;
	arena_free(&arena);
	return best.directory;
}
