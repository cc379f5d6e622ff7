/* The finishing step: all that is done once to a source, after its data is complete. */
#ifndef COVFOLD_FILTER_FINISH_H
#define COVFOLD_FILTER_FINISH_H

#include "base/buffer.h"
#include "filter/path_rules.h"
#include "model/source.h"

struct finisher {
	const struct path_rules *rules;
	bool demangle;
	bool markers;
	struct buffer text; /* memory kept from one source to the next; zero it to begin */
};

void finish_source(struct finisher *finisher, struct source *source, struct arena *arena,
		   problem_list *problems);

void finisher_free(struct finisher *finisher);

#endif
