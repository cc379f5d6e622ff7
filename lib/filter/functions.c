#include "filter/functions.h"

#include <inttypes.h>

#include "base/hash.h"
#include "base/number.h"
#include "base/table.h"

#define SHORT_NAME(function) SPAN_ARGS(span_first((function)->name, 100))

#ifdef HAVE_CXA_DEMANGLE

/* From the C++ ABI, which declares it only for C++. */
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
char *__cxa_demangle(const char *mangled, char *buffer, size_t *size, int *status);

bool functions_can_demangle(void)
{
	return true;
}

/* NULL if `name` cannot be demangled. */
static char *demangle(const char *name)
{
	int status;
	char *const result = __cxa_demangle(name, NULL, NULL, &status);

	if (status == -1)
		memory_exhausted();
	return result;
}

#else

bool functions_can_demangle(void)
{
	return false;
}

static char *demangle(const char *name)
{
	(void)name;
	return NULL;
}

#endif

void functions_demangle(struct source *source, struct arena *arena)
{
	for (size_t i = 0; i < source->function_count; i++) {
		struct function *const function = &source->functions[i];

		/* The demangler would take other names for types, and turn f into float. */
		if (!span_starts_with(function->name, SPAN("_Z")))
			continue;

		char *const name = demangle(arena_copy(arena, function->name).data);

		if (name) {
			function->name = arena_copy(arena, span_of(name));
			function->name_hash = hash_bytes(function->name);
		}
		free(name);
	}
	source_sort_functions(source);
}

/* Gives the functions by name. */
static struct table unite_namesakes(struct source *source, struct arena *arena,
				    problem_list *problems)
{
	struct table by_name = { 0 };
	size_t kept = 0;

	table_reserve(&by_name, arena, source->function_count);
	for (size_t i = 0; i < source->function_count; i++) {
		const struct function function = source->functions[i];
		void **const place = table_enter(&by_name, arena, function.name_hash,
						 table_match_span, &function.name);
		struct function *const first = *place;

		if (!first) {
			source->functions[kept] = function;
			*place = &source->functions[kept++];
			continue;
		}
		first->count = add_saturating(first->count, function.count);
		if (first->start_line != function.start_line)
			problems_add(problems, PROBLEM_FUNCTION_LINES, source->key.path.data,
				     first->start_line, "'%.*s' also starts on line %" PRIu32,
				     SHORT_NAME(first), function.start_line);
	}
	source->function_count = kept;
	return by_name;
}

static void agree_on_ends(struct source *source, problem_list *problems)
{
	for (size_t first = 0, end; first < source->function_count; first = end) {
		uint32_t smallest = UINT32_MAX;
		uint32_t largest = 0;

		end = source_end_of_aliases(source, first);
		for (size_t i = first; i < end; i++) {
			const uint32_t line = source->functions[i].end_line;

			if (line != 0 && line < smallest)
				smallest = line;
			if (line > largest)
				largest = line;
		}
		for (size_t i = first; i < end; i++)
			source->functions[i].end_line = largest;
		if (smallest < largest)
			problems_add(problems, PROBLEM_FUNCTION_LINES, source->key.path.data,
				     source->functions[first].start_line,
				     "functions that start here have the end lines %" PRIu32
				     " and %" PRIu32,
				     smallest, largest);
	}
}

/* Moves each function of `source` to where the one of its name stands in `by_name`. */
static void follow(struct source *source, const struct table *by_name, struct arena *arena,
		   problem_list *problems)
{
	for (size_t i = 0; i < source->function_count; i++) {
		struct function *const function = &source->functions[i];
		const struct function *const leader =
			table_find(by_name, function->name_hash, table_match_span, &function->name);

		function->start_line = leader->start_line;
		function->end_line = leader->end_line;
	}
	source_sort_functions(source);
	unite_namesakes(source, arena, problems);
}

void functions_settle(struct source_group *group, bool whole, problem_list *problems)
{
	for (size_t i = 0; i < group->count; i++)
		agree_on_ends(&group->sources[i], problems);
	if (!whole)
		return;
	if (group->count == 1) {
		unite_namesakes(group->sources, group->arena, problems);
		return;
	}

	struct source sum = group_sum(group);

	agree_on_ends(&sum, problems);

	const struct table by_name = unite_namesakes(&sum, group->arena, problems);

	for (size_t i = 0; i < group->count; i++)
		follow(&group->sources[i], &by_name, group->arena, problems);
}
