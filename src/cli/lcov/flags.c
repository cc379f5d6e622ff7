#include "cli/lcov/flags.h"

#include <stdio.h>

#include "base/path.h"
#include "cli/arguments.h"
#include "cli/lcov/refusals.h"
#include "ui/spelling.h"

enum program { LCOV = 1, GENINFO = 2, GENHTML = 4, BOTH = LCOV | GENINFO, ALL = BOTH | GENHTML };

enum argument {
	NONE,
	NEEDED,
	OPTIONAL, /* the next word, unless it is a flag */
	INTEGER,  /* the next word, if it is a number */
	FILTER,   /* the next word, if it names a program like c++filt */
};

enum effect {
	SETTING,   /* adds the setting `target`, or one of the flag's own name if that is NULL */
	OPERATION, /* chooses the operation; a value becomes the setting `target` */
	IGNORED,
	WARNED,  /* ignored, although it would change the pages */
	REFUSED, /* `target` is the advice */
};

struct flag {
	enum program programs;
	const char *name;
	const char *aliases; /* separated by spaces */
	enum argument argument;
	enum effect effect;
	const char *target;
};

// clang-format off
static const struct flag flags[] = {
	{ LCOV,    "capture",              "c",    NONE,     OPERATION, NULL },
	{ LCOV,    "zerocounters",         "z",    NONE,     OPERATION, NULL },
	{ LCOV,    "add-tracefile",        "a",    OPTIONAL, OPERATION, SETTING_TRACEFILE },
	{ LCOV,    "extract",              "e",    NEEDED,   OPERATION, SETTING_TRACEFILE },
	{ LCOV,    "remove",               "r",    NEEDED,   OPERATION, SETTING_TRACEFILE },
	{ LCOV,    "list",                 "l",    OPTIONAL, OPERATION, SETTING_TRACEFILE },
	{ LCOV,    "summary",              "",     OPTIONAL, OPERATION, SETTING_TRACEFILE },
	{ LCOV,    "intersect",            "",     NEEDED,   OPERATION, "intersect" },
	{ LCOV,    "subtract",             "",     NEEDED,   OPERATION, "subtract" },

	{ BOTH,    "all",                  "",     NONE,     SETTING, NULL },
	{ BOTH,    "base-directory",       "b",    NEEDED,   SETTING, NULL },
	{ ALL,     "branch-coverage",      "",     NONE,     SETTING, NULL },
	{ ALL,     "build-directory",      "",     NEEDED,   SETTING, NULL },
	{ ALL,     "checksum",             "",     NONE,     SETTING, NULL },
	{ BOTH,    "comment",              "",     NEEDED,   SETTING, NULL },
	{ ALL,     "config-file",          "",     NEEDED,   SETTING, NULL },
	{ BOTH,    "demangle-cpp",         "",     OPTIONAL, SETTING, NULL },
	{ LCOV,    "directory",            "d di", OPTIONAL, SETTING, NULL },
	{ ALL,     "erase-functions",      "",     NEEDED,   SETTING, NULL },
	{ ALL,     "exclude",              "",     NEEDED,   SETTING, NULL },
	{ LCOV,    "external",             "",     NONE,     SETTING, NULL },
	{ GENINFO, "external",             "e",    NONE,     SETTING, NULL },
	{ ALL,     "fail-under-branches",  "",     NEEDED,   SETTING, NULL },
	{ ALL,     "fail-under-lines",     "",     NEEDED,   SETTING, NULL },
	{ ALL,     "filter",               "",     NEEDED,   SETTING, NULL },
	{ BOTH,    "follow",               "f",    NONE,     SETTING, NULL },
	{ ALL,     "forget-test-names",    "",     NONE,     SETTING, NULL },
	{ ALL,     "function-coverage",    "",     NONE,     SETTING, NULL },
	{ ALL,     "help",                 "h ?",  NONE,     SETTING, NULL },
	{ ALL,     "ignore-errors",        "",     NEEDED,   SETTING, NULL },
	{ ALL,     "include",              "",     NEEDED,   SETTING, NULL },
	{ BOTH,    "initial",              "i",    NONE,     SETTING, NULL },
	{ ALL,     "keep-going",           "",     NONE,     SETTING, NULL },
	{ LCOV,    "kernel-directory",     "k",    OPTIONAL, SETTING, NULL },
	{ LCOV,    "list-full-path",       "",     NONE,     SETTING, NULL },
	{ LCOV,    "map-functions",        "",     NONE,     SETTING, NULL },
	{ ALL,     "mcdc-coverage",        "",     NONE,     SETTING, NULL },
	{ ALL,     "memory",               "",     NEEDED,   SETTING, NULL },
	{ ALL,     "msg-log",              "",     OPTIONAL, SETTING, NULL },
	{ ALL,     "no-branch-coverage",   "",     NONE,     SETTING, NULL },
	{ ALL,     "no-checksum",          "",     NONE,     SETTING, NULL },
	{ BOTH,    "no-external",          "",     NONE,     SETTING, NULL },
	{ ALL,     "no-function-coverage", "",     NONE,     SETTING, NULL },
	{ LCOV,    "no-list-full-path",    "",     NONE,     SETTING, NULL },
	{ BOTH,    "no-markers",           "",     NONE,     SETTING, NULL },
	{ BOTH,    "no-recursion",         "",     NONE,     SETTING, NULL },
	{ ALL,     "omit-lines",           "",     NEEDED,   SETTING, NULL },
	{ LCOV,    "output-file",          "o",    NEEDED,   SETTING, NULL },
	{ GENINFO, "output-filename",      "o",    NEEDED,   SETTING, "output-file" },
	{ ALL,     "parallel",             "j",    INTEGER,  SETTING, NULL },
	{ ALL,     "profile",              "",     OPTIONAL, SETTING, NULL },
	{ LCOV,    "prune-tests",          "",     NONE,     SETTING, NULL },
	{ ALL,     "quiet",                "q",    NONE,     SETTING, NULL },
	{ ALL,     "rc",                   "",     NEEDED,   SETTING, NULL },
	{ ALL,     "sort-input",           "",     NONE,     SETTING, NULL },
	{ ALL,     "source-directory",     "",     NEEDED,   SETTING, NULL },
	{ ALL,     "substitute",           "",     NEEDED,   SETTING, NULL },
	{ ALL,     "tempdir",              "",     NEEDED,   SETTING, NULL },
	{ BOTH,    "test-name",            "t",    NEEDED,   SETTING, NULL },
	{ ALL,     "verbose",              "v",    NONE,     SETTING, NULL },
	{ ALL,     "version",              "",     NONE,     SETTING, NULL },

	{ GENINFO, "call-from-lcov",       "",     NONE,     IGNORED, NULL },
	{ BOTH,    "compat",               "",     NEEDED,   IGNORED, NULL },
	{ BOTH,    "compat-libtool",       "",     NONE,     IGNORED, NULL },
	{ ALL,     "context-script",       "",     NEEDED,   IGNORED, NULL },
	{ LCOV,    "convert-filenames",    "",     NONE,     IGNORED, NULL },
	{ ALL,     "debug",                "",     NONE,     IGNORED, NULL },
	{ BOTH,    "derive-func-data",     "",     NONE,     IGNORED, NULL },
	{ BOTH,    "gcov-tool",            "",     NEEDED,   IGNORED, NULL },
	{ ALL,     "history-script",       "",     NEEDED,   IGNORED, NULL },
	{ BOTH,    "large-file",           "",     NEEDED,   IGNORED, NULL },
	{ BOTH,    "no-compat-libtool",    "",     NONE,     IGNORED, NULL },
	{ LCOV,    "path",                 "",     NEEDED,   IGNORED, NULL },
	{ ALL,     "preserve",             "",     NONE,     IGNORED, NULL },
	{ LCOV,    "strip",                "",     NEEDED,   IGNORED, NULL },
	{ ALL,     "toolname",             "",     NEEDED,   IGNORED, NULL },

	{ ALL,     "criteria-script",      "",     NEEDED,   REFUSED, INSTEAD_OF_CRITERIA },
	{ ALL,     "expect-message-count", "",     NEEDED,   REFUSED, INSTEAD_OF_MESSAGE_COUNT },
	{ LCOV,    "from-package",         "",     NEEDED,   REFUSED, INSTEAD_OF_PACKAGES },
	{ ALL,     "resolve-script",       "",     NEEDED,   REFUSED, INSTEAD_OF_RESOLVE },
	{ LCOV,    "to-package",           "",     NEEDED,   REFUSED, INSTEAD_OF_PACKAGES },
	{ ALL,     "unreachable-script",   "",     NEEDED,   REFUSED, INSTEAD_OF_UNREACHABLE },
	{ ALL,     "version-script",       "",     NEEDED,   REFUSED, INSTEAD_OF_VERSIONS },
	{ LCOV,    "diff",                 "",     NEEDED,   REFUSED, INSTEAD_OF_DIFF },

	{ GENHTML, "baseline-date",        "",     NEEDED,   SETTING, NULL },
	{ GENHTML, "baseline-file",        "b",    NEEDED,   SETTING, "baseline" },
	{ GENHTML, "baseline-title",       "",     NEEDED,   SETTING, NULL },
	{ GENHTML, "css-file",             "c",    NEEDED,   SETTING, NULL },
	{ GENHTML, "current-date",         "",     NEEDED,   SETTING, NULL },
	{ GENHTML, "dark-mode",            "",     NONE,     SETTING, NULL },
	{ GENHTML, "demangle-cpp",         "",     FILTER,   SETTING, NULL },
	{ GENHTML, "description-file",     "d",    NEEDED,   SETTING, NULL },
	{ GENHTML, "diff-file",            "",     NEEDED,   SETTING, "diff" },
	{ GENHTML, "flat",                 "",     NONE,     SETTING, NULL },
	{ GENHTML, "footer",               "",     NEEDED,   SETTING, NULL },
	{ GENHTML, "header-title",         "",     NEEDED,   SETTING, NULL },
	{ GENHTML, "hierarchical",         "",     NONE,     SETTING, NULL },
	{ GENHTML, "html-extension",       "",     NEEDED,   SETTING, NULL },
	{ GENHTML, "keep-descriptions",    "k",    NONE,     SETTING, NULL },
	{ GENHTML, "merge-aliases",        "",     NONE,     SETTING, NULL },
	{ GENHTML, "missed",               "",     NONE,     SETTING, NULL },
	{ GENHTML, "no-html",              "",     NONE,     SETTING, NULL },
	{ GENHTML, "no-prefix",            "",     NONE,     SETTING, NULL },
	{ GENHTML, "no-sourceview",        "",     NONE,     SETTING, NULL },
	{ GENHTML, "num-spaces",           "",     NEEDED,   SETTING, "tab-size" },
	{ GENHTML, "output-directory",     "o",    NEEDED,   SETTING, NULL },
	{ GENHTML, "precision",            "",     NEEDED,   SETTING, NULL },
	{ GENHTML, "prefix",               "p",    NEEDED,   SETTING, NULL },
	{ GENHTML, "suppress-aliases",     "",     NONE,     SETTING, "merge-aliases" },
	{ GENHTML, "title",                "t",    NEEDED,   SETTING, NULL },

	{ GENHTML, "comment",              "",     NEEDED,   IGNORED, NULL },
	{ GENHTML, "elide-path-mismatch",  "",     NONE,     IGNORED, NULL },
	{ GENHTML, "frames",               "f",    NONE,     IGNORED, NULL },
	{ GENHTML, "highlight",            "",     NONE,     IGNORED, NULL },
	{ GENHTML, "legend",               "",     NONE,     IGNORED, NULL },
	{ GENHTML, "no-sort",              "",     NONE,     IGNORED, NULL },
	{ GENHTML, "save",                 "",     NONE,     IGNORED, NULL },
	{ GENHTML, "scheduler",            "",     NONE,     IGNORED, NULL },
	{ GENHTML, "show-details",         "s",    NONE,     IGNORED, NULL },
	{ GENHTML, "show-navigation",      "",     NONE,     IGNORED, NULL },
	{ GENHTML, "show-proportion",      "",     NONE,     IGNORED, NULL },
	{ GENHTML, "show-zero-columns",    "",     NONE,     IGNORED, NULL },
	{ GENHTML, "simplified-colors",    "",     NONE,     IGNORED, NULL },
	{ GENHTML, "simplify-script",      "",     NEEDED,   IGNORED, NULL },
	{ GENHTML, "sort",                 "",     NONE,     IGNORED, NULL },
	{ GENHTML, "sort-tables",          "",     NONE,     IGNORED, NULL },
	{ GENHTML, "synthesize-missing",   "",     NONE,     IGNORED, NULL },
	{ GENHTML, "validate",             "",     NONE,     IGNORED, NULL },
	{ GENHTML, "html-epilog",          "",     NEEDED,   WARNED, NULL },
	{ GENHTML, "html-gzip",            "",     NONE,     WARNED, NULL },
	{ GENHTML, "html-prolog",          "",     NEEDED,   WARNED, NULL },

	{ GENHTML, "annotate-script",      "",     NEEDED,   REFUSED, INSTEAD_OF_OWNERS },
	{ GENHTML, "date-bins",            "",     NEEDED,   REFUSED, INSTEAD_OF_OWNERS },
	{ GENHTML, "date-labels",          "",     NEEDED,   REFUSED, INSTEAD_OF_OWNERS },
	{ GENHTML, "new-file-as-baseline", "",     NONE,     REFUSED, INSTEAD_OF_OWNERS },
	{ GENHTML, "select-script",        "",     NEEDED,   REFUSED, INSTEAD_OF_SELECT },
	{ GENHTML, "serialize",            "",     NEEDED,   REFUSED, INSTEAD_OF_SERIALIZE },
	{ GENHTML, "show-noncode",         "",     NONE,     REFUSED, INSTEAD_OF_OWNERS },
	{ GENHTML, "show-owners",          "",     OPTIONAL, REFUSED, INSTEAD_OF_OWNERS },
};
// clang-format on

