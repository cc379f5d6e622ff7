#include "llvm/pairing.h"

#include "base/hash.h"
#include "base/path.h"
#include "base/table.h"
#include "llvm/magic.h"
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>

/* The modules that have one id, or one fingerprint. */
struct candidates {
	const struct found_module *first;
	const struct found_module *rival;
};

struct pairing {
	struct arena arena;
	struct table by_id;
	struct table by_fingerprint;
	struct table by_shape;
	const struct llvm_survey *survey;
	problem_list *problems;
};

/* Of the copies of a module, one that was stripped of its names comes last. */
static int compare_copies(const void *left, const void *right)
{
	const struct found_module *const a = left;
	const struct found_module *const b = right;
	const int order = module_has_names(&b->module) - module_has_names(&a->module);

	if (order != 0 || a->file != b->file)
		return order ? order : strcmp(a->file->path, b->file->path);
	return compare_numbers(a->module.sections[SECTION_FILES].offset,
			       b->module.sections[SECTION_FILES].offset);
}

uint64_t found_module_key(const struct found_module *module)
{
	return module->module.id.size > 0 ? build_id_hash(&module->module.id)
					  : hash_combine(module->fingerprint, module->mapping_hash);
}

static void drop_copies(struct llvm_survey *survey, struct arena *arena)
{
	struct table seen = { 0 };
	size_t kept = 0;

	vector_sort(&survey->modules, compare_copies);
	for (size_t i = 0; i < survey->modules.count; i++) {
		const struct found_module module = survey->modules.items[i];
		void **const place =
			table_enter(&seen, arena, found_module_key(&module), NULL, NULL);

		if (!*place)
			survey->modules.items[kept++] = module;
		*place = survey;
	}
	survey->modules.count = kept;
}

/* Enters the hash of each table of files. Returns whether any is new. */
static bool enter_units(const struct found_module *module, struct table *units, struct arena *arena,
			struct buffer *window)
{
	enum { HEADER_SIZE = 16 };
	const uint32_t before = units->count;
	struct binary file;
	struct error ignored;

	if (!binary_open(&file, module->file->path, module->file->identity.state, &ignored))
		return true;
	for (struct part_reader section =
		     module_read(&module->module, SECTION_FILES, &file, window);
	     section.left > 0;) {
		struct cursor header = part_take(&section, HEADER_SIZE);

		cursor_u32(&header);

		const struct cursor table = part_take(&section, cursor_u32(&header));

		*table_enter(units, arena, hash_bytes((struct span){ table.at, table.left }), NULL,
			     NULL) = units;
		part_skip(&section, smaller_of(padding_to_8(table.left), section.left));
	}
	binary_close(&file, true, &ignored);
	return units->count > before;
}

/* A program that links a member has all that it holds. */
static void drop_linked_members(struct llvm_survey *survey, struct arena *arena)
{
	struct found_module *const modules = survey->modules.items;
	struct table units = { 0 };
	struct buffer window = { 0 };
	bool has_members = false;
	size_t kept = 0;

	for (size_t i = 0; i < survey->modules.count; i++)
		has_members |= modules[i].module.is_member;
	for (size_t i = 0; has_members && i < survey->modules.count; i++)
		if (!modules[i].module.is_member)
			enter_units(&modules[i], &units, arena, &window);
	for (size_t i = 0; i < survey->modules.count; i++)
		if (!modules[i].module.is_member ||
		    enter_units(&modules[i], &units, arena, &window))
			modules[kept++] = modules[i];
	survey->modules.count = kept;
	buffer_free(&window);
}

static void add_candidate(struct table *table, uint64_t key, const struct found_module *module,
			  struct arena *arena)
{
	void **const place = table_enter(table, arena, key, NULL, NULL);

	if (!*place)
		*place = arena_zeroed(arena, struct candidates, 1);

	struct candidates *const candidates = *place;

	if (!candidates->first)
		candidates->first = module;
	else if (!candidates->rival)
		candidates->rival = module;
}

