/* Names the branches of gcov's data: finds the statements and the tests that share lines, has those
 * dealt, and matches the arcs of a switch with its labels. */
#include "analysis/naming.h"

/* Statements of one function that share lines, so that their tests can only be told apart by order.
 */
struct cluster {
	uint32_t first_node;
	uint32_t last_node;
	struct line_range lines;
	uint32_t scope; /* the root, or a lambda's block */
};

struct namer {
	const struct naming *naming;
	const struct body *body;
	struct line_range lines; /* that no other function has */
	uint32_t first_line;
	uint8_t *
		edges; /* by line from that: how many lambdas may have code both there and around */
	struct tests tests;
};

/* Adjacent labels, which have one arc with GCC. */
struct label_group {
	uint32_t first; /* node */
	uint32_t end;
	struct line_range landing; /* where its arcs may lead */
	bool is_default;
	uint32_t arcs;
};

typedef VECTOR(struct label_group) group_list;

static void find_groups(const struct body *body, uint32_t node, group_list *groups)
{
	const struct node *const nodes = body->nodes;
	const uint32_t end = nodes[node].end_node;

	for (uint32_t i = node + 1; i < end;) {
		if (nodes[i].kind != NODE_CASE) {
			i = nodes[i].kind == NODE_SWITCH || nodes[i].kind == NODE_INNER
				    ? nodes[i].end_node
				    : i + 1;
			continue;
		}

		struct label_group *const group = vector_push(groups);

		*group = (struct label_group){ i, .landing.first = node_first_line(body, i) };
		for (; i < end && nodes[i].kind == NODE_CASE &&
		       nodes[i].parent == nodes[group->first].parent;
		     i++)
			group->is_default |= token_in(&body->tokens[nodes[i].first], IS(DEFAULT));
		group->end = i;

		uint32_t statement = i;

		while (statement < end && nodes[statement].kind == NODE_BLOCK)
			statement++;
		group->landing.last = node_head_line(
			body,
			statement < end && nodes[statement].kind != NODE_CASE ? statement : i - 1);
	}
}

static bool lands_in(const struct label_group *group, uint32_t line)
{
	return line >= group->landing.first && line <= group->landing.last;
}

/* GCC's first arc is the default's, and the others follow the text. This tells apart the groups
 * that share a line. `owners` gets the group of each arc, or the count of groups. */
static bool match_in_order(const struct test *test, const group_list *groups, uint32_t *owners)
{
	uint32_t default_group = 0;
	uint32_t next = 0;
	bool has_first = false;

	while (default_group < groups->count && !groups->items[default_group].is_default)
		default_group++;
	if (test->count <= 2 || test->count != groups->count + (default_group == groups->count))
		return false;
	for (uint32_t k = 0; k < test->count; k++) {
		next += next == default_group;
		owners[k] =
			test->branches[k].route.traits & ROUTE_IS_FIRST ? default_group : next++;
		if (owners[k] < groups->count
			    ? !lands_in(&groups->items[owners[k]], test_target(test, k))
			    : owners[k] != default_group)
			return false;
		has_first |= test->branches[k].route.traits & ROUTE_IS_FIRST;
	}
	return has_first;
}

static int compare_line_with_group(const void *line, const void *item)
{
	const struct label_group *const group = item;

	return (*(const uint32_t *)line > group->landing.last) -
	       (*(const uint32_t *)line < group->landing.first);
}

static void match_by_lines(const struct test *test, const group_list *groups, uint32_t *owners)
{
	for (uint32_t k = 0; k < test->count; k++) {
		const uint32_t line = test_target(test, k);
		const struct label_group *const group =
			groups->count ? bsearch(&line, groups->items, groups->count, sizeof(*group),
						compare_line_with_group)
				      : NULL;
		const bool is_clear =
			group && !(group > groups->items && lands_in(group - 1, line)) &&
			!(group + 1 < groups->items + groups->count && lands_in(group + 1, line));

		owners[k] = (uint32_t)(is_clear ? (size_t)(group - groups->items) : groups->count);
	}
}

/* A case with no code merges with its neighbour, and may leave its line to their one arc. */
static bool is_certain(const group_list *groups, uint32_t index, bool is_of_clang)
{
	const struct label_group *const group = &groups->items[index];

	return group->arcs <= (is_of_clang ? group->end - group->first : 1) &&
	       (index == 0 || group[-1].arcs > 0) &&
	       (index + 1 == groups->count || group[1].arcs > 0);
}

static const struct branch_block *block_of(const struct namer *namer, const struct test *test)
{
	return &namer->naming->blocks->items[test->block];
}

static bool was_reached(const struct test *test)
{
	for (uint32_t k = 0; k < test->count; k++)
		if (test->branches[k].taken > 0)
			return true;
	return false;
}

