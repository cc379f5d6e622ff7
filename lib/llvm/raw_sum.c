#include "llvm/raw_sum.h"

#include <inttypes.h>

/* The raw version that LLVM 18 writes. */
enum { RAW_VERSION_OF_18 = 9 };

/* The linker can point the records of a weak function at the same counters. More sharing than this
 * is damage, and would cost time out of proportion to the file. */
enum { MOST_SHARING = 4 };

enum { RECORDS_AT_ONCE = 1024 };

static void append_part(struct buffer *buffer, struct binary *file, struct file_part part)
{
	if (part.size > FILE_SIZE_LIMIT)
		memory_exhausted();
	binary_read(file, part, buffer_reserve(buffer, (size_t)part.size));
	buffer->size += (size_t)part.size;
}

void raw_sum_begin(struct raw_sum *sum, const struct module *module, struct binary *file,
		   struct name_slice slice)
{
	count_table_reset(&sum->counts);
	sum->has_layout = false;
	sum->module = module;
	sum->slice = slice;
	sum->records.size = sum->correlated_records.size = 0;
	append_part(&sum->records, file, module->sections[SECTION_RECORDS]);
	append_part(&sum->correlated_records, file, module->sections[SECTION_CORRELATED_RECORDS]);

	/* On 32-bit x86, clang 14 to 18 do not pad the last record. */
	while (sum->records.size % 8 != 0)
		buffer_add_char(&sum->records, 0);
}

static struct cursor cursor_of(struct span bytes, struct raw_format format)
{
	struct cursor cursor = cursor_over(bytes);

	cursor.swapped = format.swapped;
	return cursor;
}

/* The loader and the runtime may fill in pointers that are of no concern here. */
static bool same_functions(struct cursor ours, struct cursor theirs, struct raw_format format)
{
	if (memcmp(ours.at, theirs.at, theirs.left) == 0)
		return true;
	while (theirs.left > 0) {
		const struct raw_record a = raw_record_read(&ours, format);
		const struct raw_record b = raw_record_read(&theirs, format);

		if (memcmp(&a, &b, sizeof(a)) != 0)
			return false;
	}
	return true;
}

static bool has_the_records(const struct raw_sum *sum, const struct raw_profile *profile,
			    struct binary *file, struct buffer *window)
{
	const struct raw_format format = profile->format;
	struct part_reader theirs = part_open(file, profile->records, format.swapped, window);
	struct cursor ours = cursor_of(buffer_span(&sum->records), format);

	if (theirs.left != ours.left)
		return false;
	while (theirs.left > 0) {
		const uint64_t size = smaller_of(theirs.left, (uint64_t)RECORDS_AT_ONCE *
								      raw_record_size(format));

		if (!same_functions(cursor_split(&ours, size), part_take(&theirs, size), format))
			return false;
	}
	return !theirs.failed;
}

/* Where in a section a record's pointer leads. It is relative to `origin`. */
static uint64_t offset_in(const struct raw_sum *sum, enum section_kind kind, uint64_t origin,
			  uint64_t pointer)
{
	const uint64_t offset = origin + pointer - sum->module->addresses[kind];

	return sum->format.pointer_size == 8 ? offset : (uint32_t)offset;
}

/* A record's pointers are relative to the record, unless the module alone has it. */
static bool add_records(struct raw_sum *sum, const struct buffer *records, bool are_relative)
{
	const struct raw_format format = sum->format;
	struct cursor cursor = cursor_of(buffer_span(records), format);
	uint64_t claimed = 0;

	while (cursor.left > 0) {
		const uint64_t origin = are_relative ? sum->module->addresses[SECTION_RECORDS] +
							       records->size - cursor.left
						     : 0;
		const struct raw_record record = raw_record_read(&cursor, format);
		const uint64_t first = offset_in(sum, SECTION_COUNTERS, origin, record.counters) /
				       format.counter_size;
		const uint64_t bits = offset_in(sum, SECTION_BITMAP, origin, record.bitmap);

		claimed += (uint64_t)record.counter_count + record.bitmap_size;
		if (cursor.failed || record.counter_count == 0 ||
		    add_saturating(first, record.counter_count) > sum->counter_count ||
		    (record.bitmap_size > 0 &&
		     add_saturating(bits, record.bitmap_size) > sum->bitmap_size) ||
		    claimed > MOST_SHARING * ((uint64_t)sum->counter_count + sum->bitmap_size))
			return false;
		if (slice_has(sum->slice, record.name_hash))
			count_table_add(
				&sum->counts, record.name_hash,
				(struct profile_counts){
					record.flow_hash, sum->counters + first,
					record.counter_count,
					.bitmap = { sum->bitmap + (record.bitmap_size ? bits : 0),
						    record.bitmap_size } });
	}
	return true;
}

