/* The HTML report. Workers write the page of each source. The coordinator then walks the index
 * twice: once to add up the directories and components, and once to write their pages. A
 * directory's page is written as soon as its last source has been seen, so only a few have their
 * rows in memory.
 */
#include "base/cursor.h"

#include "base/escape.h"
#include "report/html/changes.h"
#include "report/html/listing.h"
#include "report/html/page.h"
#include "report/html/tests.h"
#include "report/html/tree.h"
#include "report/report.h"
#include "report/words.h"
#include <iconv.h>
#include <inttypes.h>

enum {
	/* With no more sources than these, a page lists those in its subdirectories too. */
	SMALL_REPORT = 100,
	SMALL_COMPONENT = 1000,
};

/* Some hosts for pages take no more files than this. */
enum { MANY_PAGES = 20000 };

enum { MOST_DETAILS = 20 }; /* of one rule */

#define COMPONENT_PAGE ".component"

/* What is wrong with the text of a source, if anything. It is said in a banner at the top of the
 * source's page, and never costs the report. */

/* Replaces *text with its UTF-8. Returns false if it is not in that character set. */
static bool convert(struct span *text, const char *charset, struct arena *arena)
{
	iconv_t converter = iconv_open("UTF-8", charset);

	if ((intptr_t)converter == -1)
		return false;

	size_t room = text->size * 3;
	size_t left = text->size;
	char *const start = arena_alloc(arena, room);
	char *from = (char *)text->data;
	char *to = start;
	const bool ok = iconv(converter, &from, &left, &to, &room) != (size_t)-1;

	if (ok)
		*text = (struct span){ start, (size_t)(to - start) };
	iconv_close(converter);
	return ok;
}

/* Written for the compiler to vectorize. */
static bool is_ascii(struct span text)
{
	enum { STRIDE = 64 };
	unsigned char bits = 0;

	for (; text.size >= STRIDE; text = span_after(text, STRIDE))
		for (size_t i = 0; i < STRIDE; i++)
			bits |= (unsigned char)text.data[i];
	for (size_t i = 0; i < text.size; i++)
		bits |= (unsigned char)text.data[i];
	return bits < 0x80;
}

static void add_banner(struct page *page, const char *text, const char *detail)
{
	page_add(page, "<p class=banner>");
	buffer_add(&page->text, span_of(text));
	page_add_text(page, span_of(detail));
	page_add(page, "</p>\n");
}

static void add_banner_for_edit(struct page *page, struct analysis *analysis)
{
	const struct fit *const fit = analysis_fit(analysis);

	page_add(
		page,
		"<p class=banner>The source has changed since it was compiled, so this data is stale and only its counts are shown; " STALE_ADVICE
		". ");
	if (fit->line > 0)
		buffer_printf(&page->text, "Line %" PRIu32, fit->line);
	else
		page_add(page, "Cause");
	page_add(page, ": ");
	page_add_text(page, span_of(fit_cause(fit, analysis->arena)));
	page_add(page, ".</p>\n");
}

/* Appends the banners, and returns the text to show. That is empty if the source is missing, stale
 * or binary. A missing or changed source is also added to the view's problems. */
static struct source_text banners_add(struct page *page, struct analysis *analysis)
{
	const char *const charset = options_of(page->report)->charset;
	const struct source_text nothing = { .bytes = SPAN(""), .arena = analysis->arena };
	struct source_text *const found = analysis_text(analysis);

	if (!found && !analysis->file.failure) {
		add_banner_for_edit(page, analysis);
		return nothing;
	}
	if (!found) {
		add_banner(page, "Only the counts are shown. The source cannot be read: ",
			   analysis->file.failure);
		return nothing;
	}

	struct source_text text = { .bytes = found->bytes, .arena = analysis->arena };
	const bool is_converted = charset && convert(&text.bytes, charset, analysis->arena);

