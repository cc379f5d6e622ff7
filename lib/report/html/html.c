/* The HTML report. Workers write the page of each source. The coordinator then walks the index
 * twice: once to add up the directories and components, and once to write their pages. A
 * directory's page is written as soon as its last source has been seen, so only a few have their
 * rows in memory.
 */
#include <inttypes.h>

#include "base/cursor.h"
#include "base/escape.h"
#include "report/html/banners.h"
#include "report/html/changes.h"
#include "report/html/listing.h"
#include "report/html/page.h"
#include "report/html/tests.h"
#include "report/html/tree.h"
#include "report/html/trend.h"
#include "report/html/verdict.h"
#include "report/report.h"
#include "report/words.h"
#include <stdio.h>

enum {
	/* With no more sources than these, a page lists those in its subdirectories too. */
	SMALL_REPORT = 100,
	SMALL_COMPONENT = 1000,
};

/* Some hosts for pages take no more files than this. */
enum { MANY_PAGES = 20000 };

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
	uint64_t figures;   /* of the tests */
	uint64_t own_lines; /* likewise */
	uint64_t excerpt;   /* for the changes view */
	uint64_t has_changes;
};

static void add_source_page(struct page *page, struct analysis *analysis, struct source_text *text,
			    struct function_list functions, const struct test_sets *sets)
{
	char link[sizeof("<a class=first href=#L>First miss</a>") + LONGEST_DECIMAL];

	page_add(page, "<div class=source>");
	page_add_totals(page, &analysis->totals);

	const size_t gap = page->text.size;

	page_add(page, "</div>");
	if (analysis_is_changed(analysis))
		changes_add_summary(page, &analysis->changes->summary.counts);
	functions_add_table(page, functions, analysis);

	/* Only the listing knows the line, so the link is put in afterwards. */
	const uint32_t first_miss = listing_add(page, analysis, text, sets);

	if (first_miss == 0)
		return;

	const size_t size = (size_t)snprintf(
		link, sizeof(link), "<a class=first href=#L%" PRIu32 ">First miss</a>", first_miss);

	buffer_reserve(&page->text, size);
	memmove(page->text.data + gap + size, page->text.data + gap, page->text.size - gap);
	memcpy(page->text.data + gap, link, size);
	page->text.size += size;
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
	struct source_text text =
		note.has_page ? banners_add(&page, analysis) : (struct source_text){ 0 };
	const size_t start = part->text->size;

	if (sets.count > 0)
		test_figures_encode(&sets, part->text);
	sizes.figures = part->text->size - start;
	if (sets.count > 0 && note.has_page)
		tests_note_own_lines(&sets, &analysis->sum, part->text);
	sizes.own_lines = part->text->size - start - sizes.figures;
	if (sizes.has_changes && note.has_page)
		changes_add_excerpt(report, analysis, name, &text, part->text);
	sizes.excerpt = part->text->size - start - sizes.figures - sizes.own_lines;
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

struct site_component {
	struct page_name name;
	struct tree tree;
	bool is_small;
	const struct rule_words *rules;
	size_t rule_count;
};

struct site {
	struct report_writer *writer;
	const struct report *report;
	const struct gate_rules *rules;
	struct verdict_words verdict;
	struct tree tree;
	struct site_component *components; /* parallel to those of the rules */
	struct test_figures *tests;
	struct own_lines *own_lines; /* likewise by test */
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

static void add_to_component(struct site_component *component, const struct noted_source *source)
{
	struct tree_directory *directory = tree_directory_of(&component->tree, &source->name);

	tree_add_totals(directory, &source->totals);
	tree_keep_source(directory, source);
	for (; directory; directory = directory->parent)
		if (!component->is_small || !directory->parent)
			scope_add(&directory->scope, source);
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
		tests_add_own_lines(site->writer,
				    part_of_text(each, sizes.figures, sizes.own_lines), source.name,
				    site->own_lines, &site->arena);
		if (sizes.has_changes)
			changes_view_add(
				&site->changes, &source, each,
				part_of_text(each, sizes.figures + sizes.own_lines, sizes.excerpt));
	}
}

static void copy_packed_pages(struct report_writer *writer)
{
	for (const struct source_record *each = NULL; writer_next(writer, &each);) {
		const uint64_t start =
			sizes_of(each).figures + sizes_of(each).own_lines + sizes_of(each).excerpt;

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
			 const struct page_name *component, bool all_sources)
{
	scope_add_lists(&top->scope, page, top->shown.size);
	tree_add_table(top, component, all_sources, page);
	scope_free(&top->scope);
	return page_end(page, site->writer->out, site->writer->error);
}

static bool is_small(const struct site *site)
{
	return site->tree.root.totals.sources <= SMALL_REPORT;
}

/* `component` may be NULL. */
static bool write_directory(struct site *site, struct tree_directory *directory,
			    const struct page_name *component)
{
	const struct page_name name = { span_first(directory->shown, directory->shown.size - 1),
					directory->stem, directory->depth - 1, component };
	struct page page = page_begin(site->report, name, DIRECTORY_PAGE);

	page_add_totals(&page, &directory->totals);

	const bool ok = end_overview(site, &page, directory, component, is_small(site));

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
			    directory->parent && !write_directory(site, directory, NULL))
				return false;
		}
	}
	return true;
}

