#include "tracefile/section.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/hash.h"
#include "tracefile/blocks.h"

void section_clear(struct section *section, struct arena *arena)
{
	section->arena = arena;
	section->branches = NULL;
	section->lines.count = section->checksums.count = section->functions.count = 0;
	section->calls.count = section->leaders.count = section->blocks.count = 0;
	section->versions.count = section->regions.count = section->pruned.count = 0;
	section->gcc_blocks.count = 0;
	section->malformed.count = section->unknown_functions.count = 0;
	for (enum block_type type = 0; type < BLOCK_TYPES; type++)
		section->records[type].count = 0;
}

void section_free(struct section *section)
{
	vector_free(&section->lines);
	vector_free(&section->checksums);
	vector_free(&section->functions);
	vector_free(&section->versions);
	vector_free(&section->regions);
	vector_free(&section->pruned);
	vector_free(&section->gcc_blocks);
	vector_free(&section->calls);
	vector_free(&section->leaders);
	vector_free(&section->blocks);
	for (enum block_type type = 0; type < BLOCK_TYPES; type++)
		vector_free(&section->records[type]);
}

void section_drop(struct dropped_records *dropped, uint64_t place, const char *format, ...)
{
	va_list arguments;

	if (dropped->count++ > 0)
		return;
	dropped->place = place;
	va_start(arguments, format);
	vsnprintf(dropped->cause.text, sizeof(dropped->cause.text), format, arguments);
	va_end(arguments);
}

static struct table index_leaders(struct section *section)
{
	struct table leaders = { 0 };

	for (size_t i = 0; i < section->leaders.count; i++) {
		struct leader_record *const leader = &section->leaders.items[i];
		void **const place = table_enter(&leaders, section->arena,
						 hash_number(leader->index), NULL, NULL);
		struct leader_record *const first = *place;

		if (!first) {
			*place = leader;
		} else if (first->start_line != leader->start_line ||
			   first->end_line != leader->end_line) {
			first->is_ambiguous = true;
			section_drop(
				&section->malformed, 0,
				"the section has two different FNL records with the index %" PRIu32,
				leader->index);
		}
	}
	return leaders;
}

static struct table index_names(struct section *section)
{
	struct table names = { 0 };

	table_reserve(&names, section->arena, section->functions.count);
	for (size_t i = section->functions.count; i-- > 0;) {
		struct function *const function = &section->functions.items[i];

		*table_enter(&names, section->arena, function->name_hash, table_match_span,
			     &function->name) = function;
	}
	return names;
}

static void join_calls(struct section *section)
{
	if (section->calls.count == 0)
		return;
	/* So that the table's pointers hold while aliases are added. */
	vector_reserve(&section->functions, section->calls.count);

	const struct table names = index_names(section);
	const struct table leaders = index_leaders(section);

	for (size_t i = 0; i < section->calls.count; i++) {
		const struct call_record *const call = &section->calls.items[i];
		const uint64_t hash = hash_bytes(call->name);
		const struct leader_record *const leader =
			call->is_alias ? table_find(&leaders, hash_number(call->leader), NULL, NULL)
				       : NULL;
		struct function *const function =
			call->is_alias ? NULL
				       : table_find(&names, hash, table_match_span, &call->name);

		if (leader && leader->is_ambiguous) {
			section->malformed.count++;
		} else if (leader) {
			*vector_push(&section->functions) =
				(struct function){ call->name, hash, call->count,
						   leader->start_line, leader->end_line };
		} else if (function) {
			function->count = add_saturating(function->count, call->count);
		} else {
			section_drop(&section->unknown_functions, call->place,
				     "the section has no %s record for the function '%.*s'",
				     call->is_alias ? "FNL" : "FN",
				     SPAN_ARGS(span_first(call->name, 100)));
		}
	}
}

static void mark_gcc_blocks(struct section *section)
{
	struct table places = { 0 };

	for (size_t i = 0; i < section->gcc_blocks.count; i++) {
		struct block_place *const place = &section->gcc_blocks.items[i];

		*table_enter(&places, section->arena, hash_pair(place->line, place->count), NULL,
			     NULL) = place;
	}
	for (size_t i = 0; places.count > 0 && i < section->blocks.count; i++) {
		struct branch_block *const block = &section->blocks.items[i];

		if (table_find(&places, hash_pair(block->line, block->count), NULL, NULL))
			block->compiler = BY_GCC;
	}
}

void section_close(struct section *section)
{
	blocks_of_branches(section);
	mark_gcc_blocks(section);
	blocks_of_conditions(section);
	join_calls(section);
}

void section_set_letters(struct section *section, enum letters letters)
{
	for (size_t i = 0; i < section->blocks.count; i++)
		if (section->blocks.items[i].type == BLOCK_BRANCHES)
			section->blocks.items[i].letters = letters;
}

void section_fold(const struct section *section, struct coverage *coverage)
{
	for (size_t i = 0; i < section->lines.count; i++)
		coverage_add_line(coverage, section->lines.items[i].number,
				  section->lines.items[i].count);
	for (size_t i = 0; i < section->functions.count; i++)
		coverage_add_function(coverage, &section->functions.items[i]);
	for (size_t i = 0; i < section->checksums.count; i++)
		coverage_add_checksum(coverage, &section->checksums.items[i]);
	for (size_t i = 0; i < section->versions.count; i++)
		coverage_add_version(coverage, &section->versions.items[i]);
	for (size_t i = 0; i < section->pruned.count; i++)
		coverage_add_pruned(coverage, section->pruned.items[i]);
	for (size_t i = 0; i < section->regions.count; i++)
		coverage_add_region(coverage, &section->regions.items[i]);
	for (size_t i = 0; i < section->blocks.count; i++)
		coverage_add_block(coverage, &section->blocks.items[i]);
}

static inline int compare_lines(const void *left, const void *right)
{
	return compare_numbers(((const struct line *)left)->number,
			       ((const struct line *)right)->number);
}

static ALWAYS_INLINE bool ascend(const char *items, size_t count, size_t size,
				 int (*compare)(const void *, const void *))
{
	for (size_t i = 1; i < count; i++)
		if (compare(items + (i - 1) * size, items + i * size) >= 0)
			return false;
	return true;
}

/* Returns a sorted copy, or NULL if two items are equal. */
static ALWAYS_INLINE void *copy_in_order(void *items, size_t count, size_t size,
					 int (*compare)(const void *, const void *),
					 struct arena *arena)
{
	if (!ascend(items, count, size, compare)) {
		sort_array(items, count, size, compare);
		if (!ascend(items, count, size, compare))
			return NULL;
	}
	return (void *)arena_copy(arena, (struct span){ items, count * size }).data;
}

#define IN_ORDER(vector, compare)                                                         \
	copy_in_order((vector).items, (vector).count, sizeof((vector).items[0]), compare, \
		      section->arena)

bool section_to_source(struct section *section, struct source *source)
{
	struct block_list *const blocks = &source->blocks[BLOCK_BRANCHES];

	if (section->checksums.count + section->versions.count + section->pruned.count +
		    section->regions.count + section->records[BLOCK_CONDITIONS].count >
	    0)
		return false;
	source->lines = IN_ORDER(section->lines, compare_lines);
	source->line_count = section->lines.count;
	source->functions = IN_ORDER(section->functions, compare_functions);
	source->function_count = section->functions.count;
	blocks->items = IN_ORDER(section->blocks, compare_blocks);
	blocks->count = section->blocks.count;
	return source->lines && source->functions && blocks->items;
}
