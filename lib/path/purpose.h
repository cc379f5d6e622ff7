/* Whether a source is the project's own product, as far as its name and its first lines tell. */
#ifndef COVFOLD_PATH_PURPOSE_H
#define COVFOLD_PATH_PURPOSE_H

#include "base/arena.h"

enum purpose {
	PURPOSE_PRODUCT,
	PURPOSE_TEST,
	PURPOSE_EXAMPLE,
	PURPOSE_VENDORED,
	PURPOSE_GENERATED,
	PURPOSES
};

struct judged_purpose {
	enum purpose purpose;
	struct span
		pattern; /* for --exclude, without its `./`: the source, and others of its kind */
};

/* `name` is from `root`. `text` may be empty. */
struct judged_purpose purpose_of(struct span root, struct span name, struct span text,
				 struct arena *arena);

#endif
