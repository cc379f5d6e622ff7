#include "gcov/line_count.h"

/* Zero between calls, and for blocks that are not on the line. */
struct line_member {
	uint32_t times; /* a block that is attached twice is entered twice */
	uint32_t node;
};

static void cover_blocks(struct line_counter *counter, uint32_t block_count)
{
	if (counter->members.count >= block_count)
		return;

	const size_t extra = block_count - counter->members.count;

	vector_reserve(&counter->members, extra);
	memset(counter->members.items + counter->members.count, 0,
	       extra * sizeof(struct line_member));
	counter->members.count = block_count;
}

/* Notes the line's blocks, and gives all that flows into them. */
static uint64_t gather_blocks(struct line_counter *counter, const struct layout *layout,
			      uint32_t lead, const struct flow *flow)
{
	const uint32_t function = layout->attachments[lead].function;
	uint64_t inflow = 0;

	counter->blocks.count = 0;
	for (uint32_t i = lead; i != NO_INDEX && layout->attachments[i].function == function;
	     i = layout->attachments[i].next) {
		const uint32_t block = layout->attachments[i].block;
		struct line_member *const member = &counter->members.items[block];

		if (member->times++ == 0) {
			member->node = (uint32_t)counter->blocks.count;
			*vector_push(&counter->blocks) = block;
		}
		inflow += block == ENTRY_BLOCK ? flow->blocks[block].out : flow->blocks[block].in;
	}
	return inflow;
}

static bool can_loop(uint64_t count, enum counting_rules rules)
{
	return count != 0 && (rules == RULES_LLVM || !count_is_negative(count));
}

static uint64_t count_loops(struct line_counter *counter, const struct flow *flow,
			    enum counting_rules rules)
{
	const struct graph *const graph = &flow->graph;

	loop_graph_clear(&counter->loops);
	for (size_t k = 0; k < counter->blocks.count; k++) {
		const uint32_t block = counter->blocks.items[k];

		loop_graph_add_node(&counter->loops, block);
		for (uint32_t i = graph->first_arc[block]; i < graph->first_arc[block + 1]; i++) {
			const struct line_member to = counter->members.items[graph->arcs[i].to];

			if (to.times && can_loop(flow->arcs[i], rules))
				loop_graph_add_edge(&counter->loops, to.node, flow->arcs[i]);
		}
	}
	return rules == RULES_LLVM ? loops_count_as_llvm(&counter->loops)
				   : loops_count_as_gcov(&counter->loops);
}

uint64_t line_count(struct line_counter *counter, const struct layout *layout, uint32_t lead,
		    const struct flow *flow, enum counting_rules rules)
{
	const struct graph *const graph = &flow->graph;
	bool goes_back = false; /* every cycle does, somewhere */

	cover_blocks(counter, graph->block_count);

	uint64_t count = gather_blocks(counter, layout, lead, flow);

	for (size_t k = 0; k < counter->blocks.count; k++) {
		const uint32_t block = counter->blocks.items[k];

		for (uint32_t i = graph->first_arc[block]; i < graph->first_arc[block + 1]; i++) {
			const uint32_t to = graph->arcs[i].to;
			const uint32_t times = counter->members.items[to].times;

			count -= times * flow->arcs[i];
			goes_back |= times && to <= block && flow->arcs[i];
		}
	}
	if (goes_back)
		count += count_loops(counter, flow, rules);

	for (size_t k = 0; k < counter->blocks.count; k++)
		counter->members.items[counter->blocks.items[k]].times = 0;
	return count;
}

void line_counter_free(struct line_counter *counter)
{
	vector_free(&counter->members);
	vector_free(&counter->blocks);
	loop_graph_free(&counter->loops);
}
