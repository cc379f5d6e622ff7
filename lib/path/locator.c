#include "path/locator.h"

#include <limits.h>
#include <stdio.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "model/source.h"
#include "path/compile_directory.h"
#include "path/directories.h"
#include "path/language.h"
#include "path/main_source.h"
#include "path/relocate.h"

/* What became of one name. */
struct known_name {
	const void *scope; /* all else that it depends on, from disk_enter(); or NULL */
	struct span name;
	struct span recorded;         /* the path after the substitutions, if `is_lost` */
	struct span path;             /* the result, unless `is_lost` */
	bool is_lost;                 /* it is to be looked for, which depends on the object */
	const struct disk_path *file; /* of `path`, once that has been examined */
};

/* Shared by all processes. */
struct sightings {
	atomic_bool outdated;
	atomic_bool missing;
};

struct locator {
	struct sightings *saw;
	const struct locator_options *options;
	const struct path_rules *rules;
	struct given_directories given;
	span_list source_directories;
	directory_set internal;
	const struct selection *selection; /* may be NULL */
	struct arena arena;                /* for the above */
	struct arena scratch;              /* for one call */

	/* What it has worked out, and could work out again. It all lives in the disk's arena. */
	struct disk_cache disk;
	struct relocator relocator;
	struct table names;   /* struct known_name */
	struct table renamed; /* the same, for tracefiles */
};

/* One call of locator_find(). */
struct lookup {
	struct locator *locator;
	struct object_sources sources;
	struct compile_directory directory;
	const void *scope;
	problem_list *problems;

	size_t main;            /* the index of the main source; set with `site` */
	struct build_site site; /* made on first use */
	const void *site_scope;
};

static struct span absolute(struct locator *locator, const char *path)
{
	return path_resolve(&locator->arena, locator->given.working, span_of(path));
}

void locator_add_internal(struct locator *locator, const char *directory)
{
	if (locator->options->no_external)
		directories_add(&locator->internal, absolute(locator, directory));
}

void locator_narrow(struct locator *locator, const struct selection *selection)
{
	locator->selection = selection;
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
	struct relocator *const relocator = &locator->relocator;
	const directory_set *const roots = path_rules_roots(rules);

	locator->options = options;
	locator->rules = rules;
	locator->saw = memory_map_shared(sizeof(*locator->saw));
	locator->given.working = arena_copy(&locator->arena, working_directory);
	relocator->disk = &locator->disk;
	if (options->relocates)
		relocator->listing = memory_map_shared(sizeof(*relocator->listing));
	for (size_t i = 0; i < roots->count; i++) {
		*vector_push(&relocator->roots) = roots->items[i].path;
		*vector_push(&relocator->anchors) = roots->items[i].path;
		locator_add_internal(locator, roots->items[i].path.data);
	}
	if (options->anchor)
		*vector_push(&relocator->anchors) = absolute(locator, options->anchor);
	if (options->base_directory) {
		locator->given.base = absolute(locator, options->base_directory);
		*vector_push(&relocator->anchors) = locator->given.base;
		locator_add_internal(locator, options->base_directory);
	}
	add_directories(locator, &options->build_directories, &locator->given.builds);
	add_directories(locator, &options->source_directories, &locator->source_directories);
	return locator;
}

void locator_forget(struct locator *locator)
{
	disk_forget(&locator->disk);
	arena_free(&locator->scratch);
	locator->names = locator->renamed = (struct table){ 0 };
	memset(locator->relocator.files, 0, sizeof(locator->relocator.files));
}

static void begin_call(struct locator *locator)
{
	if (locator->disk.arena.mapped > memory_left() / 2)
		locator_forget(locator);
	arena_reset(&locator->scratch);
}

void locator_free(struct locator *locator)
{
	if (!locator)
		return;
	vector_free(&locator->given.builds);
	vector_free(&locator->source_directories);
	vector_free(&locator->internal);
	vector_free(&locator->relocator.anchors);
	vector_free(&locator->relocator.roots);
	if (locator->relocator.listing)
		memory_unmap(locator->relocator.listing, sizeof(*locator->relocator.listing));
	memory_unmap(locator->saw, sizeof(*locator->saw));
	locator_forget(locator);
	arena_free(&locator->arena);
	memory_free(locator);
}

struct span locator_real_path(struct locator *locator, const char *path)
{
	begin_call(locator);
	return disk_real_path(
		&locator->disk,
		path_resolve(&locator->scratch, locator->given.working, span_of(path)),
		&locator->scratch);
}

