#include "llvm/function.h"

#include "base/hash.h"

struct folding {
	const struct region_target *target;
	const struct mapped_function *function;
	const struct mapping *mapping;
};

/* Returns NULL if the source is not wanted. */
static struct coverage *coverage_of(const struct folding *folding, uint32_t view)
{
	const struct region_target *const target = folding->target;
	struct mapped_source *const source =
		folding->function->table->sources[folding->mapping->views.items[view].file];

	if (source->path.size > 0 && source->epoch != target->epoch) {
		source->coverage =
			fold_enter(target->fold, &(struct source_key){ .path = source->path,
								       .test = target->test,
								       .origin = source->origin });
		source->epoch = target->epoch;
	}
	return source->coverage;
}

static void note_addition(const struct folding *folding, struct addition addition)
{
	if (folding->target->additions && addition.reference % REFERENCE_TAGS != REFER_ZERO)
		*vector_push(folding->target->additions) = addition;
}

/* It sets the region's counts. */
static void add_region(const struct folding *folding, uint32_t view, struct region *region,
		       const uint32_t references[2])
{
	region->counts[0] = mapping_count(folding->mapping, references[0]);
	region->counts[1] = mapping_count(folding->mapping, references[1]);
	if (folding->target->only_hits && region->counts[0] == 0 && region->counts[1] == 0)
		return;

	struct coverage *const coverage = coverage_of(folding, view);
	struct region *const sum = coverage ? coverage_add_region(coverage, region) : NULL;

	for (size_t i = 0; sum && i < COUNT_OF(sum->counts); i++)
		note_addition(folding, (struct addition){ &sum->counts[i], references[i], false });
}

static uint64_t folded_senses(const struct mapped_region *branch)
{
	return (branch->references[0] % REFERENCE_TAGS == REFER_ZERO ? FOLDED_TRUE : 0U) |
	       (branch->references[1] % REFERENCE_TAGS == REFER_ZERO ? FOLDED_FALSE : 0U);
}

static uint64_t extent_of(const struct mapping *mapping, const struct mapped_region *branch)
{
	const uint32_t more_lines = branch->end.line - branch->start.line;

	if (mapping->views.items[branch->view].root != branch->view || more_lines > UINT8_MAX ||
	    branch->end.column > UINT16_MAX)
		return 0;
	return more_lines << MORE_LINES_SHIFT | branch->end.column << END_COLUMN_SHIFT;
}

static void add_branch(const struct folding *folding, const struct mapped_region *branch)
{
	const struct mapping *const mapping = folding->mapping;
	struct region region = {
		.start = mapping_place(mapping, branch),
		.end = branch->start,
		.kind = REGION_BRANCH,
		.site = mapping_site(mapping, branch),
		.detail = folded_senses(branch) | extent_of(mapping, branch),
	};

	if (folded_senses(branch) != (FOLDED_TRUE | FOLDED_FALSE))
		add_region(folding, mapping->views.items[branch->view].root, &region,
			   branch->references);
}

/* The function's place and count are those of the first region of its first view. */
static const struct mapped_region *find_body(const struct mapping *mapping)
{
	if (mapping->regions.count == 0)
		return NULL;

	const struct mapped_region *first = mapping->regions.items;
	const struct mapped_region *const end = first + mapping->views.items[0].end;

	while (first < end && first->kind >= MAPPED_BRANCH)
		first++;
	return first < end ? first : NULL;
}

/* Returns the variant, as struct region has it. A placeholder is none. */
static uint64_t add_variant(const struct folding *folding, const struct mapped_region *body)
{
	const struct mapping *const mapping = folding->mapping;
	uint64_t variant = 0;

	if (folding->function->is_placeholder)
		return 0;
	for (uint32_t i = 0; i < mapping->views.items[0].end; i++)
		if (mapping->regions.items[i].kind <= MAPPED_GAP)
			variant = hash_combine(variant + mapping->regions.items[i].kind,
					       mapping_site(mapping, &mapping->regions.items[i]));
	add_region(folding, 0,
		   &(struct region){ body->start, body->start, REGION_VARIANT, .site = variant,
				     .detail = folding->function->name_hash },
		   (const uint32_t[2]){ 0 });
	return variant;
}

