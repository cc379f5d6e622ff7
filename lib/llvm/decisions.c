#include "llvm/decisions.h"

/* How deep decisions may lie within each other. */
enum { DEEPEST_NEST = 256 };

/* LLVM 18 has a bit for every combination of values. */
enum { MOST_CONDITIONS_IN_18 = 30 };

#define SENSES 2

/* The decisions that the current region may belong to, the oldest first. */
struct nest {
	struct decision *items[DEEPEST_NEST];
	size_t count;
};

static bool holds(const struct decision *decision, const struct mapped_region *region)
{
	return decision->region->view != region->view || /* it has adopted the view */
	       (position_compare(decision->region->start, region->start) <= 0 &&
		position_compare(region->end, decision->region->end) <= 0);
}

/* Regions come in the order of their starts, so a decision that has ended gets no more. */
static void drop_finished(struct nest *nest, const struct mapped_region *next)
{
	size_t kept = 0;

	for (size_t i = 0; i < nest->count; i++) {
		struct decision *const decision = nest->items[i];

		if (decision->met < decision->count &&
		    (decision->region->view != next->view ||
		     position_compare(next->start, decision->region->end) <= 0))
			nest->items[kept++] = decision;
	}
	nest->count = kept;
}

static void add_condition(const struct nest *nest, const struct mapped_region *region)
{
	const uint32_t id = region->condition.id;

	for (size_t i = 0; i < nest->count; i++) {
		struct decision *const decision = nest->items[i];

		if (!holds(decision, region) || id >= decision->count ||
		    decision->term_of[id] != NO_CONDITION)
			continue;

		/* Place 0 is kept for the first condition. */
		const uint32_t term =
			id == 0 ? 0 : decision->met + (decision->term_of[0] == NO_CONDITION);

		decision->term_of[id] = term;
		decision->terms[term] = region;
		decision->met++;
		return;
	}
}

static struct decision *oldest_holder(const struct nest *nest, const struct mapped_region *region)
{
	for (size_t i = 0; i < nest->count; i++)
		if (holds(nest->items[i], region))
			return nest->items[i];
	return NULL;
}

static struct decision begin_decision(const struct mapped_region *region, struct arena *arena)
{
	const uint32_t count = region->decision.conditions;
	const struct decision decision = { region,
					   arena_array(arena, const struct mapped_region *, count),
					   arena_array(arena, uint32_t, count), count, 0 };

	for (uint32_t id = 0; id < count; id++)
		decision.term_of[id] = NO_CONDITION;
	return decision;
}

/* Returns how many decisions there are, or 0 if they claim more conditions than there are regions.
 */
static size_t count_decisions(const struct mapping *mapping)
{
	uint64_t conditions = 0;
	size_t count = 0;

	for (size_t i = 0; i < mapping->regions.count; i++) {
		if (mapping->regions.items[i].kind == MAPPED_DECISION) {
			conditions += mapping->regions.items[i].decision.conditions;
			count++;
		}
	}
	return conditions <= mapping->regions.count ? count : 0;
}

bool decisions_find(const struct mapping *mapping, struct arena *arena,
		    struct decision_list *decisions)
{
	const size_t count = count_decisions(mapping);
	struct decision **const adopters =
		arena_zeroed(arena, struct decision *, mapping->views.count);
	struct nest nest = { .count = 0 };

	*decisions = (struct decision_list){ arena_array(arena, struct decision, count), 0 };
	if (count == 0)
		return !mapping->has_decisions;
	for (size_t i = 0; i < mapping->regions.count; i++) {
		const struct mapped_region *const region = &mapping->regions.items[i];

		if (i == mapping->views.items[region->view].first) {
			nest.items[0] = adopters[region->view];
			nest.count = nest.items[0] != NULL;
		}
		drop_finished(&nest, region);
		if (region->kind == MAPPED_EXPANSION) {
			adopters[region->expanded_view] = oldest_holder(&nest, region);
		} else if (region->kind == MAPPED_CONDITION) {
			add_condition(&nest, region);
		} else if (region->kind == MAPPED_DECISION) {
			if (nest.count == DEEPEST_NEST)
				return false;
			decisions->items[decisions->count] = begin_decision(region, arena);
			nest.items[nest.count++] = &decisions->items[decisions->count++];
		}
	}

	/* Clang can leave out a condition, as one in a system header's macro. llvm-cov then passes
	 * over the decision too. */
	size_t kept = 0;

	for (size_t i = 0; i < decisions->count; i++)
		if (decisions->items[i].count > 0 &&
		    decisions->items[i].met == decisions->items[i].count)
			decisions->items[kept++] = decisions->items[i];
	decisions->count = kept;
	return true;
}

/* The number of a way is the sum of the offsets of the edges that it takes. */
struct node {
	uint32_t next[SENSES];
	uint64_t offsets[SENSES];
	uint64_t width;   /* how many ways lead here */
	uint32_t waiting; /* edges that lead here, and have not been numbered */
};

