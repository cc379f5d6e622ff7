/* Test names. lcov's readers keep only letters, digits and underscores, and a name of those alone
 * is clean. A build's tests get clean names in which each other byte is spelled out: Parser.Empty
 * is Parser_x2E_Empty. A name from a tracefile is kept as it stands, until a report needs it clean.
 */
#ifndef COVFOLD_MODEL_TEST_NAME_H
#define COVFOLD_MODEL_TEST_NAME_H

#include "base/table.h"
#include "base/vector.h"
#include "model/stamp.h"

bool test_name_is_clean(struct span name);

/* A copy of `name` with `_` for all but letters and digits, as lcov's readers would make it. */
struct span test_name_clean(struct span name, struct arena *arena);

/* No two names give the same result. Both results end in NUL. */
struct span test_name_escape(struct span name, struct arena *arena);
struct span test_name_unescape(struct span key, struct arena *arena);

/* The tests of a run, numbered in the order of their real names. Zero it to begin. */
struct test_list {
	VECTOR(struct listed_test *) tests;
	struct table by_key;
	struct arena arena;
};

struct listed_test {
	struct span key;
	struct span name;
	uint32_t number;
	bool is_partial; /* it failed, or some of its counts may be missing */
};

/* What a capture with a folder for each test knows of those, beyond their counts. Zero it to begin.
 */
struct roster {
	struct test_list tests;     /* also those that left no counts */
	char commit[LONGEST_STAMP]; /* of the tree that they ran on; may be empty */
};

/* Adds the test unless it is there. Returns NULL if `key` is empty. Sort the list after the last.
 */
struct listed_test *test_list_add(struct test_list *list, struct span key);
void test_list_sort(struct test_list *list);

/* `key` is clean. Returns NULL for the empty name, which is no test. */
const struct listed_test *test_list_find(const struct test_list *list, struct span key);

static inline struct span test_list_name(const struct test_list *list, uint32_t number)
{
	return list->tests.items[number]->name;
}

/* Leaves the list empty. */
void test_list_free(struct test_list *list);

#endif
