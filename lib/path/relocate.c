#include "path/relocate.h"

#include "base/cursor.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "path/language.h"

struct search {
	struct relocator *relocator;
	const struct build_site *site;
	struct span recorded;
	struct arena *scratch;

	struct relocation found;
	size_t shared; /* how many last components its path shares with the recorded one */
};

/* A file below a root. */
struct named_file {
	struct span name;
	struct span path;
	const struct named_file *namesake;
};

bool build_site_has_moved(const struct build_site *site, struct disk_cache *disk,
			  struct arena *scratch)
{
	return site->compiled_in.size > 0 && !path_holds(site->compiled_in, site->object) &&
	       !path_holds(disk_real_path(disk, site->compiled_in, scratch),
			   disk_real_path(disk, site->object, scratch));
}

static void consider(struct search *search, struct span path)
{
	struct disk_cache *const disk = search->relocator->disk;
	struct span old_start = search->recorded;
	struct span new_start = path;
	const size_t shared = path_cut_common_end(&old_start, &new_start);

	if (shared == 0 || shared < search->shared || span_equal(path, search->recorded) ||
	    !disk_exists(disk, path))
		return;
	if (shared > search->shared)
		search->found = (struct relocation){ .path = path };
	else if (!span_equal(disk_real_path(disk, path, search->scratch),
			     disk_real_path(disk, search->found.path, search->scratch)))
		search->found.rival = path;
	search->shared = shared;
}

/* The top of the file system is left out: everything is below it. */
static void try_below_anchors(struct search *search, struct span end)
{
	const span_list *const anchors = &search->relocator->anchors;

	for (size_t i = 0; i < anchors->count; i++)
		consider(search, path_resolve(search->scratch, anchors->items[i], end));
	for (struct span above = search->site->object; above.size > 1;
	     above = path_directory(above))
		consider(search, path_resolve(search->scratch, above, end));
}

/* Only the object's own tree can have moved with it. Without this rule, a header of a toolchain
 * that is not installed would be taken for any file of its name. */
static bool may_have_moved(const struct search *search, struct span directory, bool object_moved)
{
	const struct build_site *const site = search->site;

	if (path_holds(directory, site->compiled_in))
		return object_moved;
	return path_holds(directory, site->lost_main) &&
	       !disk_exists(search->relocator->disk, directory);
}

static void try_ends(struct search *search)
{
	const bool object_moved =
		build_site_has_moved(search->site, search->relocator->disk, search->scratch);
	const struct span recorded = search->recorded;

	for (size_t slash = 1; slash < recorded.size; slash++) {
		if (recorded.data[slash] != '/' ||
		    !may_have_moved(search, span_first(recorded, slash), object_moved))
			continue;
		try_below_anchors(search, span_after(recorded, slash + 1));
	}
}

static void add_named_file(struct relocator *relocator, struct table *files, struct span path)
{
	struct arena *const arena = &relocator->disk->arena;
	struct named_file *const file = arena_array(arena, struct named_file, 1);

	file->path = arena_copy(arena, path);
	file->name = path_name(file->path);

	void **const place =
		table_enter(files, arena, hash_bytes(file->name), table_match_span, &file->name);

	file->namesake = *place;
	*place = file;
}

/* Appends the subdirectories to `pending`, and the files that are sought to `inputs`. Returns true
 * if the directory has the mark of a build. */
static bool list_directory(struct span directory, enum sought sought, span_list *pending,
			   span_list *inputs, struct arena *scratch)
{
	DIR *const listing = opendir(directory.data);
	bool has_mark = false;

	for (const struct dirent *entry; (entry = file_next_entry(listing, directory.data));) {
		const struct span name = span_of(entry->d_name);
		span_list *const list = entry->d_type == DT_DIR ? pending : inputs;

		has_mark |= is_mark_of_build(entry->d_name);
		if (name.data[0] != '.' &&
		    (list == pending ||
		     (sought == SOUGHT_CODE ? usual_role_of(name) >= ROLE_FRAGMENT
					    : usual_role_of(name) == ROLE_GENERATOR_INPUT)))
			*vector_push(list) = path_resolve(scratch, directory, name);
	}
	if (listing)
		closedir(listing);
	return has_mark;
}

/* Hidden and separate build directories are left out. So is one that cannot be read, as the name
 * that is then not found is reported as missing. */
static void list_files(const struct relocator *relocator, enum sought sought, struct buffer *paths,
		       struct arena *scratch)
{
	span_list pending = { 0 };
	span_list inputs = { 0 };

	for (size_t i = 0; i < relocator->roots.count; i++) {
		for (*vector_push(&pending) = relocator->roots.items[i]; pending.count > 0;
		     inputs.count = 0) {
			const struct span directory = pending.items[--pending.count];
			const size_t before = pending.count;

			if (list_directory(directory, sought, &pending, &inputs, scratch) &&
			    !span_equal(directory, relocator->roots.items[i]) &&
			    disk_is_build_directory(relocator->disk, directory)) {
				pending.count = before;
				continue;
			}
			for (size_t k = 0; k < inputs.count; k++)
				buffer_add_string(paths, inputs.items[k].data);
		}
	}
	vector_free(&pending);
	vector_free(&inputs);
}

