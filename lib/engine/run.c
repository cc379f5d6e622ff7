#include "engine/run.h"

#include "base/hash.h"
#include "engine/piece.h"

struct listed_piece {
	struct source_key key;
	struct extent extent;
};

struct placed_source {
	const struct coverage *coverage;
	uint32_t shard;
};

static int compare_shards(const void *left, const void *right)
{
	return compare_numbers(((const struct placed_source *)left)->shard,
			       ((const struct placed_source *)right)->shard);
}

static bool write_segment(const struct placed_source *sources, size_t count, struct spool *spool,
			  segment_list *segments, struct error *error)
{
	const uint64_t start = spool_position(spool);
	struct buffer directory = { 0 };
	bool ok = true;

	for (size_t i = 0; ok && i < count; i++) {
		const uint64_t piece_start = spool_position(spool);

		piece_encode(sources[i].coverage, &spool->pending);

		const struct extent extent = spool_since(spool, piece_start);

		key_encode(&sources[i].coverage->key, &directory);
		buffer_add_object(&directory, extent);
		ok = spool_drain(spool, error);
	}

	const uint64_t directory_start = spool_position(spool);

	buffer_add(&spool->pending, buffer_span(&directory));
	buffer_free(&directory);
	*vector_push(segments) =
		(struct segment){ spool_since(spool, directory_start), sources[0].shard,
				  spool_position(spool) - start };
	return ok;
}

bool run_write(const struct fold *fold, uint32_t shard_count, struct spool *spool,
	       segment_list *segments, struct error *error)
{
	const size_t count = fold->sources.count;
	struct placed_source *const sources = memory_new(count, sizeof(*sources));
	uint32_t position = 0;
	bool ok = true;

	for (size_t i = 0; i < count; i++) {
		sources[i].coverage = table_next(&fold->sources, &position);
		sources[i].shard =
			(uint32_t)(hash_bytes(sources[i].coverage->key.path) % shard_count);
	}
	sort_array(sources, count, sizeof(*sources), compare_shards);
	for (size_t first = 0, end = 0; ok && first < count; first = end) {
		while (end < count && sources[end].shard == sources[first].shard)
			end++;
		ok = write_segment(sources + first, end - first, spool, segments, error);
	}
	free(sources);
	return ok;
}

static bool fail_damaged(const struct spools *spools, struct error *error)
{
	return fail_as(error, PROBLEM_SYSTEM, "a temporary file in %s did not read back as written",
		       spools->directory);
}

static int compare_pieces(const void *left, const void *right)
{
	return source_key_compare(&((const struct listed_piece *)left)->key,
				  &((const struct listed_piece *)right)->key);
}

bool shard_open(struct shard_reader *reader, const struct spools *spools, struct span directories,
		struct error *error)
{
	reader->directories.size = reader->pieces.count = reader->next = 0;
	for (struct cursor extents = cursor_over(directories); extents.left > 0;) {
		struct extent extent;

		cursor_copy_object(&extents, extent);
		if (!spools_read(spools, extent, &reader->directories, error))
			return false;
	}

	struct cursor entries = cursor_over(buffer_span(&reader->directories));

	while (entries.left > 0) {
		struct listed_piece *const piece = vector_push(&reader->pieces);

		piece->key = key_decode(&entries);
		cursor_copy_object(&entries, piece->extent);
	}
	vector_sort(&reader->pieces, compare_pieces);
	return !entries.failed || fail_damaged(spools, error);
}

static bool fold_next_piece(struct shard_reader *reader, const struct spools *spools,
			    struct coverage *coverage, struct error *error)
{
	reader->bytes.size = 0;
	if (!spools_read(spools, reader->pieces.items[reader->next++].extent, &reader->bytes,
			 error))
		return false;
	return piece_fold(buffer_span(&reader->bytes), coverage) || fail_damaged(spools, error);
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
	const struct listed_piece *const pieces = reader->pieces.items;
	size_t end = reader->next + 1;

	while (end < reader->pieces.count &&
	       span_equal(pieces[end].key.path, pieces[reader->next].key.path))
		end++;
	*group = (struct source_group){ arena_array(arena, struct source, end - reader->next), 0,
					arena };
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
