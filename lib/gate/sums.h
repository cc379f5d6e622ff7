/* The sums that rules are held against and reports show, added up one source at a time: of all the
 * sources, of each component, and of the changes. Lists that could grow with the tree keep only
 * their first or worst items. */
#ifndef COVFOLD_GATE_SUMS_H
#define COVFOLD_GATE_SUMS_H

#include "analysis/change_summary.h"
#include "gate/rules.h"
#include "model/ranking.h"
#include "path/names.h"

enum { MOST_LISTED = 1000 };

struct subtotal {
	struct totals now;
	struct change_counts changes;
	uint64_t old_sources;      /* that the diff does not create */
	uint64_t compared_sources; /* that the baseline has too */
};

/* A file of the diff. */
struct changed_source {
	struct span name;     /* in the repository; it ends in NUL */
	struct span old_name; /* empty if it is new */
	bool has_data;
	enum { LACKS_NOTHING, HEADER_LACKS_DATA, UNIT_LACKS_DATA } lack;
	uint64_t accounts[ACCOUNTS];
	line_set lists[ADDED_LISTS];
};

struct named_lines {
	const char *name; /* in the repository */
	struct line_range lines;
	bool has_data;
};

struct file_difference {
	char *name;
	struct ratio before; /* of lines */
	struct ratio now;
	uint64_t lost;
	uint64_t gained;
	bool has_data; /* now */
};

struct sums {
	const struct gate_rules *rules;
	const struct changes *changes;
	bool has_diff;
	bool has_baseline;

	struct subtotal all;
	struct subtotal *components;    /* parallel to those of the rules */
	struct ranking too_low[KINDS];  /* the sources below the limit for each file, by their names
					   in the project */
	uint64_t shortfalls[KINDS];     /* what they lack, together */
	struct changed_source *changed; /* parallel to the files of the diff */
	size_t changed_count;
	VECTOR(struct named_lines) lists[CHANGE_LISTS]; /* those of added lines are whole */
	uint64_t list_sizes[CHANGE_LISTS];              /* with what was left out */
	VECTOR(struct file_difference) differences;     /* from the baseline, the worst first */
	uint64_t difference_count;
	string_list stale_sources; /* the first, by their names in the project */

	struct component_finder finder;
	struct rule_patterns excused_paths;
	struct arena arena;
	struct arena scratch;
};

/* Both must outlive the sums. */
struct sums sums_start(const struct gate_rules *rules, const struct changes *changes);

/* The numbers of the components that a source belongs to, until the next call. `path` ends in NUL.
 */
const pattern_numbers *sums_components_of(struct sums *sums, struct span path);

/* `changed_file` is as in struct analysis. This takes over the summary's lists of added lines. */
void sums_add_source(struct sums *sums, struct span path, const struct totals *totals,
		     uint32_t changed_file, struct change_summary *summary);

/* The same, for what analyse_without_data() found. */
void sums_add_without_data(struct sums *sums, uint32_t changed_file,
			   struct change_summary *summary);

/* After the last source. */
void sums_close(struct sums *sums);

void sums_free(struct sums *sums);

#endif
