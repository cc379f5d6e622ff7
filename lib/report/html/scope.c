#include "report/html/scope.h"

#include "base/cursor.h"
#include "base/path.h"

/* A file or a function. */
struct ranked_miss {
	struct missed_function figures;
	bool has_page;
	char names[]; /* the source as shown, its stem, and the function; each has a NUL */
};

/* Inserts a miss into a list that is sorted, and returns false if it is too small for the list. */
static bool offer(miss_list *list, const struct noted_source *source,
		  struct missed_function figures, const char *function)
{
	size_t place = list->count;
	struct buffer bytes = { 0 };

	while (place > 0 && list->items[place - 1]->figures.missed < figures.missed)
		place--;
	if (place >= MOST_MISSED || figures.missed == 0)
		return false;
	if (list->count == MOST_MISSED)
		memory_free(list->items[--list->count]);

	const struct ranked_miss head = { figures, source->note.has_page };

	buffer_add(&bytes, span_first(SPAN_OF_OBJECT(head), offsetof(struct ranked_miss, names)));
	buffer_add_string(&bytes, source->name.shown.data);
	buffer_add_string(&bytes, source->name.stem.data);
	buffer_add_string(&bytes, function);
	vector_reserve(list, 1);
	for (size_t i = list->count++; i > place; i--)
		list->items[i] = list->items[i - 1];
	list->items[place] = (void *)bytes.data;
	return true;
}

void scope_add(struct scope *scope, const struct noted_source *source)
{
	const struct ratio lines = source->totals.lines;
	struct missed_function figures = { lines.found - lines.hit, lines.found,
					   source->note.first_miss, true };

	offer(&scope->files, source, figures, "");
	for (struct cursor rest = cursor_over(source->functions); rest.left > 0;) {
		cursor_copy_object(&rest, figures);
		if (!offer(&scope->functions, source, figures, cursor_string(&rest)))
			break;
	}
}

static void add_miss(struct page *page, const struct ranked_miss *miss, size_t skipped)
{
	const struct span shown = span_of(miss->names);
	const struct span stem = span_of(shown.data + shown.size + 1);
	const struct span function = span_of(stem.data + stem.size + 1);
	const struct span path = span_after(shown, skipped);
	const struct span name = path_name(path);

	page_add(page, "<li><span>");
	if (miss->has_page)
		page_link(page, stem, SOURCE_PAGE, miss->figures.first_miss);
	page_add_text(page, function.size > 0 ? function : name);
	if (miss->has_page)
		page_add(page, "</a>");
	page_add(page, " <small>");
	page_add_text(page, function.size > 0 ? name : span_first(path, path.size - name.size));
	if (!miss->figures.was_called)
		page_add(page, " · never called");
	page_add(page, "</small></span><span><b>");
	page_add_grouped(page, miss->figures.missed);
	page_add(page, "</b> of ");
	page_add_grouped(page, miss->figures.found);
	page_add(page, "</span>\n");
}

static void add_list(struct page *page, const char *what, const miss_list *list, size_t skipped)
{
	if (list->count == 0)
		return;
	buffer_printf(&page->text, "<section><h2>%s that miss most lines</h2><ol>\n", what);
	for (size_t i = 0; i < list->count; i++)
		add_miss(page, list->items[i], skipped);
	page_add(page, "</ol></section>");
}

void scope_add_lists(const struct scope *scope, struct page *page, size_t skipped)
{
	page_add(page, "<div class=most>");
	add_list(page, "Files", &scope->files, skipped);
	add_list(page, "Functions", &scope->functions, skipped);
	page_add(page, "</div>\n");
}

static void free_list(miss_list *list)
{
	for (size_t i = 0; i < list->count; i++)
		memory_free(list->items[i]);
	vector_free(list);
}

void scope_free(struct scope *scope)
{
	free_list(&scope->files);
	free_list(&scope->functions);
}
