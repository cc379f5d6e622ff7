/* A page for a pull request. With a diff, it has the verdict, the changed files and their findings.
 * Without one, it has the totals, the verdict, and the worst components and files. */
#include <inttypes.h>

#include "analysis/findings.h"
#include "base/escape.h"
#include "report/report.h"
#include "report/trend.h"
#include "report/words.h"

/* GitHub takes 65,536 characters in a comment. No character is less than a byte. */
enum { MARKDOWN_LIMIT = 65000 };

/* Room for a closing remark, after a table of rates and after a part of the verdict. */
enum { TABLE_RESERVE = 100, VERDICT_RESERVE = 200 };

#define MARKDOWN_NEEDS (NEEDS_UNUSED | NEEDS_ALL_SHARDS | NEEDS_COMPONENTS)

struct markdown_options {
	const char *forge_url; /* may be NULL */
};

struct comment {
	struct report_writer *writer;
	struct buffer text;
};

/* Takes back what was added since `start`, if the text is now past `limit`. */
static bool fits(struct buffer *text, size_t start, size_t limit)
{
	if (text->size <= limit)
		return true;
	text->size = start;
	return false;
}

static void add_head(struct comment *comment, const char *title)
{
	static const char *const titles[KINDS] = { "Lines", "Functions", "Branches", "Conditions" };
	const struct kinds shown = comment->writer->results->shown;
	struct buffer *const out = &comment->text;

	buffer_printf(out, "\n| %s |", title);
	for (enum kind kind = 0; kind < KINDS; kind++)
		if (kinds_have(shown, kind))
			buffer_printf(out, " %s |", titles[kind]);
	buffer_printf(out, "\n|:--|");
	for (enum kind kind = 0; kind < KINDS; kind++)
		if (kinds_have(shown, kind))
			buffer_printf(out, "--:|");
	buffer_add_char(out, '\n');
}

static void add_row(struct comment *comment, struct span name, const struct totals *totals)
{
	struct buffer *const out = &comment->text;

	buffer_add(out, SPAN("| "));
	escape_for_markdown(name, out);
	buffer_add(out, SPAN(" |"));
	for (enum kind kind = 0; kind < KINDS; kind++) {
		const struct ratio ratio = totals_of(totals, kind);

		if (!kinds_have(comment->writer->results->shown, kind))
			continue;
		if (ratio.found == 0)
			buffer_add(out, SPAN(" - |"));
		else
			buffer_printf(out, " %s%% (%" PRIu64 "/%" PRIu64 ") |",
				      report_rate(comment->writer->report, kind, ratio).text,
				      ratio.hit, ratio.found);
	}
	buffer_add_char(out, '\n');
}

/* Adds as many of the rows as `limit` allows, and frees the ranking. */
static void add_table(struct comment *comment, const char *title, struct ranking *ranking,
		      size_t limit)
{
	size_t shown = 0;

	ranking_close(ranking);
	if (ranking->offered > 0)
		add_head(comment, title);
	for (; shown < ranking->worst.count; shown++) {
		const struct ranked *const row = &ranking->worst.items[shown];
		const size_t start = comment->text.size;

		add_row(comment, span_of(row->path), &row->totals);
		if (!fits(&comment->text, start, limit - TABLE_RESERVE))
			break;
	}
	if (shown < ranking->offered)
		buffer_printf(&comment->text, "\nand %" PRIu64 " more, none of them worse\n",
			      ranking->offered - shown);
	ranking_free(ranking);
}

static void add_rule(const struct rule_words *rule, struct buffer *out)
{
	const char *const cells[] = { rule->scope, rule->measure, rule->figure, rule->limit };
	const enum outcome outcome = rule->result->outcome;

	for (size_t i = 0; i < COUNT_OF(cells); i++) {
		buffer_add(out, SPAN("| "));
		escape_for_markdown(span_of(cells[i]), out);
		buffer_add_char(out, ' ');
	}
	buffer_printf(out, outcome == OUTCOME_FAILED ? "| **%s**%s" : "| %s%s",
		      outcome_labels[outcome], *rule->remark ? ": " : "");
	escape_for_markdown(span_of(rule->remark), out);
	buffer_add(out, SPAN(" |\n"));
}

