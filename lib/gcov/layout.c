#include "gcov/layout.h"

#include "base/hash.h"

enum { NEAR_LINES = 512, STRIP_LINES = 16 };

/* The records of some consecutive lines, each plus 1. Lines come close together, so most are found
 * in the strip of the one before. */
struct strip {
	uint32_t records[STRIP_LINES];
};

struct builder {
	const struct notes *notes;
	const bool *wanted;
	struct arena *arena;
	struct layout layout;
	struct table strips; /* for all records but those that `near` finds */
	struct strip *latest_strip;
	uint64_t latest_key;

	/* The private records of a function's first lines, each plus 1, by distance from its start.
	 * Those of earlier functions are told by their numbers, so this is never cleared. */
	uint32_t near[NEAR_LINES];

	/* The function being laid out */
	uint32_t index;
	uint32_t first_record;
	const struct notes_function *function;
	const struct mention *mentions;
	uint32_t *record_of;
};

static bool has_records(const struct function_layout *function)
{
	return function->reported && !function->is_idle;
}

/* A group sets apart only lines of its own file, so one in an unwanted file makes no difference. */
static bool may_be_grouped(const struct builder *builder, size_t index)
{
	return has_records(&builder->layout.functions[index]) &&
	       builder->wanted[builder->notes->functions.items[index].file];
}

static uint64_t start_of(const struct notes_function *function)
{
	return hash_pair(function->file, function->start_line);
}

/* An idle function matters only as the second member of a group. */
static void form_groups(struct builder *builder)
{
	const struct notes *const notes = builder->notes;
	struct function_layout *const members = builder->layout.functions;
	struct table starts = { 0 };
	size_t count = 0;

	for (size_t i = 0; i < notes->functions.count; i++)
		count += may_be_grouped(builder, i);
	table_reserve(&starts, builder->arena, smaller_of(4 * count, 2048));
	for (size_t i = 0; i < notes->functions.count; i++) {
		if (!may_be_grouped(builder, i))
			continue;

		void **const place = table_enter(&starts, builder->arena,
						 start_of(&notes->functions.items[i]), NULL, NULL);
		struct function_layout *const first = *place;

		if (first)
			first->grouped = members[i].grouped = true;
		else
			*place = &members[i];
	}
	for (size_t i = 0; i < notes->functions.count; i++) {
		struct function_layout *const first =
			members[i].is_idle
				? table_find(&starts, start_of(&notes->functions.items[i]), NULL,
					     NULL)
				: NULL;

		if (first)
			first->grouped = true;
	}
}

static inline uint32_t add_record(struct layout *layout, const struct mention *mention,
				  uint32_t owner)
{
	layout->records[layout->record_count] = (struct line_record){
		.file = mention->file,
		.line = mention->line,
		.owner = owner,
		.first_attachment = NO_INDEX,
	};
	return layout->record_count++;
}

static inline struct strip *find_strip(struct builder *builder, uint32_t scope, uint32_t line)
{
	const uint64_t key = (uint64_t)scope << 32 | line / STRIP_LINES;

	if (builder->latest_strip && key == builder->latest_key)
		return builder->latest_strip;

	void **const place =
		table_enter(&builder->strips, builder->arena, hash_number(key), NULL, NULL);

	if (!*place)
		*place = arena_zeroed(builder->arena, struct strip, 1);
	builder->latest_key = key;
	return builder->latest_strip = *place;
}

static inline uint32_t find_record(struct builder *builder, const struct mention *mention)
{
	struct layout *const layout = &builder->layout;
	const struct notes_function *const function = builder->function;
	const bool is_private =
		layout->functions[builder->index].grouped && mention->file == function->file &&
		mention->line >= function->start_line && mention->line <= function->end_line;

	if (is_private && mention->line - function->start_line < NEAR_LINES) {
		uint32_t *const near = &builder->near[mention->line - function->start_line];

		if (*near <= builder->first_record)
			*near = add_record(layout, mention, builder->index) + 1;
		return *near - 1;
	}

	/* Files count up from 0 and owners down from the top, so the two never meet. */
	const uint32_t scope = is_private ? ~builder->index : mention->file;
	uint32_t *const record =
		&find_strip(builder, scope, mention->line)->records[mention->line % STRIP_LINES];

	if (*record == 0)
		*record = add_record(layout, mention, is_private ? builder->index : NO_INDEX) + 1;
	return *record - 1;
}

/* Returns false if the function lists no line of a wanted file. */
static bool find_records(struct builder *builder)
{
	const struct mention *const mentions = builder->mentions;
	bool any = false;

	for (uint32_t i = 0; i < builder->function->mentions.count; i++) {
		if (mentions[i].line == 0 || !builder->wanted[mentions[i].file]) {
			builder->record_of[i] = NO_INDEX;
		} else if (i > 0 && mentions[i].line == mentions[i - 1].line &&
			   mentions[i].file == mentions[i - 1].file) {
			builder->record_of[i] = builder->record_of[i - 1];
		} else {
			builder->record_of[i] = find_record(builder, &mentions[i]);
			any = true;
		}
	}
	return any;
}

