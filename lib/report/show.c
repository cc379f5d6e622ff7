/* The findings of each source in the form of a compiler's messages, so that editors jump to them;
 * and on request the source around them, with its counts. */
#include <inttypes.h>

#include "base/escape.h"
#include "base/path.h"
#include "model/test_sets.h"
#include "report/words.h"
#include <stdio.h>

enum { MOST_NAMED_TESTS = 3 };

#define SHOW_NEEDS (NEEDS_UNUSED | NEEDS_ALL_SHARDS | NEEDS_ROUTES | NEEDS_TEST_LIST)

#define BOLD "\033[1m"
#define RED "\033[31m"
#define YELLOW "\033[33m"
#define FAINT "\033[2m"
#define PLAIN "\033[0m"

struct show_options {
	uint32_t context; /* lines of source around each finding */
	bool full;        /* all of each source */
	int32_t colour;   /* an enum when */
	bool names_uncompiled;
	bool has_context; /* check_options() sets this */
};

struct printer {
	const struct report *report;
	struct analysis *analysis;
	struct buffer *out;
	struct buffer *words;
	struct buffer path;    /* escaped */
	struct test_sets sets; /* empty unless the data has test names */
	struct line_walk walk;
};

static void set_colour(const struct printer *printer, const char *colour)
{
	const struct show_options *const options = printer->report->options;

	if (options->colour == WHEN_ALWAYS ||
	    (options->colour == WHEN_AUTO && printer->report->is_on_terminal))
		buffer_add(printer->out, span_of(colour));
}

static void print_at(const struct printer *printer, uint32_t line, struct span text)
{
	set_colour(printer, BOLD);
	buffer_add(printer->out, buffer_span(&printer->path));
	buffer_add_char(printer->out, ':');
	buffer_add_decimal(printer->out, line);
	buffer_add_char(printer->out, ':');
	set_colour(printer, PLAIN);
	buffer_add_char(printer->out, ' ');
	escape_for_terminal(text, printer->out);
	buffer_add_char(printer->out, '\n');
}

static void print_finding(const struct printer *printer, const struct finding *finding)
{
	printer->words->size = 0;
	describe_finding(finding, printer->words);
	print_at(printer, finding->lines.first, buffer_span(printer->words));
}

static void print_tests(const struct printer *printer, const struct test_set *set)
{
	set_colour(printer, PLAIN FAINT);
	for (uint32_t i = 0; i < smaller_of(set->count, MOST_NAMED_TESTS); i++) {
		buffer_add(printer->out, i > 0 ? SPAN(", ") : SPAN("  <- "));
		escape_for_terminal(test_list_name(&printer->report->context->tests, set->tests[i]),
				    printer->out);
	}
	if (set->count > MOST_NAMED_TESTS)
		buffer_printf(printer->out, " and %" PRIu32 " more", set->count - MOST_NAMED_TESTS);
}

/* The margin is gcov's: ##### for a missed line, and a star where a branch was missed. */
static void print_source_line(struct printer *printer, struct source_text *text, uint32_t number)
{
	const struct line_state line = line_walk_to(&printer->walk, number);
	const struct span code = text_line(text, number);
	struct buffer *const out = printer->out;

	if (line.record && line.class == LINE_MISSED) {
		set_colour(printer, RED);
		buffer_printf(out, "%9s ", "#####");
	} else if (line.record) {
		set_colour(printer, line.class == LINE_PARTLY_HIT ? YELLOW : "");
		buffer_printf(out, "%9" PRIu64 "%c", line.record->count,
			      line.class == LINE_PARTLY_HIT ? '*' : ' ');
	} else {
		set_colour(printer, line.class == LINE_EXCLUDED ? FAINT : "");
		buffer_printf(out, "%9s ",
			      line.class == LINE_EXCLUDED ? "excluded"
			      : line.class == LINE_UNUSED ? "unused"
							  : "");
	}
	buffer_printf(out, " %5" PRIu32 " |%s", number, code.size > 0 ? " " : "");
	describe_code(code, out);
	if (line.record && printer->sets.count > 0)
		print_tests(
			printer,
			&printer->sets.items[printer->sets.of_line[line.record -
								   printer->analysis->sum.lines]]);
	set_colour(printer, PLAIN);
	buffer_add_char(out, '\n');
}

