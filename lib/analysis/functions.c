/* The functions of a source: which are one, and what people call them. */
#include "analysis/analyser.h"
#include "cxx/demangle.h"

/* A longer name is shown without its parameters and template arguments. */
enum { LONGEST_NAME = 100, DEEPEST_SCOPE = 32 };

struct family_list analysis_families(const struct analysis *analysis, size_t first, size_t end)
{
	const struct source *const sum = &analysis->sum;
	struct workings *const workings = analysis->workings;

	if (!workings->families)
		workings->families =
			arena_zeroed(analysis->arena, struct family_list, sum->function_count);
	if (workings->families[first].count == 0)
		workings->families[first] =
			families_find(sum->functions + first, sum->functions + end,
				      analysis->tests->counts_leaders, analysis->arena);
	return workings->families[first];
}

struct family_list analysis_instance_families(const struct analysis *analysis, size_t first,
					      size_t end)
{
	const struct source_group *const group = analysis->tests;

	if (group->instance_count == 0)
		return analysis_families(analysis, first, end);
	if (!group->counts_leaders)
		return group->instance_families[first];
	return families_find(group->instances + first, group->instances + end, true,
			     analysis->arena);
}

struct source analysis_instances(const struct analysis *analysis)
{
	struct source source = analysis->sum;

	if (analysis->tests->instance_count > 0) {
		source.functions = analysis->tests->instances;
		source.function_count = analysis->tests->instance_count;
	}
	return source;
}

/* The outline has only the word for the name of an operator. */
static struct span own_name(const struct source_text *text, const struct outline_function *function)
{
	if (!span_equal(function->name, SPAN("operator")))
		return function->name.size > 0 ? function->name : SPAN("a function");

	const size_t start = (size_t)(function->name.data - text->bytes.data);
	const struct span head =
		span_after(span_first(text->bytes, larger_of(function->body, start)), start);
	struct span rest = head;
	const struct span name = span_trim(span_cut(&rest, '('));

	return name.size > function->name.size ? name : SPAN("operator()");
}

struct span qualified_name(const struct source_text *text, const struct outline_function *function)
{
	const char *name = arena_copy(text->arena, own_name(text, function)).data;
	uint32_t depth = 0;

	for (const struct outline_scope *scope = function->scope;
	     scope && function->name.size > 0 && depth++ < DEEPEST_SCOPE; scope = scope->parent)
		if (scope->name.size > 0)
			name = arena_printf(text->arena, "%.*s::%s", SPAN_ARGS(scope->name), name);
	return span_of(name);
}

/* For a name that is newer than the demangler. It is empty if the text does not show one. */
static struct span name_in_text(struct analysis *analysis, uint32_t line)
{
	struct source_text *const text = source_file_text(&analysis->file);

	if (!text || line == 0 || line > text_line_count(text) || analysis_is_stale(analysis))
		return SPAN("");
	if (!analysis->file.language.may_be_c) {
		for (struct span code = text_code(text, line), token;
		     (token = take_token(&code)).size > 0;)
			if (span_equal(token, SPAN("fn")))
				return take_token(&code);
		return SPAN("");
	}

	const struct outline *const outline = text_outline(text);
	const struct outline_function *const function =
		&outline->functions[outline->lines[line].function];

	if (function->name.size == 0)
		return SPAN("");
	return line <= function->body_line
		       ? qualified_name(text, function)
		       : span_of(arena_printf(analysis->arena, "a lambda in %s",
					      qualified_name(text, function).data));
}

static struct span name_of(struct analysis *analysis, const struct family *family, bool is_short)
{
	const struct span symbol =
		demangle(function_symbol(family->first->function->name), analysis->arena);
	struct span name = is_mangled(symbol)
				   ? name_in_text(analysis, family->first->function->start_line)
				   : SPAN("");
	const bool is_folded =
		family->size > 1 || analysis->stamp.size > 0 || analysis->tests->instance_count > 0;
	struct buffer stem = { 0 };

	if (name.size > 0)
		return name;
	name = is_short ? symbol : demangle_for_people(symbol, analysis->arena);
	if (!is_short && name.size <= LONGEST_NAME &&
	    !(is_folded && memchr(name.data, '<', name.size)))
		return name;

	const bool is_instance =
		demangle_stem(family->first->function->name, analysis->arena, &stem);

	if (span_ends_with(buffer_span(&stem), SPAN(" const")))
		stem.size -= strlen(" const");
	if (stem.size > 0 && (is_short || (is_instance && is_folded)))
		name = arena_copy(analysis->arena, buffer_span(&stem));
	else if (stem.size > 0 && name.size > LONGEST_NAME)
		name = span_of(arena_printf(analysis->arena, "%s(...)", buffer_string(&stem)));
	buffer_free(&stem);
	return name;
}

struct span analysis_name_of(struct analysis *analysis, const struct family *family)
{
	return name_of(analysis, family, false);
}

struct span analysis_short_name_of(struct analysis *analysis, const struct family *family)
{
	return name_of(analysis, family, true);
}