static bool same_name(const void *item, const void *key)
{
	const struct known_name *const a = item;
	const struct known_name *const b = key;

	return a->scope == b->scope && span_equal(a->name, b->name);
}

/* *is_new says whether the rest of the entry is still to be set. */
static struct known_name *enter_name(struct locator *locator, struct table *table,
				     const void *scope, struct span name, bool *is_new)
{
	struct arena *const arena = &locator->disk.arena;
	const struct known_name key = { .scope = scope, .name = name };
	void **const place = table_enter(
		table, arena, hash_combine(hash_bytes(name), (uintptr_t)scope), same_name, &key);

	*is_new = !*place;
	if (*is_new) {
		struct known_name *const known = arena_array(arena, struct known_name, 1);

		*known = (struct known_name){ .scope = scope, .name = arena_copy(arena, name) };
		*place = known;
	}
	return *place;
}

static bool is_external(struct locator *locator, struct span path)
{
	struct span rest;

	return locator->options->no_external && path_is_full(path) &&
	       !directories_hold(&locator->internal, path, &rest, &locator->scratch) &&
	       !(path_rules_ignore_case(locator->rules) &&
		 directories_hold_ignoring_case(&locator->internal, path));
}

/* path_rules_shorten(), which may ask the disk, once for each directory. */
static struct span shorten(struct locator *locator, struct span path)
{
	if (path_rules_roots(locator->rules)->count == 0 || !path_is_full(path))
		return path;

	struct disk_path *const directory = disk_enter(&locator->disk, path_directory(path));

	if (!directory->knows_root)
		directory->root_size =
			path.size -
			path_rules_shorten(locator->rules, path, &locator->scratch).size;
	directory->knows_root = true;
	return span_after(path, directory->root_size);
}

static bool is_below_root(struct locator *locator, struct span path)
{
	return !path_is_full(shorten(locator, path));
}

/* Where the source with this name in the result is. `path` is the name before it was shortened. */
static struct span location_of(struct locator *locator, struct span name, struct span path)
{
	const directory_set *const roots = path_rules_roots(locator->rules);
	struct arena *const scratch = &locator->scratch;

	if (roots->count == 1 && name.size < path.size)
		return path_resolve(scratch, roots->items->path, name);
	return path_resolve(scratch, locator->given.working,
			    span_of(path_rules_file_of(locator->rules, name, scratch)));
}

bool locator_selects(struct locator *locator, const struct selection *selection, struct span path)
{
	begin_call(locator);
	return selection_holds(selection, path, location_of(locator, path, path), &locator->disk,
			       &locator->scratch);
}

/* `name` is relative to the root, if it lies below one. */
static bool is_of_project(struct locator *locator, struct span name, struct span path)
{
	if (path_is_full(name) || span_starts_with(name, SPAN("../")))
		return false;

	struct span directory = location_of(locator, name, path);

	for (size_t i = 0; i < name.size; i++) {
		if (name.data[i] != '/')
			continue;
		directory = path_directory(directory);
		if (disk_is_build_directory(&locator->disk, directory))
			return false;
	}
	return true;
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

	const struct span result = arena_copy(&locator->disk.arena, buffer_span(&text));

	if (result.size > path.size)
		problems_add(problems, PROBLEM_NAME, result.data, 0,
			     "a line break in this name is written as \\n or \\r");
	buffer_free(&text);
	return result;
}

/* Searches the source directories, if the `path` that the substitutions made of `name` is missing.
 */
static struct span try_source_directories(struct locator *locator, struct span name,
					  struct span path, problem_list *problems)
{
	const span_list *const directories = &locator->source_directories;
	const struct span relative = path_is_full(path) ? relative_part(name) : path;

	if (path.size == 0)
		problems_add(problems, PROBLEM_USAGE, "", 0,
			     "--substitute leaves nothing of the name %.*s", SPAN_ARGS(name));
	else if (directories->count > 0 && relative.size > 0 && !disk_exists(&locator->disk, path))
		search_directories(directories->items, directories->count, relative, &path,
				   &locator->scratch);
	return path;
}

/* The last steps for any name. Returns an empty path for a source that is dropped. */
static struct span choose(struct locator *locator, struct span path, problem_list *problems)
{
	if (path.size == 0)
		return path;

	const struct span name = shorten(locator, path);

