/* For --test-per-directory: the test that a file of counts belongs to.
 *
 * Each subdirectory of an operand is a test. Its name is the first line of the file .test-name in
 * it, as a directory's own name cannot hold a slash; or else the name of the subdirectory. */
#ifndef COVFOLD_INPUT_TEST_NAMES_H
#define COVFOLD_INPUT_TEST_NAMES_H

#include "base/file.h"
#include "input/format.h"

/* Zero it to begin. */
struct test_names {
	struct arena arena;
	struct table directories;
};

/* Returns the name as a source_key holds it, which lives as long as `names`. For a file in no
 * subdirectory that is context->test. A .test-name that cannot be read becomes a problem. Only for
 * the coordinator. */
const char *test_names_of(struct test_names *names, const struct input_context *context,
			  const struct file_entry *file);

void test_names_free(struct test_names *names);

#endif
