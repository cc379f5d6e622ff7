/* A tree of directories with their totals, and its table. */
#ifndef COVFOLD_REPORT_HTML_TREE_H
#define COVFOLD_REPORT_HTML_TREE_H

#include "base/table.h"
#include "report/html/functions.h"

struct tree_directory {
	struct span stem;  /* it ends in a slash, or is empty for the root */
	struct span shown; /* likewise */
	uint32_t depth;
	struct totals totals;
	struct tree_directory *parent;
	VECTOR(struct tree_directory *) children;
	struct buffer sources; /* see tree_keep_source() */

	/* For the caller */
	uint64_t sources_seen;
	struct scope scope;
};

/* Zero it to begin. It must not move. */
struct tree {
	struct tree_directory root;
	struct table directories;
	struct arena *arena; /* set this first */
};

/* The directory that holds the source. It is created if need be. */
struct tree_directory *tree_directory_of(struct tree *tree, const struct page_name *source);

/* Adds to the totals of the directory and of those above it. */
void tree_add_totals(struct tree_directory *directory, const struct totals *totals);

/* Gives the source a row in the directory's table. */
void tree_keep_source(struct tree_directory *directory, const struct noted_source *source);

/* Appends the table of what lies below `top`: as many levels of directories as make a page of
 * moderate size, and the sources that were kept in `top`. With `all_sources`, it has every
 * directory, and the sources that were kept in any. A component's directories then have no pages.
 * `component` may be NULL. */
void tree_add_table(struct tree_directory *top, const struct page_name *component, bool all_sources,
		    struct page *page);

/* The parts of such a table, for other rows. A row is `<tr><td>`, a name, and then its figures. */
void table_begin(struct page *page, const char *title, const struct totals *all);
void table_add_figures(struct page *page, const struct totals *totals, const struct totals *all);

void tree_free(struct tree *tree);

#endif