static bool make_layout(struct raw_sum *sum, const struct raw_profile *profile)
{
	struct arena *const arena = &sum->counts.arena;

	count_table_reset(&sum->counts);
	sum->counts.is_of_llvm_18 = profile->format.version == RAW_VERSION_OF_18;
	sum->format = profile->format;
	sum->counter_count = (size_t)profile->counters.size / profile->format.counter_size;
	sum->counters = arena_zeroed(arena, uint64_t, sum->counter_count);
	sum->bitmap_size = (size_t)profile->bitmap.size;
	sum->bitmap = arena_zalloc(arena, sum->bitmap_size);
	table_reserve(&sum->counts.by_name, arena,
		      (size_t)profile->record_count / sum->slice.parts / sum->slice.shards);
	return sum->has_layout = add_records(sum, &sum->records, true) &&
				 add_records(sum, &sum->correlated_records, false);
}

/* Returns how the profile differs from its module, or NULL. */
static const char *find_misfit(const struct raw_sum *sum, const struct raw_profile *profile,
			       struct binary *file, struct buffer *window)
{
	const struct file_part *const sections = sum->module->sections;

	if (profile->counters.size != sections[SECTION_COUNTERS].size ||
	    profile->bitmap.size != sections[SECTION_BITMAP].size)
		return "number of counters";
	if (profile->format.pointer_size != sum->module->pointer_size ||
	    profile->format.swapped != sum->module->swapped ||
	    (sum->has_layout && memcmp(&profile->format, &sum->format, sizeof(sum->format)) != 0))
		return "format";
	return has_the_records(sum, profile, file, window) ? NULL : "list of functions";
}

static void add_staged(struct raw_sum *sum)
{
	const char *const bytes = sum->staged.data;
	const char *const bitmap = bytes + sum->counter_count * sum->format.counter_size;
	uint64_t *const counters = sum->counters;
	const size_t count = sum->counter_count;
	const bool swapped = sum->format.swapped;

	if (sum->format.counter_size == 1) { /* a byte is cleared when its code runs */
		for (size_t i = 0; i < count; i++)
			counters[i] += bytes[i] == 0;
	} else {
		for (size_t i = 0; i < count; i++) {
			uint64_t word;

			memcpy(&word, bytes + i * sizeof(word), sizeof(word));
			counters[i] += swapped ? __builtin_bswap64(word) : word;
		}
	}
	for (size_t i = 0; i < sum->bitmap_size; i++)
		sum->bitmap[i] = (char)(sum->bitmap[i] | bitmap[i]);
}

bool raw_sum_add(struct raw_sum *sum, struct binary *file, uint64_t offset, struct buffer *window,
		 struct error *error)
{
	struct raw_profile profile;

	if (!raw_open(&profile, file, offset, error))
		return false;
	if (sum->module->is_debug_file)
		return fail_as(
			error, ERROR_STALE,
			"its program has no mapping, but for a split file of debugging information; give the program as it was before it was stripped");
	if (profile.record_count == 0 && sum->records.size + sum->correlated_records.size == 0)
		return fail_as(error, ERROR_UNSUPPORTED,
			       "the raw profile is made for debug-info correlation");

	const char *const misfit = find_misfit(sum, &profile, file, window);

	if (misfit)
		return fail_as(error, ERROR_STALE,
			       "the profile at byte %" PRIu64 " has another %s than its program",
			       offset, misfit);
	sum->staged.size = 0;
	append_part(&sum->staged, file, profile.counters);
	append_part(&sum->staged, file, profile.bitmap);
	if (file->failure)
		return fail_as(error, ERROR_UNREADABLE, "%s", strerror(file->failure));
	if (!sum->has_layout && !make_layout(sum, &profile))
		return fail_as(error, ERROR_CORRUPT,
			       "in the profile at byte %" PRIu64
			       ", a function's counters lie outside the counters",
			       offset);
	add_staged(sum);
	return true;
}

void raw_sum_clear(struct raw_sum *sum)
{
	if (!sum->has_layout)
		return;
	memset(sum->counters, 0, sum->counter_count * sizeof(*sum->counters));
	memset(sum->bitmap, 0, sum->bitmap_size);
}

void raw_sum_free(struct raw_sum *sum)
{
	count_table_free(&sum->counts);
	buffer_free(&sum->records);
	buffer_free(&sum->correlated_records);
	buffer_free(&sum->staged);
}
