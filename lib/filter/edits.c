#include "filter/edits.h"

#include <inttypes.h>
#include <stdio.h>

#include "cxx/demangle.h"

enum {
	LONGEST_LINE = 400, /* a longer one was generated, and is not judged */
	STRIDE = 128,       /* bytes whose line breaks are counted at once */
};

enum fit { FIT_SURE, FIT_POSSIBLE, FIT_NO_START, FIT_NO_END };

/* False for lambdas, clones, thunks and static initialisers, which can start on any line. */
static bool stands_in_the_text(const struct function *function)
{
	struct span name = function_symbol(function->name);

	if (span_find(name, SPAN(".")) || span_find(name, SPAN("$")))
		return false;
	if (!span_skip(&name, SPAN("_Z")))
		return !span_starts_with(name, SPAN("_"));
	return name.size > 0 && !strchr("ZTG", name.data[0]) &&
	       !span_find(name, SPAN("__static_init"));
}

/* A mangled name holds each of its words after that word's length. */
static bool is_part_of_name(struct span word, struct span name)
{
	char part[LONGEST_LINE + 8];

	if (!span_starts_with(name, SPAN("_Z")))
		return span_equal(word, name);
	snprintf(part, sizeof(part), "%zu%.*s", word.size, SPAN_ARGS(word));
	return span_find(name, span_of(part)) || span_equal(word, SPAN("operator"));
}

static bool has_name(struct span line, struct span name)
{
	for (struct span token; (token = code_token(&line)).size > 0;)
		if (is_identifier(token) && is_part_of_name(token, name))
			return true;
	return false;
}

static bool has_macro(struct span line)
{
	for (struct span token; (token = code_token(&line)).size > 0;)
		if (is_in_capitals(token))
			return true;
	return false;
}

/* For a line without the function's name, which a macro may have made or replaced. Clang starts a
 * function at its body, and an implicit member at its class. */
static bool could_start(struct span line, bool has_more_lines)
{
	struct span rest = line;
	const struct span first = code_token(&rest);

	if (token_among(first, "return if else for while switch case break goto"))
		return false;
	if (span_find(line, SPAN("{")) || span_find(line, SPAN("[")) ||
	    token_among(first, "struct class union typedef template using try"))
		return true;
	if (span_ends_with(line, SPAN(";")) && has_more_lines)
		return false;
	return span_find(line, SPAN("(")) || has_macro(line);
}

/* For a line without a closing brace, which a macro may stand for. */
static bool could_end(struct span line)
{
	return line.size > 0 && !span_ends_with(line, SPAN("{")) &&
	       (!span_ends_with(line, SPAN(";")) || has_macro(line));
}

static enum fit judge(const struct function *function, struct span start, struct span end)
{
	const bool has_more_lines = function->end_line > function->start_line;

	if (start.size > LONGEST_LINE || end.size > LONGEST_LINE)
		return FIT_SURE;

	const bool starts = has_name(start, function_symbol(function->name));
	const bool ends = !has_more_lines || span_find(end, SPAN("}"));

	if (!starts && !could_start(span_trim(start), has_more_lines))
		return FIT_NO_START;
	if (!ends && !could_end(span_trim(end)))
		return FIT_NO_END;
	return starts && ends ? FIT_SURE : FIT_POSSIBLE;
}

/* Returns what follows the first `count` line feeds. This is all that a source costs if it has not
 * been edited, so the inner loop is written for the compiler to vectorize. */
static struct span skip_lines(struct span text, uint32_t count)
{
	while (text.size >= STRIDE) {
		uint8_t found = 0;

		for (size_t i = 0; i < STRIDE; i++)
			found = (uint8_t)(found + (text.data[i] == '\n'));
		if (found >= count)
			break;
		count -= found;
		text = span_after(text, STRIDE);
	}
	for (; count > 0 && text.size > 0; count--)
		span_cut(&text, '\n');
	return text;
}

static bool surely_fits(const struct function *function, struct span bytes)
{
	struct span start = skip_lines(bytes, function->start_line - 1);
	struct span end = skip_lines(
		start, (uint32_t)subtract_saturating(function->end_line, function->start_line));

	return judge(function, span_cut(&start, '\n'), span_cut(&end, '\n')) == FIT_SURE;
}

bool edits_renumbers_lines(struct source_text *text)
{
	for (uint32_t line = 1; line <= text_line_count(text); line++) {
		struct span rest = span_trim(text_line(text, line));

		if (!span_skip(&rest, SPAN("#")))
			continue;
		rest = span_trim(rest);
		if (span_starts_with(rest, SPAN("line")) ||
		    (rest.size > 0 && is_digit(rest.data[0])))
			return true;
	}
	return false;
}

/* Works up from the last function to the first one that is surely in its place. */
void edits_check(const struct source *source, struct source_text *text, const char *file,
		 problem_list *problems)
{
	const struct function *misfit = NULL;
	bool lacks_end = false;
	size_t judged = 0;
	size_t misfits = 0;

	for (size_t i = source->function_count; i-- > 0;) {
		const struct function *const function = &source->functions[i];

		if (!stands_in_the_text(function))
			continue;
		if (judged == 0 && surely_fits(function, text->bytes))
			return;

		const enum fit fit = judge(function, text_line(text, function->start_line),
					   text_line(text, function->end_line));

		if (fit == FIT_SURE)
			break;
		judged++;
		if (fit != FIT_POSSIBLE) {
			misfit = function;
			lacks_end = fit == FIT_NO_END;
			misfits++;
		}
	}
	if (!misfit || misfits < judged / 4 || edits_renumbers_lines(text))
		return;
	problems_add(problems, PROBLEM_EDITED, file,
		     lacks_end ? misfit->end_line : misfit->start_line,
		     "'%.*s' %s here when it was compiled",
		     SPAN_ARGS(span_first(demangle(misfit->name, text->arena), 100)),
		     lacks_end ? "ended" : "started");
}

void edits_check_starts(const struct source *source, struct source_text *text, const char *file,
			problem_list *problems)
{
	struct source starts = *source;

	starts.functions = arena_array(text->arena, struct function, starts.function_count);
	for (size_t i = 0; i < starts.function_count; i++) {
		starts.functions[i] = source->functions[i];
		starts.functions[i].end_line = 0;
	}
	edits_check(&starts, text, file, problems);
}
