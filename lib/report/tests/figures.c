#include "report/tests/figures.h"

#include "base/cursor.h"
#include "base/hash.h"

struct share {
	uint32_t test;
	uint32_t lines;
	uint32_t unique_lines;
};

void test_figures_encode(const struct test_sets *sets, struct buffer *text)
{
	struct table by_test = { 0 };
	struct arena arena = { 0 };
	uint32_t position = 0;

	for (const struct test_set *set = sets->items; set < sets->items + sets->count; set++) {
		for (uint32_t i = 0; i < set->count; i++) {
			void **const place = table_enter(&by_test, &arena,
							 hash_number(set->tests[i]), NULL, NULL);

			if (!*place)
				*place = arena_zeroed(&arena, struct share, 1);

			struct share *const share = *place;

			share->test = set->tests[i];
			share->lines += set->lines;
			share->unique_lines += set->count == 1 ? set->lines : 0;
		}
	}
	for (const struct share *share; (share = table_next(&by_test, &position));)
		buffer_add_object(text, *share);
	arena_free(&arena);
}

void test_figures_add(struct report_writer *writer, struct extent text,
		      struct test_figures *figures)
{
	struct buffer shares = { 0 };
	const bool ok = writer_read_text(writer, text, &shares);

	for (struct cursor rest = cursor_over(buffer_span(&shares)); ok && rest.left > 0;) {
		struct share share;

		cursor_copy_object(&rest, share);
		figures[share.test].lines += share.lines;
		figures[share.test].unique_lines += share.unique_lines;
		figures[share.test].files++;
	}
	buffer_free(&shares);
}
