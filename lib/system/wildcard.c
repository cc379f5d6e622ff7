#include "system/wildcard.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>

#include "base/file.h"

struct expansion {
	struct arena *arena;
	struct error *error;
	bool failed;
};

/* Records errno, unless it only means that there is nothing at `path` to match. */
static void note_failure(struct expansion *expansion, const char *path)
{
	if (errno == ENOENT || errno == ENOTDIR)
		return;
	error_set(expansion->error, ERROR_UNREADABLE, "cannot read %s: %s", path, strerror(errno));
	expansion->failed = true;
}

static const char *join(struct arena *arena, const char *directory, const char *name,
			const char *slash)
{
	char *const path = arena_alloc(arena, strlen(directory) + strlen(name) + strlen(slash) + 1);

	stpcpy(stpcpy(stpcpy(path, directory), name), slash);
	return path;
}

/* Appends the entries of `directory` that match `name`. `directory` is empty or ends in a slash. */
static void list_matches(struct expansion *expansion, const char *directory, const char *name,
			 const char *slash, string_list *matches)
{
	const char *const path = *directory ? directory : ".";
	DIR *const listing = opendir(path);

	while (listing) {
		errno = 0;

		const struct dirent *const entry = readdir(listing);

		if (!entry)
			break;
		if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
		    fnmatch(name, entry->d_name, FNM_PERIOD) == 0)
			*vector_push(matches) =
				join(expansion->arena, directory, entry->d_name, slash);
	}
	if (errno != 0)
		note_failure(expansion, path);
	if (listing)
		closedir(listing);
}

static int compare_paths(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool wildcard_is_pattern(const char *name)
{
	return strpbrk(name, "*?[") && !file_exists(name);
}

bool wildcard_expand(const char *pattern, string_list *matches, struct arena *arena,
		     struct error *error)
{
	struct expansion expansion = { arena, error, false };
	string_list paths = { 0 }; /* those that match the components so far */

	*vector_push(&paths) = "";
	for (struct span rest = span_of(pattern); rest.size > 0;) {
		const size_t before = rest.size;
		const struct span name = arena_copy(arena, span_cut(&rest, '/'));
		const char *const slash = name.size < before ? "/" : "";
		string_list longer = { 0 };

		for (size_t i = 0; i < paths.count; i++) {
			if (strpbrk(name.data, "*?[\\"))
				list_matches(&expansion, paths.items[i], name.data, slash, &longer);
			else
				*vector_push(&longer) =
					join(arena, paths.items[i], name.data, slash);
		}
		vector_free(&paths);
		paths = longer;
		vector_sort(&paths, compare_paths);
	}
	for (size_t i = 0; i < paths.count; i++) {
		struct stat status;

		if (lstat(paths.items[i], &status) == 0)
			*vector_push(matches) = paths.items[i];
		else
			note_failure(&expansion, paths.items[i]);
	}
	vector_free(&paths);
	return !expansion.failed;
}
