#include "tracefile/blocks.h"

#include <inttypes.h>

#include "base/buffer.h"
#include "base/hash.h"
#include "tracefile/fields.h"

static int compare_blocks_of(const struct branch_record *a, const struct branch_record *b)
{
	return a->line != b->line ? compare_numbers(a->line, b->line)
				  : compare_numbers(a->block, b->block);
}

static int compare_records(const void *left, const void *right)
{
	const struct branch_record *const a = left;
	const struct branch_record *const b = right;
	int order = compare_blocks_of(a, b);

	if (order == 0)
		order = compare_numbers(a->position, b->position);
	return order ? order : span_compare(a->label, b->label);
}

/* GCC's "6 -> 7". One block can hold the same one twice, from two functions. */
static bool read_arrow(struct span label, uint64_t *position)
{
	uint32_t from;
	uint32_t to;

	if (!field_number(span_cut(&label, '-'), &from) || !span_skip(&label, SPAN(">")) ||
	    !field_number(label, &to))
		return false;
	*position = (uint64_t)from << 32 | to;
	return true;
}

static bool in_order(const branch_records *records)
{
	for (size_t i = 1; i < records->count; i++)
		if (compare_blocks_of(&records->items[i - 1], &records->items[i]) > 0)
			return false;
	return true;
}

/* Text labels keep the order of the file, but for GCC's, whose own order is mostly the truth. */
static void restore_order(branch_records *records)
{
	for (size_t i = 0; i < records->count; i++) {
		struct branch_record *const record = &records->items[i];

		if (record->label.size > 0 && !read_arrow(record->label, &record->position))
			record->position = i;
	}
	vector_sort(records, compare_records);
}

static size_t end_of_block(const branch_records *records, size_t first)
{
	size_t end = first + 1;

	while (end < records->count &&
	       compare_blocks_of(&records->items[first], &records->items[end]) == 0)
		end++;
	return end;
}

/* Likewise, but it also ends where its first number comes again. */
static size_t end_of_numbering(const branch_records *records, size_t first)
{
	const struct branch_record *const items = records->items;
	size_t end = first + 1;

	while (end < records->count && compare_blocks_of(&items[first], &items[end]) == 0 &&
	       (items[end].label.size > 0 || items[end].position != items[first].position))
		end++;
	return end;
}

static bool goes_by_position(const struct branch_record *records, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (records[i].label.size > 0 || records[i].position != i)
			return false;
	return true;
}

static bool has_text(const struct branch_record *records, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (records[i].label.size > 0)
			return true;
	return false;
}

static void absorb(struct branch_record *kept, const struct branch_record *repeat)
{
	branch_add(&kept->branch, &repeat->branch);
	if (kept->branch.kind == BRANCH_PLAIN)
		kept->branch.kind = repeat->branch.kind;
}

/* For records that are sorted by position. Gives how many are left. */
static size_t add_up_by_position(struct branch_record *records, size_t count)
{
	size_t kept = 0;

	for (size_t i = 0; i < count; i++) {
		if (kept > 0 && records[kept - 1].position == records[i].position)
			absorb(&records[kept - 1], &records[i]);
		else
			records[kept++] = records[i];
	}
	return kept;
}

static bool same_label(const void *item, const void *key)
{
	const struct branch_record *const a = item;
	const struct branch_record *const b = key;

	return span_equal(a->label, b->label) && (a->label.size > 0 || a->position == b->position);
}

static size_t add_up_by_label(struct branch_record *records, size_t count, struct arena *arena)
{
	struct table seen = { 0 };
	size_t kept = 0;

	for (size_t i = 0; i < count; i++) {
		const struct branch_record record = records[i];
		uint64_t hash = hash_number(record.position);

		if (read_arrow(record.label, &hash)) {
			records[kept++] = record;
			continue;
		}
		if (record.label.size > 0)
			hash = hash_bytes(record.label);

		void **const place = table_enter(&seen, arena, hash, same_label, &record);

		if (*place) {
			absorb(*place, &record);
		} else {
			records[kept] = record;
			*place = &records[kept++];
		}
	}
	return kept;
}

/* `step` is how many records share a number. */
static struct span join_labels(const struct branch_record *records, size_t count, uint64_t step,
			       struct arena *arena)
{
	struct buffer text = { 0 };

	for (size_t i = 0; i < count; i++) {
		if (records[i].label.size > 0)
			buffer_add(&text, records[i].label);
		else
			buffer_add_decimal(&text, records[i].position / step);
		buffer_add_char(&text, '\n');
	}

	const struct span labels = arena_copy(arena, buffer_span(&text));

	buffer_free(&text);
	return labels;
}

static void add_block(struct section *section, const struct branch_record *records, size_t count,
		      enum block_type type)
{
	struct branch_block *const block = vector_push(&section->blocks);

	*block = (struct branch_block){
		.branches = arena_array(section->arena, struct branch, count),
		.count = (uint32_t)count,
		.line = records->line,
		.type = type,
	};
	for (size_t i = 0; i < count; i++)
		block->branches[i] = records[i].branch;
	if (!goes_by_position(records, count))
		block->labels = join_labels(records, count, type == BLOCK_CONDITIONS ? 2 : 1,
					    section->arena);
}