/* A program that configure built to try the compiler has gone, and its profile is older than the
 * log. */
static bool is_of_probe(const struct pairing *pairing, const struct found_profile *profile)
{
	const struct file_entry *const file = profile->file;
	struct file_identity log;
	char path[PATH_MAX];

	if (file->named || profile->is_indexed)
		return false;
	snprintf(path, sizeof(path), "%.*s/config.log",
		 SPAN_ARGS(path_directory(span_of(file->path))));
	return (pairing->survey->follows_command && profile->has_only_main) ||
	       (file_identify(AT_FDCWD, path, &log) == FILE_OTHER &&
		file->identity.state.modified <= log.state.modified);
}

static const struct found_module *find_unmapped(const struct llvm_survey *survey,
						const struct found_profile *profile)
{
	for (size_t i = 0; i < survey->unmapped.count; i++) {
		const struct found_module *const module = &survey->unmapped.items[i];

		if (profile->id.size > 0
			    ? memcmp(&profile->id, &module->module.id, sizeof(profile->id)) == 0
			    : profile->shape == module->shape)
			return module;
	}
	return NULL;
}

/* Returns false if the profile is to be dropped. */
static bool pair_profile(const struct pairing *pairing, struct found_profile *profile)
{
	const struct build_id *const id = &profile->id;
	const char *const path = profile->file->path;

	if (profile->is_indexed && id->size == 0)
		return true;

	const struct candidates *candidates =
		id->size > 0
			? table_find(&pairing->by_id, build_id_hash(id), NULL, NULL)
			: table_find(&pairing->by_fingerprint, profile->fingerprint, NULL, NULL);

	if (!candidates && id->size == 0)
		candidates = table_find(&pairing->by_shape, profile->shape, NULL, NULL);
	if (candidates && !candidates->rival) {
		profile->module = candidates->first;
		return true;
	}

	const struct found_module *const unmapped =
		candidates ? NULL : find_unmapped(pairing->survey, profile);

	if (!candidates &&
	    (unmapped ? unmapped->module.has_symbols && pairing->survey->modules.count > 0
		      : is_of_probe(pairing, profile)))
		return false;
	if (unmapped) {
		problems_add(pairing->problems, PROBLEM_LLVM_UNPAIRED, path, 0,
			     "its program %s has no coverage mapping: it was %s",
			     unmapped->file->path,
			     unmapped->module.has_symbols ? "not built with -fcoverage-mapping"
							  : "stripped");
	} else if (candidates) {
		problems_add(
			pairing->problems, PROBLEM_LLVM_UNPAIRED, path, 0,
			"it has no build id, and fits both %s and %s; link with -Wl,--build-id",
			candidates->first->file->path, candidates->rival->file->path);
	} else if (id->size > 0) {
		struct buffer text = { 0 };

		build_id_print(id, &text);
		problems_add(pairing->problems, PROBLEM_LLVM_UNPAIRED, path, 0,
			     "no program or library has the build id %s", buffer_string(&text));
		buffer_free(&text);
	} else {
		problems_add(pairing->problems, PROBLEM_LLVM_UNPAIRED, path, 0,
			     "it has no build id, and no program or library has its functions");
	}
	return false;
}

static int compare_profiles(const void *left, const void *right)
{
	const struct found_profile *const a = left;
	const struct found_profile *const b = right;
	int order = a->is_indexed - b->is_indexed;

	if (order == 0 && a->is_indexed)
		order = strcmp(a->file->path, b->file->path);
	if (order == 0)
		order = compare_numbers((uintptr_t)a->module, (uintptr_t)b->module);
	if (order == 0)
		order = strcmp(a->test, b->test);
	if (order == 0)
		order = strcmp(a->file->path, b->file->path);
	return order ? order : compare_numbers(a->offset, b->offset);
}

