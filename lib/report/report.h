/* Reports: everything that a run writes about its sources, the tracefile included.
 *
 * A report is made in two steps. A worker sees the analysis of each source once, in the reduce, and
 * makes that source's text. The coordinator then walks the index, and puts the output together from
 * those texts, the sums, the verdict and text of its own. A task can run twice, and errors are
 * judged only after the reduce, so the first step must have no effect beyond what it appends, and
 * the files that it writes to an output directory.
 *
 * A report only puts facts into words, and its bytes never depend on which others are written. */
#ifndef COVFOLD_REPORT_REPORT_H
#define COVFOLD_REPORT_REPORT_H

#include "analysis/analysis.h"
#include "base/option.h"
#include "base/output.h"
#include "engine/emit.h"
#include "engine/pipeline.h"
#include "gate/verdict.h"
#include "history/history.h"
#include "model/test_name.h"
#include "tracefile/writer.h"

/* A run does only the work that some report needs. */
enum report_need {
	NEEDS_TEXT = 1 << 0,      /* it reads the sources, so they are worth prefetching */
	NEEDS_TESTS = 1 << 1,     /* without this or the next, test names are dropped on reading */
	NEEDS_TEST_LIST = 1 << 2, /* the context lists the tests */
	NEEDS_INPUTS_APART = 1 << 3, /* in place of the tests; see struct source_key */
	NEEDS_ROUTES = 1 << 4,       /* it says where branches lead */
	NEEDS_DIRECTORY = 1 << 5,    /* its output is one, unless it is named as a .html file */
	NEEDS_DIFF = 1 << 6,         /* it comes only with --diff or --since */
	NEEDS_UNFILTERED = 1 << 7,   /* filters would hide what it asks about */
	NEEDS_ALL_SHARDS = 1 << 8,   /* it makes no sense for a part of a capture */
	NEEDS_COMPONENTS = 1 << 9,   /* it shows their sums */
	NEEDS_VERDICT = 1 << 10,     /* it comes only from a gate */
	USES_VERDICT = 1 << 11,      /* it shows one if there are rules, under any command */
	NEEDS_UNUSED = 1 << 12,      /* it shows the unused functions of a project */
	NEEDS_UNCOMPILED = 1 << 13,  /* and its sources that have no data */
	KEEPS_TO_CHANGES =
		1 << 14, /* with a diff, it shows nothing of other sources but the verdict */
};

/* What all the reports of a run share. Workers see it too. */
struct report_context {
	const struct places *places;
	const struct gate_rules *rules;
	const struct roster *roster;     /* only for the coordinator */
	const struct analyser *analyser; /* for analysis/impact.h */
	const struct history *history;

	/* Known once the inputs have been read */
	struct tracefile_style style;
	struct test_list tests;
	const string_list *input_names; /* of the tracefiles, by their numbers */
};

/* What the coordinator has after the reduce. */
struct results {
	struct pipeline *pipeline;
	problem_list *problems;
	struct totals totals;
	bool has_only_changes; /* the totals are of little more than the changed files */
	bool is_partial;       /* they are of the sources that the user named */
	bool is_of_component;
	bool lost_data;                /* and the user has asked to keep going */
	struct kinds shown;            /* the kinds of coverage to show */
	struct span fragment_comments; /* empty unless the result is a part of a capture */
	struct sums
		sums; /* added up if there is a diff, a baseline, a verdict or NEEDS_COMPONENTS */
	string_list uncompiled; /* by their names in the project, in order */
	struct verdict verdict;
	struct verdict
		thresholds; /* of the --fail-under options, under a command that is no gate */
};

/* One report of a run. */
struct report {
	const struct report_format *format;
	const void *options;
	struct output *output; /* NULL if it is kept in `text`, for the caller to print */
	bool shows_verdict;
	bool shows_unused;
	bool is_on_terminal; /* one that takes colour */
	bool is_quiet;
	bool is_verbose;

	/* The run sets these. */
	const struct report_context *context;
	uint32_t number; /* of its part in each record of the index */
	struct buffer plan;
	struct buffer without_data; /* see struct report_format */
	struct buffer text;
};

/* What a report keeps of one source. */
struct report_part {
	struct buffer *text;    /* goes to a spool; the writer can copy it to the output */
	struct buffer *note;    /* goes into the index; the writer can read it. Keep it short. */
	struct buffer *scratch; /* for any use; its memory is kept from source to source */
};

/* What the index has of one source. It is valid until the walk goes on. */
struct source_record {
	struct span path;      /* it ends in NUL */
	struct totals totals;  /* all 0 if only the baseline has it */
	uint64_t file_hash;    /* of its real path, if the run looks for files with two names */
	uint32_t changed_file; /* as in struct analysis */
	struct span changes;   /* for change_summary_decode() */

	/* One report's part */
	struct extent text;
	struct span note; /* not aligned */
};

/* What a report's `write` works with. A typical one is:
 *
 *     buffer_add(writer->out, HEAD);
 *     for (const struct source_record *source = NULL; writer_next(writer, &source);)
 *             writer_copy_text(writer, source->text);
 *     buffer_add(writer->out, TAIL);
 *     return true;
 *
 * A failure to read the index or to write is sticky, and report_write() looks for it. */