struct parser {
	char *const *next;
	enum program program;
	struct request *request;
	struct error *error;
};

static bool is_called(const struct flag *flag, struct span name)
{
	for (struct span aliases = span_of(flag->aliases); aliases.size > 0;)
		if (span_compare_ignoring_case(span_cut(&aliases, ' '), name) == 0)
			return true;
	return span_compare_ignoring_case(span_of(flag->name), name) == 0;
}

/* The flags that lcov 2.5 dropped must be spelled in full, or its prefixes would be ambiguous. */
static bool begins_with(const struct flag *flag, struct span prefix)
{
	return !span_is_among(span_of(flag->name), "convert-filenames diff path strip") &&
	       span_compare_ignoring_case(span_first(span_of(flag->name), prefix.size), prefix) ==
		       0;
}

/* Returns the flag that `name` spells or abbreviates. Fails if there is none, or more than one. */
static const struct flag *find_flag(const struct parser *parser, struct span name)
{
	struct spelling spelling = { .typed = name };
	const struct flag *first = NULL;
	const struct flag *second = NULL;

	for (const struct flag *flag = flags; flag < flags + COUNT_OF(flags); flag++) {
		if (!(flag->programs & parser->program))
			continue;
		if (is_called(flag, name))
			return flag;
		if (name.size > 0 && begins_with(flag, name))
			*(first ? &second : &first) = flag;
		spelling_offer(&spelling, flag->name);
	}
	if (second)
		error_set(parser->error, ERROR_USAGE,
			  "--%.*s is ambiguous: it begins --%s and --%s", SPAN_ARGS(name),
			  first->name, second->name);
	else if (!first)
		spelling_fail(&spelling, "option", "--", parser->error);
	return second ? NULL : first;
}

