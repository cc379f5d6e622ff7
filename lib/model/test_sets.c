/* All points begin in the empty set. Each test in turn moves the points that it hit from their sets
 * to those sets with itself added, so the work is in proportion to the hits. */
#include "model/test_sets.h"

#include "model/points.h"

/* A set, as a smaller one and one more test. */
struct node {
	uint32_t parent;
	uint32_t test;
	uint32_t latest_child; /* 0 if it has none */
	uint32_t item;         /* in the result; 0 until it has one */
};

struct refinement {
	VECTOR(struct node) nodes;
	uint32_t *node_of; /* by point */
	uint32_t test;
};

static void move_point(void *context, size_t point, bool is_hit)
{
	struct refinement *const refinement = context;
	const uint32_t parent = refinement->node_of[point];
	uint32_t child = refinement->nodes.items[parent].latest_child;

	if (!is_hit)
		return;
	if (child == 0 || refinement->nodes.items[child].test != refinement->test) {
		child = refinement->nodes.items[parent].latest_child =
			(uint32_t)refinement->nodes.count;
		*vector_push(&refinement->nodes) = (struct node){ parent, refinement->test, 0, 0 };
	}
	refinement->node_of[point] = child;
}

static int compare_tests(const void *left, const void *right)
{
	return compare_numbers(*(const uint32_t *)left, *(const uint32_t *)right);
}

static struct test_set set_of(const struct node *nodes, uint32_t node, struct arena *arena)
{
	uint32_t count = 0;

	for (uint32_t at = node; at != 0; at = nodes[at].parent)
		count++;

	uint32_t *const tests = arena_array(arena, uint32_t, count);

	for (uint32_t i = count; i-- > 0; node = nodes[node].parent)
		tests[i] = nodes[node].test;
	sort_array(tests, count, sizeof(*tests), compare_tests);
	return (struct test_set){ tests, count, 0 };
}

struct test_sets test_sets_find(const struct source_group *group, const struct source *sum,
				const struct test_list *list, bool with_branches)
{
	const struct points points = points_of(sum, group->arena);
	const size_t end = with_branches ? points.first_function : sum->line_count;
	struct refinement refinement = { .node_of = arena_zeroed(group->arena, uint32_t, end) };
	const struct source_group tests = group_with_test_names(group, test_name_escape);
	struct test_set *const items = arena_zeroed(group->arena, struct test_set, end + 1);
	uint32_t count = 1;

	*vector_push(&refinement.nodes) = (struct node){ 0 };
	for (size_t i = 0; i < tests.count; i++) {
		const struct listed_test *const test =
			test_list_find(list, tests.sources[i].key.test);

		if (test) {
			refinement.test = test->number;
			points_visit(&points, &tests.sources[i], end, move_point, &refinement);
		}
	}
	for (size_t point = 0; point < end; point++) {
		const uint32_t node = refinement.node_of[point];
		uint32_t *const item = &refinement.nodes.items[node].item;

		if (node != 0 && *item == 0) {
			*item = count++;
			items[*item] = set_of(refinement.nodes.items, node, group->arena);
		}
		refinement.node_of[point] = *item;
		items[*item].lines += point < sum->line_count;
	}
	vector_free(&refinement.nodes);
	return (struct test_sets){ items, count, refinement.node_of };
}
