#include "gcov/suffix_index.h"

#include "base/hash.h"
#include "base/number.h"
#include "base/path.h"
#include "gcov/record.h"

#define UNREAD_STAMP UINT64_MAX

enum { MOST_RIVALS = 256 };

/* An item of the index's tables. */
struct tail {
	struct span text;
	const struct suffix_entry *entry;
};

static uint64_t stamp_of(const struct file_entry *file)
{
	uint32_t stamp;

	return record_peek_stamp((struct span){ file->head, file->head_size }, &stamp)
		       ? stamp
		       : UNREAD_STAMP;
}

bool stamps_agree(const struct file_entry *a, const struct file_entry *b)
{
	return stamp_of(a) != UNREAD_STAMP && stamp_of(a) == stamp_of(b);
}

static int compare_backwards(struct span a, struct span b)
{
	for (size_t i = 1; i <= a.size && i <= b.size; i++)
		if (a.data[a.size - i] != b.data[b.size - i])
			return a.data[a.size - i] < b.data[b.size - i] ? -1 : 1;
	return compare_numbers(a.size, b.size);
}

static int compare_entries(const void *left, const void *right)
{
	const struct suffix_entry *const a = left;
	const struct suffix_entry *const b = right;
	const int order = compare_numbers(stamp_of(a->file), stamp_of(b->file));

	return order ? order : compare_backwards(a->stem, b->stem);
}

/* The last `depth` components of an absolute path, each after its slash; all, if it has fewer. */
static struct span last_components(struct span path, uint32_t depth)
{
	size_t start = path.size;

	while (start > 0 && depth > 0)
		depth -= path.data[--start] == '/';
	return span_after(path, start);
}

/* The entry of the earliest build directory stays. */
static void enter_tail(struct table *table, const struct suffix_entry *entry, uint32_t depth,
		       struct arena *arena)
{
	const struct span text = last_components(entry->stem, depth);
	void **const place = table_enter(table, arena, hash_bytes(text), table_match_span, &text);
	struct tail *tail = *place;

	if (!tail)
		*place = tail = arena_zeroed(arena, struct tail, 1);
	if (!tail->entry || entry->file->root < tail->entry->file->root)
		*tail = (struct tail){ text, entry };
}

static const struct suffix_entry *find_tail(const struct table *table, struct span text)
{
	const struct tail *const tail = table_find_span(table, text);

	return tail ? tail->entry : NULL;
}

void suffix_index_close(struct suffix_index *index, struct arena *arena)
{
	vector_sort(&index->entries, compare_entries);
	for (size_t i = 0; i < index->entries.count; i++) {
		const struct suffix_entry *const entry = &index->entries.items[i];

		enter_tail(&index->by_tail, entry, entry->depth, arena);
		enter_tail(&index->names, entry, 1, arena);
	}
}

static size_t insertion_point(const struct suffix_index *index, const struct suffix_entry *key)
{
	size_t low = 0;
	size_t high = index->entries.count;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (compare_entries(&index->entries.items[middle], key) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* How many last components the entry at `place` shares with the key. 0 if there is no such entry,
 * or it has another stamp. */
static uint32_t depth_at(const struct suffix_index *index, size_t place,
			 const struct suffix_entry *key)
{
	if (place >= index->entries.count ||
	    !stamps_agree(index->entries.items[place].file, key->file))
		return 0;

	struct span a = index->entries.items[place].stem;
	struct span b = key->stem;

	return (uint32_t)path_cut_common_end(&a, &b);
}

/* Between two with as much in common: one whose whole path matched, then the earlier directory. */
static int compare_merit(const struct suffix_entry *a, const struct suffix_entry *b, uint32_t depth)
{
	const int order = compare_numbers(a->depth > depth, b->depth > depth);

	return order ? order : compare_numbers(a->file->root, b->file->root);
}

static void consider(struct suffix_match *match, const struct suffix_entry *entry, uint32_t depth)
{
	const int order = match->best ? compare_merit(entry, match->best, depth) : -1;

	if (order < 0) {
		match->best = entry;
		match->rival = NULL;
	} else if (order == 0 && !file_identity_match(entry->file, match->best->file)) {
		match->rival = entry;
	}
}

/* With this many equally good notes on one side, the counts stay unpaired: to look at them all, for
 * each counts file, would take quadratic time. */
static bool is_hopeless(const struct suffix_match *match, size_t first, size_t end)
{
	return match->rival && end - first > MOST_RIVALS;
}

struct suffix_match suffix_index_find(const struct suffix_index *index, struct span stem,
				      const struct file_entry *counts)
{
	const struct suffix_entry key = { stem, counts, 0, NULL };
	const size_t place = insertion_point(index, &key);
	struct suffix_match match = {
		.has_namesakes = find_tail(&index->names, last_components(stem, 1)) != NULL
	};

	/* The paths that share the most with `stem` lie next to it, on either side. */
	const uint32_t depth =
		(uint32_t)larger_of(depth_at(index, place, &key), depth_at(index, place - 1, &key));

	for (uint32_t length = 1; last_components(stem, length - 1).size < stem.size; length++) {
		const struct suffix_entry *const entry =
			find_tail(&index->by_tail, last_components(stem, length));

		if (entry && !stamps_agree(entry->file, counts))
			match.stale = entry;
	}

	/* Only a real stamp can outweigh a path that fits better. */
	if (depth == 0 ||
	    (stamp_of(counts) == STAMP_NONE && match.stale && match.stale->depth > depth))
		return match;
	for (size_t i = place;
	     depth_at(index, i - 1, &key) == depth && !is_hopeless(&match, i, place); i--)
		consider(&match, &index->entries.items[i - 1], depth);
	for (size_t i = place; depth_at(index, i, &key) == depth && !is_hopeless(&match, place, i);
	     i++)
		consider(&match, &index->entries.items[i], depth);
	return match;
}
