/* The data of a build that does not count: that of a source which has gone, and of objects that
 * others have replaced. */
#include "analysis/analyser.h"
#include "base/file.h"
#include "model/coverage.h"

/* The sum of the current data whose origin, under `mask`, is `value`. */
static struct source sum_of_origin(const struct source_group *group, uint32_t mask, uint32_t value)
{
	struct coverage *const sum = coverage_new(group->arena, &group->sources->key);

	for (size_t i = 0; i < group->count; i++)
		if (group->sources[i].key.side == SIDE_MAIN &&
		    (group->sources[i].key.origin & mask) == value)
			coverage_add_source(sum, &group->sources[i]);
	return coverage_to_source(sum);
}

/* Whether some of the current data has this origin, and some has not. */
static bool is_mixed(const struct source_group *group, enum origin origin)
{
	bool seen[2] = { false, false };

	for (size_t i = 0; i < group->count; i++)
		if (group->sources[i].key.side == SIDE_MAIN)
			seen[(group->sources[i].key.origin & origin) != 0] = true;
	return seen[false] && seen[true];
}

/* With no origin, it drops all the current data. */
static void drop(struct analysis *analysis, struct source_group *group, uint32_t origin,
		 const char *why)
{
	size_t kept = 0;

	for (size_t i = 0; i < group->count; i++)
		if (group->sources[i].key.side != SIDE_MAIN ||
		    (group->sources[i].key.origin & origin) != origin)
			group->sources[kept++] = group->sources[i];
	if (kept < group->count)
		problems_add(analysis->problems, PROBLEM_LEFT_OVER, analysis->path.data, 0, "%s",
			     why);
	group->count = kept;
}

static bool misfits(struct analysis *analysis, const struct source_group *group, uint32_t idle)
{
	const struct source sum = sum_of_origin(group, ORIGIN_IDLE, idle);
	const struct fit fit = fit_of_records(&sum, &analysis->file, RECORDS_OF_BUILD);

	return fit_is_refuted(&fit);
}

/* Both compilers may well have built a header. */
static void check_kinds(const struct analysis *analysis, const struct source_group *group)
{
	const enum source_role role = analysis->file.language.role;
	bool has_lines = false;
	bool has_regions = false;

	for (size_t i = 0; i < group->count; i++) {
		has_lines |=
			group->sources[i].key.side == SIDE_MAIN && group->sources[i].line_count > 0;
		has_regions |= group->sources[i].key.side == SIDE_MAIN &&
			       group->sources[i].region_count > 0;
	}
	if (has_lines && has_regions && (role == ROLE_UNIT || role == ROLE_OTHER_CODE))
		problems_add(
			analysis->problems, PROBLEM_TWO_KINDS, analysis->path.data, 0,
			"it has both gcov's data and LLVM's; choose with --data gcov, --data llvm or --data all");
}

uint32_t settle_origins(struct analysis *analysis, struct source_group *group)
{
	const struct analyser *const analyser = analysis->workings->analyser;
	uint32_t origins = 0;

	if (analyser->checks_builds && analyser->finisher->is_capture &&
	    analyser->tree.has_sources && !file_exists(source_file_location(&analysis->file)))
		drop(analysis, group, 0, "there is no such file");
	if (analyser->tree.times_tell && is_mixed(group, ORIGIN_SPARE))
		drop(analysis, group, ORIGIN_SPARE,
		     "its counts in a program or an object that is older than its sources");
	if (analyser->checks_builds && is_mixed(group, ORIGIN_IDLE) &&
	    misfits(analysis, group, ORIGIN_IDLE) && !misfits(analysis, group, 0))
		drop(analysis, group, ORIGIN_IDLE,
		     "its lines in a program that never ran, and was built from another text");
	if (analyser->refuses_both_kinds)
		check_kinds(analysis, group);
	for (size_t i = 0; i < group->count; i++) {
		origins |= group->sources[i].key.origin;
		group->sources[i].key.origin = 0;
	}
	if (origins != 0)
		group_join_equal_keys(group);
	analysis->may_be_optimised = origins & ORIGIN_OPTIMISED;
	return origins & ~(uint32_t)ORIGIN_OPTIMISED;
}
