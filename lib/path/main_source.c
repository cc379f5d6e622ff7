#include "path/main_source.h"

#include "base/path.h"
#include "path/language.h"

static bool is_separator(char c)
{
	return c == '-' || c == '_' || c == '.';
}

bool is_named_after(struct span object, struct span name)
{
	struct span stem = path_name(name);

	if (usual_role_of(name) != ROLE_UNIT || stem.size <= path_extension(name).size + 1)
		return false;
	stem.size -= path_extension(name).size + 1;
	object = path_name(object);
	for (size_t at = 0; at + stem.size < object.size; at++)
		if ((at == 0 || is_separator(object.data[at - 1])) &&
		    object.data[at + stem.size] == '.' &&
		    span_starts_with(span_after(object, at), stem))
			return true;
	return false;
}

size_t main_source_of(struct span object, const struct span *names, size_t count)
{
	size_t first = count;

	for (size_t i = 0; i < count; i++) {
		if (is_named_after(object, names[i]))
			return i;
		if (first == count && usual_role_of(names[i]) == ROLE_UNIT)
			first = i;
	}
	return first;
}
