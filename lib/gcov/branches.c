#include "gcov/branches.h"

#include "base/buffer.h"
#include "base/hash.h"
#include "gcov/copies.h"
#include "gcov/optimisation.h"
#include "gcov/report_order.h"
#include "gcov/routes.h"

struct branch_origin {
	uint32_t function;
	uint32_t arc;
};

struct branch_site {
	struct branch_block block;
	struct branch_origin *origins; /* parallel to the block's branches */
	uint32_t file;
	uint32_t owner;
	uint32_t order;           /* in gcov's report, where labels make that matter */
	uint32_t function;        /* of its first branch */
	uint32_t copy;            /* as in struct copied_block */
	struct branch_site *next; /* of the same record; only at source level are there several */
};

/* An attachment that reports branches. */
struct fork {
	uint32_t attachment;
	uint32_t record;
	struct branch_site *site; /* NULL if they are left out after all */
};

static const struct graph *graph_of(const struct object *object, uint32_t function)
{
	return &object->functions[function].flow.graph;
}

static enum branch_cause cause_of(const struct branches *branches, uint32_t attachment)
{
	return branches->causes ? branches->causes[attachment] : CAUSE_SOURCE;
}

/* Returns how many it has stored. */
static uint32_t find_forks(const struct branches *branches, uint32_t function, struct fork *forks)
{
	const struct layout *const layout = &branches->object->layout;
	const struct graph *const graph = graph_of(branches->object, function);
	const struct slice range = layout->functions[function].attachments;
	uint32_t count = 0;

	for (uint32_t i = range.first; i < range.first + range.count; i++) {
		const struct attachment *const attachment = &layout->attachments[i];
		const enum branch_cause cause = cause_of(branches, i);
		const bool reports =
			attachment->has_choices && cause != CAUSE_THROW && cause != CAUSE_COROUTINE;

		/* Stored either way, and kept only if it forks: a test would be hard to predict. */
		forks[count].attachment = i;
		count += reports && graph->branches[attachment->block] > 0;
	}
	return count;
}

/* gcov has one site for a record. At source level, each function and each inlined copy has its own,
 * so that they add up. */
static struct branch_site *enter_site(struct branches *branches, uint32_t record, uint32_t function,
				      uint32_t copy)
{
	const struct line_record *const place = &branches->object->layout.records[record];
	struct branch_site *const latest = branches->site_of[record];

	if (latest && (!branches->causes || (latest->function == function && latest->copy == copy)))
		return latest;

	struct branch_site *const site =
		arena_array(branches->object->arena, struct branch_site, 1);

	*site = (struct branch_site){
		.block.line = place->line,
		.block.type = BLOCK_BRANCHES,
		.block.compiler =
			branches->object->notes->format.rules == RULES_LLVM ? BY_CLANG : BY_GCC,
		.file = place->file,
		.owner = place->owner,
		.function = function,
		.copy = copy,
		.next = latest,
	};
	return branches->site_of[record] = branches->sites[branches->site_count++] = site;
}

/* For the forks of one function. gcov reports a block that has inlined code on the highest line of
 * each file. At source level it is reported once, on the line of its test. */
static void find_sites(struct branches *branches, uint32_t function, struct fork *forks,
		       uint32_t count)
{
	const struct object *const object = branches->object;
	const struct copied_block *const copied =
		branches->causes && count > 0 ? copies_find(object, function) : NULL;
	uint32_t reported = NO_INDEX;

	for (struct fork *fork = forks; fork < forks + count; fork++) {
		const struct attachment *const attachment =
			&object->layout.attachments[fork->attachment];
		const struct line_record *const place = &object->layout.records[attachment->record];
		const uint32_t copy = copied ? copied[attachment->block].copy : 0;
		const uint32_t record =
			copy ? copied[attachment->block].record : attachment->record;

		fork->site = NULL;
		if (copied &&
		    (record == NO_INDEX || attachment->block == reported ||
		     (!copy && place->file != object->notes->functions.items[function].file)))
			continue;
		reported = attachment->block;
		fork->site = enter_site(branches, record, function, copy);
		fork->site->block.count += graph_of(object, function)->branches[attachment->block];
		fork->record = record;
	}
}

