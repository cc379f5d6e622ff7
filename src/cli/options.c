#include "cli/options.h"

#include "report/list.h"

#define FIELD(member) offsetof(struct settings, member)
#define HEADING(which, text)                                                \
	{                                                                   \
		.commands = (which), .type = OPTION_HEADING, .help = (text) \
	}

#define WRITERS (FOR_CAPTURE | FOR_MERGE)
#define READERS (FOR_MERGE | FOR_SHOW | FOR_HTML | FOR_TESTS | FOR_SUMMARY | FOR_LIST | FOR_GATE)
#define COMBINERS (FOR_MERGE | FOR_SUMMARY | FOR_LIST)
#define PIPELINE (FOR_CAPTURE | READERS)
#define BUILD_READERS (PIPELINE & ~FOR_MERGE)
#define TOTALLERS (WRITERS | FOR_HTML | FOR_SUMMARY | FOR_GATE)
#define HTML_WRITERS (WRITERS | FOR_HTML | FOR_GATE)
#define COMPARERS (FOR_SHOW | FOR_HTML | FOR_GATE)
#define POOLED (PIPELINE | FOR_ZERO)
#define ALL_COMMANDS (POOLED | FOR_PROFILE)

static const char *const when_names[] = {
	[WHEN_AUTO] = "auto",
	[WHEN_ALWAYS] = "always",
	[WHEN_NEVER] = "never",
	NULL,
};

static const char *const data_choices[] = {
	[DATA_AUTO] = "auto", [DATA_GCOV] = "gcov", [DATA_LLVM] = "llvm", [DATA_ALL] = "all", NULL,
};

static const char *const list_orders[] = {
	[LIST_BY_PATH] = "path",
	[LIST_BY_RATE] = "rate",
	[LIST_BY_MISSED] = "missed",
	NULL,
};

static const char *const page_choices[] = {
	[PAGES_ALL] = "all",
	[PAGES_MISSED] = "missed",
	[PAGES_CHANGED] = "changed",
	[PAGES_NONE] = "none",
	NULL,
};

static const char *const table_formats[] = {
	[TABLE_TEXT] = "text",
	[TABLE_CSV] = "csv",
	[TABLE_JSON] = "json",
	NULL,
};

static const char *const end_line_modes[] = {
	[END_LINES_AUTO] = "auto",
	[END_LINES_ALWAYS] = "always",
	[END_LINES_NEVER] = "never",
	NULL,
};

