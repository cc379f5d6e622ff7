#include "llvm/raw.h"

#include <inttypes.h>

#include "base/hash.h"
#include "llvm/magic.h"

enum { LONGEST_HEADER = 152, HASHED_AT_ONCE = 65536 };

/* The sizes in a header, in bytes unless they are counts. */
struct header {
	uint64_t ids;
	uint64_t record_count;
	uint64_t before_counters;
	uint64_t counter_count;
	uint64_t after_counters;
	uint64_t bitmap;
	uint64_t after_bitmap;
	uint64_t uniform_count;
	uint64_t after_uniform;
	uint64_t names;
	uint64_t vtable_count;
	uint64_t vtable_names;
};

static bool is_magic(uint64_t word)
{
	return word == RAW_MAGIC_64 || word == RAW_MAGIC_32;
}

static bool fail_cut(const struct binary *file, uint64_t offset, struct error *error)
{
	return fail_as(error, ERROR_TRUNCATED,
		       "the file ends at byte %" PRIu64 ", within the profile at byte %" PRIu64,
		       file->size, offset);
}

static bool read_format(struct raw_format *format, struct cursor *cursor, uint64_t offset,
			struct error *error)
{
	uint64_t magic = cursor_u64(cursor);

	cursor->swapped = !is_magic(magic);
	if (cursor->swapped)
		magic = __builtin_bswap64(magic);
	if (!is_magic(magic))
		return fail_as(error, ERROR_CORRUPT, "no raw profile begins at byte %" PRIu64,
			       offset);

	const uint64_t word = cursor_u64(cursor);
	const uint32_t version = (uint32_t)word;
	const char *const variant = llvm_refused_variant(word);

	if (version < OLDEST_RAW_VERSION || version > NEWEST_RAW_VERSION)
		return fail_as(error, ERROR_UNSUPPORTED,
			       "the raw profile is of version %" PRIu32
			       "; versions %d to %d (LLVM 14 to 23) are read",
			       version, OLDEST_RAW_VERSION, NEWEST_RAW_VERSION);
	if (variant)
		return fail_as(error, ERROR_UNSUPPORTED, "the raw profile is made for %s", variant);
	*format = (struct raw_format){ (uint8_t)version, magic == RAW_MAGIC_64 ? 8 : 4,
				       word & VARIANT_BYTE_COUNTERS ? 1 : 8, cursor->swapped };
	return true;
}

/* The header's addresses are skipped: the module's sections have them too. */
static struct header read_header(struct cursor *cursor, uint32_t version)
{
	struct header header = { 0 };

	header.ids = cursor_u64(cursor);
	header.record_count = cursor_u64(cursor);
	header.before_counters = cursor_u64(cursor);
	header.counter_count = cursor_u64(cursor);
	header.after_counters = cursor_u64(cursor);
	if (version >= 9) {
		header.bitmap = cursor_u64(cursor);
		header.after_bitmap = cursor_u64(cursor);
	}
	if (version >= 11) {
		header.uniform_count = cursor_u64(cursor);
		header.after_uniform = cursor_u64(cursor);
		cursor_take(cursor, 8);
	}
	header.names = cursor_u64(cursor);
	cursor_take(cursor, version >= 9 ? 24 : 16);
	if (version >= 10) {
		header.vtable_count = cursor_u64(cursor);
		header.vtable_names = cursor_u64(cursor);
	}
	cursor_take(cursor, 8); /* the last kind of value */
	return header;
}

/* Returns the next part, and moves *end past it. That saturates, so one check covers all parts. */
static struct file_part next_part(uint64_t *end, uint64_t count, uint64_t item_size)
{
	const struct file_part part = { *end, count > UINT64_MAX / item_size ? UINT64_MAX
									     : count * item_size };

	*end = add_saturating(*end, part.size);
	return part;
}

static bool read_id(struct raw_profile *profile, struct binary *file, struct file_part ids)
{
	char bytes[8 + LONGEST_BUILD_ID];
	const struct file_part first = { ids.offset, smaller_of(ids.size, sizeof(bytes)) };
	struct cursor cursor = { bytes, (size_t)first.size, profile->format.swapped, false };

	if (ids.size == 0)
		return true;
	binary_read(file, first, bytes);

	const uint64_t size = cursor_u64(&cursor);

	profile->id = build_id_of(cursor_take(&cursor, smaller_of(size, LONGEST_BUILD_ID)));
	return !cursor.failed && ids.size % 8 == 0 && size <= ids.size - 8;
}

bool raw_open(struct raw_profile *profile, struct binary *file, uint64_t offset,
	      struct error *error)
{
	char bytes[LONGEST_HEADER];
	const size_t size = smaller_of(subtract_saturating(file->size, offset), sizeof(bytes));
	struct cursor cursor = cursor_over((struct span){ bytes, size });

	memset(profile, 0, sizeof(*profile));
	if (size < 16 || !binary_read(file, (struct file_part){ offset, size }, bytes))
		return fail_cut(file, offset, error);
	if (!read_format(&profile->format, &cursor, offset, error))
		return false;

	const struct raw_format format = profile->format;
	const struct header header = read_header(&cursor, format.version);
	uint64_t end = offset + size - cursor.left;
	const struct file_part ids = next_part(&end, header.ids, 1);