	if (span_find_rare(text.bytes, SPAN("\0"), 0)) {
		add_banner(page, "Only the counts are shown. The source is binary, or in UTF-16.",
			   "");
		return nothing;
	}
	if (is_converted)
		return text;
	if (!is_ascii(text.bytes) && !convert(&text.bytes, "UTF-8", analysis->arena))
		add_banner(page,
			   "The source is not UTF-8. Some bytes are spelled out, as in \\xe9.", "");
	return *found;
}

static bool gets_page(const struct report *report, struct analysis *analysis)
{
	switch ((enum html_pages)options_of(report)->pages) {
	case PAGES_ALL:
		return true;
	case PAGES_MISSED:
		for (enum kind kind = 0; kind < KINDS; kind++)
			if (totals_of(&analysis->totals, kind).hit <
			    totals_of(&analysis->totals, kind).found)
				return true;
		break;
	case PAGES_CHANGED:
		return analysis_is_changed(analysis);
	case PAGES_NONE:
		break;
	}
	return false;
}

/* A source's text in the spool has these parts, and then its page if the report is one file. */
struct text_sizes {
	uint64_t figures; /* of the tests */
	uint64_t excerpt; /* for the changes view */
	uint64_t has_changes;
};

static void add_source_page(struct page *page, struct analysis *analysis, struct source_text *text,
			    struct function_list functions, const struct test_sets *sets)
{
	const uint32_t first_miss = analysis_first_miss(analysis);

	page_add(page, "<div class=source>");
	page_add_totals(page, &analysis->totals);
	if (first_miss > 0)
		buffer_printf(&page->text, "<a class=first href=#L%u>First miss</a>", first_miss);
	page_add(page, "</div>");
	if (analysis_is_changed(analysis))
		changes_add_summary(page, &analysis->changes->summary.counts);
	functions_add_table(page, functions, analysis);
	listing_add(page, analysis, text, sets);
}

static bool add_source(const struct report *report, struct analysis *analysis,
		       const struct report_part *part, struct error *error)
{
	const struct test_list *const tests = &report->context->tests;
	const struct function_list functions = functions_fold(analysis);
	const struct source_note note = { analysis_first_miss(analysis),
					  gets_page(report, analysis) };
	const struct page_name name = names_of_source(report, analysis->path, analysis->arena);
	const struct test_sets sets =
		tests->tests.count > 0
			? test_sets_find(analysis->tests, &analysis->sum, tests, false)
			: (struct test_sets){ 0 };
	struct text_sizes sizes = { .has_changes = analysis_is_changed(analysis) };
	struct page page = note.has_page ? page_begin_in(part->scratch, report, name, SOURCE_PAGE)
					 : (struct page){ .report = report };
	struct source_text text = note.has_page || sizes.has_changes ? banners_add(&page, analysis)
								     : (struct source_text){ 0 };
	const size_t start = part->text->size;

	if (sets.count > 0)
		test_figures_encode(&sets, part->text);
	sizes.figures = part->text->size - start;
	if (sizes.has_changes)
		changes_add_excerpt(report, analysis, name, &text, note.has_page, part->text);
	sizes.excerpt = part->text->size - start - sizes.figures;
	buffer_add_object(part->note, sizes);
	buffer_add_object(part->note, note);
	functions_note_most_missed(functions, analysis, part->note);
	if (!note.has_page) {
		buffer_free(&page.text);
		return true;
	}
	add_source_page(&page, analysis, &text, functions, &sets);
	return page_end(&page, part->text, error);
}

struct site {
	struct report_writer *writer;
	const struct report *report;
	const struct gate_rules *rules;
	struct verdict_words verdict;
	struct tree tree;
	struct tree *components; /* parallel to those of the rules */
	struct test_figures *tests;
	struct changes_view changes;
	struct buffer paths; /* the script that lists the sources, for the search */
	struct arena arena;
	struct arena scratch; /* for one source */
};

static struct noted_source read_source(struct site *site, const struct source_record *written)
{
	struct cursor note = cursor_over(written->note);
	struct noted_source source = { .totals = written->totals };

