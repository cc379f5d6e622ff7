#include "gcov/stream.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "gcov/pairing.h"
#include "gcov/record.h"

#define MAGIC_NAME UINT32_C(0x6763666e)

enum { WORD = sizeof(uint32_t), COUNTS_HEADER = 4 * WORD };

struct splitter {
	FILE *input;
	uint64_t size;
	uint64_t offset;
	bool swapped;
	bool is_cut;
};

/* `to` may be NULL. It gets zeros past the end. */
static void take(struct splitter *splitter, void *to, uint64_t size)
{
	splitter->is_cut |= size > splitter->size - splitter->offset;
	if (!splitter->is_cut)
		splitter->is_cut = to ? fread(to, 1, (size_t)size, splitter->input) != size
				      : fseeko(splitter->input, (off_t)size, SEEK_CUR) != 0;
	if (!splitter->is_cut)
		splitter->offset += size;
	else if (to)
		memset(to, 0, (size_t)size);
}

static uint32_t take_word(struct splitter *splitter)
{
	uint32_t word;

	take(splitter, &word, sizeof(word));
	return splitter->swapped ? __builtin_bswap32(word) : word;
}

static bool is_magic(uint32_t word)
{
	return word == MAGIC_NAME || word == __builtin_bswap32(MAGIC_NAME);
}

bool is_stream_file(const char *path)
{
	struct stat status;
	uint32_t word = 0;
	const int fd = stat(path, &status) == 0 && S_ISREG(status.st_mode)
			       ? open(path, O_RDONLY | O_CLOEXEC)
			       : -1;

	if (fd < 0)
		return false;

	const bool is_stream = file_read_at(fd, &word, sizeof(word), 0) && is_magic(word);

	close(fd);
	return is_stream;
}

/* Returns NULL if there is no sound one. GCC 13 brought the format, so lengths are in bytes. */
static const char *take_name(struct splitter *splitter, struct arena *arena)
{
	char name[PATH_MAX];

	splitter->swapped = false;

	const uint32_t magic = take_word(splitter);

	splitter->swapped = magic != MAGIC_NAME;
	take_word(splitter); /* the version, which the counts repeat */

	const uint32_t size = take_word(splitter);

	if (!is_magic(magic) || size == 0 || size > sizeof(name))
		return NULL;
	take(splitter, name, size);
	return name[size - 1] == '\0' && span_ends_with(span_of(name), SPAN(COUNTS_SUFFIX))
		       ? arena_copy(arena, span_of(name)).data
		       : NULL;
}

/* What the records hold is left to the reader of counts. */
static void skip_records(struct splitter *splitter)
{
	for (uint32_t tag; (tag = take_word(splitter)) != TAG_END;) {
		const uint32_t size = take_word(splitter);

		take(splitter, NULL, size > INT32_MAX && is_counter_tag(tag) ? 0 : size);
	}
}

bool stream_split(FILE *input, const struct file_entry *whole, file_list *files,
		  struct arena *arena, struct error *error)
{
	struct splitter splitter = { input, whole->identity.state.size, .offset = 0 };

	while (splitter.offset < splitter.size) {
		const uint64_t start = splitter.offset;
		struct file_entry file = { .path = take_name(&splitter, arena),
					   .head_size = FILE_HEAD_SIZE,
					   .named = true };
		struct file_slice *const slice = arena_array(arena, struct file_slice, 1);

		if (!file.path && !splitter.is_cut)
			return fail_as(error, ERROR_CORRUPT,
				       "byte %" PRIu64
				       ": no name of a counts file begins here in the stream",
				       start);
		*slice = (struct file_slice){ whole->path, splitter.offset, whole->identity.state };
		take(&splitter, file.head, FILE_HEAD_SIZE);
		take(&splitter, NULL, COUNTS_HEADER - FILE_HEAD_SIZE);
		skip_records(&splitter);
		if (splitter.is_cut)
			return fail_as(
				error, ERROR_TRUNCATED,
				"the stream ends early, within the counts that begin at byte %" PRIu64,
				start);
		file.identity.state = (struct file_state){ splitter.offset - slice->offset,
							   slice->state.modified };
		file.slice = slice;
		*vector_push(files) = file;
	}
	return true;
}
