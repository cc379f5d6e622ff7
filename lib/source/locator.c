#include "source/locator.h"

#include <limits.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/path.h"
#include "base/table.h"
#include "source/directories.h"

/* How many of an object's names have a say in where it was compiled. */
enum { GUESS_SAMPLE = 16 };

/* All that the meaning of a relative name depends on. Each is interned, or empty. */
struct scope {
	struct span compiled_in; /* as recorded, if that is a real absolute path */
	struct span build;       /* the build directory that holds the notes */
	struct span guessed;     /* from where the sources are found to lie */
	size_t through_proc;     /* 1 if relative names begin at PROC_CWD; it has no padding */
};

/* The value under some bytes. */
struct memo {
	struct span key;
	struct span value;
};

/* All that the locator has worked out, and could work out again. */
struct cache {
	struct arena arena;
	struct table texts;    /* interned spans */
	struct table existing; /* by path; the value is empty if it does not exist */
	struct table paths;    /* struct known_path */
	struct table renamed;  /* struct memo */
};

struct locator {
	const struct path_rules *rules;
	struct span working_directory;
	struct span base; /* empty if none was given */
	span_list build_directories;
	span_list source_directories;
	bool no_external;
	bool resolve_links;
	directory_set internal;

	struct arena arena;   /* for the above */
	struct arena scratch; /* for one call */
	struct cache cache;
};

struct known_path {
	const void *scope; /* interned; NULL for an absolute name */
	struct span name;
	struct span path;
};

static struct span absolute(struct locator *locator, const char *path)
{
	return path_resolve(&locator->arena, locator->working_directory, span_of(path));
}

void locator_add_internal(struct locator *locator, const char *directory)
{
	if (locator->no_external)
		directories_add(&locator->internal, absolute(locator, directory));
}

static void add_directories(struct locator *locator, const string_list *given, span_list *list)
{
	for (size_t i = 0; i < given->count; i++) {
		*vector_push(list) = absolute(locator, given->items[i]);
		locator_add_internal(locator, given->items[i]);
	}
}

struct locator *locator_new(const struct locator_options *options, const struct path_rules *rules,
			    struct span working_directory)
{
	struct locator *const locator = memory_new(1, sizeof(*locator));

	locator->rules = rules;
	locator->working_directory = arena_copy(&locator->arena, working_directory);
	locator->no_external = options->no_external;
	locator->resolve_links = options->resolve_links;
	if (options->base_directory) {
		locator->base = absolute(locator, options->base_directory);
		locator_add_internal(locator, options->base_directory);
	}
	add_directories(locator, &options->build_directories, &locator->build_directories);
	add_directories(locator, &options->source_directories, &locator->source_directories);
	return locator;
}

void locator_forget(struct locator *locator)
{
	arena_free(&locator->cache.arena);
	arena_free(&locator->scratch);
	locator->cache = (struct cache){ 0 };
}

static void begin_call(struct locator *locator)
{
	if (locator->cache.arena.mapped > memory_left() / 2)
		locator_forget(locator);
	arena_reset(&locator->scratch);
}

void locator_free(struct locator *locator)
{
	if (!locator)
		return;
	vector_free(&locator->build_directories);
	vector_free(&locator->source_directories);
	vector_free(&locator->internal);
	locator_forget(locator);
	arena_free(&locator->arena);
	memory_free(locator);
}

/* Gives the memo under `key`; *is_new says whether its value is still to be set. */
static struct memo *enter_memo(struct locator *locator, struct table *table, struct span key,
			       bool *is_new)
{
	void **const place =
		table_enter(table, &locator->cache.arena, hash_bytes(key), table_match_span, &key);

	*is_new = !*place;
	if (*is_new) {
		struct memo *const memo = arena_zeroed(&locator->cache.arena, struct memo, 1);

		memo->key = arena_copy(&locator->cache.arena, key);
		*place = memo;
	}
	return *place;
}

static struct span intern(struct locator *locator, struct span text)
{
	bool is_new;

	return enter_memo(locator, &locator->cache.texts, text, &is_new)->key;
}

static bool exists(struct locator *locator, struct span path)
{
	bool is_new;
	struct memo *const memo = enter_memo(locator, &locator->cache.existing, path, &is_new);

	if (is_new && file_exists(memo->key.data))
		memo->value = memo->key;
	return memo->value.size > 0;
}

/* Whether `path` is PROC_CWD or below it. If so, *rest is the way from there. */
static bool begins_at_proc(struct span path, struct span *rest)
{
	*rest = SPAN(".");
	return span_equal(path, PROC_CWD) || path_below(path, PROC_CWD, rest);
}

/* The way from the compile directory to the source; empty for an ordinary absolute name. */
static struct span relative_part(struct span name)
{
	struct span rest;