static enum branch_kind kind_of(const struct arc *arc, enum branch_cause cause)
{
	if (arc->flags & ARC_THROW || cause == CAUSE_CLEAN_UP)
		return BRANCH_EXCEPTION;
	return arc->flags & ARC_FALLTHROUGH ? BRANCH_FALLTHROUGH : BRANCH_PLAIN;
}

/* A record reports the branches of each attached block in turn.
 *
 * lcov writes "-" for a line with a count of 0 and an ordinary block that did not run. So a
 * line that only exceptions reach has its branches at 0 even if nothing ever ran. */
static void add_fork(struct branches *branches, const struct fork *fork)
{
	const struct object *const object = branches->object;
	const struct attachment *const attachment = &object->layout.attachments[fork->attachment];
	const struct graph *const graph = graph_of(object, attachment->function);
	const uint32_t block = attachment->block;
	struct branch_site *const site = fork->site;

	if (!site->origins) {
		site->block.branches = arena_array(object->arena, struct branch, site->block.count);
		site->origins = arena_array(object->arena, struct branch_origin, site->block.count);
		site->block.count = 0;
	}
	for (uint32_t i = graph->first_arc[block]; i < graph->first_arc[block + 1]; i++) {
		if (graph->arcs[i].flags & ARC_FAKE)
			continue;
		site->origins[site->block.count] =
			(struct branch_origin){ attachment->function, i };
		site->block.branches[site->block.count++] = (struct branch){
			.kind = kind_of(&graph->arcs[i], cause_of(branches, fork->attachment)),
			.evaluated = object->tallies && object->tallies[fork->record].listed == 0
		};
	}
}

static void label(const struct object *object, struct branch_site *site, struct buffer *text)
{
	text->size = 0;
	for (uint32_t k = 0; k < site->block.count; k++) {
		const struct branch_origin origin = site->origins[k];
		const struct arc *const arc = &graph_of(object, origin.function)->arcs[origin.arc];

		buffer_add_decimal(text, arc->from);
		buffer_add(text, SPAN(" -> "));
		buffer_add_decimal(text, arc->to);
		buffer_add_char(text, '\n');
	}
	site->block.labels = arena_copy(object->arena, buffer_span(text));
}

static int compare_sites(const void *left, const void *right)
{
	const struct branch_site *const *const a = left;
	const struct branch_site *const *const b = right;

	return compare_numbers((*a)->order, (*b)->order);
}

static bool same_signature(const void *item, const void *key)
{
	const struct branch_site *const a = item;
	const struct branch_site *const b = key;

	return a->file == b->file && a->block.line == b->block.line &&
	       branch_block_compare_signatures(&a->block, &b->block) == 0;
}

static bool same_labels(const void *item, const void *key)
{
	return same_signature(item, key) &&
	       span_equal(((const struct branch_site *)item)->block.labels,
			  ((const struct branch_site *)key)->block.labels);
}

/* Blocks of one line and signature add up only if their labels agree too. The others stay
 * apart, ranked in the order of gcov's report. Without labels, every rank is 0. */
static void label_and_rank(struct branches *branches)
{
	const struct object *const object = branches->object;
	const uint32_t *const order = report_order(object->notes, &object->layout, object->arena);
	struct table by_labels = { 0 };
	struct table latest_by_signature = { 0 };
	struct buffer text = { 0 };

	for (uint32_t i = 0; i < branches->site_count; i++) {
		struct branch_site *const site = branches->sites[i];

		site->order = site->owner == NO_INDEX ? NO_INDEX : order[site->owner];
		label(object, site, &text);
	}
	buffer_free(&text);
	sort_array(branches->sites, branches->site_count, sizeof(struct branch_site *),
		   compare_sites);

	for (uint32_t i = 0; i < branches->site_count; i++) {
		struct branch_site *const site = branches->sites[i];
		const uint64_t hash = hash_combine(branch_block_hash(&site->block), site->file);
		void **const twin = table_enter(&by_labels, object->arena,
						hash_combine(hash, hash_bytes(site->block.labels)),
						same_labels, site);

		if (*twin) {
			site->block.rank = ((const struct branch_site *)*twin)->block.rank;
			continue;
		}

		void **const latest = table_enter(&latest_by_signature, object->arena, hash,
						  same_signature, site);

		if (*latest)
			site->block.rank = ((const struct branch_site *)*latest)->block.rank + 1;
		*twin = *latest = site;
	}
}

