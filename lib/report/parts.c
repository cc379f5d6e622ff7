#include "report/parts.h"

#include "base/cursor.h"

struct part_header {
	struct extent text;
	uint64_t note_size;
};

size_t part_begin(struct buffer *note)
{
	const struct part_header header = { 0 };

	buffer_add_object(note, header);
	return note->size - sizeof(header);
}

void part_end(struct buffer *note, size_t start, struct extent text)
{
	const struct part_header header = { text, note->size - start - sizeof(header) };

	memcpy(note->data + start, &header, sizeof(header));
}

struct entry_part part_of(const struct index_entry *entry, uint32_t number)
{
	struct cursor rest = cursor_over(entry->note);

	for (;; number--) {
		struct part_header header;

		cursor_copy_object(&rest, header);

		const struct span note = cursor_take(&rest, header.note_size);

		if (number == 0)
			return (struct entry_part){ header.text, note };
	}
}
