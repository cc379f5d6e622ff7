#include "engine/scan.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <sys/stat.h>

#include "base/cursor.h"
#include "base/read_fault.h"
#include "base/table.h"
#include "engine/pool/worker.h"

enum found_type { FOUND_FILE, FOUND_DIRECTORY, FOUND_LINK_TO_DIRECTORY, FOUND_NOTED };

/* A worker's message: this header, followed by the path. */
struct found_entry {
	struct file_entry entry;
	uint64_t type;
};

struct visit {
	struct file_identity identity;
	uint32_t root;
};

struct walk {
	struct scan *scan;
	struct table visited; /* struct visit */
	bool *maybe_empty;    /* by root: no file found yet, and no overlap with another root */
	file_list directories;
	file_list links;
};

/* One directory, in a worker. */
struct listing {
	struct scan_rules rules;
	int fd;
	struct buffer *path; /* of the current entry */
};

static bool has_suffix(const char *const *suffixes, const char *name)
{
	const struct span text = span_of(name);

	for (; suffixes && *suffixes; suffixes++)
		if (span_ends_with(text, span_of(*suffixes)))
			return true;
	return false;
}

static bool is_wanted(const struct scan_rules *rules, const char *name)
{
	return rules->pattern ? !has_suffix(rules->passed_over, name) &&
					fnmatch(rules->pattern, name, 0) == 0
			      : has_suffix(rules->suffixes, name);
}

static unsigned char type_of(const struct listing *listing, const struct dirent *entry)
{
	struct stat status;

	if (entry->d_type != DT_UNKNOWN)
		return entry->d_type;
	if (fstatat(listing->fd, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0)
		return (unsigned char)IFTODT(status.st_mode);

	/* It may be a directory full of data. */
	if (errno != ENOENT)
		read_fault_add(buffer_string(listing->path), strerror(errno));
	return DT_UNKNOWN;
}

/* Returns false if the entry is of no interest. */
static bool examine(const struct listing *listing, const struct dirent *entry,
		    struct found_entry *found)
{
	const struct scan_rules *const rules = &listing->rules;
	const char *const name = entry->d_name;
	const unsigned char type = type_of(listing, entry);
	const bool descends =
		rules->recursive && (type == DT_DIR || (type == DT_LNK && rules->follow_links));
	const bool wanted = type != DT_DIR && is_wanted(rules, name);

	if (!wanted && type != DT_DIR && has_suffix(rules->noted, name)) {
		found->type = FOUND_NOTED;
		return true;
	}
	if (!descends && !wanted)
		return false;

	const enum file_type target = file_examine(listing->fd, name, &found->entry);

	if (target == FILE_MISSING)
		read_fault_note(buffer_string(listing->path));
	if (target == FILE_DIRECTORY || type == DT_DIR) {
		found->type = type == DT_LNK ? FOUND_LINK_TO_DIRECTORY : FOUND_DIRECTORY;
		return descends;
	}

	/* A file that cannot be examined is still listed, so that reading it reports why. */
	found->type = FOUND_FILE;
	if (wanted && rules->read_heads && !file_read_head(listing->fd, name, &found->entry))
		read_fault_note(buffer_string(listing->path));
	return wanted && (!rules->keeps || rules->keeps(listing->fd, name, &found->entry));
}

/* Returns false, with errno set, if the listing broke off. */
static bool list_entries(struct worker *worker, DIR *directory, struct span path,
			 struct cursor *task)
{
	const uint32_t root = cursor_u32(task);
	const uint32_t below = cursor_u32(task); /* 0 if this is the root */
	struct listing listing = { .fd = dirfd(directory), .path = &worker->scratch };

	memcpy(&listing.rules, worker->shared.data, sizeof(listing.rules));
	buffer_add(listing.path, path);
	if (!span_ends_with(path, SPAN("/")))
		buffer_add_char(listing.path, '/');

	for (const size_t prefix = listing.path->size;;) {
		struct found_entry found;

		errno = 0;

		const struct dirent *const entry = readdir(directory);

		if (!entry)
			return errno == 0;
		if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0)
			continue;
		memset(&found, 0, sizeof(found));
		found.entry.root = root;
		found.entry.below = below ? below : (uint32_t)prefix;
		listing.path->size = prefix;
		buffer_add(listing.path, span_of(entry->d_name));
		if (examine(&listing, entry, &found))
			worker_send(worker, SPAN_OF_OBJECT(found), buffer_span(listing.path));
	}
}

static bool read_directory(struct worker *worker, void *context, struct span task,
			   struct error *error)
{
	struct cursor cursor = cursor_over(task);
	const char *const path = cursor_string(&cursor);
	DIR *const directory = opendir(path);

	(void)context;
	(void)error;
	if (!directory || !list_entries(worker, directory, span_of(path), &cursor))
		problems_add(&worker->problems, PROBLEM_UNREADABLE, path, 0, "%s", strerror(errno));
	if (directory)
		closedir(directory);
	return true;
}

