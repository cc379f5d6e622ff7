#include "filter/steps.h"

typedef bool function_test(const struct filtering *filtering, const struct function *function);

/* If one name passes the test, all that start on its line go, with all that is in their body.
 * They have one end line too, so a test that does not look at the name is asked once for them. */
static void erase(const struct filtering *filtering, function_test *test, bool tests_names)
{
	const struct source sum = group_sum(filtering->group);
	line_set starts = { 0 };
	line_set bodies = { 0 };

	for (size_t i = 0; i < sum.function_count;
	     i = tests_names ? i + 1 : source_end_of_aliases(&sum, i)) {
		const struct function *const function = &sum.functions[i];

		if (!test(filtering, function))
			continue;
		line_set_add(&starts, function->start_line, function->start_line);
		if (function->end_line >= function->start_line)
			line_set_add(&bodies, function->start_line, function->end_line);
	}
	prune(filtering->group, RECORD_FUNCTIONS, line_set_has, &starts);
	prune(filtering->group, RECORD_LINES | RECORD_CHOICES, line_set_has, &bodies);
	vector_free(&starts);
	vector_free(&bodies);
}

static bool is_named(const struct filtering *filtering, const struct function *function)
{
	return regex_list_matches(&filtering->filters->erased, function->name, filtering->problems);
}

void filter_erased_functions(const struct filtering *filtering)
{
	erase(filtering, is_named, true);
}

/* It is short, its body is empty, and it has no list of initialisers. */
static bool is_trivial(const struct filtering *filtering, const struct function *function)
{
	const uint32_t lines = function->end_line - function->start_line + 1;
	struct buffer tokens = { 0 };
	bool has_colon = false;

	if (function->end_line < function->start_line ||
	    function->end_line > text_line_count(filtering->text) ||
	    lines >= filtering->filters->options->trivial_lines)
		return false;
	for (uint32_t i = 0; i < lines; i++) {
		struct span code = text_code(filtering->text, function->start_line + i);

		for (struct span token; (token = take_token(&code)).size > 0;) {
			has_colon |= span_equal(token, SPAN(":"));
			buffer_add(&tokens, token);
		}
	}

	struct span all = buffer_span(&tokens);

	all.size -= span_ends_with(all, SPAN("};"));

	const bool is_empty = span_equal(all, SPAN("}")) || span_ends_with(all, SPAN("{}")) ||
			      span_ends_with(all, SPAN("{;}"));

	buffer_free(&tokens);
	return is_empty && !has_colon;
}

void filter_trivial_functions(const struct filtering *filtering)
{
	erase(filtering, is_trivial, false);
}
