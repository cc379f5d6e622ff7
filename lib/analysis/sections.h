/* Which branches of the #if directives of a source no build took.
 *
 * Records show that a branch was taken. Their absence shows the opposite only if the branch has
 * code that any build has records of, or if another branch of its #if was taken. Where it is not
 * known, a branch counts as taken. */
#ifndef COVFOLD_ANALYSIS_SECTIONS_H
#define COVFOLD_ANALYSIS_SECTIONS_H

#include "cxx/body.h"
#include "cxx/outline.h"
#include "cxx/text.h"
#include "model/source.h"

struct sections {
	const struct outline *outline;
	const bool *is_out; /* by section */
	const bool *is_in;  /* likewise: it was taken for certain */
};

/* `sum` is empty if the file has no data. The result lives in the text's arena. */
struct sections sections_find(struct source_text *text, const struct source *sum);

static inline bool is_compiled_out(const struct sections *sections, uint32_t line)
{
	return line <= sections->outline->line_count &&
	       sections->is_out[sections->outline->lines[line].section];
}

/* body_read() of the text from `start` up to `end`, without what is compiled out. */
bool sections_read_body(const struct sections *sections, struct source_text *text, uint32_t start,
			uint32_t end, struct body *body);

/* Whether any line from `first` to `last` has a record. */
static inline bool has_records(const struct source *source, uint32_t first, uint32_t last)
{
	const size_t index = source_find_line(source, first);

	return index < source->line_count && source->lines[index].number <= last;
}

#endif
