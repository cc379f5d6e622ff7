/* The reader of units has left out the branches of calls that may throw, and given the kind
 * BRANCH_EXCEPTION to those that it takes for clean-up. */
#include "base/path.h"
#include "cxx/statements.h"
#include "filter/steps.h"
#include "model/coverage.h"

struct judge {
	const uint8_t *signs; /* NULL if every line must be taken to have a condition */
	uint32_t line_count;
};

/* Where the compiler does not mark exceptions, any call would keep the branches of one. */
static bool has_no_condition(const struct judge *judge, uint32_t line, bool knows_exceptions)
{
	if (!judge->signs || line > judge->line_count)
		return false;

	const uint8_t signs = judge->signs[line];

	return !(signs & SIGN_CONDITION) &&
	       !(knows_exceptions && signs & SIGN_CALL && !(signs & SIGN_HIDDEN));
}

/* A handler that shares a line with its `try` cannot be told from the clean-up there. */
static bool may_hold_handler(const struct judge *judge, uint32_t line)
{
	return judge->signs && line <= judge->line_count && judge->signs[line] & SIGN_CATCH;
}

/* What is left of each block is added up again, as instances may now agree. */
static void drop_clean_ups(struct source *source, const struct judge *judge, struct arena *arena)
{
	const struct block_list *const blocks = &source->blocks[BLOCK_BRANCHES];
	struct coverage *const left = coverage_new(arena, &source->key);

	for (size_t i = 0; i < blocks->count; i++) {
		struct branch_block block = blocks->items[i];
		const bool keeps_all = may_hold_handler(judge, block.line);
		uint32_t kept = 0;

		for (uint32_t k = 0; k < block.count; k++) {
			if (block.branches[k].kind == BRANCH_EXCEPTION && !keeps_all)
				continue;
			block.branches[kept] = block.branches[k];
			if (block.branches[kept].kind == BRANCH_EXCEPTION)
				block.branches[kept].kind = BRANCH_PLAIN;
			kept++;
		}
		block.count = kept;
		if (kept > 0)
			coverage_add_block(left, &block);
	}
	source->blocks[BLOCK_BRANCHES] = coverage_to_source(left).blocks[BLOCK_BRANCHES];
}

static void drop_unconditional(struct block_list *blocks, const struct judge *judge)
{
	size_t kept = 0;

	for (size_t i = 0; i < blocks->count; i++)
		if (branch_block_is_from_regions(&blocks->items[i]) ||
		    !has_no_condition(judge, blocks->items[i].line,
				      blocks->items[i].compiler == BY_GCC))
			blocks->items[kept++] = blocks->items[i];
	blocks->count = kept;
}

/* A C compiler makes no branches of its own, so in C whatever is there comes from the source. */
void filter_to_source_level(const struct filtering *filtering)
{
	const struct source_group *const group = filtering->group;
	const bool is_plain_c = span_equal(path_extension(group->sources->key.path), SPAN("c"));
	struct judge judge = { 0 };

	for (struct source *source = group->sources; source < group->sources + group->count;
	     source++) {
		if (!source->blocks[BLOCK_BRANCHES].count &&
		    !source->blocks[BLOCK_CONDITIONS].count)
			continue;
		if (filtering->text && !is_plain_c && !judge.signs)
			judge = (struct judge){ statement_signs(filtering->text),
						text_line_count(filtering->text) };
		drop_clean_ups(source, &judge, group->arena);
		for (enum block_type type = 0; type < BLOCK_TYPES; type++)
			drop_unconditional(&source->blocks[type], &judge);
	}
}