/* A list takes at most half of the room that is left, so that the next gets some too. */
static void add_list(const struct text_list *list, size_t limit, struct buffer *out)
{
	size_t start = out->size;
	size_t shown = 0;

	if (list->items.count == 0)
		return;
	limit = (size_t)subtract_saturating(start + subtract_saturating(limit, start) / 2,
					    VERDICT_RESERVE);
	buffer_add(out, SPAN("\n**"));
	escape_for_markdown(span_of(list->title), out);
	buffer_add(out, SPAN("**\n\n"));
	if (!fits(out, start, limit))
		return;
	for (; shown < list->items.count; shown++) {
		start = out->size;
		buffer_add(out, SPAN("- "));
		escape_for_markdown(span_of(list->items.items[shown]), out);
		buffer_add_char(out, '\n');
		if (!fits(out, start, limit))
			break;
	}
	if (list->items.count + list->more > shown)
		buffer_printf(out, "- and %" PRIu64 " more\n",
			      list->items.count + list->more - shown);
}

/* Failures come first. */
static void add_rules(struct comment *comment, const struct verdict_words *words, size_t limit)
{
	static const enum outcome order[] = { OUTCOME_FAILED, OUTCOME_PASSED, OUTCOME_SKIPPED };
	struct buffer *const out = &comment->text;
	size_t shown = 0;

	if (words->count > 0)
		buffer_printf(
			out,
			"\n| Rule | Measure | Figure | Limit | Result |\n|:--|:--|--:|:--|:--|\n");
	for (size_t i = 0; i < COUNT_OF(order) * words->count; i++) {
		const struct rule_words *const rule = &words->rules[i % words->count];
		const size_t start = out->size;

		if (rule->result->outcome != order[i / words->count])
			continue;
		if (rule->result->reason != REASON_NO_LIMIT) /* the table of components has those */
			add_rule(rule, out);
		if (!fits(out, start, limit - VERDICT_RESERVE))
			break;
		shown++;
	}
	if (shown < words->count)
		buffer_printf(out, "\nand %zu more rules\n", words->count - shown);
}

/* The findings say more of the missed lines than their lists would. */
static void add_lists(struct comment *comment, const struct verdict_words *words, size_t limit)
{
	for (size_t i = 0; i < VERDICT_LISTS; i++)
		if (i != ADDED_MISSED && i != ADDED_MISSED_BRANCHES)
			add_list(&words->lists[i], limit, &comment->text);
	for (size_t i = 0; i < words->count; i++)
		add_list(&words->rules[i].details, limit, &comment->text);
}

static void add_title(struct comment *comment)
{
	const struct verdict *const verdict = comment->writer->verdict;

	buffer_printf(&comment->text, "## Coverage%s\n",
		      !verdict          ? ""
		      : verdict->passed ? ": the gate passed"
					: ": the gate failed");
}

static void add_trend(struct comment *comment)
{
	static const char *const bars[] = { "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" };
	const struct report *const report = comment->writer->report;
	const size_t highest = COUNT_OF(bars) - 1;
	trend points = trend_of(comment->writer, NULL);

	if (points.count == 0)
		return;
	buffer_printf(&comment->text, "\nLines over %zu commits: %s%% ", points.count,
		      report_rate(report, KIND_LINES, points.items->lines).text);
	for (size_t i = 0; i < points.count; i++)
		buffer_add(&comment->text,
			   span_of(bars[(size_t)(points.items[i].height * (double)highest + 0.5)]));
	buffer_printf(&comment->text, " %s%%\n",
		      report_rate(report, KIND_LINES, points.items[points.count - 1].lines).text);
	vector_free(&points);
}

