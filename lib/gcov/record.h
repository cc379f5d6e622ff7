/* The framing that notes and counts files share: a header, then tagged records.
 * Errors give the byte offset and the cause; the caller adds the file's name. */
#ifndef COVFOLD_GCOV_RECORD_H
#define COVFOLD_GCOV_RECORD_H

#include "base/cursor.h"
#include "base/error.h"
#include "gcov/format.h"

#define MAGIC_NOTES UINT32_C(0x67636e6f)
#define MAGIC_COUNTS UINT32_C(0x67636461)

#define TAG_END UINT32_C(0)
#define TAG_FUNCTION UINT32_C(0x01000000)
#define TAG_BLOCKS UINT32_C(0x01410000)
#define TAG_ARCS UINT32_C(0x01430000)
#define TAG_LINES UINT32_C(0x01450000)
#define TAG_CONDITIONS UINT32_C(0x01470000)
#define TAG_ARC_COUNTERS UINT32_C(0x01a10000)
#define TAG_CONDITION_COUNTERS UINT32_C(0x01b10000)
#define TAG_OBJECT_SUMMARY UINT32_C(0xa1000000)
#define TAG_PROGRAM_SUMMARY UINT32_C(0xa3000000)

/* GCC's stamp when -frandom-seed asks for a reproducible build. */
#define STAMP_NONE UINT32_C(0xffffffff)

enum { COUNTER_SIZE = 8 };

struct record_file {
	struct cursor rest;
	size_t size; /* where `rest` ends */
	struct gcov_format format;
	uint32_t stamp;
};

struct record {
	struct cursor body;
	size_t offset;
	uint64_t zeros; /* the bytes of zero counters that a negative length stands for */
	uint32_t tag;
};

/* Reads the header as far as both kinds of file agree. */
bool record_file_open(struct record_file *file, struct span bytes, uint32_t magic,
		      struct error *error);

/* The stamp in the first 12 bytes of either kind of file. */
bool record_peek_stamp(struct span head, uint32_t *stamp);

static inline size_t record_file_offset(const struct record_file *file)
{
	return file->size - file->rest.left;
}

/* For a file that ends in the middle of `what`. */
void record_set_truncated(const struct record_file *file, const char *what, struct error *error);

void record_set_corrupt(size_t offset, struct error *error, const char *format, ...)
	__attribute__((cold, format(printf, 3, 4)));

#define fail_truncated(...) (record_set_truncated(__VA_ARGS__), false)
#define fail_corrupt(record, ...) (record_set_corrupt((record)->offset, __VA_ARGS__), false)

static inline bool is_counter_tag(uint32_t tag)
{
	return tag >= TAG_ARC_COUNTERS && tag < UINT32_C(0x02000000);
}

/* Steps over the next record, which must begin before the end of the file. TAG_END is one word.
 * `swapped` is that of the file: a caller that knows it at compile time saves a test a word. */
static ALWAYS_INLINE bool record_next(struct record_file *file, bool swapped, struct record *record,
				      struct error *error)
{
	struct cursor rest = { file->rest.at, file->rest.left, swapped, false };

	record->offset = record_file_offset(file);
	record->tag = cursor_u32(&rest);
	record->zeros = 0;

	uint32_t length = record->tag == TAG_END ? 0 : cursor_u32(&rest);

	if (length > INT32_MAX && is_counter_tag(record->tag)) {
		record->zeros = (uint64_t)(0 - length) * file->format.length_unit;
		length = 0;
	}
	record->body = cursor_split(&rest, (uint64_t)length * file->format.length_unit);
	if (rest.failed)
		return fail_as(error, ERROR_TRUNCATED,
			       "the file ends early, at byte %zu, inside the record at byte %zu",
			       file->size, record->offset);
	file->rest.at = rest.at;
	file->rest.left = rest.left;
	return true;
}

/* A string as it is stored, with its NUL and any padding. */
static inline struct span record_raw_string(struct cursor *cursor, const struct gcov_format *format)
{
	return cursor_take(cursor, (uint64_t)cursor_u32(cursor) * format->length_unit);
}

static inline struct span record_trim_string(struct span raw)
{
	return (struct span){ raw.data, strnlen(raw.data, raw.size) };
}

/* Low word first, in either byte order. */
static inline uint64_t record_counter(struct cursor *cursor)
{
	const uint64_t low = cursor_u32(cursor);

	return low | (uint64_t)cursor_u32(cursor) << 32;
}

#endif