	arena_reset(&site->scratch);
	source.name = names_of_source(site->report, written->path, &site->scratch);
	cursor_take(&note, sizeof(struct text_sizes));
	cursor_copy_object(&note, source.note);
	source.functions = cursor_take(&note, note.left);
	return source;
}

static struct text_sizes sizes_of(const struct source_record *written)
{
	struct text_sizes sizes;

	return *(struct text_sizes *)memcpy(&sizes, written->note.data, sizeof(sizes));
}

static struct extent part_of_text(const struct source_record *written, uint64_t start,
				  uint64_t size)
{
	return (struct extent){ written->text.spool, written->text.offset + start, size };
}

static void add_to_component(struct tree *tree, const struct noted_source *source)
{
	struct tree_directory *const directory = tree_directory_of(tree, &source->name);

	tree_add_totals(directory, &source->totals);
	scope_add(&tree->root.scope, source);
	if (tree->root.totals.sources <= SMALL_COMPONENT || directory == &tree->root)
		tree_keep_source(directory, source);
}

static void add_up(struct site *site)
{
	for (const struct source_record *each = NULL; writer_next(site->writer, &each);) {
		const struct noted_source source = read_source(site, each);
		const struct text_sizes sizes = sizes_of(each);
		const pattern_numbers *const components =
			sums_components_of(&site->writer->results->sums, each->path);

		tree_add_totals(tree_directory_of(&site->tree, &source.name), &source.totals);
		for (size_t i = 0; i < components->count; i++)
			add_to_component(&site->components[components->items[i]], &source);
		test_figures_add(site->writer, part_of_text(each, 0, sizes.figures), site->tests);
		if (sizes.has_changes)
			changes_view_add(&site->changes, &source, each->changes,
					 part_of_text(each, sizes.figures, sizes.excerpt));
	}
}

static void copy_packed_pages(struct report_writer *writer)
{
	for (const struct source_record *each = NULL; writer_next(writer, &each);) {
		const uint64_t start = sizes_of(each).figures + sizes_of(each).excerpt;

		writer_copy_text(writer, part_of_text(each, start, each->text.size - start));
	}
}

/* The script has the meaning of each field. */
static void add_to_search(struct buffer *out, const struct noted_source *source)
{
	const struct ratio lines = source->totals.lines;
	const uint64_t numbers[] = { lines.found - lines.hit, lines.found, source->note.first_miss,
				     source->note.has_page };

	buffer_add_char(out, '[');
	escape_for_json(source->name.shown, out);
	for (size_t i = 0; i < COUNT_OF(numbers); i++) {
		buffer_add_char(out, ',');
		buffer_add_decimal(out, numbers[i]);
	}
	if (!span_equal(source->name.stem, source->name.shown)) {
		buffer_add_char(out, ',');
		escape_for_json(source->name.stem, out);
	}
	buffer_add(out, SPAN("],\n"));
}

/* The part that the pages of directories and components share. */
static bool end_overview(struct site *site, struct page *page, struct tree_directory *top,
			 bool all_sources)
{
	scope_add_lists(&top->scope, page, top->shown.size);
	tree_add_table(top, all_sources, page);
	scope_free(&top->scope);
	return page_end(page, site->writer->out, site->writer->error);
}

static bool is_small(const struct site *site)
{
	return site->tree.root.totals.sources <= SMALL_REPORT;
}

static bool write_directory(struct site *site, struct tree_directory *directory)
{
	const struct page_name name = { span_first(directory->shown, directory->shown.size - 1),
					directory->stem, directory->depth - 1 };
	struct page page = page_begin(site->report, name, DIRECTORY_PAGE);

	page_add_totals(&page, &directory->totals);

	const bool ok = end_overview(site, &page, directory, is_small(site));

	if (!is_small(site))
		buffer_free(&directory->sources);
	return ok;
}

