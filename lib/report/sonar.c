/* Sonar's generic coverage. It has no place for MC/DC, or for branches on a line that has no count.
 */
#include "base/escape.h"
#include "report/report.h"

static bool add_source(const struct report *report, struct analysis *analysis,
		       const struct report_part *part, struct error *error)
{
	const struct source *const source = &analysis->sum;
	struct buffer *const out = part->text;
	struct source_text *const text = source_file_text(&analysis->file);
	const size_t end = text ? source_find_line(source, (uint64_t)text_line_count(text) + 1)
				: source->line_count;
	size_t next_block = 0;

	(void)report;
	(void)error;
	buffer_add(out, SPAN("<file path=\""));
	escape_for_xml(source->key.path, out);
	buffer_add(out, SPAN("\">\n"));
	/* Sonar refuses the whole report for a line 0, or one beyond the end of its file. */
	for (size_t i = source_find_line(source, 1); i < end; i++) {
		const struct line *const line = &source->lines[i];
		const struct ratio branches = block_list_ratio_on(&source->blocks[BLOCK_BRANCHES],
								  line->number, &next_block);

		buffer_add_attribute(out, SPAN("<lineToCover lineNumber=\""), line->number);
		buffer_add(out,
			   line->count ? SPAN(" covered=\"true\"") : SPAN(" covered=\"false\""));
		if (branches.found > 0) {
			buffer_add_attribute(out, SPAN(" branchesToCover=\""), branches.found);
			buffer_add_attribute(out, SPAN(" coveredBranches=\""), branches.hit);
		}
		buffer_add(out, SPAN("/>\n"));
	}
	buffer_add(out, SPAN("</file>\n"));
	return true;
}

static bool write_sonar(struct report_writer *writer)
{
	buffer_add(writer->out,
		   SPAN("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<coverage version=\"1\">\n"));
	writer_copy_texts(writer);
	buffer_add(writer->out, SPAN("</coverage>\n"));
	return true;
}

const struct report_format sonar_format = {
	.name = "sonar",
	.help = "Sonar's generic coverage",
	.needs = NEEDS_ALL_SHARDS | NEEDS_TEXT,
	.source = add_source,
	.write = write_sonar,
};
