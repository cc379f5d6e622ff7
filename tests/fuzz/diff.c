#include "analysis/impact.h"
#include "diff/reader.h"
#include "targets.h"

/* Lines outside the edits must map both ways. */
static void check_edits(struct line_map edits)
{
	for (size_t i = 0; i < edits.count; i++) {
		const uint32_t after = edits.items[i].new_first + edits.items[i].new_count;
		const uint32_t old = line_map_old_line(edits, after);

		if (old != 0 && line_map_new_line(edits, old) != after)
			abort();
	}
}

/* Describes the files and edits in `result`, or leaves it empty if the diff is refused. */
static void read_in_steps(struct span bytes, size_t step, struct buffer *result)
{
	struct diff diff = { .temporary_directory = "/tmp" };
	struct diff_reader *const reader = diff_reader_new(&diff, SPAN(""));
	problem_list problems = { 0 };
	struct arena arena = { 0 };
	struct error error;

	for (struct span rest = bytes;
	     rest.size > 0 && diff_reader_add(reader, span_first(rest, step));)
		rest = span_after(rest, smaller_of(step, rest.size));

	const bool is_sound = diff_reader_finish(reader, "diff", &problems);

	if (is_sound == (problems.count > 0) || !diff_close(&diff, &error))
		abort();
	for (size_t i = 0; is_sound && i < diff.files.count; i++) {
		const struct diff_file *const file = diff.files.items[i];
		struct line_map edits;
		struct span old_text;

		if (!diff_line_map(&diff, file, &arena, &edits, &error) ||
		    !diff_old_text(&diff, file, bytes, &arena, &old_text, &error))
			abort();
		check_edits(edits);
		buffer_add(result, file->path);
		buffer_add(result, (struct span){ (const char *)edits.items,
						  edits.count * sizeof(*edits.items) });
	}
	problems_free(&problems);
	arena_free(&arena);
	diff_free(&diff);
}

/* The result does not depend on how the bytes arrive. */
void fuzz_diff(struct span bytes)
{
	struct buffer whole = { 0 };
	struct buffer in_steps = { 0 };
	struct arena arena = { 0 };
	struct impact impact = { bytes.size % 2, .maps_lines = bytes.size % 3 > 0 };

	read_in_steps(bytes, SIZE_MAX, &whole);
	read_in_steps(bytes, 1 + bytes.size % 13, &in_steps);
	if (!span_equal(buffer_span(&whole), buffer_span(&in_steps)))
		abort();
	impact_of_texts(&(struct source_text){ bytes, .arena = &arena },
			&(struct source_text){ span_after(bytes, bytes.size / 8), .arena = &arena },
			(struct language){ .role = ROLE_UNIT }, &impact);
	impact_free(&impact);
	arena_free(&arena);
	buffer_free(&whole);
	buffer_free(&in_steps);
}
