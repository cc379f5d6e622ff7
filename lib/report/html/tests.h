/* Tests in the HTML report: the sets that a source's lines refer to, and the page of all tests. */
#ifndef COVFOLD_REPORT_HTML_TESTS_H
#define COVFOLD_REPORT_HTML_TESTS_H

#include "report/html/page.h"
#include "report/tests/tests.h"

/* Appends the button of a line, which opens the set with that index. */
void tests_add_button(struct page *page, const struct test_sets *sets, uint32_t index);

/* Appends each set once. A large one names its first tests, and gives all by their numbers. */
void tests_add_sets(struct page *page, const struct test_sets *sets);

enum { MOST_OWN_PLACES = 5 };

/* Where a test's unique lines begin, in the first sources that have some. */
struct own_lines {
	struct {
		struct span stem;
		uint32_t line;
	} places[MOST_OWN_PLACES];
	uint32_t count; /* of all such sources */
};

/* In a worker, and then in the coordinator, where `all` has an item for each test. */
void tests_note_own_lines(const struct test_sets *sets, const struct source *sum,
			  struct buffer *text);
void tests_add_own_lines(struct report_writer *writer, struct extent text, struct page_name source,
			 struct own_lines *all, struct arena *arena);

/* Writes the page of tests, and appends a link to it to `front`. It does nothing if there are none.
 */
bool tests_write_page(const struct test_figures *figures, const struct own_lines *own_lines,
		      struct page *front, struct report_writer *writer);

/* Appends a statement that lists the names of the tests, for the script. */
void tests_add_to_script(const struct test_list *list, struct buffer *out);

#endif
