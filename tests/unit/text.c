#include "base/lines.h"
#include "suites.h"

static const struct {
	const char *text;
	const char *lines;    /* each followed by | */
	const char *replaced; /* after lines_replace_lone_returns() */
} endings[] = {
	{ "", "", "" },
	{ "a", "a|", "a" },
	{ "a\nb\n", "a|b|", "a\nb\n" },
	{ "a\r\nb\r\n", "a|b|", "a\r\nb\r\n" },
	{ "a\rb\r", "a|b|", "a\nb\n" },
	{ "\n\r\r\n\nz", "||||z|", "\n\n\r\n\nz" },
	{ "a\rb\nc\r\nd", "a|b|c|d|", "a\nb\nc\r\nd" },
};

START_TEST(lines_end_at_lf_crlf_or_cr)
{
	struct lines lines = lines_of(span_of(endings[_i].text));
	struct buffer result = { 0 };
	uint32_t count = 0;

	for (struct span line; lines_next(&lines, &line);) {
		buffer_printf(&result, "%.*s|", SPAN_ARGS(line));
		ck_assert_uint_eq(lines.number, ++count);
	}
	assert_text(buffer_span(&result), endings[_i].lines);
	result.size = 0;
	buffer_add(&result, span_of(endings[_i].text));
	lines_replace_lone_returns(result.data, result.size);
	assert_text(buffer_span(&result), endings[_i].replaced);
	buffer_free(&result);
}
END_TEST

void add_text_tests(TCase *tests)
{
	tcase_add_loop_test(tests, lines_end_at_lf_crlf_or_cr, 0, COUNT_OF(endings));
}
