#include "cli/lcov/flags.h"

#include <stdio.h>

#include "cli/lcov/refusals.h"
#include "cli/spelling.h"
#include "cli/values.h"
#include "source/text.h"

enum program { LCOV = 1, GENINFO = 2, BOTH = LCOV | GENINFO };

enum argument {
	NONE,
	NEEDED,
	OPTIONAL, /* the next word, unless it is a flag */
	INTEGER,  /* the next word, if it is a number */
};

enum effect {
	SETTING,   /* adds the setting `target`, or one of the flag's own name if that is NULL */
	OPERATION, /* chooses the operation; a value becomes the setting `target` */
	IGNORED,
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
	{ BOTH,    "branch-coverage",      "",     NONE,     SETTING, NULL },
	{ BOTH,    "build-directory",      "",     NEEDED,   SETTING, NULL },
	{ BOTH,    "checksum",             "",     NONE,     SETTING, NULL },
	{ BOTH,    "comment",              "",     NEEDED,   SETTING, NULL },
	{ BOTH,    "config-file",          "",     NEEDED,   SETTING, NULL },
	{ BOTH,    "demangle-cpp",         "",     OPTIONAL, SETTING, NULL },
	{ LCOV,    "directory",            "d di", OPTIONAL, SETTING, NULL },
	{ BOTH,    "erase-functions",      "",     NEEDED,   SETTING, NULL },
	{ BOTH,    "exclude",              "",     NEEDED,   SETTING, NULL },
	{ LCOV,    "external",             "",     NONE,     SETTING, NULL },
	{ GENINFO, "external",             "e",    NONE,     SETTING, NULL },
	{ BOTH,    "fail-under-branches",  "",     NEEDED,   SETTING, NULL },
	{ BOTH,    "fail-under-lines",     "",     NEEDED,   SETTING, NULL },
	{ BOTH,    "filter",               "",     NEEDED,   SETTING, NULL },
	{ BOTH,    "follow",               "f",    NONE,     SETTING, NULL },
	{ BOTH,    "forget-test-names",    "",     NONE,     SETTING, NULL },
	{ BOTH,    "function-coverage",    "",     NONE,     SETTING, NULL },
	{ BOTH,    "help",                 "h ?",  NONE,     SETTING, NULL },
	{ BOTH,    "ignore-errors",        "",     NEEDED,   SETTING, NULL },
	{ BOTH,    "include",              "",     NEEDED,   SETTING, NULL },
	{ BOTH,    "initial",              "i",    NONE,     SETTING, NULL },
	{ BOTH,    "keep-going",           "",     NONE,     SETTING, NULL },
	{ LCOV,    "kernel-directory",     "k",    OPTIONAL, SETTING, NULL },
	{ LCOV,    "list-full-path",       "",     NONE,     SETTING, NULL },
	{ BOTH,    "mcdc-coverage",        "",     NONE,     SETTING, NULL },
	{ BOTH,    "memory",               "",     NEEDED,   SETTING, NULL },
	{ BOTH,    "msg-log",              "",     OPTIONAL, SETTING, NULL },
	{ BOTH,    "no-branch-coverage",   "",     NONE,     SETTING, NULL },
	{ BOTH,    "no-checksum",          "",     NONE,     SETTING, NULL },
	{ BOTH,    "no-external",          "",     NONE,     SETTING, NULL },
	{ BOTH,    "no-function-coverage", "",     NONE,     SETTING, NULL },
	{ LCOV,    "no-list-full-path",    "",     NONE,     SETTING, NULL },
	{ BOTH,    "no-markers",           "",     NONE,     SETTING, NULL },
	{ BOTH,    "no-recursion",         "",     NONE,     SETTING, NULL },
	{ BOTH,    "omit-lines",           "",     NEEDED,   SETTING, NULL },
	{ LCOV,    "output-file",          "o",    NEEDED,   SETTING, NULL },
	{ GENINFO, "output-filename",      "o",    NEEDED,   SETTING, "output-file" },
	{ BOTH,    "parallel",             "j",    INTEGER,  SETTING, NULL },
	{ BOTH,    "profile",              "",     OPTIONAL, SETTING, NULL },
	{ BOTH,    "quiet",                "q",    NONE,     SETTING, NULL },
	{ BOTH,    "rc",                   "",     NEEDED,   SETTING, NULL },
	{ BOTH,    "source-directory",     "",     NEEDED,   SETTING, NULL },
	{ BOTH,    "substitute",           "",     NEEDED,   SETTING, NULL },
	{ BOTH,    "tempdir",              "",     NEEDED,   SETTING, NULL },
	{ BOTH,    "test-name",            "t",    NEEDED,   SETTING, NULL },
	{ BOTH,    "verbose",              "v",    NONE,     SETTING, NULL },
	{ BOTH,    "version",              "",     NONE,     SETTING, NULL },

