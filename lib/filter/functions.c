#include "filter/functions.h"

#include <inttypes.h>

#include "base/hash.h"
#include "base/number.h"
#include "base/table.h"
#include "cxx/demangle.h"
#include "cxx/families.h"

#define SHORT_NAME(function) SPAN_ARGS(span_first((function)->name, 100))

void functions_demangle(struct source *source, struct arena *arena)
{
	for (size_t i = 0; i < source->function_count; i++) {
		struct function *const function = &source->functions[i];

		function->name = demangle(function->name, arena);
		function->name_hash = hash_bytes(function->name);
	}
	source_sort_functions(source);
}

/* Returns a table of the functions by name. Where clang saw a constructor but did not emit it, it
 * records a later start than where it did. That is no sign of an edit. */
static struct table unite_namesakes(struct source *source, const struct source_group *group,
				    problem_list *problems)
{
	struct arena *const arena = group->arena;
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
		if (first->start_line != function.start_line &&
		    !(group->from_regions && function.count == 0))
			problems_add(problems, PROBLEM_FUNCTION_LINES, source->key.path.data,
				     first->start_line, "'%.*s' also starts on line %" PRIu32,
				     SHORT_NAME(first), function.start_line);
	}
	source->function_count = kept;
	return by_name;
}

/* A test macro starts several functions on one line, so ends that differ are no problem. */
static void agree_on_ends(struct source *source)
{
	for (size_t first = 0, end; first < source->function_count; first = end) {
		uint32_t largest = 0;

		end = source_end_of_aliases(source, first);
		for (size_t i = first; i < end; i++)
			largest = (uint32_t)larger_of(largest, source->functions[i].end_line);
		for (size_t i = first; i < end; i++)
			source->functions[i].end_line = largest;
	}
}

/* Moves each function of `source` to where the one of its name stands in `by_name`. */
static void follow(struct source *source, const struct table *by_name,
		   const struct source_group *group, problem_list *problems)
{
	for (size_t i = 0; i < source->function_count; i++) {
		struct function *const function = &source->functions[i];
		const struct function *const leader =
			table_find(by_name, function->name_hash, table_match_span, &function->name);

		function->start_line = leader->start_line;
		function->end_line = leader->end_line;
	}
	source_sort_functions(source);
	unite_namesakes(source, group, problems);
}

void functions_settle(struct source_group *group, bool whole, problem_list *problems)
{
	for (size_t i = 0; i < group->count; i++)
		agree_on_ends(&group->sources[i]);
	if (!whole)
		return;
	if (group->count == 1) {
		unite_namesakes(group->sources, group, problems);
		return;
	}

	struct source sum = group_sum(group);

	agree_on_ends(&sum);

	const struct table by_name = unite_namesakes(&sum, group, problems);

	for (size_t i = 0; i < group->count; i++)
		follow(&group->sources[i], &by_name, group, problems);
}

/* Gives each function of the group the name and end line of what `standing` has in the place that
 * it has in `sum`. */
static void adopt(struct source_group *group, const struct source *sum,
		  const struct function *standing)
{
	for (struct source *source = group->sources; source < group->sources + group->count;
	     source++) {
		for (size_t i = 0; i < source->function_count; i++) {
			struct function *const function = &source->functions[i];
			const struct function *const found =
				group->count == 1
					? function
					: bsearch(function, sum->functions, sum->function_count,
						  sizeof(*function), compare_functions);
			const uint64_t count = function->count;

			*function = standing[found - sum->functions];
			function->count = count;
		}
	}
}

static struct function *copy_functions(const struct source *source, struct arena *arena)
{
	struct function *const copy = arena_array(arena, struct function, source->function_count);

	for (size_t i = 0; i < source->function_count; i++)
		copy[i] = source->functions[i];
	return copy;
}

/* A lambda lies within another function, and so does not end it. */
static bool is_lambda(const struct function *function)
{
	return span_find_rare(function->name, SPAN("{lambda("), 0) ||
	       span_find_rare(function->name, SPAN(".lambda$"), 0);
}

static bool lacks_an_end(const struct source_group *group)
{
	for (size_t i = 0; i < group->count; i++)
		for (size_t k = 0; k < group->sources[i].function_count; k++)
			if (group->sources[i].functions[k].end_line == 0)
				return true;
	return false;
}

/* `functions` are those of `sum`, or a copy. */
static void derive_ends(const struct source *sum, struct function *functions)
{
	size_t before_next = sum->line_count; /* the lines before the next function */

	for (size_t end = sum->function_count, first; end > 0; end = first) {
		const uint32_t start = functions[end - 1].start_line;
		const uint32_t last = before_next > 0 ? sum->lines[before_next - 1].number : 0;
		bool all_lambdas = true;

		for (first = end; first > 0 && functions[first - 1].start_line == start; first--)
			all_lambdas = all_lambdas && is_lambda(&functions[first - 1]);
		if (all_lambdas)
			continue;
		for (size_t i = first; i < end; i++)
			if (functions[i].end_line == 0 && last >= start)
				functions[i].end_line = last;
		while (before_next > 0 && sum->lines[before_next - 1].number >= start)
			before_next--;
	}
}

void functions_derive_ends(struct source_group *group)
{
	if (!lacks_an_end(group))
		return;
	if (group->count == 1) {
		derive_ends(group->sources, group->sources->functions);
		return;
	}

	const struct source sum = group_sum(group);
	struct function *const derived = copy_functions(&sum, group->arena);

	derive_ends(&sum, derived);
	adopt(group, &sum, derived);
}

static const struct function *shortest_of(const struct family *family)
{
	const struct function *shortest = family->first->function;

	for (const struct family_member *member = family->first; member; member = member->next)
		if (member->function->name.size < shortest->name.size)
			shortest = member->function;
	return shortest;
}

void functions_unite_instances(struct source_group *group, problem_list *problems)
{
	const struct source sum = group_sum(group);
	struct function *const chosen = copy_functions(&sum, group->arena);
	struct function *const instances = copy_functions(&sum, group->arena);
	struct family_list *const families =
		arena_array(group->arena, struct family_list, sum.function_count);

	group->instances = instances;
	group->instance_count = sum.function_count;
	group->instance_families = families;
	for (size_t first = 0, end; first < sum.function_count; first = end) {
		end = source_end_of_aliases(&sum, first);
		families[first] =
			families_find(instances + first, instances + end, false, group->arena);
		for (const struct family *family = families[first].items;
		     family < families[first].items + families[first].count; family++) {
			const struct function *const shortest = shortest_of(family);

			for (const struct family_member *member = family->first; member;
			     member = member->next)
				chosen[member->function - instances] = *shortest;
		}
	}
	adopt(group, &sum, chosen);
	for (size_t i = 0; i < group->count; i++) {
		source_sort_functions(&group->sources[i]);
		unite_namesakes(&group->sources[i], group, problems);
	}
}
