#include "tracefile/decoder.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <sys/resource.h>
#include <unistd.h>

#define ZLIB_CONST
#include <zlib.h>

#include "profile/trace.h"

/* Small enough for the text to be still in the cache when it is parsed. */
#define STEP (128 * KIB)

#define GZIP_MAGIC SPAN("\x1f\x8b")
#define UTF16_LITTLE SPAN("\xff\xfe")
#define UTF16_BIG SPAN("\xfe\xff")

struct decoder {
	int fd;
	bool owns_fd;
	struct file_state found;
	uint64_t offset;
	uint64_t left;

	bool is_gzip;
	bool in_member;
	z_stream stream;
	struct buffer packed;

	bool sniffed; /* for UTF-16, as Windows PowerShell writes with `>` */
	bool is_wide;
	iconv_t converter;
	struct buffer wide;
};

static bool is_utf16(struct span bytes)
{
	return span_starts_with(bytes, UTF16_LITTLE) || span_starts_with(bytes, UTF16_BIG);
}

bool decoder_is_plain(struct span first_bytes)
{
	return !span_starts_with(first_bytes, GZIP_MAGIC) && !is_utf16(first_bytes);
}

bool decoder_finds_plain(const struct input_place *place)
{
	struct file_entry file = { 0 };

	if (place->fd < 0)
		file_read_head(AT_FDCWD, place->path, &file);
	else if (file_read_at((int)place->fd, file.head, sizeof(file.head), place->offset))
		file.head_size = sizeof(file.head);

	return file.head_size > 0 && decoder_is_plain((struct span){ file.head, file.head_size });
}

struct decoder *decoder_open(const struct input_place *place, uint64_t start, struct error *error)
{
	const int fd = place->fd >= 0 ? (int)place->fd
				      : open(place->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	char magic[2] = { 0 };

	if (fd < 0) {
		error_set(error, ERROR_UNREADABLE, "%s", strerror(errno));
		return NULL;
	}
	if (start == 0 && place->size >= sizeof(magic) &&
	    pread(fd, magic, sizeof(magic), (off_t)place->offset) < 0) {
		error_set(error, ERROR_UNREADABLE, "%s", strerror(errno));
		if (place->fd < 0)
			close(fd);
		return NULL;
	}

	struct decoder *const decoder = memory_new(1, sizeof(*decoder));

	decoder->fd = fd;
	decoder->owns_fd = place->fd < 0;
	decoder->found = place->found;
	decoder->offset = place->offset + start;
	decoder->left = place->size - start;
	decoder->sniffed = start > 0;
	decoder->is_gzip = span_equal(SPAN_OF_OBJECT(magic), GZIP_MAGIC);
	if (decoder->is_gzip && inflateInit2(&decoder->stream, MAX_WBITS + 16) != Z_OK)
		memory_exhausted();
	return decoder;
}

static bool read_bytes(struct decoder *decoder, struct buffer *to, bool *ended, struct error *error)
{
	const size_t room = smaller_of(STEP, decoder->left);
	ssize_t size;

	trace_begin(STEP_READ);
	do
		size = pread(decoder->fd, buffer_reserve(to, room), room, (off_t)decoder->offset);
	while (size < 0 && errno == EINTR);

	const int cause = errno;

	trace_end();
	if (size < 0)
		return fail_as(error, ERROR_UNREADABLE, "%s", strerror(cause));
	trace_add(FIGURE_BYTES, (uint64_t)size);
	/* After every read, so that nothing from a newer file is ever folded. */
	if (!file_check_unchanged(decoder->fd, decoder->found, error))
		return false;
	to->size += (size_t)size;
	decoder->offset += (uint64_t)size;
	decoder->left -= (uint64_t)size;
	*ended = size == 0;
	return true;
}

static bool refill(struct decoder *decoder, bool *ended, struct error *error)
{
	decoder->packed.size = 0;
	if (!read_bytes(decoder, &decoder->packed, ended, error))
		return false;
	decoder->stream.next_in = (const Bytef *)decoder->packed.data;
	decoder->stream.avail_in = (uInt)decoder->packed.size;
	if (*ended && decoder->in_member)
		return fail_as(error, ERROR_TRUNCATED, "the gzip data ends early");
	return true;
}

/* Members may follow one another, as cat leaves them, and zeros may follow the last. */
static bool inflate_bytes(struct decoder *decoder, struct buffer *to, bool *ended,
			  struct error *error)
{
	z_stream *const stream = &decoder->stream;

	/* While output is held back, the member's trailer is still among the input. */
	if (stream->avail_in == 0 && !refill(decoder, ended, error))
		return false;
	for (; !decoder->in_member && stream->avail_in > 0 && !*stream->next_in; stream->avail_in--)
		stream->next_in++;
	if (stream->avail_in == 0)
		return true;
	stream->next_out = (Bytef *)buffer_reserve(to, STEP);
	stream->avail_out = STEP;