// clang-format off
const struct option_spec option_table[] = {
	HEADING(FOR_SHOW, "What to show"),
	{ FOR_SHOW, 'C', "context", OPTION_LINES, FIELD(show.context), "N",
	  .help = "print the source of each finding, with counts, and N lines around it" },
	{ FOR_SHOW, 0, "full", OPTION_SET, FIELD(show.full),
	  .help = "print each source whole, with counts" },
	{ FOR_SHOW, 0, "color", OPTION_WHEN, FIELD(colour), "WHEN",
	  .help = "use colour always, never, or auto (the default: on a terminal)",
	  .choices = when_names, .alias = "colour" },

	HEADING(FOR_TESTS, "Questions about tests"),
	{ FOR_TESTS, 0, "line", OPTION_TEXT, FIELD(tests.place), "FILE:N[-M]",
	  .help = "name the tests that ran that line, or any of those lines" },
	{ FOR_TESTS, 0, "affected-since", OPTION_TEXT, FIELD(affected_since), "REV",
	  .help = "name the tests that the changes since REV need, from data captured before them" },
	{ FOR_TESTS, 0, "diff", OPTION_TEXT, FIELD(diff), "FILE", .path = PATH_WHOLE,
	  .help = "name the tests that this unified diff needs; it must be applied to the working tree; - is standard input" },
	{ FOR_TESTS, 0, "minimal", OPTION_SET, FIELD(tests.minimal),
	  .help = "name a few tests that reach every line and branch that the whole suite does" },
	{ FOR_TESTS, 0, "format", OPTION_CHOICE, FIELD(tests.format), "NAME",
	  .help = "print the table as text (the default), csv or json", .choices = table_formats },

	HEADING(WRITERS | FOR_PROFILE, "Output"),
	{ FOR_PROFILE, 'o', "output-file", OPTION_TEXT, FIELD(output), "FILE", .path = PATH_WHOLE,
	  .help = "write a workbook (.xlsx), a page (.html), a table (.csv) or stacks (.folded)",
	  .alias = "output" },
	{ WRITERS, 'o', "output-file", OPTION_TEXT, FIELD(output), "FILE", .path = PATH_WHOLE,
	  .help = "write the tracefile to FILE, compressed if it ends in .gz; - is standard output",
	  .alias = "output" },
	{ FOR_CAPTURE, 0, "dialect", OPTION_CHOICE, FIELD(dialect), "NAME",
	  .help = "portable (the default: lcov 1.x's records), 2.0, or full (lcov 2.5's)",
	  .choices = dialect_names },
	{ FOR_MERGE, 0, "dialect", OPTION_CHOICE, FIELD(dialect), "NAME",
	  .help = "portable, 2.0 or full (default: the richest among the inputs)",
	  .choices = dialect_names },
	{ FOR_CAPTURE, 't', "test-name", OPTION_NAME, FIELD(test_name), "NAME",
	  .help = "file the data under this test name" },
	{ WRITERS, 0, "demangle-cpp", OPTION_SET, FIELD(demangle),
	  .help = "write C++ function names as in the source" },
	{ WRITERS, 0, "comment", OPTION_LIST, FIELD(comments), "TEXT",
	  .help = "begin the tracefile with this comment" },
	{ FOR_CAPTURE, 0, "shard", OPTION_SHARD, FIELD(shard), "K/N",
	  .help = "take share K of N of the objects, and write a fragment for merge" },

	HEADING(PIPELINE, "The project"),
	{ PIPELINE, 0, "project", OPTION_SET, FIELD(project),
	  .help = "my code, fairly counted: only the sources below the project's root; of a build, also what never ran, and nothing that the compiler made" },

	HEADING(COMPARERS, "What to compare with"),
	{ COMPARERS, 0, "diff", OPTION_TEXT, FIELD(diff), "FILE", .path = PATH_WHOLE,
	  .help = "the changed lines are those that this unified diff adds; - is standard input" },
	{ COMPARERS, 0, "since", OPTION_TEXT, FIELD(since), "REV",
	  .help = "the changed lines are those that git shows since the merge base with REV" },
	{ COMPARERS, 0, "baseline", OPTION_LIST, FIELD(baseline), "TRACEFILE", .path = PATH_OR_LIST,
	  .help = "the coverage before the change" },

	HEADING(WRITERS | FOR_GATE, "Reports"),
	{ WRITERS, 0, "report", OPTION_LIST, FIELD(reports), "FORMAT:FILE", .path = PATH_AFTER_COLON,
	  .help = "also write a report, in one of the formats below; without -o, only that" },
	{ FOR_GATE, 0, "report", OPTION_LIST, FIELD(reports), "FORMAT:FILE", .path = PATH_AFTER_COLON,
	  .help = "write a report, in one of the formats below" },

	HEADING(HTML_WRITERS, "The HTML report"),
	{ FOR_HTML, 'o', "output-directory", OPTION_TEXT, FIELD(output), "DIR", .path = PATH_WHOLE,
	  .help = "write the pages to DIR; or as one file, if the name ends in .html",
	  .alias = "output" },
	{ HTML_WRITERS, 0, "pages", OPTION_CHOICE, FIELD(html.pages), "WHICH",
	  .help = "the sources that get a page: all (the default), missed, changed or none",
	  .choices = page_choices },
	{ HTML_WRITERS, 0, "title", OPTION_NAME, FIELD(html.title), "TEXT",
	  .help = "the name of the report, on every page" },
	{ HTML_WRITERS, 0, "prefix", OPTION_LIST, FIELD(html.prefixes), "DIR", .has_commas = true,
	  .help = "leave DIR out of the names of pages (default: the one that shortens them most)" },
	{ HTML_WRITERS, 0, "no-prefix", OPTION_SET, FIELD(html.no_prefix),
	  .help = "name each page by its source's whole path" },
	{ HTML_WRITERS, 0, "tab-size", OPTION_NUMBER, FIELD(html.tab_size), "N",
	  .help = "show a tab as N columns (default: 8)" },

	HEADING(PIPELINE, "Checksums"),
	{ FOR_CAPTURE, 0, "checksum", OPTION_SET, FIELD(checksums),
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
	{ FOR_GATE, 0, "fail-under-changed", OPTION_PERCENT, FIELD(fail_under_changed), "PERCENT",
	  .help = "fail if the rate of the changed lines, if there are any, is below PERCENT" },
	{ FOR_GATE, 0, "max-drop", OPTION_PERCENT, FIELD(max_drop), "POINTS",
	  .help = "fail if the rate of lines is further below the baseline's" },

	HEADING(FOR_LIST, "The table"),
	{ FOR_LIST, 0, "sort", OPTION_CHOICE, FIELD(order), "KEY",
	  .help = "path (the default), rate (lowest first) or missed (most lines first)",
	  .choices = list_orders },
	{ FOR_LIST, 0, "by-directory", OPTION_SET, FIELD(by_directory),
	  .help = "give one row to each directory" },
	{ FOR_LIST, 0, "depth", OPTION_NUMBER, FIELD(depth), "N",
	  .help = "one row for each directory, down to N levels below the directory that holds all sources" },

	HEADING(READERS, "Combining"),
	{ READERS, 0, "forget-test-names", OPTION_SET, FIELD(forget_tests),
	  .help = "add up the data of all tests" },
	{ COMBINERS, 0, "intersect", OPTION_LIST, FIELD(intersect), "TRACEFILE", .path = PATH_OR_LIST,
	  .help = "keep only the points that TRACEFILE has too, and add its counts" },
	{ COMBINERS, 0, "subtract", OPTION_LIST, FIELD(subtract), "TRACEFILE", .path = PATH_OR_LIST,
	  .help = "drop the points that TRACEFILE has, hit or not" },
	{ READERS, 0, "info-pattern", OPTION_TEXT, FIELD(info_pattern), "GLOB",
	  .help = "the names of the tracefiles in a directory (default: *.info and *.info.gz)" },

	HEADING(PIPELINE, "Kinds of coverage"),
	{ FOR_CAPTURE, 0, "branch-coverage", OPTION_SET, FIELD(branches),
	  .help = "record branches" },
	{ FOR_CAPTURE, 0, "mcdc-coverage", OPTION_SET, FIELD(conditions),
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
	{ BUILD_READERS, 0, "source-level", OPTION_SET, FIELD(filters.source_level),
	  .help = "record the branches and functions that the source has, not those that the compiler made" },
	{ BUILD_READERS, 0, "no-source-level", OPTION_SET, FIELD(no_source_level),
	  .help = "count as gcov does, even with --project" },
	{ PIPELINE, 0, "filter", OPTION_BITS, FIELD(filters.kinds), "KIND,...", .has_commas = true,
	  .help = "lcov's filters: blank, brace, branch, branch_region, directive, exception, function, "
		  "initializer, line, mcdc, missing, orphan, range, region, trivial",
	  .choices = filter_names },
	{ PIPELINE, 0, "omit-lines", OPTION_LIST, FIELD(filters.omit_lines), "REGEX",
	  .help = "drop all that is on the source lines that match" },
	{ PIPELINE, 0, "erase-functions", OPTION_LIST, FIELD(filters.erase_functions), "REGEX",
	  .help = "drop the functions whose names match, with their bodies" },
	{ BUILD_READERS, 0, "no-markers", OPTION_SET, FIELD(no_markers),
	  .help = "ignore LCOV_EXCL_* and LCOV_UNREACHABLE_* markers" },
	{ PIPELINE, 0, "marker", OPTION_LIST, FIELD(filters.markers), "MARKER=REGEX",
	  .help = "look for REGEX in place of a marker such as LCOV_EXCL_LINE" },
	{ BUILD_READERS, 0, "unexecuted-blocks", OPTION_SET, FIELD(unexecuted_blocks),
	  .help = "count a line with no branch as 0 if a part of it did not run" },

	HEADING(PIPELINE, "Details of filters"),
	{ PIPELINE, 0, "derive-end-lines", OPTION_CHOICE, FIELD(filters.end_lines), "WHEN",
	  .help = "work out the end lines that functions lack: auto (the default), always or never",
	  .choices = end_line_modes },
	{ PIPELINE, 0, "drop-reached", OPTION_SET, FIELD(filters.drop_reached),
	  .help = "drop what is marked as unreachable even if it ran" },
	{ READERS, 0, "count-excluded", OPTION_SET, FIELD(count_excluded),
	  .help = "count the branches that the inputs mark as excluded" },
	{ PIPELINE, 0, "count-limit", OPTION_LARGE, FIELD(filters.count_limit), "N",
	  .help = "make a count above N an error" },
	{ PIPELINE, 0, "lookahead", OPTION_NUMBER, FIELD(filters.lookahead), "N",
	  .help = "branch: read fewer than N lines of a statement (default: 10)" },
	{ PIPELINE, 0, "bitwise-conditions", OPTION_SET, FIELD(filters.bitwise_conditions),
	  .help = "branch: take &, | and ~ for conditions" },
	{ PIPELINE, 0, "blank-if-hit", OPTION_SET, FIELD(filters.blank_if_hit),
	  .help = "blank: drop blank lines whatever their count" },
	{ PIPELINE, 0, "trivial-lines", OPTION_NUMBER, FIELD(filters.trivial_lines), "N",
	  .help = "trivial: a function must have fewer than N lines (default: 5)" },
	{ PIPELINE, 0, "c-extensions", OPTION_NAME, FIELD(filters.c_extensions), "EXT,...", .has_commas = true,
	  .help = "the sources that are read as C or C++" },
	{ PIPELINE, 0, "other-extensions", OPTION_NAME, FIELD(filters.other_extensions), "EXT,...", .has_commas = true,
	  .help = "the other sources that filters apply to" },

	HEADING(BUILD_READERS | FOR_ZERO, "Finding data"),
	{ BUILD_READERS, 0, "data", OPTION_CHOICE, FIELD(data), "KIND",
	  .help = "read gcov's data, llvm's source-based data, or all (default: auto, llvm if there is no gcov)",
	  .choices = data_choices },
	{ FOR_ZERO, 0, "data", OPTION_CHOICE, FIELD(data), "KIND",
	  .help = "delete gcov's counts (the default), llvm's raw profiles, or all",
	  .choices = data_choices },
	{ BUILD_READERS, 0, "all", OPTION_SET, FIELD(all),
	  .help = "add the objects that never ran, at zero" },
	{ BUILD_READERS, 0, "no-all", OPTION_SET, FIELD(no_all),
	  .help = "leave them out, even with --project" },
	{ BUILD_READERS, 'i', "initial", OPTION_SET, FIELD(initial),
	  .help = "read no counts: every object at zero" },
	{ BUILD_READERS, 0, "build-directory", OPTION_LIST, FIELD(places.build_directories), "DIR", .path = PATH_WHOLE,
	  .help = "look below DIR for the .gcno files, or the programs, that the counts belong to" },
	{ BUILD_READERS, 0, "test-per-directory", OPTION_SET, FIELD(test_per_directory),
	  .help = "file the counts below each subdirectory of a PATH as a test of that name" },
	{ BUILD_READERS | FOR_ZERO, 'f', "follow", OPTION_SET, FIELD(follow),
	  .help = "follow links to directories" },
	{ BUILD_READERS | FOR_ZERO, 0, "no-recursion", OPTION_SET, FIELD(no_recursion),
	  .help = "leave out the subdirectories of each PATH" },

	HEADING(PIPELINE, "Source paths"),
	{ BUILD_READERS, 'b', "base-directory", OPTION_TEXT, FIELD(places.base_directory), "DIR", .path = PATH_WHOLE,
	  .help = "resolve relative names against DIR, not the compile directory" },
	{ PIPELINE, 0, "substitute", OPTION_LIST, FIELD(paths.substitutions), "s#A#B#",
	  .help = "rewrite paths with a Perl substitution" },
	{ PIPELINE, 0, "source-directory", OPTION_LIST, FIELD(places.source_directories), "DIR", .path = PATH_WHOLE,
	  .help = "look in DIR for missing sources that have relative names" },
	{ PIPELINE, 0, "include", OPTION_LIST, FIELD(paths.includes), "PATTERN",
	  .help = "keep only the sources that match; * and ? are wildcards" },
	{ PIPELINE, 0, "exclude", OPTION_LIST, FIELD(paths.excludes), "PATTERN",
	  .help = "drop the sources that match" },
	{ BUILD_READERS, 0, "no-external", OPTION_SET, FIELD(places.no_external),
	  .help = "drop the sources outside every directory on the command line" },
	{ BUILD_READERS, 0, "external", OPTION_CLEAR, FIELD(places.no_external),
	  .help = "keep them: the default, except with --project" },
	{ BUILD_READERS, 0, "resolve-links", OPTION_SET, FIELD(places.resolve_links),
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
	  .help = "print this help" },
	{ 0 },
};
// clang-format on

const struct option_spec *option_find(uint32_t commands, struct span name)
{
	for (const struct option_spec *spec = option_table; spec->commands; spec++)
		if (spec->commands & commands && spec->type != OPTION_HEADING &&
		    (span_equal(name, span_of(spec->name)) ||
		     (spec->alias && span_equal(name, span_of(spec->alias)))))
			return spec;
	return NULL;
}

struct settings settings_default(void)
{
	return (struct settings){ .test_name = "",
				  .show.context = NO_CONTEXT,
				  .dialect = UNCHOSEN,
				  .progress = WHEN_AUTO,
				  .filters = FILTER_DEFAULTS };
}

void settings_free(struct settings *settings)
{
	for (const struct option_spec *spec = option_table; spec->commands; spec++) {
		if (spec->type == OPTION_LIST) {
			string_list *const list = (void *)((char *)settings + spec->field);

			vector_free(list);
		}
	}
	vector_free(&settings->operands);
	vector_free(&settings->flags);
	vector_free(&settings->from_config);
	rules_free(&settings->gate);
	arena_free(&settings->arena);
}