/* The first site of a function, among those with one line and signature. */
struct family_site {
	const struct branch_site *site;
	uint64_t start;
	const struct family_site *next;
};

static bool has_signature(const void *family, const void *site)
{
	return same_signature(((const struct family_site *)family)->site, site);
}

static uint64_t start_of(const struct object *object, const struct branch_site *site)
{
	const struct notes_function *const function =
		&object->notes->functions.items[site->function];

	return (uint64_t)function->start_line << 32 | function->start_column;
}

/* At source level, the instances of one function add up. Different functions on a line, such as two
 * lambdas, stay apart, ranked by where they start. */
static void rank_families(const struct branches *branches)
{
	enum { MOST_FAMILIES = 64 };
	const struct object *const object = branches->object;
	struct table families = { 0 };
	bool are_several = false;

	table_reserve(&families, object->arena, branches->site_count);
	for (uint32_t pass = 0; pass <= are_several; pass++) {
		for (uint32_t i = 0; i < branches->site_count; i++) {
			struct branch_site *const site = branches->sites[i];
			const uint64_t start = start_of(object, site);
			bool is_listed = false;
			uint32_t count = 0;

			if (site->copy)
				continue;

			void **const first = table_enter(&families, object->arena,
							 hash_pair(site->file, site->block.line),
							 has_signature, site);

			site->block.rank = 0;
			for (const struct family_site *each = *first; each;
			     each = each->next, count++) {
				is_listed |= each->start == start;
				site->block.rank += each->start < start;
			}
			if (is_listed || count == MOST_FAMILIES)
				continue;

			struct family_site *const added =
				arena_array(object->arena, struct family_site, 1);

			*added = (struct family_site){ site, start, *first };
			*first = added;
			are_several |= count > 0;
		}
	}
}

bool branches_start(struct branches *branches, struct object *object, bool source_level,
		    struct error *error)
{
	const struct layout *const layout = &object->layout;
	const size_t function_count = object->notes->functions.count;
	struct fork *const forks =
		arena_array(object->arena, struct fork, layout->attachment_count + 1);
	uint32_t fork_count = 0;

	*branches = (struct branches){
		.object = object,
		.site_of = arena_zeroed(object->arena, struct branch_site *, layout->record_count),
		.sites = arena_array(object->arena, struct branch_site *, layout->attachment_count),
	};
	if (object->notes->format.unreached_by_line)
		object_keep_tallies(object);
	for (uint32_t f = 0; source_level && f < function_count; f++)
		if (layout->functions[f].reported && !object_prepare(object, f, error))
			return false;
	if (source_level)
		branches->causes = cleanup_find_causes(object);
	for (uint32_t f = 0; f < function_count; f++) {
		if (layout->functions[f].reported && !object_prepare(object, f, error))
			return false;

		const uint32_t count = find_forks(branches, f, forks + fork_count);

		find_sites(branches, f, forks + fork_count, count);
		fork_count += count;
	}
	for (uint32_t i = 0; i < fork_count; i++)
		if (forks[i].site)
			add_fork(branches, &forks[i]);
	if (source_level)
		rank_families(branches);
	else if (object->notes->format.branch_labels)
		label_and_rank(branches);
	return true;
}

/* There are tallies just where a branch is "-" if its line never ran, and not if its block. */
static void add_to_site(struct object *object, struct branch_site *site, uint32_t record)
{
	const struct block_tally *const tallies = object->tallies;

	if (tallies && object->records[record].latest == 0 &&
	    tallies[record].run != tallies[record].listed)
		return;
	for (uint32_t k = 0; k < site->block.count; k++) {
		const struct branch_origin origin = site->origins[k];
		const struct object_function *const function = &object->functions[origin.function];
		const struct flow *const flow = &function->flow;
		struct branch *const branch = &site->block.branches[k];

		if (!tallies &&
		    (!function->ran || flow->blocks[flow->graph.arcs[origin.arc].from].out == 0))
			continue;
		branch->evaluated = true;
		if (function->ran)
			branch->taken = add_saturating(branch->taken,
						       object_clamp(object, flow->arcs[origin.arc],
								    site->file, site->block.line));
	}
}