static void find_files(struct relocator *relocator, enum sought sought, struct arena *scratch)
{
	struct shared_listing *const shared =
		sought == SOUGHT_GENERATOR_INPUTS ? relocator->listing : NULL;
	struct buffer paths = { 0 };

	if (shared && atomic_load(&shared->is_whole))
		buffer_add(&paths, (struct span){ shared->paths, shared->size });
	else
		list_files(relocator, sought, &paths, scratch);
	if (shared && paths.size <= sizeof(shared->paths) &&
	    !atomic_exchange(&shared->is_claimed, true)) {
		memcpy(shared->paths, buffer_string(&paths), shared->size = paths.size);
		atomic_store(&shared->is_whole, true);
	}
	for (struct cursor rest = cursor_over(buffer_span(&paths)); rest.left > 0;)
		add_named_file(relocator, &relocator->files[sought].by_name,
			       span_of(cursor_string(&rest)));
	relocator->files[sought].is_made = true;
	buffer_free(&paths);
}

/* A generator writes into #line the name that it was given, relative to wherever it ran, and so
 * does clang into its notes. Nothing records that place, so the name is sought in all of the roots.
 */
static void try_below_roots(struct search *search, enum sought sought, struct span name)
{
	struct relocator *const relocator = search->relocator;
	const struct span last = path_name(name);

	if (!relocator->files[sought].is_made)
		find_files(relocator, sought, search->scratch);
	for (const struct named_file *file =
		     table_find_span(&relocator->files[sought].by_name, last);
	     file; file = file->namesake) {
		struct span unmatched = name;
		struct span start = file->path;

		path_cut_common_end(&unmatched, &start);
		if (unmatched.size == 0 || span_equal(path_name(unmatched), SPAN("..")))
			consider(search, file->path);
	}
}

static bool holds_compiled_source(struct span directory, struct arena *scratch)
{
	const char *const path = arena_copy(scratch, directory).data;
	DIR *const listing = opendir(path);
	bool any = false;

	for (const struct dirent *entry; !any && (entry = file_next_entry(listing, path));)
		any = usual_role_of(span_of(entry->d_name)) == ROLE_UNIT;
	if (listing)
		closedir(listing);
	return any;
}

/* Whether the name leads among sources from above the object. The file was then deleted, and a
 * namesake elsewhere is another. */
static bool has_left_its_place(const struct search *search, struct span name)
{
	for (struct span above = search->site->object; above.size > 1;
	     above = path_directory(above))
		if (holds_compiled_source(
			    path_directory(path_resolve(search->scratch, above, name)),
			    search->scratch))
			return true;
	return false;
}

struct relocation relocate(struct relocator *relocator, const struct build_site *site,
			   struct span recorded, struct span name, struct arena *scratch)
{
	struct search search = { relocator, site, recorded, .scratch = scratch };

	if (!path_is_full(name))
		try_below_anchors(&search, name);
	if (search.shared == 0)
		try_ends(&search);
	if (search.shared == 0 && !path_is_full(name) && site->generated_in.size > 0)
		consider(&search, path_resolve(scratch, site->generated_in, name));
	if (search.shared == 0 && !path_is_full(name) &&
	    usual_role_of(name) == ROLE_GENERATOR_INPUT)
		try_below_roots(&search, SOUGHT_GENERATOR_INPUTS, name);
	else if (search.shared == 0 && site->compiled_in.size == 0 && !path_is_full(name) &&
		 usual_role_of(name) >= ROLE_FRAGMENT && !has_left_its_place(&search, name))
		try_below_roots(&search, SOUGHT_CODE, name);

	/* The order in which directories list their files must not show. */
	if (span_compare(search.found.rival, search.found.path) < 0 && search.found.rival.size > 0)
		return (struct relocation){ search.found.rival, search.found.path };
	return search.found;
}

/* The tree is there if the nearest directory that is left of the source's path holds sources, or
 * lies beside the build in one tree. A directory above the build proves nothing by being there. */
bool relocate_finds_tree(struct relocator *relocator, const struct build_site *site,
			 struct span recorded, struct span name, struct arena *scratch)
{
	struct span left = path_directory(recorded);

	if (build_site_has_moved(site, relocator->disk, scratch) &&
	    !disk_exists(relocator->disk, left)) {
		const struct relocation moved =
			relocate(relocator, site, left, path_directory(name), scratch);

		return moved.path.size > 0 && holds_compiled_source(moved.path, scratch);
	}
	while (left.size > 1 && !disk_exists(relocator->disk, left))
		left = path_directory(left);
	if (path_holds(left, site->object))
		return span_equal(left, path_directory(recorded)) &&
		       holds_compiled_source(left, scratch);
	return path_common(left, site->object).size > 1 || holds_compiled_source(left, scratch);
}
