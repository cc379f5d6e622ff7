/* The HTML report. Workers write the page of each source. The coordinator then walks the index
 * twice: once to add up the directories and components, and once to write their pages. A
 * directory's page is written as soon as its last source has been seen, so only a few have their
 * rows in memory.
 */
#include "base/cursor.h"
#include "base/escape.h"
#include "report/formats.h"
#include "report/html/banners.h"
#include "report/html/listing.h"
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
	case PAGES_NONE:
		break;
	}
	return false;
}

static bool add_source(const struct report *report, const struct source_view *view,
		       const struct report_part *part, struct error *error)
{
	const struct function_list functions = functions_fold(view->sum, view->arena);
	const struct source_note note = { listing_first_miss(view->sum), gets_page(report, view) };

	buffer_add_object(part->note, note);
	functions_note_most_missed(functions, view->arena, part->note);
	if (!note.has_page)
		return true;

	struct page page =
		page_begin(report, names_of_source(report, view->path, view->arena), SOURCE_PAGE);

	struct source_text text = banners_add(&page, view);

	page_add(&page, "<div class=source>");
	page_add_totals(&page, &view->totals);
	if (note.first_miss > 0)
		buffer_printf(&page.text, "<a class=first href=#L%u>First miss</a>",
			      note.first_miss);
	page_add(&page, "</div>");
	functions_add_table(&page, functions, view->arena);
	listing_add(&page, view, &text);
	return page_end(&page, part->text, error);
}

struct site {
	struct report_writer *writer;
	const struct report *report;
	const struct gate_rules *rules;
	struct tree tree;
	struct tree *components; /* parallel to those of the rules */
	struct buffer paths;     /* the script that lists the sources, for the search */
	struct arena arena;
	struct arena scratch; /* for one source */
};

static struct noted_source read_source(struct site *site, const struct written_source *written)
{
	struct cursor note = cursor_over(written->part.note);
	struct noted_source source = { .totals = written->totals };

	arena_reset(&site->scratch);
	source.name = names_of_source(site->report, written->path, &site->scratch);
	cursor_copy_object(&note, source.note);
	source.functions = cursor_take(&note, note.left);
	return source;
}

static void add_up(struct site *site)
{
	for (const struct written_source *each = NULL; writer_next(site->writer, &each);) {
		const struct noted_source source = read_source(site, each);

		tree_add_totals(tree_directory_of(&site->tree, &source.name), &source.totals);
		for (size_t i = 0; i < site->rules->components.count; i++) {
			struct tree *const tree = &site->components[i];

			if (!rules_match(site->rules, &site->rules->components.items[i].paths,
					 each->path))
				continue;

			struct tree_directory *const directory =
				tree_directory_of(tree, &source.name);

			tree_add_totals(directory, &source.totals);
			scope_add(&tree->root.scope, &source);
			if (tree->root.totals.sources <= SMALL_COMPONENT ||
			    directory == &tree->root)
				tree_keep_source(directory, &source);
		}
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
	struct tree_directory root = site->tree.root;
	struct page page = page_begin(site->report, (struct page_name){ 0 }, DIRECTORY_PAGE);

	page_add(&page, "<p class=about>");
	page_add_counted(&page, root.totals.sources, "file");
	if (options->date) {
		page_add(&page, " · ");
		page_add_text(&page, span_of(options->date));
	}
	page_add(&page, "</p>");
	page_add_totals(&page, &root.totals);
	verdict_add_to_page(&page, site->writer->results->verdict, NULL);
	add_components(site, &page);

	site->tree.root.scope = (struct scope){ 0 }; /* the copy's is freed below */
	if (options->flat)
		root.children.count = 0;
	return end_overview(site, &page, &root, is_small(site));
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
	add_up(&site);

	buffer_add(&site.paths, SPAN("var covfoldSources = [\n"));

	bool ok = site_begin(report, writer->out, writer->error) && write_directories(&site) &&
		  write_front_page(&site);

	for (size_t i = 0; i < component_count; i++) {
		ok = ok && write_component(&site, i);
		tree_free(&site.components[i]);
	}
	if (ok && !report->output->is_directory)
		writer_copy_texts(writer);
	buffer_add(&site.paths, SPAN("];\n"));
	ok = ok && site_end(report, buffer_span(&site.paths), writer->out, writer->error);

	buffer_free(&site.paths);
	tree_free(&site.tree);
	arena_free(&site.scratch);
	arena_free(&site.arena);
	return ok;
}

const struct report_format html_format = {
	.name = "html",
	.help = "pages to browse, in a directory; or in one file, if its name ends in .html",
	.needs = NEEDS_TEXT | NEEDS_TARGETS | NEEDS_ALL_SHARDS | NEEDS_DIRECTORY,
	.plan = names_plan,
	.source = add_source,
	.write = write_report,
};