static bool write_directories(struct site *site)
{
	for (const struct source_record *each = NULL; writer_next(site->writer, &each);) {
		const struct noted_source source = read_source(site, each);
		struct tree_directory *directory = tree_directory_of(&site->tree, &source.name);

		add_to_search(&site->paths, &source);
		tree_keep_source(directory, &source);
		if (options_of(site->report)->flat && directory->parent)
			tree_keep_source(&site->tree.root, &source);
		for (; directory; directory = directory->parent) {
			scope_add(&directory->scope, &source);
			if (++directory->sources_seen == directory->totals.sources &&
			    directory->parent && !write_directory(site, directory))
				return false;
		}
	}
	return true;
}

static void add_rule(struct page *page, const struct rule_words *rule)
{
	static const char *const starts[] = {
		[OUTCOME_PASSED] = "<tr><td class=passed>✓ passed",
		[OUTCOME_FAILED] = "<tr><td class=failed>✗ failed",
		[OUTCOME_SKIPPED] = "<tr><td class=none>– skipped",
	};
	const char *const cells[] = { rule->scope, rule->measure, rule->figure, rule->limit,
				      rule->remark };
	const string_list *const details = &rule->details.items;
	const size_t listed = smaller_of(details->count, MOST_DETAILS);
	const uint64_t more = details->count - listed + rule->details.more;

	buffer_add(&page->text, span_of(starts[rule->result->outcome]));
	for (size_t i = 0; i < COUNT_OF(cells); i++) {
		page_add(page, "<td>");
		page_add_text(page, span_of(cells[i]));
	}
	for (size_t i = 0; i < listed; i++) {
		page_add(page, "<p>");
		page_add_text(page, span_of(details->items[i]));
	}
	if (more > 0) {
		page_add(page, "<p>and ");
		page_add_grouped(page, more);
		page_add(page, " more");
	}
	page_add(page, "\n");
}

/* Appends the rules of `component`, or all of them if that is NULL. */
static void add_verdict(struct page *page, const struct verdict_words *verdict,
			const struct component *component)
{
	size_t counts[OUTCOME_SKIPPED + 1] = { 0 };

	for (size_t i = 0; i < verdict->count; i++)
		counts[verdict->rules[i].result->outcome] +=
			!component || verdict->rules[i].result->component == component;

	const size_t judged = counts[OUTCOME_PASSED] + counts[OUTCOME_FAILED];

	if (counts[OUTCOME_FAILED] > 0) {
		page_add(page,
			 "<details class=verdict open><summary><b class=failed>✗ Failed</b> ");
		page_add_grouped(page, counts[OUTCOME_FAILED]);
		page_add(page, " of ");
	} else if (judged > 0) {
		page_add(page, "<details class=verdict><summary><b class=passed>✓ Passed</b> ");
	} else if (counts[OUTCOME_SKIPPED] > 0) {
		page_add(page, "<details class=verdict><summary><b class=none>– Skipped</b> ");
	} else {
		return;
	}
	page_add_counted(page, judged > 0 ? judged : counts[OUTCOME_SKIPPED], "rule");
	if (judged > 0 && counts[OUTCOME_SKIPPED] > 0) {
		page_add(page, ", and skipped ");
		page_add_grouped(page, counts[OUTCOME_SKIPPED]);
	}
	page_add(page, "</summary><div class=scroll><table>\n");
	for (size_t i = 0; i < verdict->count; i++)
		if (!component || verdict->rules[i].result->component == component)
			add_rule(page, &verdict->rules[i]);
	page_add(page, "</table></div></details>\n");
}

static struct page_name name_of_component(struct site *site, size_t index)
{
	const struct span name = span_of(site->rules->components.items[index].name);
	struct buffer stem = { 0 };
	bool has_namesake = span_starts_with(name, SPAN("."));

	for (size_t i = 0; i < index; i++)
		has_namesake |= span_compare_ignoring_case(
					name, span_of(site->rules->components.items[i].name)) == 0;
	names_add_component(name, has_namesake, &stem);

	const struct page_name result = { name, arena_copy(&site->arena, buffer_span(&stem)), 0 };

	buffer_free(&stem);
	return result;
}