static void add_totals(struct comment *comment)
{
	const struct totals *const totals = &comment->writer->results->totals;

	add_head(comment, "");
	add_row(comment, SPAN("Total"), totals);
	if (totals->unused.functions > 0) {
		buffer_add(&comment->text, SPAN("\nUnused, and so not in the rates: "));
		describe_unused(totals->unused, &comment->text);
		buffer_add_char(&comment->text, '\n');
	}
	add_trend(comment);
}

static uint64_t count_changed_code(const uint64_t accounts[ACCOUNTS])
{
	uint64_t count = 0;

	for (enum account account = 0; account < ACCOUNTS; account++)
		count += account != ACCOUNT_NOT_CODE ? accounts[account] : 0;
	return count;
}

/* With a diff, only those that it touches. */
static void add_components(struct comment *comment, size_t limit)
{
	const struct sums *const sums = &comment->writer->results->sums;
	struct ranking components = { .kind = KIND_LINES };

	for (size_t i = 0; i < sums->rules->components.count; i++)
		if (sums->components[i].now.lines.found > 0 &&
		    (!sums->has_diff ||
		     count_changed_code(sums->components[i].changes.accounts) > 0))
			ranking_offer(&components, span_of(sums->rules->components.items[i].name),
				      &sums->components[i].now);
	add_table(comment, "Component", &components, limit);
}

static bool finish(struct comment *comment, struct verdict_words *words)
{
	buffer_add(comment->writer->out, buffer_span(&comment->text));
	buffer_free(&comment->text);
	verdict_words_free(words);
	return true;
}

static bool write_overview(struct report_writer *writer)
{
	struct verdict_words words = verdict_words_of(writer);
	struct ranking files = { .kind = KIND_LINES };
	struct comment comment = { .writer = writer };

	for (const struct source_record *source = NULL; writer_next(writer, &source);)
		if (source->totals.lines.found > 0)
			ranking_offer(
				&files,
				name_in_project(writer->report->context->places, source->path),
				&source->totals);
	add_title(&comment);
	add_totals(&comment);
	add_rules(&comment, &words, MARKDOWN_LIMIT / 3);
	add_lists(&comment, &words, MARKDOWN_LIMIT * 2 / 3);
	add_components(&comment, MARKDOWN_LIMIT * 5 / 6);
	add_table(&comment, "File", &files, MARKDOWN_LIMIT);
	return finish(&comment, &words);
}

/* The name of a file, and its line unless that is 0. It is a link if the forge is known. */
static void add_place(const struct report *report, struct span name, uint32_t line,
		      struct buffer *out)
{
	const char *const forge = ((const struct markdown_options *)report->options)->forge_url;

	buffer_add(out, forge ? SPAN("[") : SPAN(""));
	escape_for_markdown(name, out);
	if (line > 0)
		buffer_printf(out, ":%" PRIu32, line);
	if (!forge)
		return;
	buffer_add(out, SPAN("]("));
	for (const char *at = forge; *at; at++)
		buffer_printf(out, *at > ' ' && !strchr("()<>\\|", *at) ? "%c" : "%%%02X",
			      (unsigned char)*at);
	buffer_add(out, span_ends_with(span_of(forge), SPAN("/")) ? SPAN("") : SPAN("/"));
	escape_for_url(name, out);
	if (line > 0)
		buffer_printf(out, "#L%" PRIu32, line);
	buffer_add_char(out, ')');
}

/* What stands between the first backtick and the last is the source's. */
static void add_words(struct span words, struct buffer *out)
{
	const char *const first = memchr(words.data, '`', words.size);
	const char *const last = memrchr(words.data, '`', words.size);

	if (first != last) {
		escape_for_markdown(span_first(words, (size_t)(first - words.data)), out);
		buffer_add(out, SPAN("<code>"));
		escape_for_markdown((struct span){ first + 1, (size_t)(last - first - 1) }, out);
		buffer_add(out, SPAN("</code>"));
		words = span_after(words, (size_t)(last + 1 - words.data));
	}
	escape_for_markdown(words, out);
}

