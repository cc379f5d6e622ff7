#include "ui/problem_table.h"

#include <strings.h>

#include "ui/spelling.h"

static const struct problem_text texts[PROBLEM_KINDS] = {
	[PROBLEM_FEWER_WORKERS] = {
		.classes = { "fork", "parallel" },
		.one = "limit left the run with fewer workers",
		.many = "limits left the run with fewer workers",
		.advice = "the result is the same; raise the limit (see --memory and ulimit -a) or lower -j",
	},
	[PROBLEM_WORKER_LOST] = {
		.classes = { "child", "parallel" },
		.one = "worker died, and its work was done again",
		.many = "workers died, and their work was done again",
		.advice = "the result is complete; signal 9 is often the kernel running out of memory",
	},
	[PROBLEM_MOVED] = { .classes = { "path" }, .is_note = true },
	[PROBLEM_TWO_NAMES] = {
		.classes = { "path" },
		.one = "source is counted under two names",
		.many = "sources are counted under two names or more",
		.advice = "each name has only a part of the counts; --resolve-links or --project adds them up",
	},
	[PROBLEM_TWO_TREES] = {
		.classes = { "path" },
		.one = "tree seems to be in the inputs twice, under two names",
		.many = "trees seem to be in the inputs twice, under two names",
		.advice = "their counts were not added up; give each of the directories with --root",
	},
	[PROBLEM_OUTSIDERS] = { .classes = { "path" }, .is_note = true },
	[PROBLEM_BOTH_INPUTS] = { .classes = { "path" }, .is_note = true },
	[PROBLEM_NOTHING_RAN] = { .classes = { "empty" }, .is_note = true },
	[PROBLEM_NOT_IN_DIFF] = { .classes = { "path" }, .is_note = true },
	[PROBLEM_SELECTION] = { .classes = { "usage" }, .is_note = true },
	[PROBLEM_HISTORY] = { .classes = { "usage" }, .is_note = true },
	[PROBLEM_SHARED_POOL] = {
		.classes = { "mismatch" },
		.one = "module has no profile, and the shape of one that has",
		.many = "modules have no profile, and the shape of others that have",
		.advice = "%m gives such modules one file; use 'covfold run', or %p-%m in LLVM_PROFILE_FILE",
	},
	[PROBLEM_SHARED_COUNTS] = {
		.classes = { "mismatch" },
		.one = "function shares its counts with a namesake in another program, and was left out",
		.many = "functions share their counts with namesakes in other programs, and were left out",
		.advice = "an indexed profile cannot tell them apart; give the raw profiles instead",
	},
	[PROBLEM_NO_TESTS] = {
		.classes = { "empty" },
		.one = "run has no test names",
		.many = "runs have no test names",
		.advice = "capture with --test-per-directory, or each test with its own --test-name",
	},
	[PROBLEM_PARTLY_EMPTY] = {
		.classes = { "empty" },
		.one = "part of the request found no data",
		.many = "parts of the request found no data",
		.advice = "check the paths and the compiler's flags, and that the programs have run",
	},
	[PROBLEM_RAW_PROFILE_EMPTY] = {
		.classes = { "empty" },
		.one = "raw profile is empty",
		.many = "raw profiles are empty",
		.advice = "a process that aborts, is killed or calls _exit writes no counts; "
		"--ignore-errors empty hides this",
	},
	[PROBLEM_FUNCTION_HASH] = {
		.classes = { "mismatch" },
		.one = "function has the counters of another definition, and was left out",
		.many = "functions have the counters of other definitions, and were left out",
		.advice = "one name has two definitions in the program, and the linker kept a part of each",
	},
	[PROBLEM_NEWER_FORMAT] = {
		.classes = { "version" },
		.one = "compiler is newer than any that covfold knows",
		.many = "compilers are newer than any that covfold knows",
		.advice = "the newest known layout was used; compare a file with that compiler's gcov",
	},
	[PROBLEM_NEGATIVE_COUNT] = {
		.classes = { "negative" },
		.one = "place has negative counts, which were taken as 0",
		.many = "places have negative counts, which were taken as 0",
		.advice = "if threads race on the counters, compile with -fprofile-update=atomic; "
		"fork and setjmp cause this too",
	},
	[PROBLEM_FUNCTION_LINES] = {
		.classes = { "inconsistent", "mismatch" },
		.one = "function starts on two different lines",
		.many = "functions start on two different lines",
		.advice = "the source was probably edited between two builds or captures; "
		"rebuild all that uses it, and rerun the tests",
	},
	[PROBLEM_EDITED] = {
		.classes = { "version", "source" },
		.one = "source is stale: it was edited after its build",
		.many = "sources are stale: they were edited after their build",
		.advice = "rebuild and rerun the tests, or check out the revision that was built",
	},
	[PROBLEM_NAME] = {
		.classes = { "format" },
		.one = "name was changed to fit the tracefile format",
		.many = "names were changed to fit the tracefile format",
		.advice = "a test name holds only letters, digits and _, and a path no line break",
	},
	[PROBLEM_NO_SOURCE] = {
		.classes = { "source" },
		.one = "source file cannot be read, so it has no markers, filters or checksums",
		.many = "source files cannot be read, so they have no markers, filters or checksums",
		.advice = "the counts are kept; --root finds a build that has moved, --substitute or "
		"--source-directory can say where sources are, and --no-markers needs none",
	},
	[PROBLEM_TWO_PLACES] = {
		.classes = { "source" },
		.one = "source has moved, and fits two places",
		.many = "sources have moved, and fit two places each",
		.advice = "neither was taken; say which with --substitute or --base-directory",
	},
	[PROBLEM_NOT_FOUND] = {
		.classes = { "source" },
		.one = "compiled source cannot be found, and was left out",
		.many = "compiled sources cannot be found, and were left out",
		.advice = "name the tree with --root, or map the old place to the new with --substitute",
	},
	[PROBLEM_LEFT_OVER] = {
		.classes = { "source" },
		.one = "piece of data is left over from an earlier build or text, and was left out",
		.many = "pieces of data are left over from an earlier build or text, and were left out",
		.is_note = true,
	},
	[PROBLEM_BASELINE_TEXT] = {
		.classes = { "version", "source" },
		.one = "source cannot be compared with the baseline",
		.many = "sources cannot be compared with the baseline",
		.advice = "capture the baseline with --project from a clean checkout, and fetch its commit",
	},
	[PROBLEM_TWO_KINDS] = {
		.classes = { "mismatch" },
		.one = "piece of code has two kinds of data",
		.many = "pieces of code have two kinds of data",
		.advice = "one of them is probably left from an earlier build or run; delete that one",
	},
	[PROBLEM_NOT_APPLIED] = {
		.classes = { "diff" },
		.one = "file is not as the diff leaves it",
		.many = "files are not as the diff leaves them",
		.advice = "the diff must end at the text that was built; --since makes one that does",
	},
	[PROBLEM_MARKER] = {
		.classes = { "mismatch" },
		.one = "marker does not pair up",
		.many = "markers do not pair up",
		.advice = "each START needs one STOP on a later line; check the spelling of both",
	},
	[PROBLEM_REACHED] = {
		.classes = { "unreachable" },
		.one = "line that is marked as unreachable has run",
		.many = "lines that are marked as unreachable have run",
		.advice = "the code or its LCOV_UNREACHABLE marker is wrong; --strict makes this an error",
	},
	[PROBLEM_NO_LETTERS] = {
		.classes = { "unsupported" },
		.one = "source keeps its exception branches, as they are not marked",
		.many = "sources keep their exception branches, as they are not marked",
		.advice = "give the filter to the capture, or capture with --dialect full "
		"(for lcov's command line: --rc covfold_dialect=full)",
	},
	[PROBLEM_UNUSED] = {
		.classes = { "unused" },
		.one = "option had no effect",
		.many = "options had no effect",
		.advice = "patterns see whole paths, which in a capture are absolute; quote them against the shell",
	},
	[PROBLEM_IGNORED_SETTING] = {
		.classes = { "usage" },
		.one = "setting was ignored",
		.many = "settings were ignored",
	},
	[PROBLEM_FOREIGN_CONFIG] = {
		.classes = { "usage" },
		.one = "config file belongs to another user, and was not read",
		.many = "config files belong to other users, and were not read",
		.advice = "if you trust it, name it with --config; --no-config hides this",
	},
	[PROBLEM_NO_LINES] = {
		.classes = { "empty" },
		.one = "source is named but has no data, so it is in no total",
		.many = "sources are named but have no data, so they are in no total",
		.advice = "Bazel names untested sources so; their lines are unknown, and the real rate is lower",
	},
	[PROBLEM_SHARDS_MISSING] = {
		.classes = { "missing" },
		.one = "set of fragments is incomplete",
		.many = "sets of fragments are incomplete",
		.advice = "the totals are partial, and a merge gives another fragment; merge it with the rest",
	},
	[PROBLEM_LCOVRC_USAGE] = {
		.classes = { "usage" },
		.one = "setting was left out",
		.many = "settings were left out",
		.advice = "the settings come from --rc, and from --config-file or else ~/.lcovrc",
	},
	[PROBLEM_LCOVRC_FORMAT] = {
		.classes = { "format" },
		.one = "line of an lcovrc was left out",
		.many = "lines of an lcovrc were left out",
		.advice = "each line is KEY = VALUE, and # begins a comment",
	},
	[PROBLEM_UNREADABLE] = {
		.classes = { "path", "missing", "gcov", "utility" },
		.one = "input cannot be read and was left out",
		.many = "inputs cannot be read and were left out",
		.advice = "check the path and its permissions",
	},
	[PROBLEM_CHANGED] = {
		.classes = { "corrupt", "gcov" },
		.one = "input changed during the run",
		.many = "inputs changed during the run",
		.advice = "wait until the builds, tests or copies that write them have ended",
	},
	[PROBLEM_ORPHANED] = {
		.classes = { "path", "missing" },
		.one = "counts file has no notes and was left out",
		.many = "counts files have no notes and were left out",
		.advice = "if the .gcno files lie elsewhere, name their tree with --build-directory; "
		"if the object is gone, delete its .gcda",
	},
	[PROBLEM_STALE] = {
		.classes = { "mismatch", "gcov" },
		.one = "counts file is stale and was left out",
		.many = "counts files are stale and were left out",
		.advice = "the object was probably rebuilt after its last run; "
		"run 'covfold zero' on the build directory, and then the tests again",
	},
	[PROBLEM_TRUNCATED] = {
		.classes = { "corrupt", "gcov", "graph" },
		.one = "file is truncated and was left out",
		.many = "files are truncated and were left out",
		.advice = "its writer was killed, is still running or ran out of disk; "
		"for a .gcda run 'covfold zero' on it and then the tests, for a .gcno rebuild the object",
	},
	[PROBLEM_CORRUPT] = {
		.classes = { "corrupt", "gcov", "graph" },
		.one = "file is corrupt and was left out",
		.many = "files are corrupt and were left out",
		.advice = "for a .gcda run 'covfold zero' on it and then the tests, for a .gcno rebuild the object",
	},
	[PROBLEM_OLDER_FORMAT] = {
		.classes = { "version", "unsupported" },
		.one = "file is in too old a format and was left out",
		.many = "files are in too old a format and were left out",
		.advice = "formats before GCC 4.8's are not read; "
		"give a clang older than 11 the flags -Xclang -coverage-version=408*",
	},
	[PROBLEM_LLVM_UNPAIRED] = {
		.classes = { "mismatch", "missing" },
		.one = "LLVM profile does not pair with its program and was left out",
		.many = "LLVM profiles do not pair with their programs and were left out",
		.advice = "if the program lies elsewhere, name its directory with --build-directory; "
		"if it was rebuilt, delete the old profiles and rerun the tests",
	},
	[PROBLEM_LLVM_DAMAGED] = {
		.classes = { "corrupt" },
		.one = "piece of LLVM's coverage data is damaged and was left out",
		.many = "pieces of LLVM's coverage data are damaged and were left out",
		.advice = "the writer of a profile may have been killed or have run out of disk: delete it and "
		"rerun the tests; for a program or a library, rebuild it",
	},
	[PROBLEM_UNSUPPORTED] = {
		.classes = { "version", "unsupported" },
		.one = "input is of a kind that covfold does not read, and was left out",
		.many = "inputs are of a kind that covfold does not read, and were left out",
		.advice = "with the compiler's own tools, run 'llvm-profdata merge -o all.profdata *.profraw' and "
		"'llvm-cov export -format=lcov -instr-profile all.profdata PROGRAM >app.info'; "
		"covfold reads that tracefile",
	},
	[PROBLEM_TRACEFILE_CUT] = {
		.classes = { "corrupt", "format" },
		.one = "section is cut off and was left out",
		.many = "sections are cut off and were left out",
		.advice = "the tracefile is truncated: its writer was killed or ran out of disk, "
		"or a copy broke off; make it again",
	},
	[PROBLEM_TRACEFILE_FORMAT] = {
		.classes = { "format", "corrupt" },
		.one = "section is malformed and was left out",
		.many = "sections are malformed and were left out",
		.advice = "the input is damaged, or its writer does not keep to lcov's format",
	},
	[PROBLEM_TRACEFILE_RECORD] = {
		.classes = { "format", "corrupt" },
		.one = "section has malformed records, which were left out",
		.many = "sections have malformed records, which were left out",
		.advice = "the input is damaged, or its writer does not keep to lcov's format",
	},
	[PROBLEM_UNKNOWN_FUNCTION] = {
		.classes = { "mismatch", "format", "corrupt" },
		.one = "section has counts of unknown functions, which were left out",
		.many = "sections have counts of unknown functions, which were left out",
		.advice = "a script may have removed the function's other record; "
		"--ignore-errors mismatch keeps the rest of the source",
	},
	[PROBLEM_TRACEFILE_EMPTY] = {
		.classes = { "empty" },
		.one = "input holds no data",
		.many = "inputs hold no data",
		.advice = "the step that should have written it may have failed; "
		"if an empty one is to be expected, use --ignore-errors empty",
	},
	[PROBLEM_REVISIONS] = {
		.classes = { "version", "mismatch" },
		.one = "source differs between the inputs, and was merged all the same",
		.many = "sources differ between the inputs, and were merged all the same",
		.advice = "the inputs come from different revisions, so their line numbers do not agree; "
		"capture them from one",
	},
	[PROBLEM_EXCESSIVE] = {
		.classes = { "excessive" },
		.one = "source has a count above the limit",
		.many = "sources have counts above the limit",
		.advice = "such counts often come from threads that race; compile with -fprofile-update=atomic",
	},
	[PROBLEM_DIFF] = {
		.classes = { "diff" },
		.one = "diff cannot be read",
		.many = "diffs cannot be read",
		.advice = "give the output of git diff or diff -u, whole and without colour",
	},
	[PROBLEM_AMBIGUOUS] = {
		.classes = { "diff" },
		.one = "changed file fits several sources",
		.many = "changed files fit several sources",
		.advice = "run the gate in the checkout that was built, or make the paths agree with "
		"--root, --substitute or --exclude",
	},
	[PROBLEM_SHARDS_NEEDED] = {
		.classes = { "missing" },
		.one = "set of fragments is incomplete",
		.many = "sets of fragments are incomplete",
		.advice = "set operations, gates, reports and filters that depend on counts need all the fragments",
	},
	[PROBLEM_NO_DATA] = {
		.classes = { "empty" },
		.one = "run found nothing",
		.many = "runs found nothing",
		.advice = "coverage data comes from running a program that was built with --coverage, "
		"or with clang's -fprofile-instr-generate -fcoverage-mapping",
	},
	[PROBLEM_ALL_EXCLUDED] = {
		.classes = { "empty" },
		.one = "run found nothing",
		.many = "runs found nothing",
		.advice = "a pattern may match anywhere in a path, so '*.h' also matches /my.host/a.c; "
		"check the includes and excludes, those in a config file too",
	},
	[PROBLEM_NONE_SELECTED] = {
		.classes = { "empty" },
		.one = "run found nothing",
		.many = "runs found nothing",
		.advice = "a source has data if it was compiled with coverage, holds code, and is not excluded; "
		"'covfold list' names those that do",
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

static enum severity severity_of(enum problem_kind kind, const struct tolerance *tolerance,
				 uint32_t mentions)
{
	const bool is_allowed =
		tolerance->as_lcov_1x && (kind == PROBLEM_NO_DATA || kind == PROBLEM_ALL_EXCLUDED ||
					  kind == PROBLEM_UNKNOWN_FUNCTION);
	const bool is_error = problem_ends_run(kind) || (problem_loses_data(kind) && !is_allowed) ||
			      problem_is_in_lcovrc(kind) ||
			      (tolerance->is_strict && problem_concerns_input(kind));
	const uint32_t weight = is_error ? SEVERITY_ERROR : SEVERITY_WARNING;
	const enum severity severity = weight > mentions ? weight - mentions : SEVERITY_SILENT;

	return severity == SEVERITY_WARNING && tolerance->hides_warnings ? SEVERITY_SILENT
									 : severity;
}

bool severities_init(struct severities *severities, const struct tolerance *tolerance,
		     struct error *error)
{
	span_list words = split_classes(&tolerance->ignored_classes);
	bool ok = true;

	for (size_t i = 0; ok && i < words.count; i++)
		ok = check_class(words.items[i], error);
	for (enum problem_kind kind = 0; kind < PROBLEM_KINDS; kind++)
		severities->of[kind] =
			severity_of(kind, tolerance, count_mentions(&words, &texts[kind]));
	vector_free(&words);
	return ok;
}
