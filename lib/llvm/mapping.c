#include "llvm/mapping.h"

#include "base/hash.h"
#include "llvm/binary.h"

/* A region begins with a reference. If that is REFER_ZERO, its upper bits say what the region is.
 */
enum { HEAD_EXPANDS = 4, HEAD_SHIFT = 3 };
enum { HEAD_CODE = 0, HEAD_SKIPPED = 2, HEAD_BRANCH = 4, HEAD_DECISION = 5, HEAD_CONDITION = 6 };

/* In the end column */
#define GAP_BIT (UINT32_C(1) << 31)

enum { SMALLEST_EXPRESSION = 2, SMALLEST_REGION = 5 };

/* How far an expression has got on its way into the order. */
enum { UNSEEN, OPEN, ORDERED };

static inline uint32_t read_number(struct cursor *cursor)
{
	const uint64_t number = cursor_leb128(cursor);

	cursor->failed |= number > UINT32_MAX;
	return (uint32_t)number;
}

/* Reads how many items follow, of which each takes at least `item_size` bytes. */
static uint32_t read_count(struct cursor *cursor, size_t item_size)
{
	const uint32_t count = read_number(cursor);

	cursor->failed |= count > cursor->left / item_size;
	return cursor->failed ? 0 : count;
}

bool mapping_is_placeholder(struct span bytes, uint64_t flow_hash)
{
	struct cursor cursor = cursor_over(bytes);

	if (flow_hash != 0 || read_number(&cursor) != 1) /* views */
		return false;
	read_number(&cursor);

	const uint32_t expressions = read_number(&cursor);
	const uint32_t regions = read_number(&cursor);

	return expressions == 0 && regions == 1 &&
	       read_number(&cursor) % REFERENCE_TAGS == REFER_ZERO && !cursor.failed;
}

/* Reads all that comes before the positions. */
static void read_head(struct mapped_region *region, struct cursor *cursor)
{
	const uint32_t head = read_number(cursor);

	if (head % REFERENCE_TAGS != REFER_ZERO) {
		region->references[0] = head;
		return;
	}
	if (head & HEAD_EXPANDS) {
		region->kind = MAPPED_EXPANSION;
		region->expanded_view = head >> HEAD_SHIFT;
		return;
	}
	switch (head >> HEAD_SHIFT) {
	case HEAD_CODE:
		break;
	case HEAD_SKIPPED:
		region->kind = MAPPED_SKIPPED;
		break;
	case HEAD_BRANCH:
		region->kind = MAPPED_BRANCH;
		region->references[0] = read_number(cursor);
		region->references[1] = read_number(cursor);
		break;
	case HEAD_DECISION:
		region->kind = MAPPED_DECISION;
		region->decision.bitmap_index = read_number(cursor);
		region->decision.conditions = read_number(cursor);
		break;
	case HEAD_CONDITION:
		region->kind = MAPPED_CONDITION;
		region->references[0] = read_number(cursor);
		region->references[1] = read_number(cursor);
		region->condition.id = read_number(cursor) - 1;
		region->condition.next[0] = read_number(cursor) - 1;
		region->condition.next[1] = read_number(cursor) - 1;
		break;
	default:
		cursor->failed = true;
	}
}

/* *line is where the previous region of the view starts. */
static const char *read_positions(struct mapped_region *region, struct cursor *cursor,
				  uint64_t *line)
{
	*line += read_number(cursor);
	region->start = (struct position){ (uint32_t)*line, read_number(cursor) };

	const uint64_t last_line = *line + read_number(cursor);
	const uint32_t end_column = read_number(cursor);

	region->end = (struct position){ (uint32_t)last_line, end_column & ~GAP_BIT };
	if (end_column & GAP_BIT)
		region->kind = MAPPED_GAP;
	if (region->start.column == 0 && region->end.column == 0) { /* whole lines */
		region->start.column = 1;
		region->end.column = UINT32_MAX;
	}
	if (*line == 0 || last_line > LAST_REGION_LINE)
		return "a region is not within lines 1 to 4,000,000";
	return position_compare(region->start, region->end) > 0 ? "a region ends before it starts"
								: NULL;
}

static const char *read_regions(struct mapping *mapping, uint32_t index, struct cursor *cursor)
{
	struct view *const view = &mapping->views.items[index];
	uint64_t line = 0;

	view->first = (uint32_t)mapping->regions.count;
	for (uint32_t left = read_count(cursor, SMALLEST_REGION); left > 0; left--) {
		struct mapped_region *const region = vector_push(&mapping->regions);

		*region = (struct mapped_region){ .kind = MAPPED_CODE, .view = index };
		read_head(region, cursor);

		const char *const fault = read_positions(region, cursor, &line);

		if (fault)
			return fault;
		mapping->has_decisions |= region->kind == MAPPED_DECISION;
		if (region->kind != MAPPED_EXPANSION)
			continue;
		if (region->expanded_view >= mapping->views.count ||
		    mapping->views.items[region->expanded_view].is_expanded)
			return "a macro has no file of its own";
		mapping->views.items[region->expanded_view].is_expanded = true;
	}
	view->end = (uint32_t)mapping->regions.count;
	return NULL;
}

uint64_t mapping_site(const struct mapping *mapping, const struct mapped_region *region)
{
	const uint64_t start = (uint64_t)region->start.line << 32 | region->start.column;
	const uint64_t end = (uint64_t)region->end.line << 32 | region->end.column;

	return hash_combine(hash_combine(mapping->views.items[region->view].chain, start), end);
}

