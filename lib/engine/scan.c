#include "engine/scan.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <sys/stat.h>

#include "base/cursor.h"
#include "base/table.h"
#include "engine/pool/worker.h"

enum found_type { FOUND_FILE, FOUND_DIRECTORY, FOUND_LINK_TO_DIRECTORY };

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

static bool is_wanted(const struct scan_rules *rules, const char *name)
{
	const struct span text = span_of(name);

	if (rules->pattern)
		return fnmatch(rules->pattern, name, 0) == 0;

	for (const char *const *suffix = rules->suffixes; *suffix; suffix++)
		if (span_ends_with(text, span_of(*suffix)))
			return true;
	return false;
}

static unsigned char type_of(int directory, const struct dirent *entry)
{
	struct stat status;

	if (entry->d_type != DT_UNKNOWN ||
	    fstatat(directory, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
		return entry->d_type;
	return (unsigned char)IFTODT(status.st_mode);
}

/* Returns false if the entry is of no interest. */
static bool examine(const struct scan_rules *rules, int directory, const struct dirent *entry,
		    struct found_entry *found)
{
	const char *const name = entry->d_name;
	const unsigned char type = type_of(directory, entry);
	const bool descends =
		rules->recursive && (type == DT_DIR || (type == DT_LNK && rules->follow_links));
	const bool wanted = type != DT_DIR && is_wanted(rules, name);

	if ((!descends && !wanted) || strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
		return false;

	/* A file that cannot be examined is still listed, so that reading it reports why. */
	if (file_identify(directory, name, &found->entry.identity) == FILE_DIRECTORY ||
	    type == DT_DIR) {
		found->type = type == DT_LNK ? FOUND_LINK_TO_DIRECTORY : FOUND_DIRECTORY;
		return descends;
	}
	found->type = FOUND_FILE;
	if (wanted && rules->read_heads)
		file_read_head(directory, name, &found->entry);
	return wanted;
}

/* Returns false, with errno set, if the listing broke off. */
static bool list_entries(struct worker *worker, DIR *directory, struct span path,
			 struct cursor *task)
{
	const uint32_t root = cursor_u32(task);
	const uint32_t below = cursor_u32(task); /* 0 if this is the root */
	struct buffer *const name = &worker->scratch;
	struct scan_rules rules;

	memcpy(&rules, worker->shared.data, sizeof(rules));
	buffer_add(name, path);
	if (!span_ends_with(path, SPAN("/")))
		buffer_add_char(name, '/');

	for (const size_t prefix = name->size;;) {
		struct found_entry found;

		errno = 0;

		const struct dirent *const entry = readdir(directory);

		if (!entry)
			return errno == 0;
		memset(&found, 0, sizeof(found));
		found.entry.root = root;
		found.entry.below = below ? below : (uint32_t)prefix;
		if (!examine(&rules, dirfd(directory), entry, &found))
			continue;
		name->size = prefix;
		buffer_add(name, span_of(entry->d_name));
		worker_send(worker, SPAN_OF_OBJECT(found), buffer_span(name));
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
	found.entry.path = arena_copy(&walk->scan->arena, span_after(message, sizeof(found))).data;
	*vector_push(lists[found.type]) = found.entry;
	if (found.type == FOUND_FILE)
		walk->maybe_empty[found.entry.root] = false;
}

static void add_root(struct walk *walk, const char *path, uint32_t root,
		     const struct scan_rules *rules, problem_list *problems)
{
	struct file_entry entry = { .path = path, .root = root, .named = true };
	const enum file_type type = file_identify(AT_FDCWD, path, &entry.identity);

	if (type == FILE_MISSING) {
		problems_add(problems, PROBLEM_UNREADABLE, path, 0, "%s", strerror(errno));
	} else if (type == FILE_DIRECTORY) {
		*vector_push(&walk->directories) = entry;
		walk->maybe_empty[root] = true;
	} else if (is_wanted(rules, path)) {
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
