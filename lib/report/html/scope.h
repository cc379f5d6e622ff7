/* A scope keeps the files and the functions that miss most lines, among the sources of a directory
 * or a component. */
#ifndef COVFOLD_REPORT_HTML_SCOPE_H
#define COVFOLD_REPORT_HTML_SCOPE_H

#include "report/html/functions.h"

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
