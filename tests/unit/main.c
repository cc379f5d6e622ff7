#include <stdlib.h>

#include "base/hash.h"
#include "engine/pool/process.h"
#include "suites.h"

/* Only a hang should reach this, even under the sanitizers on a busy machine. */
enum { TIMEOUT_SECONDS = 300 };

void assert_text(struct span actual, const char *expected)
{
	ck_assert_msg(span_equal(actual, span_of(expected)), "got '%.*s', not '%s'",
		      SPAN_ARGS(actual), expected);
}

uint32_t random_below(uint64_t *state, uint32_t bound)
{
	return (uint32_t)(hash_number(hash_number(++*state)) % bound);
}

const char *temporary_directory(void)
{
	const char *const directory = getenv("TMPDIR");

	return directory && *directory ? directory : "/tmp";
}

static uint32_t worker_deaths;
static uint32_t expected_worker_deaths;

void expect_worker_deaths(uint32_t count)
{
	expected_worker_deaths += count;
}

static void count_worker_death(int status)
{
	(void)status;
	worker_deaths++;
}

static void begin_test(void)
{
	worker_deaths = expected_worker_deaths = 0;
	process_observe_crashes(count_worker_death);
}

static void end_test(void)
{
	ck_assert_uint_eq(worker_deaths, expected_worker_deaths);
}

int main(void)
{
	static const struct {
		const char *name;
		void (*add)(TCase *tests);
	} groups[] = {
		{ "base", add_base_tests },           { "cxx", add_cxx_tests },
		{ "damage", add_damage_tests },       { "filter", add_filter_tests },
		{ "gcov", add_gcov_tests },           { "machine", add_machine_tests },
		{ "model", add_model_tests },         { "output", add_output_tests },
		{ "paths", add_path_tests },          { "pipeline", add_pipeline_tests },
		{ "pool", add_pool_tests },           { "text", add_text_tests },
		{ "tracefile", add_tracefile_tests },
	};
	SRunner *const runner = srunner_create(NULL);

	for (size_t i = 0; i < COUNT_OF(groups); i++) {
		Suite *const suite = suite_create(groups[i].name);
		TCase *const tests = tcase_create(groups[i].name);

		tcase_set_timeout(tests, TIMEOUT_SECONDS);
		tcase_add_checked_fixture(tests, begin_test, end_test);
		groups[i].add(tests);
		suite_add_tcase(suite, tests);
		srunner_add_suite(runner, suite);
	}
	srunner_run_all(runner, CK_ENV);

	const bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;

	srunner_free(runner);
	return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
