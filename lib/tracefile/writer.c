#include "tracefile/writer.h"

#include "tracefile/regions.h"

/* The two commonest records are put together in room that is made once for each. */
enum { RECORD_ROOM = 16 + 2 * LONGEST_DECIMAL };

static inline char *begin_record(struct buffer *out, struct span tag)
{
	/* Not mempcpy(), which stays a call in strict C11. */
	return (char *)memcpy(buffer_reserve(out, RECORD_ROOM), tag.data, tag.size) + tag.size;
}

static inline char *put_field(char *at, uint64_t number, char end)
{
	at = put_decimal(at, number);
	*at = end;
	return at + 1;
}

static inline void end_at(struct buffer *out, const char *end)
{
	out->size = (size_t)(end - out->data);
}

static inline void add_field(struct buffer *out, uint64_t number, char end)
{
	end_at(out, put_field(buffer_reserve(out, LONGEST_DECIMAL + 1), number, end));
}

/* Many readers of the portable dialect keep counts in signed integers. */
static inline uint64_t count_in(enum dialect dialect, uint64_t count)
{
	return dialect == DIALECT_PORTABLE && count > INT64_MAX ? INT64_MAX : count;
}

/* Ends a record with a name. No name can begin another record, whatever is in it. */
static void add_name(struct buffer *out, struct span name)
{
	buffer_add(out, name);
	buffer_add_char(out, '\n');

	char *const end = out->data + out->size - 1;

	for (char *at = end - name.size; (at = memchr(at, '\n', (size_t)(end - at)));)
		*at = '?';
}

void tracefile_write_comment(struct span text, struct buffer *out)
{
	do {
		buffer_add_char(out, '#');
		add_name(out, span_cut(&text, '\n'));
	} while (text.size > 0);
}

/* `stem` and then F for the found, or H for the hit. */
static void add_totals(struct buffer *out, struct span stem, struct ratio ratio)
{
	buffer_add(out, stem);
	buffer_add(out, SPAN("F:"));
	add_field(out, ratio.found, '\n');
	buffer_add(out, stem);
	buffer_add(out, SPAN("H:"));
	add_field(out, ratio.hit, '\n');
}

static void write_plain_functions(const struct source *source, enum dialect dialect,
				  struct buffer *out)
{
	for (size_t i = 0; i < source->function_count; i++) {
		const struct function *const function = &source->functions[i];

		buffer_add(out, SPAN("FN:"));
		add_field(out, function->start_line, ',');
		if (dialect >= DIALECT_2_0 && function->end_line)
			add_field(out, function->end_line, ',');
		add_name(out, function->name);
	}
	for (size_t i = 0; i < source->function_count; i++) {
		buffer_add(out, SPAN("FNDA:"));
		add_field(out, count_in(dialect, source->functions[i].count), ',');
		add_name(out, source->functions[i].name);
	}
}

/* All names that start on one line are aliases of one leader. */
static void write_leaders(const struct source *source, struct buffer *out)
{
	for (size_t first = 0, end, index = 0; first < source->function_count;
	     first = end, index++) {
		const struct function *const leader = &source->functions[first];

		buffer_add(out, SPAN("FNL:"));
		add_field(out, index, ',');
		add_field(out, leader->start_line, leader->end_line ? ',' : '\n');
		if (leader->end_line)
			add_field(out, leader->end_line, '\n');

		end = source_end_of_aliases(source, first);
		for (size_t i = first; i < end; i++) {
			buffer_add(out, SPAN("FNA:"));
			add_field(out, index, ',');
			add_field(out, source->functions[i].count, ',');
			add_name(out, source->functions[i].name);
		}
	}
}

/* The next of `labels`, or `position` if there are none. */
static inline void add_label(struct buffer *out, struct span *labels, uint32_t position, char end)
{
	if (labels->size == 0) {
		add_field(out, position, end);
		return;
	}
	buffer_add(out, span_cut(labels, '\n'));
	buffer_add_char(out, end);
}

static bool are_numbers(struct span labels)
{
	for (size_t i = 0; i < labels.size; i++)
		if (labels.data[i] != '\n' && (labels.data[i] < '0' || labels.data[i] > '9'))
			return false;
	return true;
}

static void write_block(const struct branch_block *block, uint32_t number, enum dialect dialect,
			struct buffer *out)
{
	struct span labels =
		dialect == DIALECT_FULL || are_numbers(block->labels) ? block->labels : SPAN("");

	for (uint32_t i = 0; i < block->count; i++) {
		const struct branch *const branch = &block->branches[i];

		if (branch->excluded && dialect != DIALECT_FULL)
			continue;

		char *at = put_field(begin_record(out, SPAN("BRDA:")), block->line, ',');

		if (branch->kind == BRANCH_EXCEPTION && dialect >= DIALECT_2_0)
			*at++ = 'e';
		if (branch->kind == BRANCH_FALLTHROUGH && dialect == DIALECT_FULL)
			*at++ = 'f';
		if (branch->excluded)
			*at++ = 'U';
		end_at(out, put_field(at, number, ','));
		add_label(out, &labels, i, ',');
		if (branch->evaluated)
			add_field(out, count_in(dialect, branch->taken), '\n');
		else
			buffer_add(out, SPAN("-\n"));
	}
}

