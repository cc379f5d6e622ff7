/* The inputs of a run, and their formats: how the files of each are found, cut into units and read.
 *
 * The formats are read one after the other into the same spills, so they can be mixed. To add one,
 * write its struct input_format in a file of its own, and list it in inputs.c. */
#ifndef COVFOLD_RUN_INPUTS_H
#define COVFOLD_RUN_INPUTS_H

#include "base/file.h"
#include "diff/changes.h"
#include "run/build_times.h"
#include "run/plan.h"
#include "tracefile/decoder.h"

struct found_tracefile {
	struct input_place place;
	uint64_t size; /* when it was found */
	enum side side;
};

/* What the operands stand for. Zero it to begin. */
struct operands {
	VECTOR(struct found_tracefile) tracefiles;
	string_list builds;  /* directories, and files of a build */
	string_list sources; /* files and directories, to which the run keeps */
	bool has_tracefiles; /* on the main side, or else no builds */
	struct arena arena;
};

enum { INPUT_FORMATS = 3 };

/* Set the first three, and zero the rest. It must not move. Workers see it too. */
struct inputs {
	const struct plan *plan;
	struct pool *pool;      /* only for the coordinator */
	problem_list *problems; /* likewise */

	/* After inputs_find() */
	struct operands operands;
	void *states[INPUT_FORMATS]; /* NULL for a format that was offered nothing */
	string_list links;           /* to directories, which a scan followed */
	bool has_other_data;         /* than that of the first format of builds */

	/* After inputs_read(). Each format adds to these. */
	bool found_any;
	bool has_postponed;                /* some of the data is read only in the reduce */
	struct tracefile_style style;      /* the poorest that holds all that was read */
	shard_list shards[SIDE_OTHER + 1]; /* those that the fragments among them hold */
	string_list names;                 /* of the tracefiles, by their numbers */

	struct build_times times;
	struct baseline_texts baseline;
	struct roster roster;
	struct table test_directories;
	struct arena arena;
};

/* Deals out the operands among the formats, and finds their files. It needs only the first half of
 * the plan. */
bool inputs_find(struct inputs *inputs, struct error *error);

/* Whether the run is about some sources only, so that the others need not be read. A baseline is
 * matched with all of them. */
static inline bool inputs_are_narrowed(const struct inputs *inputs)
{
	return (inputs->operands.sources.count > 0 || inputs->plan->keeps_to_changes) &&
	       inputs->plan->search.others.count == 0;
}

static inline bool inputs_have_builds(const struct inputs *inputs)
{
	return inputs->operands.builds.count > 0;
}

/* Finds the root of the project, for --project. It may run a pass over the builds, which locates
 * their sources with the user's substitutions and `options`. */
bool inputs_find_root(struct inputs *inputs, const string_list *substitutions,
		      struct locator_options options, struct span *root, struct error *error);

/* Runs a fold pass for each format that has units. */
bool inputs_read(struct inputs *inputs, struct pipeline *pipeline, struct error *error);

/* After the reduce: adds what the postponed data showed to `style`. Returns whether that changed
 * it. */
bool inputs_update_style(struct inputs *inputs);

struct single_input {
	const char *path;
	const struct unit *unit;
	const string_list *links; /* as in struct inputs */
};

typedef VECTOR(struct single_input) single_list;

/* In place of inputs_read(), for a tracefile beside each of gcov's files: lists those, each for a
 * run of its own. They last as long as the inputs. */
void inputs_split(struct inputs *inputs, single_list *singles);

/* As in struct input_format, but the first is never NULL. */
const char *inputs_explain_empty(const struct inputs *inputs);
void inputs_audit(const struct inputs *inputs, bool names_files, struct buffer *lines);

void inputs_free(struct inputs *inputs);

/* The rest is for the formats. */

/* A pass that visits the main source of each object, by the path that the locator gives it. */
struct source_survey {
	struct locator *locator;
	void (*visit)(void *visitor, struct span path);
	void *visitor;
};

/* `state` is a zeroed struct of `state_size` bytes, which begins with a pointer to the inputs. All
 * but the fold stage run in the coordinator. */
struct input_format {
	enum data_choice data; /* that chooses it; DATA_AUTO for tracefiles */
	size_t state_size;

	/* For a format of builds: whether a file that the user names is one of its own. */
	bool (*claims)(const char *path);

	/* For a format of builds: looks for its files in the operands, and sets *found if there are
	 * any. What cannot be read becomes a problem. It may run passes. */
	bool (*find)(void *state, const string_list *operands, bool *found, struct error *error);

	/* For a format of builds. What is wrong with a file is left to the fold. */
	bool (*survey)(void *state, const struct source_survey *survey, struct error *error);

	/* Cuts what was found into units, whose descriptions begin with a path and a NUL. It may
	 * run passes. */
	bool (*cut)(void *state, struct task_list *units, struct error *error);

	struct fold_stage fold; /* its context is `state` */

	/* After the fold. May be NULL. */
	void (*conclude)(void *state);

	/* Why there is no coverage, to follow "no coverage data: ". NULL if it cannot say. */
	const char *(*explain_empty)(void *state);

	/* Appends lines for the user, each with a NUL, on what became of the files. May be NULL. */
	void (*audit)(void *state, bool names_files, struct buffer *lines);

	void (*free)(void *state);
};

extern const struct input_format gcov_input;
extern const struct input_format llvm_input;
extern const struct input_format tracefile_input;

/* inputs_split(), given the state of gcov_input. */
void gcov_split(void *state, single_list *singles);

/* Enriches the inputs' style, given the state of tracefile_input. */
void tracefile_add_styles(void *state);

/* Sorts the operands into tracefiles and builds. One that stands for nothing becomes a problem.
 * What comes through a pipe is copied to the coordinator's spool, so that it can be read again. */
bool operands_classify(struct inputs *inputs, struct error *error);

/* For a directory that was given where a tracefile could have been, and holds nothing. */
void report_empty_input(const struct inputs *inputs, const char *directory);

/* Whether any format claims the file. */
bool is_file_of_build(const char *path);

/* Why a build that has data gives no source. */
const char *explain_empty_build(const struct plan *plan);

/* Records that a format has units, in any shard. */
void note_build_data(struct inputs *inputs);

/* Whether the counts of each test are kept apart, by their directories. */
static inline bool files_by_test(const struct plan *plan)
{
	return plan->reading.test_per_directory && plan->reading.keeps_tests;
}

/* In a test's folder: it failed, or did not end. */
#define FAILURE_FILE ".test-failed"
#define NAME_FILE ".test-name"

/* For --test-per-directory: the test that a file of counts belongs to, as a source_key holds it.
 *
 * Each subdirectory of an operand is a test. Its name is the first line of the file .test-name in
 * it, as a directory's own name cannot hold a slash; or else the name of the subdirectory. A file
 * in no subdirectory belongs to the plan's test. */
const char *test_of_file(struct inputs *inputs, const struct file_entry *file);

/* Lists those tests in the roster, with or without counts, and the tests that are carried over. */
void inputs_list_tests(struct inputs *inputs);

#endif