	if ((locator->options->only_project && !is_of_project(locator, name, path)) ||
	    !path_rules_keep(locator->rules, path) ||
	    (locator->selection &&
	     !selection_holds(locator->selection, name, location_of(locator, name, path),
			      &locator->disk, &locator->scratch)))
		return SPAN("");
	return on_one_line(locator, name, problems);
}

/* The same, with the steps that only a build's names take. */
static struct span choose_of_build(struct locator *locator, struct span path,
				   problem_list *problems)
{
	const struct locator_options *const options = locator->options;
	struct arena *const scratch = &locator->scratch;

	if ((options->resolve_links || options->unites_links) && path.size > 0 &&
	    disk_exists(&locator->disk, path)) {
		const struct span real = disk_real_path(
			&locator->disk, path_resolve(scratch, locator->given.working, path),
			scratch);

		if (options->resolve_links || is_below_root(locator, real))
			path = real;
	}

	const struct span chosen = choose(locator, path, problems);

	return chosen.size > 0 && is_external(locator, path) ? SPAN("") : chosen;
}

struct span locator_rename(struct locator *locator, struct span name, problem_list *problems)
{
	bool is_new;

	begin_call(locator);

	struct known_name *const known =
		enter_name(locator, &locator->renamed, NULL, name, &is_new);
	struct span path = name;

	if (!is_new)
		return known->path;
	if (!locator->options->substitutes_only_builds)
		path_rules_substitute(locator->rules, &path, &locator->scratch, problems);
	if (path.size > 0 && path_rules_roots(locator->rules)->count > 0)
		path = path_is_windows(path) ? path_from_windows(&locator->scratch, path)
					     : path_normalize(&locator->scratch, path);
	known->path =
		choose(locator, try_source_directories(locator, name, path, problems), problems);
	return known->path;
}

/* The path that the object means by `name`, after the substitutions. *was_rewritten says whether
 * one of them matched. */
static struct span resolve(const struct lookup *lookup, struct span name, bool *was_rewritten)
{
	struct locator *const locator = lookup->locator;
	struct arena *const scratch = &locator->scratch;
	struct span path = compile_directory_join(&lookup->directory, name, scratch);

	*was_rewritten = path_rules_substitute(locator->rules, &path, scratch, lookup->problems);
	if (compile_directory_leave_proc(&lookup->directory, &locator->given, &path, scratch) &&
	    !*was_rewritten)
		*was_rewritten =
			path_rules_substitute(locator->rules, &path, scratch, lookup->problems);
	if (path_is_absolute(path))
		path = path_normalize(scratch, path);
	return try_source_directories(locator, name, path, lookup->problems);
}

/* A project that was copied still has its sources in the old place, but they are not its own. */
static bool is_lost(struct locator *locator, struct span path)
{
	return path.size > 0 && (!disk_exists(&locator->disk, path) ||
				 (locator->options->follows_copies && !is_system_path(path) &&
				  !is_below_root(locator, path)));
}

static struct known_name *look_up(const struct lookup *lookup, struct span name)
{
	struct locator *const locator = lookup->locator;
	bool was_rewritten;
	bool is_new;
	struct known_name *const known =
		enter_name(locator, &locator->names,
			   relative_part(name).size ? lookup->scope : NULL, name, &is_new);

	if (!is_new)
		return known;

	const struct span path = resolve(lookup, name, &was_rewritten);

	known->is_lost = locator->options->relocates && !was_rewritten && is_lost(locator, path);
	if (known->is_lost)
		known->recorded = disk_enter(&locator->disk, path)->path;
	else
		known->path = choose_of_build(locator, path, lookup->problems);
	return known;
}

/* A generator names its input and its output in #line, both from where it ran. */
static struct span generator_directory(const struct lookup *lookup)
{
	struct locator *const locator = lookup->locator;

	for (size_t i = 0; i < lookup->sources.count; i++) {
		struct span name = lookup->sources.names[i];

		if (path_is_full(name) || usual_role_of(name) != ROLE_GENERATOR_INPUT ||
		    !look_up(lookup, name)->is_lost)
			continue;

		struct relocation input =
			relocate(&locator->relocator, &lookup->site,
				 look_up(lookup, name)->recorded, name, &locator->scratch);

		path_cut_common_end(&name, &input.path);
		if (name.size == 0 && input.rival.size == 0)
			return disk_enter(&locator->disk, input.path)->path;
	}
	return (struct span){ 0 };
}

