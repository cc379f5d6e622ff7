#include "gcov/branches.h"

#include "base/buffer.h"
#include "base/hash.h"
#include "gcov/report_order.h"
#include "gcov/targets.h"

struct branch_origin {
	uint32_t function;
	uint32_t arc;
};

struct branch_site {
	struct branch_block block;
	struct branch_origin *origins; /* parallel to the block's branches */
	uint32_t file;
	uint32_t owner;
	uint32_t order; /* in gcov's report, where labels make that matter */
};

/* The attachments that report branches, and how many each record gets from them. */
struct forks {
	uint32_t *attachments;
	uint32_t count;
	uint32_t *sizes;
};

static const struct graph *graph_of(const struct object *object, uint32_t function)
{
	return &object->functions[function].flow.graph;
}

static enum branch_cause cause_of(const struct branches *branches, uint32_t attachment)
{
	return branches->causes ? branches->causes[attachment] : CAUSE_SOURCE;
}

static void find_forks(const struct branches *branches, uint32_t function, struct forks *forks)
{
	const struct layout *const layout = &branches->object->layout;
	const struct graph *const graph = graph_of(branches->object, function);
	const struct slice range = layout->functions[function].attachments;

	for (uint32_t i = range.first; i < range.first + range.count; i++) {
		const struct attachment *const attachment = &layout->attachments[i];
		const enum branch_cause cause = cause_of(branches, i);
		const bool reports =
			attachment->has_choices && cause != CAUSE_THROW && cause != CAUSE_COROUTINE;
		const uint32_t count = reports ? graph->branches[attachment->block] : 0;

		/* Stored either way, and kept only if it forks: a test would be hard to predict. */
		forks->attachments[forks->count] = i;
		forks->count += count > 0;
		forks->sizes[attachment->record] += count;
	}
}

static void add_site(struct branches *branches, uint32_t record, uint32_t count)
{
	struct arena *const arena = branches->object->arena;
	const struct line_record *const place = &branches->object->layout.records[record];
	struct branch_site *const site = arena_array(arena, struct branch_site, 1);

	*site = (struct branch_site){
		.block.branches = arena_array(arena, struct branch, count),
		.block.line = place->line,
		.block.type = BLOCK_BRANCHES,
		.block.compiler =
			branches->object->notes->format.rules == RULES_LLVM ? BY_CLANG : BY_GCC,
		.origins = arena_array(arena, struct branch_origin, count),
		.file = place->file,
		.owner = place->owner,
	};
	branches->site_of[record] = branches->sites[branches->site_count++] = site;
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
static void add_fork(struct branches *branches, uint32_t index, const uint32_t *sizes)
{
	const struct object *const object = branches->object;
	const struct attachment *const attachment = &object->layout.attachments[index];
	const struct graph *const graph = graph_of(object, attachment->function);
	const uint32_t block = attachment->block;
	const bool evaluated = object->tallies && object->tallies[attachment->record].listed == 0;

	if (!branches->site_of[attachment->record])
		add_site(branches, attachment->record, sizes[attachment->record]);

	struct branch_site *const site = branches->site_of[attachment->record];

	for (uint32_t i = graph->first_arc[block]; i < graph->first_arc[block + 1]; i++) {
		if (graph->arcs[i].flags & ARC_FAKE)
			continue;
		site->origins[site->block.count] =
			(struct branch_origin){ attachment->function, i };
		site->block.branches[site->block.count++] =
			(struct branch){ .kind = kind_of(&graph->arcs[i],
							 cause_of(branches, index)),
					 .evaluated = evaluated };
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

bool branches_start(struct branches *branches, struct object *object, bool source_level,
		    struct error *error)
{
	const struct layout *const layout = &object->layout;
	const size_t function_count = object->notes->functions.count;
	struct forks forks = {
		.attachments = arena_array(object->arena, uint32_t, layout->attachment_count),
		.sizes = arena_zeroed(object->arena, uint32_t, layout->record_count),
	};

	*branches = (struct branches){
		.object = object,
		.site_of = arena_zeroed(object->arena, struct branch_site *, layout->record_count),
		.sites = arena_array(object->arena, struct branch_site *, layout->record_count),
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
		find_forks(branches, f, &forks);
	}
	for (uint32_t i = 0; i < forks.count; i++)
		add_fork(branches, forks.attachments[i], forks.sizes);
	if (object->notes->format.branch_labels && !source_level)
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

		if (branches->site_of[record])
			add_to_site(object, branches->site_of[record], record);
	}
}

void branches_find_targets(struct branches *branches)
{
	const struct object *const object = branches->object;
	const struct notes *const notes = object->notes;
	struct targets *const targets =
		arena_zeroed(object->arena, struct targets, notes->functions.count);

	for (uint32_t i = 0; i < branches->site_count; i++) {
		const struct branch_site *const site = branches->sites[i];

		for (uint32_t k = 0; k < site->block.count; k++) {
			const uint32_t function = site->origins[k].function;
			const struct graph *const graph = graph_of(object, function);

			if (!targets[function].graph)
				targets[function] =
					targets_start(notes, &notes->functions.items[function],
						      graph, object->arena);
			targets_find(&targets[function], &graph->arcs[site->origins[k].arc],
				     site->file, &site->block.branches[k]);
		}
	}
}

void branches_watch(const struct branches *branches, struct hits *hits)
{
	for (uint32_t i = 0; i < branches->object->layout.record_count; i++)
		if (branches->site_of[i])
			hits_watch(hits, i, &branches->site_of[i]->block);
}

void branches_fold(const struct branches *branches, const struct object_target *target)
{
	for (uint32_t i = 0; i < branches->site_count; i++) {
		const struct branch_site *const site = branches->sites[i];

		coverage_add_block(object_target_enter(target, site->file), &site->block);
	}
}
