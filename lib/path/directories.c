#include "path/directories.h"

#include <fcntl.h>

#include "base/path.h"

void directories_add(directory_set *set, struct span path)
{
	for (size_t i = 0; i < set->count; i++)
		if (span_equal(set->items[i].path, path))
			return;

	struct known_directory *const directory = vector_push(set);

	directory->path = path;
	file_identify(AT_FDCWD, path.data, &directory->identity);
}

static bool has_member(const directory_set *set, struct span path, struct arena *scratch)
{
	struct file_identity identity;

	if (file_identify(AT_FDCWD, arena_copy(scratch, path).data, &identity) != FILE_DIRECTORY ||
	    identity.inode == 0)
		return false;
	for (size_t i = 0; i < set->count; i++)
		if (file_identity_match(&set->items[i].identity, &identity))
			return true;
	return false;
}

bool directories_hold(const directory_set *set, struct span path, struct span *rest,
		      struct arena *scratch)
{
	if (set->count == 0 || !path_is_full(path))
		return false;

	*rest = path;
	for (size_t i = 0; i < set->count; i++) {
		struct span below;

		if (path_below(path, set->items[i].path, &below) && below.size < rest->size)
			*rest = below;
	}
	if (rest->size < path.size || !path_is_absolute(path))
		return rest->size < path.size;
	for (struct span ancestor = path; ancestor.size > 1;) {
		ancestor = path_directory(ancestor);
		if (has_member(set, ancestor, scratch))
			return path_below(path, ancestor, rest);
	}
	return false;
}

bool directories_hold_ignoring_case(const directory_set *set, struct span path)
{
	for (size_t i = 0; i < set->count; i++) {
		const struct span directory = set->items[i].path;

		if (path.size > directory.size && path.data[directory.size] == '/' &&
		    span_compare_ignoring_case(span_first(path, directory.size), directory) == 0)
			return true;
	}
	return false;
}
