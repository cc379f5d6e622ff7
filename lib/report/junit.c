/* The verdict as JUnit XML, with a test case for each rule. */
#include "base/escape.h"
#include "gate/present.h"
#include "report/formats.h"
#include "report/writer.h"

static void add_xml_lines(const string_list *lines, struct buffer *out)
{
	for (size_t i = 0; i < lines->count; i++) {
		escape_for_xml(span_of(lines->items[i]), out);
		buffer_add_char(out, '\n');
	}
}

static bool write_junit(struct report_writer *writer)
{
	const struct verdict *const verdict = writer->results->verdict;
	struct buffer *const out = writer->out;
	struct buffer title = { 0 };

	buffer_printf(
		out,
		"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
		"<testsuite name=\"covfold gate\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" "
		"skipped=\"%zu\" time=\"0\">\n",
		verdict->rulings.count, verdict_count(verdict, OUTCOME_FAILED),
		verdict_count(verdict, OUTCOME_SKIPPED));
	for (size_t i = 0; i < verdict->rulings.count; i++) {
		const struct ruling *const ruling = &verdict->rulings.items[i];

		buffer_add(out, SPAN("<testcase classname=\"covfold.gate\" time=\"0\" name=\""));
		escape_for_xml(span_of(ruling_title(ruling, &title)), out);
		if (ruling->outcome == OUTCOME_SKIPPED) {
			buffer_printf(out, "\"><skipped message=\"%s\"/>", ruling->remark);
		} else if (ruling->outcome == OUTCOME_PASSED) {
			buffer_add(out, SPAN("\"><system-out>"));
			ruling_sentence(ruling, out);
			buffer_add(out, SPAN("</system-out>"));
		} else {
			buffer_add(out, SPAN("\"><failure type=\"coverage\" message=\""));
			ruling_sentence(ruling, out);
			buffer_add(out, SPAN("\">"));
			ruling_sentence(ruling,
					out); /* GitLab shows the text, and not the message */
			buffer_add_char(out, '\n');
			add_xml_lines(&ruling->details, out);
			if (ruling->listing)
				add_xml_lines(&ruling->listing->items, out);
			buffer_add(out, SPAN("</failure>"));
		}
		buffer_add(out, SPAN("</testcase>\n"));
	}
	buffer_add(out, SPAN("</testsuite>\n</testsuites>\n"));
	buffer_free(&title);
	return true;
}

const struct report_format junit_format = {
	.name = "junit",
	.help = "a test case for each rule",
	.needs = NEEDS_ALL_SHARDS | NEEDS_VERDICT,
	.write = write_junit,
};
