/* Reading LLVM's binary files, a part at a time.
 *
 * A program can be far larger than its coverage data, and a profile larger than a worker's memory,
 * so nothing reads a whole file. A part is checked against the size of the file before it sizes a
 * buffer. */
#ifndef COVFOLD_LLVM_BINARY_H
#define COVFOLD_LLVM_BINARY_H

#include "base/cursor.h"
#include "base/file.h"

#define HOST_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

struct binary {
	int fd;
	uint64_t size;
	uint64_t bytes_read;
	int failure; /* the errno of a read that failed, or 0 */
};

/* Fails with ERROR_CHANGED unless the file is as it was `found`, which may be zeros. */
bool binary_open(struct binary *file, const char *path, struct file_state found,
		 struct error *error);

/* Returns `ok`, unless a read has failed. That then replaces the error, which it has caused. */
bool binary_close(struct binary *file, bool ok, struct error *error);

struct file_part {
	uint64_t offset;
	uint64_t size;
};

static inline bool binary_holds(const struct binary *file, struct file_part part)
{
	return part.offset <= file->size && part.size <= file->size - part.offset;
}

/* Reads a small part. It fills `to` with zeros and returns false if the part is not there. */
bool binary_read(struct binary *file, struct file_part part, void *to);

/* Reads a part from front to back through a window. Failure is sticky, as with a cursor. */
struct part_reader {
	struct binary *file;
	struct buffer *window;
	uint64_t offset; /* of the next byte, in the file */
	uint64_t left;
	size_t used; /* of the window */
	bool swapped;
	bool failed;
};

struct part_reader part_open(struct binary *file, struct file_part part, bool swapped,
			     struct buffer *window);

/* Both return a cursor over the next `size` bytes, which is valid until the next call.
 * part_peek() does not move on, and is content with fewer bytes at the end of the part. */
struct cursor part_peek(struct part_reader *reader, uint64_t size);
struct cursor part_take(struct part_reader *reader, uint64_t size);

void part_skip(struct part_reader *reader, uint64_t size);

static inline uint64_t padding_to_8(uint64_t size)
{
	return -size & 7;
}

static inline uint64_t cursor_u64(struct cursor *cursor)
{
	uint64_t word;

	cursor_copy_object(cursor, word);
	return cursor->swapped ? __builtin_bswap64(word) : word;
}

enum { LONGEST_LEB128 = 10 };

/* An unsigned LEB128 number. One that needs more than 64 bits fails the cursor. */
static inline uint64_t cursor_leb128(struct cursor *cursor)
{
	uint64_t number = 0;

	for (uint32_t shift = 0; cursor->left > 0; shift += 7) {
		const uint8_t byte = (uint8_t)*cursor->at++;

		cursor->left--;
		if (UNLIKELY(shift == 63 && byte > 1))
			break;
		number |= (uint64_t)(byte & 0x7f) << shift;
		if (byte < 0x80)
			return number;
	}
	cursor->failed = true;
	cursor->left = 0;
	return 0;
}

/* The hash by which LLVM's records refer to a name or to a table of files. */
uint64_t llvm_hash(struct span bytes);

/* Replaces the contents of `plain` with the zlib stream in `packed`. Returns false unless that is
 * sound and holds `size` bytes. Memory grows with what the stream yields, not with `size`. */
bool llvm_inflate(struct span packed, uint64_t size, struct buffer *plain);

#endif
