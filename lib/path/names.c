#include "path/names.h"

#include "base/path.h"

struct span name_in_project(const struct places *places, struct span path)
{
	path_below(path, places_project(places), &path);
	return path;
}

struct span name_in_repository(const struct places *places, struct span prefix, struct span path,
			       struct arena *arena)
{
	struct span full = places->root.size ? path_resolve(arena, places->root, path) : path;

	if (prefix.size > 0 && span_skip(&full, prefix))
		return full;
	path_below(full, places->checkout, &path);
	return path;
}

struct span places_fold_case(const struct places *places, struct span path, struct arena *arena)
{
	if (!places->ignore_case)
		return path;
	path = arena_copy(arena, path);
	for (size_t i = 0; i < path.size; i++)
		((char *)path.data)[i] = to_lower(path.data[i]);
	return path;
}