static bool write_component(struct site *site, size_t index)
{
	struct tree_directory *const top = &site->components[index].root;
	const struct page_name name = name_of_component(site, index);
	struct page page = page_begin(site->report, name, COMPONENT_PAGE);

	if (top->totals.sources == 0) {
		page_add(&page, "<p class=banner>No source belongs to this component.</p>");
		return page_end(&page, site->writer->out, site->writer->error);
	}
	page_add_totals(&page, &site->writer->results->sums.components[index].now);
	add_verdict(&page, &site->verdict, &site->rules->components.items[index]);
	return end_overview(site, &page, top, top->totals.sources <= SMALL_COMPONENT);
}

static void add_components(struct site *site, struct page *page)
{
	if (site->rules->components.count == 0)
		return;
	page_add(page, "<section><h2>Components</h2>");
	table_begin(page, "Name", &site->tree.root.totals);
	for (size_t i = 0; i < site->rules->components.count; i++) {
		const struct page_name name = name_of_component(site, i);
		const struct totals *const totals = &site->writer->results->sums.components[i].now;

		page_add(page, "<tr><td>");
		page_link(page, name.stem, COMPONENT_PAGE, 0);
		page_add_text(page, name.shown);
		page_add(page, "</a> <small>");
		page_add_counted(page, totals->sources, "file");
		page_add(page, "</small>");
		table_add_figures(page, totals, &site->tree.root.totals);
	}
	page_add(page, "</table></div></section>\n");
}

/* `end` follows the names. */
static void add_list_banner(struct page *page, const struct text_list *list, const char *end)
{
	const size_t listed = smaller_of(list->items.count, MOST_DETAILS);

	if (listed == 0)
		return;
	page_add(page, "<p class=banner>");
	page_add_text(page, span_of(list->title));
	for (size_t i = 0; i < listed; i++) {
		buffer_add(&page->text, i == 0 ? SPAN(": ") : SPAN(", "));
		page_add_text(page, span_of(list->items.items[i]));
	}
	if (list->items.count + list->more > listed)
		buffer_printf(&page->text, " and %" PRIu64 " more",
			      list->items.count + list->more - listed);
	buffer_printf(&page->text, "%s.</p>\n", end);
}

static bool write_front_page(struct site *site)
{
	const struct html_options *const options = options_of(site->report);
	const struct results *const results = site->writer->results;
	struct tree_directory root = site->tree.root;
	struct page page = page_begin(site->report, (struct page_name){ 0 }, DIRECTORY_PAGE);

	page_add(&page, "<p class=about>");
	page_add_counted(&page, root.totals.sources, "file");
	if (options->date) {
		page_add(&page, " · ");
		page_add_text(&page, span_of(options->date));
	}

	bool ok = tests_write_page(site->tests, &page, site->writer);

	page_add(&page, "</p>");
	add_verdict(&page, &site->verdict, NULL);
	add_list_banner(&page, &site->verdict.lists[LIST_OF_STALE_SOURCES], "; " STALE_ADVICE);
	add_list_banner(&page, &site->verdict.lists[LIST_OF_CONFIGS], "");
	if (results->sums.has_diff || results->sums.has_baseline)
		ok = ok && changes_view_write(&site->changes, &page, site->writer);
	page_add_totals(&page, &root.totals);
	add_components(site, &page);

	site->tree.root.scope = (struct scope){ 0 }; /* the copy's is freed below */
	if (options->flat)
		root.children.count = 0;
	return end_overview(site, &page, &root, is_small(site)) && ok;
}

