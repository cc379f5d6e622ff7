#include "filter/markers.h"

#include "base/buffer.h"
#include "base/lines.h"
#include "cxx/lexer.h"
#include "cxx/outline.h"

/* Every usual word holds this, and its last letter is rare in source code. */
#define COMMON_PART SPAN("COV")

static const char *const usual_words[MARKER_FAMILIES][MARKER_VERBS] = {
	{ "LCOV_EXCL_LINE", "LCOV_EXCL_START", "LCOV_EXCL_STOP" },
	{ "LCOV_UNREACHABLE_LINE", "LCOV_UNREACHABLE_START", "LCOV_UNREACHABLE_STOP" },
	{ "LCOV_EXCL_BR_LINE", "LCOV_EXCL_BR_START", "LCOV_EXCL_BR_STOP" },
	{ "LCOV_EXCL_EXCEPTION_BR_LINE", "LCOV_EXCL_EXCEPTION_BR_START",
	  "LCOV_EXCL_EXCEPTION_BR_STOP" },
};

/* The search for one family of markers. */
struct scanner {
	const struct marker *markers; /* by verb */
	line_set *marked;
	VECTOR(uint32_t) open; /* the lines of the STARTs that have no STOP yet */
	bool heeds_gcovr;
	struct source_text *text; /* NULL unless this family can mark functions */
	const char *file;
	problem_list *problems;
};

static bool customize(struct marker *marker, const char *change, const char *pattern,
		      struct error *error)
{
	struct buffer bounded = { 0 };
	struct regex plain = { 0 };
	struct error cause;

	/* No parentheses: lcov puts none, and patterns that end in `\(|ANOTHER` rely on that. */
	buffer_printf(&bounded, "\\b%s\\b", pattern);
	regex_free(&marker->regex);
	*marker = (struct marker){ .text = pattern };

	const bool ok = regex_compile(&plain, span_of(pattern), 0, &cause) &&
			regex_compile(&marker->regex, buffer_span(&bounded), 0, &cause);

	regex_free(&plain);
	buffer_free(&bounded);
	return ok || fail_as(error, cause.kind, "--marker '%s': %s", change, cause.text);
}

static bool apply_change(struct marker_set *set, const char *change, struct error *error)
{
	struct span pattern = span_of(change);
	const struct span name = span_cut(&pattern, '=');

	for (enum marker_family family = 0; family < MARKER_FAMILIES; family++)
		for (enum marker_verb verb = 0; verb < MARKER_VERBS; verb++)
			if (span_compare_ignoring_case(name, span_of(usual_words[family][verb])) ==
			    0)
				return customize(&set->markers[family][verb], change, pattern.data,
						 error);
	return fail_as(error, ERROR_USAGE,
		       "--marker needs a marker and its pattern, such as LCOV_EXCL_LINE=NOCOVER, "
		       "not '%s'",
		       change);
}

bool markers_open(struct marker_set *set, const string_list *changes, bool heeds_gcovr,
		  struct error *error)
{
	*set = (struct marker_set){ .customized = changes->count > 0, .heeds_gcovr = heeds_gcovr };
	for (enum marker_family family = 0; family < MARKER_FAMILIES; family++)
		for (enum marker_verb verb = 0; verb < MARKER_VERBS; verb++)
			set->markers[family][verb].text = usual_words[family][verb];
	for (size_t i = 0; i < changes->count; i++)
		if (!apply_change(set, changes->items[i], error))
			return false;
	return true;
}

/* Whether `line` has a word that is `ending` after one of the `prefixes`. */
static bool has_word(struct span line, const char *prefixes, struct span ending)
{
	const char *const end = line.data + line.size;

	for (const char *at = line.data;
	     (at = span_find((struct span){ at, (size_t)(end - at) }, ending)); at++) {
		const char *start = at;

		if (at + ending.size < end && is_word_character(at[ending.size]))
			continue;
		while (start > line.data && is_word_character(start[-1]))
			start--;
		if (span_is_among((struct span){ start, (size_t)(at - start) }, prefixes))
			return true;
	}
	return false;
}

static bool sees(const struct scanner *scanner, enum marker_verb verb, struct span line)
{
	const struct marker *const marker = &scanner->markers[verb];

	if (!marker->regex.code)
		return has_word(line, scanner->heeds_gcovr ? "LCOV GCOV GCOVR" : "LCOV",
				span_of(marker->text + strlen("LCOV")));

	const enum regex_result result = regex_search(&marker->regex, line);

	if (result == REGEX_GAVE_UP)
		problems_add(scanner->problems, PROBLEM_USAGE, "", 0,
			     "the marker '%s' backtracks too much", marker->text);
	return result == REGEX_MATCH;
}

