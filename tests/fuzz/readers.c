#include "../support/fixtures.h"
#include "gcov/stream.h"
#include "targets.h"
#include "tracefile/decoder.h"

/* Whose header begins like `bytes`, past the magic word; or else the first. */
static const struct fixture *partner_of(struct span bytes)
{
	size_t count;
	const struct fixture *const fixtures = fixtures_load(&count);

	for (size_t i = 0; bytes.size >= 12 && i < count; i++)
		if (memcmp(bytes.data + 4, fixtures[i].notes.data + 4, 8) == 0)
			return &fixtures[i];
	return fixtures;
}

/* A bad unit adds nothing, not even half of its functions. */
static void require_all_or_nothing(const struct outcome *outcome)
{
	if (outcome->loss != PROBLEM_KINDS && outcome->tracefile.size > 0)
		abort();
}

void fuzz_notes(struct span bytes)
{
	const struct span counts = buffer_span(&partner_of(bytes)->counts);

	require_all_or_nothing(capture_bytes(bytes, NULL));
	require_all_or_nothing(capture_bytes(bytes, &counts));
}

void fuzz_counts(struct span bytes)
{
	require_all_or_nothing(capture_bytes(buffer_span(&partner_of(bytes)->notes), &bytes));
}

/* A sound file is the same in parts as whole, and what is written of it can be read again. */
void fuzz_tracefile(struct span bytes)
{
	struct buffer whole = { 0 };
	struct buffer other = { 0 };
	const bool sound = merge_bytes(bytes, 0, &whole) == 0;

	if (decoder_is_plain(bytes)) {
		merge_bytes(bytes, 7 + bytes.size / 3, &other);
		if (sound && !span_equal(buffer_span(&whole), buffer_span(&other)))
			abort();
	}
	if (sound && span_starts_with(buffer_span(&whole), SPAN("TN:")) &&
	    merge_bytes(buffer_span(&whole), 0, &other) > 0)
		abort();
	buffer_free(&whole);
	buffer_free(&other);
}

void fuzz_stream(struct span bytes)
{
	const struct file_entry whole = { .identity.state.size = bytes.size, .path = "" };
	FILE *const input = bytes.size > 0 ? fmemopen((void *)bytes.data, bytes.size, "r") : NULL;
	struct arena arena = { 0 };
	file_list files = { 0 };
	struct error error;

	if (!input)
		return;
	stream_split(input, &whole, &files, &arena, &error);
	for (size_t i = 0; i < files.count; i++) {
		const struct file_entry *const file = &files.items[i];

		if (file->slice->offset + file->identity.state.size > bytes.size)
			abort();
		fuzz_counts(span_first(span_after(bytes, (size_t)file->slice->offset),
				       file->identity.state.size));
	}
	vector_free(&files);
	arena_free(&arena);
	fclose(input);
}
