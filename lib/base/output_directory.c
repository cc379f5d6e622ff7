#include "base/output_directory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/cleanup.h"
#include "base/file.h"
#include "base/table.h"

/* Each line is the size of a file, a space and its name. */
#define MANIFEST ".covfold-files"
#define STAGING_PREFIX ".covfold-new."

struct output_directory {
	const char *path;
	struct buffer staging_path;
	size_t created; /* the length of the first part of the path that we created, or 0 */
	int target;
	int staging; /* locked for as long as the run lives */
	bool is_prepared;
	const char *const *marks;
};

static int open_below(int parent, const char *name)
{
	return openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

/* Removes the staging directories of runs that were killed. */
static void remove_abandoned(const struct output_directory *directory)
{
	DIR *const entries = opendir(directory->path);
	struct buffer path = { 0 };

	for (const struct dirent *entry; entries && (entry = readdir(entries));) {
		if (!span_starts_with(span_of(entry->d_name), SPAN(STAGING_PREFIX)))
			continue;

		const int fd = open_below(directory->target, entry->d_name);

		path.size = 0;
		buffer_printf(&path, "%s/%s", directory->path, entry->d_name);
		if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) == 0)
			cleanup_remove_tree(buffer_string(&path));
		if (fd >= 0)
			close(fd);
	}
	if (entries)
		closedir(entries);
	buffer_free(&path);
}

