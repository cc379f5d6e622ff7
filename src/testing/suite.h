/* The test suite of a CTest or Meson build, run with a folder of counts for each test.
 *
 * The tool itself runs the whole suite, once, so all its scheduling holds. Tests with one name
 * share a folder. */
#ifndef COVFOLD_TESTING_SUITE_H
#define COVFOLD_TESTING_SUITE_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/error.h"
#include "base/table.h"
#include "base/vector.h"

/* Meson runs each test as `covfold WRAPPER_FLAG TABLE COMMAND...`. */
#define WRAPPER_FLAG "--wrap-meson-test"

struct suite_test {
	struct span name;
	const char *folder;
	bool is_spared;
};

/* Set the first four, and zero the rest. */
struct suite {
	const char *build;     /* absolute */
	const char *directory; /* a temporary one, likewise */
	string_list options;   /* for the tool */
	uint32_t jobs;         /* how many tests may run at once; 0 leaves that to the tool */

	const struct suite_tool *tool;
	VECTOR(struct suite_test *) tests;
	struct table by_name;
	struct json_t *listing;
	struct arena arena;
};

struct suite_tool {
	const char *mark; /* a file that its builds have */
	const char *name;
	const char *jobs_option;
	bool builds; /* before it tests, so it runs even if every test is spared */

	/* Sets the listing, and calls suite_enter() for each test. */
	bool (*list)(struct suite *suite, struct error *error);

	/* Takes `is_spared` off the tests that are bound to one that must run. May be NULL. */
	void (*close_selection)(struct suite *suite);

	/* Makes the command that runs the others. */
	bool (*prepare)(struct suite *suite, string_list *words, struct error *error);

	/* Marks the folders of the tests that failed. */
	void (*conclude)(struct suite *suite, bool has_failed);
};

extern const struct suite_tool ctest_tool;
extern const struct suite_tool meson_tool;

/* Finds the tool, and lists the tests. */
bool suite_open(struct suite *suite, struct error *error);

/* Makes the folders of the tests that are not spared, below suite_folders(). */
bool suite_make_folders(struct suite *suite, struct error *error);

static inline const char *suite_folders(struct suite *suite)
{
	return arena_printf(&suite->arena, "%s/tests", suite->directory);
}

void suite_free(struct suite *suite);

/* The whole of the wrapper. Returns the exit status of the test, or ends by its signal. */
int meson_wrap_test(const char *table, char *const *command);

/* The rest is for the tools. */

struct suite_test *suite_enter(struct suite *suite, const char *name);

/* Runs the words, up to a NULL, followed by the suite's options if `takes_options`. Returns what
 * that prints as JSON, or NULL. */
struct json_t *suite_ask(struct suite *suite, const char *const *words, bool takes_options,
			 struct error *error);

bool write_small_file(const char *path, struct span text, struct error *error);

void mark_as_failed(const char *folder);

/* The value of LLVM_PROFILE_FILE. `%m` alone would mix programs of one shape, and `%p` alone would
 * lose the counts of a process whose id comes round again. */
#define PROFILE_NAME "%p-%m.profraw"

#endif