/* Visits the views from the outside in. One that is never reached is in a circle. Then, from the
 * inside out, each use of a macro gets the count of the macro's first region. */
static bool link_views(struct mapping *mapping)
{
	struct view *const views = mapping->views.items;
	struct mapped_region *const regions = mapping->regions.items;
	index_list *const uses = &mapping->work;
	size_t reached = 0;

	uses->count = 0;
	for (uint32_t next_root = 0, next_use = 0;; reached++) {
		const struct view *view;

		while (next_root < mapping->views.count && views[next_root].is_expanded)
			next_root++;
		if (next_root < mapping->views.count) {
			view = &views[next_root++];
		} else if (next_use < uses->count) {
			const struct mapped_region *const use = &regions[uses->items[next_use++]];
			struct view *const inner = &views[use->expanded_view];

			inner->root = views[use->view].root;
			inner->use = mapping_place(mapping, use);
			inner->chain = mapping_site(mapping, use);
			view = inner;
		} else {
			break;
		}
		for (uint32_t i = view->first; i < view->end; i++)
			if (regions[i].kind == MAPPED_EXPANSION)
				*vector_push(uses) = i;
	}
	for (size_t i = uses->count; i-- > 0;) {
		struct mapped_region *const use = &regions[uses->items[i]];
		const struct view *const inner = &views[use->expanded_view];

		if (inner->first < inner->end)
			use->references[0] = regions[inner->first].references[0];
	}
	return reached == mapping->views.count;
}

/* Notes that `reference` is needed. An expression that has yet to be ordered goes on the stack.
 * Returns false if there is no such expression, or if it needs itself. */
static inline bool need(struct mapping *mapping, uint32_t reference)
{
	const uint32_t number = reference / REFERENCE_TAGS;

	if (reference % REFERENCE_TAGS == REFER_COUNTER && number >= mapping->counter_count)
		mapping->counter_count = number + 1;
	if (reference % REFERENCE_TAGS <= REFER_COUNTER)
		return true;
	if (number >= mapping->expressions.count ||
	    mapping->expressions.items[number].visits == OPEN)
		return false;
	if (mapping->expressions.items[number].visits == UNSEEN)
		*vector_push(&mapping->work) = number;
	return true;
}

/* A search in depth, with a stack of its own: expressions nest as deep as a function is long. */
static bool order_expressions(struct mapping *mapping)
{
	index_list *const stack = &mapping->work;

	stack->count = 0;
	for (size_t i = 0; i < mapping->regions.count; i++)
		if (!need(mapping, mapping->regions.items[i].references[0]) ||
		    !need(mapping, mapping->regions.items[i].references[1]))
			return false;
	while (stack->count > 0) {
		const uint32_t number = stack->items[stack->count - 1];
		struct expression *const expression = &mapping->expressions.items[number];

		if (expression->visits == UNSEEN) {
			expression->visits = OPEN;
			if (!need(mapping, expression->references[0]) ||
			    !need(mapping, expression->references[1]))
				return false;
			continue;
		}
		if (expression->visits == OPEN)
			*vector_push(&mapping->order) = number;
		expression->visits = ORDERED;
		stack->count--;
	}
	return true;
}

const char *mapping_read(struct mapping *mapping, struct span bytes, size_t file_count)
{
	struct cursor cursor = cursor_over(bytes);

	mapping->views.count = mapping->regions.count = 0;
	mapping->expressions.count = mapping->order.count = 0;
	mapping->counter_count = 0;
	mapping->has_decisions = false;

	for (uint32_t i = 0, count = read_count(&cursor, 1); i < count; i++) {
		const uint32_t file = read_number(&cursor) - 1; /* 0 is the directory */

		if (file >= file_count)
			return "it names a file that is not in its table";
		*vector_push(&mapping->views) = (struct view){ .file = file, .root = i };
	}
	for (uint32_t left = read_count(&cursor, SMALLEST_EXPRESSION); left > 0; left--) {
		struct expression *const expression = vector_push(&mapping->expressions);

		expression->references[0] = read_number(&cursor);
		expression->references[1] = read_number(&cursor);
		expression->visits = UNSEEN;
	}
	for (uint32_t i = 0; i < mapping->views.count; i++) {
		const char *const fault = read_regions(mapping, i, &cursor);

		if (fault && !cursor.failed)
			return fault;
	}
	if (cursor.failed || cursor.left > 0)
		return "its contents do not fit its size";
	if (!link_views(mapping))
		return "a macro expands to itself";
	return order_expressions(mapping) ? NULL : "an expression is missing, or depends on itself";
}

void mapping_evaluate(struct mapping *mapping, const uint64_t *counters)
{
	mapping->counters = counters;
	for (size_t i = 0; counters && i < mapping->order.count; i++) {
		struct expression *const expression =
			&mapping->expressions.items[mapping->order.items[i]];

		expression->values[0] = mapping_count(mapping, expression->references[0]);
		expression->values[1] = mapping_count(mapping, expression->references[1]);
	}
}

void mapping_free(struct mapping *mapping)
{
	vector_free(&mapping->views);
	vector_free(&mapping->regions);
	vector_free(&mapping->expressions);
	vector_free(&mapping->order);
	vector_free(&mapping->work);
}
