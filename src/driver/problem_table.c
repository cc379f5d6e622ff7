#include "driver/problem_table.h"

#include <strings.h>

#include "cli/spelling.h"

static const struct problem_text texts[PROBLEM_KINDS] = {
	[PROBLEM_FEWER_WORKERS] = {
		{ "fork", "parallel" },
		"limit left the run with fewer workers",
		"limits left the run with fewer workers",
		"the result is the same; raise the limit (see --memory and ulimit -a) or lower -j",
	},
	[PROBLEM_WORKER_LOST] = {
		{ "child", "parallel" },
		"worker died, and its work was done again",
		"workers died, and their work was done again",
		"the result is complete; signal 9 is often the kernel running out of memory",
	},
	[PROBLEM_MOVED] = { { "path" }, .is_note = true },
	[PROBLEM_TWO_NAMES] = {
		{ "path" },
		"source is counted under two names",
		"sources are counted under two names or more",
		"each name has only a part of the counts; --resolve-links or --project adds them up",
	},
	[PROBLEM_TWO_TREES] = {
		{ "path" },
		"tree seems to be in the inputs twice, under two names",
		"trees seem to be in the inputs twice, under two names",
		"their counts were not added up; give each of the directories with --root",
	},
	[PROBLEM_OUTSIDERS] = { { "path" }, .is_note = true },
	[PROBLEM_BOTH_INPUTS] = { { "path" }, .is_note = true },
	[PROBLEM_NOT_IN_DIFF] = { { "path" }, .is_note = true },
	[PROBLEM_SELECTION] = { { "usage" }, .is_note = true },
	[PROBLEM_NOT_CONSIDERED] = { { "path" }, .is_note = true },
	[PROBLEM_NO_TESTS] = {
		{ "empty" },
		"run has no test names",
		"runs have no test names",
		"capture with --test-per-directory, or each test with its own --test-name",
	},
	[PROBLEM_PARTLY_EMPTY] = {
		{ "empty" },
		"part of the request found no data",
		"parts of the request found no data",
		"check the paths and the compiler's flags, and that the programs have run",
	},
	[PROBLEM_RAW_PROFILE_EMPTY] = {
		{ "empty" },
		"raw profile is empty",
		"raw profiles are empty",
		"a process that aborts, is killed or calls _exit writes no counts; "
		"--ignore-errors empty hides this",
	},
	[PROBLEM_FUNCTION_HASH] = {
		{ "mismatch" },
		"function has the counters of another definition, and was left out",
		"functions have the counters of other definitions, and were left out",
		"one name has two definitions in the program, and the linker kept a part of each",
	},
	[PROBLEM_NEWER_FORMAT] = {
		{ "version" },
		"compiler is newer than any that covfold knows",
		"compilers are newer than any that covfold knows",
		"the newest known layout was used; compare a file with that compiler's gcov",
	},
	[PROBLEM_NEGATIVE_COUNT] = {
		{ "negative" },
		"place has negative counts, which were taken as 0",
		"places have negative counts, which were taken as 0",
		"if threads race on the counters, compile with -fprofile-update=atomic; "
		"fork and setjmp cause this too",
	},
	[PROBLEM_FUNCTION_LINES] = {
		{ "inconsistent", "mismatch" },
		"function starts on two different lines",
		"functions start on two different lines",
		"the source was probably edited between two builds or captures; "
		"rebuild all that uses it, and rerun the tests",
	},
	[PROBLEM_EDITED] = {
		{ "version", "source" },
		"source was edited after its build, so its line numbers are off",
		"sources were edited after their build, so their line numbers are off",
		"rebuild and rerun the tests, or check out the revision that was built",
	},
	[PROBLEM_NAME] = {
		{ "format" },
		"name was changed to fit the tracefile format",
		"names were changed to fit the tracefile format",
		"a test name holds only letters, digits and _, and a path no line break",
	},
	[PROBLEM_NO_SOURCE] = {
		{ "source" },
		"source file cannot be read, so it has no markers, filters or checksums",
		"source files cannot be read, so they have no markers, filters or checksums",
		"its counts are kept; --root finds a tree that has moved, --substitute or "
		"--source-directory can say where it is, and --no-markers needs no source",
	},
	[PROBLEM_TWO_PLACES] = {
		{ "source" },
		"source has moved, and fits two places",
		"sources have moved, and fit two places each",
		"neither was taken; say which with --substitute or --base-directory",
	},
	[PROBLEM_NOT_FOUND] = {
		{ "source" },
		"compiled source cannot be found, and was left out",
		"compiled sources cannot be found, and were left out",
		"name the tree with --root, or map the old place to the new with --substitute",
	},
	[PROBLEM_LEFT_OVER] = {
		{ "source" },
		"object is left over from an earlier build, and was left out",
		"objects are left over from an earlier build, and were left out",
		"delete its .gcno file, or clean the build directory",
	},
	[PROBLEM_MARKER] = {
		{ "mismatch" },
		"marker does not pair up",
		"markers do not pair up",
		"each START needs one STOP on a later line; check the spelling of both",
	},
	[PROBLEM_REACHED] = {
		{ "unreachable" },
		"line that is marked as unreachable has run",
		"lines that are marked as unreachable have run",
		"the code or its LCOV_UNREACHABLE marker is wrong; --strict makes this an error",
	},
	[PROBLEM_NO_LETTERS] = {
		{ "unsupported" },
		"source keeps its exception branches, as they are not marked",
		"sources keep their exception branches, as they are not marked",
		"give the filter to the capture, or capture with --dialect full "
		"(for lcov's command line: --rc covfold_dialect=full)",
	},
	[PROBLEM_UNUSED] = {
		{ "unused" },
		"option had no effect",
		"options had no effect",
		"patterns see whole paths, which in a capture are absolute; quote them against the shell",
	},
	[PROBLEM_IGNORED_SETTING] = {
		{ "usage" },
		"setting was ignored",
		"settings were ignored",
	},
	[PROBLEM_FOREIGN_CONFIG] = {
		{ "usage" },
		"config file belongs to another user, and was not read",
		"config files belong to other users, and were not read",
		"if you trust it, name it with --config; --no-config hides this",
	},
	[PROBLEM_NO_LINES] = {
		{ "empty" },
		"source is named but has no data, so it is in no total",
		"sources are named but have no data, so they are in no total",
		"Bazel names untested sources so; their lines are unknown, and the real rate is lower",
	},
	[PROBLEM_SHARDS_MISSING] = {
		{ "missing" },
		"set of fragments is incomplete",
		"sets of fragments are incomplete",
		"the totals are partial, and a merge gives another fragment; merge it with the rest",
	},
	[PROBLEM_LCOVRC_USAGE] = {
		{ "usage" },
		"setting was left out",
		"settings were left out",
		"the settings come from --rc, and from --config-file or else ~/.lcovrc",
	},
	[PROBLEM_LCOVRC_FORMAT] = {
		{ "format" },
		"line of an lcovrc was left out",
		"lines of an lcovrc were left out",
		"each line is KEY = VALUE, and # begins a comment",
	},
	[PROBLEM_UNREADABLE] = {
		{ "path", "missing", "gcov", "utility" },
		"input cannot be read and was left out",
		"inputs cannot be read and were left out",
		"check the path and its permissions",
	},
	[PROBLEM_CHANGED] = {
		{ "corrupt", "gcov" },
		"input changed during the run",
		"inputs changed during the run",
		"wait until the builds, tests or copies that write them have ended",
	},
	[PROBLEM_ORPHANED] = {
		{ "path", "missing" },
		"counts file has no notes and was left out",
		"counts files have no notes and were left out",
		"if the .gcno files lie elsewhere, name their tree with --build-directory; "
		"if the object is gone, delete its .gcda",
	},
	[PROBLEM_STALE] = {
		{ "mismatch", "gcov" },
		"counts file is stale and was left out",
		"counts files are stale and were left out",
		"the object was probably rebuilt after its last run; "
		"run 'covfold zero' on the build directory, and then the tests again",
	},
	[PROBLEM_TRUNCATED] = {
		{ "corrupt", "gcov", "graph" },
		"file is truncated and was left out",
		"files are truncated and were left out",
		"its writer was killed, is still running or ran out of disk; "
		"for a .gcda run 'covfold zero' on it and then the tests, for a .gcno rebuild the object",
	},
	[PROBLEM_CORRUPT] = {
		{ "corrupt", "gcov", "graph" },
		"file is corrupt and was left out",
		"files are corrupt and were left out",
		"for a .gcda run 'covfold zero' on it and then the tests, for a .gcno rebuild the object",
	},
	[PROBLEM_OLDER_FORMAT] = {
		{ "version", "unsupported" },
		"file is in too old a format and was left out",
		"files are in too old a format and were left out",
		"formats before GCC 4.8's are not read; "
		"give a clang older than 11 the flags -Xclang -coverage-version=408*",
	},
	[PROBLEM_LLVM_UNPAIRED] = {
		{ "mismatch", "missing" },
		"LLVM profile does not pair with its program and was left out",
		"LLVM profiles do not pair with their programs and were left out",
		"if the program lies elsewhere, name its directory with --build-directory; "
		"if it was rebuilt, delete the old profiles and rerun the tests",
	},
	[PROBLEM_LLVM_DAMAGED] = {
		{ "corrupt" },
		"piece of LLVM's coverage data is damaged and was left out",
		"pieces of LLVM's coverage data are damaged and were left out",
		"the writer of a profile may have been killed or have run out of disk: delete it and "
		"rerun the tests; for a program or a library, rebuild it",
	},
	[PROBLEM_UNSUPPORTED] = {
		{ "version", "unsupported" },
		"input is of a kind that covfold does not read, and was left out",
		"inputs are of a kind that covfold does not read, and were left out",
		"with the compiler's own tools, run 'llvm-profdata merge -o all.profdata *.profraw' and "
		"'llvm-cov export -format=lcov -instr-profile all.profdata PROGRAM >app.info'; "
		"covfold reads that tracefile",
	},
	[PROBLEM_TRACEFILE_CUT] = {
		{ "corrupt", "format" },
		"section is cut off and was left out",
		"sections are cut off and were left out",
		"the tracefile is truncated: its writer was killed or ran out of disk, "
		"or a copy broke off; make it again",
	},
	[PROBLEM_TRACEFILE_FORMAT] = {
		{ "format", "corrupt" },
		"section is malformed and was left out",
		"sections are malformed and were left out",
		"the input is damaged, or its writer does not keep to lcov's format",
	},
	[PROBLEM_TRACEFILE_RECORD] = {
		{ "format", "corrupt" },
		"section has malformed records, which were left out",
		"sections have malformed records, which were left out",
		"the input is damaged, or its writer does not keep to lcov's format",
	},
	[PROBLEM_UNKNOWN_FUNCTION] = {
		{ "mismatch", "format", "corrupt" },
		"section has counts of unknown functions, which were left out",
		"sections have counts of unknown functions, which were left out",
		"a script may have removed the function's other record; "
		"--ignore-errors mismatch keeps the rest of the source",
	},
	[PROBLEM_TRACEFILE_EMPTY] = {
		{ "empty" },
		"input holds no data",
		"inputs hold no data",
		"the step that should have written it may have failed; "
		"if an empty one is to be expected, use --ignore-errors empty",
	},
	[PROBLEM_REVISIONS] = {
		{ "version", "mismatch" },
		"source differs between the inputs, and was merged all the same",
		"sources differ between the inputs, and were merged all the same",
		"the inputs come from different revisions, so their line numbers do not agree; "
		"capture them from one",
	},
	[PROBLEM_EXCESSIVE] = {
		{ "excessive" },
		"source has a count above the limit",
		"sources have counts above the limit",
		"such counts often come from threads that race; compile with -fprofile-update=atomic",
	},
	[PROBLEM_DIFF] = {
		{ "diff" },
		"diff cannot be read",
		"diffs cannot be read",
		"give the output of git diff or diff -u, whole and without colour",
	},
	[PROBLEM_AMBIGUOUS] = {
		{ "diff" },
		"changed file fits several sources",
		"changed files fit several sources",
		"run the gate in the checkout that was built, or make the paths agree with "
		"--root, --substitute or --exclude",
	},
	[PROBLEM_SHARDS_NEEDED] = {
		{ "missing" },
		"set of fragments is incomplete",
		"sets of fragments are incomplete",
		"set operations, gates, reports and filters that depend on counts need all the fragments",
	},
	[PROBLEM_NO_DATA] = {
		{ "empty" },
		"run found nothing",
		"runs found nothing",
		"coverage data comes from running a program that was built with --coverage",
	},
	[PROBLEM_ALL_EXCLUDED] = {
		{ "empty" },
		"run found nothing",
		"runs found nothing",
		"a pattern may match anywhere in a path, so '*.h' also matches /my.host/a.c; "
		"check the includes and excludes, those in a config file too",
	},
};