/* Findings whose lines and context touch are printed together, above one piece of the source. */
static void print_with_source(struct printer *printer, const finding_list *findings,
			      struct source_text *text)
{
	const struct show_options *const options = printer->report->options;
	const uint64_t context = options->full ? UINT32_MAX : options->context;
	size_t next = 0;

	do {
		const struct finding *const items = findings->items;
		const uint64_t first =
			next < findings->count
				? subtract_saturating(items[next].lines.first, context)
				: 0;
		uint64_t last = first + context;

		for (; next < findings->count && items[next].lines.first <= last + context + 1;
		     next++) {
			print_finding(printer, &items[next]);
			last = larger_of(last,
					 larger_of(items[next].lines.last, items[next].kept.last) +
						 context);
		}
		if (findings->count == 0)
			print_at(printer, 1, SPAN("nothing was missed"));
		last = smaller_of(last, text_line_count(text));
		for (uint64_t line = larger_of(first, 1); line <= last; line++)
			print_source_line(printer, text, (uint32_t)line);
		buffer_add_char(printer->out, '\n');
	} while (next < findings->count);
}

static bool add_findings(const struct report *report, struct analysis *analysis,
			 const struct report_part *part, struct error *error)
{
	const struct show_options *const options = report->options;
	const struct test_list *const tests = &report->context->tests;
	struct printer printer = { report, analysis, part->text, part->scratch,
				   .walk.analysis = analysis };
	finding_list findings = { 0 };
	struct source_text *text = NULL;

	(void)error;
	findings_collect(analysis, &findings);
	escape_for_terminal(name_from_here(report->context->places, analysis->path,
					   source_file_location(&analysis->file), analysis->arena),
			    &printer.path);

	const bool is_concerned = !analysis->changes || analysis->changed_file;

	if (findings_are_stale(analysis, &findings)) {
		print_at(&printer, 1, SPAN(STALE_SOURCE));
	} else if (findings.count > 0 ? options->full || options->has_context
				      : options->full && is_concerned) {
		text = analysis_text(analysis);
		if (!text && !analysis->file.failure && !analysis_may_be_shown(analysis))
			print_at(&printer, 1, SPAN(NOT_SHOWN));
	}
	if (text && tests->tests.count > 0)
		printer.sets = test_sets_find(analysis->tests, &analysis->sum, tests, false);
	if (text)
		print_with_source(&printer, &findings, text);
	for (size_t i = 0; !text && i < findings.count; i++)
		print_finding(&printer, &findings.items[i]);
	buffer_free(&printer.path);
	vector_free(&findings);
	return true;
}

static void set_path(struct printer *printer, struct span name, struct span directory,
		     struct arena *arena)
{
	printer->path.size = 0;
	escape_for_terminal(name_from_here(printer->report->context->places, name,
					   path_resolve(arena, directory, name).data, arena),
			    &printer->path);
	arena_reset(arena);
}

static bool write_findings(struct report_writer *writer)
{
	const struct places *const places = writer->report->context->places;
	const string_list *const uncompiled = &writer->results->uncompiled;
	struct arena arena = { 0 };
	struct buffer words = { 0 };
	struct printer printer = { writer->report, .out = writer->out, .words = &words };
	struct finding finding;

	writer_copy_texts(writer);
	for (struct dataless_walk walk = { .sums = &writer->results->sums };
	     dataless_next(&walk, &finding);) {
		set_path(&printer, span_of(walk.name), places->checkout, &arena);
		print_finding(&printer, &finding);
	}
	for (size_t i = 0; i < uncompiled->count; i++) {
		set_path(&printer, span_of(uncompiled->items[i]), places_project(places), &arena);
		print_at(&printer, 1,
			 SPAN("no build compiled the code of this source, so nothing measures it"));
	}
	arena_free(&arena);
	buffer_free(&words);
	buffer_free(&printer.path);
	return true;
}

