#include "filter/markers.h"

#include <inttypes.h>

#include "base/buffer.h"
#include "source/text.h"

#define PREFIX SPAN("LCOV_")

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
	uint32_t open_since; /* the line of a START that has no STOP yet, or 0 */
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

bool markers_open(struct marker_set *set, const string_list *changes, struct error *error)
{
	*set = (struct marker_set){ .customized = changes->count > 0 };
	for (enum marker_family family = 0; family < MARKER_FAMILIES; family++)
		for (enum marker_verb verb = 0; verb < MARKER_VERBS; verb++)
			set->markers[family][verb].text = usual_words[family][verb];
	for (size_t i = 0; i < changes->count; i++)
		if (!apply_change(set, changes->items[i], error))
			return false;
	return true;
}

static bool has_word(struct span line, struct span word)
{
	const char *const end = line.data + line.size;

	for (const char *at = line.data;
	     (at = span_find((struct span){ at, (size_t)(end - at) }, word)); at++)
		if ((at == line.data || !is_word_character(at[-1])) &&
		    (at + word.size == end || !is_word_character(at[word.size])))
			return true;
	return false;
}

static bool sees(const struct scanner *scanner, enum marker_verb verb, struct span line)
{
	const struct marker *const marker = &scanner->markers[verb];

	if (!marker->regex.code)
		return has_word(line, span_of(marker->text));

	const enum regex_result result = regex_search(&marker->regex, line);

	if (result == REGEX_GAVE_UP)
		problems_add(scanner->problems, PROBLEM_USAGE, "", 0,
			     "the marker '%s' backtracks too much", marker->text);
	return result == REGEX_MATCH;
}

/* As in lcov, a START outweighs a STOP on the same line. */
static void scan_line(struct scanner *scanner, struct span line, uint32_t number)
{
	const char *const start = scanner->markers[MARKER_START].text;

	if (sees(scanner, MARKER_START, line)) {
		if (scanner->open_since)
			problems_add(scanner->problems, PROBLEM_MARKER, scanner->file, number,
				     "%s inside the region that starts on line %" PRIu32, start,
				     scanner->open_since);
		else
			scanner->open_since = number;
	} else if (sees(scanner, MARKER_STOP, line)) {
		if (scanner->open_since)
			line_set_add(scanner->marked, scanner->open_since, number - 1);
		else
			problems_add(scanner->problems, PROBLEM_MARKER, scanner->file, number,
				     "%s without a START", scanner->markers[MARKER_STOP].text);
		scanner->open_since = 0;
	}
	if (!scanner->open_since && sees(scanner, MARKER_LINE, line))
		line_set_add(scanner->marked, number, number);
}

static void end_text(const struct scanner *scanner)
{
	if (!scanner->open_since)
		return;
	problems_add(scanner->problems, PROBLEM_MARKER, scanner->file, scanner->open_since,
		     "%s without a STOP excludes the rest of the file",
		     scanner->markers[MARKER_START].text);
	line_set_add(scanner->marked, scanner->open_since, UINT32_MAX);
}

/* Where the next marker may be; NULL if there is none. */
static const char *next_candidate(const struct marker_set *set, struct span rest)
{
	if (set->customized)
		return rest.size > 0 ? rest.data : NULL;
	return span_find_rare(rest, PREFIX, 3);
}

/* Lines are counted only up to the last marker, and most files have none. */
void markers_find(const struct marker_set *set, struct span text,
		  line_set *const marked[MARKER_FAMILIES], const char *file, problem_list *problems)
{
	struct scanner scanners[MARKER_FAMILIES];
	size_t count = 0;
	uint32_t number = 0;

	for (enum marker_family family = 0; family < MARKER_FAMILIES; family++)
		if (marked[family])
			scanners[count++] = (struct scanner){ set->markers[family], marked[family],
							      0, file, problems };
	for (const char *candidate; (candidate = next_candidate(set, text));) {
		struct span line;

		do {
			line = span_cut(&text, '\n');
			number++;
		} while (text.data <= candidate);
		line.size -= span_ends_with(line, SPAN("\r"));
		for (size_t i = 0; i < count; i++)
			scan_line(&scanners[i], line, number);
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