/* A name that differs from an earlier one only in case gets a hash. */
static void open_components(struct site *site)
{
	const struct component *const first = site->rules->components.items;
	struct table seen = { 0 };
	struct buffer text = { 0 };

	site->components =
		arena_zeroed(&site->arena, struct site_component, site->rules->components.count);
	for (size_t i = 0; i < site->rules->components.count; i++) {
		const struct span name = span_of(first[i].name);
		const uint32_t earlier = seen.count;

		table_intern(&seen, &site->arena, arena_lower_case(&site->arena, name),
			     struct span);
		text.size = 0;
		names_add_component(
			name, seen.count == earlier || span_starts_with(name, SPAN(".")), &text);
		site->components[i].name =
			(struct page_name){ name,
					    .stem = arena_copy(&site->arena, buffer_span(&text)) };
		site->components[i].tree.arena = &site->arena;
		site->components[i].is_small =
			site->writer->results->sums.components[i].now.sources <= SMALL_COMPONENT;
	}

	/* The rules of a component stand together. */
	for (const struct rule_words *rule = site->verdict.rules;
	     rule < site->verdict.rules + site->verdict.count; rule++)
		if (rule->result->component &&
		    site->components[rule->result->component - first].rule_count++ == 0)
			site->components[rule->result->component - first].rules = rule;
	buffer_free(&text);
}

static bool write_component(struct site *site, size_t index)
{
	struct site_component *const component = &site->components[index];
	const struct component *const rules = &site->rules->components.items[index];
	struct tree_directory *const top = &component->tree.root;
	uint32_t position = 0;

	if (component_is_void(rules, &top->totals))
		return true;

	struct page page = page_begin(site->report, component->name, COMPONENT_PAGE);

	if (top->totals.sources == 0) {
		page_add(&page, "<p class=banner>No source belongs to this component.</p>");
		return page_end(&page, site->writer->out, site->writer->error);
	}
	page_add_totals(&page, &site->writer->results->sums.components[index].now);
	verdict_add_rules(&page, component->rules, component->rule_count);
	trend_add(&page, site->writer, rules);

	bool ok = end_overview(site, &page, top, &component->name, component->is_small);

	for (struct tree_directory *each;
	     ok && !component->is_small &&
	     (each = table_next(&component->tree.directories, &position));)
		ok = write_directory(site, each, &component->name);
	return ok;
}

static void add_components(struct site *site, struct page *page)
{
	if (site->rules->components.count == 0)
		return;
	page_add(page, "<section><h2>Components</h2>");
	table_begin(page, "Name", &site->tree.root.totals);
	for (size_t i = 0; i < site->rules->components.count; i++) {
		const struct page_name name = site->components[i].name;
		const struct totals *const totals = &site->writer->results->sums.components[i].now;

		if (component_is_void(&site->rules->components.items[i], totals))
			continue;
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

	bool ok = tests_write_page(site->tests, site->own_lines, &page, site->writer);

	page_add(&page, "</p>");
	verdict_add_rules(&page, site->verdict.rules, site->verdict.count);
	verdict_add_banners(&page, &site->verdict, results);
	if (results->sums.has_diff || results->sums.has_baseline)
		ok = ok && changes_view_write(&site->changes, &page, site->writer);
	page_add_totals(&page, &root.totals);
	trend_add(&page, site->writer, NULL);
	add_components(site, &page);

	site->tree.root.scope = (struct scope){ 0 }; /* the copy's is freed below */
	if (options->flat)
		root.children.count = 0;
	return end_overview(site, &page, &root, NULL, is_small(site)) && ok;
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
	open_components(&site);
	site.tests =
		arena_zeroed(&site.arena, struct test_figures, report->context->tests.tests.count);
	site.own_lines =
		arena_zeroed(&site.arena, struct own_lines, report->context->tests.tests.count);
	add_up(&site);

	buffer_add(&site.paths, SPAN("var covfoldSources = [\n"));

	bool ok = site_begin(report, writer->out, writer->error) && write_directories(&site) &&
		  write_front_page(&site);

	for (size_t i = 0; i < component_count; i++) {
		ok = ok && write_component(&site, i);
		tree_free(&site.components[i].tree);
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

	if (option_origin(terms->given, &options->charset) != FROM_DEFAULT &&
	    !charset_is_known(options->charset)) {
		error_set(error, ERROR_USAGE,
			  "--charset cannot be '%s'; 'iconv -l' lists the names", options->charset);
		return NULL;
	}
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
	{ 0, 0, "tab-size", OPTION_LINES, FIELD(tab_size), "N",
	  .help = "show a tab as N columns (default, and 0: 8)" },
	{ 0, 0, "charset", OPTION_TEXT, FIELD(charset), "NAME",
	  .help = "the character set of the sources (default: UTF-8)" },
	{ 0 },
};
// clang-format on

/* Those of our files, and those of genhtml's pages. */
static const char *const page_marks[] = { "covfold.css",    "covfold.js", "covfold.paths.js",
					  "<title>LCOV - ", "gcov.css\"", NULL };

const struct report_format html_format = {
	.name = "html",
	.help = "pages to browse, in a directory; or in one file, if its name ends in .html",
	.needs = NEEDS_UNUSED | NEEDS_TEXT | NEEDS_TEST_LIST | NEEDS_ROUTES | NEEDS_ALL_SHARDS |
		 NEEDS_DIRECTORY | NEEDS_COMPONENTS | USES_VERDICT,
	.memory_per_source = 2 * KIB,
	.marks = page_marks,
	.options = option_specs,
	.options_size = sizeof(struct html_options),
	.check = check_options,
	.plan = names_plan,
	.source = add_source,
	.without_data = changes_note_without_data,
	.write = write_report,
	.remark = add_notes,
};