/* An indexed profile lists only the modules that have ids, and may hold the counts of any other. */
static void add_modules_without_ids(struct llvm_survey *survey)
{
	for (size_t i = 0, count = survey->profiles.count; i < count; i++) {
		struct found_profile profile = survey->profiles.items[i];

		if (!profile.is_indexed || !profile.module ||
		    (i > 0 && survey->profiles.items[i - 1].file == profile.file))
			continue;
		for (profile.module = survey->modules.items;
		     profile.module < survey->modules.items + survey->modules.count;
		     profile.module++)
			if (profile.module->module.id.size == 0 &&
			    !profile.module->module.is_member)
				*vector_push(&survey->profiles) = profile;
	}
}

/* With `%m` and no `%p`, a name has one long number, an underscore and a short one. */
static bool is_in_pool(const struct found_profile *profile)
{
	const char *const name = path_name(span_of(profile->file->path)).data;
	const char *const number = name + strcspn(name, "0123456789");
	const size_t digits = strspn(number, "0123456789");

	return !profile->is_indexed && digits > 10 && number[digits] == '_' &&
	       strcmp(number + digits + 1 + strspn(number + digits + 1, "0123456789"),
		      RAW_SUFFIX) == 0;
}

/* Modules of one shape write to one such file, which has the id of the last. */
static void report_shared_pools(const struct llvm_survey *survey, struct arena *arena,
				problem_list *problems)
{
	bool *const ran = arena_zeroed(arena, bool, survey->modules.count);
	struct table pools = { 0 };

	for (size_t i = 0; i < survey->profiles.count; i++) {
		const struct found_profile *const profile = &survey->profiles.items[i];

		if (profile->module)
			ran[profile->module - survey->modules.items] = true;
		if (profile->module && is_in_pool(profile))
			*table_enter(&pools, arena, profile->module->fingerprint, NULL, NULL) =
				(void *)profile;
	}
	for (size_t i = 0; i < survey->modules.count; i++) {
		const struct found_profile *const pool =
			ran[i] ? NULL
			       : table_find(&pools, survey->modules.items[i].fingerprint, NULL,
					    NULL);

		if (pool)
			problems_add(problems, PROBLEM_SHARED_POOL,
				     survey->modules.items[i].file->path, 0,
				     "if it ran, its counts went to %s, through %s",
				     pool->module->file->path, pool->file->path);
	}
}

void llvm_pair(struct llvm_survey *survey, problem_list *problems)
{
	struct pairing pairing = { .survey = survey, .problems = problems };
	bool may_lack_modules = survey->modules.count == 0;
	size_t kept = 0;

	drop_copies(survey, &pairing.arena);
	drop_linked_members(survey, &pairing.arena);
	for (size_t i = 0; i < survey->modules.count; i++) {
		const struct found_module *const module = &survey->modules.items[i];

		if (module->module.is_member)
			continue;
		add_candidate(&pairing.by_shape, module->shape, module, &pairing.arena);
		if (module->module.id.size > 0)
			add_candidate(&pairing.by_id, found_module_key(module), module,
				      &pairing.arena);
		add_candidate(&pairing.by_fingerprint, module->fingerprint, module, &pairing.arena);
	}
	for (size_t i = 0; i < survey->profiles.count; i++) {
		struct found_profile profile = survey->profiles.items[i];
		const size_t earlier_problems = problems->count;

		if (pair_profile(&pairing, &profile))
			survey->profiles.items[kept++] = profile;
		may_lack_modules |= problems->count > earlier_problems ||
				    (profile.is_indexed && !profile.module);
	}
	survey->profiles.count = kept;
	add_modules_without_ids(survey);
	vector_sort(&survey->profiles, compare_profiles);
	report_shared_pools(survey, &pairing.arena, problems);
	for (size_t i = 0; may_lack_modules && i < survey->doubts.count; i++)
		problems_add(problems, survey->doubts.items[i].kind, survey->doubts.items[i].file,
			     0, "%s", survey->doubts.items[i].text);
	arena_free(&pairing.arena);
}
