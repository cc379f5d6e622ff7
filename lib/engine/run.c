#include "engine/run.h"

#include "base/hash.h"
#include "engine/piece.h"

struct placed_source {
	const struct coverage *coverage;
	uint32_t shard;
};

struct run_writer {
	struct spool *spool;
	struct buffer directory;
	struct buffer contents;
};

static int compare_shards(const void *left, const void *right)
{
	return compare_numbers(((const struct placed_source *)left)->shard,
			       ((const struct placed_source *)right)->shard);
}

static bool write_piece(struct run_writer *writer, const struct coverage *coverage,
			struct error *error)
{
	struct spool *const spool = writer->spool;
	const uint64_t start = spool_position(spool);
	const uint64_t need = piece_encode(coverage, &spool->pending);
	const struct piece_place place = { spool_since(spool, start), need };

	key_encode(&coverage->key, &writer->directory);
	buffer_add_object(&writer->directory, place);
	return spool_drain(spool, error);
}

static bool write_shard(struct run_writer *writer, const struct placed_source *sources,
			size_t count, struct shard_load *load, struct error *error)
{
	const uint64_t start = spool_position(writer->spool);

	writer->directory.size = 0;
	for (size_t i = 0; i < count; i++)
		if (!write_piece(writer, sources[i].coverage, error))
			return false;

	const struct extent directory = spool_add(writer->spool, buffer_span(&writer->directory));

	buffer_add_object(&writer->contents, directory);
	load->pieces += directory.offset - start;
	load->directories += directory.size;
	return true;
}

bool run_write(const struct fold *fold, uint32_t shard_count, struct spool *spool,
	       struct extent *contents, struct shard_load *loads, struct error *error)
{
	const size_t count = fold->sources.count;
	struct placed_source *const sources = memory_new(count, sizeof(*sources));
	struct run_writer writer = { .spool = spool };
	uint32_t position = 0;
	bool ok = true;

	for (size_t i = 0; i < count; i++) {
		sources[i].coverage = table_next(&fold->sources, &position);
		sources[i].shard =
			(uint32_t)(hash_bytes(sources[i].coverage->key.path) % shard_count);
	}
	sort_array(sources, count, sizeof(*sources), compare_shards);
	for (size_t shard = 0, first = 0, end = 0; ok && shard < shard_count;
	     shard++, first = end) {
		while (end < count && sources[end].shard == shard)
			end++;
		ok = write_shard(&writer, sources + first, end - first, &loads[shard], error);
	}
	*contents = spool_add(spool, buffer_span(&writer.contents));
	buffer_free(&writer.directory);
	buffer_free(&writer.contents);
	memory_free(sources);
	return ok;
}

bool run_read_directory(const struct spools *spools, struct extent contents, uint32_t shard,
			struct buffer *to, struct error *error)
{
	struct extent directory;

	contents.offset += shard * sizeof(directory);
	contents.size = sizeof(directory);
	if (!spools_read(spools, contents, to, error))
		return false;
	to->size -= sizeof(directory);
	memcpy(&directory, to->data + to->size, sizeof(directory));
	if (directory.spool != contents.spool || directory.size > contents.offset)
		return spools_fail_damaged(spools, error);
	return spools_read(spools, directory, to, error);
}
