#include "gcov/report_order.h"

#include "base/number.h"

enum { SMALL_RANGE = 16 };

struct member {
	uint32_t file;
	uint32_t line;
	uint32_t column;
	uint32_t function;
};

static void swap(struct member *a, struct member *b)
{
	const struct member first = *a;

	*a = *b;
	*b = first;
}

/* Bottom-up heapsort: the hole at `top` sinks to a leaf, and `member` rises from there. */
static void sift(struct member *heap, size_t size, size_t top, struct member member)
{
	size_t hole = top;

	for (size_t child = 2 * hole + 1; child < size; child = 2 * hole + 1) {
		if (child + 1 < size && heap[child + 1].column >= heap[child].column)
			child++;
		heap[hole] = heap[child];
		hole = child;
	}
	for (; hole > top && heap[(hole - 1) / 2].column < member.column; hole = (hole - 1) / 2)
		heap[hole] = heap[(hole - 1) / 2];
	heap[hole] = member;
}

static void heap_sort(struct member *members, size_t count)
{
	for (size_t parent = count / 2; parent-- > 0;)
		sift(members, count, parent, members[parent]);
	while (count-- > 1) {
		const struct member last = members[count];

		members[count] = members[0];
		sift(members, count, 0, last);
	}
}

static struct member *median(struct member *a, struct member *b, struct member *c)
{
	struct member *const lower = a->column < b->column ? a : b;
	struct member *const upper = a->column < b->column ? b : a;

	if (upper->column < c->column)
		return upper;
	return lower->column < c->column ? c : lower;
}

/* Hoare's partition around a median of three, which goes to the front. */
static size_t partition(struct member *members, size_t count)
{
	size_t low = 0;
	size_t high = count;

	swap(members, median(&members[1], &members[count / 2], &members[count - 1]));
	for (;;) {
		do
			low++;
		while (members[low].column < members[0].column);
		do
			high--;
		while (members[high].column > members[0].column);
		if (low >= high)
			return low;
		swap(&members[low], &members[high]);
	}
}

static void insertion_sort(struct member *members, size_t count)
{
	for (size_t i = 1; i < count; i++)
		for (size_t k = i; k > 0 && members[k].column < members[k - 1].column; k--)
			swap(&members[k], &members[k - 1]);
}

/* `depth` starts at twice the logarithm of the count, and so bounds the recursion. */
static void introsort(struct member *members, size_t count, int depth) // NOLINT(misc-no-recursion)
{
	if (count <= SMALL_RANGE) {
		insertion_sort(members, count);
	} else if (depth == 0) {
		heap_sort(members, count);
	} else {
		const size_t cut = partition(members, count);

		introsort(members, cut, depth - 1);
		introsort(members + cut, count - cut, depth - 1);
	}
}

static bool same_group(const struct member *a, const struct member *b)
{
	return a->file == b->file && a->line == b->line;
}

static int compare_groups(const void *left, const void *right)
{
	const struct member *const a = left;
	const struct member *const b = right;

	if (same_group(a, b))
		return compare_numbers(a->function, b->function);
	return a->file != b->file ? compare_numbers(a->file, b->file)
				  : compare_numbers(a->line, b->line);
}

const uint32_t *report_order(const struct notes *notes, const struct layout *layout,
			     struct arena *arena)
{
	struct member *const members = arena_array(arena, struct member, notes->functions.count);
	uint32_t *const order = arena_zeroed(arena, uint32_t, notes->functions.count);
	uint32_t count = 0;

	for (uint32_t i = 0; i < notes->functions.count; i++) {
		const struct notes_function *const function = &notes->functions.items[i];

		if (layout->functions[i].grouped)
			members[count++] = (struct member){ function->file, function->start_line,
							    function->start_column, i };
	}
	sort_array(members, count, sizeof(*members), compare_groups);

	for (uint32_t first = 0, end = 0; first < count; first = end) {
		while (end < count && same_group(&members[first], &members[end]))
			end++;
		introsort(members + first, end - first, 2 * (31 - __builtin_clz(end - first)));
	}
	for (uint32_t i = 0; i < count; i++)
		order[members[i].function] = i;
	return order;
}
