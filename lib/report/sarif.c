/* The findings of `show`, as SARIF 2.1.0. */
#include <inttypes.h>

#include "base/escape.h"
#include "base/path.h"
#include "report/words.h"

enum sarif_rule {
	NEVER_CALLED,
	UNUSED,
	NOT_RUN,
	BRANCH,
	MCDC,
	UNMEASURED,
	COMPILED_OUT,
	LOST,
	GAINED,
	STALE,
	SARIF_RULES
};

// clang-format off
static const struct {
	const char *id;
	const char *level;
	const char *description;
} rules[SARIF_RULES] = {
	[NEVER_CALLED] = { "never-called", "warning", "No test called the function" },
	[UNUSED]       = { "unused", "note", "Nothing uses the template or inline function, so nothing measures it" },
	[NOT_RUN]      = { "not-run", "warning", "No test ran the lines" },
	[BRANCH]       = { "branch", "warning", "A condition, a case or a loop never went one of its ways" },
	[MCDC]         = { "mcdc", "note", "A condition never decided the outcome by itself" },
	[UNMEASURED]   = { "unmeasured", "warning", "The data has no record of the changed lines" },
	[COMPILED_OUT] = { "compiled-out", "note", "No build compiled the changed lines" },
	[LOST]         = { "lost", "warning", "The code ran in the baseline, and no longer does" },
	[GAINED]       = { "gained", "note", "The code did not run in the baseline, and now does" },
	[STALE]        = { "stale", "error", "The source was edited after its build" },
};
// clang-format on

static enum sarif_rule rule_of(const struct finding *finding)
{
	switch (finding->kind) {
	case FINDING_NEVER_CALLED:
		return NEVER_CALLED;
	case FINDING_UNUSED:
		return UNUSED;
	case FINDING_NOT_RUN:
		return NOT_RUN;
	case FINDING_BRANCH:
	case FINDING_MANY_BRANCHES:
		return finding->branch->type == BLOCK_CONDITIONS ? MCDC : BRANCH;
	case FINDING_IDLE_INSTANCE:
		return BRANCH;
	case FINDING_CALLS_DIFFER:
	case FINDING_CHANGE:
		break;
	}
	if (finding->list < LOST_LINES)
		return finding->list == ADDED_COMPILED_OUT ? COMPILED_OUT : UNMEASURED;
	return finding->list >= GAINED_LINES && finding->list != UNDECIDED_LOSS ? GAINED : LOST;
}

static uint64_t column_of(struct source_text *text, uint32_t line, const char *place)
{
	struct span before = text_line(text, line);

	before.size = (size_t)(place - before.data);
	span_skip(&before, BYTE_ORDER_MARK);
	return span_characters(before) + 1;
}

/* Each result begins with a comma, which the first loses. `text` may be NULL. */
static void add_result(enum sarif_rule rule, const struct finding *finding, struct span name,
		       struct source_text *text, struct span words, struct buffer *out)
{
	const uint32_t first = (uint32_t)larger_of(finding->lines.first, 1);

	buffer_printf(
		out,
		",\n{\"ruleId\": \"%s\", \"ruleIndex\": %d, \"level\": \"%s\", \"message\": {\"text\": ",
		rules[rule].id, rule, rules[rule].level);
	escape_for_json(words, out);
	buffer_printf(
		out,
		"}, \"locations\": [{\"physicalLocation\": {\"artifactLocation\": {\"uri\": \"%s",
		path_is_absolute(name) ? "file://" : "");
	escape_for_url(name, out);
	buffer_printf(out, "\"%s}, \"region\": {\"startLine\": %" PRIu32 ", \"endLine\": %" PRIu64,
		      path_is_absolute(name) ? "" : ", \"uriBaseId\": \"SRCROOT\"", first,
		      (uint64_t)larger_of(finding->lines.last, first));
	if (text && finding->text.size > 0)
		buffer_printf(out, ", \"startColumn\": %" PRIu64 ", \"endColumn\": %" PRIu64,
			      column_of(text, first, finding->text.data),
			      column_of(text, finding->lines.last,
					finding->text.data + finding->text.size));
	buffer_add(out, SPAN("}}}]}"));
}

