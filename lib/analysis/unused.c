/* Finds the templates and inline functions that nothing uses. The compiler emits no code for them,
 * so no rate shows that they are untested. One under an #if counts only if a record shows that to
 * be taken. */
#include "analysis/analyser.h"

static struct span head_of(const struct source_text *text, const struct outline_function *function)
{
	return span_after(span_first(text->bytes, function->body),
			  smaller_of(function->start, function->body));
}

/* The names that are called in declarations outside functions, such as a static_assert. */
static void find_constant_calls(struct source_text *text, struct table *names)
{
	const struct outline *const outline = text_outline(text);

	table_reserve(names, text->arena, 1);
	for (uint32_t i = 1; i <= outline->statement_count; i++) {
		const struct outline_statement *const statement = &outline->statements[i];
		struct lexer lexer = lexer_start(
			span_after(span_first(text->bytes, statement->end), statement->start));
		bool is_value = false;

		for (struct token token;
		     statement->kind == STATEMENT_DECLARATION && lexer_next(&lexer, &token);) {
			if (is_value && token_in(&token, IS(NAME)))
				table_intern(names, text->arena, token.text, struct span);
			is_value |= token_in(&token, IS(EQUALS) | IS(OPEN_SQUARE)) ||
				    span_equal(token.text, SPAN("static_assert"));
		}
	}
}

/* The compiler itself may run it, or another processor. */
static bool runs_elsewhere(struct source_text *text, const struct outline_function *function,
			   struct table *constant_calls)
{
	const struct span head = head_of(text, function);

	if (span_find(head, SPAN("consteval")) || span_find(head, SPAN("__device__")) ||
	    span_find(head, SPAN("__global__")))
		return true;
	if (!span_find(head, SPAN("constexpr")))
		return false;
	if (constant_calls->capacity == 0)
		find_constant_calls(text, constant_calls);
	return table_find_span(constant_calls, function->name);
}

static bool is_emitted_on_use(const struct analysis *analysis,
			      const struct outline_function *function)
{
	const uint32_t traits = FUNCTION_INLINE | FUNCTION_TEMPLATE |
				(analysis->file.language.role == ROLE_UNIT ? 0 : FUNCTION_UNCLEAR);

	return function->traits & traits && !(function->traits & FUNCTION_UNPROFILED) &&
	       function->end != 0;
}

/* It does not unless a brace follows parentheses, with no semicolon between. */
static bool may_define_function(struct span text, bool needs_inline)
{
	if (needs_inline && !span_find(text, SPAN("inline")))
		return false;
	for (const char *at = text.data;
	     (at = memchr(at, '{', (size_t)(text.data + text.size - at))); at++)
		for (const char *before = at;
		     before-- > text.data && *before != ';' && *before != '{';)
			if (*before == ')')
				return true;
	return false;
}

/* Most sources have no body outside the functions of their data, and need no outline. */
static bool has_other_bodies(const struct source *sum, struct source_text *text, bool needs_inline)
{
	const uint32_t count = text_line_count(text);
	uint64_t first = 1;

	for (size_t i = 0; i <= sum->function_count && first <= count; i++) {
		const struct function *const function =
			i < sum->function_count ? &sum->functions[i] : NULL;
		const uint32_t last =
			function ? (uint32_t)smaller_of(
					   subtract_saturating(function->start_line, 1), count)
				 : count;

		if (first <= last &&
		    may_define_function(text_lines(text, (uint32_t)first, last), needs_inline))
			return true;
		if (function)
			first = larger_of(first,
					  larger_of(function->start_line, function->end_line) +
						  UINT64_C(1));
	}
	return false;
}

void find_unused(struct analysis *analysis)
{
	struct accountant *const accountant = &analysis->workings->accountant;
	VECTOR(struct unused_function) found = { 0 };
	struct table constant_calls = { 0 };

	if (analysis->file.language.role < ROLE_FRAGMENT && !analysis->file.language.may_be_c)
		return;

	struct source_text *const text =
		analysis->workings->analyser->seeks_unused == UNUSED_EVERYWHERE
			? analysis_text(analysis)
			: source_file_text(&analysis->file);
	const bool is_c_unit =
		analysis->file.language.is_plain_c && analysis->file.language.role == ROLE_UNIT;
	const struct outline *const outline =
		text && has_other_bodies(&analysis->sum, text, is_c_unit) ? text_outline(text)
									  : NULL;

	for (uint32_t i = 1; outline && i <= outline->function_count; i++) {
		const struct outline_function *const function = &outline->functions[i];
		struct unused_function unused = { .lines = { function->name_line,
							     function->last_line } };

		if (!is_emitted_on_use(analysis, function) ||
		    has_records(accountant->sum, function->first_line, function->last_line))
			continue;
		if (analysis_is_stale(analysis) || !accountant_text(accountant) ||
		    !accountant->sections.outline || accountant->is_renumbered)
			break;
		if (!accountant->sections.is_in[outline->lines[function->body_line].section] ||
		    runs_elsewhere(text, function, &constant_calls))
			continue;
		for (uint32_t line = unused.lines.first; line <= unused.lines.last; line++)
			unused.code_lines += outline->lines[line].has_word &&
					     account_of(accountant, line) == ACCOUNT_UNMEASURED;
		if (unused.code_lines == 0)
			continue;
		unused.name = qualified_name(text, function);
		*vector_push(&found) = unused;
		analysis->totals.unused.lines += unused.code_lines;
	}
	analysis->totals.unused.functions = found.count;
	analysis->unused = vector_move_to(analysis->arena, &found);
}

bool analysis_has_unmeasured_function(struct analysis *analysis)
{
	struct accountant *const accountant = &analysis->workings->accountant;
	const struct outline *const outline =
		accountant_text(accountant) ? accountant->sections.outline : NULL;

	for (uint32_t line = 1; outline && line <= outline->line_count; line++)
		if (outline->lines[line].function &&
		    account_of(accountant, line) == ACCOUNT_UNMEASURED)
			return true;
	return false;
}
