#include "llvm/cutting.h"

#include "llvm/pairing.h"

/* Under --shard, a module with more mapping than this is shared among all the shards. Machines with
 * different releases have to agree on it. */
#define LARGEST_FOR_ONE_SHARD (4 * MIB)

/* What a byte of each kind costs in time, in bytes of a raw profile. */
enum { WEIGHT_OF_MAPPING = 40, WEIGHT_OF_NAMES = 100, WEIGHT_OF_INDEXED = 10 };

/* And in memory. Names are compressed in the file. */
enum { NEED_OF_MAPPING = 4, NEED_OF_NAMES = 16, NEED_OF_PROFILE = 3 };

/* No unit is cut for the sake of time if it weighs less than this. */
#define LEAST_WEIGHT (16 * MIB)

/* A unit before it is cut. */
struct whole {
	struct llvm_unit unit;
	uint64_t module_weight;
	uint64_t profile_weight;
	uint64_t sliced_need; /* the memory that slices share out */
	uint64_t fixed_need;  /* and what each of them takes */
};

struct planner {
	const struct llvm_survey *survey;
	const struct llvm_cutting *cutting;
	struct arena arena;
	VECTOR(struct whole) wholes;
	uint64_t weight;
};

static void weigh(struct whole *whole)
{
	const struct llvm_unit *const unit = &whole->unit;

	for (size_t i = 0; i < unit->module_count; i++) {
		const struct file_part *const sections = unit->modules[i]->module.sections;
		const uint64_t mapping = sections[SECTION_FUNCTIONS].size;
		const uint64_t names =
			sections[SECTION_NAMES].size + sections[SECTION_CORRELATED_NAMES].size;

		whole->module_weight += mapping * WEIGHT_OF_MAPPING + names * WEIGHT_OF_NAMES;
		whole->sliced_need = larger_of(whole->sliced_need,
					       mapping * NEED_OF_MAPPING + names * NEED_OF_NAMES);
	}
	for (size_t i = 0; i < unit->profile_count; i++) {
		const struct found_profile *const profile = &unit->profiles[i];

		if (profile->is_indexed) {
			whole->module_weight += profile->size * WEIGHT_OF_INDEXED;
			whole->sliced_need += profile->size;
		} else {
			whole->profile_weight += profile->size;
			whole->fixed_need = profile->size * NEED_OF_PROFILE;
		}
	}
}

static void add_whole(struct planner *planner, struct llvm_unit unit)
{
	const struct llvm_cutting *const cutting = planner->cutting;
	struct whole whole = { .unit = unit };

	if (unit.module_count == 0)
		return;
	whole.unit.slice = WHOLE_SLICE;
	if (cutting->shards > 0) {
		const struct found_module *const module = unit.modules[0];

		if ((unit.profile_count > 0 && unit.profiles->is_indexed) ||
		    module->module.sections[SECTION_FUNCTIONS].size > LARGEST_FOR_ONE_SHARD)
			whole.unit.slice =
				(struct name_slice){ cutting->shard - 1, cutting->shards, 0, 1 };
		else if (found_module_key(module) % cutting->shards != cutting->shard - 1)
			return;
	}
	weigh(&whole);
	planner->weight += whole.module_weight + whole.profile_weight;
	*vector_push(&planner->wholes) = whole;
}

static void add_module(struct planner *planner, const struct found_module *module,
		       const struct found_profile *profiles, size_t count)
{
	const struct found_module **const alone =
		arena_array(&planner->arena, const struct found_module *, 1);

	*alone = module;
	add_whole(planner, (struct llvm_unit){ .modules = alone,
					       .module_count = 1,
					       .profiles = profiles,
					       .profile_count = count });
}