	const int result = inflate(stream, Z_NO_FLUSH);

	to->size += STEP - stream->avail_out;
	decoder->in_member = result != Z_STREAM_END;
	if (result == Z_MEM_ERROR)
		memory_exhausted();
	if (result == Z_STREAM_END)
		inflateReset(stream);
	else if (result != Z_OK)
		return fail_as(error, ERROR_CORRUPT, "the gzip data is corrupt: %s",
			       stream->msg ? stream->msg : "no progress");
	return true;
}

/* Keeps what is only the first part of a character. */
static bool narrow(struct decoder *decoder, struct buffer *text, bool ended, struct error *error)
{
	struct buffer *const wide = &decoder->wide;
	size_t room = 2 * wide->size;
	char *out = buffer_reserve(text, room);
	char *in = wide->data;

	if (iconv(decoder->converter, &in, &wide->size, &out, &room) == (size_t)-1 &&
	    errno != EINVAL)
		return fail_as(error, ERROR_CORRUPT, "the text is not valid UTF-16");
	memmove(wide->data, in, wide->size);
	text->size = (size_t)(out - text->data);
	if (ended && wide->size > 0)
		return fail_as(error, ERROR_TRUNCATED, "the file ends early, inside a character");
	return true;
}

static bool start_narrowing(struct decoder *decoder, struct span bytes, struct error *error)
{
	decoder->converter = iconv_open(
		"UTF-8", span_starts_with(bytes, UTF16_LITTLE) ? "UTF-16LE" : "UTF-16BE");
	if ((intptr_t)decoder->converter == -1)
		return fail_as(error, ERROR_UNREADABLE, "this system cannot convert UTF-16");
	decoder->is_wide = true;
	buffer_add(&decoder->wide, bytes);
	return true;
}

bool decoder_read(struct decoder *decoder, struct buffer *text, bool *ended, struct error *error)
{
	struct buffer *const to = decoder->is_wide ? &decoder->wide : text;
	const size_t before = text->size;

	*ended = false;
	if (!(decoder->is_gzip ? inflate_bytes : read_bytes)(decoder, to, ended, error))
		return false;
	if (!decoder->sniffed && text->size > before) {
		const struct span first = span_after(buffer_span(text), before);

		decoder->sniffed = true;
		if (is_utf16(first)) {
			text->size = before;
			if (!start_narrowing(decoder, first, error))
				return false;
		}
	}
	return !decoder->is_wide || narrow(decoder, text, *ended, error);
}

void decoder_close(struct decoder *decoder)
{
	if (!decoder)
		return;
	if (decoder->owns_fd)
		close(decoder->fd);
	if (decoder->is_gzip)
		inflateEnd(&decoder->stream);
	if (decoder->is_wide)
		iconv_close(decoder->converter);
	buffer_free(&decoder->packed);
	buffer_free(&decoder->wide);
	memory_free(decoder);
}

bool decoder_is_verbatim(const struct decoder *decoder)
{
	return !decoder->is_gzip && !decoder->is_wide;
}

void open_inputs_close(struct open_inputs *inputs)
{
	for (size_t i = 0; i < COUNT_OF(inputs->slots); i++)
		if (inputs->slots[i].number)
			close(inputs->slots[i].fd);
	*inputs = (struct open_inputs){ 0 };
}

/* Returns -1, with errno set, on failure. */
static int open_input(struct open_inputs *inputs, uint32_t number, const char *path)
{
	struct open_input *const slot = &inputs->slots[number % COUNT_OF(inputs->slots)];
	struct rlimit limit;

	if (slot->number == number + 1)
		return slot->fd;
	if (slot->number)
		close(slot->fd);
	slot->number = 0;

	/* Under a low limit, the descriptors are needed for sources and pages. */
	if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur < 8 * COUNT_OF(inputs->slots))
		open_inputs_close(inputs);
	slot->fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	slot->number = slot->fd < 0 ? 0 : number + 1;
	return slot->fd;
}

bool open_inputs_read(struct open_inputs *inputs, uint32_t number, const struct input_place *place,
		      uint64_t offset, uint64_t size, struct buffer *text, struct error *error)
{
	const int fd = place->fd >= 0 ? (int)place->fd : open_input(inputs, number, place->path);

	text->size = 0;
	if (fd < 0)
		return fail_as(error, ERROR_UNREADABLE, "%s", strerror(errno));

	char *const room = buffer_reserve(text, array_size(size + TEXT_PADDING, 1));
	const bool was_read = file_read_at(fd, room, (size_t)size, place->offset + offset);
	const int cause = errno;

	if (!file_check_unchanged(fd, place->found, error))
		return false;
	if (!was_read)
		return fail_as(error, ERROR_UNREADABLE, "%s", strerror(cause));
	text->size = (size_t)size;
	memset(room + size, 0, TEXT_PADDING);
	return true;
}
