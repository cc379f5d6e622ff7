#include "report/xml.h"

void xml_add_number(struct buffer *out, struct span lead, uint64_t number)
{
	buffer_add(out, lead);
	buffer_add_decimal(out, number);
	buffer_add_char(out, '"');
}

struct ratio branches_on(const struct source *source, uint32_t line, size_t *next)
{
	const struct block_list *const blocks = &source->blocks[BLOCK_BRANCHES];
	struct ratio ratio = { 0 };

	for (; *next < blocks->count && blocks->items[*next].line <= line; ++*next) {
		const struct branch_block *const block = &blocks->items[*next];

		for (uint32_t i = 0; block->line == line && i < block->count; i++) {
			ratio.found += !block->branches[i].excluded;
			ratio.hit += !block->branches[i].excluded && block->branches[i].taken > 0;
		}
	}
	return ratio;
}