static void find_site(struct lookup *lookup)
{
	struct locator *const locator = lookup->locator;
	struct disk_cache *const disk = &locator->disk;
	const struct object_sources *const sources = &lookup->sources;
	struct build_site *const site = &lookup->site;
	bool was_rewritten;

	if (lookup->site_scope)
		return;

	const struct span place = object_place(&locator->given, sources->object, &locator->scratch);

	lookup->main = main_source_of(span_of(sources->object), sources->names, sources->count);
	site->object = disk_enter(disk, path_directory(place))->path;
	site->compiled_in = lookup->directory.recorded;
	if (lookup->main < sources->count) {
		const struct span path =
			resolve(lookup, sources->names[lookup->main], &was_rewritten);

		if (path.size > 0 && !disk_exists(disk, path))
			site->lost_main = disk_enter(disk, path_directory(path))->path;
	}
	if (site->lost_main.size > 0)
		site->generated_in = generator_directory(lookup);
	lookup->site_scope = disk_enter(disk, SPAN_OF_OBJECT(*site));
}

/* The compiler followed a link before the `..` that comes after it. Normalizing did not. */
static struct span follow_spelling(const struct lookup *lookup, size_t index)
{
	const struct object_sources *const sources = &lookup->sources;
	const struct span spelling =
		(sources->spellings ? sources->spellings : sources->names)[index];
	const struct span directory =
		path_is_absolute(spelling) ? SPAN("") : lookup->site.compiled_in;
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%.*s/%.*s", SPAN_ARGS(directory), SPAN_ARGS(spelling));
	if ((!path_is_absolute(spelling) && directory.size == 0) || !strstr(path, "/../"))
		return SPAN("");
	return file_real_path(path, &lookup->locator->scratch);
}

static struct relocation look_for(struct lookup *lookup, size_t index, struct span recorded)
{
	struct locator *const locator = lookup->locator;
	const struct span name = lookup->sources.names[index];
	const bool exists = disk_exists(&locator->disk, recorded);
	struct relocation found = { .path = exists ? SPAN("") : follow_spelling(lookup, index) };

	if (found.path.size > 0 ||
	    (exists && !build_site_has_moved(&lookup->site, &locator->disk, &locator->scratch)))
		return found;
	return relocate(&locator->relocator, &lookup->site, recorded,
			relative_part(name).size ? relative_part(name) : name, &locator->scratch);
}

/* Equal texts are printed once, so this names directories. What a generator names has not moved
 * with others. */
static void report_move(const struct lookup *lookup, struct span name, struct span old,
			struct span new)
{
	const struct span generated_in = lookup->site.generated_in;
	problem_list *const problems = lookup->problems;

	if (usual_role_of(new) == ROLE_GENERATOR_INPUT ||
	    (generated_in.size > 0 && !path_is_full(name) && path_holds(generated_in, new))) {
		problems_add(problems, PROBLEM_MOVED, "", 0,
			     "%.*s, which a generator names, is read from %.*s",
			     SPAN_ARGS(path_name(new)), SPAN_ARGS(path_directory(new)));
		return;
	}
	path_cut_common_end(&old, &new);
	problems_add(problems, PROBLEM_MOVED, "", 0,
		     "the sources that were recorded in %.*s are read from %.*s", SPAN_ARGS(old),
		     SPAN_ARGS(new));
}

static struct known_name *find_lost(struct lookup *lookup, size_t index, struct span recorded)
{
	struct locator *const locator = lookup->locator;
	problem_list *const problems = lookup->problems;
	bool is_new;

	find_site(lookup);

	struct known_name *const known = enter_name(locator, &locator->names, lookup->site_scope,
						    lookup->sources.names[index], &is_new);

	if (!is_new)
		return known;

	const struct relocation found = look_for(lookup, index, recorded);
	const bool is_found = found.path.size > 0 && found.rival.size == 0;

	/* If --root is the old build location, keep the recorded path. */
	if (is_found && is_below_root(locator, recorded) && !is_below_root(locator, found.path)) {
		known->path = choose_of_build(locator, recorded, problems);
		return known;
	}

	known->path = choose_of_build(locator, is_found ? found.path : recorded, problems);
	if (is_found && known->path.size > 0)
		report_move(lookup, lookup->sources.names[index], recorded, found.path);
	if (is_found || path_rules_exclude(locator->rules, recorded))
		return known;
	if (found.rival.size > 0)
		problems_add(problems, PROBLEM_TWO_PLACES, recorded.data, 0, "it could be %s or %s",
			     found.path.data, found.rival.data);
	else if (locator->options->only_project && known->path.size == 0 && index == lookup->main &&
		 !is_below_root(locator, recorded) && !disk_exists(&locator->disk, recorded))
		problems_add(problems, PROBLEM_NOT_FOUND, recorded.data, 0,
			     "it is not there, and nothing below the root fits its name");
	return known;
}

