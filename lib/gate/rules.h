/* The rules of a gate, as covfold.yaml(5) describes them. Zeroed, there are none. */
#ifndef COVFOLD_GATE_RULES_H
#define COVFOLD_GATE_RULES_H

#include "base/vector.h"
#include "gate/percent.h"

struct component {
	const char *name;
	string_list paths;
	struct percent limits[KINDS];
	struct percent max_drop; /* in place of the gate's */
};

struct gate_rules {
	struct span directory; /* of the file that they come from; absolute, or empty */
	struct percent total[KINDS];
	struct percent per_file[KINDS];
	VECTOR(struct component) components;

	struct percent changed_lines;
	uint64_t min_lines;
	bool limits_missed;
	uint64_t max_missed;
	string_list may_lack_data; /* patterns */

	struct percent max_drop;
	uint32_t drop_kinds; /* a bit for each kind; none means lines */
};

/* Whether one of the patterns matches `path`, a source or a directory above it. `*` and `?` are
 * wildcards. A pattern may begin at any directory below the rules' own, unless it begins with `/`
 * or `./`. `path` ends in NUL. */
bool rules_match(const struct gate_rules *rules, const string_list *patterns, struct span path);

void rules_free(struct gate_rules *rules);

#endif
