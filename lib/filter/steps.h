/* The filters themselves. Each is a function over the coverage and the text of one path, which
 * finish.c calls if it is asked for and the source suits it. */
#ifndef COVFOLD_FILTER_STEPS_H
#define COVFOLD_FILTER_STEPS_H

#include "cxx/lexer.h"
#include "cxx/text.h"
#include "filter/filters.h"
#include "path/language.h"

struct filtering {
	const struct filters *filters;
	uint32_t kinds; /* those of the filters that suit this source */
	struct language language;
	struct source_group *group; /* not empty */
	struct source_text *text;   /* NULL unless a filter needs it and it can be read */
	const char *file;           /* where the text was sought */
	problem_list *problems;
	bool is_fragment;
};

/* by_line.c: whole lines, with all that is on them */
void filter_markers(const struct filtering *filtering);
void filter_range(const struct filtering *filtering);
void filter_omitted_lines(const struct filtering *filtering);
void filter_directives(const struct filtering *filtering);
void filter_lines_without_code(const struct filtering *filtering);

/* by_macro.c: the branches within some macros, and code that is declared unreachable */
void filter_macros(const struct filtering *filtering);

/* by_branch.c */
void filter_exceptions(const struct filtering *filtering);
void filter_exceptions_on(const struct filtering *filtering, const line_set *lines);
void filter_orphans(const struct filtering *filtering);
void filter_unconditional_branches(const struct filtering *filtering);
void filter_excused_branches(const struct filtering *filtering);
void filter_single_conditions(const struct filtering *filtering);

/* by_function.c: functions with their bodies. These need them settled. */
void filter_erased_functions(const struct filtering *filtering);
void filter_trivial_functions(const struct filtering *filtering);

/* by_count.c: lines that hold no real code, as far as their counts bear that out */
void filter_idle_lines(const struct filtering *filtering);
void check_counts(const struct filtering *filtering);

/* source_level.c. The first turns the thrown lines into lines, or drops them. */
void filter_thrown_lines(const struct filtering *filtering);
void filter_to_source_level(const struct filtering *filtering);

#endif
