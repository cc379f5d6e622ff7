#include "cli/options.h"

#define FIELD(member) offsetof(struct settings, member)
#define HEADING(which, text)                                                \
	{                                                                   \
		.commands = (which), .type = OPTION_HEADING, .help = (text) \
	}

/* A row that stands for the options of a report. */
#define OPTIONS_OF(which, format)                        \
	{                                                \
		.commands = (which), .report = &(format) \
	}

#define WRITERS (FOR_CAPTURE | FOR_MERGE | FOR_RUN)
#define READERS (FOR_MERGE | FOR_SHOW | FOR_HTML | FOR_TESTS | FOR_SUMMARY | FOR_LIST | FOR_GATE)
#define COMBINERS (FOR_MERGE | FOR_SUMMARY | FOR_LIST)
#define CAPTURERS (FOR_CAPTURE | FOR_RUN)
#define PIPELINE (CAPTURERS | READERS)
#define BUILD_READERS (PIPELINE & ~FOR_MERGE)
#define TOTALLERS (WRITERS | FOR_HTML | FOR_SUMMARY | FOR_GATE)
#define HTML_WRITERS (WRITERS | FOR_HTML | FOR_GATE)
#define COMPARERS (FOR_RUN | FOR_SHOW | FOR_HTML | FOR_GATE)
#define POOLED (PIPELINE | FOR_ZERO)
#define ALL_COMMANDS (POOLED | FOR_PROFILE | FOR_INIT)

static const char *const when_names[] = WHEN_NAMES;

static const char *const data_choices[] = {
	[DATA_AUTO] = "auto",
	[DATA_GCOV] = "gcov",
	[DATA_LLVM] = "llvm",
	[DATA_ALL] = "all",
	[DATA_RAW] = "raw",
	[DATA_INDEXED] = "indexed",
	NULL,
};
static const char *const deleted_data[] = {
	[DATA_AUTO] = "auto", [DATA_GCOV] = "gcov", [DATA_LLVM] = "llvm", [DATA_ALL] = "all", NULL,
};

static const char *const end_line_modes[] = {
	[END_LINES_AUTO] = "auto",
	[END_LINES_ALWAYS] = "always",
	[END_LINES_NEVER] = "never",
	NULL,
};

