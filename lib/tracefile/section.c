#include "tracefile/section.h"

#include <inttypes.h>

#include "base/hash.h"
#include "tracefile/blocks.h"

void section_clear(struct section *section)
{
	arena_reset(&section->arena);
	section->lines.count = section->fingerprints.count = section->functions.count = 0;
	section->calls.count = section->leaders.count = section->blocks.count = 0;
	section->regions.count = 0;
	for (enum block_type type = 0; type < BLOCK_TYPES; type++)
		section->records[type].count = 0;
}

void section_free(struct section *section)
{
	arena_free(&section->arena);
	vector_free(&section->lines);
	vector_free(&section->fingerprints);
	vector_free(&section->functions);
	vector_free(&section->regions);
	vector_free(&section->calls);
	vector_free(&section->leaders);
	vector_free(&section->blocks);
	for (enum block_type type = 0; type < BLOCK_TYPES; type++)
		vector_free(&section->records[type]);
}

static bool index_leaders(struct section *section, struct table *leaders, struct error *error)
{
	for (size_t i = 0; i < section->leaders.count; i++) {
		struct leader_record *const leader = &section->leaders.items[i];
		void **const place = table_enter(leaders, &section->arena,
						 hash_number(leader->index), NULL, NULL);

		if (*place && memcmp(*place, leader, sizeof(*leader)) != 0)
			return fail_as(
				error, ERROR_CORRUPT,
				"the section has two different FNL records with the index %" PRIu32,
				leader->index);
		*place = leader;
	}
	return true;
}

static struct table index_names(struct section *section)
{
	struct table names = { 0 };

	table_reserve(&names, &section->arena, section->functions.count);
	for (size_t i = section->functions.count; i-- > 0;) {
		struct function *const function = &section->functions.items[i];

		*table_enter(&names, &section->arena, function->name_hash, table_match_span,
			     &function->name) = function;
	}
	return names;
}

static bool join_calls(struct section *section, uint64_t *place, struct error *error)
{
	struct table leaders = { 0 };

	if (section->calls.count == 0)
		return true;
	/* So that the table's pointers hold while aliases are added. */
	vector_reserve(&section->functions, section->calls.count);

	const struct table names = index_names(section);

	if (!index_leaders(section, &leaders, error))
		return false;
	for (size_t i = 0; i < section->calls.count; i++) {
		const struct call_record *const call = &section->calls.items[i];
		const uint64_t hash = hash_bytes(call->name);
		const struct leader_record *const leader =
			call->is_alias ? table_find(&leaders, hash_number(call->leader), NULL, NULL)
				       : NULL;
		struct function *const function =
			call->is_alias ? NULL
				       : table_find(&names, hash, table_match_span, &call->name);

		if (leader) {
			*vector_push(&section->functions) =
				(struct function){ call->name, hash, call->count,
						   leader->start_line, leader->end_line };
		} else if (function) {
			function->count = add_saturating(function->count, call->count);
		} else {
			*place = call->place;
			return fail_as(error, ERROR_CORRUPT,
				       "the section has no %s record for the function '%.*s'",
				       call->is_alias ? "FNL" : "FN",
				       SPAN_ARGS(span_first(call->name, 100)));
		}
	}
	return true;
}

bool section_close(struct section *section, uint64_t *place, struct error *error)
{
	blocks_of_branches(section);
	return blocks_of_conditions(section, error) && join_calls(section, place, error);
}

void section_fold(const struct section *section, enum letters letters, struct coverage *coverage)
{
	for (size_t i = 0; i < section->lines.count; i++)
		coverage_add_line(coverage, section->lines.items[i].number,
				  section->lines.items[i].count);
	for (size_t i = 0; i < section->functions.count; i++)
		coverage_add_function(coverage, &section->functions.items[i]);
	for (size_t i = 0; i < section->fingerprints.count; i++)
		coverage_add_fingerprint(coverage, &section->fingerprints.items[i]);
	for (size_t i = 0; i < section->regions.count; i++)
		coverage_add_region(coverage, &section->regions.items[i]);
	for (size_t i = 0; i < section->blocks.count; i++) {
		struct branch_block block = section->blocks.items[i];

		if (block.type == BLOCK_BRANCHES)
			block.letters = letters;
		coverage_add_block(coverage, &block);
	}
}
