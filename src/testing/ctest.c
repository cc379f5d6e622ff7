/* CTest's suites. ctest runs in a directory of ours, whose script takes in the build's, and then
 * gives each test its environment. So nothing in the build is edited. That needs CMake 3.22. */
#include <sys/stat.h>

#include "base/file.h"
#include "base/lines.h"
#include "testing/suite.h"

#ifdef HAVE_JANSSON
#include <jansson.h>

#define NEEDED_LABEL "covfold-needed"

static const json_t *tests_of(const json_t *listing)
{
	return json_object_get(listing, "tests");
}

static const char *name_of(const json_t *object)
{
	const char *const name = json_string_value(json_object_get(object, "name"));

	return name ? name : "";
}

static const json_t *property_of(const json_t *test, const char *name)
{
	const json_t *const properties = json_object_get(test, "properties");

	for (size_t i = 0; i < json_array_size(properties); i++)
		if (strcmp(name_of(json_array_get(properties, i)), name) == 0)
			return json_object_get(json_array_get(properties, i), "value");
	return NULL;
}

static const char *own_directory(struct suite *suite)
{
	return arena_printf(&suite->arena, "%s/ctest", suite->directory);
}

/* A bracket argument of CMake's takes any text. */
static void add_argument(struct buffer *script, const char *before, const char *text)
{
	static const char equals[] = "================================";
	int size = 1;

	while (size < (int)sizeof(equals) - 1 && strstr(text, equals + sizeof(equals) - 1 - size))
		size++;
	buffer_printf(script, " [%.*s[%s%s]%.*s]", size, equals, before, text, size, equals);
}

static bool write_script(struct suite *suite, struct span more, struct error *error)
{
	struct buffer script = { 0 };

	buffer_add(&script, SPAN("subdirs("));
	add_argument(&script, "", suite->build);
	buffer_add(&script, SPAN(")\n"));
	buffer_add(&script, more);

	const bool ok = write_small_file(
		arena_printf(&suite->arena, "%s/CTestTestfile.cmake", own_directory(suite)),
		buffer_span(&script), error);

	buffer_free(&script);
	return ok;
}

/* The first two files, which include(CTest) writes, would send ctest back to the build. Their last
 * line for a key holds. */
static bool make_directory(struct suite *suite, struct error *error)
{
	static const char *const settings[] = { "DartConfiguration.tcl", "CTestConfiguration.ini",
						"CTestCustom.cmake", "CTestCustom.ctest" };
	struct buffer text = { 0 };
	struct error ignored;
	bool ok = mkdir(own_directory(suite), 0777) == 0 ||
		  fail_system(error, "cannot make %s", own_directory(suite));

	for (size_t i = 0; ok && i < COUNT_OF(settings); i++) {
		if (!file_read(arena_printf(&suite->arena, "%s/%s", suite->build, settings[i]),
			       &text, &ignored))
			continue;
		if (i < 2)
			buffer_printf(&text, "\nBuildDirectory: %s\n", own_directory(suite));
		ok = write_small_file(
			arena_printf(&suite->arena, "%s/%s", own_directory(suite), settings[i]),
			buffer_span(&text), error);
	}
	buffer_free(&text);
	return ok && write_script(suite, SPAN(""), error);
}

static json_t *ask_for_tests(struct suite *suite, struct error *error)
{
	return suite_ask(suite,
			 (const char *[]){ "ctest", "--test-dir", own_directory(suite),
					   "--show-only=json-v1", NULL },
			 true, error);
}

/* Those of a multi-config build, with semicolons between; none if the user has chosen. */
static struct span configurations_of(struct suite *suite)
{
	struct buffer cache = { 0 };
	struct span found = { 0 };
	struct error ignored;

	for (size_t i = 0; i < suite->options.count; i++)
		if (strncmp(suite->options.items[i], "-C", 2) == 0 ||
		    strncmp(suite->options.items[i], "--build-config", 14) == 0)
			return found;
	if (!file_read(arena_printf(&suite->arena, "%s/CMakeCache.txt", suite->build), &cache,
		       &ignored))
		cache.size = 0;

	struct lines lines = lines_of(buffer_span(&cache));

	for (struct span line; lines_next(&lines, &line);)
		if (span_starts_with(span_cut(&line, '='), SPAN("CMAKE_CONFIGURATION_TYPES:")))
			found = arena_copy(&suite->arena, line);
	buffer_free(&cache);
	return found;
}

/* Takes the first configuration that has the most tests built. */
static void choose_configuration(struct suite *suite, struct span configurations)
{
	const char *best = NULL;
	size_t most = 0;
	struct error ignored;

	*vector_push(&suite->options) = "-C";
	*vector_push(&suite->options) = "";
	while (configurations.size > 0) {
		const char *const name = suite->options.items[suite->options.count - 1] =
			arena_copy(&suite->arena, span_cut(&configurations, ';')).data;
		json_t *const listing = ask_for_tests(suite, &ignored);
		size_t built = 0;

		for (size_t i = 0; i < json_array_size(tests_of(listing)); i++)
			built += json_object_get(json_array_get(tests_of(listing), i), "command") !=
				 NULL;
		if (!best || built > most) {
			best = name;
			most = built;
		}
		json_decref(listing);
	}
	suite->options.items[suite->options.count - 1] = best;
}