// clang-format off
static const struct option_spec rows[] = {
	HEADING(FOR_RUN, "Running the tests"),
	{ FOR_RUN, 0, "append", OPTION_SET, FIELD(running.appends),
	  .help = "keep the counts of earlier runs" },
	{ FOR_RUN, 0, "per-test", OPTION_SET, FIELD(running.is_per_test),
	  .help = "run the build's CTest or Meson suite, and keep the coverage of each test apart" },
	{ FOR_RUN, 0, "reuse", OPTION_TEXT, FIELD(running.reused), "TRACEFILE", .path = PATH_WHOLE,
	  .help = "run only the tests that the changes since that per-test capture need, and carry the others over" },

	HEADING(FOR_SHOW | FOR_RUN, "What to show"),
	OPTIONS_OF(FOR_SHOW | FOR_RUN, show_format),

	HEADING(FOR_TESTS | FOR_RUN, "Questions about tests"),
	{ FOR_TESTS | FOR_RUN, 0, "harmless", OPTION_LIST, FIELD(gate.harmless), "PATTERN",
	  .help = "a change to such a file, if it has no data, needs no test; documents are harmless already" },
	{ FOR_TESTS, 0, "affected-since", OPTION_TEXT, FIELD(since), "REV",
	  .help = "name the tests that the changes since REV need, from data captured before them" },
	{ FOR_TESTS, 0, "diff", OPTION_TEXT, FIELD(diff), "FILE", .path = PATH_WHOLE,
	  .help = "name the tests that this unified diff needs; it must be applied to the working tree; - is standard input" },
	OPTIONS_OF(FOR_TESTS, tests_format),

	HEADING(WRITERS | FOR_PROFILE, "Output"),
	{ FOR_PROFILE, 'o', "output-file", OPTION_TEXT, FIELD(output), "FILE", .path = PATH_WHOLE,
	  .help = "write a workbook (.xlsx), a page (.html), a table (.csv) or stacks (.folded)",
	  .alias = "output" },
	{ WRITERS, 'o', "output-file", OPTION_TEXT, FIELD(output), "FILE", .path = PATH_WHOLE,
	  .help = "write the tracefile to FILE, compressed if it ends in .gz; - is standard output",
	  .alias = "output" },
	{ CAPTURERS, 0, "dialect", OPTION_CHOICE, FIELD(dialect), "NAME",
	  .help = "portable (the default: lcov 1.x's records), 2.0, or full (lcov 2.5's)",
	  .choices = dialect_names },
	{ FOR_MERGE, 0, "dialect", OPTION_CHOICE, FIELD(dialect), "NAME",
	  .help = "portable, 2.0 or full (default: the richest among the inputs)",
	  .choices = dialect_names },
	{ FOR_CAPTURE, 't', "test-name", OPTION_NAME, FIELD(test_name), "NAME",
	  .help = "file the data under this test name" },
	OPTIONS_OF(WRITERS, tracefile_format),
	{ FOR_CAPTURE, 0, "shard", OPTION_SHARD, FIELD(shard), "K/N",
	  .help = "take share K of N of the objects, and write a fragment for merge" },

	HEADING(PIPELINE, "The project"),
	{ PIPELINE, 0, "project", OPTION_SET, FIELD(project),
	  .help = "my code, fairly counted: only the sources below the project's root; of a build, also what never ran, and nothing that the compiler made" },
	{ COMPARERS | FOR_LIST | FOR_SUMMARY, 0, "component", OPTION_TEXT, FIELD(component), "NAME",
	  .help = "keep to the sources of one component of .covfold.yaml, such as a team of CODEOWNERS" },

	HEADING(COMPARERS, "What to compare with"),
	{ COMPARERS, 0, "diff", OPTION_TEXT, FIELD(diff), "FILE", .path = PATH_WHOLE,
	  .help = "the changed lines are those that this unified diff adds; - is standard input" },
	{ COMPARERS, 0, "since", OPTION_TEXT, FIELD(since), "REV",
	  .help = "the changed lines are those that git shows since the merge base with REV" },
	{ COMPARERS, 0, "baseline", OPTION_LIST, FIELD(baseline), "TRACEFILE", .path = PATH_OR_LIST,
	  .help = "the coverage before the change" },
	{ COMPARERS, 0, "history", OPTION_TEXT, FIELD(history), "DIR", .path = PATH_WHOLE,
	  .help = "take the baseline and the trend from the commits that DIR has kept" },
	{ COMPARERS, 0, "record", OPTION_SET, FIELD(records),
	  .help = "keep this commit's coverage in the history" },
	{ COMPARERS, 0, "keep-captures", OPTION_NUMBER, FIELD(most_captures), "N",
	  .help = "of how many commits the history keeps more than the totals (default: 20)" },

	HEADING(WRITERS | FOR_GATE | FOR_SHOW, "Reports"),
	{ WRITERS & ~FOR_RUN, 0, "report", OPTION_LIST, FIELD(reports), "FORMAT:FILE", .path = PATH_AFTER_COLON,
	  .help = "also write a report, in one of the formats below; without -o, only that" },
	{ FOR_GATE | FOR_SHOW | FOR_RUN, 0, "report", OPTION_LIST, FIELD(reports), "FORMAT:FILE", .path = PATH_AFTER_COLON,
	  .help = "write a report, in one of the formats below" },
	OPTIONS_OF(FOR_GATE | FOR_SHOW | FOR_RUN, markdown_format),

	HEADING(HTML_WRITERS, "The HTML report"),
	{ FOR_HTML, 'o', "output-directory", OPTION_TEXT, FIELD(output), "DIR", .path = PATH_WHOLE,
	  .help = "write the pages to DIR; or as one file, if the name ends in .html",
	  .alias = "output" },
	OPTIONS_OF(HTML_WRITERS, html_format),

	HEADING(PIPELINE, "Checksums"),
	{ CAPTURERS, 0, "checksum", OPTION_SET, FIELD(checksums),
	  .help = "add a checksum of each line, so that a merge notices a changed source" },
	{ READERS, 0, "checksum", OPTION_SET, FIELD(checksums),
	  .help = "compare the checksums of lines with the sources, and add those that are missing" },
	{ PIPELINE, 0, "no-checksum", OPTION_SET, FIELD(no_checksums),
	  .help = "neither keep nor compare them" },

	HEADING(TOTALLERS, "Thresholds (exit status 1)"),
	{ TOTALLERS, 0, "fail-under-lines", OPTION_PERCENT, FIELD(fail_under[KIND_LINES]), "PERCENT",
	  .help = "fail if fewer of the lines were hit, or there are none" },
	{ TOTALLERS, 0, "fail-under-functions", OPTION_PERCENT, FIELD(fail_under[KIND_FUNCTIONS]), "PERCENT",
	  .help = "fail if the rate of functions is below PERCENT" },
	{ TOTALLERS, 0, "fail-under-branches", OPTION_PERCENT, FIELD(fail_under[KIND_BRANCHES]), "PERCENT",
	  .help = "likewise for branches" },
	{ TOTALLERS, 0, "fail-under-conditions", OPTION_PERCENT, FIELD(fail_under[KIND_CONDITIONS]), "PERCENT",
	  .help = "likewise for MC/DC" },
	{ FOR_GATE | FOR_RUN, 0, "fail-under-changed", OPTION_PERCENT, FIELD(fail_under_changed), "PERCENT",
	  .help = "fail if the rate of the changed lines, if there are any, is below PERCENT" },
	{ FOR_GATE | FOR_RUN, 0, "max-drop", OPTION_PERCENT, FIELD(max_drop), "POINTS",
	  .help = "fail if the rate of lines is further below the baseline's" },

	HEADING(FOR_LIST, "The table"),
	OPTIONS_OF(FOR_LIST, list_format),

	HEADING(READERS, "Combining"),
	{ READERS, 0, "forget-test-names", OPTION_SET, FIELD(forget_tests), .use = USE_TESTS_SUM,
	  .help = "add up the data of all tests" },
	{ COMBINERS, 0, "intersect", OPTION_LIST, FIELD(intersect), "TRACEFILE", .path = PATH_OR_LIST,
	  .help = "keep only the points that TRACEFILE has too, and add its counts" },
	{ COMBINERS, 0, "subtract", OPTION_LIST, FIELD(subtract), "TRACEFILE", .path = PATH_OR_LIST,
	  .help = "drop the points that TRACEFILE has, hit or not" },
	{ READERS, 0, "info-pattern", OPTION_TEXT, FIELD(info_pattern), "GLOB",
	  .help = "the names of the tracefiles in a directory (default: *.info and *.info.gz)" },

	HEADING(PIPELINE, "Kinds of coverage"),
	{ CAPTURERS, 0, "branch-coverage", OPTION_SET, FIELD(branches),
	  .help = "record branches" },
	{ CAPTURERS, 0, "mcdc-coverage", OPTION_SET, FIELD(conditions),
	  .help = "record MC/DC, from -fcondition-coverage or -fcoverage-mcdc, in the full dialect" },
	{ READERS, 0, "branch-coverage", OPTION_SET, FIELD(branches),
	  .help = "show the totals of branches even if there are none" },
	{ READERS, 0, "mcdc-coverage", OPTION_SET, FIELD(conditions),
	  .help = "likewise for MC/DC" },
	{ PIPELINE, 0, "function-coverage", OPTION_SET, FIELD(functions),
	  .help = "keep functions (the default)" },
	{ PIPELINE, 0, "no-function-coverage", OPTION_SET, FIELD(no_functions),
	  .help = "leave out functions" },
	{ PIPELINE, 0, "no-branch-coverage", OPTION_SET, FIELD(no_branches),
	  .help = "leave out branches" },
	{ PIPELINE, 0, "no-mcdc-coverage", OPTION_SET, FIELD(no_conditions),
	  .help = "leave out MC/DC" },

	HEADING(PIPELINE, "Filters"),
	{ BUILD_READERS, 0, "source-level", OPTION_SET, FIELD(filters.source_level), .use = USE_BUILD,
	  .help = "record the branches and functions that the source has, not those that the compiler made" },
	{ BUILD_READERS, 0, "no-source-level", OPTION_SET, FIELD(no_source_level), .use = USE_BUILD,
	  .help = "count as gcov does, even with --project" },
	{ PIPELINE, 0, "filter", OPTION_BITS, FIELD(filters.kinds), "KIND,...", .has_commas = true, .use = USE_FILTERS,
	  .help = "lcov's filters: blank, brace, branch, branch_region, directive, exception, function, "
		  "initializer, line, mcdc, missing, orphan, range, region, trivial",
	  .choices = filter_names },
	{ PIPELINE, 0, "demangle-cpp", OPTION_SET, FIELD(demangle),
	  .help = "name C++ functions as the source does, in a tracefile and for --erase-functions" },
	{ PIPELINE, 0, "omit-lines", OPTION_LIST, FIELD(filters.omit_lines), "REGEX", .use = USE_FILTERS,
	  .help = "drop all that is on the source lines that match" },
	{ PIPELINE, 0, "erase-functions", OPTION_LIST, FIELD(filters.erase_functions), "REGEX", .use = USE_FILTERS,
	  .help = "drop the functions whose names match, with their bodies" },
	{ PIPELINE, 0, "ignore-macro", OPTION_LIST, FIELD(filters.ignored_macros), "GLOB", .use = USE_FILTERS,
	  .help = "do not count the branches within the uses of such macros" },
	{ BUILD_READERS, 0, "no-markers", OPTION_SET, FIELD(no_markers), .use = USE_MARKERS,
	  .help = "ignore LCOV_EXCL_* and LCOV_UNREACHABLE_* markers" },
	{ PIPELINE, 0, "marker", OPTION_LIST, FIELD(filters.markers), "MARKER=REGEX", .use = USE_MARKERS,
	  .help = "look for REGEX in place of a marker such as LCOV_EXCL_LINE" },
	{ BUILD_READERS, 0, "unexecuted-blocks", OPTION_SET, FIELD(unexecuted_blocks), .use = USE_BUILD,
	  .help = "count a line with no branch as 0 if a part of it did not run" },

	HEADING(PIPELINE, "Details of filters"),
	{ PIPELINE, 0, "derive-end-lines", OPTION_CHOICE, FIELD(filters.end_lines), "WHEN", .use = USE_FILTERS,
	  .help = "work out the end lines that functions lack: auto (the default), always or never",
	  .choices = end_line_modes },
	{ PIPELINE, 0, "drop-reached", OPTION_SET, FIELD(filters.drop_reached), .use = USE_REGION_FILTER,
	  .help = "drop what is marked as unreachable even if it ran" },
	{ READERS, 0, "count-excluded", OPTION_SET, FIELD(count_excluded), .use = USE_TRACEFILE,
	  .help = "count the branches that the inputs mark as excluded" },
	{ PIPELINE, 0, "count-limit", OPTION_LARGE, FIELD(filters.count_limit), "N", .use = USE_FILTERS,
	  .help = "make a count above N an error" },
	{ PIPELINE, 0, "lookahead", OPTION_NUMBER, FIELD(filters.lookahead), "N", .use = USE_BRANCH_FILTER,
	  .help = "branch: read fewer than N lines of a statement (default: 10)" },
	{ PIPELINE, 0, "bitwise-conditions", OPTION_SET, FIELD(filters.bitwise_conditions), .use = USE_BRANCH_FILTER,
	  .help = "branch: take &, | and ~ for conditions" },
	{ PIPELINE, 0, "blank-if-hit", OPTION_SET, FIELD(filters.blank_if_hit), .use = USE_BLANK_FILTER,
	  .help = "blank: drop blank lines whatever their count" },
	{ PIPELINE, 0, "trivial-lines", OPTION_NUMBER, FIELD(filters.trivial_lines), "N", .use = USE_TRIVIAL_FILTER,
	  .help = "trivial: a function must have fewer than N lines (default: 5)" },
	{ PIPELINE, 0, "c-extensions", OPTION_NAME, FIELD(languages.c_extensions), "EXT,...", .has_commas = true,
	  .help = "the sources that are read as C or C++" },
	{ PIPELINE, 0, "other-extensions", OPTION_NAME, FIELD(languages.other_extensions), "EXT,...", .has_commas = true,
	  .help = "the other sources that filters apply to" },

	HEADING(BUILD_READERS | FOR_ZERO, "Finding data"),
	{ BUILD_READERS, 0, "data", OPTION_CHOICE, FIELD(data), "KIND", .use = USE_BUILD,
	  .help = "read gcov's data, llvm's source-based data, only its raw or indexed profiles, or all (default: auto)",
	  .choices = data_choices },
	{ FOR_ZERO, 0, "data", OPTION_CHOICE, FIELD(data), "KIND",
	  .help = "delete gcov's counts (the default), llvm's raw profiles, or all",
	  .choices = deleted_data },
	{ BUILD_READERS, 0, "all", OPTION_SET, FIELD(all), .use = USE_BUILD,
	  .help = "add the objects that never ran, at zero" },
	{ BUILD_READERS, 0, "no-all", OPTION_SET, FIELD(no_all), .use = USE_BUILD,
	  .help = "leave them out, even with --project" },
	{ BUILD_READERS, 'i', "initial", OPTION_SET, FIELD(initial), .use = USE_BUILD,
	  .help = "read no counts: every object at zero" },
	{ BUILD_READERS, 0, "build-directory", OPTION_LIST, FIELD(places.build_directories), "DIR", .path = PATH_WHOLE, .use = USE_BUILD,
	  .help = "look below DIR for the .gcno files, or the programs, that the counts belong to" },
	{ BUILD_READERS, 0, "test-per-directory", OPTION_SET, FIELD(test_per_directory), .use = USE_BUILD,
	  .help = "file the counts below each subdirectory of a PATH as a test of that name" },
	{ BUILD_READERS | FOR_ZERO, 'f', "follow", OPTION_SET, FIELD(follow), .use = USE_BUILD,
	  .help = "follow links to directories" },
	{ BUILD_READERS | FOR_ZERO, 0, "no-recursion", OPTION_SET, FIELD(no_recursion), .use = USE_BUILD,
	  .help = "leave out the subdirectories of each PATH" },

	HEADING(PIPELINE, "Source paths"),
	{ BUILD_READERS, 'b', "base-directory", OPTION_TEXT, FIELD(places.base_directory), "DIR", .path = PATH_WHOLE, .use = USE_BUILD,
	  .help = "resolve relative names against DIR, not the compile directory" },
	{ PIPELINE, 0, "substitute", OPTION_LIST, FIELD(paths.substitutions), "s#A#B#",
	  .help = "rewrite paths with a Perl substitution" },
	{ PIPELINE, 0, "source-directory", OPTION_LIST, FIELD(places.source_directories), "DIR", .path = PATH_WHOLE,
	  .help = "look in DIR for missing sources that have relative names" },
	{ PIPELINE, 0, "include", OPTION_LIST, FIELD(paths.includes), "PATTERN",
	  .help = "keep only the sources that match; * and ? are wildcards" },
	{ PIPELINE, 0, "exclude", OPTION_LIST, FIELD(paths.excludes), "PATTERN",
	  .help = "drop the sources that match" },
	{ HTML_WRITERS | FOR_SHOW, 0, "show-text", OPTION_LIST, FIELD(paths.shown), "PATTERN",
	  .help = "show the text of such files, though their names are not those of sources" },
	{ BUILD_READERS, 0, "no-external", OPTION_SET, FIELD(places.no_external), .use = USE_BUILD,
	  .help = "drop the sources outside every directory on the command line" },
	{ BUILD_READERS, 0, "external", OPTION_CLEAR, FIELD(places.no_external),
	  .help = "keep them: the default, except with --project" },
	{ BUILD_READERS, 0, "resolve-links", OPTION_SET, FIELD(places.resolve_links), .use = USE_BUILD,
	  .help = "write the real path of a source that is reached through links" },
	{ PIPELINE, 0, "ignore-case", OPTION_SET, FIELD(paths.ignore_case),
	  .help = "take paths that differ only in case for one, and match patterns so" },
	{ PIPELINE, 0, "root", OPTION_LIST, FIELD(paths.roots), "DIR", .path = PATH_WHOLE,
	  .help = "write the paths below DIR relative to it, and look there for the sources of a build that has moved" },

	HEADING(ALL_COMMANDS, "Running"),
	{ POOLED, 0, "config", OPTION_TEXT, FIELD(config), "FILE", .path = PATH_WHOLE,
	  .help = "read options and rules from FILE (default: the nearest .covfold.yaml)" },
	{ POOLED, 0, "no-config", OPTION_SET, FIELD(no_config),
	  .help = "read no such file" },
	{ POOLED, 'j', "parallel", OPTION_WORKERS, FIELD(workers), "N",
	  .help = "use N worker processes (default, and 0: one for each processor)" },
	{ POOLED, 0, "memory", OPTION_MEMORY, FIELD(memory), "MB",
	  .help = "keep all processes together within MB megabytes (default, and 0: what is available)" },
	{ PIPELINE, 0, "profile", OPTION_TEXT, FIELD(profile), "FILE", .path = PATH_WHOLE,
	  .help = "record where the time goes in FILE, for 'covfold profile' or Perfetto" },
	{ PIPELINE, 0, "stats", OPTION_SET, FIELD(stats),
	  .help = "print the figures of the run, and the time of each phase" },
	{ BUILD_READERS, 0, "no-cache", OPTION_SET, FIELD(no_cache),
	  .help = "neither use nor keep the index of which objects name which sources" },
	{ ALL_COMMANDS, 0, "tempdir", OPTION_TEXT, FIELD(temporary_directory), "DIR", .path = PATH_WHOLE,
	  .help = "keep temporary files in DIR (default: $TMPDIR, or /tmp)" },

	HEADING(ALL_COMMANDS, "Messages"),
	{ POOLED, 0, "keep-going", OPTION_SET, FIELD(keep_going),
	  .help = "after bad input, write what is sound; the exit status is still 3" },
	{ POOLED, 0, "ignore-errors", OPTION_LIST, FIELD(ignored_classes), "CLASS,...", .has_commas = true,
	  .help = "make these errors warnings, and silence these warnings" },
	{ POOLED, 0, "strict", OPTION_SET, FIELD(strict),
	  .help = "make warnings about the input errors" },
	{ POOLED, 0, "progress", OPTION_WHEN, FIELD(progress), "WHEN",
	  .help = "show progress always, never, or auto (the default: in long runs)",
	  .choices = when_names },
	{ ALL_COMMANDS, 0, "msg-log", OPTION_TEXT, FIELD(message_log), "FILE", .path = PATH_WHOLE,
	  .help = "write a copy of the messages to FILE" },
	{ POOLED, 'q', "quiet", OPTION_COUNT, FIELD(quiet),
	  .help = "print only results and problems; twice, no warnings either" },
	{ POOLED, 'v', "verbose", OPTION_COUNT, FIELD(verbose),
	  .help = "list every input, and every case of each warning" },
	{ ALL_COMMANDS, 'h', "help", OPTION_SET, FIELD(help),
	  .help = "print the usual options" },
	{ ALL_COMMANDS, 0, "help-all", OPTION_SET, FIELD(full_help),
	  .help = "print all the options" },
};
// clang-format on