static void give(const struct namer *namer, const struct test *test, uint32_t branch,
		 struct choice *choice, uint8_t sense, bool is_reached)
{
	choice_give(namer->naming, block_of(namer, test), &test->branches[branch],
		    (struct meaning){ choice, sense, is_reached });
}

static void name_switch(const struct namer *namer, const struct test *test, uint32_t node)
{
	const struct naming *const naming = namer->naming;
	uint32_t *const owners = arena_array(naming->text->arena, uint32_t, test->count);
	const bool is_reached = was_reached(test);
	group_list groups = { 0 };
	uint32_t doubts = 0; /* that the one arc with no group is for a value with no case */

	find_groups(namer->body, node, &groups);
	if (namer->tests.is_of_clang || !match_in_order(test, &groups, owners))
		match_by_lines(test, &groups, owners);
	for (uint32_t k = 0; k < test->count; k++)
		if (owners[k] < groups.count)
			groups.items[owners[k]].arcs++;
		else
			doubts += 1U + (test_target(test, k) > node_head_line(namer->body, node) &&
					test_target(test, k) < node_last_line(namer->body, node));
	for (size_t i = 0; i < groups.count; i++)
		doubts += groups.items[i].is_default || groups.items[i].arcs == 0 ? 2 : 0;
	for (uint32_t k = 0; k < test->count; k++) {
		if (owners[k] < groups.count &&
		    is_certain(&groups, owners[k], namer->tests.is_of_clang))
			give(namer, test, k,
			     choice_of_labels(naming, groups.items[owners[k]].first,
					      groups.items[owners[k]].end),
			     SENSE_TRUE, is_reached);
		else if (owners[k] == groups.count && doubts == 1 && groups.count > 0)
			give(namer, test, k,
			     choice_enter(naming, CHOICE_NO_CASE, naming_head(naming, node)),
			     SENSE_TRUE, is_reached);
		else
			give(namer, test, k,
			     choice_enter(naming, CHOICE_INSIDE, naming_head(naming, node)),
			     SENSE_INNER, is_reached);
	}
	vector_free(&groups);
}

static struct choice *choice_of_statements(const struct namer *namer, const struct cluster *cluster,
					   uint32_t node)
{
	const struct naming *const naming = namer->naming;
	const struct span first = naming_head(naming, node ? node : cluster->first_node);
	const struct span last = naming_head(naming, node ? node : cluster->last_node);

	return choice_in_statement(
		naming, CHOICE_INSIDE,
		(struct span){ first.data, (size_t)(last.data + last.size - first.data) },
		node ? node : cluster->first_node);
}

static void name_tests(struct namer *namer, const struct cluster *cluster)
{
	const struct decisions *const decisions = namer->naming->chooser->decisions;
	const struct tests *const tests = &namer->tests;

	deal_tests(&namer->tests, decisions);
	for (const struct test *test = tests->items; test < tests->items + tests->count; test++) {
		const struct term *const term =
			test->term == NO_TERM ? NULL : &decisions->terms[test->term];

		if (term && term->kind == TERM_SWITCH) {
			name_switch(namer, test, term->node);
			continue;
		}

		const bool is_named = term && term->kind != TERM_HIDDEN && test->count == 2;
		const bool is_reached = was_reached(test);
		struct choice *const choice =
			is_named ? choice_of_term(namer->naming, term)
				 : choice_of_statements(namer, cluster, test->node);

		for (uint32_t k = 0; k < test->count; k++)
			give(namer, test, k, choice, is_named ? test->senses[k] : SENSE_INNER,
			     is_reached);
	}
	namer->tests.count = 0;
}

/* Returns false if there are too many. */
static bool add_tests(struct namer *namer, size_t index)
{
	const struct branch_block *const block = &namer->naming->blocks->items[index];
	struct tests *const tests = &namer->tests;

	tests->is_of_clang = block->compiler == BY_CLANG;
	for (uint32_t first = 0, end, number = 0; first < block->count; first = end) {
		for (end = first + 1;
		     end < block->count && (block->branches[end].route.traits &
					    (ROUTE_TRACED | ROUTE_STARTS_TEST)) == ROUTE_TRACED;)
			end++;
		if (!(block->branches[first].route.traits & ROUTE_STARTS_TEST))
			continue;
		if (tests->count == MOST_TESTS || end - first < 2)
			return false;
		tests->items[tests->count++] =
			(struct test){ block->branches + first, end - first, block->line, number++,
				       .block = index };
	}
	return true;
}

static bool is_statement(const struct node *node)
{
	return node->kind >= NODE_SIMPLE && node->kind != NODE_LABEL && node->kind != NODE_CASE;
}

static uint32_t next_in_scope(const struct body *body, uint32_t node)
{
	return is_own_function(body, node) ? body->nodes[node].end_node : node + 1;
}