static bool write_report(struct report_writer *writer)
{
	const struct report *const report = writer->report;
	const size_t component_count = report->context->rules->components.count;
	struct site site = { .writer = writer,
			     .report = report,
			     .rules = report->context->rules,
			     .verdict = verdict_words_of(writer) };

	site.tree.arena = &site.arena;
	site.components = arena_zeroed(&site.arena, struct tree, component_count);
	for (size_t i = 0; i < component_count; i++)
		site.components[i].arena = &site.arena;
	site.tests =
		arena_zeroed(&site.arena, struct test_figures, report->context->tests.tests.count);
	add_up(&site);

	buffer_add(&site.paths, SPAN("var covfoldSources = [\n"));

	bool ok = site_begin(report, writer->out, writer->error) && write_directories(&site) &&
		  write_front_page(&site);

	for (size_t i = 0; i < component_count; i++) {
		ok = ok && write_component(&site, i);
		tree_free(&site.components[i]);
	}
	if (ok && !report->output->is_directory)
		copy_packed_pages(writer);
	buffer_add(&site.paths, SPAN("];\n"));
	tests_add_to_script(&report->context->tests, &site.paths);
	ok = ok && site_end(report, buffer_span(&site.paths), writer->out, writer->error);

	buffer_free(&site.paths);
	verdict_words_free(&site.verdict);
	changes_view_free(&site.changes);
	tree_free(&site.tree);
	arena_free(&site.scratch);
	arena_free(&site.arena);
	return ok;
}

static void add_notes(const struct report *report, const struct results *results,
		      struct buffer *lines)
{
	const char *const directory = report->output->name;

	if (!report->output->is_directory)
		return;
	buffer_printf(lines, "the report is in %s%sindex.%s%c", directory,
		      span_ends_with(span_of(directory), SPAN("/")) ? "" : "/",
		      site_extension(report), '\0');
	if (results->totals.sources > MANY_PAGES && options_of(report)->pages == PAGES_ALL)
		buffer_add_string(lines,
				  "note: for a host that limits files or bytes, see --pages");
}

/* A config file serves commands that can compare with something and commands that cannot. */
static const struct report_format *check_options(void *given, const struct report_terms *terms,
						 struct error *error)
{
	const struct html_options *const options = given;

	if (options->pages != PAGES_CHANGED || terms->has_diff || terms->has_baseline)
		return &html_format;
	if (terms->is_own || option_origin(terms->given, &options->pages) == FROM_FLAG) {
		error_set(error, ERROR_USAGE,
			  "--pages changed needs --since, --diff or --baseline");
		return NULL;
	}
	problems_add(terms->problems, PROBLEM_IGNORED_SETTING, "", 0,
		     "'pages: changed' has nothing to compare with, so no source gets a page");
	return &html_format;
}

static const char *const page_choices[] = { [PAGES_ALL] = "all",
					    [PAGES_MISSED] = "missed",
					    [PAGES_CHANGED] = "changed",
					    [PAGES_NONE] = "none",
					    NULL };

#define FIELD(member) offsetof(struct html_options, member)

// clang-format off
static const struct option_spec option_specs[] = {
	{ 0, 0, "pages", OPTION_CHOICE, FIELD(pages), "WHICH",
	  .help = "the sources that get a page: all (the default), missed, changed or none",
	  .choices = page_choices },
	{ 0, 0, "title", OPTION_NAME, FIELD(title), "TEXT",
	  .help = "the name of the report, on every page" },
	{ 0, 0, "prefix", OPTION_LIST, FIELD(prefixes), "DIR", .has_commas = true,
	  .help = "leave DIR out of the names of pages (default: the one that shortens them most)" },
	{ 0, 0, "no-prefix", OPTION_SET, FIELD(no_prefix),
	  .help = "name each page by its source's whole path" },
	{ 0, 0, "tab-size", OPTION_NUMBER, FIELD(tab_size), "N",
	  .help = "show a tab as N columns (default: 8)" },
	{ 0 },
};
// clang-format on

const struct report_format html_format = {
	.name = "html",
	.help = "pages to browse, in a directory; or in one file, if its name ends in .html",
	.needs = NEEDS_UNUSED | NEEDS_TEXT | NEEDS_TEST_LIST | NEEDS_ROUTES | NEEDS_ALL_SHARDS |
		 NEEDS_DIRECTORY | NEEDS_COMPONENTS | USES_VERDICT,
	.options = option_specs,
	.options_size = sizeof(struct html_options),
	.check = check_options,
	.plan = names_plan,
	.source = add_source,
	.write = write_report,
	.remark = add_notes,
};
