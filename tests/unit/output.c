/* What is printed: rates, progress, and names in a tracefile. */
#include "engine/pool/progress.h"
#include "model/rate.h"
#include "suites.h"
#include "tracefile/writer.h"

/* Without a limit, as lcov rounds them. */
static const struct {
	struct ratio ratio;
	const char *missed_limit;
	const char *text;
} rates[] = {
	{ { 1, 1 }, "", "100.0" },       { { 0, 2 }, "", "0.0" },
	{ { 1, 16 }, "", "6.2" },        { { 3, 16 }, "", "18.8" },
	{ { 1, 100000 }, "", "0.1" },    { { 99999, 100000 }, "", "99.9" },
	{ { 7999, 10000 }, "", "80.0" }, { { 7999, 10000 }, "80", "79.9" },
	{ { 2, 3 }, "66.7", "66.6" },    { { 2, 3 }, "66.67", "66.6" },
	{ { 2, 3 }, "66.8", "66.7" },
};

START_TEST(a_rate_never_seems_to_meet_a_limit_that_it_missed)
{
	struct percent limit = { 0 };

	ck_assert(!*rates[_i].missed_limit ||
		  percent_parse(span_of(rates[_i].missed_limit), &limit));
	ck_assert_str_eq(rate_print(rates[_i].ratio, 1, limit).text, rates[_i].text);
}
END_TEST

START_TEST(a_name_cannot_start_a_record)
{
	struct function function = { .name = SPAN("f\nDA:9,9"), .start_line = 1 };
	const struct source source = { .key.path = SPAN("a\n.c"),
				       .functions = &function,
				       .function_count = 1 };
	struct buffer text = { 0 };

	tracefile_write(&source, &(struct tracefile_style){ DIALECT_2_0, .functions = true },
			&text);
	assert_text(buffer_span(&text),
		    "TN:\nSF:a?.c\nFN:1,f?DA:9,9\nFNDA:0,f?DA:9,9\nFNF:1\nFNH:0\n"
		    "LF:0\nLH:0\nend_of_record\n");
	buffer_free(&text);
}
END_TEST

START_TEST(progress_shows_a_falling_rate)
{
	const struct progress_sample other_pass = { .start = 80, .time = 99, .done = 5000 };
	const struct progress_sample earlier = { .start = 100, .time = 108, .done = 990 };
	struct progress_sample now = { .start = 100,
				       .time = 110,
				       .done = 1000,
				       .total = 4000,
				       .done_weight = 200,
				       .total_weight = 300 };

	ck_assert_double_eq_tol(progress_rates(&now, &earlier).overall, 100, 1e-9);
	ck_assert_double_eq_tol(progress_rates(&now, &earlier).latest, 5, 1e-9);
	ck_assert_double_eq_tol(progress_rates(&now, &earlier).left, 5, 1e-9);
	ck_assert_double_eq_tol(progress_rates(&now, &other_pass).latest, 100, 1e-9);
	now.done = now.done_weight = 0;
	ck_assert_double_eq(progress_rates(&now, &earlier).latest, 0);
	ck_assert_double_lt(progress_rates(&now, &earlier).left, 0);
}
END_TEST

void add_output_tests(TCase *tests)
{
	tcase_add_loop_test(tests, a_rate_never_seems_to_meet_a_limit_that_it_missed, 0,
			    COUNT_OF(rates));
	tcase_add_test(tests, a_name_cannot_start_a_record);
	tcase_add_test(tests, progress_shows_a_falling_rate);
}