	if (!path_is_absolute(name))
		return name;
	return begins_at_proc(name, &rest) ? rest : SPAN("");
}

static size_t count_found(struct locator *locator, struct span directory, const struct span *sample,
			  size_t count)
{
	size_t found = 0;

	for (size_t i = 0; i < count; i++)
		found += exists(locator, path_resolve(&locator->scratch, directory, sample[i]));
	return found;
}

/* The nearest directory at or above the notes from which most of the names lead to a file.
 * Failing that, the working directory if any do from there, or else nothing. */
static struct span guess_directory(struct locator *locator, struct span notes,
				   const struct span *names, size_t count)
{
	struct span sample[GUESS_SAMPLE];
	struct span best = SPAN("");
	size_t sample_size = 0;
	size_t most = 0;

	for (size_t i = 0; i < count && sample_size < GUESS_SAMPLE; i++) {
		sample[sample_size] = relative_part(names[i]);
		sample_size += sample[sample_size].size > 0;
	}
	for (struct span directory = notes; directory.size > 1 && most < sample_size;) {
		directory = path_directory(directory);

		const size_t found = count_found(locator, directory, sample, sample_size);

		if (found > most) {
			most = found;
			best = directory;
		}
	}
	if (most == 0 && count_found(locator, locator->working_directory, sample, sample_size) > 0)
		return locator->working_directory;
	return best;
}

/* The kernel's notes are links into the tree that it was built in. */
static struct span real_place_of(struct locator *locator, const char *notes)
{
	char target[PATH_MAX];

	if (readlink(notes, target, 1) > 0 && realpath(notes, target))
		return arena_copy(&locator->scratch, span_of(target));
	return path_resolve(&locator->scratch, locator->working_directory, span_of(notes));
}

static bool any_begins_at_proc(const struct span *names, size_t count)
{
	struct span rest;

	for (size_t i = 0; i < count; i++)
		if (begins_at_proc(names[i], &rest))
			return true;
	return false;
}

static struct scope scope_of(struct locator *locator, const char *notes, struct span directory,
			     const struct span *names, size_t count)
{
	struct scope scope = { 0 };
	struct span rest;

	if (locator->base.size && !begins_at_proc(locator->base, &rest))
		directory = locator->base;
	scope.through_proc =
		begins_at_proc(directory, &rest) || begins_at_proc(locator->base, &rest);
	if (path_is_absolute(directory) && !begins_at_proc(directory, &rest))
		scope.compiled_in = intern(locator, directory);
	if (scope.compiled_in.size && !scope.through_proc && !any_begins_at_proc(names, count))
		return scope;

	const struct span place = real_place_of(locator, notes);
	struct span guessed = guess_directory(locator, place, names, count);

	for (size_t i = 0; i < locator->build_directories.count && !scope.build.size; i++)
		if (path_below(place, locator->build_directories.items[i], &rest))
			scope.build = locator->build_directories.items[i];
	if (guessed.size == 0)
		guessed = scope.through_proc ? locator->working_directory : path_directory(place);
	scope.guessed = intern(locator, guessed);
	return scope;
}

/* Returns true, and sets *path, if `name` exists in one of the directories that are not empty. */
static bool search(struct locator *locator, const struct span *directories, size_t count,
		   struct span name, struct span *path)
{
	for (size_t i = 0; i < count; i++) {
		const struct span candidate = path_resolve(&locator->scratch, directories[i], name);

		if (directories[i].size > 0 && file_exists(candidate.data)) {
			*path = candidate;
			return true;
		}
	}
	return false;
}

/* Where `rest`, a name below PROC_CWD, exists; or else where it most likely did. */
static struct span leave_proc(struct locator *locator, const struct scope *scope, struct span rest)
{
	const span_list *const builds = &locator->build_directories;
	const struct span first[] = { scope->compiled_in, scope->build };
	const struct span last[] = { scope->guessed, locator->working_directory };
	struct span path;

	if (search(locator, first, COUNT_OF(first), rest, &path) ||
	    search(locator, builds->items, builds->count, rest, &path) ||
	    search(locator, last, COUNT_OF(last), rest, &path))
		return path;

	const struct span likely[] = { scope->compiled_in, scope->build, scope->guessed,
				       locator->working_directory };
	size_t i = 0;

	while (i + 1 < COUNT_OF(likely) && likely[i].size == 0)
		i++;
	return path_resolve(&locator->scratch, likely[i], rest);
}

/* The name as the compiler meant it, which is what substitutions see. */
static struct span full_name(struct locator *locator, const struct scope *scope, struct span name)
{
	if (path_is_absolute(name))
		return name;
	if (scope->through_proc)
		return path_resolve(&locator->scratch, PROC_CWD, name);
	return path_resolve(&locator->scratch,
			    scope->compiled_in.size ? scope->compiled_in : scope->guessed, name);
}

