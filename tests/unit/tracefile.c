#include "../fuzz/targets.h"
#include "../support/fixtures.h"
#include "suites.h"
#include "tracefile/fields.h"
#include "tracefile/fragment.h"

static const struct {
	const char *text;
	enum count_form form;
	uint64_t count;
} counts[] = {
	{ " 007 ", COUNT_GOOD, 7 },
	{ "+3", COUNT_GOOD, 3 },
	{ "18446744073709551614", COUNT_GOOD, UINT64_MAX - 1 },
	{ "18446744073709551616", COUNT_GOOD, UINT64_MAX },
	{ "2e+20", COUNT_GOOD, UINT64_MAX },
	{ "1e3", COUNT_GOOD, 1000 },
	{ "0.01", COUNT_GOOD, 1 },
	{ "2.0", COUNT_GOOD, 2 },
	{ "-0", COUNT_GOOD, 0 },
	{ "-1.5e3", COUNT_NEGATIVE, 0 },
	{ "", COUNT_BAD, 0 },
	{ "NaN", COUNT_BAD, 0 },
	{ "inf", COUNT_BAD, 0 },
	{ "0x10", COUNT_BAD, 0 },
	{ "1 2", COUNT_BAD, 0 },
	{ "1e", COUNT_BAD, 0 },
	{ "--1", COUNT_BAD, 0 },
};

START_TEST(counts_are_any_decimal_number)
{
	uint64_t count;

	ck_assert_int_eq(field_count(span_of(counts[_i].text), &count), counts[_i].form);
	if (counts[_i].form != COUNT_BAD)
		ck_assert_uint_eq(count, counts[_i].count);
}
END_TEST

/* The records of one section, and a part of what comes of them. */
static const char *const sections[][2] = {
	{ "BRDA:2,0,1,4\nBRDA:2,1,0,-\nBRDA:2,0,0,1\nBRDA:2,0,1,1",
	  "BRDA:2,0,0,-\nBRDA:2,1,0,1\nBRDA:2,1,1,5\n" },
	{ "BRDA:9,1,2,0\nBRDA:9,1,3,1", "BRDA:9,0,2,0\nBRDA:9,0,3,1\n" },
	{ "BRDA:2,0,f(a, b),1\nBRDA:2,0,else,0\nBRDA:2,0,f(a, b),2",
	  "BRDA:2,0,f(a, b),3\nBRDA:2,0,else,0\nBRF:2" },
	{ "BRDA:2,f0,2 -> 3,1\nBRDA:2,f0,2 -> 3,0", "BRDA:2,f0,2 -> 3,1\nBRDA:2,f0,2 -> 3,0\n" },
	{ "MCDC:1,2,t,3,0,a\nMCDC:1,2,f,1,1,b",
	  "MCDC:1,2,t,3,0,a\nMCDC:1,2,f,0,0,a\nMCDC:1,2,t,0,1,b\nMCDC:1,2,f,1,1,b\n" },
	{ "BA:4,2\nBA:4,1\nBA:6,0", "BRDA:4,0,0,1\nBRDA:4,0,1,0\nBRDA:6,0,0,-\n" },
	{ "FNA:7,2,g\nFNL:7,3,8\nFNDA:1,5\nFN:4,5", "FNL:0,3,8\nFNA:0,2,g\nFNL:1,4\nFNA:1,1,5\n" },
	{ "MCDC:3,U1,f,0,0,a, b\nMCDC:3,1,t,2,0,a, b",
	  "MCDC:3,1,t,2,0,a, b\nMCDC:3,U1,f,0,0,a, b\n" },
	{ "DA:1,1,sum,more\nLF:x\nBFH:3\nLH\nlh:1", "DA:1,1,sum\nLF:1\nLH:1\nend_of_record\n" },
	{ "DA:1", "#2: the count '' is not a number" },
	{ "DA:-2,1", "#2: the line number '-2'" },
	{ "FN:-1,f\nFNDA:1,f\nBRDA:3,None,0,1\nDA:3,1", "BRDA:3,0,0,1\nBRF:1\nBRH:1\nDA:3,1\n" },
	{ "DA:4294967296,1", "#2: the line number '4294967296'" },
	{ "DA:1,1\nDX:2,1", "#3: the record 'DX' is of no known kind" },
	{ "DA:1,1\nFNDA:1,f", "#3: the section has no FN record for the function 'f'" },
	{ "FNL:0,1\nFNL:0,2\nFNA:0,1,f", "two different FNL records" },
	{ "BRDA:1,0,1", "#2: the end of the BRDA record" },
	{ "MCDC:3,2000000000,t,1,0,0", "lacks MCDC records" },
	{ "DA:1,1\nSF:b.c",
	  "#3: the data is cut off: another section begins inside the section for a.c" },
};