static bool is_flag(const char *word)
{
	return word[0] == '-' && word[1] != '\0';
}

/* Such as c++filt or llvm-cxxfilt-19, and not a tracefile such as filtered.info. */
static bool names_a_demangler(const char *word)
{
	const struct span name = path_name(span_of(word));

	return !is_flag(word) && !span_find(name, SPAN(".info")) &&
	       (span_ends_with(name, SPAN("filt")) || span_find(name, SPAN("filt-")) ||
		span_find(name, SPAN("filt.exe")) || span_ends_with(name, SPAN("demangle")));
}

static const char *take_value(struct parser *parser, enum argument argument)
{
	const char *const next = *parser->next;

	if (!next || argument == NONE || (argument == OPTIONAL && is_flag(next)) ||
	    (argument == FILTER && !names_a_demangler(next)) ||
	    (argument == INTEGER && !value_is_number(next + (next[0] == '-'))))
		return NULL;
	parser->next++;
	return next;
}

static bool apply(struct parser *parser, const struct flag *flag, const char *attached)
{
	const char *const value = attached ? attached : take_value(parser, flag->argument);

	if (flag->effect == REFUSED)
		return fail_as(parser->error, ERROR_USAGE, "covfold does not support --%s; %s",
			       flag->name, flag->target);
	if (flag->argument == NONE && value)
		return fail_as(parser->error, ERROR_USAGE, "--%s takes no value", flag->name);
	if (flag->argument == NEEDED && !value)
		return fail_as(parser->error, ERROR_USAGE, "--%s needs a value", flag->name);
	if (flag->effect == SETTING)
		request_add(parser->request, flag->target ? flag->target : flag->name, value,
			    FROM_FLAG);
	if (flag->effect == WARNED)
		request_add(parser->request, SETTING_IGNORED, flag->name, FROM_FLAG);
	if (flag->effect != OPERATION)
		return true;

	const char *const earlier = request_value(parser->request, SETTING_OPERATION, flag->name);

	if (strcmp(earlier, flag->name) != 0)
		return fail_as(parser->error, ERROR_USAGE,
			       "--%s and --%s cannot be combined; run one after the other", earlier,
			       flag->name);
	request_add(parser->request, SETTING_OPERATION, flag->name, FROM_FLAG);
	if (value)
		request_add(parser->request, flag->target, value, FROM_FLAG);
	return true;
}

