/* From the settings to the plan: the one place where the flags, the config file, --project and
 * lcov's conventions are weighed against each other. */
#ifndef COVFOLD_CLI_PLAN_H
#define COVFOLD_CLI_PLAN_H

#include "cli/command.h"
#include "run/inputs.h"
#include "run/outputs.h"

struct planner {
	const struct command *command;
	const struct settings *settings;
	const struct single_input *only; /* may be NULL; its tracefile goes beside it */

	struct plan *plan;       /* zeroed */
	struct outputs *outputs; /* zeroed */
	problem_list *problems;
	struct error *error;
};

/* The three steps, in turn. The first lists the reports and the outputs, and opens nothing. The
 * second completes the first half of the plan, and the third follows inputs_find(). */
bool plan_open(const struct planner *planner);
bool plan_begin(const struct planner *planner);
bool plan_complete(const struct planner *planner, struct inputs *inputs);

void plan_free(struct plan *plan);

/* `is_confined` prefers one that is not held in memory. */
const char *choose_temporary_directory(const struct settings *settings, bool is_confined);

/* For the steps. This fails with ERROR_USAGE for settings that do not go together. */
bool check_settings(const struct planner *planner);

/* Warns of each flag that can have no effect on the complete plan. A config file serves many runs,
 * so its keys may be idle. */
void check_for_idle_options(const struct planner *planner, const struct inputs *inputs);

#endif
