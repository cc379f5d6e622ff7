#include "testing/suite.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "run/inputs.h"
#include "system/subprocess.h"

#ifdef HAVE_JANSSON
#include <jansson.h>
#endif

bool write_small_file(const char *path, struct span text, struct error *error)
{
	const int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
	const bool ok = fd >= 0 && file_write_at(fd, text, 0);

	if (!ok)
		error_set_system(error, "cannot write %s", path);
	if (fd >= 0)
		close(fd);
	return ok;
}

void mark_as_failed(const char *folder)
{
	struct buffer path = { 0 };
	struct error ignored;

	buffer_printf(&path, "%s/" FAILURE_FILE, folder);
	write_small_file(buffer_string(&path), SPAN(""), &ignored);
	buffer_free(&path);
}

struct suite_test *suite_enter(struct suite *suite, const char *name)
{
	struct suite_test *const test =
		table_intern(&suite->by_name, &suite->arena, span_of(name), struct suite_test);

	if (!test->folder) {
		test->folder = arena_printf(&suite->arena, "%s/%zu", suite_folders(suite),
					    suite->tests.count);
		*vector_push(&suite->tests) = test;
	}
	return test;
}

bool suite_make_folders(struct suite *suite, struct error *error)
{
	bool ok = mkdir(suite_folders(suite), 0777) == 0 ||
		  fail_system(error, "cannot make %s", suite_folders(suite));

	for (size_t i = 0; ok && i < suite->tests.count; i++) {
		const struct suite_test *const test = suite->tests.items[i];

		ok = test->is_spared ||
		     ((mkdir(test->folder, 0777) == 0 ||
		       fail_system(error, "cannot make %s", test->folder)) &&
		      write_small_file(arena_printf(&suite->arena, "%s/" NAME_FILE, test->folder),
				       test->name, error));
	}
	return ok;
}

#ifdef HAVE_JANSSON

json_t *suite_ask(struct suite *suite, const char *const *words, bool takes_options,
		  struct error *error)
{
	string_list all = { 0 };
	struct buffer output = { 0 };
	json_error_t fault = { .text = "it failed" };

	while (*words)
		*vector_push(&all) = *words++;
	for (size_t i = 0; takes_options && i < suite->options.count; i++)
		*vector_push(&all) = suite->options.items[i];
	*vector_push(&all) = NULL;

	const enum subprocess_result result = subprocess_run(all.items, STDERR_FILENO, &output);
	json_t *const answer = result == SUBPROCESS_SUCCEEDED
				       ? json_loadb(buffer_string(&output), output.size, 0, &fault)
				       : NULL;

	if (!answer)
		error_set(error, ERROR_UNREADABLE, "%s cannot list the tests of %s: %s",
			  all.items[0], suite->build,
			  result == SUBPROCESS_NOT_STARTED ? strerror(errno) : fault.text);
	vector_free(&all);
	buffer_free(&output);
	return answer;
}

bool suite_open(struct suite *suite, struct error *error)
{
	static const struct suite_tool *const tools[] = { &meson_tool, &ctest_tool };

	for (size_t i = 0; i < COUNT_OF(tools); i++)
		if (file_exists(arena_printf(&suite->arena, "%s/%s", suite->build, tools[i]->mark)))
			suite->tool = tools[i];
	if (!suite->tool)
		return fail_as(
			error, ERROR_USAGE,
			"--per-test needs a build of Meson's, or one with a CTestTestfile.cmake, and %s is neither",
			suite->build);
	return suite->tool->list(suite, error) &&
	       (suite->tests.count > 0 ||
		fail_as(error, ERROR_UNREADABLE, "%s finds no tests in %s", suite->tool->name,
			suite->build));
}

#else

bool suite_open(struct suite *suite, struct error *error)
{
	(void)suite;
	return fail_as(error, ERROR_USAGE,
		       "--per-test needs Jansson, and this covfold was built without it");
}

#endif

void suite_free(struct suite *suite)
{
#ifdef HAVE_JANSSON
	json_decref(suite->listing);
#endif
	vector_free(&suite->options);
	vector_free(&suite->tests);
	arena_free(&suite->arena);
}
