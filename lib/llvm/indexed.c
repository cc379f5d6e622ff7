#include "llvm/indexed.h"

#include <inttypes.h>

#include "llvm/magic.h"

enum {
	OLDEST_VERSION = 7,
	FIRST_WITH_IDS = 9,
	VERSION_OF_18 = 11, /* the first with bitmaps */
	FIRST_WITH_PACKED_BITMAPS = 14,
	NEWEST_VERSION = 14,
};

/* The words of the header that are needed. */
enum { WORD_MAGIC, WORD_VERSION, WORD_HASH_TYPE = 3, WORD_TABLE, WORD_IDS = 6, HEADER_WORDS };

enum { WORD = sizeof(uint64_t), ITEM_HEADER = 3 * WORD };

/* Reads `count` words, which are little-endian whatever the target. */
static bool read_words(struct binary *file, uint64_t offset, uint64_t *words, size_t count)
{
	const bool ok = binary_read(file, (struct file_part){ offset, count * WORD }, words);

	for (size_t i = 0; HOST_IS_BIG_ENDIAN && i < count; i++)
		words[i] = __builtin_bswap64(words[i]);
	return ok;
}

static bool fail_cut(const struct binary *file, struct error *error)
{
	return fail_as(error, ERROR_TRUNCATED,
		       "the file ends at byte %" PRIu64 ", before its tables do", file->size);
}

bool indexed_open(struct indexed_profile *profile, struct binary *file, struct error *error)
{
	uint64_t header[HEADER_WORDS];
	uint64_t sizes[2]; /* buckets, and names */

	if (!read_words(file, 0, header, HEADER_WORDS))
		return fail_cut(file, error);
	if (header[WORD_MAGIC] != INDEXED_MAGIC || header[WORD_HASH_TYPE] != 0)
		return fail_as(error, ERROR_CORRUPT, "no indexed profile begins at byte 0");

	const char *const variant = llvm_refused_variant(header[WORD_VERSION]);

	*profile = (struct indexed_profile){ .version = (uint32_t)header[WORD_VERSION] };
	if (profile->version < OLDEST_VERSION || profile->version > NEWEST_VERSION)
		return fail_as(error, ERROR_UNSUPPORTED,
			       "the indexed profile is of version %" PRIu32
			       "; versions %d to %d (LLVM 14 to 23) are read",
			       profile->version, OLDEST_VERSION, NEWEST_VERSION);
	if (variant)
		return fail_as(error, ERROR_UNSUPPORTED, "the indexed profile is made for %s",
			       variant);
	if (!read_words(file, header[WORD_TABLE], sizes, 2) || sizes[0] > file->size / WORD)
		return fail_cut(file, error);
	profile->buckets =
		(struct file_part){ header[WORD_TABLE] + sizeof(sizes), sizes[0] * WORD };
	profile->name_count = sizes[1];
	if (profile->version >= FIRST_WITH_IDS) {
		profile->ids.offset = add_saturating(header[WORD_IDS], WORD);
		read_words(file, header[WORD_IDS], &profile->ids.size, 1);
	}
	return (binary_holds(file, profile->buckets) && binary_holds(file, profile->ids)) ||
	       fail_cut(file, error);
}

struct build_id indexed_next_id(struct part_reader *ids)
{
	struct cursor word = part_take(ids, WORD);
	const uint64_t size = cursor_u64(&word);
	const struct cursor bytes = part_take(ids, size);
	const struct build_id id = build_id_of((struct span){ bytes.at, bytes.left });

	part_skip(ids, padding_to_8(size));
	return id;
}

/* Reads how many items follow, and fails the cursor unless they fit. */
static uint32_t read_count(struct cursor *data, size_t item_size)
{
	const uint64_t count = cursor_u64(data);

	data->failed |= count > data->left / item_size;
	return data->failed ? 0 : (uint32_t)count;
}

static struct span read_bitmap(struct cursor *data, uint32_t version, struct arena *arena)
{
	if (version < VERSION_OF_18)
		return SPAN("");
	if (version >= FIRST_WITH_PACKED_BITMAPS) {
		const struct span bitmap = arena_copy(arena, cursor_take(data, cursor_u64(data)));

		cursor_take(data, padding_to_8(bitmap.size));
		data->failed |= cursor_u64(data) != 0; /* a GPU's counters */
		return bitmap;
	}