/* These are messages, so that standard output has only the findings. */
static void add_totals(const struct report *report, const struct results *results,
		       struct buffer *lines)
{
	const struct sums *const sums = &results->sums;
	const struct ratio added = added_lines_ratio(&sums->all.changes);
	const uint64_t *const categories = sums->all.changes.categories[KIND_LINES];
	const size_t start = lines->size;
	char excluded[LONGEST_DECIMAL + sizeof(",  excluded")] = "";

	for (enum kind kind = 0; !results->has_only_changes && kind < KINDS; kind++) {
		const struct ratio ratio = totals_of(&results->totals, kind);

		if (ratio.found > 0)
			buffer_printf(lines, "%s%" PRIu64 " of %" PRIu64 " %s (%s%%)",
				      lines->size > start ? ", " : "covered: ", ratio.hit,
				      ratio.found, kind_noun(kind, ratio.found),
				      report_rate(report, kind, ratio).text);
	}
	if (lines->size > start && results->totals.unused.functions > 0) {
		buffer_add(lines, SPAN("; unused: "));
		describe_unused(results->totals.unused, lines);
	}
	if (lines->size > start)
		buffer_add_char(lines, '\0');
	if (sums->all.changes.accounts[ACCOUNT_EXCLUDED] > 0)
		snprintf(excluded, sizeof(excluded), ", %" PRIu64 " excluded",
			 sums->all.changes.accounts[ACCOUNT_EXCLUDED]);
	if (sums->has_diff)
		buffer_printf(lines,
			      "changed lines: %" PRIu64 " run, %" PRIu64 " missed, %" PRIu64
			      " unmeasured%s%c",
			      added.hit, ratio_missed(added),
			      sums->all.changes.accounts[ACCOUNT_UNMEASURED], excluded, '\0');
	if (sums->has_baseline && sums->all.compared_sources == 0)
		buffer_add_string(lines, "the baseline has none of these sources");
	else if (sums->has_baseline)
		buffer_printf(lines,
			      "against the baseline: %" PRIu64 " %s lost coverage, and %" PRIu64
			      " gained it%s%c",
			      lost_lines(&sums->all.changes),
			      kind_noun(KIND_LINES, lost_lines(&sums->all.changes)),
			      categories[CATEGORY_GBC],
			      sums->all.changes.unmapped_sources + sums->all.now.stale_sources > 0
				      ? ", in the sources that could be compared"
				      : "",
			      '\0');
}

static const struct report_format with_uncompiled = {
	.name = "show",
	.needs = SHOW_NEEDS | NEEDS_UNCOMPILED,
	.source = add_findings,
	.write = write_findings,
	.remark = add_totals,
};

static const struct report_format *check_options(void *given, const struct report_terms *terms,
						 struct error *error)
{
	struct show_options *const options = given;

	(void)error;
	options->has_context = option_origin(terms->given, &options->context) != FROM_DEFAULT;
	return options->names_uncompiled ? &with_uncompiled : &show_format;
}

static const char *const when_names[] = WHEN_NAMES;

#define FIELD(member) offsetof(struct show_options, member)

// clang-format off
static const struct option_spec option_specs[] = {
	{ 0, 'C', "context", OPTION_LINES, FIELD(context), "N",
	  .help = "print the source of each finding, with counts, and N lines around it" },
	{ 0, 0, "full", OPTION_SET, FIELD(full),
	  .help = "print each source whole, with counts" },
	{ 0, 0, "unused", OPTION_SET, FIELD(names_uncompiled),
	  .help = "also name the project's sources that no build compiled" },
	{ 0, 0, "color", OPTION_WHEN, FIELD(colour), "WHEN",
	  .help = "use colour always, never, or auto (the default: on a terminal)",
	  .choices = when_names, .alias = "colour" },
	{ 0 },
};
// clang-format on

const struct report_format show_format = {
	.name = "show",
	.help = "what was not covered, as 'covfold show' prints it",
	.needs = SHOW_NEEDS | KEEPS_TO_CHANGES,
	.options = option_specs,
	.options_size = sizeof(struct show_options),
	.check = check_options,
	.source = add_findings,
	.write = write_findings,
	.remark = add_totals,
};