/* `listed` has an entry for each module that the file lists, or one with no module. */
static void add_indexed(struct planner *planner, const struct found_profile *listed, size_t count)
{
	const struct llvm_survey *const survey = planner->survey;
	const struct found_module **const modules =
		arena_array(&planner->arena, const struct found_module *,
			    listed->module ? count : survey->modules.count);
	size_t taken = 0;

	for (size_t i = 0; listed->module && i < count; i++)
		modules[taken++] = listed[i].module;
	for (size_t i = 0; !listed->module && i < survey->modules.count; i++)
		if (!survey->modules.items[i].module.is_member)
			modules[taken++] = &survey->modules.items[i];
	add_whole(planner, (struct llvm_unit){ .modules = modules,
					       .module_count = taken,
					       .profiles = listed,
					       .profile_count = 1 });
}

static void add_profiles(struct planner *planner)
{
	const struct found_profile *const profiles = planner->survey->profiles.items;
	const size_t count = planner->survey->profiles.count;

	for (size_t first = 0, end = 0; first < count; first = end) {
		const struct found_profile *const head = &profiles[first];

		while (end < count && (head->is_indexed ? profiles[end].file == head->file
							: profiles[end].module == head->module))
			end++;
		if (head->is_indexed)
			add_indexed(planner, head, end - first);
		else
			add_module(planner, head->module, head, end - first);
	}
}

/* Each part of a unit repeats some of its work. If profiles are shared out, that is the mapping;
 * and if functions are, it is the profiles and the names. So the heavier of the two is shared. */
static void cut(const struct whole *whole, uint64_t most_weight, const struct llvm_cutting *cutting)
{
	const uint64_t most_need = larger_of(cutting->most_memory, MIB);
	const uint64_t weight = whole->module_weight + whole->profile_weight;
	const uint64_t parts = (weight + most_weight / 2) / most_weight;
	const size_t profiles = whole->unit.profile_count;
	const bool by_profiles = whole->profile_weight > whole->module_weight;
	const size_t batches = by_profiles ? smaller_of(larger_of(parts, 1), profiles) : 1;
	struct llvm_unit unit = whole->unit;

	unit.slice.parts = (uint32_t)smaller_of(
		larger_of(whole->sliced_need / unit.slice.shards / most_need + 1,
			  by_profiles ? 1 : parts),
		cutting->most_parts);
	for (size_t batch = 0; batch < batches; batch++) {
		const size_t first = (size_t)((uint64_t)profiles * batch / batches);

		if (profiles > 0)
			unit.profiles = whole->unit.profiles + first;
		unit.profile_count = (size_t)((uint64_t)profiles * (batch + 1) / batches) - first;
		for (unit.slice.part = 0; unit.slice.part < unit.slice.parts; unit.slice.part++)
			cutting->add(cutting->context, &unit, weight / batches / unit.slice.parts,
				     whole->fixed_need + whole->sliced_need / unit.slice.parts);
	}
}

bool *llvm_modules_that_ran(const struct llvm_survey *survey)
{
	bool *const ran = memory_new(survey->modules.count + 1, sizeof(bool));
	bool has_profile_of_all = false;

	for (size_t i = 0; i < survey->profiles.count; i++) {
		if (survey->profiles.items[i].module)
			ran[survey->profiles.items[i].module - survey->modules.items] = true;
		else
			has_profile_of_all = true;
	}
	for (size_t i = 0; has_profile_of_all && i < survey->modules.count; i++)
		ran[i] = !survey->modules.items[i].module.is_member;
	return ran;
}

void llvm_cut(const struct llvm_survey *survey, const struct llvm_cutting *cutting)
{
	struct planner planner = { survey, .cutting = cutting };
	bool *const ran = llvm_modules_that_ran(survey);

	add_profiles(&planner);
	for (size_t i = 0; cutting->takes_idle && i < survey->modules.count; i++)
		if (!ran[i])
			add_module(&planner, &survey->modules.items[i], NULL, 0);
	for (size_t i = 0; i < planner.wholes.count; i++)
		cut(&planner.wholes.items[i],
		    larger_of(planner.weight / cutting->workers, LEAST_WEIGHT), cutting);
	memory_free(ran);
	vector_free(&planner.wholes);
	arena_free(&planner.arena);
}