	profile->record_count = header.record_count;
	profile->records = next_part(&end, header.record_count, raw_record_size(format));
	next_part(&end, header.before_counters, 1);
	profile->counters = next_part(&end, header.counter_count, format.counter_size);
	next_part(&end, header.after_counters, 1);
	profile->bitmap = next_part(&end, header.bitmap, 1);
	next_part(&end, header.after_bitmap, 1);
	next_part(&end, header.uniform_count, 8);
	next_part(&end, header.after_uniform, 1);
	profile->names = next_part(&end, header.names, 1);
	next_part(&end, padding_to_8(header.names), 1);
	next_part(&end, header.vtable_count, format.pointer_size == 8 ? 24 : 16);
	next_part(&end, header.vtable_names, 1);
	next_part(&end, padding_to_8(header.vtable_names), 1);
	profile->end = end;

	if (cursor.failed || end > file->size)
		return fail_cut(file, offset, error);
	if (header.uniform_count > 0)
		return fail_as(error, ERROR_UNSUPPORTED, "the raw profile is from a GPU");
	return read_id(profile, file, ids) ||
	       fail_as(error, ERROR_CORRUPT, "the build id at byte %" PRIu64 " is damaged",
		       ids.offset);
}

/* Zeros may follow a profile, and so may a block of value data for each record. */
uint64_t raw_next(const struct raw_profile *profile, struct binary *file, struct buffer *window)
{
	struct part_reader rest =
		part_open(file, (struct file_part){ profile->end, file->size - profile->end },
			  profile->format.swapped, window);

	for (uint64_t blocks = 0; rest.left > 0;) {
		struct cursor word = part_peek(&rest, 8);
		const size_t available = word.left;
		const bool is_zero = memcmp(word.at, &(uint64_t){ 0 }, available) == 0;
		const uint32_t size = cursor_u32(&word);
		const uint32_t kinds = cursor_u32(&word);

		if (is_zero)
			part_skip(&rest, available);
		else if (size > 0 && size % 8 == 0 && size <= rest.left && kinds <= 3 &&
			 blocks++ < profile->record_count)
			part_skip(&rest, size);
		else
			break;
	}
	return rest.offset;
}

uint64_t raw_total_count(const struct raw_profile *profile, struct binary *file,
			 struct buffer *window)
{
	const uint8_t size = profile->format.counter_size;
	struct part_reader counters =
		part_open(file, profile->counters, profile->format.swapped, window);
	uint64_t total = 0;

	while (counters.left > 0) {
		struct cursor counter = part_take(&counters, size);

		total += size == 1 ? counter.left > 0 && *counter.at == 0 : cursor_u64(&counter);
	}
	return total;
}

static uint32_t pointers_in_record(struct raw_format format)
{
	return 3U + (format.version >= 9) + (format.version >= 11);
}

uint32_t raw_record_size(struct raw_format format)
{
	const uint32_t size = 16 + pointers_in_record(format) * format.pointer_size +
			      (format.version >= 9 ? 16 : 8);

	return size + (uint32_t)padding_to_8(size);
}

static uint64_t read_pointer(struct cursor *cursor, struct raw_format format)
{
	return format.pointer_size == 8 ? cursor_u64(cursor) : cursor_u32(cursor);
}

struct raw_record raw_record_read(struct cursor *cursor, struct raw_format format)
{
	struct cursor fields = cursor_split(cursor, raw_record_size(format));
	struct raw_record record = { 0 };

	record.name_hash = cursor_u64(&fields);
	record.flow_hash = cursor_u64(&fields);
	record.counters = read_pointer(&fields, format);
	if (format.version >= 11)
		read_pointer(&fields, format); /* uniform counters */
	if (format.version >= 9)
		record.bitmap = read_pointer(&fields, format);
	cursor_take(&fields, 2 * (uint64_t)format.pointer_size); /* the function and its values */
	record.counter_count = cursor_u32(&fields);
	if (format.version >= 9) {
		cursor_take(&fields, format.version >= 10 ? 8 : 4); /* the sites of values */
		record.bitmap_size = cursor_u32(&fields);
	}
	return record;
}

uint64_t hash_part(uint64_t hash, struct binary *file, struct file_part part, struct buffer *window)
{
	for (struct part_reader reader = part_open(file, part, false, window); reader.left > 0;) {
		const struct cursor bytes =
			part_take(&reader, smaller_of(reader.left, HASHED_AT_ONCE));

		hash = hash_combine(hash, hash_bytes((struct span){ bytes.at, bytes.left }));
	}
	return hash;
}

uint64_t raw_fingerprint(struct binary *file, struct file_part records, struct file_part names,
			 struct buffer *window)
{
	return hash_part(hash_part(0, file, records, window), file, names, window);
}

uint64_t raw_shape(struct binary *file, struct file_part records, struct file_part counters,
		   struct file_part names, struct buffer *window)
{
	return hash_part(hash_combine(records.size + padding_to_8(records.size), counters.size),
			 file, names, window);
}

bool raw_has_only_main(const struct raw_profile *profile, struct binary *file,
		       struct buffer *window)
{
	static const uint64_t hash_of_main = UINT64_C(0xdb956436e78dd5fa);

	if (profile->record_count != 1)
		return false;

	struct part_reader records =
		part_open(file, profile->records, profile->format.swapped, window);
	struct cursor name = part_take(&records, sizeof(uint64_t));

	return cursor_u64(&name) == hash_of_main;
}
