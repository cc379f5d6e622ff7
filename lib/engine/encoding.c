#include "engine/encoding.h"

#include "base/vector.h"
#include "model/region.h"

/* Most counts are 0, so a count is stored only where a flag says that it is not. */

/* For the memory estimate. A page of lines that never ran is only a header here, but takes far more
 * as records and text. */
enum { NEED_PER_PAGE = 2048, NEED_PER_BYTE = 24 };

struct page_header {
	uint32_t first;
	uint32_t present;
	uint32_t hit;
};

struct function_header {
	uint64_t name_hash;
	uint64_t count;
	uint32_t start_line;
	uint32_t end_line;
};

struct block_header {
	uint32_t line;
	uint32_t rank;
	uint32_t count;
	uint16_t letters;
	uint16_t compiler;
};

#define BITS_KIND 3U

enum branch_bits {
	BIT_EVALUATED = 4,
	BIT_EXCLUDED = 8,
	BIT_TAKEN = 16,
	BIT_TARGET = 32,
};

typedef VECTOR(struct branch) branch_list;

static void add_u32(struct buffer *out, uint32_t word)
{
	buffer_add_object(out, word);
}

static void add_text(struct buffer *out, struct span text)
{
	add_u32(out, (uint32_t)text.size);
	buffer_add(out, text);
}

static struct span take_text(struct cursor *cursor)
{
	return cursor_take(cursor, cursor_u32(cursor));
}

void key_encode(const struct source_key *key, struct buffer *out)
{
	add_text(out, key->path);
	add_text(out, key->test);
	add_u32(out, key->side);
	add_u32(out, key->input);
	add_u32(out, key->origin);
}

struct source_key key_decode(struct cursor *cursor)
{
	struct source_key key;

	key.path = take_text(cursor);
	key.test = take_text(cursor);
	key.side = cursor_u32(cursor);
	key.input = cursor_u32(cursor);
	key.origin = cursor_u32(cursor);
	return key;
}

static void encode_page(const struct line_page *page, struct buffer *out)
{
	struct page_header header = { page->first, page->present, 0 };

	for (uint32_t slot = 0; page->counts && slot < LINES_PER_PAGE; slot++)
		header.hit |= (uint32_t)(page->counts[slot] != 0) << slot;
	buffer_add_object(out, header);
	for (uint32_t rest = header.hit; rest; rest &= rest - 1)
		buffer_add_object(out, page->counts[__builtin_ctz(rest)]);
}

static void fold_page(struct cursor *cursor, struct coverage *coverage)
{
	struct page_header header;

	cursor_copy_object(cursor, header);
	coverage_page(coverage, header.first)->present |= header.present;
	for (uint32_t rest = header.hit; rest; rest &= rest - 1) {
		uint64_t count;

		cursor_copy_object(cursor, count);
		coverage_add_line(coverage, header.first + (uint32_t)__builtin_ctz(rest), count);
	}
}

static void encode_function(const struct function *function, struct buffer *out)
{
	const struct function_header header = { function->name_hash, function->count,
						function->start_line, function->end_line };

	buffer_add_object(out, header);
	add_text(out, function->name);
}

static void fold_function(struct cursor *cursor, struct coverage *coverage)
{
	struct function_header header;

	cursor_copy_object(cursor, header);

	const struct function function = { take_text(cursor), header.name_hash, header.count,
					   header.start_line, header.end_line };

	coverage_add_function(coverage, &function);
}

static void encode_block(const struct branch_block *block, struct buffer *out)
{
	const struct block_header header = { block->line, block->rank, block->count,
					     (uint16_t)block->letters, (uint16_t)block->compiler };

	buffer_add_object(out, header);
	add_text(out, block->labels);
	for (uint32_t i = 0; i < block->count; i++) {
		const struct branch *const branch = &block->branches[i];

		buffer_add_char(out, (char)(branch->kind | (branch->evaluated ? BIT_EVALUATED : 0) |
					    (branch->excluded ? BIT_EXCLUDED : 0) |
					    (branch->taken ? BIT_TAKEN : 0) |
					    (branch->route.target ? BIT_TARGET : 0)));
		if (branch->taken)
			buffer_add_object(out, branch->taken);
		if (branch->route.target)
			buffer_add_object(out, branch->route);
	}
}

