#include "engine/shard.h"

#include "base/hash.h"
#include "engine/piece.h"

/* A byte of directory takes a few in memory, and most of the memory is for the sources. */
enum { DIRECTORY_FRACTION = 24 };

struct listed_piece {
	struct source_key key;
	struct piece_place place;
};

uint32_t shard_slices(uint64_t directory_bytes)
{
	return (uint32_t)(directory_bytes /
			  larger_of(memory_left() / DIRECTORY_FRACTION, 16 * KIB)) +
	       1;
}

static struct listed_piece take_entry(struct cursor *entries)
{
	struct listed_piece piece = { .key = key_decode(entries) };

	cursor_copy_object(entries, piece.place);
	return piece;
}

static bool add_slice_of_run(struct shard_reader *reader, const struct spools *spools,
			     struct extent run, struct shard_slice slice, struct error *error)
{
	if (slice.count == 1)
		return run_read_directory(spools, run, slice.shard, &reader->directories, error);
	reader->bytes.size = 0;
	if (!run_read_directory(spools, run, slice.shard, &reader->bytes, error))
		return false;

	struct cursor entries = cursor_over(buffer_span(&reader->bytes));

	while (entries.left > 0) {
		const char *const start = entries.at;

		/* Mixed again, as the paths of a shard have like hashes. */
		if (hash_number(hash_bytes(take_entry(&entries).key.path)) % slice.count ==
		    slice.index)
			buffer_add(&reader->directories,
				   (struct span){ start, (size_t)(entries.at - start) });
	}
	return !entries.failed || spools_fail_damaged(spools, error);
}

static int compare_pieces(const void *left, const void *right)
{
	return source_key_compare(&((const struct listed_piece *)left)->key,
				  &((const struct listed_piece *)right)->key);
}

bool shard_open(struct shard_reader *reader, const struct spools *spools, struct span runs,
		struct shard_slice slice, struct error *error)
{
	reader->directories.size = reader->pieces.count = reader->next = reader->unseen = 0;
	reader->ahead = 0;
	for (struct cursor extents = cursor_over(runs); extents.left > 0;) {
		struct extent run;

		cursor_copy_object(&extents, run);
		if (!add_slice_of_run(reader, spools, run, slice, error))
			return false;
	}

	struct cursor entries = cursor_over(buffer_span(&reader->directories));

	while (entries.left > 0)
		*vector_push(&reader->pieces) = take_entry(&entries);
	vector_sort(&reader->pieces, compare_pieces);
	return !entries.failed || spools_fail_damaged(spools, error);
}

static size_t end_of_path(const struct shard_reader *reader, size_t first)
{
	const struct listed_piece *const pieces = reader->pieces.items;
	size_t end = first + 1;

	while (end < reader->pieces.count &&
	       span_equal(pieces[end].key.path, pieces[first].key.path))
		end++;
	return end;
}

bool shard_foresee(struct shard_reader *reader, uint32_t depth, struct span *path)
{
	if (reader->ahead == depth || reader->unseen == reader->pieces.count)
		return false;
	*path = reader->pieces.items[reader->unseen].key.path;
	reader->unseen = end_of_path(reader, reader->unseen);
	reader->ahead++;
	return true;
}

/* The pieces of one key mostly repeat each other, so the largest stands for them. */
struct span shard_peek(const struct shard_reader *reader, uint64_t *need)
{
	const struct listed_piece *const pieces = reader->pieces.items;
	const size_t end = end_of_path(reader, reader->next);
	uint64_t largest = 0;

	*need = 0;
	for (size_t i = reader->next; i < end; i++) {
		largest = larger_of(largest, pieces[i].place.need);
		if (i + 1 == end || compare_pieces(&pieces[i], &pieces[i + 1]) != 0) {
			*need += largest;
			largest = 0;
		}
	}
	return pieces[reader->next].key.path;
}

static bool fold_next_piece(struct shard_reader *reader, const struct spools *spools,
			    struct coverage *coverage, struct error *error)
{
	reader->bytes.size = 0;
	if (!spools_read(spools, reader->pieces.items[reader->next++].place.extent, &reader->bytes,
			 error))
		return false;
	return piece_fold(buffer_span(&reader->bytes), coverage) ||
	       spools_fail_damaged(spools, error);
}

static bool fold_next_key(struct shard_reader *reader, const struct spools *spools,
			  struct arena *arena, struct source *source, struct error *error)
{
	const struct listed_piece *const first = &reader->pieces.items[reader->next];
	struct coverage *const coverage = coverage_new(arena, &first->key);

	do {
		if (!fold_next_piece(reader, spools, coverage, error))
			return false;
	} while (shard_has_more(reader) &&
		 compare_pieces(first, &reader->pieces.items[reader->next]) == 0);
	*source = coverage_to_source(coverage);
	return true;
}

bool shard_next(struct shard_reader *reader, const struct spools *spools, struct arena *arena,
		struct source_group *group, struct error *error)
{
	const size_t end = end_of_path(reader, reader->next);

	reader->ahead -= reader->ahead > 0;
	reader->unseen = larger_of(reader->unseen, end);
	*group = (struct source_group){
		.sources = arena_array(arena, struct source, end - reader->next), .arena = arena
	};
	while (reader->next < end)
		if (!fold_next_key(reader, spools, arena, &group->sources[group->count++], error))
			return false;
	return true;
}

void shard_reader_free(struct shard_reader *reader)
{
	buffer_free(&reader->directories);
	vector_free(&reader->pieces);
	buffer_free(&reader->bytes);
}