static bool list_tests(struct suite *suite, struct error *error)
{
	const struct span configurations = configurations_of(suite);

	if (!make_directory(suite, error))
		return false;
	if (configurations.size > 0)
		choose_configuration(suite, configurations);
	suite->listing = ask_for_tests(suite, error);
	for (size_t i = 0; i < json_array_size(tests_of(suite->listing)); i++)
		suite_enter(suite, name_of(json_array_get(tests_of(suite->listing), i)));
	return suite->listing != NULL;
}

/* What a test that others depend on leaves behind is their input. ctest lists the tests of a
 * fixture as dependencies too. A test that runs only for the sake of another passes on no change.
 */
static void close_selection(struct suite *suite)
{
	enum { DOWNSTREAM, UPSTREAM };
	const json_t *const tests = tests_of(suite->listing);

	for (int direction = DOWNSTREAM; direction <= UPSTREAM; direction++) {
		for (bool has_grown = true; has_grown;) {
			has_grown = false;
			for (size_t i = 0; i < json_array_size(tests); i++) {
				const json_t *const names =
					property_of(json_array_get(tests, i), "DEPENDS");
				const bool cleans_up =
					property_of(json_array_get(tests, i), "FIXTURES_CLEANUP");
				struct suite_test *const later =
					suite_enter(suite, name_of(json_array_get(tests, i)));

				for (size_t k = 0; k < json_array_size(names); k++) {
					const char *const name =
						json_string_value(json_array_get(names, k));
					struct suite_test *const earlier =
						name ? table_find_span(&suite->by_name,
								       span_of(name))
						     : NULL;
					struct suite_test *const bound =
						direction == DOWNSTREAM || cleans_up ? later
										     : earlier;

					if (!earlier || !bound->is_spared ||
					    earlier->is_spared == later->is_spared)
						continue;
					bound->is_spared = false;
					has_grown = true;
				}
			}
		}
	}
}

/* Both properties add to what the test has. */
static bool prepare(struct suite *suite, string_list *words, struct error *error)
{
	struct buffer script = { 0 };
	bool spares = false;

	for (size_t i = 0; i < suite->tests.count; i++)
		spares |= suite->tests.items[i]->is_spared;
	for (size_t i = 0; i < suite->tests.count; i++) {
		const struct suite_test *const test = suite->tests.items[i];

		if (test->is_spared)
			continue;
		buffer_add(&script, SPAN("set_tests_properties("));
		add_argument(&script, "", test->name.data);
		buffer_add(&script, SPAN(" PROPERTIES ENVIRONMENT_MODIFICATION"));
		add_argument(
			&script, "",
			arena_printf(
				&suite->arena,
				"GCOV_PREFIX=set:%s;GCOV_PREFIX_STRIP=unset:;LLVM_PROFILE_FILE=set:%s/%s",
				test->folder, test->folder, PROFILE_NAME));
		buffer_add(&script, spares ? SPAN(" LABELS " NEEDED_LABEL ")\n") : SPAN(")\n"));
	}

	const char *const pattern = "^" NEEDED_LABEL "$";
	const char *const first[] = { "ctest",
				      "--test-dir",
				      own_directory(suite),
				      "--output-on-failure",
				      "--no-label-summary",
				      "-L",
				      pattern };
	const bool ok = write_script(suite, buffer_span(&script), error);

	for (size_t i = 0; i < COUNT_OF(first) - (spares ? 0 : 3); i++)
		*vector_push(words) = first[i];
	buffer_free(&script);
	return ok;
}

/* The log has a line "NUMBER:NAME" for each. Without it, ctest itself has failed. */
static void conclude(struct suite *suite, bool has_failed)
{
	struct buffer log = { 0 };
	struct error ignored;
	const bool has_log =
		has_failed &&
		file_read(arena_printf(&suite->arena, "%s/Testing/Temporary/LastTestsFailed.log",
				       own_directory(suite)),
			  &log, &ignored);
	struct lines lines = lines_of(buffer_span(&log));

	for (struct span line; has_log && lines_next(&lines, &line);) {
		span_cut(&line, ':');

		const struct suite_test *const test = table_find_span(&suite->by_name, line);

		if (test)
			mark_as_failed(test->folder);
	}
	for (size_t i = 0; has_failed && !has_log && i < suite->tests.count; i++)
		mark_as_failed(suite->tests.items[i]->folder);
	buffer_free(&log);
}

const struct suite_tool ctest_tool = { "CTestTestfile.cmake", "ctest", "-j",    false, list_tests,
				       close_selection,       prepare, conclude };

#endif
