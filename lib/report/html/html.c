/* The HTML report. Workers write the page of each source. The coordinator then walks the index
 * twice: once to add up the directories and components, and once to write their pages. A
 * directory's page is written as soon as its last source has been seen, so only a few have their
 * rows in memory.
 */
#include "base/cursor.h"
#include "base/escape.h"
#include "report/formats.h"
#include "report/html/banners.h"
#include "report/html/changes.h"
#include "report/html/listing.h"
#include "report/html/tests.h"
#include "report/html/tree.h"
#include "report/html/verdict.h"
#include "report/writer.h"

enum {
	/* With no more sources than these, a page lists those in its subdirectories too. */
	SMALL_REPORT = 100,
	SMALL_COMPONENT = 1000,
};

#define COMPONENT_PAGE ".component"

static bool gets_page(const struct report *report, const struct source_view *view)
{
	switch ((enum html_pages)report->context->html->pages) {
	case PAGES_ALL:
		return true;
	case PAGES_MISSED:
		for (enum kind kind = 0; kind < KINDS; kind++)
			if (totals_of(&view->totals, kind).hit <
			    totals_of(&view->totals, kind).found)
				return true;
		break;
	case PAGES_CHANGED:
		return changes_concern(view);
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

static void add_source_page(struct page *page, const struct source_view *view,
			    struct source_text *text, struct function_list functions,
			    const struct test_sets *sets)
{
	const uint32_t first_miss = listing_first_miss(view->sum);

	page_add(page, "<div class=source>");
	page_add_totals(page, &view->totals);
	if (first_miss > 0)
		buffer_printf(&page->text, "<a class=first href=#L%u>First miss</a>", first_miss);
	page_add(page, "</div>");
	if (changes_concern(view))
		changes_add_summary(page, &view->changes->delta.figures);
	functions_add_table(page, functions, view->arena);
	listing_add(page, view, text, sets);
}

static bool add_source(const struct report *report, const struct source_view *view,
		       const struct report_part *part, struct error *error)
{
	const struct test_list *const tests = &report->context->tests;
	const struct function_list functions = functions_fold(view->sum, view->arena);
	const struct source_note note = { listing_first_miss(view->sum), gets_page(report, view) };
	const struct page_name name = names_of_source(report, view->path, view->arena);
	const struct test_sets sets = tests->tests.count > 0
					      ? test_sets_find(view->tests, view->sum, tests, false)
					      : (struct test_sets){ 0 };
	struct text_sizes sizes = { .has_changes = changes_concern(view) };
	struct page page = note.has_page ? page_begin_in(view->scratch, report, name, SOURCE_PAGE)
					 : (struct page){ .report = report };
	struct source_text text = note.has_page || sizes.has_changes ? banners_add(&page, view)
								     : (struct source_text){ 0 };
	const size_t start = part->text->size;

	if (sets.count > 0)
		test_figures_encode(&sets, part->text);
	sizes.figures = part->text->size - start;
	if (sizes.has_changes)
		changes_add_excerpt(report, view, name, &text, note.has_page, part->text);
	sizes.excerpt = part->text->size - start - sizes.figures;
	buffer_add_object(part->note, sizes);
	buffer_add_object(part->note, note);
	functions_note_most_missed(functions, view->arena, part->note);
	if (!note.has_page) {
		buffer_free(&page.text);
		return true;
	}
	add_source_page(&page, view, &text, functions, &sets);
	return page_end(&page, part->text, error);
}

struct site {
	struct report_writer *writer;
	const struct report *report;
	const struct gate_rules *rules;
	struct tree tree;
	struct tree *components; /* parallel to those of the rules */
	struct test_figures *tests;
	struct changes_view changes;
	struct buffer paths; /* the script that lists the sources, for the search */
	struct arena arena;
	struct arena scratch; /* for one source */
};

static struct noted_source read_source(struct site *site, const struct written_source *written)
{
	struct cursor note = cursor_over(written->part.note);
	struct noted_source source = { .totals = written->totals };

	arena_reset(&site->scratch);
	source.name = names_of_source(site->report, written->path, &site->scratch);
	cursor_take(&note, sizeof(struct text_sizes));
	cursor_copy_object(&note, source.note);
	source.functions = cursor_take(&note, note.left);
	return source;
}

static struct text_sizes sizes_of(const struct written_source *written)
{
	struct text_sizes sizes;

	return *(struct text_sizes *)memcpy(&sizes, written->part.note.data, sizeof(sizes));
}

static struct extent part_of_text(const struct written_source *written, uint64_t start,
				  uint64_t size)
{
	return (struct extent){ written->part.text.spool, written->part.text.offset + start, size };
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
	struct rule_patterns patterns = { 0 };

	for (uint32_t i = 0; i < site->rules->components.count; i++)
		rule_patterns_add(&patterns, &site->rules->components.items[i].paths, i);
	for (const struct written_source *each = NULL; writer_next(site->writer, &each);) {
		const struct noted_source source = read_source(site, each);
		const struct text_sizes sizes = sizes_of(each);
		const pattern_numbers *const components =
			rule_patterns_find(&patterns, site->rules, each->path);

		tree_add_totals(tree_directory_of(&site->tree, &source.name), &source.totals);
		for (size_t i = 0; i < components->count; i++)
			add_to_component(&site->components[components->items[i]], &source);
		test_figures_add(site->writer, part_of_text(each, 0, sizes.figures), site->tests);
		if (sizes.has_changes)
			changes_view_add(&site->changes, &source, each->delta,
					 part_of_text(each, sizes.figures, sizes.excerpt));
	}
	rule_patterns_free(&patterns);
}

static void copy_packed_pages(struct report_writer *writer)
{
	for (const struct written_source *each = NULL; writer_next(writer, &each);) {
		const uint64_t start = sizes_of(each).figures + sizes_of(each).excerpt;

		writer_copy_text(writer, part_of_text(each, start, each->part.text.size - start));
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
	for (const struct written_source *each = NULL; writer_next(site->writer, &each);) {
		const struct noted_source source = read_source(site, each);
		struct tree_directory *directory = tree_directory_of(&site->tree, &source.name);

		add_to_search(&site->paths, &source);
		tree_keep_source(directory, &source);
		if (site->report->context->html->flat && directory->parent)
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
	page_add_totals(&page, &top->totals);
	verdict_add_to_page(&page, site->writer->results->verdict, name.shown.data);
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
		const struct totals *const totals = &site->components[i].root.totals;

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
	const struct html_options *const options = site->report->context->html;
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
	verdict_add_to_page(&page, results->verdict, NULL);
	if (results->changes || results->digest)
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
	struct site site = { .writer = writer, .report = report, .rules = report->context->rules };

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
	changes_view_free(&site.changes);
	tree_free(&site.tree);
	arena_free(&site.scratch);
	arena_free(&site.arena);
	return ok;
}

const struct report_format html_format = {
	.name = "html",
	.help = "pages to browse, in a directory; or in one file, if its name ends in .html",
	.needs = NEEDS_TEXT | NEEDS_TEST_LIST | NEEDS_TARGETS | NEEDS_ALL_SHARDS | NEEDS_DIRECTORY |
		 USES_VERDICT,
	.plan = names_plan,
	.source = add_source,
	.write = write_report,
};