static void fold_block(struct cursor *cursor, enum block_type type, branch_list *branches,
		       struct coverage *coverage)
{
	struct block_header header;

	cursor_copy_object(cursor, header);

	const struct span labels = take_text(cursor);

	branches->count = 0;
	while (branches->count < header.count && !cursor->failed) {
		struct branch *const branch = vector_push(branches);
		uint8_t bits;

		cursor_copy_object(cursor, bits);
		*branch = (struct branch){
			.kind = bits & BITS_KIND,
			.evaluated = bits & BIT_EVALUATED,
			.excluded = bits & BIT_EXCLUDED,
		};
		if (bits & BIT_TAKEN)
			cursor_copy_object(cursor, branch->taken);
		if (bits & BIT_TARGET)
			cursor_copy_object(cursor, branch->route);
	}
	if (branches->count == 0)
		return;

	const struct branch_block block = {
		.branches = branches->items,
		.labels = labels,
		.count = (uint32_t)branches->count,
		.line = header.line,
		.rank = header.rank,
		.type = type,
		.letters = header.letters,
		.compiler = header.compiler,
	};

	coverage_add_block(coverage, &block);
}

static void add_claims(struct buffer *out, const struct claims *claims)
{
	add_text(out, claims->least.text);
	add_u32(out, claims->least.input);
	add_text(out, claims->greatest.text);
	add_u32(out, claims->greatest.input);
}

static struct claims take_claims(struct cursor *cursor)
{
	struct claims claims;

	claims.least.text = take_text(cursor);
	claims.least.input = cursor_u32(cursor);
	claims.greatest.text = take_text(cursor);
	claims.greatest.input = cursor_u32(cursor);
	return claims;
}

/* The records that most sources have none of. */
static void encode_rare(const struct coverage *coverage, struct buffer *out)
{
	add_u32(out, coverage->checksums.table.count);
	for (const struct checksum *item = NULL;
	     (item = record_table_next(&coverage->checksums, item));) {
		add_u32(out, item->line);
		add_claims(out, &item->claims);
	}
	add_u32(out, coverage->thrown_lines.table.count);
	for (const struct line *item = NULL;
	     (item = record_table_next(&coverage->thrown_lines, item));) {
		add_u32(out, item->number);
		buffer_add_object(out, item->count);
	}
	add_u32(out, coverage->pruned.table.count);
	for (const struct pruned_lines *item = NULL;
	     (item = record_table_next(&coverage->pruned, item));)
		buffer_add_object(out, *item);
	add_u32(out, coverage->references.table.count);
	for (const struct reference *item = NULL;
	     (item = record_table_next(&coverage->references, item));)
		buffer_add_object(out, *item);
	add_claims(out, &coverage->version);
	add_claims(out, &coverage->stamp);
	add_text(out, coverage->spelling);
}

/* Most regions only make lines, and need no more than this. */
struct region_header {
	struct position start;
	struct position end;
	uint64_t count;
	uint64_t site;
	uint64_t kind;
};

static void encode_region(const struct region *region, struct buffer *out)
{
	const struct region_header header = { region->start, region->end, region->counts[0],
					      region->site, region->kind };

	buffer_add_object(out, header);
	if (region_makes_lines(region))
		return;
	buffer_add_object(out, region->counts[1]);
	buffer_add_object(out, region->detail);
	add_text(out, region->vector);
}

static void fold_region(struct cursor *cursor, struct coverage *coverage)
{
	struct region_header header;

	cursor_copy_object(cursor, header);

	struct region region = { header.start, header.end, (enum region_kind)header.kind,
				 .site = header.site, .counts = { header.count } };

	if (!region_makes_lines(&region)) {
		cursor_copy_object(cursor, region.counts[1]);
		cursor_copy_object(cursor, region.detail);
		region.vector = take_text(cursor);
	}
	coverage_add_region(coverage, &region);
}

