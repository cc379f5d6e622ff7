#include "llvm/profile_kinds.h"

#include "base/table.h"
#include "llvm/indexed.h"
#include "llvm/raw.h"

/* A profile that names no module may be of any. */
static bool share_a_module(const struct llvm_survey *survey)
{
	const struct found_profile *const profiles = survey->profiles.items;
	struct arena arena = { 0 };
	struct table by_id = { 0 };
	bool is_shared = false;

	for (size_t i = 0; !is_shared && i < survey->profiles.count; i++) {
		void **const place =
			table_enter(&by_id, &arena, build_id_hash(&profiles[i].id), NULL, NULL);
		const struct found_profile *const other = *place;

		is_shared = profiles[i].id.size == 0 ||
			    (other && other->is_indexed != profiles[i].is_indexed);
		*place = (void *)&profiles[i];
	}
	arena_free(&arena);
	return is_shared;
}

/* 0 if it cannot be read, which the fold reports. */
static uint64_t total_count(const struct found_profile *found, struct buffer *window)
{
	struct binary file;
	struct raw_profile raw;
	struct error ignored;
	uint64_t total = 0;

	if (!binary_open(&file, found->file->path, found->file->identity.state, &ignored))
		return 0;
	if (found->is_indexed)
		total = indexed_total_count(&file, window);
	else if (raw_open(&raw, &file, found->offset, &ignored))
		total = raw_total_count(&raw, &file, window);
	binary_close(&file, true, &ignored);
	return total;
}

static bool have_equal_totals(const struct llvm_survey *survey)
{
	const struct found_profile *const profiles = survey->profiles.items;
	struct buffer window = { 0 };
	uint64_t totals[2] = { 0 }; /* by is_indexed */

	for (size_t i = 0; i < survey->profiles.count; i++)
		if (!profiles[i].is_indexed || i == 0 || profiles[i].file != profiles[i - 1].file)
			totals[profiles[i].is_indexed] += total_count(&profiles[i], &window);
	buffer_free(&window);
	return totals[false] == totals[true];
}

void llvm_choose_profiles(struct llvm_survey *survey, enum profile_choice choice,
			  problem_list *problems)
{
	const char *first[2] = { NULL, NULL }; /* by is_indexed */
	bool is_named[2] = { false, false };
	size_t kept = 0;

	for (size_t i = 0; i < survey->profiles.count; i++) {
		const struct found_profile *const profile = &survey->profiles.items[i];
		const char **const least = &first[profile->is_indexed];

		if (!*least || strcmp(profile->file->path, *least) < 0)
			*least = profile->file->path;
		is_named[profile->is_indexed] |= profile->file->named;
	}
	if (choice == PROFILES_AUTO && (!first[false] || !first[true]))
		return;
	if (choice == PROFILES_AUTO && is_named[false] != is_named[true]) {
		choice = is_named[true] ? PROFILES_INDEXED : PROFILES_RAW;
		problems_add(
			problems, PROBLEM_BOTH_INPUTS, "", 0,
			is_named[true]
				? "the indexed profile was read, and not the raw ones, such as %s"
				: "the raw profiles were read, and not the indexed ones, such as %s",
			first[is_named[false]]);
	} else if (choice == PROFILES_AUTO && !share_a_module(survey)) {
		return;
	} else if (choice == PROFILES_AUTO && !have_equal_totals(survey)) {
		problems_add(
			problems, PROBLEM_TWO_KINDS, first[true], 0,
			"it is not the sum of the raw profiles of its programs, such as %s; choose with --data raw or --data indexed",
			first[false]);
	}
	for (size_t i = 0; i < survey->profiles.count; i++)
		if (survey->profiles.items[i].is_indexed == (choice == PROFILES_INDEXED))
			survey->profiles.items[kept++] = survey->profiles.items[i];
	survey->profiles.count = kept;
}
