#include "engine/spill.h"

#include "base/hash.h"
#include "engine/encoding.h"

/* From reading the text to writing it out again. */
enum { NEED_PER_REFERRED_BYTE = 24 };

struct placed_source {
	const struct coverage *coverage;
	uint32_t partition;
};

struct spill_writer {
	struct spool *spool;
	struct buffer directory;
	struct buffer contents;
};

static uint32_t partition_of(struct span path, uint32_t partition_count)
{
	return (uint32_t)(hash_bytes(path) % partition_count);
}

static int compare_partitions(const void *left, const void *right)
{
	return compare_numbers(((const struct placed_source *)left)->partition,
			       ((const struct placed_source *)right)->partition);
}

static bool write_source(struct spill_writer *writer, const struct coverage *coverage,
			 struct partition_load *load, struct error *error)
{
	struct spool *const spool = writer->spool;
	const uint64_t start = spool_position(spool);
	const uint64_t need = encoding_write(coverage, &spool->pending);
	struct encoded_place place = { spool_since(spool, start), need };

	load->sources += place.extent.size;
	for (const struct reference *item = NULL;
	     (item = record_table_next(&coverage->references, item));) {
		load->sources += item->size;
		place.need = larger_of(place.need, need + item->size * NEED_PER_REFERRED_BYTE);
	}
	key_encode(&coverage->key, &writer->directory);
	buffer_add_object(&writer->directory, place);
	return spool_drain(spool, error);
}

static bool write_partition(struct spill_writer *writer, const struct placed_source *sources,
			    size_t count, struct partition_load *load, struct error *error)
{
	writer->directory.size = 0;
	for (size_t i = 0; i < count; i++)
		if (!write_source(writer, sources[i].coverage, load, error))
			return false;

	const struct extent directory = spool_add(writer->spool, buffer_span(&writer->directory));

	buffer_add_object(&writer->contents, directory);
	load->directories += directory.size;
	return true;
}

bool spill_write(const struct fold *fold, uint32_t partition_count, struct spool *spool,
		 struct extent *contents, struct partition_load *loads, struct error *error)
{
	const size_t count = fold->sources.count;
	struct placed_source *const sources = memory_new(count, sizeof(*sources));
	struct spill_writer writer = { .spool = spool };
	uint32_t position = 0;
	bool ok = true;

	for (size_t i = 0; i < count; i++) {
		sources[i].coverage = table_next(&fold->sources, &position);
		sources[i].partition = partition_of(sources[i].coverage->key.path, partition_count);
	}
	sort_array(sources, count, sizeof(*sources), compare_partitions);
	for (size_t partition = 0, first = 0, end = 0; ok && partition < partition_count;
	     partition++, first = end) {
		while (end < count && sources[end].partition == partition)
			end++;
		ok = write_partition(&writer, sources + first, end - first, &loads[partition],
				     error);
	}
	*contents = spool_add(spool, buffer_span(&writer.contents));
	buffer_free(&writer.directory);
	buffer_free(&writer.contents);
	memory_free(sources);
	return ok;
}

bool spill_read_directory(const struct spools *spools, struct extent contents, uint32_t partition,
			  struct buffer *to, struct error *error)
{
	struct extent directory;

	contents.offset += partition * sizeof(directory);
	contents.size = sizeof(directory);
	if (!spools_read(spools, contents, to, error))
		return false;
	to->size -= sizeof(directory);
	memcpy(&directory, to->data + to->size, sizeof(directory));
	if (directory.spool != contents.spool || directory.size > contents.offset)
		return spools_fail_damaged(spools, error);
	return spools_read(spools, directory, to, error);
}

/* Sorts the entries of `old` into new directories. Returns false if they are damaged. */
static bool edit_entries(const struct key_editor *editor, struct span old, uint32_t partition_count,
			 struct buffer *directories, struct partition_load *loads)
{
	struct cursor entries = cursor_over(old);
	struct arena arena = { 0 };

	for (; entries.left > 0; arena_reset(&arena)) {
		const struct source_key given = key_decode(&entries);
		struct source_key keys[2] = { given, given };
		struct encoded_place place;

		cursor_copy_object(&entries, place);
		entries.failed |= given.side > SIDE_OTHER;
		if (entries.failed)
			break;

		const size_t count = editor->edit(editor->context, &keys[0], &arena) ? 2 : 1;

		for (size_t i = 0; i < count; i++) {
			const uint32_t partition = partition_of(keys[i].path, partition_count);

			key_encode(&keys[i], &directories[partition]);
			buffer_add_object(&directories[partition], place);
			loads[partition].sources += place.extent.size;
		}
	}
	arena_free(&arena);
	return !entries.failed;
}

bool spill_edit_keys(const struct key_editor *editor, uint32_t partition_count, struct spool *spool,
		     struct extent *contents, struct partition_load *loads, struct error *error)
{
	struct buffer *const directories = memory_new(partition_count, sizeof(*directories));
	struct buffer bytes = { 0 };
	bool ok = true;

	for (uint32_t i = 0; ok && i < partition_count; i++) {
		bytes.size = 0;
		ok = spill_read_directory(spool->spools, *contents, i, &bytes, error) &&
		     (edit_entries(editor, buffer_span(&bytes), partition_count, directories,
				   loads) ||
		      spools_fail_damaged(spool->spools, error));
	}
	bytes.size = 0;
	for (uint32_t i = 0; i < partition_count; i++) {
		const struct extent directory = spool_add(spool, buffer_span(&directories[i]));

		buffer_add_object(&bytes, directory);
		loads[i].directories += directory.size;
		buffer_free(&directories[i]);
	}
	*contents = spool_add(spool, buffer_span(&bytes));
	buffer_free(&bytes);
	memory_free(directories);
	return ok && spool_flush(spool, error);
}