static void read_terms(const struct namer *namer, const struct cluster *cluster)
{
	struct chooser *const chooser = namer->naming->chooser;

	decisions_start(chooser->decisions, namer->body,
			chooser->accountant->exclusions->file->language.is_plain_c);
	for (uint32_t i = cluster->first_node; i <= cluster->last_node;
	     i = next_in_scope(namer->body, i))
		if (is_statement(&namer->body->nodes[i]))
			decisions_add(chooser->decisions, i);
	decisions_end(chooser->decisions);
}

/* The routes tell a lambda from the function around it, but not from another lambda. */
static bool is_alone(const struct namer *namer, const struct cluster *cluster)
{
	for (uint32_t line = cluster->lines.first;
	     cluster->scope != 0 && line <= cluster->lines.last; line++)
		if (namer->edges[line - namer->first_line] >
		    (line == node_first_line(namer->body, cluster->scope) ||
		     line == node_last_line(namer->body, cluster->scope)))
			return false;
	return cluster->lines.first >= namer->lines.first &&
	       cluster->lines.last <= namer->lines.last;
}

static bool is_of_scope(const struct branch_block *block, const struct cluster *cluster)
{
	return !branch_block_is_from_regions(block) &&
	       (block->branches->route.traits & (ROUTE_TRACED | ROUTE_IS_LOCAL)) ==
		       (cluster->scope ? ROUTE_TRACED | ROUTE_IS_LOCAL : ROUTE_TRACED);
}

/* Instances that differ have a block each. Nothing pairs those of several lines. */
static void name_cluster(struct namer *namer, const struct cluster *cluster)
{
	const struct block_list *const blocks = namer->naming->blocks;
	const size_t first = block_list_find(blocks, cluster->lines.first);
	uint32_t latest_line = 0;
	uint32_t lines = 0;
	bool has_instances = false;
	bool is_blurred = false;
	size_t end = first;

	for (; end < blocks->count && blocks->items[end].line <= cluster->lines.last; end++) {
		is_blurred |= blocks->items[end].branches->route.traits & ROUTE_BLURRED;
		if (!is_of_scope(&blocks->items[end], cluster))
			continue;
		has_instances |= blocks->items[end].line == latest_line;
		lines += blocks->items[end].line != latest_line;
		latest_line = blocks->items[end].line;
	}
	if (lines == 0 || !is_alone(namer, cluster))
		return;
	read_terms(namer, cluster);
	namer->naming->chooser->decisions->is_opaque |=
		(has_instances && lines > 1) ||
		(is_blurred && cluster->lines.last > cluster->lines.first);
	namer->tests.count = 0;
	for (size_t i = first; i < end; i++) {
		if (is_of_scope(&blocks->items[i], cluster) && !add_tests(namer, i))
			return;
		if (namer->tests.count > 0 && (has_instances || i + 1 == end))
			name_tests(namer, cluster);
	}
}

static void name_scope(struct namer *namer, uint32_t scope)
{
	const struct body *const body = namer->body;
	struct cluster cluster = { 0 };

	for (uint32_t i = scope + 1; i < body->nodes[scope].end_node; i = next_in_scope(body, i)) {
		if (!is_statement(&body->nodes[i]))
			continue;
		if (node_first_line(body, i) > cluster.lines.last) {
			if (cluster.first_node)
				name_cluster(namer, &cluster);
			cluster = (struct cluster){ i, .lines.first = node_first_line(body, i),
						    .scope = scope };
		}
		cluster.last_node = i;
		cluster.lines.last =
			(uint32_t)larger_of(cluster.lines.last, node_head_line(body, i));
	}
	if (cluster.first_node)
		name_cluster(namer, &cluster);
}

static void add_edge(struct namer *namer, uint32_t line, uint32_t count)
{
	uint8_t *const edges = &namer->edges[line - namer->first_line];

	*edges = (uint8_t)smaller_of(*edges + count, 2);
}

void name_by_routes(const struct naming *naming, struct line_range lines)
{
	const struct body *const body = &naming->body;
	uint32_t lambda_end = 0;
	struct namer namer;

	if (body->token_count == 0)
		return;
	namer.naming = naming;
	namer.body = body;
	namer.lines = lines;
	namer.first_line = body->tokens->line;
	namer.edges = arena_zeroed(naming->text->arena, uint8_t,
				   node_last_line(body, 0) - namer.first_line + 1);
	for (uint32_t i = 1; i < body->node_count; i++) {
		if (!is_own_function(body, i))
			continue;
		add_edge(&namer, node_first_line(body, i), i < lambda_end ? 2 : 1);
		if (node_last_line(body, i) > node_first_line(body, i))
			add_edge(&namer, node_last_line(body, i), i < lambda_end ? 2 : 1);
		lambda_end = (uint32_t)larger_of(lambda_end, body->nodes[i].end_node);
	}
	for (uint32_t i = 0; i < body->node_count; i++)
		if (i == 0 || is_own_function(body, i))
			name_scope(&namer, i);
}