static void add_record(const struct folding *folding, const struct mapped_region *first,
		       struct span name)
{
	const struct mapping *const mapping = folding->mapping;
	const uint64_t count = mapping_count(mapping, first->references[0]);
	struct coverage *const coverage =
		count > 0 || !folding->target->only_hits ? coverage_of(folding, 0) : NULL;

	if (!coverage)
		return;

	struct function *const sum = coverage_add_function(
		coverage, &(struct function){ name, hash_bytes(name), count, first->start.line,
					      first->end.line });

	note_addition(folding, (struct addition){ &sum->count, first->references[0], true });
}

/* The context of a vector_visitor. */
struct decision_site {
	struct coverage *coverage;
	struct region region;
};

static void add_vector(void *visitor, struct span vector)
{
	struct decision_site *const site = visitor;

	site->region.vector = vector;
	coverage_add_region(site->coverage, &site->region);
}

static bool add_decision(const struct folding *folding, const struct decision *decision,
			 struct bitmap *bitmap, struct arena *scratch)
{
	const struct mapping *const mapping = folding->mapping;
	const struct region_target *const target = folding->target;
	const struct view *const root =
		&mapping->views.items[mapping->views.items[decision->region->view].root];
	const struct mapped_source *const source = folding->function->table->sources[root->file];

	if (source->path.size == 0)
		return true;

	struct decision_site site = {
		fold_enter(target->fold,
			   &(struct source_key){ .path = source->path,
						 .origin = source->origin,
						 .test = target->only_hits ? SPAN("")
									   : target->test }),
		{ .start = mapping_place(mapping, decision->region),
		  .site = hash_combine(mapping_site(mapping, decision->region), decision->count) },
	};

	for (uint32_t i = 0; i < decision->count; i++) {
		site.region.kind =
			folded_senses(decision->terms[i]) ? REGION_CONSTANT_TERM : REGION_TERM;
		site.region.end = mapping_place(mapping, decision->terms[i]);
		site.region.detail = i;
		coverage_add_region(site.coverage, &site.region);
	}
	site.region.kind = REGION_VECTOR;
	site.region.end = site.region.start;
	site.region.detail =
		hash_combine(folding->function->name_hash, folding->function->flow_hash);
	return !bitmap || decision_list_vectors(decision, bitmap, scratch, add_vector, &site);
}

bool function_fold(const struct region_target *target, const struct mapped_function *function,
		   struct span name, const struct mapping *mapping, struct bitmap *bitmap,
		   struct arena *scratch)
{
	const struct folding folding = { target, function, mapping };
	const struct mapped_region *const body = find_body(mapping);
	const uint64_t variant = body ? add_variant(&folding, body) : 0;
	struct decision_list decisions;

	if (target->functions && body)
		add_record(&folding, body, name);
	for (size_t i = 0; i < mapping->regions.count; i++) {
		const struct mapped_region *const region = &mapping->regions.items[i];

		if (region->kind <= MAPPED_GAP)
			add_region(&folding, region->view,
				   &(struct region){ region->start, region->end,
						     (enum region_kind)region->kind,
						     .site = region->view == 0 ? variant : 0 },
				   (const uint32_t[2]){ region->references[0] });
		else if (region->kind != MAPPED_DECISION && target->branches)
			add_branch(&folding, region);
	}
	if (!target->conditions || !mapping->has_decisions)
		return true;

	bool ok = decisions_find(mapping, scratch, &decisions);

	for (size_t i = 0; ok && i < decisions.count; i++)
		ok = add_decision(&folding, &decisions.items[i], bitmap, scratch);
	return ok;
}