/* A unity file, or what a generator wrote, may be deleted while the code that it stood for lives.
 */
static bool names_living_code(struct lookup *lookup)
{
	for (size_t i = 0; i < lookup->sources.count; i++) {
		const enum source_role role = usual_role_of(lookup->sources.names[i]);

		if (i != lookup->main &&
		    (role == ROLE_GENERATOR_INPUT ||
		     (role == ROLE_UNIT && !look_up(lookup, lookup->sources.names[i])->is_lost)))
			return true;
	}
	return false;
}

/* Old notes stay in a build directory after their source is renamed or deleted. */
static bool is_left_over(struct lookup *lookup)
{
	struct locator *const locator = lookup->locator;
	bool was_rewritten;

	find_site(lookup);
	if (lookup->site.lost_main.size == 0)
		return false;

	const struct span name = lookup->sources.names[lookup->main];
	const struct span recorded = resolve(lookup, name, &was_rewritten);

	if (!is_named_after(span_of(lookup->sources.object), name) ||
	    (!lookup->sources.never_ran && names_living_code(lookup)) ||
	    (!was_rewritten && look_for(lookup, lookup->main, recorded).path.size > 0) ||
	    !relocate_finds_tree(&locator->relocator, &lookup->site, recorded, name,
				 &locator->scratch))
		return false;
	problems_add(lookup->problems, PROBLEM_LEFT_OVER, lookup->sources.object, 0,
		     "%sits source %.*s is gone",
		     lookup->sources.never_ran ? "it never ran, and " : "", SPAN_ARGS(recorded));
	return true;
}

/* A compiler on Windows records a drive letter, and may use backslashes in any name. */
static void use_slashes(struct object_sources *sources, struct arena *scratch)
{
	const bool on_windows = path_is_windows(sources->directory);
	struct span *names = NULL;

	if (on_windows)
		sources->directory = path_from_windows(scratch, sources->directory);
	for (size_t i = 0; i < sources->count; i++) {
		if (!on_windows && !path_is_windows(sources->names[i]))
			continue;
		if (!names)
			sources->names = names =
				memcpy(arena_array(scratch, struct span, sources->count),
				       sources->names, sources->count * sizeof(*names));
		names[i] = path_from_windows(scratch, names[i]);
	}
}

static uint8_t origin_of(struct locator *locator, struct known_name *known, uint64_t made)
{
	if (!known->file)
		known->file = disk_examine(&locator->disk,
					   location_of(locator, known->path, known->path));

	const struct file_times times = known->file->times;
	atomic_bool *const sighting = known->file->exists == DISK_NO ? &locator->saw->missing
				      : times.earliest > made        ? &locator->saw->outdated
								     : NULL;

	if (sighting && !atomic_load(sighting))
		atomic_store(sighting, true);
	return times.earliest > made ? ORIGIN_OUTDATED : times.latest >= made ? ORIGIN_DOUBTFUL : 0;
}

bool locator_saw_outdated(const struct locator *locator)
{
	return atomic_load(&locator->saw->outdated);
}

bool locator_saw_missing(const struct locator *locator)
{
	return atomic_load(&locator->saw->missing);
}

void locator_find(struct locator *locator, const struct object_sources *sources, struct span *paths,
		  problem_list *problems)
{
	struct lookup lookup = { locator, *sources, .problems = problems };

	begin_call(locator);
	use_slashes(&lookup.sources, &locator->scratch);
	lookup.directory = compile_directory_of(&lookup.sources, &locator->given, &locator->disk,
						&locator->scratch);
	lookup.scope = disk_enter(&locator->disk, SPAN_OF_OBJECT(lookup.directory));

	const bool checks_times = locator->options->checks_times && sources->made > 0;

	if ((sources->never_ran || checks_times) && is_left_over(&lookup)) {
		memset(paths, 0, sources->count * sizeof(*paths));
		return;
	}
	for (size_t i = 0; i < sources->count; i++) {
		struct known_name *known = look_up(&lookup, lookup.sources.names[i]);

		if (known->is_lost)
			known = find_lost(&lookup, i, known->recorded);
		paths[i] = known->path;
		if (checks_times && sources->origins && paths[i].size > 0)
			sources->origins[i] = origin_of(locator, known, sources->made);
	}
}