static struct span resolve(struct locator *locator, const struct scope *scope, struct span name,
			   problem_list *problems)
{
	struct arena *const scratch = &locator->scratch;
	struct span path = full_name(locator, scope, name);
	const bool substituted = path_rules_substitute(locator->rules, &path, scratch, problems);
	struct span rest;

	if (begins_at_proc(path, &rest)) {
		path = leave_proc(locator, scope, rest);
		if (!substituted)
			path_rules_substitute(locator->rules, &path, scratch, problems);
	}

	return path_is_absolute(path) ? path_normalize(scratch, path) : path;
}

static bool is_external(struct locator *locator, struct span path)
{
	struct span rest;

	return locator->no_external && path_is_absolute(path) &&
	       !directories_hold(&locator->internal, path, &rest, &locator->scratch) &&
	       !(path_rules_ignore_case(locator->rules) &&
		 directories_hold_ignoring_case(&locator->internal, path));
}

/* A tracefile has no way to quote a line break, so it is spelled out. */
static struct span on_one_line(struct locator *locator, struct span path, problem_list *problems)
{
	struct buffer text = { 0 };

	for (size_t i = 0; i < path.size; i++) {
		if (path.data[i] == '\n' || path.data[i] == '\r')
			buffer_add(&text, path.data[i] == '\n' ? SPAN("\\n") : SPAN("\\r"));
		else
			buffer_add_char(&text, path.data[i]);
	}

	const struct span result = arena_copy(&locator->cache.arena, buffer_span(&text));

	if (result.size > path.size)
		problems_add(problems, PROBLEM_NAME, result.data, 0,
			     "a line break in this name is written as \\n or \\r");
	buffer_free(&text);
	return result;
}

static struct span without_links(struct locator *locator, struct span path)
{
	char target[PATH_MAX];

	return realpath(arena_copy(&locator->scratch, path).data, target)
		       ? arena_copy(&locator->scratch, span_of(target))
		       : path;
}

/* The last steps, for the `path` that the substitutions have made of `name`. */
static struct span settle(struct locator *locator, struct span name, struct span path,
			  problem_list *problems)
{
	const span_list *const sources = &locator->source_directories;
	const struct span relative = path_is_absolute(path) ? relative_part(name) : path;

	if (path.size == 0) {
		problems_add(problems, PROBLEM_USAGE, "", 0,
			     "--substitute leaves nothing of the name %.*s", SPAN_ARGS(name));
		return path;
	}
	if (sources->count > 0 && relative.size > 0 && !exists(locator, path))
		search(locator, sources->items, sources->count, relative, &path);
	if (locator->resolve_links)
		path = without_links(locator, path);
	if (!path_rules_keep(locator->rules, path) || is_external(locator, path))
		return SPAN("");
	return on_one_line(locator, path_rules_shorten(locator->rules, path, &locator->scratch),
			   problems);
}

struct span locator_rename(struct locator *locator, struct span name, problem_list *problems)
{
	begin_call(locator);

	bool is_new;
	struct memo *const memo = enter_memo(locator, &locator->cache.renamed, name, &is_new);
	struct span path = name;

	if (is_new) {
		path_rules_substitute(locator->rules, &path, &locator->scratch, problems);
		memo->value = settle(locator, name, path, problems);
	}
	return memo->value;
}

static bool same_name(const void *item, const void *key)
{
	const struct known_path *const a = item;
	const struct known_path *const b = key;

	return a->scope == b->scope && span_equal(a->name, b->name);
}

void locator_find(struct locator *locator, const char *notes, struct span directory,
		  const struct span *names, size_t count, struct span *paths,
		  problem_list *problems)
{
	begin_call(locator);

	const struct scope scope = scope_of(locator, notes, directory, names, count);
	const void *const scope_id = intern(locator, SPAN_OF_OBJECT(scope)).data;

	for (size_t i = 0; i < count; i++) {
		const struct known_path key = { relative_part(names[i]).size ? scope_id : NULL,
						names[i],
						{ 0 } };
		const uint64_t hash = hash_combine(hash_bytes(key.name), (uintptr_t)key.scope);
		void **const place = table_enter(&locator->cache.paths, &locator->cache.arena, hash,
						 same_name, &key);
		struct known_path *known = *place;

		if (!known) {
			known = *place = arena_array(&locator->cache.arena, struct known_path, 1);
			*known = key;
			known->name = arena_copy(&locator->cache.arena, key.name);
			known->path =
				settle(locator, key.name,
				       resolve(locator, &scope, key.name, problems), problems);
		}
		paths[i] = known->path;
	}
}
