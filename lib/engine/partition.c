#include "engine/partition.h"

#include "base/hash.h"
#include "engine/encoding.h"
#include "model/sparse.h"

/* Directories may take this fraction of the memory: they grow when parsed, and the sources need
 * most of it. */
enum { DIRECTORY_FRACTION = 24 };

struct listed_source {
	struct source_key key;
	struct encoded_place place;
};

uint32_t partition_slices(uint64_t directory_bytes)
{
	return (uint32_t)(directory_bytes /
			  larger_of(memory_left() / DIRECTORY_FRACTION, 16 * KIB)) +
	       1;
}

static struct listed_source take_entry(struct cursor *entries)
{
	struct listed_source source = { .key = key_decode(entries) };

	cursor_copy_object(entries, source.place);
	return source;
}

static bool add_slice_of_spill(struct partition_reader *reader, const struct spools *spools,
			       struct extent spill, struct partition_slice slice,
			       struct error *error)
{
	if (slice.count == 1)
		return spill_read_directory(spools, spill, slice.partition, &reader->directories,
					    error);
	reader->bytes.size = 0;
	if (!spill_read_directory(spools, spill, slice.partition, &reader->bytes, error))
		return false;

	struct cursor entries = cursor_over(buffer_span(&reader->bytes));

	while (entries.left > 0) {
		const char *const start = entries.at;

		/* Rehash, because all paths in a partition have the same hash modulo the partition
		 * count. */
		if (hash_number(hash_bytes(take_entry(&entries).key.path)) % slice.count ==
		    slice.index)
			buffer_add(&reader->directories,
				   (struct span){ start, (size_t)(entries.at - start) });
	}
	return !entries.failed || spools_fail_damaged(spools, error);
}

static int compare_listed(const void *left, const void *right)
{
	return source_key_compare(&((const struct listed_source *)left)->key,
				  &((const struct listed_source *)right)->key);
}

bool partition_open(struct partition_reader *reader, const struct spools *spools,
		    struct span spills, struct partition_slice slice, struct error *error)
{
	reader->directories.size = reader->sources.count = reader->next = reader->prefetch_next = 0;
	reader->ahead = 0;
	for (struct cursor extents = cursor_over(spills); extents.left > 0;) {
		struct extent spill;

		cursor_copy_object(&extents, spill);
		if (!add_slice_of_spill(reader, spools, spill, slice, error))
			return false;
	}

	struct cursor entries = cursor_over(buffer_span(&reader->directories));

	while (entries.left > 0)
		*vector_push(&reader->sources) = take_entry(&entries);
	vector_sort(&reader->sources, compare_listed);
	return !entries.failed || spools_fail_damaged(spools, error);
}

static size_t end_of_path(const struct partition_reader *reader, size_t first)
{
	const struct listed_source *const sources = reader->sources.items;
	size_t end = first + 1;

	while (end < reader->sources.count &&
	       span_equal(sources[end].key.path, sources[first].key.path))
		end++;
	return end;
}

struct span partition_skip(struct partition_reader *reader, uint32_t *sides)
{
	const struct span path = reader->sources.items[reader->next].key.path;

	*sides = 0;
	for (const size_t end = end_of_path(reader, reader->next); reader->next < end;
	     reader->next++)
		*sides |= 1U << reader->sources.items[reader->next].key.side;
	return path;
}

bool partition_prefetch(struct partition_reader *reader, uint32_t depth, struct span *path)
{
	if (reader->ahead == depth || reader->prefetch_next == reader->sources.count)
		return false;
	*path = reader->sources.items[reader->prefetch_next].key.path;
	reader->prefetch_next = end_of_path(reader, reader->prefetch_next);
	reader->ahead++;
	return true;
}

/* Encoded sources with the same key mostly hold the same records, so only the largest counts
 * towards the estimate. */
struct span partition_peek(const struct partition_reader *reader, uint64_t *need)
{
	const struct listed_source *const sources = reader->sources.items;
	const size_t end = end_of_path(reader, reader->next);
	uint64_t largest = 0;

