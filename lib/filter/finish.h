/* The finishing step: all that is done once to a source, after its data is complete. */
#ifndef COVFOLD_FILTER_FINISH_H
#define COVFOLD_FILTER_FINISH_H

#include "filter/filters.h"
#include "model/group.h"
#include "path/source_file.h"

enum set_operation {
	SET_UNION,     /* there is no other side */
	SET_INTERSECT, /* the points of both sides, with the counts of both, each under its test */
	SET_SUBTRACT,  /* the points that only the main side has */
};

/* The functions and blocks of the two sides must have been settled and paired. */
void sets_apply(struct source_group *group, enum set_operation operation);

enum checksums { CHECKSUMS_KEPT, CHECKSUMS_DROPPED, CHECKSUMS_MADE };

struct finisher {
	const struct filters *filters;
	enum checksums checksums;
	bool heeds_markers; /* where the text is judged: even if the filters for them do not run */
	bool is_capture;
	bool reads_fragments; /* so it completes a capture */
	bool fragment; /* more data will be added later, so leave out what would not commute */
	bool demangle;
	bool unite_instances;
	bool keep_clashes; /* of revisions; or else such a source is dropped */
	bool drop_conditions;
	bool count_excluded; /* take lcov's U off every branch */
	enum set_operation operation;
	string_list input_names; /* by the numbers in claims */
};

/* Sources that are left with no record are dropped from the group. */
void finish_group(const struct finisher *finisher, struct source_group *group,
		  struct source_file *file, problem_list *problems);

/* Whether finish_group() would read the text. */
bool finisher_reads_text(const struct finisher *finisher, const struct source_group *group,
			 struct language language);

/* Whether the source at `path` will be read for its markers. */
bool finisher_seeks_markers(const struct finisher *finisher, struct span path);

#endif
