#include "analysis/fit.h"

#include <inttypes.h>
#include <stdio.h>

#include "cxx/demangle.h"
#include "cxx/lexer.h"
#include "filter/revisions.h"

enum {
	LONGEST_LINE = 400, /* a longer one was generated, and is not judged */
	STRIDE = 128,       /* bytes whose line breaks are counted at once */
};

enum function_fit { SURELY_THERE, POSSIBLY_THERE, START_IS_WRONG, END_IS_WRONG };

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
	for (struct span token; (token = take_token(&line)).size > 0;)
		if (is_identifier(token) && is_part_of_name(token, name))
			return true;
	return false;
}

static bool has_macro(struct span line)
{
	for (struct span token; (token = take_token(&line)).size > 0;)
		if (looks_like_macro(token))
			return true;
	return false;
}

/* For a line without the function's name, which a macro may have made or replaced. Clang starts a
 * function at its body, and an implicit member at its class. */
static bool could_start(struct span line, bool has_more_lines)
{
	struct span rest = line;
	const struct span first = take_token(&rest);

	if (span_is_among(first, "return if else for while switch case break goto"))
		return false;
	if (span_find(line, SPAN("{")) || span_find(line, SPAN("[")) ||
	    span_is_among(first, "struct class union typedef template using try"))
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

static enum function_fit judge(const struct function *function, struct span start, struct span end)
{
	const bool has_more_lines = function->end_line > function->start_line;

	if (start.size > LONGEST_LINE || end.size > LONGEST_LINE)
		return SURELY_THERE;

	const bool starts = has_name(start, function_symbol(function->name));
	const bool ends = !has_more_lines || span_find(end, SPAN("}"));

	if (!starts && !could_start(span_trim(start), has_more_lines))
		return START_IS_WRONG;
	if (!ends && !could_end(span_trim(end)))
		return END_IS_WRONG;
	return starts && ends ? SURELY_THERE : POSSIBLY_THERE;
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

	return judge(function, span_cut(&start, '\n'), span_cut(&end, '\n')) == SURELY_THERE;
}

bool text_renumbers_lines(struct source_text *text)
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
static struct fit judge_functions(const struct source *source, struct source_text *text,
				  bool has_real_ends)
{
	struct fit misfit = { .answer = FIT_YES };
	size_t judged = 0;
	size_t misfits = 0;

	for (size_t i = source->function_count; i-- > 0;) {
		struct function function = source->functions[i];

		if (!stands_in_the_text(&function))
			continue;
		if (!has_real_ends)
			function.end_line = 0;
		if (judged == 0 && surely_fits(&function, text->bytes))
			break;

		const enum function_fit fit = judge(&function, text_line(text, function.start_line),
						    text_line(text, function.end_line));

		if (fit == SURELY_THERE)
			break;
		judged++;
		misfits += fit != POSSIBLY_THERE;
		if (fit == START_IS_WRONG)
			misfit = (struct fit){ FIT_NO_START, function.start_line, function.name };
		else if (fit == END_IS_WRONG)
			misfit = (struct fit){ FIT_NO_END, function.end_line, function.name };
	}
	return misfits < judged / 4 ? (struct fit){ .answer = FIT_YES } : misfit;
}

struct fit fit_judge(const struct source *source, struct source_file *file, bool is_from_compiler)
{
	struct source_text *const text = source_file_text(file);
	struct fit fit = { FIT_OTHER_CHECKSUM,
			   .line = text ? revisions_first_mismatch(source, text) : 0 };

	if (!text)
		return (struct fit){ .answer = FIT_UNKNOWN };
	if (fit.line > 0)
		return fit;
	if (!is_from_compiler && source_last_line(source) > text_line_count(text))
		fit = (struct fit){ FIT_PAST_THE_END, .line = source_last_line(source) };
	else if (file->language.filtering == FILTERED_AS_C)
		fit = judge_functions(source, text, is_from_compiler);
	else
		fit = (struct fit){ .answer = FIT_YES };
	return fit_is_refuted(&fit) && text_renumbers_lines(text)
		       ? (struct fit){ .answer = FIT_UNKNOWN }
		       : fit;
}

const char *fit_cause(const struct fit *fit, struct arena *arena)
{
	if (fit->answer == FIT_OTHER_CHECKSUM)
		return "this line does not have the checksum that was recorded";
	if (fit->answer == FIT_PAST_THE_END)
		return "there are counts for this line, past the end of the text";
	return arena_printf(arena, "'%.*s' %s here when it was compiled",
			    SPAN_ARGS(span_first(demangle(fit->function, arena), 100)),
			    fit->answer == FIT_NO_END ? "ended" : "started");
}