const char *const known_classes[] = {
	"annotate", "branch",     "callback",     "category",    "child",    "corrupt",
	"count",    "deprecated", "empty",        "excessive",   "fork",     "format",
	"gcov",     "graph",      "inconsistent", "internal",    "mismatch", "missing",
	"negative", "package",    "parallel",     "parent",      "path",     "range",
	"source",   "unmapped",   "unreachable",  "unsupported", "unused",   "usage",
	"utility",  "version",    NULL,
};

const struct problem_text *problem_text(enum problem_kind kind)
{
	return &texts[kind];
}

static bool names_class(struct span word, const char *class)
{
	return class && strlen(class) == word.size && strncasecmp(word.data, class, word.size) == 0;
}

static bool check_class(struct span word, struct error *error)
{
	struct spelling spelling = { .typed = word };

	for (size_t i = 0; known_classes[i]; i++) {
		if (names_class(word, known_classes[i]))
			return true;
		spelling_offer(&spelling, known_classes[i]);
	}
	return spelling_fail(&spelling, "--ignore-errors class", "", error);
}

/* The classes in --ignore-errors, one by one. */
static span_list split_classes(const string_list *lists)
{
	span_list words = { 0 };

	for (size_t i = 0; i < lists->count; i++) {
		for (const char *rest = lists->items[i]; *rest;) {
			const size_t size = strcspn(rest, ", ");

			if (size > 0)
				*vector_push(&words) = (struct span){ rest, size };
			rest += size + (rest[size] != '\0');
		}
	}
	return words;
}