	const uint32_t size = read_count(data, WORD);
	char *const bytes = arena_alloc(arena, size);

	for (uint32_t i = 0; i < size; i++)
		bytes[i] = (char)cursor_u64(data);
	return (struct span){ bytes, size };
}

/* A name has a record for each control flow. With `total`, the counters are only added to that. */
static bool add_records(struct count_table *table, uint64_t *total, uint64_t name_hash,
			struct cursor data, uint32_t version)
{
	while (data.left > 0 && !data.failed) {
		struct profile_counts counts = { .flow_hash = cursor_u64(&data) };

		counts.counter_count = read_count(&data, WORD);

		uint64_t *const counters =
			arena_array(&table->arena, uint64_t, counts.counter_count);

		for (uint32_t i = 0; i < counts.counter_count; i++)
			counters[i] = cursor_u64(&data);
		counts.counters = counters;
		counts.bitmap = read_bitmap(&data, version, &table->arena);
		cursor_take(&data, cursor_u32(&data) - (uint64_t)sizeof(uint32_t)); /* values */
		for (uint32_t i = 0; total && i < counts.counter_count; i++)
			*total += counters[i];
		if (total)
			arena_reset(&table->arena);
		else
			count_table_add(table, name_hash, counts);
	}
	return !data.failed;
}

/* Adds how many names the bucket has to *names. */
static bool read_bucket(struct part_reader *items, uint32_t version, struct name_slice slice,
			struct count_table *table, uint64_t *total, uint64_t *names)
{
	struct cursor head = part_take(items, sizeof(uint16_t));
	uint8_t size[sizeof(uint16_t)];

	cursor_copy_object(&head, size);
	for (uint32_t left = size[0] | (uint32_t)size[1] << 8; left > 0; left--, ++*names) {
		struct cursor item = part_take(items, ITEM_HEADER);
		const uint64_t name_hash = cursor_u64(&item);
		const uint64_t name_size = cursor_u64(&item);
		const uint64_t data_size = cursor_u64(&item);

		part_skip(items, name_size);
		if (!slice_has(slice, name_hash))
			part_skip(items, data_size);
		else if (!add_records(table, total, name_hash, part_take(items, data_size),
				      version))
			return false;
		if (items->failed)
			return false;
	}
	return !items->failed;
}

/* The buckets lie in the order of their table, before it. So the file is read once, forwards. */
static bool read_table(struct binary *file, struct name_slice slice, struct count_table *table,
		       uint64_t *total, struct buffer *window, struct error *error)
{
	struct indexed_profile profile;

	if (!indexed_open(&profile, file, error))
		return false;

	struct buffer other_window = { 0 };
	struct part_reader buckets =
		part_open(file, profile.buckets, HOST_IS_BIG_ENDIAN, &other_window);
	struct part_reader items = part_open(file, (struct file_part){ 0, profile.buckets.offset },
					     HOST_IS_BIG_ENDIAN, window);
	uint64_t names = 0;
	bool ok = true;

	count_table_reset(table);
	table->is_of_llvm_18 = profile.version == VERSION_OF_18;
	while (ok && buckets.left > 0) {
		struct cursor word = part_take(&buckets, WORD);
		const uint64_t offset = cursor_u64(&word);

		if (offset == 0)
			continue;
		part_skip(&items, offset - items.offset);
		ok = read_bucket(&items, profile.version, slice, table, total, &names);
	}
	buffer_free(&other_window);
	return (ok && names == profile.name_count) ||
	       fail_as(error, ERROR_CORRUPT,
		       "the table of functions is damaged, at or before byte %" PRIu64,
		       items.offset);
}

bool indexed_read(struct binary *file, struct name_slice slice, struct count_table *table,
		  struct buffer *window, struct error *error)
{
	return read_table(file, slice, table, NULL, window, error);
}

/* The file's summary has a total too, but LLVM 14 leaves some functions out of that. */
uint64_t indexed_total_count(struct binary *file, struct buffer *window)
{
	struct count_table table = { 0 };
	struct error ignored;
	uint64_t total = 0;

	read_table(file, WHOLE_SLICE, &table, &total, window, &ignored);
	count_table_free(&table);
	return total;
}
