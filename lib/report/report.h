/* Reports: everything that a run writes about its sources, the tracefile included.
 *
 * A report is made in two steps. A worker sees each source once, in the reduce, and makes that
 * source's text. The coordinator then walks the index, and puts the output together from those
 * texts, the totals and text of its own. A task can run twice, and errors are judged only after the
 * reduce, so the first step must have no effect beyond what it appends, and the files that it
 * writes to an output directory.
 *
 * To add a report, write its struct report_format in a file of its own, and list it in formats.c.
 */
#ifndef COVFOLD_REPORT_REPORT_H
#define COVFOLD_REPORT_REPORT_H

#include "base/output.h"
#include "engine/emit.h"
#include "engine/pipeline.h"
#include "filter/exclusions.h"
#include "gate/source_changes.h"
#include "gate/verdict.h"
#include "model/test_name.h"
#include "path/source_file.h"
#include "report/html/options.h"
#include "report/show.h"
#include "report/summary.h"
#include "report/tests/options.h"
#include "tracefile/fragment.h"

/* The driver does only the work that some report, or the command, needs. */
enum report_need {
	NEEDS_TEXT = 1 << 0,       /* it reads the sources, so they are worth prefetching */
	NEEDS_TESTS = 1 << 1,      /* without this, test names are dropped on reading */
	NEEDS_TEST_LIST = 1 << 2,  /* the same, and the context lists the tests */
	NEEDS_TARGETS = 1 << 3,    /* it says where branches lead; see branch_words.h */
	NEEDS_DIRECTORY = 1 << 4,  /* its output is one, unless it is named as a .html file */
	NEEDS_DIFF = 1 << 5,       /* it comes only with --diff or --since */
	NEEDS_ALL_SHARDS = 1 << 6, /* it makes no sense for a part of a capture */
	NEEDS_VERDICT = 1 << 7,    /* it comes only from a gate */
	USES_VERDICT = 1 << 8,     /* it shows one if there are rules, under any command */
};

/* One path in the reduce, after the filters. It lasts until the next path. */
struct source_view {
	struct span path; /* it ends in NUL */
	struct totals totals;
	const struct source *sum;             /* over all tests */
	const struct source_group *tests;     /* a source for each test name */
	const struct source *baseline;        /* NULL without one, or if it lacks this path */
	const struct source_changes *changes; /* NULL with neither a diff nor a baseline */
	struct source_file *file;             /* its text, read on first use */
	struct exclusions *exclusions;        /* for exclusion_of() */
	struct arena *arena;
	struct buffer *scratch; /* for any use; its memory is kept from path to path */
	problem_list *problems;
};

/* What all the reports of a run share. Workers see it too. */
struct report_context {
	struct span base; /* the directory that reports for a repository name their sources from */
	const string_list *comments;
	const struct gate_rules *rules;
	struct show_options show;
	const struct html_options *html;
	bool ignores_case; /* in paths */
	struct tests_options questions;

	/* Known once the inputs have been read */
	struct tracefile_style style;
	bool is_fragment;
	struct test_list tests;
	const string_list *input_names;
	const struct changes *upcoming; /* a diff that the data was captured before; or NULL */
};

/* What the coordinator has after the reduce. */
struct results {
	struct pipeline *pipeline;
	problem_list *problems;
	struct totals totals;
	struct kinds rows;             /* the kinds of coverage to show */
	struct span fragment_comments; /* empty unless the result is a part of a capture */
	const struct verdict *verdict; /* NULL but in a gate, or with USES_VERDICT */
	const struct changes *changes; /* NULL without a diff */
	const struct digest *digest;   /* NULL without a baseline */
	const struct tally *tally;     /* set if any of those three is */
};

/* What a report keeps of one source. */
struct report_part {
	struct buffer *text; /* goes to a spool; the writer can copy it to the output */
	struct buffer *note; /* goes into the index; the writer can read it. Keep it short. */
};

struct report;
struct report_writer;

struct report_format {
	const char *name;
	const char *help; /* one line */
	uint32_t needs;   /* enum report_need */

	/* In the coordinator, before the reduce: appends what the report must know of all the
	 * paths. Every process then has that as the report's `plan`. May be NULL. */
	bool (*plan)(const struct report *report, struct pipeline *pipeline, struct buffer *plan,
		     struct error *error);

	/* In a worker, for each source that has records. A failure ends the run. May be NULL. */
	bool (*source)(const struct report *report, const struct source_view *view,
		       const struct report_part *part, struct error *error);

	/* In the coordinator; see writer.h. On failure it sets the writer's error. */
	bool (*write)(struct report_writer *writer);
};

/* One report of a run. */
struct report {
	const struct report_format *format;
	const struct report_context *context;
	struct output *output;
	uint32_t number; /* of its part in each entry of the index */
	struct buffer plan;
};

/* `path` relative to the context's base, if it lies below that. */
struct span report_short_name(const struct report *report, struct span path);

/* In a worker: calls the report's `source`, and appends its part to the note of the index entry.
 * Call it for each report in turn. */
bool report_add_source(const struct report *report, const struct source_view *view,
		       struct finished_source *result, struct error *error);

/* In the coordinator: writes the report. The output is not committed. */
bool report_write(const struct report *report, const struct results *results, struct error *error);

#endif
