#include "llvm/names.h"

#include <inttypes.h>

#include "base/hash.h"

#define SEPARATOR '\1'

static void add_names(struct name_table *table, struct span names, struct name_slice slice)
{
	while (names.size > 0) {
		const struct span name = span_cut(&names, SEPARATOR);
		const uint64_t hash = llvm_hash(name);

		if (!slice_has(slice, hash))
			continue;

		void **const place = table_enter(&table->names, &table->arena, hash, NULL, NULL);

		if (!*place) {
			struct span *const kept = *place =
				arena_array(&table->arena, struct span, 1);

			*kept = arena_copy(&table->arena, name);
		}
	}
}

static bool read_chunk(struct name_table *table, struct part_reader *section,
		       struct name_slice slice)
{
	struct cursor head = part_peek(section, 2 * (uint64_t)LONGEST_LEB128);
	const size_t available = head.left;

	if (available > 0 && *head.at == 0) { /* padding */
		part_skip(section, 1);
		return true;
	}

	const uint64_t plain_size = cursor_leb128(&head);
	const uint64_t packed_size = cursor_leb128(&head);

	part_skip(section, available - head.left);

	const struct cursor body = part_take(section, packed_size ? packed_size : plain_size);
	const struct span bytes = { body.at, body.left };
	const uint64_t key =
		hash_combine(hash_bytes(bytes) + plain_size, hash_bytes(SPAN_OF_OBJECT(slice)));

	if (head.failed || section->failed)
		return false;
	if (table_find(&table->chunks, key, NULL, NULL))
		return true;
	if (packed_size && !llvm_inflate(bytes, plain_size, &table->plain))
		return false;
	add_names(table, packed_size ? buffer_span(&table->plain) : bytes, slice);
	*table_enter(&table->chunks, &table->arena, key, NULL, NULL) = table;
	return true;
}

bool names_read(struct name_table *table, struct part_reader section, struct name_slice slice,
		struct error *error)
{
	while (section.left > 0) {
		const uint64_t offset = section.offset;

		if (!read_chunk(table, &section, slice))
			return fail_as(error, ERROR_CORRUPT,
				       "the names of functions at byte %" PRIu64 " are damaged",
				       offset);
	}
	return true;
}

void names_free(struct name_table *table)
{
	arena_free(&table->arena);
	buffer_free(&table->plain);
	*table = (struct name_table){ 0 };
}
