/* One page of the HTML report: its frame, its links, the figures that all pages show, and where it
 * goes when it is finished.
 *
 * In a directory, a page is a file. In a report that is one file, the front page is that file's
 * body, and every other page is packed into it: gzipped, in base64, for the script to unpack. */
#ifndef COVFOLD_REPORT_HTML_PAGE_H
#define COVFOLD_REPORT_HTML_PAGE_H

#include "report/html/names.h"

/* What follows a stem in the name of a page, before the extension. */
#define SOURCE_PAGE ".gcov"
#define DIRECTORY_PAGE "index"
#define COMPONENT_PAGE ".component"

struct page {
	const struct report *report;
	struct buffer name; /* its path in the report */
	struct buffer text;
	struct buffer *lender; /* where the memory of `text` goes back to; may be NULL */
};

#define page_add(page, literal) buffer_add(&(page)->text, SPAN(literal))
#define page_add_number(page, number) buffer_add_decimal(&(page)->text, number)

/* Appends text of the user's, escaped. */
void page_add_text(struct page *page, struct span text);

/* The same, cut off after `limit` bytes. */
void page_add_short_text(struct page *page, struct span text, size_t limit);

/* Appends a number with commas between its thousands. */
void page_add_grouped(struct page *page, uint64_t number);

/* Appends a number and then `noun`, with an s unless the number is 1. */
void page_add_counted(struct page *page, uint64_t number, const char *noun);

/* Begins the page named `name.stem` and `kind`. Its header has a link to each of the `name.depth`
 * directories above it, and then the rest of `name.shown`, which is empty on the front page. */
struct page page_begin(const struct report *report, struct page_name name, const char *kind);

/* The same, in the memory of `lender`, which page_end() gives back. Fresh memory is slow. */
struct page page_begin_in(struct buffer *lender, const struct report *report, struct page_name name,
			  const char *kind);

/* Like page_begin(), for a page that lies beside the front page. */
struct page page_begin_top(const struct report *report, const char *name, const char *title);

/* Ends the page and frees it. If the report is one file, the page is appended to `out`. */
bool page_end(struct page *page, struct buffer *out, struct error *error);

/* Appends the start tag of a link to another page, and to its line `line` unless that is 0. */
void page_link(struct page *page, struct span stem, const char *kind, uint32_t line);

/* The same for a directory, or for the part of it that a component has. That may be NULL. */
void page_link_directory(struct page *page, const struct page_name *component, struct span stem);

/* The title of a column for a kind of coverage. */
const char *page_kind_title(enum kind kind);

/* Appends "76.2%", for a ratio that is not empty. */
void page_add_rate(struct page *page, enum kind kind, struct ratio ratio);

/* Appends one item of a list of totals, unless the ratio is empty. */
void page_add_card(struct page *page, const char *title, enum kind kind, struct ratio ratio);

/* Appends the cells of a table for one ratio: the rate, a bar if wanted, and hit of found. */
void page_add_ratio(struct page *page, enum kind kind, struct ratio ratio, bool has_bar);

/* Appends the totals of each kind that was found. */
void page_add_totals(struct page *page, const struct totals *totals);

/* In the coordinator. A report that is one file needs the first before all of its pages. The
 * second writes the stylesheet and the scripts; `paths` is the script that lists the sources. */
bool site_begin(const struct report *report, struct buffer *out, struct error *error);
bool site_end(const struct report *report, struct span paths, struct buffer *out,
	      struct error *error);

static inline const char *site_extension(const struct report *report)
{
	return options_of(report)->extension ? options_of(report)->extension : "html";
}

#endif
