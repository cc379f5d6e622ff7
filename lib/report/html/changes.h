/* The changes view: the new code that was missed, and the coverage that was lost or gained. */
#ifndef COVFOLD_REPORT_HTML_CHANGES_H
#define COVFOLD_REPORT_HTML_CHANGES_H

#include "report/html/functions.h"
#include "report/report.h"

/* In a worker: appends the code around what the view has to say of the source, if anything. */
void changes_add_excerpt(const struct report *report, struct analysis *analysis,
			 struct page_name name, struct source_text *text, struct buffer *out);

/* As `without_data` in struct report_format. */
bool changes_note_without_data(struct report *report, struct analysis *analysis,
			       struct error *error);

/* Appends one line on the source's changes to its own page. */
void changes_add_summary(struct page *page, const struct change_counts *counts);

/* In the coordinator: the sources that the view lists. Zero it to begin. */
struct changes_view {
	VECTOR(struct listed_change *) sources;
	uint64_t count; /* with those that were left out */
};

void changes_view_add(struct changes_view *view, const struct noted_source *source,
		      const struct source_record *record, struct extent excerpt);

/* Appends the view to the front page. If it is long, the rest gets a page of its own. */
bool changes_view_write(struct changes_view *view, struct page *front,
			struct report_writer *writer);

void changes_view_free(struct changes_view *view);

#endif
