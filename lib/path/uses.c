#include "path/uses.h"

static size_t flags_size(const string_list *values)
{
	return (values->count + 1) * sizeof(atomic_bool);
}

struct uses uses_new(const char *option, const string_list *values)
{
	return (struct uses){ option, values, memory_map_shared(flags_size(values)) };
}

void uses_free(struct uses *uses)
{
	if (uses->used)
		memory_unmap(uses->used, flags_size(uses->values));
}

void uses_report(const struct uses *uses, const char *what, problem_list *problems)
{

	for (size_t i = 0; i < uses->values->count; i++)
		if (!atomic_load(&uses->used[i]))
			problems_add(problems, PROBLEM_UNUSED, "", 0,
				     "%s '%s' is unused: it matched no %s", uses->option,
				     uses->values->items[i], what);
}
