#include "gcov/hits.h"

#include "base/hash.h"

struct watched_block {
	struct watched_block *next;
	struct branch_block *block;
	bool starts_evaluated;
};

/* A line with branches or conditions. It has several records if its function has instances. */
struct forking_line {
	struct watched_block *blocks;
	bool is_pending; /* the latest counts file touched it, and it is yet to be moved */
	bool ran;
};

static uint64_t hash_of_record(const struct object *object, uint32_t record)
{
	return hash_pair(object->layout.records[record].file, object->layout.records[record].line);
}

void hits_watch(struct hits *hits, uint32_t record, struct branch_block *block)
{
	struct arena *const arena = hits->object->arena;
	void **const place =
		table_enter(&hits->lines, arena, hash_of_record(hits->object, record), NULL, NULL);

	if (!*place)
		*place = arena_zeroed(arena, struct forking_line, 1);

	struct forking_line *const line = *place;
	struct watched_block *const watched = arena_array(arena, struct watched_block, 1);

	*watched = (struct watched_block){ line->blocks, block, block->branches[0].evaluated };
	line->blocks = watched;
}

static void index_lines(struct hits *hits)
{
	const struct object *const object = hits->object;

	hits->line_of =
		arena_array(object->arena, struct forking_line *, object->layout.record_count);
	for (uint32_t i = 0; i < object->layout.record_count; i++)
		hits->line_of[i] = table_find(&hits->lines, hash_of_record(object, i), NULL, NULL);
}

static bool has_taken_branch(const struct forking_line *line)
{
	for (const struct watched_block *watched = line->blocks; watched; watched = watched->next)
		if (branch_block_is_hit(watched->block))
			return true;
	return false;
}

/* Returns false if no counts have changed the block since it was last cleared. */
static bool was_reached(const struct watched_block *watched)
{
	for (uint32_t i = 0; i < watched->block->count; i++)
		if (watched->block->branches[i].evaluated != watched->starts_evaluated)
			return true;
	return false;
}

static void move_blocks(const struct object *object, uint32_t record, struct forking_line *line,
			const struct object_target *test, const struct object_target *rest)
{
	const uint32_t file = object->layout.records[record].file;

	/* Counts that do not add up can leave a taken branch on a line that has no count. */
	if (!line->ran && has_taken_branch(line)) {
		object_fold_record(object, record, test);
		line->ran = true;
	}
	for (const struct watched_block *watched = line->blocks; watched; watched = watched->next) {
		struct branch_block *const block = watched->block;

		if (!line->ran && !was_reached(watched))
			continue;
		coverage_add_block(object_target_enter(line->ran ? test : rest, file), block);
		for (uint32_t i = 0; i < block->count; i++) {
			block->branches[i].taken = 0;
			block->branches[i].evaluated = watched->starts_evaluated;
		}
	}
	line->is_pending = line->ran = false;
}

void hits_move(struct hits *hits, bool with_functions, const struct object_target *test,
	       const struct object_target *rest)
{
	struct object *const object = hits->object;

	if (!hits->line_of && hits->lines.count > 0)
		index_lines(hits);
	for (uint32_t i = 0; i < object->touched_count; i++) {
		const uint32_t record = object->touched[i];
		const bool ran = object->records[record].total > 0;

		if (ran)
			object_fold_record(object, record, test);
		object->records[record].total = 0;
		if (hits->line_of && hits->line_of[record]) {
			hits->line_of[record]->is_pending = true;
			hits->line_of[record]->ran |= ran;
		}
	}
	for (uint32_t i = 0; hits->line_of && i < object->touched_count; i++) {
		struct forking_line *const line = hits->line_of[object->touched[i]];

		if (line && line->is_pending)
			move_blocks(object, object->touched[i], line, test, rest);
	}
	for (uint32_t i = 0; i < object->notes->functions.count; i++) {
		if (with_functions && object->functions[i].calls > 0)
			object_fold_function(object, i, test);
		object->functions[i].calls = 0;
	}
}