struct report_writer {
	const struct report *report;
	struct results *results;
	const struct verdict *verdict; /* NULL unless the report shows one */
	struct buffer *out;            /* append to this; it may be emptied by any call below */
	struct error *error;

	struct emitter emitter;
	struct index_walk walk;
	struct source_record source;
};

/* What a run offers a report, before anything is read. */
struct report_terms {
	bool is_own; /* the report is the command's own, and not one of --report */
	bool judges; /* the command is a gate */
	bool has_diff;
	bool has_baseline;
	bool diff_is_upcoming; /* the data is from before it */
	const given_list *given;
	struct span working_directory;
	const char *forge_url; /* that the environment gives; may be NULL */
	struct arena *arena;   /* it lasts as long as the options */
	problem_list *problems;
};

struct report_format {
	const char *name;
	const char *help; /* one line */
	uint32_t needs;   /* enum report_need */

	size_t memory_per_source; /* the most that the coordinator keeps for it, if that is worth a
				     mention */

	/* With NEEDS_DIRECTORY: how to know a file that such a report wrote; see
	 * output_directory_open(). */
	const char *const *marks;

	/* Its own options, which set the fields of a zeroed struct of `options_size` bytes. The
	 * last has no name. May be NULL. */
	const struct option_spec *options;
	size_t options_size;

	/* Checks and completes those. Returns the format that does what they ask, which is mostly
	 * this one; or NULL, with ERROR_USAGE. May be NULL. */
	const struct report_format *(*check)(void *options, const struct report_terms *terms,
					     struct error *error);

	/* In the coordinator, before the reduce: appends what the report must know of all the
	 * paths. Every process then has that as the report's `plan`. May be NULL. */
	bool (*plan)(const struct report *report, struct pipeline *pipeline, struct buffer *plan,
		     struct error *error);

	/* In a worker, for each source that has records. A failure ends the run. May be NULL. */
	bool (*source)(const struct report *report, struct analysis *analysis,
		       const struct report_part *part, struct error *error);

	/* In the coordinator, for each changed source that has no data, in the order of the diff.
	 * It may append to the report's `without_data`. May be NULL. */
	bool (*without_data)(struct report *report, struct analysis *analysis, struct error *error);

	/* In the coordinator. On failure it sets the writer's error. */
	bool (*write)(struct report_writer *writer);

	/* If it is the command's own report: appends closing messages, each with a NUL. May be
	 * NULL. */
	void (*remark)(const struct report *report, const struct results *results,
		       struct buffer *lines);
};

extern const struct report_format badge_format;
extern const struct report_format cobertura_changed_format;
extern const struct report_format cobertura_format;
extern const struct report_format csv_format;
extern const struct report_format github_format;
extern const struct report_format html_format;
extern const struct report_format json_format;
extern const struct report_format junit_format;
extern const struct report_format list_format;
extern const struct report_format markdown_format;
extern const struct report_format sarif_format;
extern const struct report_format show_format;
extern const struct report_format sonar_format;
extern const struct report_format summary_format;
extern const struct report_format tests_format;
extern const struct report_format tracefile_format;
extern const struct report_format verdict_format;

/* All of those, in the order of the help, and then NULL. */
extern const struct report_format *const report_formats[];

/* What `covfold init` writes. */
extern const struct report_format first_config_format;

/* The tracefile that a history keeps. */
extern const struct report_format record_format;

/* The answers to lcov's --prune-tests and --map-functions. */
extern const struct report_format useful_inputs_format;
extern const struct report_format function_map_format;

/* Fails with ERROR_USAGE if the run cannot give the report what it needs. */
bool report_is_possible(const struct report_format *format, const struct report_terms *terms,
			struct error *error);

/* A rate as the report prints it: with one decimal, and true to the limits of the rules. */
struct printed_rate report_rate(const struct report *report, enum kind kind, struct ratio ratio);

/* In a worker: makes a source's record, with the part of each report in turn. */
bool record_make(struct analysis *analysis, uint64_t file_hash, const struct report *reports,
		 size_t count, struct buffer *scratch, struct finished_source *result,
		 struct error *error);

/* Reads it back, without any report's part. */
struct source_record record_read(const struct index_entry *entry);

/* In the coordinator: writes the report. The output is not committed. */
bool report_write(struct report *report, struct results *results, struct error *error);

/* Moves *source to the next source that has records, by path; or to the first, if it is NULL.
 * Returns false after the last. A report may walk the sources more than once. */
bool writer_next(struct report_writer *writer, const struct source_record **source);

/* Appends text that a worker made, such as a source's `text`. */
void writer_copy_text(struct report_writer *writer, struct extent text);

/* The same for the text of every source. */
void writer_copy_texts(struct report_writer *writer);

/* Appends such text to `to` instead. */
bool writer_read_text(struct report_writer *writer, struct extent text, struct buffer *to);

#endif
