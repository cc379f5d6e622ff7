#include "report/xml.h"

#include <inttypes.h>

#include "base/escape.h"

static void add_number(struct buffer *out, struct span lead, uint64_t number)
{
	buffer_add(out, lead);
	buffer_add_decimal(out, number);
	buffer_add_char(out, '"');
}

/* The branches of `line`. *next is the first block that may be on it, and moves on. */
static struct ratio branches_on(const struct source *source, uint32_t line, size_t *next)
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

static double fraction(struct ratio ratio)
{
	return ratio.found ? (double)ratio.hit / (double)ratio.found : 0;
}

static void add_rates(const struct totals *totals, struct buffer *out)
{
	buffer_printf(out, " line-rate=\"%.6f\" branch-rate=\"%.6f\" complexity=\"0\"",
		      fraction(totals->lines), fraction(totals->branches));
}

/* The time is left at 0, so that the same data gives the same bytes. */
void cobertura_head(const struct totals *totals, struct span base, struct buffer *out)
{
	buffer_printf(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<coverage");
	add_rates(totals, out);
	add_number(out, SPAN(" lines-covered=\""), totals->lines.hit);
	add_number(out, SPAN(" lines-valid=\""), totals->lines.found);
	add_number(out, SPAN(" branches-covered=\""), totals->branches.hit);
	add_number(out, SPAN(" branches-valid=\""), totals->branches.found);
	buffer_printf(out, " version=\"" PACKAGE_NAME " " PACKAGE_VERSION "\" timestamp=\"0\">\n"
			   "<sources>\n<source>");
	escape_for_xml(base, out);
	buffer_printf(out, "</source>\n</sources>\n<packages>\n<package name=\"all\"");
	add_rates(totals, out);
	buffer_printf(out, ">\n<classes>\n");
}

/* Readers in Java take the count for an int, and a larger one for an error or a miss. */
static void begin_line(uint32_t number, uint64_t count, struct buffer *out)
{
	add_number(out, SPAN("<line number=\""), number);
	add_number(out, SPAN(" hits=\""), smaller_of(count, INT32_MAX));
}

static void add_method(const struct function *function, struct buffer *out)
{
	buffer_add(out, SPAN("<method name=\""));
	escape_for_xml(function->name, out);
	add_number(out, SPAN("\" signature=\"\" line-rate=\""), function->count > 0);
	buffer_add(out, SPAN(" branch-rate=\"0\" complexity=\"0\"><lines>"));
	begin_line(function->start_line, function->count, out);
	buffer_add(out, SPAN("/></lines></method>\n"));
}

void cobertura_source(const struct source *source, const struct totals *totals, struct span name,
		      struct buffer *out)
{
	size_t next_block = 0;

	buffer_add(out, SPAN("<class name=\""));
	escape_for_xml(name, out);
	buffer_add(out, SPAN("\" filename=\""));
	escape_for_xml(name, out);
	buffer_add_char(out, '"');
	add_rates(totals, out);
	buffer_add(out, SPAN(">\n<methods>\n"));
	for (size_t i = 0; i < source->function_count; i++)
		add_method(&source->functions[i], out);
	buffer_add(out, SPAN("</methods>\n<lines>\n"));
	for (const struct line *line = source->lines; line < source->lines + source->line_count;
	     line++) {
		const struct ratio branches = branches_on(source, line->number, &next_block);

		begin_line(line->number, line->count, out);
		if (branches.found > 0)
			buffer_printf(out,
				      " branch=\"true\" condition-coverage=\"%" PRIu64
				      "%% (%" PRIu64 "/%" PRIu64 ")\"/>\n",
				      branches.hit * 100 / branches.found, branches.hit,
				      branches.found);
		else
			buffer_add(out, SPAN(" branch=\"false\"/>\n"));
	}
	buffer_add(out, SPAN("</lines>\n</class>\n"));
}

void sonar_source(const struct source *source, struct buffer *out)
{
	size_t next_block = 0;

	buffer_add(out, SPAN("<file path=\""));
	escape_for_xml(source->key.path, out);
	buffer_add(out, SPAN("\">\n"));
	/* Sonar refuses the whole report for a line 0. */
	for (size_t i = source_find_line(source, 1); i < source->line_count; i++) {
		const struct line *const line = &source->lines[i];
		const struct ratio branches = branches_on(source, line->number, &next_block);

		add_number(out, SPAN("<lineToCover lineNumber=\""), line->number);
		buffer_add(out,
			   line->count ? SPAN(" covered=\"true\"") : SPAN(" covered=\"false\""));
		if (branches.found > 0) {
			add_number(out, SPAN(" branchesToCover=\""), branches.found);
			add_number(out, SPAN(" coveredBranches=\""), branches.hit);
		}
		buffer_add(out, SPAN("/>\n"));
	}
	buffer_add(out, SPAN("</file>\n"));
}
