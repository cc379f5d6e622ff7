#include "llvm/binary.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

#ifdef HAVE_LIBMD
#include <md5.h>
#endif

/* A window of this size stays in the processor's cache. */
#define READ_AHEAD (64 * KIB)

bool binary_open(struct binary *file, const char *path, struct file_state found,
		 struct error *error)
{
	struct stat status;

	/* O_NONBLOCK keeps a FIFO from holding up the open. */
	*file = (struct binary){ .fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY) };
	if (file->fd < 0)
		return fail_as(error, ERROR_UNREADABLE, "%s", strerror(errno));
	if (fstat(file->fd, &status) != 0 || !S_ISREG(status.st_mode)) {
		error_set(error, ERROR_UNREADABLE, "not a regular file");
	} else if (file_check_unchanged(file->fd, found, error)) {
		file->size = (uint64_t)status.st_size;
		return true;
	}
	close(file->fd);
	return false;
}

bool binary_close(struct binary *file, bool ok, struct error *error)
{
	close(file->fd);
	return file->failure ? fail_as(error, ERROR_UNREADABLE, "%s", strerror(file->failure)) : ok;
}

bool binary_read(struct binary *file, struct file_part part, void *to)
{
	if (binary_holds(file, part)) {
		file->bytes_read += part.size;
		if (file_read_at(file->fd, to, (size_t)part.size, part.offset))
			return true;
		file->failure = errno;
	}
	memset(to, 0, (size_t)part.size);
	return false;
}

static void part_fail(struct part_reader *reader)
{
	reader->failed = true;
	reader->left = 0;
}

struct part_reader part_open(struct binary *file, struct file_part part, bool swapped,
			     struct buffer *window)
{
	struct part_reader reader = { file, window, part.offset, part.size, .swapped = swapped };

	window->size = 0;
	if (!binary_holds(file, part))
		part_fail(&reader);
	return reader;
}

/* Makes the window begin with the next `size` bytes, which the part has. */
static bool refill(struct part_reader *reader, size_t size)
{
	struct buffer *const window = reader->window;
	const size_t kept = window->size - reader->used;
	const size_t more = smaller_of(larger_of(size, READ_AHEAD), reader->left) - kept;

	if (kept > 0)
		memmove(window->data, window->data + reader->used, kept);
	window->size = kept;
	reader->used = 0;
	if (!binary_read(reader->file, (struct file_part){ reader->offset + kept, more },
			 buffer_reserve(window, more)))
		return false;
	window->size += more;
	return true;
}

struct cursor part_peek(struct part_reader *reader, uint64_t size)
{
	const struct buffer *const window = reader->window;

	size = smaller_of(size, reader->left);
	if (size > window->size - reader->used &&
	    (size > FILE_SIZE_LIMIT || !refill(reader, (size_t)size)))
		part_fail(reader);
	if (reader->left == 0)
		return (struct cursor){ "", 0, reader->swapped, reader->failed };
	return (struct cursor){ window->data + reader->used, (size_t)size, reader->swapped, false };
}

struct cursor part_take(struct part_reader *reader, uint64_t size)
{
	if (size > reader->left)
		part_fail(reader);

	const struct cursor cursor = part_peek(reader, size);

	part_skip(reader, size);
	return cursor;
}

void part_skip(struct part_reader *reader, uint64_t size)
{
	if (size > reader->left) {
		part_fail(reader);
		return;
	}
	reader->offset += size;
	reader->left -= size;
	reader->used += smaller_of(size, reader->window->size - reader->used);
}

#ifdef HAVE_LIBMD

uint64_t llvm_hash(struct span bytes)
{
	uint8_t digest[MD5_DIGEST_LENGTH];
	struct cursor first = { (const char *)digest, sizeof(digest), HOST_IS_BIG_ENDIAN, false };
	MD5_CTX context;

	MD5Init(&context);
	MD5Update(&context, (const uint8_t *)cursor_over(bytes).at, bytes.size);
	MD5Final(digest, &context);
	return cursor_u64(&first);
}

#else

uint64_t llvm_hash(struct span bytes)
{
	(void)bytes;
	abort(); /* module_open() refuses every module */
}

#endif

bool llvm_inflate(struct span packed, uint64_t size, struct buffer *plain)
{
	z_stream stream = { .next_in = (const Bytef *)packed.data, .avail_in = (uInt)packed.size };
	int status = Z_OK;

	plain->size = 0;
	if (size > FILE_SIZE_LIMIT)
		return false;
	if (inflateInit(&stream) != Z_OK)
		memory_exhausted();
	while (status == Z_OK && plain->size <= size) {
		const size_t room = smaller_of(size - plain->size + 1, plain->size + MIB);

		stream.next_out = (Bytef *)buffer_reserve(plain, room);
		stream.avail_out = (uInt)room;
		status = inflate(&stream, Z_NO_FLUSH);
		plain->size += room - stream.avail_out;
	}
	inflateEnd(&stream);
	if (status == Z_MEM_ERROR)
		memory_exhausted();
	return status == Z_STREAM_END && plain->size == size;
}
