#include "llvm/file_tables.h"

#include <inttypes.h>

#include "base/path.h"

/* As they are stored. LLVM's own name for each is one higher. */
enum { OLDEST_MAPPING_VERSION = 5, NEWEST_MAPPING_VERSION = 6 };

enum { HEADER_SIZE = 16 };

static bool read_names(struct file_table *table, struct cursor blob, struct arena *arena,
		       struct buffer *plain)
{
	const uint64_t count = cursor_leb128(&blob);
	const uint64_t plain_size = cursor_leb128(&blob);
	const uint64_t packed_size = cursor_leb128(&blob);
	const struct span bytes = cursor_take(&blob, packed_size ? packed_size : plain_size);

	if (blob.failed || (packed_size && !llvm_inflate(bytes, plain_size, plain)))
		return false;

	struct cursor entries = cursor_over(packed_size ? buffer_span(plain) : bytes);

	if (count == 0 || count > entries.left)
		return false;

	struct span *const names = arena_array(arena, struct span, (size_t)count);
	struct span *const spellings = arena_array(arena, struct span, (size_t)count);

	for (size_t i = 0; i < count; i++) {
		spellings[i] = cursor_take(&entries, cursor_leb128(&entries));
		if (entries.failed || memchr(spellings[i].data, '\0', spellings[i].size))
			return false;
		names[i] = path_normalize(arena, spellings[i]);
	}
	table->directory = spellings[0];
	table->names = names + 1;
	table->spellings = spellings + 1;
	table->count = (size_t)count - 1;
	return entries.left == 0;
}

bool file_table_read(struct file_table *table, struct part_reader *section, struct arena *arena,
		     struct buffer *plain, struct error *error)
{
	const uint64_t offset = section->offset;
	struct cursor header = part_take(section, HEADER_SIZE);

	cursor_u32(&header);

	const uint32_t size = cursor_u32(&header);

	cursor_u32(&header);

	const uint32_t version = cursor_u32(&header);

	if (!header.failed &&
	    (version < OLDEST_MAPPING_VERSION || version > NEWEST_MAPPING_VERSION))
		return fail_as(error, ERROR_UNSUPPORTED,
			       "the coverage mapping is of version %" PRIu32
			       "; versions %d and %d (LLVM 14 to 23) are read",
			       version, OLDEST_MAPPING_VERSION, NEWEST_MAPPING_VERSION);

	const struct cursor blob = part_take(section, size);

	table->key = llvm_hash((struct span){ blob.at, blob.left });
	part_skip(section, smaller_of(padding_to_8(size), section->left));
	return (!section->failed && read_names(table, blob, arena, plain)) ||
	       fail_as(error, ERROR_CORRUPT,
		       "the table of source files at byte %" PRIu64 " is damaged", offset);
}
