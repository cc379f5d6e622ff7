#include "gcov/suffix_index.h"

#include "base/number.h"
#include "gcov/record.h"

static bool stamp_of(const struct file_entry *file, uint32_t *stamp)
{
	return record_peek_stamp((struct span){ file->head, file->head_size }, stamp);
}

bool stamps_agree(const struct file_entry *a, const struct file_entry *b)
{
	uint32_t stamp_a;
	uint32_t stamp_b;

	return stamp_of(a, &stamp_a) && stamp_of(b, &stamp_b) && stamp_a == stamp_b;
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
	return compare_backwards(((const struct suffix_entry *)left)->stem,
				 ((const struct suffix_entry *)right)->stem);
}

void suffix_index_sort(suffix_index *index)
{
	vector_sort(index, compare_entries);
}

static size_t insertion_point(const suffix_index *index, struct span stem)
{
	size_t low = 0;
	size_t high = index->count;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (compare_backwards(index->items[middle].stem, stem) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* How many last components two absolute paths share. */
static uint32_t common_depth(struct span a, struct span b)
{
	uint32_t depth = 0;

	for (size_t i = 1; i <= a.size && i <= b.size && a.data[a.size - i] == b.data[b.size - i];
	     i++)
		depth += a.data[a.size - i] == '/';
	return depth;
}

/* Between two with as much in common: one whose whole path matched, then the earlier directory. */
static int compare_merit(const struct suffix_entry *a, const struct suffix_entry *b, uint32_t depth)
{
	const int order = compare_numbers(a->depth > depth, b->depth > depth);

	return order ? order : compare_numbers(a->file->root, b->file->root);
}

static void consider(struct suffix_match *match, const struct suffix_entry *entry, uint32_t depth,
		     const struct file_entry *counts)
{
	match->namesakes++;
	if (!stamps_agree(entry->file, counts)) {
		if (!match->stale && entry->depth <= depth)
			match->stale = entry;
		return;
	}

	const int order = match->best ? compare_merit(entry, match->best, depth) : -1;

	if (order < 0) {
		match->best = entry;
		match->rival = NULL;
	} else if (order == 0 && !file_identity_match(entry->file, match->best->file)) {
		match->rival = entry;
	}
}

struct suffix_match suffix_index_find(const suffix_index *index, struct span stem,
				      const struct file_entry *counts)
{
	struct suffix_match match = { 0 };
	size_t above = insertion_point(index, stem);
	size_t below = above;
	uint32_t stamp;
	/* Only a real stamp can outweigh a path that fits. */
	const bool has_stamp = stamp_of(counts, &stamp) && stamp != STAMP_NONE;

	/* Sorted backwards, paths have less in common with `stem` the further they lie from it. */
	for (uint32_t least = 1;;) {
		const uint32_t up =
			above < index->count ? common_depth(index->items[above].stem, stem) : 0;
		const uint32_t down =
			below > 0 ? common_depth(index->items[below - 1].stem, stem) : 0;
		const uint32_t depth = up > down ? up : down;

		if (depth < least)
			return match;
		consider(&match, &index->items[up > down ? above++ : --below], depth, counts);
		if (match.best || (match.stale && !has_stamp))
			least = depth;
	}
}
