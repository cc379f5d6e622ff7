/* The functions of one source, with a row for each family; and the lists of the files and functions
 * that miss most lines. */
#ifndef COVFOLD_REPORT_HTML_FUNCTIONS_H
#define COVFOLD_REPORT_HTML_FUNCTIONS_H

#include "report/html/page.h"

struct folded_function {
	struct family family;
	uint32_t line;
	struct ratio lines; /* of its body */
	uint32_t first_miss;
	uint64_t
		body_calls; /* of all the families that start on its line, and so share that body */
};

struct function_list {
	struct folded_function *items; /* by line */
	size_t count;
};

struct function_list functions_fold(const struct analysis *analysis);

/* Appends the table of functions, closed. */
void functions_add_table(struct page *page, struct function_list functions,
			 struct analysis *analysis);

/* One of the functions of a source that miss most lines, as the index keeps it. */
struct missed_function {
	uint64_t missed;
	uint64_t found;
	uint32_t first_miss;
	uint32_t was_called;
};

enum { MOST_MISSED = 10 };

/* Appends up to MOST_MISSED of those, each followed by its short name and a NUL. */
void functions_note_most_missed(struct function_list functions, struct analysis *analysis,
				struct buffer *note);

/* A scope keeps the files and the functions that miss most lines, among the sources of a directory
 * or a component. */

/* What a worker notes of each source. Its most missed functions follow. */
struct source_note {
	uint32_t first_miss;
	uint32_t has_page;
};

/* A source, as the coordinator reads it from the index. */
struct noted_source {
	struct page_name name;
	struct totals totals;
	struct source_note note;
	struct span functions; /* see functions_note_most_missed() */
};

typedef VECTOR(struct ranked_miss *) miss_list;

/* Zero it to begin. */
struct scope {
	miss_list files;
	miss_list functions;
};

/* Of sources that miss equally much, those that were added first are kept. */
void scope_add(struct scope *scope, const struct noted_source *source);

/* Appends the two lists. Paths are shown without their first `skipped` bytes. */
void scope_add_lists(const struct scope *scope, struct page *page, size_t skipped);

void scope_free(struct scope *scope);

#endif
