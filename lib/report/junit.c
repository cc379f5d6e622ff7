/* The verdict as JUnit XML, with a test case for each rule. */
#include "base/escape.h"
#include "report/report.h"
#include "report/words.h"

static void add_xml_lines(const string_list *lines, struct buffer *out)
{
	for (size_t i = 0; i < lines->count; i++) {
		escape_for_xml(span_of(lines->items[i]), out);
		buffer_add_char(out, '\n');
	}
}

/* What the rules do not judge. */
static void add_notices(const struct verdict_words *words, struct buffer *out)
{
	static const size_t lists[] = { ADDED_EXCLUDED, ADDED_COMPILED_OUT, LIST_OF_STALE_SOURCES,
					LIST_OF_CONFIGS };
	const size_t start = out->size;

	for (size_t i = 0; i < COUNT_OF(lists); i++) {
		if (words->lists[lists[i]].items.count == 0)
			continue;
		buffer_printf(out, "%s%s:\n", out->size == start ? "<system-out>" : "",
			      words->lists[lists[i]].title);
		add_xml_lines(&words->lists[lists[i]].items, out);
	}
	if (out->size > start)
		buffer_add(out, SPAN("</system-out>\n"));
}

static bool write_junit(struct report_writer *writer)
{
	const struct verdict *const verdict = writer->verdict;
	struct buffer *const out = writer->out;
	struct verdict_words words = verdict_words_of(writer);

	buffer_printf(
		out,
		"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
		"<testsuite name=\"covfold gate\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" "
		"skipped=\"%zu\" time=\"0\">\n",
		words.count, verdict_count(verdict, OUTCOME_FAILED),
		verdict_count(verdict, OUTCOME_SKIPPED));
	for (const struct rule_words *rule = words.rules; rule < words.rules + words.count;
	     rule++) {
		buffer_add(out, SPAN("<testcase classname=\"covfold.gate\" time=\"0\" name=\""));
		escape_for_xml(span_of(rule->details.title), out);
		if (rule->result->outcome == OUTCOME_SKIPPED) {
			buffer_printf(out, "\"><skipped message=\"%s\"/>", rule->remark);
		} else if (rule->result->outcome == OUTCOME_PASSED) {
			buffer_printf(out, "\"><system-out>%s</system-out>", rule->sentence);
		} else {
			/* GitLab shows the text, and not the message. */
			buffer_printf(out, "\"><failure type=\"coverage\" message=\"%s\">%s\n",
				      rule->sentence, rule->sentence);
			add_xml_lines(&rule->details.items, out);
			if (rule->result->list != CHANGE_LISTS)
				add_xml_lines(&words.lists[rule->result->list].items, out);
			buffer_add(out, SPAN("</failure>"));
		}
		buffer_add(out, SPAN("</testcase>\n"));
	}
	add_notices(&words, out);
	buffer_add(out, SPAN("</testsuite>\n</testsuites>\n"));
	verdict_words_free(&words);
	return true;
}

const struct report_format junit_format = {
	.name = "junit",
	.help = "a test case for each rule",
	.needs = NEEDS_ALL_SHARDS | NEEDS_VERDICT | KEEPS_TO_CHANGES,
	.write = write_junit,
};
