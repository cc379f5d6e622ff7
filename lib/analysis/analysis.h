/* The analysis of one source: all that gates and reports know of it.
 *
 * A worker makes it in the reduce, and it lasts until the next source. What takes time is worked
 * out when it is first asked for, and only once. */
#ifndef COVFOLD_ANALYSIS_ANALYSIS_H
#define COVFOLD_ANALYSIS_ANALYSIS_H

#include "analysis/change_summary.h"
#include "analysis/fit.h"
#include "cxx/families.h"
#include "model/group.h"

struct accounted_lines {
	uint32_t first;
	uint32_t last;
	enum account account;
};

/* What the diff and the baseline show about the source, line by line. */
struct source_changes {
	VECTOR(struct accounted_lines) added; /* every added line, in order */

	/* With a baseline, an enum category for each record of the source's sum; or else NULL.
	 * Those of the branches run through all the blocks in turn. */
	const uint8_t *categories[COMPARED_KINDS];
	struct change_summary summary;
};

/* A template or an inline function that the compiler left out, as nothing uses it. */
struct unused_function {
	struct span name;
	struct line_range lines;
	uint32_t code_lines;
};

struct analysis {
	struct span path;      /* it ends in NUL; see path/names.h */
	struct span name;      /* in the repository; only with a diff or a baseline */
	uint32_t changed_file; /* its number among the diff's files, from 1; or 0 */
	struct span stamp;     /* of the text that the data was made from; may be empty */
	bool may_be_optimised; /* known only for the data of a roster's tests */
	struct totals totals;
	struct source sum;                    /* over all tests, after the filters */
	const struct source_group *tests;     /* a source for each test name */
	struct source_changes *changes;       /* NULL with neither a diff nor a baseline */
	struct source_file file;              /* its text, read on first use */
	const struct unused_function *unused; /* as many as the totals say, by line */
	struct arena *arena;
	problem_list *problems;
	struct workings *workings;
};

/* The text, for a report that shows it. If it cannot be read, or is stale, this adds a problem and
 * returns NULL. It is NULL too unless it may be shown. */
struct source_text *analysis_text(struct analysis *analysis);

/* Whether the real file is a source in a known language or a compiler's header, or the user allows
 * it. */
bool analysis_may_be_shown(struct analysis *analysis);

/* Whether the text fits the data. If it does not, this adds a problem. */
const struct fit *analysis_fit(struct analysis *analysis);

static inline bool analysis_is_stale(struct analysis *analysis)
{
	return fit_is_refuted(analysis_fit(analysis));
}

/* The families of the functions from the index `first` up to `end`, which start on one line. */
struct family_list analysis_families(const struct analysis *analysis, size_t first, size_t end);

/* Its name as people know it. A template has its own, and not that of an instance. */
struct span analysis_name_of(struct analysis *analysis, const struct family *family);

/* The same, always without parameters. */
struct span analysis_short_name_of(struct analysis *analysis, const struct family *family);

/* The sum, with the functions as they were before their instances were added up. */
struct source analysis_instances(const struct analysis *analysis);

/* As analysis_families(), for those functions. */
struct family_list analysis_instance_families(const struct analysis *analysis, size_t first,
					      size_t end);

/* Whether the source is in the diff, or differs from the baseline. */
static inline bool analysis_is_changed(const struct analysis *analysis)
{
	return analysis->changes && (analysis->changed_file ||
				     differs_from_baseline(&analysis->changes->summary.counts));
}

enum line_class {
	LINE_NOT_CODE,
	LINE_HIT,
	LINE_PARTLY_HIT, /* a branch or a condition was missed */
	LINE_MISSED,     /* an added line also with the rest of its statement */
	LINE_EXCLUDED,
	LINE_UNMEASURED, /* only an added line */
	LINE_UNUSED,
};

struct line_state {
	uint32_t number;
	enum line_class class;
	const struct line *record; /* may be NULL */
	struct block_list blocks[BLOCK_TYPES];
	struct ratio branches; /* and conditions */
	enum account account;  /* ACCOUNTS unless the line was added */
	enum change_list
		difference; /* from the baseline, in lines or else in branches; or CHANGE_LISTS */
};

/* A walk down the lines. Set the analysis, and zero the rest. */
struct line_walk {
	struct analysis *analysis;
	size_t line; /* the first records that are not yet passed */
	size_t blocks[BLOCK_TYPES];
	size_t added;
	size_t unused;
};

/* Ask for the lines in ascending order. */
struct line_state line_walk_to(struct line_walk *walk, uint32_t number);

/* The first line that was missed, or else the first with a missed branch or condition, or 0. */
uint32_t analysis_first_miss(const struct analysis *analysis);

#endif