/* An edge that ends the decision. */
struct exit {
	uint64_t *offset;
	uint64_t width;
	size_t order;
};

static int compare_exits(const void *left, const void *right)
{
	const struct exit *const a = left;
	const struct exit *const b = right;

	return a->width != b->width ? compare_numbers(b->width, a->width)
				    : compare_numbers(a->order, b->order);
}

static bool make_nodes(const struct decision *decision, struct node *nodes)
{
	for (uint32_t id = 0; id < decision->count; id++) {
		for (enum sense sense = 0; sense < SENSES; sense++) {
			const uint32_t next =
				decision->terms[decision->term_of[id]]->condition.next[sense];

			nodes[id].next[sense] = next;
			if (next == NO_CONDITION)
				continue;
			if (next == 0 || next >= decision->count)
				return false;
			nodes[next].waiting++;
		}
	}
	return true;
}

/* Sets the offsets. Returns how many ways there are, or 0 if a condition is never reached. */
static uint64_t number_ways(struct node *nodes, uint32_t count, struct arena *arena)
{
	uint32_t *const queue = arena_array(arena, uint32_t, count);
	struct exit *const exits = arena_array(arena, struct exit, SENSES * (size_t)count);
	size_t queued = 1;
	size_t exit_count = 0;
	uint64_t ways = 0;

	queue[0] = 0;
	nodes[0].width = 1;
	for (size_t i = 0; i < queued; i++) {
		struct node *const node = &nodes[queue[i]];

		for (size_t sense = SENSES; sense-- > 0;) {
			if (node->next[sense] == NO_CONDITION) {
				exits[exit_count] = (struct exit){ &node->offsets[sense],
								   node->width, exit_count };
				exit_count++;
				continue;
			}

			struct node *const next = &nodes[node->next[sense]];

			node->offsets[sense] = next->width;
			next->width = add_saturating(next->width, node->width);
			if (--next->waiting == 0)
				queue[queued++] = node->next[sense];
		}
	}
	sort_array(exits, exit_count, sizeof(*exits), compare_exits);
	for (size_t i = 0; i < exit_count; i++) {
		*exits[i].offset = ways;
		ways = add_saturating(ways, exits[i].width);
	}
	return queued == count ? ways : 0;
}

/* One condition on the way that is being followed. */
struct step_taken {
	uint32_t id;
	enum sense next_sense;
	uint64_t bit;
};

static void follow_ways(const struct decision *decision, const struct node *nodes,
			uint64_t first_bit, struct span bitmap, struct arena *arena,
			vector_visitor *visit, void *visitor)
{
	struct step_taken *const steps = arena_array(arena, struct step_taken, decision->count);
	char *const vector = memset(arena_alloc(arena, decision->count + 1), '-', decision->count);

	steps[0] = (struct step_taken){ 0, SENSE_TRUE, first_bit };
	for (size_t depth = 1; depth > 0;) {
		struct step_taken *const step = &steps[depth - 1];
		char *const value = &vector[decision->term_of[step->id]];
		const enum sense sense = step->next_sense++;

		if (sense == SENSES) {
			*value = '-';
			depth--;
			continue;
		}

		const uint64_t bit = step->bit + nodes[step->id].offsets[sense];
		const uint32_t next = nodes[step->id].next[sense];

		vector[decision->count] = *value = sense == SENSE_TRUE ? 'T' : 'F';
		if (next != NO_CONDITION)
			steps[depth++] = (struct step_taken){ next, SENSE_TRUE, bit };
		else if ((uint8_t)bitmap.data[bit / 8] >> bit % 8 & 1)
			visit(visitor, (struct span){ vector, decision->count + 1 });
	}
}

bool decision_list_vectors(const struct decision *decision, struct bitmap *bitmap,
			   struct arena *arena, vector_visitor *visit, void *visitor)
{
	struct node *const nodes = arena_zeroed(arena, struct node, decision->count);
	const uint64_t bits = 8 * (uint64_t)bitmap->bytes.size;
	uint64_t ways =
		make_nodes(decision, nodes) ? number_ways(nodes, decision->count, arena) : 0;
	uint64_t end = decision->region->decision.bitmap_index;

	if (ways == 0)
		return false;
	if (bitmap->is_of_llvm_18) {
		if (decision->count > MOST_CONDITIONS_IN_18)
			return false;
		for (uint32_t id = 0; id < decision->count; id++) {
			nodes[id].offsets[SENSE_TRUE] = UINT64_C(1) << id;
			nodes[id].offsets[SENSE_FALSE] = 0;
		}
		ways = UINT64_C(1) << decision->count;
		end = 8 * end + ways;
	}

	/* Decisions share no bits, so the size of the bitmap bounds the time for all of them. */
	bitmap->ways_seen = add_saturating(bitmap->ways_seen, ways);
	if (ways > end || end > bits || bitmap->ways_seen > bits)
		return false;
	follow_ways(decision, nodes, end - ways, bitmap->bytes, arena, visit, visitor);
	return true;
}