static bool parse_flag(struct parser *parser, const char *word)
{
	const char *const name = word + 1 + (word[1] == '-');
	const char *const equals = strchr(name, '=');
	/* lcov refuses -j8, but everybody types it. */
	const bool is_jobs = name[0] == 'j' && value_is_number(name + 1);
	const struct flag *const flag =
		find_flag(parser, (struct span){ name, is_jobs ? 1 : strcspn(name, "=") });

	return flag && apply(parser, flag, is_jobs ? name + 1 : equals ? equals + 1 : NULL);
}

static enum program program_named(const char *name)
{
	if (strcmp(name, "genhtml") == 0)
		return GENHTML;
	return strcmp(name, "geninfo") == 0 ? GENINFO : LCOV;
}

bool flags_parse(char *const *arguments, const char *program, struct request *request,
		 struct error *error)
{
	struct parser parser = { arguments, program_named(program), request, error };
	bool flags_ended = false;

	while (*parser.next) {
		const char *const word = *parser.next++;

		if (flags_ended || !is_flag(word))
			request_add(request, SETTING_OPERAND, word, FROM_FLAG);
		else if (strcmp(word, "--") == 0)
			flags_ended = true;
		else if (!parse_flag(&parser, word))
			return false;
	}
	return true;
}

const char *flags_opposite(const char *name)
{
	static const char *const pairs[][2] = { { "external", "no-external" },
						{ "function-coverage", "no-function-coverage" },
						{ "no-list-full-path", "list-full-path" },
						{ "hierarchical", "flat" },
						{ "prefix", "no-prefix" } };

	for (size_t i = 0; i < COUNT_OF(pairs); i++)
		if (strcmp(name, pairs[i][0]) == 0)
			return pairs[i][1];
	return NULL;
}

