#include "report/html/tree.h"

#include "base/cursor.h"
#include "base/hash.h"

enum { MOST_DIRECTORY_ROWS = 150 };

struct tree_directory *tree_directory_of(struct tree *tree, const struct page_name *source)
{
	struct tree_directory *directory = &tree->root;
	struct span stem_rest = source->stem;
	struct span shown_rest = source->shown;

	while (directory->depth < source->depth) {
		span_cut(&stem_rest, '/');
		span_cut(&shown_rest, '/');

		const struct span stem =
			span_first(source->stem, source->stem.size - stem_rest.size);
		const struct span shown =
			span_first(source->shown, source->shown.size - shown_rest.size);
		struct tree_directory *const child =
			table_intern(&tree->directories, tree->arena, stem, struct tree_directory);

		if (!child->parent) {
			child->shown = arena_copy(tree->arena, shown);
			child->depth = directory->depth + 1;
			child->parent = directory;
			*vector_push(&directory->children) = child;
		}
		directory = child;
	}
	return directory;
}

void tree_add_totals(struct tree_directory *directory, const struct totals *totals)
{
	for (; directory; directory = directory->parent)
		totals_add(&directory->totals, totals);
}

void tree_keep_source(struct tree_directory *directory, const struct noted_source *source)
{
	buffer_add_object(&directory->sources, source->totals);
	buffer_add_object(&directory->sources, source->note);
	buffer_add_string(&directory->sources, source->name.shown.data + directory->shown.size);
	buffer_add_string(&directory->sources, source->name.stem.data);
}

void table_begin(struct page *page, const char *title, const struct totals *all)
{
	buffer_printf(&page->text,
		      "<div class=scroll><table class=tree><thead><tr><th>%s<th>Missed", title);
	for (enum kind kind = 0; kind < KINDS; kind++) {
		if (kind == KIND_LINES || totals_of(all, kind).found > 0) {
			page_add(page, "<th>");
			buffer_add(&page->text, span_of(page_kind_title(kind)));
			page_add(page, "<td class=of>");
		}
	}
	page_add(page, "<tbody>\n");
}

static void add_ratios(struct page *page, const struct totals *totals, const struct totals *all)
{
	for (enum kind kind = 0; kind < KINDS; kind++)
		if (kind == KIND_LINES || totals_of(all, kind).found > 0)
			page_add_ratio(page, kind, totals_of(totals, kind), kind == KIND_LINES);
	page_add(page, "\n");
}

void table_add_figures(struct page *page, const struct totals *totals, const struct totals *all)
{
	page_add(page, "<td>");
	page_add_grouped(page, totals->lines.found - totals->lines.hit);
	add_ratios(page, totals, all);
}

struct tree_table {
	struct page *page;
	const struct totals *all;
	uint32_t levels;
	bool all_sources;
	const struct page_name *component;
};

static void begin_row(struct page *page, const struct totals *totals, uint32_t level)
{
	bool is_full = true;

	for (enum kind kind = 0; kind < KINDS; kind++)
		is_full &= totals_of(totals, kind).hit == totals_of(totals, kind).found;
	buffer_add(&page->text, is_full ? SPAN("<tr class=full") : SPAN("<tr"));
	if (level > 0) {
		page_add(page, " data-level=");
		page_add_number(page, level);
	}
	page_add(page, ">");
}

static void add_source_rows(const struct tree_table *table, const struct tree_directory *directory,
			    uint32_t level)
{
	struct page *const page = table->page;

	for (struct cursor rest = cursor_over(buffer_span(&directory->sources)); rest.left > 0;) {
		struct totals totals;
		struct source_note note;

		cursor_copy_object(&rest, totals);
		cursor_copy_object(&rest, note);

		const struct span name = span_of(cursor_string(&rest));
		const struct span stem = span_of(cursor_string(&rest));
		const uint64_t missed = totals.lines.found - totals.lines.hit;

		begin_row(page, &totals, level);
		page_add(page, "<td>");
		if (note.has_page)
			page_link(page, stem, SOURCE_PAGE, 0);
		page_add_text(page, name);
		if (note.has_page)
			page_add(page, "</a>");
		if (!note.has_page || missed == 0) {
			table_add_figures(page, &totals, table->all);
			continue;
		}
		page_add(page, "<td>");
		page_link(page, stem, SOURCE_PAGE, note.first_miss);
		page_add_grouped(page, missed);
		page_add(page, "</a>");
		add_ratios(page, &totals, table->all);
	}
}

/* A directory that holds nothing but one other shares its row with that. */
static struct tree_directory *end_of_chain(struct tree_directory *directory)
{
	while (directory->children.count == 1 &&
	       directory->children.items[0]->totals.sources == directory->totals.sources)
		directory = directory->children.items[0];
	return directory;
}

/* Here and below, recursion is safe: the names of pages have a limit on their length. */
// NOLINTNEXTLINE(misc-no-recursion)
static uint64_t count_rows(const struct tree_directory *directory, uint32_t levels)
{
	uint64_t rows = directory->children.count;

	for (size_t i = 0; levels > 1 && i < directory->children.count; i++)
		rows += count_rows(end_of_chain(directory->children.items[i]), levels - 1);
	return rows;
}

static int by_name(const void *left, const void *right)
{
	return span_compare((*(const struct tree_directory *const *)left)->shown,
			    (*(const struct tree_directory *const *)right)->shown);
}

// NOLINTNEXTLINE(misc-no-recursion)
static void add_rows(const struct tree_table *table, struct tree_directory *directory,
		     uint32_t level)
{
	struct page *const page = table->page;
	const bool has_pages = !(table->component && table->all_sources);

	vector_sort(&directory->children, by_name);
	for (size_t i = 0; level < table->levels && i < directory->children.count; i++) {
		struct tree_directory *const child = end_of_chain(directory->children.items[i]);

		begin_row(page, &child->totals, level);
		page_add(page, "<td class=dir>");
		if (has_pages)
			page_link_directory(page, table->component, child->stem);
		page_add_text(page, span_after(child->shown, directory->shown.size));
		buffer_add(&page->text, has_pages ? SPAN("</a> <small>") : SPAN(" <small>"));
		page_add_counted(page, child->totals.sources, "file");
		page_add(page, "</small>");
		table_add_figures(page, &child->totals, table->all);
		add_rows(table, child, level + 1);
	}
	if (level == 0 || table->all_sources)
		add_source_rows(table, directory, level);
}

void tree_add_table(struct tree_directory *top, const struct page_name *component, bool all_sources,
		    struct page *page)
{
	struct tree_table table = { page, &top->totals, all_sources ? UINT32_MAX : 1, all_sources,
				    component };

	while (!all_sources && count_rows(top, table.levels + 1) <= MOST_DIRECTORY_ROWS &&
	       count_rows(top, table.levels + 1) > count_rows(top, table.levels))
		table.levels++;
	page_add(page, "<section class=files><h2>Directories and files</h2>"
		       "<label><input type=checkbox> Hide what is fully covered</label>");
	table_begin(page, "Name", table.all);
	add_rows(&table, top, 0);
	page_add(page, "</table></div></section>\n");
}

// NOLINTNEXTLINE(misc-no-recursion)
static void free_directory(struct tree_directory *directory)
{
	for (size_t i = 0; i < directory->children.count; i++)
		free_directory(directory->children.items[i]);
	vector_free(&directory->children);
	buffer_free(&directory->sources);
	scope_free(&directory->scope);
}

void tree_free(struct tree *tree)
{
	free_directory(&tree->root);
}
