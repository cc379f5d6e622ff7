#include "filter/exclusions.h"

#include "cxx/demangle.h"
#include "cxx/lexer.h"
#include "cxx/outline.h"

static void mark(uint8_t *marked, uint32_t line_count, const line_set *lines, enum exclusion what)
{
	for (size_t i = 0; i < lines->count; i++)
		for (uint32_t line = lines->items[i].first;
		     line <= smaller_of(lines->items[i].last, line_count); line++)
			marked[line] = (uint8_t)what;
}

static uint8_t *find_marked(const struct exclusions *exclusions, struct source_text *text)
{
	const uint32_t line_count = text_line_count(text);
	uint8_t *const marked = arena_zeroed(text->arena, uint8_t, (size_t)line_count + 1);
	line_set sets[MARKER_FAMILIES] = { 0 };
	line_set *const wanted[MARKER_FAMILIES] = {
		[MARKER_EXCLUDED] = &sets[MARKER_EXCLUDED],
		[MARKER_UNREACHABLE] = &sets[MARKER_UNREACHABLE],
		[MARKER_BRANCHES] = &sets[MARKER_BRANCHES],
	};
	problem_list ignored = { 0 }; /* the filter that applies the markers reports on them */

	if (exclusions->heeds_markers)
		markers_find(&exclusions->filters->markers, text, wanted, "", &ignored);
	mark(marked, line_count, &sets[MARKER_BRANCHES], EXCLUDES_BRANCHES);
	mark(marked, line_count, &sets[MARKER_UNREACHABLE], EXCLUDES_LINE);
	mark(marked, line_count, &sets[MARKER_EXCLUDED], EXCLUDES_LINE);
	for (enum marker_family family = 0; family < MARKER_FAMILIES; family++)
		vector_free(&sets[family]);
	problems_free(&ignored);
	return marked;
}

enum exclusion exclusion_of(struct exclusions *exclusions, uint32_t line)
{
	const struct regex_list *const omitted = &exclusions->filters->omitted;
	struct source_text *const text = source_file_text(exclusions->file);

	if (!text || line == 0 || line > text_line_count(text))
		return EXCLUDES_NOTHING;
	for (size_t i = 0; i < omitted->regexes.count; i++)
		if (regex_search(&omitted->regexes.items[i], text_line(text, line)) == REGEX_MATCH)
			return EXCLUDES_LINE;
	if (!exclusions->marked)
		exclusions->marked = find_marked(exclusions, text);
	return (enum exclusion)exclusions->marked[line];
}

/* Whether the pattern spells out `name`, as a word or in its mangled form. */
static bool spells(struct span pattern, struct span name)
{
	struct buffer mangled = { 0 };
	bool found = false;

	buffer_printf(&mangled, "%zu%.*s", name.size, SPAN_ARGS(name));
	for (struct span rest = pattern, word; !found && (word = take_token(&rest)).size > 0;)
		found = span_equal(word, name) || span_find(word, buffer_span(&mangled));
	buffer_free(&mangled);
	return found;
}

/* A pattern may go on to the parameters, which the guesses lack. But `.*` goes on after any name,
 * so a partial match counts only for a pattern that names this very function. */
bool exclusion_erases(const struct exclusions *exclusions, const struct outline_function *function)
{
	const struct regex_list *const erased = &exclusions->filters->erased;
	struct span names[MOST_GUESSES];
	const size_t count = erased->regexes.count > 0 && function->name.size > 0
				     ? guess_names(function, names, exclusions->file->arena)
				     : 0;

	for (size_t i = 0; i < erased->regexes.count; i++)
		for (size_t k = 0; k < count; k++)
			if (regex_search(&erased->regexes.items[i], names[k]) == REGEX_MATCH ||
			    (regex_matches_partly(&erased->regexes.items[i], names[k]) &&
			     !span_equal(names[k], function->name) &&
			     spells(span_of(erased->uses.values->items[i]), function->name)))
				return true;
	return false;
}
