/* Makes the analysis of each source, from its data in the reduce. */
#ifndef COVFOLD_ANALYSIS_ANALYSER_H
#define COVFOLD_ANALYSIS_ANALYSER_H

#include "analysis/accounts.h"
#include "analysis/analysis.h"
#include "analysis/drift.h"
#include "analysis/findings.h"
#include "diff/changes.h"
#include "filter/exclusions.h"
#include "filter/finish.h"

/* What the time stamps showed of the tree as a whole. */
struct tree_facts {
	bool was_copied;  /* the build's times are not its own */
	bool times_tell;  /* a source that is newer than its object was edited */
	bool has_sources; /* so one that is missing was deleted */
};

/* What all sources are analysed with. */
struct analyser {
	const struct finisher *finisher;
	const struct changes *changes; /* it also has the path rules and the languages */
	struct buffer *text;           /* memory that is kept from one source to the next */
	bool is_sparse;                /* as in struct tracefile_style */
	bool checks_builds; /* under --project: the data of builds has origins, and gets stamps */
	bool has_rules;     /* so every stale source must be known */
	enum { UNUSED_NOWHERE, UNUSED_IF_STAMPED, UNUSED_EVERYWHERE } seeks_unused;
	bool refuses_both_kinds; /* of a build's data, for one unit */
	struct tree_facts tree;
	struct span commit; /* for the stamps; may be empty */
	const struct drift *drift;
	const struct roster *carried;      /* the tests of SIDE_CARRIED that count; may be NULL */
	const string_list *shown_patterns; /* of the files to show though they are no sources */
};

/* Runs the filters on the group, which it edits, and holds the result against the diff and the
 * baseline. Call analysis_free() even if this fails. */
bool analyse(struct analysis *analysis, const struct analyser *analyser, struct source_group *group,
	     problem_list *problems, struct error *error);

/* The same for a changed file of which there is no data. */
bool analyse_without_data(struct analysis *analysis, const struct analyser *analyser,
			  const struct changed_file *changed, struct arena *arena,
			  problem_list *problems, struct error *error);

/* The same for any file with no data. Only its text can be asked about. */
void analyse_text(struct analysis *analysis, const struct analyser *analyser, struct span path,
		  struct arena *arena);

/* Whether a function has code with no record, which is neither excluded nor compiled out. */
bool analysis_has_unmeasured_function(struct analysis *analysis);

void analysis_free(struct analysis *analysis);

/* The rest is for the files of lib/analysis. */

struct workings {
	const struct analyser *analyser;
	const struct changed_file *changed; /* may be NULL */
	struct line_map map;  /* of its edits, with lines counted as the compiler does */
	struct span old_text; /* before the diff; its data is NULL unless that was needed and is
				 known */
	struct exclusions exclusions;
	struct accountant accountant;
	struct source accounted; /* what that goes by */
	line_set filtered;
	struct family_list
		*families; /* by the index of a line's first function; made on first use */
	struct chooser chooser;
	struct branch_findings branch_findings;
	struct source_changes changes;
	struct fit fit;
	bool knows_fit;
	bool knows_showing;
	bool may_be_shown;
};

/* The file as it was before the diff. `text.data` is NULL if that is not known. */
struct source_file old_file_of(const struct source_file *file, struct span text);

/* What the branches of a block of the sum mean; NULL if nothing is known. */
const struct meaning *analysis_meanings(struct analysis *analysis,
					const struct branch_block *block);

/* Sets the unused functions, and their totals. */
void find_unused(struct analysis *analysis);

/* Such as `Ring::resize`. */
struct span qualified_name(const struct source_text *text, const struct outline_function *function);

/* Adds what the carried tests hit to the finished group. Only its own records get counts. */
void carry_tests(const struct analysis *analysis, struct source_group *group,
		 const struct source_group *carried);

/* Gives each added line its account. */
void account_for_added_lines(struct analysis *analysis);

/* Drops the leftovers from a build's data, and adds up what is left. Returns its enum origin. */
uint32_t settle_origins(struct analysis *analysis, struct source_group *group);

/* The edits of a file of `changes`, with lines counted as the compiler does. *old_text gets the
 * text before them, if that is wanted and can be known. */
bool map_lines(struct analysis *analysis, const struct changes *changes,
	       const struct changed_file *changed, bool wants_old_text, struct line_map *map,
	       struct span *old_text, struct error *error);

/* Runs the filters on data that is not the source's own. What they complain of is ignored. */
void filter_quietly(struct analysis *analysis, struct source_group *group,
		    struct source_file *file);

/* Maps and filters the baseline's data, and compares the source with it. `unfiltered` is the source
 * before its own filters. */
bool hold_against_baseline(struct analysis *analysis, struct source_group *before,
			   const struct totals *unfiltered, struct error *error);

/* Sorts the records of both sides into categories. `map` leads from the baseline's text to the
 * current one. */
void compare_with_baseline(struct analysis *analysis, const struct source *before,
			   struct line_map map);

#endif