const struct option_spec *option_table(void)
{
	static VECTOR(struct option_spec) table;

	if (table.count > 0)
		return table.items;
	for (const struct option_spec *row = rows; row != rows + COUNT_OF(rows); row++) {
		if (!row->report) {
			*vector_push(&table) = *row;
			continue;
		}
		for (const struct option_spec *own = row->report->options; own->name; own++) {
			struct option_spec *const spec = vector_push(&table);

			*spec = *own;
			spec->commands = row->commands;
			spec->report = row->report;
		}
	}
	*vector_push(&table) = (struct option_spec){ 0 };
	return table.items;
}

const struct option_spec *option_find(uint32_t commands, struct span name)
{
	for (const struct option_spec *spec = option_table(); spec->commands; spec++)
		if (spec->commands & commands && spec->type != OPTION_HEADING &&
		    (span_equal(name, span_of(spec->name)) ||
		     (spec->alias && span_equal(name, span_of(spec->alias)))))
			return spec;
	return NULL;
}

void *option_field(const struct option_spec *spec, struct settings *settings)
{
	return (char *)(spec->report ? settings_of_report(settings, spec->report) : settings) +
	       spec->field;
}

struct settings settings_default(void)
{
	struct settings settings = { .test_name = "",
				     .dialect = UNCHOSEN,
				     .filters = FILTER_DEFAULTS };
	size_t count = 0;

	while (report_formats[count])
		count++;
	settings.report_options = arena_zeroed(&settings.arena, void *, count);
	for (size_t i = 0; i < count; i++)
		if (report_formats[i]->options_size > 0)
			settings.report_options[i] = arena_zeroed(
				&settings.arena, max_align_t,
				report_formats[i]->options_size / sizeof(max_align_t) + 1);
	return settings;
}

enum option_origin settings_origin(const struct settings *settings, const char *name)
{
	for (size_t i = 0; i < settings->given.count; i++)
		if (strcmp(settings->given.items[i].spec->name, name) == 0)
			return settings->given.items[i].origin;
	return FROM_DEFAULT;
}

void *settings_of_report(const struct settings *settings, const struct report_format *format)
{
	for (size_t i = 0; report_formats[i]; i++)
		if (report_formats[i] == format)
			return settings->report_options[i];
	return NULL;
}

void settings_free(struct settings *settings)
{
	for (const struct option_spec *spec = option_table(); spec->commands; spec++)
		if (spec->type == OPTION_LIST)
			vector_free((string_list *)option_field(spec, settings));
	vector_free(&settings->operands);
	vector_free(&settings->given);
	rules_free(&settings->gate);
	arena_free(&settings->arena);
}