	*need = 0;
	for (size_t i = reader->next; i < end; i++) {
		largest = larger_of(largest, sources[i].place.need);
		if (i + 1 == end || compare_listed(&sources[i], &sources[i + 1]) != 0) {
			*need += largest;
			largest = 0;
		}
	}
	return sources[reader->next].key.path;
}

static bool fold_next_source(struct partition_reader *reader, const struct spools *spools,
			     struct coverage *coverage, struct error *error)
{
	reader->bytes.size = 0;
	if (!spools_read(spools, reader->sources.items[reader->next++].place.extent, &reader->bytes,
			 error))
		return false;
	return encoding_fold(buffer_span(&reader->bytes), coverage) ||
	       spools_fail_damaged(spools, error);
}

static bool fold_next_key(struct partition_reader *reader, const struct spools *spools,
			  struct arena *arena, struct source *source, struct error *error)
{
	const struct listed_source *const first = &reader->sources.items[reader->next];
	struct coverage *const coverage = coverage_new(arena, &first->key);

	do {
		if (!fold_next_source(reader, spools, coverage, error))
			return false;
	} while (partition_has_more(reader) &&
		 compare_listed(first, &reader->sources.items[reader->next]) == 0);
	*source = coverage->references.first ? reader->complete(reader->context, coverage)
					     : coverage_to_source(coverage);
	return true;
}

/* Only one test at a time is whole in memory. The sides and origins, which alternate, each have
 * their own records. */
static bool fold_sparsely(struct partition_reader *reader, const struct spools *spools, size_t end,
			  struct source_group *group, struct error *error)
{
	struct coverage *seen[KEY_CLASSES] = { 0 };
	struct source *first[KEY_CLASSES] = { 0 };

	while (reader->next < end) {
		struct source *const source = &group->sources[group->count++];
		const struct source_key key = reader->sources.items[reader->next].key;
		const uint32_t kind = key_class(&key);

		arena_reset(&reader->test_arena);
		if (kind >= COUNT_OF(seen))
			return spools_fail_damaged(spools, error);
		if (!fold_next_key(reader, spools, &reader->test_arena, source, error))
			return false;
		if (!seen[kind]) {
			seen[kind] = coverage_new(group->arena, &key);
			first[kind] = source;
		}
		*source = sparse_thin_out(source, seen[kind]);
		source->key.path = seen[kind]->key.path;
		source->key.test = arena_copy(group->arena, key.test);
	}
	for (size_t kind = 0; kind < COUNT_OF(seen); kind++) {
		if (seen[kind] && seen[kind]->checksums.first) {
			const struct source all = coverage_to_source(seen[kind]);

			first[kind]->checksums = all.checksums;
			first[kind]->checksum_count = all.checksum_count;
		}
	}
	return true;
}

bool partition_next(struct partition_reader *reader, const struct spools *spools,
		    struct arena *arena, struct source_group *group, struct error *error)
{
	const struct listed_source *const sources = reader->sources.items;
	const size_t end = end_of_path(reader, reader->next);
	size_t keys = 1;
	size_t tests = 1;

	for (size_t i = reader->next + 1; i < end; i++) {
		const bool is_new_test =
			!span_equal(sources[i - 1].key.test, sources[i].key.test) ||
			sources[i - 1].key.input != sources[i].key.input;

		tests += is_new_test;
		keys += is_new_test || sources[i - 1].key.side != sources[i].key.side ||
			sources[i - 1].key.origin != sources[i].key.origin;
	}
	reader->ahead -= reader->ahead > 0;
	reader->prefetch_next = larger_of(reader->prefetch_next, end);
	*group = (struct source_group){ .sources = arena_array(arena, struct source, keys),
					.arena = arena,
					.is_sparse = tests > MOST_DENSE_TESTS };
	if (group->is_sparse)
		return fold_sparsely(reader, spools, end, group, error);
	while (reader->next < end)
		if (!fold_next_key(reader, spools, arena, &group->sources[group->count++], error))
			return false;
	return true;
}

void partition_reader_free(struct partition_reader *reader)
{
	buffer_free(&reader->directories);
	vector_free(&reader->sources);
	buffer_free(&reader->bytes);
	arena_free(&reader->test_arena);
}
