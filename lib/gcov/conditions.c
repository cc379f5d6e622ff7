#include "gcov/conditions.h"

#include "gcov/record.h"

struct condition_site {
	struct condition_site *next;
	struct branch_block group;
	uint32_t file;
	uint32_t record;
	uint32_t function;
	uint32_t condition; /* within the function */
};

static void add_site(struct conditions *conditions, const struct object *object,
		     const struct attachment *attachment, uint32_t condition, uint32_t terms)
{
	const struct line_record *const record = &object->layout.records[attachment->record];
	struct condition_site *const site = arena_array(object->arena, struct condition_site, 1);

	*site = (struct condition_site){
		.next = conditions->first_site,
		.group.branches = arena_array(object->arena, struct branch, 2 * (size_t)terms),
		.group.count = 2 * terms,
		.group.line = record->line,
		.group.type = BLOCK_CONDITIONS,
		.group.compiler = BY_GCC,
		.file = record->file,
		.record = attachment->record,
		.function = attachment->function,
		.condition = condition,
	};
	for (uint32_t i = 0; i < site->group.count; i++)
		site->group.branches[i] = (struct branch){ .evaluated = true };
	conditions->first_site = site;
}

static void find_sites(struct conditions *conditions, const struct object *object, uint32_t index)
{
	const struct notes_function *const function = &object->notes->functions.items[index];
	const struct condition *const noted =
		object->notes->conditions.items + function->conditions.first;
	const struct slice attachments = object->layout.functions[index].attachments;
	uint32_t *const condition_of = arena_array(object->arena, uint32_t, function->block_count);

	for (uint32_t block = 0; block < function->block_count; block++)
		condition_of[block] = NO_INDEX;
	for (uint32_t i = 0; i < function->conditions.count; i++)
		condition_of[noted[i].block] = i;

	for (uint32_t i = attachments.first; i < attachments.first + attachments.count; i++) {
		const struct attachment *const attachment = &object->layout.attachments[i];
		const uint32_t condition = condition_of[attachment->block];

		if (condition != NO_INDEX)
			add_site(conditions, object, attachment, condition, noted[condition].terms);
	}
}

struct conditions conditions_start(const struct object *object)
{
	struct conditions conditions = { 0 };

	for (uint32_t i = 0; i < object->notes->functions.count; i++)
		if (object->notes->functions.items[i].conditions.count > 0)
			find_sites(&conditions, object, i);
	return conditions;
}

void conditions_add_counts(const struct conditions *conditions,
			   const struct function_counts *counts)
{
	for (struct condition_site *site = conditions->first_site; site; site = site->next) {
		struct cursor counters = counts[site->function].conditions;
		uint64_t masks[2];

		if (counters.left == 0)
			continue;
		cursor_take(&counters, (uint64_t)site->condition * 2 * COUNTER_SIZE);
		masks[0] = record_counter(&counters);
		masks[1] = record_counter(&counters);
		for (uint32_t i = 0; i < site->group.count; i++)
			site->group.branches[i].taken += masks[i % 2] >> i / 2 & 1;
	}
}

void conditions_watch(const struct conditions *conditions, struct hits *hits)
{
	for (struct condition_site *site = conditions->first_site; site; site = site->next)
		hits_watch(hits, site->record, &site->group);
}

void conditions_fold(const struct conditions *conditions, const struct object_target *target)
{
	for (const struct condition_site *site = conditions->first_site; site; site = site->next)
		coverage_add_block(object_target_enter(target, site->file), &site->group);
}
