/* The finishing step: all that is done once to a source, after its data is complete. */
#ifndef COVFOLD_FILTER_FINISH_H
#define COVFOLD_FILTER_FINISH_H

#include "filter/filters.h"
#include "filter/sets.h"
#include "source/path_rules.h"

enum checksums { CHECKSUMS_KEPT, CHECKSUMS_DROPPED, CHECKSUMS_MADE };

struct finisher {
	const struct path_rules *rules;
	const struct filters *filters;
	enum checksums checksums;
	bool is_capture;
	bool fragment; /* more data will be added later, so leave out what would not commute */
	bool demangle;
	bool unite_instances;
	bool keep_clashes; /* of revisions; or else such a source is dropped */
	bool drop_conditions;
	bool count_excluded; /* take lcov's U off every branch */
	enum set_operation operation;
	string_list input_names; /* by the numbers in claims; owned by the finisher */

	struct buffer text; /* memory kept from one source to the next; zero it to begin */
};

void finish_group(struct finisher *finisher, struct source_group *group, problem_list *problems);

/* Only a hint: starts to fetch the source at `path`, if markers will be sought in it. */
void finisher_prefetch(const struct finisher *finisher, struct span path, struct arena *arena);

/* Frees its memory. The finisher can still be used. */
void finisher_free(struct finisher *finisher);

#endif
