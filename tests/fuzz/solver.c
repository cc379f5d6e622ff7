#include "gcov/branches.h"
#include "targets.h"

enum { MOST_BLOCKS = 40, MOST_DEGREE = 4, MOST_ARCS = MOST_BLOCKS * MOST_DEGREE, LINES = 5 };

struct trial {
	struct cursor choices;
	struct notes notes;
	struct notes_function function;
	uint32_t first_arc[MOST_BLOCKS + 1];
	uint64_t walked[MOST_ARCS]; /* by position: the true count of each arc */
};

/* A number below `bound`; 0 once the bytes run out. */
static uint32_t choose(struct trial *trial, uint32_t bound)
{
	uint8_t byte;

	cursor_copy_object(&trial->choices, byte);
	return byte % bound;
}

static uint32_t tree_of(const uint32_t *parents, uint32_t block)
{
	while (parents[block] != block)
		block = parents[block];
	return block;
}

/* Each block's first arc leads onward, so a run that is out of choices reaches the exit. As in
 * a compiler, the entry and the exit start out joined and no cycle is left without a counter. */
static void make_arcs(struct trial *trial)
{
	struct notes_function *const function = &trial->function;
	uint32_t parents[MOST_BLOCKS] = { 0 };

	for (uint32_t block = 2; block < function->block_count; block++)
		parents[block] = block;
	for (uint32_t from = 0; from < function->block_count; from++) {
		const uint32_t degree = from == EXIT_BLOCK ? 0 : 1 + choose(trial, MOST_DEGREE);
		const uint32_t next = from == ENTRY_BLOCK ? 2 : from + 1;

		trial->first_arc[from] = function->arcs.count;
		for (uint32_t i = 0; i < degree; i++) {
			struct arc arc = { from, next < function->block_count ? next : EXIT_BLOCK,
					   choose(trial, 8), function->arcs.count++,
					   function->counter_count };

			if (i > 0)
				arc.to = 1 + choose(trial, function->block_count - 1);
			if (tree_of(parents, from) == tree_of(parents, arc.to))
				arc.flags &= ~(uint32_t)ARC_ON_TREE;
			if (arc.flags & ARC_ON_TREE)
				parents[tree_of(parents, from)] = tree_of(parents, arc.to);
			else
				function->counter_count++;
			*vector_push(&trial->notes.arcs) = arc;
		}
	}
	trial->first_arc[function->block_count] = function->arcs.count;
}

static void make_lines(struct trial *trial)
{
	for (uint32_t block = 2; block < trial->function.block_count; block++) {
		for (uint32_t i = 0, count = choose(trial, 3); i < count; i++) {
			*vector_push(&trial->notes.mentions) =
				(struct mention){ block, 0, 1 + choose(trial, LINES),
						  i == 0 || choose(trial, 2) };
			trial->function.mentions.count++;
		}
	}
}

static void run_until_choices_end(struct trial *trial)
{
	do {
		for (uint32_t block = ENTRY_BLOCK; block != EXIT_BLOCK;) {
			const uint32_t first = trial->first_arc[block];
			const uint32_t arc =
				first + choose(trial, trial->first_arc[block + 1] - first);

			trial->walked[arc]++;
			block = trial->notes.arcs.items[arc].to;
		}
	} while (trial->choices.left > 0);
}

/* Counts the lines and branches too, and gives the solved flow. */
static struct flow solve(struct trial *trial, struct span counters, struct arena *arena)
{
	const struct function_counts counts = { .arcs = cursor_over(counters), .present = true };
	struct object object = object_start(
		&trial->notes, (struct layout_scope){ .wanted = (const bool[]){ true } }, arena);
	struct line_counter counter = { 0 };
	struct branches branches;
	struct error error;

	if (!branches_start(&branches, &object, false, &error) ||
	    !object_count(&object, &counts, &counter, &error))
		abort();
	object_add_latest(&object);
	branches_add_latest(&branches);
	line_counter_free(&counter);
	return object.functions[0].flow;
}

void fuzz_solver(struct span bytes)
{
	struct trial trial = { .choices = cursor_over(bytes) };
	struct arena arena = { 0 };
	uint32_t counters[MOST_ARCS][2] = { 0 }; /* the low word, then the high */

	trial.notes.format.rules = choose(&trial, RULES_LLVM + 1);
	trial.notes.format.unreached_by_line = choose(&trial, 2);
	trial.function.block_count = 3 + choose(&trial, MOST_BLOCKS - 2);
	vector_reserve(&trial.notes.mentions, 1);
	make_arcs(&trial);
	make_lines(&trial);
	*vector_push(&trial.notes.functions) = trial.function;
	run_until_choices_end(&trial);

	for (uint32_t i = 0; i < trial.function.arcs.count; i++)
		if (!(trial.notes.arcs.items[i].flags & ARC_ON_TREE))
			counters[trial.notes.arcs.items[i].counter][0] = (uint32_t)trial.walked[i];

	/* The solver must find the very counts of the run. */
	const struct flow flow = solve(&trial, SPAN_OF_OBJECT(counters), &arena);

	for (uint32_t i = 0; i < flow.graph.arc_count; i++)
		if (flow.arcs[i] != trial.walked[flow.graph.arcs[i].position])
			abort();

	/* And it must come through counters that no run could give. */
	if (bytes.size > 0)
		memcpy(counters, bytes.data, smaller_of(bytes.size, sizeof(counters)));
	solve(&trial, SPAN_OF_OBJECT(counters), &arena);

	arena_free(&arena);
	notes_free(&trial.notes);
}