/* How often the most named of a kind's classes was named. */
static uint32_t count_mentions(const span_list *words, const struct problem_text *text)
{
	uint32_t most = 0;

	for (size_t k = 0; k < COUNT_OF(text->classes); k++) {
		uint32_t mentions = 0;

		for (size_t i = 0; i < words->count; i++)
			mentions += names_class(words->items[i], text->classes[k]);
		if (mentions > most)
			most = mentions;
	}
	return most;
}

static enum severity severity_of(enum problem_kind kind, const struct settings *settings,
				 uint32_t mentions)
{
	const bool is_allowed = settings->conventions.as_lcov_1x &&
				(kind == PROBLEM_NO_DATA || kind == PROBLEM_ALL_EXCLUDED ||
				 kind == PROBLEM_UNKNOWN_FUNCTION);
	const bool is_error = problem_ends_run(kind) || (problem_loses_data(kind) && !is_allowed) ||
			      problem_is_in_lcovrc(kind) ||
			      (settings->strict && problem_concerns_input(kind));
	const uint32_t weight = is_error ? SEVERITY_ERROR : SEVERITY_WARNING;
	const enum severity severity = weight > mentions ? weight - mentions : SEVERITY_SILENT;

	return severity == SEVERITY_WARNING && settings->quiet > 1 ? SEVERITY_SILENT : severity;
}

bool severities_init(struct severities *severities, const struct settings *settings,
		     struct error *error)
{
	span_list words = split_classes(&settings->ignored_classes);
	bool ok = true;

	for (size_t i = 0; ok && i < words.count; i++)
		ok = check_class(words.items[i], error);
	for (enum problem_kind kind = 0; kind < PROBLEM_KINDS; kind++)
		severities->of[kind] =
			severity_of(kind, settings, count_mentions(&words, &texts[kind]));
	vector_free(&words);
	return ok;
}
