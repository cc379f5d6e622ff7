#include "report/branch_words.h"

#include <inttypes.h>

#include "base/buffer.h"
#include "base/hash.h"
#include "base/table.h"

/* GCC labels a branch with block numbers, such as "3 -> 4", which tell a reader nothing. */
static bool is_descriptive(struct span label)
{
	for (size_t i = 0; i < label.size; i++)
		if (!is_digit(label.data[i]) && !strchr(" ->", label.data[i]))
			return true;
	return false;
}

static void describe_condition(struct buffer *out, const struct branch_block *block, uint32_t index,
			       struct span label)
{
	const struct branch *const branch = &block->branches[index];

	if (is_descriptive(label))
		buffer_printf(out, "condition '%.*s'", SPAN_ARGS(label));
	else if (branch->place > 0)
		buffer_printf(out, "the condition at column %" PRIu32, branch->place);
	else
		buffer_printf(out, "condition %" PRIu32 " of %" PRIu32, index / 2 + 1,
			      block->count / 2);
	buffer_printf(out, " was %sdecisive", branch->taken ? "" : "never ");
	if (!branch_block_is_from_regions(block)) /* LLVM has one verdict for both senses */
		buffer_printf(out, " when %s", index % 2 ? "false" : "true");
}

static void describe_branch(struct buffer *out, const struct branch_block *block, uint32_t index,
			    struct span label)
{
	const struct branch *const branch = &block->branches[index];
	const char *const never = branch->taken ? "" : "never ";

	switch ((enum branch_target)branch->target) {
	case TARGET_LINE:
		if (branch->place == block->line)
			buffer_printf(out, "%stook the branch that stays on this line", never);
		else
			buffer_printf(out, "%swent to line %" PRIu32, never, branch->place);
		break;
	case TARGET_RETURN:
		buffer_printf(out, "%sreturned from here", never);
		break;
	case TARGET_AFTER_CALL:
		buffer_printf(out, "a call %sreturned", never);
		break;
	case TARGET_THROW:
		buffer_printf(out, "a call %sthrew", never);
		break;
	case TARGET_TRUE:
	case TARGET_FALSE:
		buffer_printf(out, "the condition at column %" PRIu32 " was %s%s", branch->place,
			      never, branch->target == TARGET_TRUE ? "true" : "false");
		break;
	case TARGET_UNKNOWN:
	case TARGET_SEVERAL:
		if (is_descriptive(label))
			buffer_printf(out, "branch '%.*s'", SPAN_ARGS(label));
		else
			buffer_printf(out, "branch %" PRIu32, index);
		buffer_printf(out, "%s was %staken",
			      branch->kind == BRANCH_EXCEPTION ? ", an exception," : "", never);
		break;
	}
}

/* Finds the branches that share their target with another, as the two ways out of `a && b` do. */
static const bool *find_twins(const struct branch_block *block, struct arena *arena)
{
	bool *const has_twin = arena_zeroed(arena, bool, block->count);
	struct table first_with_target = { 0 };

	for (uint32_t i = 0; i < block->count; i++) {
		const struct branch *const branch = &block->branches[i];

		if (branch->target == TARGET_UNKNOWN || branch->target == TARGET_SEVERAL ||
		    (block->type == BLOCK_CONDITIONS && branch->place == 0))
			continue;

		void **const first =
			table_enter(&first_with_target, arena,
				    hash_pair(branch->target, branch->place), NULL, NULL);

		if (*first)
			has_twin[i] = *(bool *)*first = true;
		else
			*first = &has_twin[i];
	}
	return has_twin;
}

const struct span *branch_words(const struct branch_block *block, struct arena *arena)
{
	struct span *const clauses = arena_array(arena, struct span, block->count);
	const bool *const has_twin = find_twins(block, arena);
	const bool is_mcdc = block->type == BLOCK_CONDITIONS;
	struct span labels = block->labels;
	struct span label = { 0 };
	struct buffer text = { 0 };

	for (uint32_t i = 0; i < block->count; i++) {
		if (!is_mcdc || i % 2 == 0) /* the two senses of a condition have one label */
			label = span_cut(&labels, '\n');
		text.size = 0;
		(is_mcdc ? describe_condition : describe_branch)(&text, block, i, label);
		if (has_twin[i] && is_mcdc)
			buffer_printf(&text, " (condition %" PRIu32 ")", i / 2 + 1);
		else if (has_twin[i])
			buffer_printf(&text, " (branch %" PRIu32 ")", i);
		clauses[i] = arena_copy(arena, buffer_span(&text));
	}
	buffer_free(&text);
	return clauses;
}
