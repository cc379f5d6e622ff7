/* What the settings come to: the places, rules and filters of one run. It is made before the
 * workers are forked, so they all have it. */
#ifndef COVFOLD_DRIVER_SETUP_H
#define COVFOLD_DRIVER_SETUP_H

#include "cli/command.h"
#include "driver/problem_table.h"
#include "filter/finish.h"

struct setup {
	const struct settings *settings; /* the next */
	struct settings own_settings;    /* a shallow copy, which --project changes */
	struct severities severities;

	struct span working_directory;
	struct span checkout;   /* the top of the git repository around it, or else the same */
	const char *found_root; /* by --project */

	/* After setup_complete() */
	struct span root; /* absolute; empty if there is none */

	struct path_rules *rules;
	struct locator *locator;
	struct filters filters;
	struct finisher finisher; /* as far as the settings decide it */

	struct arena arena;
};

/* Checks the settings. The setup must not move. Call setup_free() even if this fails. */
bool setup_open(struct setup *setup, const struct command *command, const struct settings *settings,
		struct error *error);

/* Makes the rest, once it is known whether any of the inputs are builds. */
bool setup_complete(struct setup *setup, bool has_builds, problem_list *problems,
		    struct error *error);

void setup_free(struct setup *setup);

#endif
