/* Input formats: how the files of each are found, cut into units and read.
 *
 * The formats of one run are read one after the other into the same spills, so they can be mixed.
 * To add one, write its struct input_format in a folder of its own, and list it in inputs.c. */
#ifndef COVFOLD_INPUT_FORMAT_H
#define COVFOLD_INPUT_FORMAT_H

#include "cli/command.h"
#include "engine/pipeline.h"
#include "report/summary.h"

/* What a format knows of the run. It lasts as long as the format is open. Until find() has
 * returned, only `settings`, `takes` and the last two are set, and --project has not been applied.
 */
struct input_context {
	const struct settings *settings;
	struct span working_directory;
	const struct path_rules *rules;
	struct locator *locator; /* one for all formats */
	struct kinds kinds;      /* what to read from a build, besides lines */
	struct span test;        /* the name to file a build's data under */
	uint32_t takes;          /* enum takes */
	bool keeps_tests;        /* if not, nothing needs the tests apart */
	bool escapes_tests;      /* no tracefile is written, so their names can stay whole */
	bool finds_targets;      /* of branches; see enum branch_target */
	bool survives_damage;    /* the run goes on after a damaged tracefile */

	/* Only for the coordinator */
	struct pool *pool;
	problem_list *problems;
};

/* What the inputs turned out to be. Each format adds to it. */
struct input_findings {
	struct tracefile_style style;      /* the poorest that holds all that was read */
	shard_list shards[SIDE_OTHER + 1]; /* those that the fragments among them hold */
	bool has_tracefiles;               /* among the operands */
	string_list names;                 /* of the inputs, by the numbers in claims */
};

/* The tasks of a fold pass. */
struct input_plan {
	struct task_list units; /* each description begins with a path and a NUL */
	struct buffer shared;   /* for every call of `read` */
	bool found_any;         /* even if all that was found belongs to other shards */
};

typedef void source_visitor(void *visitor, struct span path);

/* `self` is what open() returned. All but the fold stage run in the coordinator. */
struct input_format {
	const char *name;
	bool reads_builds; /* or else tracefiles */

	/* Whether a file that the user names is one of this format's. NULL for tracefiles, which
	 * are all the rest. */
	bool (*claims)(const char *path);

	/* Called before the workers are forked, so each of them has a copy of the result. */
	void *(*open)(const struct input_context *context);

	/* Looks at the operands, and removes from the list those that it claims. The next format
	 * gets the rest. What cannot be read becomes a problem. */
	bool (*find)(void *self, string_list *operands, struct error *error);

	/* For --project to find its root: visits the main source of each object that was found, by
	 * the path that the locator gives it. It may run a pass. May be NULL. */
	bool (*list_sources)(void *self, source_visitor *visit, void *visitor, struct error *error);

	/* Cuts what was found into units. Like find(), it may run passes of its own. */
	bool (*plan)(void *self, struct input_plan *plan, struct error *error);

	struct fold_stage fold; /* its context is `self` */

	/* After the fold. May be NULL. */
	void (*conclude)(void *self, struct input_findings *findings);

	/* Why the inputs hold no coverage, to follow "no coverage data: ". NULL if it cannot say.
	 */
	const char *(*explain_empty)(void *self);

	/* Appends lines for the user, each with a NUL, on what became of the files. May be NULL. */
	void (*audit)(void *self, struct buffer *lines);

	void (*close)(void *self);
};

/* For a directory that was given where a tracefile could have been, and holds nothing. */
void report_empty_input(const struct input_context *context, const char *directory);

/* Whether any format claims the file. */
bool is_file_of_build(const char *path);

/* Why a build that has data gives no source. */
const char *explain_empty_build(const struct settings *settings);

/* Whether the counts of each test are kept apart, by their directories. */
static inline bool files_by_test(const struct input_context *context)
{
	return context->settings->test_per_directory && context->keeps_tests;
}

extern const struct input_format gcov_input;
extern const struct input_format llvm_input;
extern const struct input_format tracefile_input;

#endif
