#include "analysis/fit.h"

#include <stdio.h>

#include "base/buffer.h"
#include "base/table.h"
#include "cxx/demangle.h"
#include "cxx/lexer.h"
#include "cxx/outline.h"
#include "filter/revisions.h"
#include "model/stamp.h"

enum {
	LONGEST_LINE = 400, /* a longer one was generated, and is not judged */
	STRIDE = 128,       /* bytes whose line breaks are counted at once */
};

struct judging {
	const struct source *source;
	struct source_text *text;
	bool is_of_build;
	struct table idle_names; /* of the outline's functions that no record starts in; made on
				    first use */
	bool has_idle_names;
};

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

	span_skip(&word, SPAN("~"));
	if (!span_starts_with(name, SPAN("_Z")))
		return span_equal(word, name);
	if (word.size == 0 || word.size > LONGEST_LINE || !span_find(name, word))
		return span_equal(word, SPAN("operator"));

	const char *const end = mempcpy(put_decimal(part, word.size), word.data, word.size);

	return span_find(name, (struct span){ part, (size_t)(end - part) });
}

static bool has_name(struct span line, const struct function *function)
{
	const struct span name = function_symbol(function->name);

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

static size_t indentation(struct span line)
{
	return (size_t)(span_trim(line).data - line.data);
}

/* A closing brace, or a whole body. */
static bool ends_a_body(struct span line)
{
	line = span_trim(line);
	return span_starts_with(line, SPAN("}")) ||
	       (span_starts_with(line, SPAN("{")) && span_ends_with(line, SPAN("}")));
}

/* The usual cases, which need no outline. A macro such as TEST makes the name. */
static bool is_plainly_there(const struct function *function, struct span start, struct span end)
{
	if (start.size > LONGEST_LINE)
		return true;
	if (function->end_line <= function->start_line)
		return has_name(start, function);
	return ends_a_body(end) && indentation(end) == indentation(start) &&
	       (has_name(start, function) || has_macro(start));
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

static bool last_function_is_there(const struct source *source, struct span bytes)
{
	size_t i = source->function_count;

	while (i > 0 && !stands_in_the_text(&source->functions[i - 1]))
		i--;
	if (i == 0)
		return true;

	const struct function *const function = &source->functions[i - 1];
	struct span start = skip_lines(bytes, function->start_line - 1);
	struct span end = skip_lines(
		start, (uint32_t)subtract_saturating(function->end_line, function->start_line));

	return is_plainly_there(function, span_cut(&start, '\n'), span_cut(&end, '\n'));
}

bool text_renumbers_lines(struct source_text *text)
{
	for (struct span rest = text->bytes; rest.size > 0;) {
		struct span before = span_cut(&rest, '#');
		const struct span after = span_trim(span_first(rest, 16));

		while (before.size > 0 && (before.data[before.size - 1] == ' ' ||
					   before.data[before.size - 1] == '\t'))
			before.size--;
		if ((before.data + before.size == text->bytes.data ||
		     span_ends_with(before, SPAN("\n")) || span_ends_with(before, SPAN("\r"))) &&
		    (span_starts_with(after, SPAN("line")) ||
		     (after.size > 0 && is_digit(after.data[0]))))
			return true;
	}
	return false;
}

/* The outline's function whose head is on `line`, or NULL. Clang starts a function at its body. */
static const struct outline_function *head_on(struct source_text *text, uint32_t line)
{
	const struct outline *const outline = text_outline(text);
	const uint32_t number = line <= outline->line_count ? outline->lines[line].function : 0;

	return number && line <= outline->functions[number].body_line ? &outline->functions[number]
								      : NULL;
}

/* The last word of its qualified name. */
static struct span plain_name(const struct function *function, struct arena *arena)
{
	struct buffer stem = { 0 };

	demangle_stem(function->name, arena, &stem);

	struct span name = arena_copy(arena, buffer_span(&stem));

	for (const char *scope; (scope = span_find(name, SPAN("::")));)
		name = span_after(name, (size_t)(scope + 2 - name.data));
	buffer_free(&stem);
	name.size -= span_ends_with(name, SPAN(" const")) ? strlen(" const") : 0;
	return name;
}

static bool has_record(const struct source *source, const struct outline_function *function)
{
	for (size_t i = source_find_function(source, function->first_line);
	     i < source->function_count && source->functions[i].start_line <= function->body_line;
	     i++)
		if (is_part_of_name(function->name, function_symbol(source->functions[i].name)))
			return true;
	return false;
}

/* Whether the text defines a function of this name that no record stands for. */
static bool is_defined_elsewhere(struct judging *judging, const struct function *function)
{
	const struct outline *const outline = text_outline(judging->text);
	struct arena *const arena = judging->text->arena;

	for (uint32_t i = 1; !judging->has_idle_names && i <= outline->function_count; i++)
		if (!has_record(judging->source, &outline->functions[i]))
			table_intern(&judging->idle_names, arena, outline->functions[i].name,
				     struct span);
	judging->has_idle_names = true;
	return table_find_span(&judging->idle_names, plain_name(function, arena));
}

/* For a line without the function's name. A macro may have made or replaced that, and an implicit
 * member starts at its class. */
static bool could_start(struct judging *judging, const struct function *function)
{
	const struct outline *const outline = text_outline(judging->text);
	const uint32_t number = function->start_line;
	const struct span line = text_code(judging->text, number);

	if (line.size == 0)
		return false;
	if (has_macro(line) || outline->lines[number].signs & SIGN_UNKNOWN)
		return true;

	const struct outline_function *const around =
		&outline->functions[outline->lines[number].function];
	const bool is_in_body = around->end > 0 && number > around->body_line &&
				!(around->traits & FUNCTION_UNCLEAR);

	return !is_in_body && !is_defined_elsewhere(judging, function);
}

/* The handlers of `f() try {` are part of the function. */
static bool is_followed_by_handler(struct source_text *text,
				   const struct outline_function *function)
{
	struct lexer lexer = lexer_start(span_after(text->bytes, function->end));
	struct token token = { 0 };

	while (lexer_next(&lexer, &token) && token.kind == TOKEN_COMMENT)
		continue;
	return token_in(&token, IS(CATCH));
}

/* `own` is the function in the outline, or NULL. A macro may stand for a brace, and an #if may hold
 * one. */
static bool could_end(struct source_text *text, struct function function,
		      const struct outline_function *own)
{
	const struct outline_line *const lines = text_outline(text)->lines;
	const struct span code = text_code(text, function.end_line);

	if (function.end_line <= function.start_line || has_macro(code))
		return true;
	if (own && own->end > 0 && lines[own->last_line].section == lines[own->name_line].section &&
	    !is_followed_by_handler(text, own))
		return function.end_line == own->last_line;
	return span_find(code, SPAN("}"));
}

static enum fit_answer judge_function(struct judging *judging, struct function function)
{
	struct source_text *const text = judging->text;
	const struct span start = text_line(text, function.start_line);

	if (!judging->is_of_build)
		function.end_line = 0;
	if (is_plainly_there(&function, start, text_line(text, function.end_line)))
		return FIT_YES;

	const struct outline_function *const own = head_on(text, function.start_line);
	const bool is_own = own && is_part_of_name(own->name, function_symbol(function.name));
	const bool is_named = has_name(start, &function);

	if (!is_own && !is_named && !could_start(judging, &function))
		return FIT_NO_START;
	return (is_own || is_named) && !could_end(text, function, is_own ? own : NULL) ? FIT_NO_END
										       : FIT_YES;
}

/* gcov's records are of lines with a token. Compilers file some code under the wrong source, so
 * this keeps to a function's body. */
static uint32_t find_record_without_code(const struct judging *judging,
					 const struct outline_function *function)
{
	const struct source *const source = judging->source;

	for (size_t i = source_find_line(source, function->body_line);
	     i < source->line_count && source->lines[i].number < function->last_line; i++)
		if (text_code(judging->text, source->lines[i].number).size == 0)
			return source->lines[i].number;
	return 0;
}

/* Whether control may leave for good on this line, so that a compiler drops what follows. */
static bool may_not_go_on(struct span code)
{
	struct span previous = SPAN("");

	for (struct span token; (token = take_token(&code)).size > 0; previous = token)
		if (span_is_among(token,
				  "return throw goto break continue for while do constexpr") ||
		    looks_like_macro(token) ||
		    (span_equal(token, SPAN("(")) && is_identifier(previous) &&
		     !span_equal(previous, SPAN("if"))))
			return true;
	return false;
}

/* Without an end line, added lines show only by the records stopping short. An optimiser stops
 * short too, so every earlier statement must have one. */
static uint32_t find_code_past_records(const struct judging *judging,
				       const struct outline_function *function)
{
	const struct outline *const outline = text_outline(judging->text);
	const struct source *const source = judging->source;
	const size_t end = source_find_line(source, (uint64_t)function->last_line + 1);
	const uint32_t last = end > 0 ? source->lines[end - 1].number : 0;

	if (last <= function->body_line)
		return 0;
	for (uint32_t line = function->body_line; line < function->last_line; line++) {
		const struct outline_statement *const statement =
			&outline->statements[outline->lines[line].statement];
		const bool lacks_record =
			statement->kind == STATEMENT_ACTIVE && statement->first_line == line &&
			source_find_line(source, line) ==
				source_find_line(source, (uint64_t)statement->last_line + 1);

		if (outline->lines[line].signs & SIGN_UNKNOWN ||
		    (line == last && may_not_go_on(text_code(judging->text, line))))
			return 0;
		if (lacks_record)
			return line > last ? line : 0;
	}
	return 0;
}

/* Nothing below the last function shows that its lines have moved. */
static struct fit judge_last_function(const struct judging *judging, const struct function *last)
{
	const struct outline_function *const own = head_on(judging->text, last->start_line);
	const uint32_t empty = own ? find_record_without_code(judging, own) : 0;
	const uint32_t bare = own ? find_code_past_records(judging, own) : 0;

	return (struct fit){ empty  ? FIT_NO_CODE
			     : bare ? FIT_NO_RECORD
				    : FIT_YES,
			     .line = empty ? empty : bare };
}

static struct fit judge_functions(struct judging *judging)
{
	const struct source *const source = judging->source;
	const struct function *last = NULL;

	for (size_t i = 0; i < source->function_count; i++) {
		const struct function *const function = &source->functions[i];

		if (function->start_line == 0 ||
		    (last && last->start_line == function->start_line) ||
		    !stands_in_the_text(function))
			continue;
		last = function;

		const enum fit_answer answer = judge_function(judging, *function);

		if (answer != FIT_YES)
			return (struct fit){ answer,
					     answer == FIT_NO_END ? function->end_line
								  : function->start_line,
					     function->name };
	}
	if (last && judging->is_of_build && last->end_line == 0)
		return judge_last_function(judging, last);

	/* Compilers make some records past the end, so those count only if no function vouches. */
	if (!last && !judging->is_of_build &&
	    source_last_line(source) > text_line_count(judging->text))
		return (struct fit){ FIT_PAST_THE_END, .line = source_last_line(source) };
	return (struct fit){ .answer = FIT_YES };
}

struct fit fit_of_records(const struct source *source, struct source_file *file,
			  enum fit_records records)
{
	struct source_text *const text = source_file_text(file);
	struct source judged = *source;
	struct judging judging = { &judged, text, .is_of_build = records != RECORDS_OF_TRACEFILE };
	struct fit fit = { FIT_OTHER_CHECKSUM,
			   .line = text ? revisions_first_mismatch(source, text) : 0 };

	if (!text)
		return (struct fit){ .answer = FIT_UNKNOWN };
	if (fit.line > 0)
		return fit;
	if (file->language.filtering != FILTERED_AS_C)
		judged.function_count = 0;
	if (records == RECORDS_AT_A_GLANCE && last_function_is_there(&judged, text->bytes))
		return (struct fit){ .answer = FIT_YES };
	fit = judge_functions(&judging);
	return fit_is_refuted(&fit) && text_renumbers_lines(text)
		       ? (struct fit){ .answer = FIT_UNKNOWN }
		       : fit;
}

struct fit fit_of_stamp(struct span stamp, struct source_file *file)
{
	const struct source_text *const text = source_file_text(file);

	if (stamp_is_stale(stamp))
		return (struct fit){ .answer = FIT_WAS_STALE };
	if (!text)
		return (struct fit){ .answer = FIT_UNKNOWN };
	return (struct fit){ .answer = stamp_number(stamp) == text_digest(text->bytes, file->arena)
					       ? FIT_YES
					       : FIT_OTHER_DIGEST };
}

const char *fit_cause(const struct fit *fit, struct arena *arena)
{
	static const char *const causes[] = {
		[FIT_OTHER_DIGEST] = "it is not the text that was captured",
		[FIT_WAS_STALE] = "it was stale when it was captured",
		[FIT_NEWER] = "it is newer than its object",
		[FIT_OTHER_CHECKSUM] = "this line does not have the checksum that was recorded",
		[FIT_PAST_THE_END] = "there are counts for this line, past the end of the text",
		[FIT_NO_CODE] = "this line had code when it was compiled",
		[FIT_NO_RECORD] =
			"this line was past the end of its function when that was compiled",
	};

	if (causes[fit->answer])
		return causes[fit->answer];
	return arena_printf(arena, "'%.*s' %s here when it was compiled",
			    SPAN_ARGS(span_first(demangle(fit->function, arena), 100)),
			    fit->answer == FIT_NO_END ? "ended" : "started");
}