static void receive_found(void *receiver, struct span message)
{
	struct walk *const walk = receiver;
	file_list *const lists[] = {
		[FOUND_FILE] = &walk->scan->files,
		[FOUND_DIRECTORY] = &walk->directories,
		[FOUND_LINK_TO_DIRECTORY] = &walk->links,
	};
	struct found_entry found;

	memcpy(&found, message.data, sizeof(found));
	if (found.type == FOUND_NOTED) {
		walk->scan->noted++;
		return;
	}
	found.entry.path = arena_copy(&walk->scan->arena, span_after(message, sizeof(found))).data;
	*vector_push(lists[found.type]) = found.entry;
	if (found.type == FOUND_FILE)
		walk->maybe_empty[found.entry.root] = false;
}

static void add_root(struct walk *walk, const char *path, uint32_t root,
		     const struct scan_rules *rules, problem_list *problems)
{
	struct file_entry entry = { .path = path, .root = root, .named = true };
	const enum file_type type = file_examine(AT_FDCWD, path, &entry);

	if (type == FILE_MISSING) {
		problems_add(problems, PROBLEM_UNREADABLE, path, 0, "%s", strerror(errno));
	} else if (type == FILE_DIRECTORY) {
		*vector_push(&walk->directories) = entry;
		walk->maybe_empty[root] = true;
	} else if (is_wanted(rules, path) || rules->passed_over) {
		if (rules->read_heads)
			file_read_head(AT_FDCWD, path, &entry);
		*vector_push(&walk->scan->files) = entry;
	} else {
		problems_add(problems, PROBLEM_UNREADABLE, path, 0,
			     "neither a directory nor a file of coverage data");
	}
}

static bool first_visit(struct walk *walk, const struct file_entry *directory)
{
	const struct file_identity *const identity = &directory->identity;
	struct arena *const arena = &walk->scan->arena;

	if (identity->inode == 0)
		return true;

	void **const place = table_enter(&walk->visited, arena, file_identity_hash(identity),
					 file_identity_match, identity);
	struct visit *visit = *place;

	if (visit) {
		if (visit->root != directory->root)
			walk->maybe_empty[directory->root] = false;
		return false;
	}
	visit = *place = arena_array(arena, struct visit, 1);
	*visit = (struct visit){ *identity, directory->root };
	return true;
}

static int compare_paths(const void *left, const void *right)
{
	return strcmp(((const struct file_entry *)left)->path,
		      ((const struct file_entry *)right)->path);
}

/* Makes a task of each pending directory. Symlinks wait until no real directory is left. */
static void make_tasks(struct walk *walk, struct task_list *tasks)
{
	file_list *const level = walk->directories.count > 0 ? &walk->directories : &walk->links;

	vector_sort(level, compare_paths);
	for (size_t i = 0; i < level->count; i++) {
		const struct file_entry *const directory = &level->items[i];

		if (!first_visit(walk, directory))
			continue;
		if (level == &walk->links)
			*vector_push(&walk->scan->links) = directory->path;
		buffer_add_string(&tasks->descriptions, directory->path);
		buffer_add_object(&tasks->descriptions, directory->root);
		buffer_add_object(&tasks->descriptions, directory->below);
		tasks_end(tasks, 0);
	}
	level->count = 0;
}

bool scan_run(struct scan *scan, struct pool *pool, const string_list *roots,
	      const struct scan_rules *rules, struct error *error)
{
	struct walk walk = { .scan = scan, .maybe_empty = memory_new(roots->count, sizeof(bool)) };
	const struct pass pass = {
		.job = { .run = read_directory, .step = STEP_SCAN },
		.shared = SPAN_OF_OBJECT(*rules),
		.activity = "scanning",
		.noun = "directories",
		.tasks_are_files = true,
		.receive = receive_found,
		.receiver = &walk,
	};
	bool ok = true;

	for (uint32_t i = 0; i < roots->count; i++)
		add_root(&walk, roots->items[i], i, rules, pool_options(pool)->problems);
	while (ok && walk.directories.count + walk.links.count > 0) {
		struct task_list tasks = { 0 };

		make_tasks(&walk, &tasks);
		ok = pool_run(pool, &pass, &tasks, error);
		tasks_free(&tasks);
	}
	vector_sort(&scan->files, compare_paths);
	for (size_t i = 0; i < roots->count; i++)
		if (walk.maybe_empty[i])
			*vector_push(&scan->empty_roots) = roots->items[i];
	memory_free(walk.maybe_empty);
	vector_free(&walk.directories);
	vector_free(&walk.links);
	return ok;
}

void scan_free(struct scan *scan)
{
	vector_free(&scan->files);
	vector_free(&scan->links);
	vector_free(&scan->empty_roots);
	arena_free(&scan->arena);
}
