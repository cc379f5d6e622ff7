/* The rules of a gate, as covfold.yaml(5) describes them. Zeroed, there are none. */
#ifndef COVFOLD_GATE_RULES_H
#define COVFOLD_GATE_RULES_H

#include "base/vector.h"
#include "gate/codeowners.h"
#include "model/rate.h"
#include "path/pattern_index.h"

#define CONFIG_NAME ".covfold.yaml"

struct count_limit {
	bool is_set;
	uint64_t count;
};

/* For the lines that a diff adds. */
struct changed_limits {
	struct percent lines;
	struct percent branches;
	uint64_t min_lines;
	struct count_limit max_missed;
	struct count_limit max_unmeasured;
	struct count_limit max_excluded;
};

struct component {
	const char *name;
	string_list paths;
	uint32_t owner; /* its number in CODEOWNERS, from 1; or 0 */
	struct percent limits[KINDS];
	struct percent max_drop; /* in place of the gate's */
	struct changed_limits changed;
};

struct gate_rules {
	struct span directory; /* of the file that they come from; absolute, or empty */
	struct span file_name; /* of that file, without the directory */
	struct percent total[KINDS];
	struct count_limit max_unused; /* in lines */
	struct percent per_file[KINDS];
	VECTOR(struct component) components;
	struct codeowners codeowners;

	struct changed_limits changed;
	string_list may_lack_data; /* patterns */

	string_list harmless; /* likewise: the files that no test depends on */
	struct percent max_drop;
	struct count_limit max_lost;
	uint32_t drop_kinds; /* a bit for each kind; none means lines */

	VECTOR(struct percent) all_limits[KINDS]; /* after rules_list_limits(): each once */
};

/* Call it once the rules are complete. */
void rules_list_limits(struct gate_rules *rules);

/* Whether there is any. */
bool rules_are_set(const struct gate_rules *rules);

/* Whether any of them, given no baseline, looks beyond the changed lines. */
bool rules_need_all_sources(const struct gate_rules *rules);

/* The lowest limit of any rule that the rate misses; it is not set if there is none. Every report
 * prints a rate with this, so that the same rate looks the same wherever it stands. */
struct percent rules_missed_limit(const struct gate_rules *rules, enum kind kind,
				  struct ratio ratio);

/* Lists of patterns, ready to be held against many paths. Zero it to begin.
 *
 * A pattern matches a source or a directory above it. `*` and `?` are wildcards. It may begin at
 * any directory below the rules' own, unless it begins with `/` or `./`. */
struct rule_patterns {
	string_list patterns;
	VECTOR(uint32_t) owners; /* the number of the list that each is from */
	struct pattern_index *index;
	pattern_numbers found;
};

/* Add the lists in the order of their numbers, before the first search. */
void rule_patterns_add(struct rule_patterns *set, const string_list *patterns, uint32_t number);

/* The numbers of the lists that have a match for `path`, which ends in NUL. The result lasts until
 * the next call. */
const pattern_numbers *rule_patterns_find(struct rule_patterns *set, const struct gate_rules *rules,
					  struct span path);

void rule_patterns_free(struct rule_patterns *set);

/* Tells which components a source belongs to. */
struct component_finder {
	const struct gate_rules *rules;
	struct rule_patterns paths;
	uint32_t *of_owner; /* the number of each owner's component, from 1; or 0 */
	pattern_numbers found;
};

struct component_finder component_finder_start(const struct gate_rules *rules);

/* `name` is the source's in the repository. The result lasts until the next call. */
const pattern_numbers *components_find(struct component_finder *finder, struct span path,
				       struct span name);

void component_finder_free(struct component_finder *finder);

/* An owner of no source, such as that of the manual, is in no table. */
static inline bool component_is_void(const struct component *component, const struct totals *totals)
{
	return component->owner && totals->sources == 0;
}

void rules_free(struct gate_rules *rules);

#endif
