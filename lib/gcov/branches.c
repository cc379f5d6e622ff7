#include "gcov/branches.h"

#include "base/buffer.h"
#include "base/hash.h"
#include "gcov/report_order.h"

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

	/* Of the blocks that list the line, leaving out those that only an exception reaches:
	 * how many there are, and how many ran in the latest counts file. */
	uint32_t blocks;
	uint32_t blocks_run;
};

/* Room for the branches of any one block. */
struct scratch {
	uint32_t *arcs;
	enum branch_kind *kinds;
};

static const struct graph *graph_of(const struct object *object, uint32_t function)
{
	return &object->functions[function].flow.graph;
}

static uint32_t branches_of(const struct branches *branches, uint32_t index,
			    const struct scratch *scratch)
{
	const struct attachment *const attachment = &branches->object->layout.attachments[index];
	const enum branch_cause cause = branches->causes ? branches->causes[index] : CAUSE_SOURCE;

	if (!attachment->has_choices || cause == CAUSE_THROW)
		return 0;

	const uint32_t count = graph_branches(graph_of(branches->object, attachment->function),
					      attachment->block, scratch->arcs, scratch->kinds);

	for (uint32_t i = 0; cause == CAUSE_CLEAN_UP && i < count; i++)
		scratch->kinds[i] = BRANCH_EXCEPTION;
	return count;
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
		.origins = arena_array(arena, struct branch_origin, count),
		.file = place->file,
		.owner = place->owner,
	};
	branches->site_of[record] = branches->sites[branches->site_count++] = site;
}

/* A record reports the branches of each attached block in turn. */
static void find_sites(struct branches *branches)
{
	const struct object *const object = branches->object;
	const struct layout *const layout = &object->layout;
	const struct scratch scratch = {
		arena_array(object->arena, uint32_t, object->notes->arcs.count),
		arena_array(object->arena, enum branch_kind, object->notes->arcs.count),
	};
	uint32_t *const sizes = arena_zeroed(object->arena, uint32_t, layout->record_count);

	for (uint32_t i = 0; i < layout->attachment_count; i++)
		sizes[layout->attachments[i].record] += branches_of(branches, i, &scratch);

	for (uint32_t i = 0; i < layout->attachment_count; i++) {
		const struct attachment *const attachment = &layout->attachments[i];

		if (sizes[attachment->record] == 0)
			continue;
		if (!branches->site_of[attachment->record])
			add_site(branches, attachment->record, sizes[attachment->record]);

		struct branch_site *const site = branches->site_of[attachment->record];
		const uint32_t count = branches_of(branches, i, &scratch);

		for (uint32_t k = 0; k < count; k++, site->block.count++) {
			site->block.branches[site->block.count] =
				(struct branch){ .kind = scratch.kinds[k] };
			site->origins[site->block.count] =
				(struct branch_origin){ attachment->function, scratch.arcs[k] };
		}
	}
}

/* The site that a mention counts towards as one of its `blocks`, or NULL. */
static struct branch_site *site_of_mention(const struct branches *branches, uint32_t function,
					   uint32_t mention)
{
	const struct object *const object = branches->object;
	const uint32_t record = object->layout.record_of[mention];
	const bool *const exceptional = branches->exceptional[function];

	if (record == NO_INDEX ||
	    (exceptional && exceptional[object->notes->mentions.items[mention].block]))
		return NULL;
	return branches->site_of[record];
}

/* lcov writes "-" for a line with a count of 0 and an ordinary block that did not run. So a
 * line that only exceptions reach has its branches at 0 even if nothing ever ran. */
static void count_ordinary_blocks(struct branches *branches)
{
	const struct object *const object = branches->object;

	for (uint32_t f = 0; f < object->notes->functions.count; f++) {
		const struct slice mentions = object->notes->functions.items[f].mentions;

		if (!object->layout.functions[f].reported)
			continue;
		branches->exceptional[f] =
			graph_exceptional_blocks(graph_of(object, f), object->arena);
		for (uint32_t i = mentions.first; i < mentions.first + mentions.count; i++) {
			struct branch_site *const site = site_of_mention(branches, f, i);

			if (site)
				site->blocks++;
		}
	}
	for (uint32_t i = 0; i < branches->site_count; i++) {
		const struct branch_site *const site = branches->sites[i];

		for (uint32_t k = 0; k < site->block.count; k++)
			site->block.branches[k].evaluated = site->blocks == 0;
	}
}

bool branches_start(struct branches *branches, struct object *object, bool source_level,
		    struct error *error)
{
	const size_t function_count = object->notes->functions.count;
	const uint32_t record_count = object->layout.record_count;

	*branches = (struct branches){
		.object = object,
		.site_of = arena_zeroed(object->arena, struct branch_site *, record_count),
		.sites = arena_array(object->arena, struct branch_site *, record_count),
		.exceptional = arena_array(object->arena, const bool *, function_count),
	};
	for (uint32_t f = 0; f < function_count; f++)
		if (object->layout.functions[f].reported && !object_prepare(object, f, error))
			return false;
	if (source_level)
		branches->causes = cleanup_find_causes(object);
	find_sites(branches);
	if (object->notes->format.unreached_by_line)
		count_ordinary_blocks(branches);
	return true;
}

static void count_blocks_run(const struct branches *branches)
{
	const struct object *const object = branches->object;

	for (uint32_t f = 0; f < object->notes->functions.count; f++) {
		if (!object->functions[f].ran)
			continue;

		const struct slice mentions = object->notes->functions.items[f].mentions;
		const struct block_flow *const blocks = object->functions[f].flow.blocks;

		for (uint32_t i = mentions.first; i < mentions.first + mentions.count; i++) {
			struct branch_site *const site = site_of_mention(branches, f, i);

			if (site && blocks[object->notes->mentions.items[i].block].out != 0)
				site->blocks_run++;
		}
	}
}

static void add_to_site(struct object *object, struct branch_site *site, uint64_t line_count)
{
	const bool by_line = object->notes->format.unreached_by_line;
	const bool line_reached = line_count != 0 || site->blocks_run == site->blocks;

	for (uint32_t k = 0; k < site->block.count; k++) {
		const struct branch_origin origin = site->origins[k];
		const struct object_function *const function = &object->functions[origin.function];
		const struct flow *const flow = &function->flow;
		const bool block_reached =
			function->ran && flow->blocks[flow->graph.arcs[origin.arc].from].out != 0;
		struct branch *const branch = &site->block.branches[k];

		if (!(by_line ? line_reached : block_reached))
			continue;
		branch->evaluated = true;
		if (function->ran)
			branch->taken = add_saturating(branch->taken,
						       object_clamp(object, flow->arcs[origin.arc],
								    site->file, site->block.line));
	}
	site->blocks_run = 0;
}

void branches_add_latest(struct branches *branches)
{
	struct object *const object = branches->object;

	if (object->notes->format.unreached_by_line)
		count_blocks_run(branches);
	for (uint32_t i = 0; i < object->touched_count; i++) {
		const uint32_t record = object->touched[i];

		if (branches->site_of[record])
			add_to_site(object, branches->site_of[record],
				    object->records[record].latest);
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

void branches_fold(struct branches *branches, const struct object_target *target)
{
	if (branches->object->notes->format.branch_labels && !branches->causes)
		label_and_rank(branches);
	for (uint32_t i = 0; i < branches->site_count; i++) {
		const struct branch_site *const site = branches->sites[i];

		coverage_add_block(object_target_enter(target, site->file), &site->block);
	}
}