static bool same_signature(const void *item, const void *key)
{
	return ((const struct branch_block *)item)->line ==
		       ((const struct branch_block *)key)->line &&
	       branch_block_compare_signatures(item, key) == 0;
}

static void rank_blocks(struct section *section)
{
	struct branch_block *const blocks = section->blocks.items;
	const size_t count = section->blocks.count;
	struct table latest = { 0 };

	for (size_t i = 0; i < count; i++) {
		const bool is_alone = (i == 0 || blocks[i - 1].line != blocks[i].line) &&
				      (i + 1 == count || blocks[i + 1].line != blocks[i].line);

		if (is_alone)
			continue;

		void **const place =
			table_enter(&latest, section->arena, branch_block_hash(&blocks[i]),
				    same_signature, &blocks[i]);

		if (*place)
			blocks[i].rank = ((const struct branch_block *)*place)->rank + 1;
		*place = &blocks[i];
	}
}

/* One pass for what nearly every writer gives: records in order, with positions for labels.
 * Returns false, and adds nothing, for anything else. It has no branch that depends on the size of
 * a block, as most of those would be mispredicted. */
static bool add_plain_blocks(struct section *section)
{
	const branch_records *const all = &section->records[BLOCK_BRANCHES];
	struct branch *const branches = arena_array(section->arena, struct branch, all->count);
	uint32_t *const starts = arena_array(section->arena, uint32_t, all->count + 1);
	uint64_t latest = 0;
	uint64_t position = 0;
	size_t count = 0;
	bool is_plain = all->count < UINT32_MAX;

	for (size_t i = 0; i < all->count; i++) {
		const struct branch_record *const record = &all->items[i];
		const uint64_t place = (uint64_t)record->line << 32 | record->block;
		const bool is_new = (place > latest) | (i == 0);

		starts[count] = (uint32_t)i;
		count += is_new;
		position = (position + 1) * !is_new;
		is_plain &= (place >= latest) & (record->position == position) &
			    (record->label.size == 0);
		latest = place;
		branches[i] = record->branch;
	}
	if (!is_plain)
		return false;
	starts[count] = (uint32_t)all->count;
	for (size_t i = 0; i < count; i++)
		*vector_push(&section->blocks) =
			(struct branch_block){ .branches = branches + starts[i],
					       .count = starts[i + 1] - starts[i],
					       .line = all->items[starts[i]].line };
	section->branches = branches;
	return true;
}

static void add_any_blocks(struct section *section)
{
	branch_records *const all = &section->records[BLOCK_BRANCHES];
	const bool was_in_order = in_order(all);

	if (!was_in_order)
		restore_order(all);
	for (size_t first = 0, end; first < all->count; first = end) {
		struct branch_record *const records = &all->items[first];

		end = section->restarts_begin_blocks && was_in_order ? end_of_numbering(all, first)
								     : end_of_block(all, first);

		size_t count = end - first;

		if (has_text(records, count)) {
			count = add_up_by_label(records, count, section->arena);
		} else if (!goes_by_position(records, count)) {
			sort_array(records, count, sizeof(*records), compare_records);
			count = add_up_by_position(records, count);
		}
		add_block(section, records, count, BLOCK_BRANCHES);
	}
}

void blocks_of_branches(struct section *section)
{
	if (!add_plain_blocks(section))
		add_any_blocks(section);
	rank_blocks(section);
}

/* For sorted records with no repeats. Whether every term has at least one sense. */
static bool has_each_term(const struct branch_record *records, size_t count)
{
	uint64_t terms = 0;

	for (size_t i = 0; i < count; i++)
		terms += i == 0 || records[i].position / 2 != records[i - 1].position / 2;
	return terms == records->block;
}

/* A sense that is not listed was not covered. */
static const struct branch_record *with_both_senses(const struct branch_record *records,
						    size_t count, struct arena *arena)
{
	struct branch_record *const all =
		arena_array(arena, struct branch_record, 2 * (size_t)records->block);

	for (size_t i = 0; i < count; i++) {
		const uint64_t other = records[i].position ^ 1;

		all[other] = records[i];
		all[other].position = other;
		all[other].branch = (struct branch){ .evaluated = records[i].branch.evaluated };
	}
	for (size_t i = 0; i < count; i++)
		all[records[i].position] = records[i];
	return all;
}

void blocks_of_conditions(struct section *section)
{
	branch_records *const all = &section->records[BLOCK_CONDITIONS];

	vector_sort(all, compare_records);
	for (size_t first = 0, end; first < all->count; first = end) {
		struct branch_record *const records = &all->items[first];

		end = end_of_block(all, first);

		const size_t count = add_up_by_position(records, end - first);
		const size_t senses = 2 * (size_t)records->block;

		if (!has_each_term(records, count)) {
			section_drop(&section->malformed, 0,
				     "the section lacks MCDC records of the %" PRIu32
				     " terms on source line %" PRIu32,
				     records->block, records->line);
			continue;
		}
		add_block(section,
			  count == senses ? records
					  : with_both_senses(records, count, section->arena),
			  senses, BLOCK_CONDITIONS);
	}
}