static void close_region(struct scanner *scanner, uint32_t stop)
{
	const uint32_t start = scanner->open.items[--scanner->open.count];

	line_set_add(scanner->marked, start, stop - 1);
}

/* The last line of the block that a lambda on the line opens, or 0. */
static uint32_t end_of_lambda(struct source_text *text, uint32_t line)
{
	struct lexer lexer = lexer_start(text_lines(text, line, text_line_count(text)));
	bool has_captures = false;
	uint32_t depth = 0;

	for (struct token token;
	     lexer_next(&lexer, &token) && (depth > 0 || token.line <= 1U + has_captures);) {
		has_captures = (has_captures || token_in(&token, IS(CLOSE_SQUARE))) &&
			       (depth > 0 || !token_in(&token, IS(SEMICOLON)));
		depth += has_captures && token_in(&token, IS(OPEN_BRACE));
		if (depth > 0 && token_in(&token, IS(CLOSE_BRACE)) && --depth == 0)
			return line + token.line - 1;
	}
	return 0;
}

static void mark_function(const struct scanner *scanner, uint32_t line)
{
	const struct outline *const outline = text_outline(scanner->text);
	const struct outline_function *const function =
		&outline->functions[line <= outline->line_count ? outline->lines[line].function
								: 0];
	const uint32_t lambda_end =
		line > function->body_line ? end_of_lambda(scanner->text, line) : 0;

	if (lambda_end > 0)
		line_set_add(scanner->marked, line, lambda_end);
	else if (function->last_line > 0)
		line_set_add(scanner->marked, function->first_line, function->last_line);
	else
		problems_add(scanner->problems, PROBLEM_MARKER, scanner->file, line,
			     "GCOVR_EXCL_FUNCTION is on no line of a function");
}

/* As in lcov, a START outweighs a STOP on the same line. A STOP closes the latest START, so a
 * misspelt one does not stretch its region to the end of the next. */
static void scan_line(struct scanner *scanner, struct span line, uint32_t number)
{
	if (sees(scanner, MARKER_START, line)) {
		*vector_push(&scanner->open) = number;
	} else if (sees(scanner, MARKER_STOP, line)) {
		if (scanner->open.count > 0)
			close_region(scanner, number);
		else
			problems_add(scanner->problems, PROBLEM_MARKER, scanner->file, number,
				     "%s without a START", scanner->markers[MARKER_STOP].text);
	}
	if (sees(scanner, MARKER_LINE, line))
		line_set_add(scanner->marked, number, number);
	if (scanner->text && has_word(line, "GCOV GCOVR", SPAN("_EXCL_FUNCTION")))
		mark_function(scanner, number);
}

static void end_text(struct scanner *scanner)
{
	for (size_t i = 0; i < scanner->open.count; i++)
		problems_add(scanner->problems, PROBLEM_MARKER, scanner->file,
			     scanner->open.items[i], "%s without a STOP excludes nothing",
			     scanner->markers[MARKER_START].text);
	vector_free(&scanner->open);
}

/* Where the next marker may be; NULL if there is none. */
static const char *next_candidate(const struct marker_set *set, struct span rest)
{
	if (set->customized)
		return rest.size > 0 ? rest.data : NULL;
	return span_find_rare(rest, COMMON_PART, 2);
}

/* Lines are counted only up to the last marker, and most files have none. */
void markers_find(const struct marker_set *set, struct source_text *text,
		  line_set *const marked[MARKER_FAMILIES], const char *file, problem_list *problems)
{
	struct scanner scanners[MARKER_FAMILIES];
	size_t count = 0;

	if (!next_candidate(set, text->bytes))
		return;
	for (enum marker_family family = 0; family < MARKER_FAMILIES; family++)
		if (marked[family])
			scanners[count++] = (struct scanner){
				.markers = set->markers[family],
				.marked = marked[family],
				.heeds_gcovr = set->heeds_gcovr && (family == MARKER_EXCLUDED ||
								    family == MARKER_BRANCHES),
				.text = set->heeds_gcovr && family == MARKER_EXCLUDED ? text : NULL,
				.file = file,
				.problems = problems,
			};

	struct lines lines = lines_of(text->bytes);

	for (const char *candidate; (candidate = next_candidate(set, lines.rest));) {
		struct span line;

		while (lines_next(&lines, &line) && lines.rest.data <= candidate)
			continue;
		for (size_t i = 0; i < count; i++)
			scan_line(&scanners[i], line, lines.number);
	}
	for (size_t i = 0; i < count; i++)
		end_text(&scanners[i]);
}

void markers_free(struct marker_set *set)
{
	for (enum marker_family family = 0; family < MARKER_FAMILIES; family++)
		for (enum marker_verb verb = 0; verb < MARKER_VERBS; verb++)
			regex_free(&set->markers[family][verb].regex);
}