/* Each line begins with its number, so none can end the block. A forge shows those with `-` in red.
 */
static void add_excerpt(const struct finding *finding, struct analysis *analysis,
			struct source_text *text, const struct report_part *part)
{
	enum { MOST_LINES = 6, LONGEST_LINE = 160 };
	const uint64_t first = larger_of(finding->lines.first, 2) - 1;
	const uint64_t last = smaller_of(larger_of(finding->lines.last, finding->kept.last) + 1,
					 smaller_of(first + MOST_LINES - 1, text_line_count(text)));
	struct line_walk walk = { .analysis = analysis };

	buffer_add(part->text, SPAN("```diff\n"));
	for (uint32_t line = (uint32_t)first; line <= last; line++) {
		const enum line_class class = line_walk_to(&walk, line).class;

		part->scratch->size = 0;
		describe_code(span_first(text_line(text, line), LONGEST_LINE), part->scratch);
		buffer_printf(part->text, "%c%5" PRIu32 " | ",
			      class == LINE_MISSED       ? '-'
			      : class == LINE_PARTLY_HIT ? '!'
							 : ' ',
			      line);
		for (struct span rest = buffer_span(part->scratch); rest.size > 0;
		     buffer_add(part->text, rest.size > 0 ? SPAN("\\") : SPAN("")))
			escape_for_unicode(span_cut(&rest, '\\'), part->text);
		buffer_add_char(part->text, '\n');
	}
	buffer_add(part->text, SPAN("```\n"));
}

/* Each finding ends in a NUL. The note is their number. The verdict's lists have the other kinds.
 */
static bool add_findings(const struct report *report, struct analysis *analysis,
			 const struct report_part *part, struct error *error)
{
	enum { MOST_FINDINGS = 100 };
	finding_list findings = { 0 };
	uint64_t count = 0;

	(void)error;
	if (analysis->changed_file) {
		findings_collect(analysis, &findings);
		findings_are_stale(analysis, &findings);
	}

	struct source_text *const text = findings.count > 0 ? analysis_text(analysis) : NULL;

	for (size_t i = 0; i < findings.count; i++) {
		const struct finding *const finding = &findings.items[i];

		if (finding->kind == FINDING_CHANGE || finding->kind == FINDING_CALLS_DIFFER ||
		    ++count > MOST_FINDINGS)
			continue;
		part->scratch->size = 0;
		describe_finding(finding, part->scratch);
		buffer_add_char(part->text, '\n');
		add_place(report, analysis->name, finding->lines.first, part->text);
		buffer_add(part->text, SPAN(": "));
		add_words(buffer_span(part->scratch), part->text);
		buffer_add_char(part->text, '\n');
		if (text)
			add_excerpt(finding, analysis, text, part);
		buffer_add_char(part->text, '\0');
	}
	if (count > 0)
		buffer_add_object(part->note, count);
	vector_free(&findings);
	return true;
}

static void copy_findings(struct comment *comment, size_t limit)
{
	struct buffer text = { 0 };
	uint64_t count = 0;
	uint64_t shown = 0;

	for (const struct source_record *source = NULL; writer_next(comment->writer, &source);) {
		uint64_t more = 0;

		if (source->note.size > 0)
			memcpy(&more, source->note.data, sizeof(more));
		if (count == 0 && more > 0)
			buffer_add(&comment->text, SPAN("\n### What the tests missed\n"));
		count += more;
		text.size = 0;
		if (comment->text.size < limit)
			writer_read_text(comment->writer, source->text, &text);
		for (struct span rest = buffer_span(&text);
		     rest.size > 0 && comment->text.size < limit;) {
			const size_t start = comment->text.size;

			buffer_add(&comment->text, span_cut(&rest, '\0'));
			if (fits(&comment->text, start, limit))
				shown++;
			else
				limit = 0;
		}
	}
	if (shown < count)
		buffer_printf(&comment->text, "\nand %" PRIu64 " more\n", count - shown);
	buffer_free(&text);
}