static void print_flags(const char *heading, enum program program, enum effect effect)
{
	int column = 80;

	printf("\n%s:", heading);
	for (const struct flag *flag = flags; flag < flags + COUNT_OF(flags); flag++) {
		if (!(flag->programs & program) ||
		    (flag->effect == WARNED ? IGNORED : flag->effect) != effect)
			continue;
		if (column + (int)strlen(flag->name) + 6 > 79)
			column = printf("\n ") - 1;
		column += *flag->aliases ? printf(" -%c|", *flag->aliases) : printf(" ");
		column += printf("--%s", flag->name);
	}
	putchar('\n');
}

void flags_print_help(const char *name)
{
	static const char *const usages[] = { [LCOV] = "OPERATION [OPTION...] [OPERAND...]",
					      [GENINFO] = "[OPTION...] DIRECTORY...",
					      [GENHTML] = "[OPTION...] TRACEFILE..." };
	const enum program program = program_named(name);

	printf("Usage: %s %s\n"
	       "This is covfold, taking %s's command line and lcovrc files.\n",
	       name, usages[program], name);
	if (program == LCOV)
		print_flags("Operations", program, OPERATION);
	print_flags("Options, with lcov's meanings", program, SETTING);
	print_flags("Accepted and ignored", program, IGNORED);
	print_flags("Not supported", program, REFUSED);
	printf("\nLinks named lcov and geninfo, to put first in PATH, are installed in\n  %s\n"
	       "Its subdirectory all/ has genhtml too.\n"
	       "'man covfold' describes the options, and lcov.md in its documentation\n"
	       "lists every difference from lcov.\n",
	       LINKS_DIRECTORY);
}
