#include "diff/moved_baseline.h"

#include "base/hash.h"
#include "base/path.h"

/* Each prefix is empty, or ends in a separator. */
struct move {
	struct span from;
	struct span to;
	uint64_t votes;
};

typedef VECTOR(struct move) move_list;

static int compare_paths(const void *left, const void *right)
{
	return span_compare(*(const struct span *)left, *(const struct span *)right);
}

static int compare_backwards(const void *left, const void *right)
{
	const struct span *const a = left;
	const struct span *const b = right;
	const size_t size = span_common_end(*a, *b);

	if (size == a->size || size == b->size)
		return compare_numbers(a->size, b->size);
	return a->data[a->size - size - 1] - b->data[b->size - size - 1];
}

static int compare_prefixes(const void *left, const void *right)
{
	const struct move *const a = left;
	const struct move *const b = right;
	const int order = span_compare(a->from, b->from);

	return order ? order : span_compare(a->to, b->to);
}

static int compare_votes(const void *left, const void *right)
{
	const int order = compare_numbers(((const struct move *)right)->votes,
					  ((const struct move *)left)->votes);

	return order ? order : compare_prefixes(left, right);
}

/* Sorted backwards, the path that ends most like another is next to it. */
static move_list collect_votes(struct moved_baseline *moved)
{
	const span_list *const now = &moved->only_now;
	move_list moves = { 0 };
	size_t kept = 0;

	vector_sort(&moved->only_now, compare_backwards);
	vector_sort(&moved->only_before, compare_backwards);
	for (size_t i = 0, next = 0; i < moved->only_before.count; i++) {
		const struct span old = moved->only_before.items[i];

		while (next < now->count && compare_backwards(&now->items[next], &old) < 0)
			next++;

		const size_t earlier = next > 0 ? path_common_end(old, now->items[next - 1]) : 0;
		const size_t later = next < now->count ? path_common_end(old, now->items[next]) : 0;
		const size_t size = larger_of(earlier, later);

		if (size == 0)
			continue;

		const struct span fresh = now->items[next - (size == earlier)];

		*vector_push(&moves) = (struct move){ span_first(old, old.size - size),
						      span_first(fresh, fresh.size - size), 1 };
	}
	vector_sort(&moves, compare_prefixes);
	for (size_t i = 0; i < moves.count; i++)
		if (kept > 0 && compare_prefixes(&moves.items[kept - 1], &moves.items[i]) == 0)
			moves.items[kept - 1].votes++;
		else
			moves.items[kept++] = moves.items[i];
	moves.count = kept;
	vector_sort(&moves, compare_votes);
	return moves;
}

/* The index of the first path whose start is not before `prefix`, or with `past`, is after it. */
static size_t find_prefix(const span_list *paths, struct span prefix, bool past)
{
	size_t low = 0;

	for (size_t high = paths->count; low < high;) {
		const size_t middle = low + (high - low) / 2;

		if (span_compare(span_first(paths->items[middle], prefix.size), prefix) < (int)past)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* The empty prefix stands for all relative paths. */
static size_t count_below(const span_list *paths, struct span prefix)
{
	const struct span start = prefix.size > 0 ? prefix : SPAN("/");
	const size_t count = find_prefix(paths, start, true) - find_prefix(paths, start, false);

	return prefix.size > 0 ? count : paths->count - count;
}

/* How many shared sources are part of the tree that is said to have moved. System headers are not.
 */
static size_t count_unmoved(const span_list *shared, const struct move *move, struct span checkout)
{
	struct span parent = move->from;

	if (move->to.size > 0 && span_starts_with(checkout, move->to))
		return count_below(shared, checkout);
	while (parent.size > 0 && !(is_path_separator(parent.data[parent.size - 1]) &&
				    span_starts_with(move->to, parent)))
		parent.size--;
	if (parent.size > 1 || (!path_is_absolute(move->from) && !path_is_absolute(move->to)))
		return count_below(shared, parent);
	return count_below(shared, move->from) + count_below(shared, move->to);
}

/* The move of the longest prefix of `path`, or NULL. */
static const struct move *find_move(const struct moved_baseline *moved, struct span path)
{
	for (struct span prefix = path;; prefix.size--) {
		const bool is_directory = prefix.size
						  ? is_path_separator(prefix.data[prefix.size - 1])
						  : !path_is_absolute(path);
		const struct move *const move =
			is_directory ? table_find_span(&moved->moves, prefix) : NULL;

		if (move || prefix.size == 0)
			return move;
	}
}

void moved_baseline_find(struct moved_baseline *moved, struct span checkout)
{
	struct arena *const arena = &moved->arena;
	char *const directory = (char *)arena_copy(arena, checkout).data;
	move_list moves = collect_votes(moved);

	directory[checkout.size] = '/';
	vector_sort(&moved->shared, compare_paths);
	for (size_t i = 0; i < moves.count; i++) {
		const struct move *const move = &moves.items[i];

		if (!find_move(moved, move->from) &&
		    move->votes > count_unmoved(&moved->shared, move,
						(struct span){ directory, checkout.size + 1 }))
			*table_enter(&moved->moves, arena, hash_bytes(move->from), table_match_span,
				     &move->from) =
				memcpy(arena_array(arena, struct move, 1), move, sizeof(*move));
	}
	vector_free(&moves);
}

struct span moved_baseline_apply(const struct moved_baseline *moved, struct span path,
				 struct arena *arena)
{
	const struct move *const move = moved->moves.count ? find_move(moved, path) : NULL;

	if (!move)
		return path;

	const struct span rest = span_after(path, move->from.size);
	char *const result = arena_zalloc(arena, move->to.size + rest.size + 1);

	memcpy(mempcpy(result, move->to.data, move->to.size), rest.data, rest.size);
	return (struct span){ result, move->to.size + rest.size };
}

void moved_baseline_free(struct moved_baseline *moved)
{
	vector_free(&moved->shared);
	vector_free(&moved->only_now);
	vector_free(&moved->only_before);
	arena_free(&moved->arena);
}