/* Those that miss lines come first. */
static void add_changed_files(struct comment *comment, size_t limit)
{
	const struct sums *const sums = &comment->writer->results->sums;
	struct buffer *const out = &comment->text;
	size_t count = 0;
	size_t shown = 0;

	for (size_t i = 0; i < 2 * sums->changed_count; i++) {
		const struct changed_source *const file = &sums->changed[i % sums->changed_count];
		const uint64_t *const lines = file->accounts;

		if (count_changed_code(lines) == 0 ||
		    (lines[ACCOUNT_MISSED] + lines[ACCOUNT_UNMEASURED] > 0) !=
			    (i < sums->changed_count))
			continue;
		if (count++ == 0)
			buffer_add(
				out,
				SPAN("\n| Changed file | Run | Missed | Unmeasured | Excluded |\n|:--|--:|--:|--:|--:|\n"));

		const size_t start = out->size;

		buffer_add(out, SPAN("| "));
		add_place(comment->writer->report, file->name, 0, out);
		buffer_printf(out, " | %" PRIu64 " | %" PRIu64 " | %" PRIu64 " | %" PRIu64 " |\n",
			      lines[ACCOUNT_HIT], lines[ACCOUNT_MISSED], lines[ACCOUNT_UNMEASURED],
			      lines[ACCOUNT_EXCLUDED]);
		shown += fits(out, start, limit);
	}
	if (shown < count)
		buffer_printf(out, "\nand %zu more files\n", count - shown);
}

static bool write_comment(struct report_writer *writer)
{
	const struct ratio added = added_lines_ratio(&writer->results->sums.all.changes);
	struct verdict_words words = verdict_words_of(writer);
	struct comment comment = { .writer = writer };

	add_title(&comment);
	if (added.found > 0)
		buffer_printf(&comment.text,
			      "\nThe tests ran %" PRIu64 " of %" PRIu64 " changed %s (%s%%).\n",
			      added.hit, added.found, kind_noun(KIND_LINES, added.found),
			      report_rate(writer->report, KIND_LINES, added).text);
	else
		buffer_add(&comment.text, SPAN("\nNo measured line changed.\n"));
	add_rules(&comment, &words, MARKDOWN_LIMIT / 6);
	add_changed_files(&comment, MARKDOWN_LIMIT / 3);
	copy_findings(&comment, MARKDOWN_LIMIT * 2 / 3);
	add_lists(&comment, &words, MARKDOWN_LIMIT * 9 / 10);
	buffer_add(&comment.text, SPAN("\n### All the code\n"));
	add_totals(&comment);
	add_components(&comment, MARKDOWN_LIMIT);
	return finish(&comment, &words);
}

static const struct report_format comment_format = {
	.name = "markdown",
	.needs = MARKDOWN_NEEDS | NEEDS_ROUTES,
	.source = add_findings,
	.write = write_comment,
};

static const struct report_format *check_options(void *given, const struct report_terms *terms,
						 struct error *error)
{
	struct markdown_options *const options = given;

	(void)error;
	if (option_origin(terms->given, &options->forge_url) == FROM_DEFAULT)
		options->forge_url = terms->forge_url;
	return terms->has_diff ? &comment_format : &markdown_format;
}

static const struct option_spec option_specs[] = {
	{ 0, 0, "forge-url", OPTION_TEXT, offsetof(struct markdown_options, forge_url), "URL",
	  .help = "link the Markdown to the files below URL (default: that of GitHub's or GitLab's pipeline)" },
	{ 0 },
};

const struct report_format markdown_format = {
	.name = "markdown",
	.help = "a summary for a pull request or a job page",
	.needs = MARKDOWN_NEEDS,
	.options = option_specs,
	.options_size = sizeof(struct markdown_options),
	.check = check_options,
	.write = write_overview,
};
