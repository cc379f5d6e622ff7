/* The filters that the user asked for, ready to run. "FILTERS" in the manual page has their rules.
 * Make them before the pool starts. */
#ifndef COVFOLD_FILTER_FILTERS_H
#define COVFOLD_FILTER_FILTERS_H

#include "base/buffer.h"
#include "filter/markers.h"
#include "filter/regex_list.h"

enum filter_kind {
	FILTER_BLANK,
	FILTER_BRACE,
	FILTER_BRANCH,
	FILTER_BRANCH_REGION,
	FILTER_DIRECTIVE,
	FILTER_EXCEPTION,
	FILTER_FUNCTION,
	FILTER_INITIALIZER,
	FILTER_LINE,
	FILTER_MCDC,
	FILTER_MISSING,
	FILTER_ORPHAN,
	FILTER_RANGE,
	FILTER_REGION,
	FILTER_TRIVIAL,

	/* These have options of their own. */
	FILTER_OMIT_LINES,
	FILTER_ERASE_FUNCTIONS,
	FILTER_SOURCE_LEVEL,
	FILTER_COUNT_LIMIT,
	FILTER_MACROS,
};

#define FILTER_BIT(kind) (UINT32_C(1) << (kind))

/* Those of --filter that must see all the data of a source. */
#define FILTERS_OF_THE_WHOLE                                                                  \
	(FILTER_BIT(FILTER_BLANK) | FILTER_BIT(FILTER_BRACE) | FILTER_BIT(FILTER_FUNCTION) |  \
	 FILTER_BIT(FILTER_INITIALIZER) | FILTER_BIT(FILTER_LINE) | FILTER_BIT(FILTER_MCDC) | \
	 FILTER_BIT(FILTER_TRIVIAL))

/* Those that --filter takes, and then NULL. */
extern const char *const filter_names[FILTER_OMIT_LINES + 1];

enum end_lines { END_LINES_AUTO, END_LINES_ALWAYS, END_LINES_NEVER };

struct filter_options {
	uint32_t kinds; /* FILTER_BIT of each --filter */
	string_list omit_lines;
	string_list erase_functions;
	string_list ignored_macros; /* shell patterns */
	string_list markers;        /* each NAME=REGEX */
	bool only_lcov_markers;     /* and not gcovr's */
	bool source_level;
	bool is_fair;         /* for --project: assertions and lines without code do not count */
	uint64_t count_limit; /* 0 for none */

	int32_t end_lines; /* an enum end_lines */
	uint32_t lookahead;
	uint32_t trivial_lines;
	bool bitwise_conditions;
	bool blank_if_hit;
	bool drop_reached;

	/* These patterns need not match anything. */
	bool omitted_may_be_idle;
	bool erased_may_be_idle;
};

#define FILTER_DEFAULTS ((struct filter_options){ .lookahead = 10, .trivial_lines = 5 })

/* A zeroed one may be freed. */
struct filters {
	const struct filter_options *options;
	uint32_t kinds; /* with those that others imply */
	struct marker_set markers;
	struct regex_list omitted;
	struct regex_list erased;
};

/* `markers` adds the two region filters. Fails with ERROR_USAGE; call filters_free() even so. */
bool filters_open(struct filters *filters, const struct filter_options *options, bool markers,
		  struct error *error);

static inline bool filters_have(const struct filters *filters, enum filter_kind kind)
{
	return filters->kinds & FILTER_BIT(kind);
}

/* The option of a filter that must see all the data of a source, and so cannot run on one shard.
 * False if there is none. */
bool filters_need_whole(const struct filters *filters, struct buffer *option);

void filters_report_unused(const struct filters *filters, problem_list *problems);
void filters_free(struct filters *filters);

#endif