uint64_t encoding_write(const struct coverage *coverage, struct buffer *out)
{
	const size_t start = out->size;
	const void *item;

	add_u32(out, coverage->pages.table.count);
	for (item = NULL; (item = record_table_next(&coverage->pages, item));)
		encode_page(item, out);
	add_u32(out, coverage->functions.table.count);
	for (item = NULL; (item = record_table_next(&coverage->functions, item));)
		encode_function(item, out);
	for (enum block_type type = 0; type < BLOCK_TYPES; type++) {
		add_u32(out, coverage->blocks[type].table.count);
		for (item = NULL; (item = record_table_next(&coverage->blocks[type], item));)
			encode_block(item, out);
	}
	encode_rare(coverage, out);
	add_u32(out, coverage->regions.table.count);
	for (item = NULL; (item = record_table_next(&coverage->regions, item));)
		encode_region(item, out);
	return (uint64_t)coverage->pages.table.count * NEED_PER_PAGE +
	       (out->size - start) * (uint64_t)NEED_PER_BYTE;
}

/* Reads how many items follow, and makes room for them. */
static uint32_t expect_items(struct cursor *cursor, struct table *table, struct arena *arena)
{
	const uint32_t claimed = cursor_u32(cursor);
	const uint32_t count = (uint32_t)smaller_of(claimed, cursor->left);

	cursor->failed |= count < claimed;
	if (count > 0)
		table_reserve(table, arena, (size_t)table->count + count);
	return count;
}

static void fold_rare(struct cursor *cursor, struct coverage *coverage)
{
	struct arena *const arena = coverage->arena;

	for (uint32_t left = expect_items(cursor, &coverage->checksums.table, arena); left > 0;
	     left--) {
		const uint32_t line = cursor_u32(cursor);

		coverage_add_checksum(coverage, &(struct checksum){ line, take_claims(cursor) });
	}
	for (uint32_t left = expect_items(cursor, &coverage->thrown_lines.table, arena); left > 0;
	     left--) {
		struct line line = { .number = cursor_u32(cursor) };

		cursor_copy_object(cursor, line.count);
		coverage_add_thrown_line(coverage, line);
	}
	for (uint32_t left = expect_items(cursor, &coverage->pruned.table, arena); left > 0;
	     left--) {
		struct pruned_lines pruned;

		cursor_copy_object(cursor, pruned);
		coverage_add_pruned(coverage, pruned);
	}
	for (uint32_t left = cursor_u32(cursor); left > 0 && !cursor->failed; left--) {
		struct reference reference;

		cursor_copy_object(cursor, reference);
		coverage_add_reference(coverage, &reference);
	}

	const struct claims version = take_claims(cursor);
	const struct claims stamp = take_claims(cursor);

	coverage_add_version(coverage, &version);
	coverage_add_stamp(coverage, &stamp);
	coverage_add_spelling(coverage, take_text(cursor));
}

bool encoding_fold(struct span bytes, struct coverage *coverage)
{
	struct arena *const arena = coverage->arena;
	struct cursor cursor = cursor_over(bytes);
	branch_list branches = { 0 };

	for (uint32_t left = expect_items(&cursor, &coverage->pages.table, arena); left > 0; left--)
		fold_page(&cursor, coverage);
	for (uint32_t left = expect_items(&cursor, &coverage->functions.table, arena); left > 0;
	     left--)
		fold_function(&cursor, coverage);
	for (enum block_type type = 0; type < BLOCK_TYPES; type++)
		for (uint32_t left = expect_items(&cursor, &coverage->blocks[type].table, arena);
		     left > 0; left--)
			fold_block(&cursor, type, &branches, coverage);
	fold_rare(&cursor, coverage);
	for (uint32_t left = expect_items(&cursor, &coverage->regions.table, arena); left > 0;
	     left--)
		fold_region(&cursor, coverage);
	vector_free(&branches);
	return !cursor.failed && cursor.left == 0;
}