/* In a message, `[text](1)` would be a link. */
static void add_finding(const struct finding *finding, struct span name, struct source_text *text,
			struct buffer *scratch, struct buffer *out)
{
	scratch->size = 0;
	describe_finding(finding, scratch);

	const size_t size = scratch->size;
	const bool has_link = span_find(buffer_span(scratch), SPAN("]("));

	for (size_t i = 0; has_link && i < size; i++) {
		if (strchr("[]\\", scratch->data[i]))
			buffer_add_char(scratch, '\\');
		buffer_add_char(scratch, scratch->data[i]);
	}
	add_result(rule_of(finding), finding, name, text,
		   span_after(buffer_span(scratch), has_link ? size : 0), out);
}

static bool add_results(const struct report *report, struct analysis *analysis,
			const struct report_part *part, struct error *error)
{
	const struct span name = analysis->changes
					 ? analysis->name
					 : name_in_repository(report->context->places, SPAN(""),
							      analysis->path, analysis->arena);
	finding_list findings = { 0 };

	(void)error;
	findings_collect(analysis, &findings);
	if (findings_are_stale(analysis, &findings))
		add_result(STALE, &(struct finding){ 0 }, name, NULL, SPAN(STALE_SOURCE),
			   part->text);
	for (size_t i = 0; i < findings.count; i++)
		add_finding(&findings.items[i], name,
			    findings.items[i].text.size ? source_file_text(&analysis->file) : NULL,
			    part->scratch, part->text);
	vector_free(&findings);
	return true;
}

static bool write_sarif(struct report_writer *writer)
{
	const struct span checkout = writer->report->context->places->checkout;
	struct buffer *const out = writer->out;
	struct buffer scratch = { 0 };
	struct buffer rest = { 0 };
	struct finding finding;
	size_t comma = 1;

	buffer_add(
		out,
		SPAN("{\"$schema\": \"https://json.schemastore.org/sarif-2.1.0.json\", \"version\": \"2.1.0\",\n"
		     "\"runs\": [{\"tool\": {\"driver\": {\"name\": \"covfold\", \"version\": \"" PACKAGE_VERSION
		     "\", \"rules\": ["));
	for (enum sarif_rule rule = 0; rule < SARIF_RULES; rule++)
		buffer_printf(
			out,
			"%s\n{\"id\": \"%s\", \"shortDescription\": {\"text\": \"%s\"}, \"defaultConfiguration\": {\"level\": \"%s\"}}",
			rule > 0 ? "," : "", rules[rule].id, rules[rule].description,
			rules[rule].level);
	buffer_add(out, SPAN("]}},\n\"originalUriBaseIds\": {\"SRCROOT\": {\"uri\": \"file://"));
	escape_for_url(checkout, out);
	buffer_printf(out, "%s\"}},\n\"columnKind\": \"unicodeCodePoints\", \"results\": [",
		      checkout.size > 1 ? "/" : "");
	for (const struct source_record *source = NULL; writer_next(writer, &source);) {
		if (source->text.size == 0)
			continue;
		writer_copy_text(writer,
				 (struct extent){ source->text.spool, source->text.offset + comma,
						  source->text.size - comma });
		comma = 0;
	}
	for (struct dataless_walk walk = { .sums = &writer->results->sums };
	     dataless_next(&walk, &finding);)
		add_finding(&finding, span_of(walk.name), NULL, &scratch, &rest);
	buffer_add(out, span_after(buffer_span(&rest), smaller_of(comma, rest.size)));
	buffer_add(out, SPAN("]}]}\n"));
	buffer_free(&scratch);
	buffer_free(&rest);
	return true;
}

const struct report_format sarif_format = {
	.name = "sarif",
	.help = "the findings as SARIF 2.1.0, for editors and review tools",
	.needs = NEEDS_UNUSED | NEEDS_ALL_SHARDS | NEEDS_ROUTES | KEEPS_TO_CHANGES,
	.source = add_results,
	.write = write_sarif,
};