START_TEST(sections_are_read_or_explained)
{
	struct buffer input = { 0 };
	struct buffer output = { 0 };

	buffer_printf(&input, "SF:a.c\n%s\nend_of_record\n", sections[_i][0]);
	merge_bytes(buffer_span(&input), 0, &output);
	ck_assert_msg(strstr(buffer_string(&output), sections[_i][1]), "%s", output.data);
	buffer_free(&input);
	buffer_free(&output);
}
END_TEST

#define AWKWARD                                                                       \
	"TN:one\nSF:a.c\nDA:1,1\nend_of_record\r\nSF:TN.c\nDA:2,2\n  end_of_record\n" \
	"SF:bad.c\nDA:x,2\nend_of_recordTN:two\nSF:a.c\nDA:1,4\nend_of_record\n\n"    \
	"SF:b.c\nDA:3,-3\nend_of_record\n\xef\xbb\xbfTN:\nSF:c.c\nDA:4,4\nend_of_record"

START_TEST(a_file_is_the_same_wherever_it_is_cut_into_parts)
{
	struct buffer whole = { 0 };
	struct buffer parts = { 0 };

	ck_assert_uint_eq(merge_bytes(SPAN(AWKWARD), 0, &whole), 1);
	ck_assert_ptr_nonnull(strstr(buffer_string(&whole), "TN:one\nSF:TN.c\n"));
	ck_assert_ptr_nonnull(strstr(whole.data, "TN:two\nSF:b.c\n"));
	ck_assert_ptr_nonnull(strstr(whole.data, "#9: the line number 'x'"));
	for (size_t size = 1; size < sizeof(AWKWARD); size++) {
		merge_bytes(SPAN(AWKWARD), size, &parts);
		assert_text(buffer_span(&parts), whole.data);
	}
	buffer_free(&whole);
	buffer_free(&parts);
}
END_TEST

/* A cut between two sections leaves a sound file. So does one after a TN line: lcov 1.x ends a
 * file so if the last object had no sources. */
START_TEST(a_file_cut_inside_a_section_is_an_error)
{
	size_t count;
	const struct span text = buffer_span(&fixtures_load(&count)->tracefile);
	struct buffer output = { 0 };

	for (size_t size = 0; size < text.size; size++) {
		const struct span cut = span_first(text, size);
		const bool between = span_ends_with(cut, SPAN("end_of_record")) ||
				     span_ends_with(cut, SPAN("end_of_record\n")) ||
				     span_ends_with(cut, SPAN("end_of_record\nTN:\n"));

		ck_assert_msg((merge_bytes(cut, 0, &output) == 0) == between, "cut at %zu", size);
	}
	buffer_free(&output);
}
END_TEST

START_TEST(mutated_files_are_read_alike_whole_and_in_parts)
{
	size_t count;
	const struct fixture *const fixtures = fixtures_load(&count);
	struct buffer mutant = { 0 };
	uint64_t seed = 0;

	for (size_t i = 0; i < 3000; i++) {
		mutate(i % 2 ? SPAN(AWKWARD) : buffer_span(&fixtures[i / 2 % count].tracefile),
		       &mutant, &seed);
		fuzz_tracefile(buffer_span(&mutant));
	}
	buffer_free(&mutant);
}
END_TEST

START_TEST(missing_shards_are_named)
{
	struct shard given[] = { { 9, 9 }, { 1, 2 }, { 4, 9 }, { 2, 2 }, { 1, 9 }, { 1, 3 },
				 { 2, 3 }, { 3, 3 }, { 3, 3 }, { 1, 3 }, { 1, 2 }, { 2, 2 } };
	shard_list shards = { given, COUNT_OF(given), COUNT_OF(given) };
	problem_list problems = { 0 };

	ck_assert(!shards_are_complete(&shards, PROBLEM_SHARDS_MISSING, &problems));
	ck_assert_uint_eq(problems.count, 2);
	ck_assert_str_eq(problems.items[0].text,
			 "missing from a set of 3 shards in which others occur more often: 2");
	ck_assert_str_eq(problems.items[1].text, "missing from a set of 9 shards: 2, 3, 5-8");
	problems_free(&problems);
}
END_TEST

void add_tracefile_tests(TCase *tests)
{
	tcase_add_loop_test(tests, counts_are_any_decimal_number, 0, COUNT_OF(counts));
	tcase_add_loop_test(tests, sections_are_read_or_explained, 0, COUNT_OF(sections));
	tcase_add_test(tests, a_file_is_the_same_wherever_it_is_cut_into_parts);
	tcase_add_test(tests, a_file_cut_inside_a_section_is_an_error);
	tcase_add_test(tests, mutated_files_are_read_alike_whole_and_in_parts);
	tcase_add_test(tests, missing_shards_are_named);
}