	{ GENINFO, "call-from-lcov",       "",     NONE,     IGNORED, NULL },
	{ BOTH,    "compat",               "",     NEEDED,   IGNORED, NULL },
	{ BOTH,    "compat-libtool",       "",     NONE,     IGNORED, NULL },
	{ BOTH,    "context-script",       "",     NEEDED,   IGNORED, NULL },
	{ LCOV,    "convert-filenames",    "",     NONE,     IGNORED, NULL },
	{ BOTH,    "debug",                "",     NONE,     IGNORED, NULL },
	{ BOTH,    "derive-func-data",     "",     NONE,     IGNORED, NULL },
	{ BOTH,    "gcov-tool",            "",     NEEDED,   IGNORED, NULL },
	{ BOTH,    "history-script",       "",     NEEDED,   IGNORED, NULL },
	{ BOTH,    "large-file",           "",     NEEDED,   IGNORED, NULL },
	{ BOTH,    "no-compat-libtool",    "",     NONE,     IGNORED, NULL },
	{ LCOV,    "path",                 "",     NEEDED,   IGNORED, NULL },
	{ BOTH,    "preserve",             "",     NONE,     IGNORED, NULL },
	{ BOTH,    "sort-input",           "",     NONE,     IGNORED, NULL },
	{ LCOV,    "strip",                "",     NEEDED,   IGNORED, NULL },
	{ BOTH,    "toolname",             "",     NEEDED,   IGNORED, NULL },

	{ BOTH,    "criteria-script",      "",     NEEDED,   REFUSED, INSTEAD_OF_CRITERIA },
	{ BOTH,    "expect-message-count", "",     NEEDED,   REFUSED, INSTEAD_OF_MESSAGE_COUNT },
	{ LCOV,    "from-package",         "",     NEEDED,   REFUSED, INSTEAD_OF_PACKAGES },
	{ LCOV,    "map-functions",        "",     NONE,     REFUSED, INSTEAD_OF_LCOV },
	{ LCOV,    "prune-tests",          "",     NONE,     REFUSED, INSTEAD_OF_LCOV },
	{ BOTH,    "resolve-script",       "",     NEEDED,   REFUSED, INSTEAD_OF_RESOLVE },
	{ LCOV,    "to-package",           "",     NEEDED,   REFUSED, INSTEAD_OF_PACKAGES },
	{ BOTH,    "unreachable-script",   "",     NEEDED,   REFUSED, INSTEAD_OF_UNREACHABLE },
	{ BOTH,    "version-script",       "",     NEEDED,   REFUSED, INSTEAD_OF_VERSIONS },
	{ LCOV,    "diff",                 "",     NEEDED,   REFUSED, INSTEAD_OF_DIFF },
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
	return !token_among(span_of(flag->name), "convert-filenames diff path strip") &&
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

static const char *take_value(struct parser *parser, enum argument argument)
{
	const char *const next = *parser->next;

	if (!next || argument == NONE || (argument == OPTIONAL && is_flag(next)) ||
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
			    false);
	if (flag->effect != OPERATION)
		return true;

	const char *const earlier = request_value(parser->request, SETTING_OPERATION, flag->name);

	if (strcmp(earlier, flag->name) != 0)
		return fail_as(parser->error, ERROR_USAGE,
			       "--%s and --%s cannot be combined; run one after the other", earlier,
			       flag->name);
	request_add(parser->request, SETTING_OPERATION, flag->name, false);
	if (value)
		request_add(parser->request, flag->target, value, false);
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

bool flags_parse(char *const *arguments, bool as_geninfo, struct request *request,
		 struct error *error)
{
	struct parser parser = { arguments, as_geninfo ? GENINFO : LCOV, request, error };
	bool flags_ended = false;

	while (*parser.next) {
		const char *const word = *parser.next++;

		if (flags_ended || !is_flag(word))
			request_add(request, SETTING_OPERAND, word, false);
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
						{ "no-list-full-path", "list-full-path" } };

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
		if (!(flag->programs & program) || flag->effect != effect)
			continue;
		if (column + (int)strlen(flag->name) + 6 > 79)
			column = printf("\n ") - 1;
		column += *flag->aliases ? printf(" -%c|", *flag->aliases) : printf(" ");
		column += printf("--%s", flag->name);
	}
	putchar('\n');
}

void flags_print_help(const char *name, bool as_geninfo)
{
	const enum program program = as_geninfo ? GENINFO : LCOV;

	printf("Usage: %s %s\n"
	       "This is covfold, taking %s's command line and lcovrc files.\n",
	       name, as_geninfo ? "[OPTION...] DIRECTORY..." : "OPERATION [OPTION...] [OPERAND...]",
	       name);
	if (!as_geninfo)
		print_flags("Operations", program, OPERATION);
	print_flags("Options, with lcov's meanings", program, SETTING);
	print_flags("Accepted and ignored", program, IGNORED);
	print_flags("Not supported", program, REFUSED);
	printf("\nLinks named lcov and geninfo, to put first in PATH, are installed in\n  %s\n"
	       "'man covfold' describes the options, and lcov.md in its documentation\n"
	       "lists every difference from lcov.\n",
	       LINKS_DIRECTORY);
}
