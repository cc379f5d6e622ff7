/* The finishing step: all that is done once to a source, after its data is complete. */
#ifndef COVFOLD_FILTER_FINISH_H
#define COVFOLD_FILTER_FINISH_H

#include "base/buffer.h"
#include "filter/path_rules.h"
#include "filter/sets.h"

struct finisher {
	const struct path_rules *rules;
	bool demangle;
	bool markers;
	bool checksums;
	bool fragment;     /* more data will be added later, so leave out what would not commute */
	bool keep_clashes; /* of revisions, with the least claim; or else such a source is dropped
			    */
	bool drop_conditions;
	enum set_operation operation;
	string_list input_names; /* by the numbers in claims; owned by the finisher */

	struct buffer text; /* memory kept from one source to the next; zero it to begin */
};

void finish_group(struct finisher *finisher, struct source_group *group, problem_list *problems);

void finisher_free(struct finisher *finisher);

#endif
