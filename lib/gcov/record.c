#include "gcov/record.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

/* Reads the magic word and learns the byte order from it. */
static uint32_t read_magic(struct cursor *cursor)
{
	const uint32_t word = cursor_u32(cursor);
	const uint32_t swapped = __builtin_bswap32(word);

	cursor->swapped = swapped == MAGIC_NOTES || swapped == MAGIC_COUNTS;
	return cursor->swapped ? swapped : word;
}

bool record_file_open(struct record_file *file, struct span bytes, uint32_t magic,
		      struct error *error)
{
	*file = (struct record_file){ .rest = cursor_over(bytes), .size = bytes.size };
	if (bytes.size == 0)
		return fail_as(error, ERROR_TRUNCATED, "the file is empty, so it ends early");
	if (read_magic(&file->rest) != magic && !file->rest.failed)
		return fail_as(error, ERROR_CORRUPT, "byte 0: not a %s file: wrong magic number",
			       magic == MAGIC_NOTES ? ".gcno" : ".gcda");

	const uint32_t version = cursor_u32(&file->rest);

	file->format = format_of_version(version);
	file->stamp = cursor_u32(&file->rest);
	if (file->format.header_checksum)
		cursor_u32(&file->rest); /* 0 in notes, so there is nothing to compare */
	if (file->rest.failed)
		return fail_truncated(file, "its header", error);
	if (file->format.major == 0)
		return fail_as(error, ERROR_CORRUPT, "byte 4: 0x%08" PRIx32 " is no version number",
			       version);
	if (file->format.too_old)
		return fail_as(error, ERROR_TOO_OLD,
			       "written in the format of GCC %" PRIu32 ".%" PRIu32,
			       file->format.major, file->format.minor);
	return true;
}

bool record_peek_stamp(struct span head, uint32_t *stamp)
{
	struct cursor cursor = cursor_over(head);
	const uint32_t magic = read_magic(&cursor);

	cursor_u32(&cursor);
	*stamp = cursor_u32(&cursor);
	return !cursor.failed && (magic == MAGIC_NOTES || magic == MAGIC_COUNTS);
}

void record_set_truncated(const struct record_file *file, const char *what, struct error *error)
{
	error_set(error, ERROR_TRUNCATED, "the file ends early, at byte %zu, inside %s", file->size,
		  what);
}

void record_set_corrupt(size_t offset, struct error *error, const char *format, ...)
{
	char cause[sizeof(error->text) / 2];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(cause, sizeof(cause), format, arguments);
	va_end(arguments);
	error_set(error, ERROR_CORRUPT, "byte %zu: %s", offset, cause);
}
