/* The functions of one source. Those that start on one line, such as the instances of a template,
 * are folded into one. */
#ifndef COVFOLD_REPORT_HTML_FUNCTIONS_H
#define COVFOLD_REPORT_HTML_FUNCTIONS_H

#include "report/html/page.h"

struct folded_function {
	const struct function *instances;
	size_t instance_count;
	uint64_t calls;
	struct ratio lines; /* of its body */
	uint32_t first_miss;
};

struct function_list {
	struct folded_function *items; /* by line */
	size_t count;
};

struct function_list functions_fold(const struct source *source, struct arena *arena);

/* Appends the table of functions, closed. */
void functions_add_table(struct page *page, struct function_list functions, struct arena *arena);

/* One of the functions of a source that miss most lines, as the index keeps it. */
struct missed_function {
	uint64_t missed;
	uint64_t found;
	uint32_t first_miss;
	uint32_t was_called;
};

enum { MOST_MISSED = 10 };

/* Appends up to MOST_MISSED of those, each followed by its short name and a NUL. */
void functions_note_most_missed(struct function_list functions, struct arena *arena,
				struct buffer *note);

#endif
