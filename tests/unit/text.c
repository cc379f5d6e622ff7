#include <fnmatch.h>
#include <stdio.h>

#include "base/arena.h"
#include "base/escape.h"
#include "base/lines.h"
#include "base/regex.h"
#include "path/pattern_index.h"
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

static const struct {
	void (*escape)(struct span text, struct buffer *out);
	const char *before;
	const char *text;
	const char *result;
} escapes[] = {
	{ escape_for_terminal, "", "a\033[m\302\233m\233m\342\200\256\342\200\254", "a?[m?m?m??" },
	{ escape_for_terminal, "", "\303\237\342\202\254\351", "\303\237\342\202\254\351" },
	{ escape_for_terminal, "x\n  ", "::error::a", "x\n  \\::error::a" },
	{ escape_for_terminal, "", "\302\240::error::a", "\302\240\\::error::a" },
	{ escape_for_terminal, "7 | ", "::f(a##b[0])", "7 | ::f(a##b[0])" },
	{ escape_for_terminal, "", "a##[error]##vso[b", "a##\\[error]##vso\\[b" },
	{ escape_for_message, "", "a\n\302\205", "a\\x0a\\xc2\\x85" },
	{ escape_for_json, "", "\302\233\342\200\250", "\"\\u009b\\u2028\"" },
	{ escape_for_xml, "", "\302\233\033<", "&#155;\\x1b&lt;" },
	{ escape_for_csv, "", "::error::\302\233", "'::error::\\xc2\\x9b" },
	{ escape_for_markdown, "", "\342\200\254*", "\\\\xe2\\\\x80\\\\xac\\*" },
};

START_TEST(names_stay_text)
{
	struct buffer out = { 0 };

	buffer_add(&out, span_of(escapes[_i].before));
	escapes[_i].escape(span_of(escapes[_i].text), &out);
	assert_text(buffer_span(&out), escapes[_i].result);
	buffer_free(&out);
}
END_TEST

START_TEST(a_regex_reaches_its_limit_only_once)
{
	const struct span line = SPAN("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa b!");
	struct regex regex = { 0 };
	struct error error;

	ck_assert(regex_compile(&regex, SPAN("(*LIMIT_MATCH=1000)^(\\w+\\s*)*$"), 0, &error));
	ck_assert_int_eq(regex_search(&regex, SPAN("a b")), REGEX_MATCH);
	ck_assert_int_eq(regex_search(&regex, line), REGEX_GAVE_UP);
	ck_assert_int_eq(regex_search(&regex, line), REGEX_NO_MATCH);
	regex_free(&regex);
}
END_TEST

static const char *random_text(const char *alphabet, uint32_t longest, uint64_t *seed,
			       struct arena *arena)
{
	const uint32_t size = random_below(seed, longest + 1);
	char *const text = arena_alloc(arena, size + 1);

	for (uint32_t i = 0; i < size; i++)
		text[i] = alphabet[random_below(seed, (uint32_t)strlen(alphabet))];
	text[size] = '\0';
	return text;
}

START_TEST(the_index_offers_every_pattern_that_matches)
{
	const enum pattern_syntax syntax = (enum pattern_syntax)_i;
	struct arena arena = { 0 };
	string_list patterns = { 0 };
	pattern_numbers found = { 0 };
	uint64_t seed = 1;
	size_t matches = 0;
	size_t missed = 0;

	for (int i = 0; i < 500; i++)
		*vector_push(&patterns) = random_text("aAb/.*?[]", 6, &seed, &arena);

	struct pattern_index *const index = pattern_index_new(&patterns, syntax);

	for (int round = 0; round < 500; round++) {
		const char *const path = random_text("aAb/.[]", 8, &seed, &arena);

		pattern_index_find(index, span_of(path), &found);
		for (size_t i = 0, next = 0; i < patterns.count; i++) {
			const bool is_offered = next < found.count && found.items[next] == i;
			const bool is_match =
				syntax == PATTERN_LCOV
					? pattern_matches(patterns.items[i], span_of(path), false,
							  true)
					: fnmatch(patterns.items[i], path, FNM_NOESCAPE) == 0;

			next += is_offered;
			matches += is_match;
			missed += is_match && !is_offered;
		}
	}
	ck_assert_uint_gt(matches, 1000);
	ck_assert_uint_eq(missed, 0);
	pattern_index_free(index);
	vector_free(&found);
	vector_free(&patterns);
	arena_free(&arena);
}
END_TEST

START_TEST(the_index_passes_over_a_part_that_all_patterns_share)
{
	struct arena arena = { 0 };
	string_list patterns = { 0 };
	pattern_numbers found = { 0 };

	for (int i = 0; i < 1000; i++) {
		char text[64];

		snprintf(text, sizeof(text), "*/third_party/*/m%d/*", i);
		*vector_push(&patterns) = arena_copy(&arena, span_of(text)).data;
	}

	struct pattern_index *const index = pattern_index_new(&patterns, PATTERN_LCOV);

	pattern_index_find(index, SPAN("/src/third_party/x/m77/m77/a.c"), &found);
	ck_assert_uint_eq(found.count, 1);
	ck_assert_uint_eq(found.items[0], 77);
	pattern_index_free(index);
	vector_free(&found);
	vector_free(&patterns);
	arena_free(&arena);
}
END_TEST

void add_text_tests(TCase *tests)
{
	tcase_add_loop_test(tests, names_stay_text, 0, COUNT_OF(escapes));
	tcase_add_test(tests, a_regex_reaches_its_limit_only_once);
	tcase_add_loop_test(tests, the_index_offers_every_pattern_that_matches, PATTERN_LCOV,
			    PATTERN_SHELL + 1);
	tcase_add_test(tests, the_index_passes_over_a_part_that_all_patterns_share);
	tcase_add_loop_test(tests, lines_end_at_lf_crlf_or_cr, 0, COUNT_OF(endings));
}