static void write_branches(const struct block_list *blocks, enum dialect dialect,
			   struct buffer *out)
{
	uint32_t number = 0;

	for (size_t i = 0; i < blocks->count; i++) {
		number = i > 0 && blocks->items[i - 1].line == blocks->items[i].line ? number + 1
										     : 0;
		write_block(&blocks->items[i], number, dialect, out);
	}
}

/* The letters show that any other block is GCC's. */
static void name_gcc_blocks(const struct block_list *blocks, struct buffer *out)
{
	for (size_t i = 0; i < blocks->count; i++) {
		const struct branch_block *const block = &blocks->items[i];

		if (block->compiler == BY_GCC && block->rank == 0 && branch_block_is_plain(block)) {
			buffer_add(out, GCC_BLOCK_COMMENT);
			add_field(out, block->line, ',');
			add_field(out, block->count, '\n');
		}
	}
}

static void write_conditions(const struct branch_block *group, struct buffer *out)
{
	struct span labels = group->labels;

	for (uint32_t i = 0; i < group->count; i++) {
		const struct branch *const sense = &group->branches[i];

		buffer_add(out, SPAN("MCDC:"));
		add_field(out, group->line, ',');
		if (sense->excluded)
			buffer_add_char(out, 'U');
		add_field(out, group->count / 2, ',');
		buffer_add(out, i % 2 == 0 ? SPAN("t,") : SPAN("f,"));
		add_field(out, sense->taken, ',');
		add_field(out, i / 2, ',');
		add_label(out, &labels, i / 2, '\n');
	}
}

static void write_lines(const struct source *source, enum dialect dialect, struct buffer *out)
{
	size_t next = 0;

	for (size_t i = 0; i < source->line_count; i++) {
		const struct line *const line = &source->lines[i];

		while (next < source->checksum_count && source->checksums[next].line < line->number)
			next++;

		const bool has_checksum = next < source->checksum_count &&
					  source->checksums[next].line == line->number;

		char *const at = put_field(begin_record(out, SPAN("DA:")), line->number, ',');

		end_at(out,
		       put_field(at, count_in(dialect, line->count), has_checksum ? ',' : '\n'));
		if (has_checksum)
			add_name(out, source->checksums[next].claims.least.text);
	}
}

void tracefile_write_stamp(struct span stamp, struct buffer *out)
{
	if (stamp.size == 0)
		return;
	buffer_add(out, SPAN("TN:"));
	buffer_add(out, STAMP_LEAD);
	add_name(out, stamp);
}

void tracefile_write(const struct source *source, const struct tracefile_style *style,
		     struct buffer *out)
{
	const struct block_list *const conditions = &source->blocks[BLOCK_CONDITIONS];
	const struct totals totals = source_totals(source);

	buffer_add(out, SPAN("TN:"));
	add_name(out, source->key.test);
	buffer_add(out, SPAN("SF:"));
	add_name(out, source->key.path);
	if (style->dialect >= DIALECT_2_0 && source->version.least.text.size > 0) {
		buffer_add(out, SPAN("VER:"));
		add_name(out, source->version.least.text);
	}

	if (style->functions && style->dialect == DIALECT_FULL) {
		write_leaders(source, out);
		add_totals(out, SPAN("FN"), source_count_leaders(source));
	} else if (style->functions) {
		write_plain_functions(source, style->dialect, out);
		add_totals(out, SPAN("FN"), totals.functions);
	}

	if (style->is_fragment)
		name_gcc_blocks(&source->blocks[BLOCK_BRANCHES], out);
	write_branches(&source->blocks[BLOCK_BRANCHES], style->dialect, out);
	if (totals.branches.found > 0)
		add_totals(out, SPAN("BR"), totals.branches);

	if (style->dialect == DIALECT_FULL && conditions->count > 0) {
		for (size_t i = 0; i < conditions->count; i++)
			write_conditions(&conditions->items[i], out);
		add_totals(out, SPAN("MC"), totals.conditions);
	}

	if (source->region_count > 0)
		region_records_write(source, out);
	write_lines(source, style->dialect, out);
	add_totals(out, SPAN("L"), totals.lines);
	buffer_add(out, SPAN("end_of_record\n"));
}

void tracefile_write_roster(const struct roster *roster, struct buffer *out)
{
	if (*roster->commit)
		buffer_printf(out, "TN:%s%s\n", SUITE_LEAD.data, roster->commit);
	for (size_t i = 0; i < roster->tests.tests.count; i++)
		buffer_printf(out, "TN:%s%s%s\n", TEST_LEAD.data,
			      roster->tests.tests.items[i]->key.data,
			      roster->tests.tests.items[i]->is_partial ? ":partial" : "");
}

void tracefile_write_optimised(bool may_be_optimised, struct buffer *out)
{
	if (may_be_optimised)
		buffer_printf(out, "TN:%s\n", OPTIMISED_MARK.data);
}
