#include "engine/index.h"

#include <assert.h>

/* Followed by the path, a NUL and the note. */
struct stored_entry {
	struct totals totals;
	uint32_t path_size;
	uint32_t note_size;
};

struct segment {
	struct index_entry entry; /* the next entry; it points into `bytes` */
	struct extent unread;
	struct buffer bytes;
	size_t used;
};

void index_encode(const struct index_entry *entry, struct buffer *segment)
{
	const struct stored_entry stored = { .totals = entry->totals,
					     .path_size = (uint32_t)entry->path.size,
					     .note_size = (uint32_t)entry->note.size };

	buffer_add_object(segment, stored);
	buffer_add(segment, entry->path);
	buffer_add_char(segment, '\0');
	buffer_add(segment, entry->note);
}

/* Reads more of the segment, until `size` unused bytes are in memory. */
static bool fill_buffer(const struct index_walk *walk, struct segment *segment, uint64_t size,
			struct error *error)
{
	struct buffer *const bytes = &segment->bytes;
	struct extent more = segment->unread;

	if (bytes->size - segment->used >= size)
		return true;
	bytes->size -= segment->used;
	if (bytes->size > 0)
		memmove(bytes->data, bytes->data + segment->used, bytes->size);
	segment->used = 0;
	more.size = smaller_of(more.size, larger_of(size, walk->step) - bytes->size);
	if (bytes->size + more.size < size)
		return spools_fail_damaged(walk->spools, error);
	segment->unread.offset += more.size;
	segment->unread.size -= more.size;
	return spools_read(walk->spools, more, bytes, error);
}

static bool read_entry(const struct index_walk *walk, struct segment *segment, struct error *error)
{
	struct stored_entry stored;

	if (!fill_buffer(walk, segment, sizeof(stored), error))
		return false;
	assert(segment->bytes.data);
	memcpy(&stored, segment->bytes.data + segment->used, sizeof(stored));
	segment->used += sizeof(stored);

	const uint64_t size = (uint64_t)stored.path_size + 1 + stored.note_size;

	if (!fill_buffer(walk, segment, size, error))
		return false;

	const char *const path = segment->bytes.data + segment->used;

	segment->entry =
		(struct index_entry){ .path = { path, stored.path_size },
				      .totals = stored.totals,
				      .note = { path + stored.path_size + 1, stored.note_size } };
	segment->used += (size_t)size;
	return true;
}

static int compare_segments(const void *left, const void *right)
{
	return span_compare(((const struct segment *)left)->entry.path,
			    ((const struct segment *)right)->entry.path);
}

static int compare_segments_ignoring_case(const void *left, const void *right)
{
	return span_compare_ignoring_case(((const struct segment *)left)->entry.path,
					  ((const struct segment *)right)->entry.path);
}

static void sift_down(struct index_walk *walk)
{
	struct segment *const heap = walk->heap.items;
	const struct segment top = heap[0];
	size_t place = 0;

	for (size_t child; (child = 2 * place + 1) < walk->heap.count; place = child) {
		if (child + 1 < walk->heap.count &&
		    walk->compare(&heap[child + 1], &heap[child]) < 0)
			child++;
		if (walk->compare(&top, &heap[child]) <= 0)
			break;
		heap[place] = heap[child];
	}
	heap[place] = top;
}

struct index_walk index_open(const struct spools *spools, const extent_list *segments,
			     bool ignore_case, struct error *error)
{
	struct index_walk walk = {
		.spools = spools,
		.compare = ignore_case ? compare_segments_ignoring_case : compare_segments,
		.step = smaller_of(memory_left() / 8 / (segments->count + 1), 16 * KIB),
		.ok = true,
		.error = error,
	};

	for (size_t i = 0; walk.ok && i < segments->count; i++) {
		struct segment *const segment = vector_push(&walk.heap);

		*segment = (struct segment){ .unread = segments->items[i] };
		walk.ok = read_entry(&walk, segment, error);
	}
	vector_sort(&walk.heap, walk.compare);
	return walk;
}

static bool advance(struct index_walk *walk, struct error *error)
{
	struct segment *const top = walk->heap.items;

	if (top->unread.size == 0 && top->used == top->bytes.size) {
		buffer_free(&top->bytes);
		*top = walk->heap.items[--walk->heap.count];
	} else if (!read_entry(walk, top, error)) {
		return false;
	}
	sift_down(walk);
	return true;
}

const struct index_entry *index_next(struct index_walk *walk)
{
	if (walk->ok && walk->started && walk->heap.count > 0)
		walk->ok = advance(walk, walk->error);
	walk->started = true;
	return walk->ok && walk->heap.count > 0 ? &walk->heap.items[0].entry : NULL;
}

bool index_close(struct index_walk *walk)
{
	for (size_t i = 0; i < walk->heap.count; i++)
		buffer_free(&walk->heap.items[i].bytes);
	vector_free(&walk->heap);
	return walk->ok;
}
