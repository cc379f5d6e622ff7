/* The names of the pages. They are genhtml's wherever that is safe: the source's path without a
 * prefix, and then `.gcov.html`.
 *
 * A component of a path that could leave the directory, is too long, is refused by Windows, or
 * differs from another only in case gets a hash of itself appended. That and the prefix depend on
 * all the paths, so the coordinator makes a plan before the reduce. With the plan, each worker can
 * name any page by itself. */
#ifndef COVFOLD_REPORT_HTML_NAMES_H
#define COVFOLD_REPORT_HTML_NAMES_H

#include "report/options.h"
#include "report/report.h"

static inline const struct html_options *options_of(const struct report *report)
{
	return report->options;
}

/* The two paths have the same number of components, and end in NUL. */
struct page_name {
	struct span shown; /* the source's path, without the prefix or a leading slash */
	struct span stem;  /* the page's path in the report, without `.gcov.html` */
	uint32_t depth;    /* how many directories lie above it */
	const struct page_name *component; /* if the page is of that one's part of a directory */
};

/* As `plan` in struct report_format. */
bool names_plan(const struct report *report, struct pipeline *pipeline, struct buffer *plan,
		struct error *error);

struct page_name names_of_source(const struct report *report, struct span path,
				 struct arena *arena);

/* Appends `text` made fit to be one component of a page's path. The result is different for each
 * `text`, but unless `always_hashed`, perhaps only in case. */
void names_add_component(struct span text, bool always_hashed, struct buffer *out);

#endif
