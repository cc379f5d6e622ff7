#include "llvm/pairing.h"

#include "base/hash.h"
#include "base/table.h"

/* The modules that have one id, or one fingerprint. */
struct candidates {
	const struct found_module *first;
	const struct found_module *rival;
};

struct pairing {
	struct arena arena;
	struct table by_id;
	struct table by_fingerprint;
	problem_list *problems;
};

/* Of the copies of a module, one that was stripped of its names comes last. */
static int compare_copies(const void *left, const void *right)
{
	const struct found_module *const a = left;
	const struct found_module *const b = right;
	const int order = module_has_names(&b->module) - module_has_names(&a->module);

	return order ? order : strcmp(a->file->path, b->file->path);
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

/* Returns false if the profile is to be dropped. */
static bool pair_profile(const struct pairing *pairing, struct found_profile *profile)
{
	const struct build_id *const id = &profile->id;
	const char *const path = profile->file->path;

	if (profile->is_indexed && id->size == 0)
		return true;

	const struct candidates *const candidates =
		id->size > 0
			? table_find(&pairing->by_id, build_id_hash(id), NULL, NULL)
			: table_find(&pairing->by_fingerprint, profile->fingerprint, NULL, NULL);

	if (candidates && !candidates->rival) {
		profile->module = candidates->first;
		return true;
	}
	if (candidates) {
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

void llvm_pair(struct llvm_survey *survey, problem_list *problems)
{
	struct pairing pairing = { .problems = problems };
	bool may_lack_modules = false;
	size_t kept = 0;

	drop_copies(survey, &pairing.arena);
	for (size_t i = 0; i < survey->modules.count; i++) {
		const struct found_module *const module = &survey->modules.items[i];

		if (module->module.id.size > 0)
			add_candidate(&pairing.by_id, found_module_key(module), module,
				      &pairing.arena);
		add_candidate(&pairing.by_fingerprint, module->fingerprint, module, &pairing.arena);
	}
	for (size_t i = 0; i < survey->profiles.count; i++) {
		struct found_profile profile = survey->profiles.items[i];

		if (pair_profile(&pairing, &profile))
			survey->profiles.items[kept++] = profile;
		may_lack_modules |= !profile.module;
	}
	survey->profiles.count = kept;
	vector_sort(&survey->profiles, compare_profiles);
	for (size_t i = 0; may_lack_modules && i < survey->doubts.count; i++)
		problems_add(problems, survey->doubts.items[i].kind, survey->doubts.items[i].file,
			     0, "%s", survey->doubts.items[i].text);
	arena_free(&pairing.arena);
}
