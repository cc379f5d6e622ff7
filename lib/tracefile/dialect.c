#include "tracefile/dialect.h"

#include <ctype.h>

const char *const dialect_names[DIALECTS + 1] = {
	[DIALECT_PORTABLE] = "portable",
	[DIALECT_2_0] = "2.0",
	[DIALECT_FULL] = "full",
};

struct span clean_test_name(struct span name, struct arena *arena)
{
	/* lcov --diff used to add this, and its readers still keep it. */
	const size_t kept = span_ends_with(name, SPAN(",diff")) ? strlen(",diff") : 0;
	char *const clean = (char *)arena_copy(arena, name).data;

	for (size_t i = 0; i < name.size - kept; i++)
		if (!isalnum((unsigned char)clean[i]))
			clean[i] = '_';
	return (struct span){ clean, name.size };
}