void branches_add_latest(struct branches *branches)
{
	struct object *const object = branches->object;

	for (uint32_t i = 0; i < object->touched_count; i++) {
		const uint32_t record = object->touched[i];

		for (struct branch_site *site = branches->site_of[record]; site; site = site->next)
			add_to_site(object, site, record);
	}
}

static uint32_t block_of(const struct object *object, struct branch_origin origin)
{
	return graph_of(object, origin.function)->arcs[origin.arc].from;
}

static bool starts_test(const struct object *object, const struct branch_site *site, uint32_t k)
{
	return site->block.branches[k].kind != BRANCH_EXCEPTION &&
	       (k == 0 ||
		block_of(object, site->origins[k]) != block_of(object, site->origins[k - 1]));
}

/* At source level the sites of a function follow each other. These begin at `first`. */
static void trace(const struct branches *branches, uint32_t first, struct router *router,
		  bool knows_order)
{
	const struct object *const object = branches->object;
	const uint32_t function = branches->sites[first]->function;

	for (uint32_t i = first;
	     i < branches->site_count && branches->sites[i]->function == function; i++) {
		const struct branch_site *const site = branches->sites[i];

		for (uint32_t k = 0, tests = 0; k < site->block.count; k++)
			if (starts_test(object, site, k))
				router_add_test(router, block_of(object, site->origins[k]),
						site->file, site->block.line, tests++);
	}
	router_trace(router, object->notes, &object->notes->functions.items[function], knows_order,
		     object->arena);
}

void branches_find_routes(const struct branches *branches, enum routes_wanted wanted)
{
	const struct object *const object = branches->object;
	const struct notes *const notes = object->notes;
	struct router **const routers =
		arena_zeroed(object->arena, struct router *, notes->functions.count);
	enum optimisation optimisation = OPTIMISED;

	/* Clang instruments before it optimises. */
	if (branches->causes && wanted != ROUTES_TO_DEAD_ENDS)
		optimisation = notes->format.rules == RULES_LLVM
				       ? PLAIN
				       : optimisation_of(notes, object->arena);
	for (uint32_t i = 0; i < branches->site_count; i++) {
		const struct branch_site *const site = branches->sites[i];

		for (uint32_t k = 0; k < site->block.count; k++) {
			const struct branch_origin origin = site->origins[k];
			const struct graph *const graph = graph_of(object, origin.function);
			const bool is_wanted = wanted == ROUTES_OF_ALL ||
					       (wanted == ROUTES_THAT_RAN &&
						object->functions[origin.function].calls > 0);
			struct router **const router = &routers[origin.function];
			struct route *const route = &site->block.branches[k].route;

			if (!is_wanted && !is_dead_end(graph, graph->arcs[origin.arc].to))
				continue;
			if (!*router) {
				*router = arena_array(object->arena, struct router, 1);
				**router = router_start(notes,
							&notes->functions.items[origin.function],
							graph, object->arena);
				if (optimisation != OPTIMISED && is_wanted)
					trace(branches, i, *router, optimisation == PLAIN);
			}
			*route = router_find(*router, origin.arc, site->file, site->block.line);
			if (!is_wanted)
				route->traits = 0;
			if (site->copy)
				route->traits &= (uint8_t)~ROUTE_IS_LOCAL;
			if (route->traits & ROUTE_TRACED && starts_test(object, site, k))
				route->traits |= ROUTE_STARTS_TEST;
		}
	}
}

void branches_watch(const struct branches *branches, struct hits *hits)
{
	for (uint32_t i = 0; i < branches->object->layout.record_count; i++)
		for (struct branch_site *site = branches->site_of[i]; site; site = site->next)
			hits_watch(hits, i, &site->block);
}

void branches_fold(const struct branches *branches, const struct object_target *target)
{
	for (uint32_t i = 0; i < branches->site_count; i++) {
		const struct branch_site *const site = branches->sites[i];

		coverage_add_block(object_target_enter(target, site->file), &site->block);
	}
}