/* Attaches `block` to the record of one of the function's mentions, if there is one. */
static inline void attach(struct builder *builder, uint32_t block, uint32_t mention,
			  bool has_choices)
{
	if (mention == NO_INDEX || builder->record_of[mention] == NO_INDEX)
		return;

	struct layout *const layout = &builder->layout;
	struct line_record *const record = &layout->records[builder->record_of[mention]];
	const uint32_t index = layout->attachment_count++;
	bool leads = true;

	if (record->first_attachment == NO_INDEX) {
		record->first_attachment = index;
	} else {
		struct attachment *const previous = &layout->attachments[record->last_attachment];

		previous->next = index;
		leads = previous->function != builder->index;
	}
	record->last_attachment = index;
	layout->attachments[index] = (struct attachment){
		builder->record_of[mention], builder->index, block, NO_INDEX, leads, has_choices,
	};
}

/* gcov still takes the highest-numbered block for the exit, which it was until GCC 4.8. */
static bool gcov_attaches(const struct builder *builder, uint32_t block)
{
	return block != ENTRY_BLOCK && block != builder->function->block_count - 1;
}

/* Once for each run, to its highest line. An empty run repeats the block's latest attachment. */
static void attach_as_gcc_8(struct builder *builder)
{
	const struct mention *const mentions = builder->mentions;
	const uint32_t count = builder->function->mentions.count;
	uint32_t target = NO_INDEX;

	for (uint32_t i = 0; i < count;) {
		const uint32_t block = mentions[i].block;

		if (mentions[i].line != 0)
			target = i;
		else if (target != NO_INDEX && mentions[target].block != block)
			target = NO_INDEX;
		for (i++; i < count && !mentions[i].starts_run; i++)
			if (mentions[i].line > mentions[target].line)
				target = i;
		if (gcov_attaches(builder, block))
			attach(builder, block, target, true);
	}
}

/* Once, to the last line listed by this block or, failing that, by an earlier one. */
static void attach_as_gcc_7(struct builder *builder)
{
	const struct mention *const mentions = builder->mentions;
	uint32_t target = NO_INDEX;
	uint32_t i = 0;

	for (uint32_t block = 0; block < builder->function->block_count; block++) {
		for (; i < builder->function->mentions.count && mentions[i].block <= block; i++)
			if (mentions[i].line != 0)
				target = i;
		if (gcov_attaches(builder, block))
			attach(builder, block, target, true);
	}
}

/* To every line that it lists. Branches go to those with the number of the last one. */
static void attach_as_llvm(struct builder *builder)
{
	const struct mention *const mentions = builder->mentions;
	const uint32_t count = builder->function->mentions.count;

	for (uint32_t i = 0; i < count;) {
		const uint32_t block = mentions[i].block;
		uint32_t last_line = 0;
		uint32_t end = i;

		for (; end < count && mentions[end].block == block; end++)
			if (mentions[end].line != 0)
				last_line = mentions[end].line;
		for (; i < end; i++)
			attach(builder, block, i, mentions[i].line == last_line);
	}
}

static void lay_out_function(struct builder *builder, uint32_t index)
{
	struct layout *const layout = &builder->layout;
	struct function_layout *const placed = &layout->functions[index];
	const struct notes_function *const function = &builder->notes->functions.items[index];

	builder->index = index;
	builder->first_record = layout->record_count;
	builder->function = function;
	builder->mentions = builder->notes->mentions.items + function->mentions.first;
	builder->record_of = layout->record_of + function->mentions.first;
	if (!find_records(builder)) {
		placed->reported = builder->wanted[function->file];
		return;
	}

	placed->attachments.first = layout->attachment_count;
	switch (builder->notes->format.rules) {
	case RULES_GCC_7:
		attach_as_gcc_7(builder);
		break;
	case RULES_GCC_8:
		attach_as_gcc_8(builder);
		break;
	case RULES_LLVM:
		attach_as_llvm(builder);
		break;
	}
	placed->attachments.count = layout->attachment_count - placed->attachments.first;
}

struct layout layout_build(const struct notes *notes, struct layout_scope scope,
			   struct arena *arena)
{
	struct builder builder = { .notes = notes, .wanted = scope.wanted, .arena = arena };
	struct layout *const layout = &builder.layout;
	const size_t function_count = notes->functions.count;
	size_t most_attachments = notes->mentions.count;

	layout->functions = arena_zeroed(arena, struct function_layout, function_count);
	for (size_t i = 0; i < function_count; i++) {
		const struct notes_function *const function = &notes->functions.items[i];

		layout->functions[i].reported =
			!function->artificial && !(scope.dropped && scope.dropped[i]);
		layout->functions[i].is_idle =
			layout->functions[i].reported && scope.idle && scope.idle[i];
		if (notes->format.rules == RULES_GCC_7)
			most_attachments += function->block_count;
	}
	layout->record_of = arena_array(arena, uint32_t, notes->mentions.count);
	layout->records = arena_array(arena, struct line_record, notes->mentions.count);
	layout->attachments = arena_array(arena, struct attachment, most_attachments);

	if (notes->format.rules == RULES_GCC_8)
		form_groups(&builder);

	size_t shared_mentions = 0;

	for (size_t i = 0; i < function_count; i++)
		if (may_be_grouped(&builder, i) && !layout->functions[i].grouped)
			shared_mentions += notes->functions.items[i].mentions.count;
	table_reserve(&builder.strips, arena, shared_mentions / 4);

	for (uint32_t i = 0; i < function_count; i++)
		if (has_records(&layout->functions[i]))
			lay_out_function(&builder, i);
	return *layout;
}
