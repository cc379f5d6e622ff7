#include "report/html/trend.h"

#include "report/trend.h"

/* In percent of the chart, with a margin for the dots. */
static void add_place(struct page *page, const char *x, const char *y, const trend *points,
		      size_t index)
{
	buffer_printf(&page->text, " %s=%.1f%% %s=%.1f%%", x,
		      1 + 98 * (double)index / (double)(points->count - 1), y,
		      88 - 76 * points->items[index].height);
}

void trend_add(struct page *page, const struct report_writer *writer,
	       const struct component *component)
{
	trend points = trend_of(writer, component);

	if (points.count == 0)
		return;
	page_add(page, "<section class=trend><h2>Lines over ");
	page_add_counted(page, points.count, "commit");
	page_add(page, " <small>");
	page_add_rate(page, KIND_LINES, points.items->lines);
	page_add(page, " → ");
	page_add_rate(page, KIND_LINES, points.items[points.count - 1].lines);
	page_add(page, "</small></h2><svg width=100% height=72 role=img aria-label=Trend>\n");
	for (size_t i = 1; i < points.count; i++) {
		page_add(page, "<line");
		add_place(page, "x1", "y1", &points, i - 1);
		add_place(page, "x2", "y2", &points, i);
		page_add(page, "></line>");
	}
	for (size_t i = 0; i < points.count; i++) {
		page_add(page, "<circle r=4");
		add_place(page, "cx", "cy", &points, i);
		buffer_printf(&page->text, "><title>%.12s: ",
			      points.items[i].commit ? points.items[i].commit : "now");
		page_add_rate(page, KIND_LINES, points.items[i].lines);
		page_add(page, "</title></circle>\n");
	}
	page_add(page, "</svg></section>\n");
	vector_free(&points);
}
