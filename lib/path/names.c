#include "path/names.h"

#include "base/file.h"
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
	return places->ignore_case ? arena_lower_case(arena, path) : path;
}

struct span name_from_here(const struct places *places, struct span path, const char *location,
			   struct arena *arena)
{
	const struct span full = path_resolve(arena, places->working_directory, span_of(location));
	struct span above = places->working_directory;
	const char *way_up = "";
	struct span rest;

	if (path_is_full(path) || (path_below(full, above, &rest) && span_equal(rest, path)) ||
	    !file_exists(location))
		return path;
	for (; !path_below(full, above, &rest); above = path_directory(above)) {
		if (!path_below(above, places_project(places), &rest) &&
		    !path_below(above, places->checkout, &rest))
			return full;
		way_up = arena_printf(arena, "%s../", way_up);
	}
	return span_of(arena_printf(arena, "%s%.*s", way_up, SPAN_ARGS(rest)));
}