static bool open_staging(struct output_directory *directory)
{
	buffer_printf(&directory->staging_path, "%s/" STAGING_PREFIX "XXXXXX", directory->path);
	if (!file_make_parents(AT_FDCWD, buffer_string(&directory->staging_path),
			       &directory->created))
		return false;
	directory->target = open(directory->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (directory->target < 0)
		return false;

	/* Runs take turns here and in the commit. On a file system without locks, they do not. */
	(void)flock(directory->target, LOCK_EX);
	remove_abandoned(directory);
	if (!mkdtemp(directory->staging_path.data))
		return false;
	directory->staging = open_below(AT_FDCWD, directory->staging_path.data);
	if (directory->staging < 0)
		return false;
	cleanup_add(directory->staging_path.data);
	(void)flock(directory->staging, LOCK_EX);
	(void)flock(directory->target, LOCK_UN);
	return true;
}

struct output_directory *output_directory_open(const char *path, const char *const *marks,
					       struct error *error)
{
	struct output_directory *const directory = memory_new(1, sizeof(*directory));

	*directory = (struct output_directory){
		.path = path, .target = -1, .staging = -1, .marks = marks
	};
	if (open_staging(directory))
		return directory;
	error_set_system(error, "cannot write %s", path);
	output_directory_close(directory);
	return NULL;
}

static bool cannot_write(const struct output_directory *directory, const char *name,
			 struct error *error)
{
	return fail_system(error, "cannot write %s/%s", directory->path, name);
}

bool output_directory_write(const struct output_directory *directory, const char *name,
			    struct span bytes, struct error *error)
{
	const int flags = O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC;
	int fd = openat(directory->staging, name, flags, 0666);

	if (fd < 0 && errno == ENOENT &&
	    file_make_parents(directory->staging, name, &(size_t){ 0 }))
		fd = openat(directory->staging, name, flags, 0666);
	if (fd < 0)
		return cannot_write(directory, name, error);

	const bool is_written = file_write_at(fd, bytes, 0) || cannot_write(directory, name, error);

	return (close(fd) == 0 || cannot_write(directory, name, error)) && is_written;
}

/* A walk over the new files, beside the old ones. After a failure, `name` is the file at fault. */
struct walk {
	struct buffer name;
	FILE *manifest;
	const struct table *listed; /* the lines of the old manifest */
	const char *const *marks;
	bool met_foreign_file;
};

/* `from` holds the entry, and `to` is the same directory in the target, or -1 if there is none. */
typedef bool visitor(struct walk *walk, int from, int to, const char *entry);

/* Lists an open directory, in order. Fails with errno set. */
static bool list_names(int directory, string_list *names, struct arena *arena)
{
	const int own = openat(directory, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	DIR *const listing = own < 0 ? NULL : fdopendir(own);
	const struct dirent *entry;

	if (!listing)
		return false;
	while (errno = 0, (entry = readdir(listing)))
		if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
			*vector_push(names) = arena_copy(arena, span_of(entry->d_name)).data;

	const int cause = errno;

	closedir(listing);
	vector_sort(names, compare_strings);
	errno = cause;
	return cause == 0;
}

/* Visits the entries of the subdirectory `name`, in order. */
static bool walk_below(struct walk *walk, int from, int to, const char *name, visitor *visit)
{
	struct arena arena = { 0 };
	string_list entries = { 0 };
	const size_t start = walk->name.size;
	const int new = open_below(from, name);
	const int old = to < 0 ? -1 : open_below(to, name);
	bool ok = new >= 0 && (to < 0 || old >= 0 || errno == ENOENT) &&
		  list_names(new, &entries, &arena);

	for (size_t i = 0; ok && i < entries.count; i++) {
		walk->name.size = start;
		buffer_printf(&walk->name, "%s%s", start ? "/" : "", entries.items[i]);
		ok = visit(walk, new, old, entries.items[i]);
	}
	vector_free(&entries);
	arena_free(&arena);
	if (new >= 0)
		close(new);
	if (old >= 0)
		close(old);
	return ok;
}

/* Returns NULL on failure. */
static FILE *open_manifest(int directory, int flags, const char *mode)
{
	const int fd = openat(directory, MANIFEST, flags | O_NOFOLLOW | O_CLOEXEC, 0666);

	return fd < 0 ? NULL : fdopen(fd, mode);
}

static void read_manifest(int directory, struct table *listed, struct arena *arena)
{
	FILE *const manifest = open_manifest(directory, O_RDONLY | O_NONBLOCK, "r");
	char line[PATH_MAX];

	while (manifest && fgets(line, sizeof(line), manifest))
		table_intern(listed, arena, ((struct span){ line, strcspn(line, "\r\n") }),
			     struct span);
	if (manifest)
		fclose(manifest);
}

static bool is_replaceable(struct walk *walk, int to, const char *entry, const struct stat *old)
{
	enum { HEAD_SIZE = 2048 };
	struct buffer text = { 0 };

	buffer_printf(&text, "%lld %s", (long long)old->st_size, buffer_string(&walk->name));

	bool is_own = !S_ISREG(old->st_mode) || old->st_size == 0 || strcmp(entry, MANIFEST) == 0 ||
		      table_find_span(walk->listed, buffer_span(&text));
	const int fd = is_own ? -1 : openat(to, entry, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);

	text.size = 0;
	if (fd >= 0) {
		file_read_some(fd, &text, HEAD_SIZE);
		close(fd);
	}
	for (const char *const *mark = walk->marks; !is_own && mark && *mark; mark++)
		is_own = strcmp(entry, *mark) == 0 || span_find(buffer_span(&text), span_of(*mark));
	buffer_free(&text);
	return is_own;
}

static bool check_and_list(struct walk *walk, int from, int to, const char *entry)
{
	struct stat new;
	struct stat old;

	if (fstatat(from, entry, &new, AT_SYMLINK_NOFOLLOW) != 0)
		return false;
	if (S_ISDIR(new.st_mode))
		return walk_below(walk, from, to, entry, check_and_list);
	if (to >= 0 && faccessat(to, ".", W_OK, AT_EACCESS) != 0)
		return false;
	if (to >= 0 && fstatat(to, entry, &old, AT_SYMLINK_NOFOLLOW) == 0) {
		walk->met_foreign_file = !is_replaceable(walk, to, entry, &old);
		errno = EISDIR;
		if (walk->met_foreign_file || S_ISDIR(old.st_mode))
			return false;
	}
	return strcmp(buffer_string(&walk->name), MANIFEST) == 0 ||
	       fprintf(walk->manifest, "%lld %s\n", (long long)new.st_size, walk->name.data) > 0;
}

bool output_directory_prepare(struct output_directory *directory, struct error *error)
{
	struct table listed = { 0 };
	struct arena arena = { 0 };
	struct walk walk = { .manifest = open_manifest(directory->staging,
						       O_WRONLY | O_CREAT | O_TRUNC, "w"),
			     &listed,
			     directory->marks };

	if (!walk.manifest)
		return cannot_write(directory, MANIFEST, error);
	read_manifest(directory->target, &listed, &arena);

	const bool is_listed =
		walk_below(&walk, directory->staging, directory->target, ".", check_and_list) ||
		cannot_write(directory, buffer_string(&walk.name), error);

	if (walk.met_foreign_file)
		error_set(
			error, ERROR_USAGE,
			"%s/%s is in the way, and no report wrote it; move it, or name another directory",
			directory->path, buffer_string(&walk.name));
	buffer_free(&walk.name);
	arena_free(&arena);
	directory->is_prepared =
		(fclose(walk.manifest) == 0 || cannot_write(directory, MANIFEST, error)) &&
		is_listed;
	return directory->is_prepared;
}

/* Removes the file, unless its size shows that someone else has written it since; and then each
 * directory that this leaves empty. */
// NOLINTNEXTLINE(misc-no-recursion): once for each slash in a name of at most PATH_MAX
static void remove_old_file(int parent, char *name, long long size)
{
	char *const slash = strchr(name, '/');
	struct stat status;

	if (!slash) {
		if (fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
		    S_ISREG(status.st_mode) && status.st_size == size)
			unlinkat(parent, name, 0);
		return;
	}
	*slash = '\0';

	const int below = strcmp(name, "..") == 0 ? -1 : open_below(parent, name);

	if (below < 0)
		return;
	remove_old_file(below, slash + 1, size);
	close(below);
	unlinkat(parent, name, AT_REMOVEDIR);
}

static void remove_stale_files(const struct output_directory *directory)
{
	FILE *const manifest = open_manifest(directory->target, O_RDONLY | O_NONBLOCK, "r");
	char line[PATH_MAX];

	while (manifest && fgets(line, sizeof(line), manifest)) {
		char *rest;
		const long long size = strtoll(line, &rest, 10);

		rest[strcspn(rest, "\r\n")] = '\0';
		if (*rest == ' ' && faccessat(directory->staging, rest + 1, F_OK, 0) != 0 &&
		    errno == ENOENT)
			remove_old_file(directory->target, rest + 1, size);
	}
	if (manifest)
		fclose(manifest);
}

/* A directory that the target lacks moves in one step. */
static bool move_into_place(struct walk *walk, int from, int to, const char *entry)
{
	struct stat old;

	if (fstatat(to, entry, &old, AT_SYMLINK_NOFOLLOW) != 0)
		return renameat(from, entry, to, entry) == 0;
	if (S_ISDIR(old.st_mode))
		return walk_below(walk, from, to, entry, move_into_place);

#ifdef HAVE_RENAMEAT2
	/* A rename over a file would make ext4 write the new one to the disk at once. */
	if (renameat2(from, entry, to, entry, RENAME_EXCHANGE) == 0)
		return true;
#endif
	return renameat(from, entry, to, entry) == 0;
}

bool output_directory_commit(struct output_directory *directory, struct error *error)
{
	struct walk walk = { 0 };

	if (!directory->is_prepared && !output_directory_prepare(directory, error))
		return false;
	(void)flock(directory->target, LOCK_EX);
	remove_stale_files(directory);

	const bool ok =
		walk_below(&walk, directory->staging, directory->target, ".", move_into_place) ||
		cannot_write(directory, buffer_string(&walk.name), error);

	(void)flock(directory->target, LOCK_UN);
	buffer_free(&walk.name);
	return ok;
}

void output_directory_close(struct output_directory *directory)
{
	if (!directory)
		return;

	char *const path = directory->staging_path.data;

	if (directory->staging >= 0) {
		cleanup_remove_tree(path);
		cleanup_forget(path);
		close(directory->staging);
	}
	if (directory->target >= 0)
		close(directory->target);

	/* The directories that we created go too, if they are empty. */
	for (size_t size = strlen(directory->path);
	     directory->created && size >= directory->created; size--) {
		if (path[size] == '/') {
			path[size] = '\0';
			rmdir(path);
		}
	}
	buffer_free(&directory->staging_path);
	memory_free(directory);
}
