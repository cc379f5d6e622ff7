#include "report/html/changes.h"

#include "report/html/listing.h"

enum {
	CONTEXT_LINES = 2,
	MOST_EXCERPT_LINES = 40,
	LARGEST_EXCERPT = 16 * KIB,
	SOURCES_IN_FRONT = 8,
	MOST_SOURCES = 1000,
	MOST_EXCERPTS = 200,
};

#define CHANGES_PAGE "changes"

struct listed_change {
	struct ratio now; /* of lines */
	struct change_counts counts;
	struct extent excerpt;
	bool has_page;
	char *shown;
	char *stem;
};

static int compare_ranges(const void *left, const void *right)
{
	return compare_numbers(((const struct line_range *)left)->first,
			       ((const struct line_range *)right)->first);
}

/* Gained coverage is shown only if there is nothing worse. Returns true if some lines were left
 * out. */
static bool choose_lines(const struct change_summary *summary, line_set *lines)
{
	line_set all = { 0 };
	uint64_t room = MOST_EXCERPT_LINES;
	uint64_t end = 0; /* of what has been chosen */
	bool is_cut = false;

	for (size_t list = 0; list < CHANGE_LISTS && !(list == GAINED_COVERAGE && all.count > 0);
	     list++)
		for (size_t i = 0; i < summary->lists[list].count; i++)
			*vector_push(&all) = summary->lists[list].items[i];
	vector_sort(&all, compare_ranges);
	for (size_t i = 0; i < all.count && !is_cut; i++) {
		const uint64_t first =
			larger_of(subtract_saturating(all.items[i].first, CONTEXT_LINES), end + 1);
		const uint64_t last =
			smaller_of((uint64_t)all.items[i].last + CONTEXT_LINES, UINT32_MAX);
		const uint64_t count = smaller_of(subtract_saturating(last + 1, first), room);

		is_cut = first + count <= all.items[i].last;
		if (count > 0) {
			end = first + count - 1;
			line_set_add(lines, (uint32_t)first, (uint32_t)end);
			room -= count;
		}
	}
	vector_free(&all);
	return is_cut;
}

/* The pages that show it lie at the top of the report, and its links begin there. */
void changes_add_excerpt(const struct report *report, struct analysis *analysis,
			 struct page_name name, struct source_text *text, bool has_page,
			 struct buffer *out)
{
	struct page excerpt = { .report = report };
	line_set lines = { 0 };
	const bool is_cut = choose_lines(&analysis->changes->summary, &lines);

	if (lines.count > 0 && text->bytes.size > 0)
		listing_add_excerpt(&excerpt, analysis, text, &lines);
	if (excerpt.text.size > 0 && has_page) {
		page_add(&excerpt, "<p>");
		page_link(&excerpt, name.stem, SOURCE_PAGE,
			  lines.items[is_cut ? lines.count - 1 : 0].first);
		buffer_add(&excerpt.text, is_cut ? SPAN("There is more in the file</a>")
						 : SPAN("Open the file here</a>"));
	}
	if (excerpt.text.size <= LARGEST_EXCERPT)
		buffer_add(out, buffer_span(&excerpt.text));
	buffer_free(&excerpt.text);
	vector_free(&lines);
}

static uint64_t count_lines(const struct change_counts *counts, enum category category)
{
	return counts->categories[KIND_LINES][category];
}

static void add_fact(struct page *page, const char *class, uint64_t count, const char *lead,
		     enum kind kind, const char *words)
{
	if (count == 0)
		return;
	buffer_printf(&page->text, "<span class=%s>", class);
	page_add_grouped(page, count);
	buffer_printf(&page->text, " %s%s %s</span>", lead, kind_noun(kind, count), words);
}

static void add_facts(struct page *page, const struct change_counts *counts)
{
	const uint64_t *const branches = counts->categories[KIND_BRANCHES];

	add_fact(page, "failed", counts->accounts[ACCOUNT_MISSED], "changed ", KIND_LINES,
		 "missed");
	add_fact(page, "failed", lost_lines(counts), "", KIND_LINES, "lost coverage");
	add_fact(page, "partly", counts->accounts[ACCOUNT_UNMEASURED], "changed ", KIND_LINES,
		 "unmeasured");
	add_fact(page, "partly", counts->added_branches.found - counts->added_branches.hit,
		 "changed ", KIND_BRANCHES, "missed");
	add_fact(page, "partly", branches[CATEGORY_LBC], "", KIND_BRANCHES, "lost coverage");
	add_fact(page, "none", counts->accounts[ACCOUNT_EXCLUDED], "changed ", KIND_LINES,
		 "excluded");
	add_fact(page, "none", counts->accounts[ACCOUNT_COMPILED_OUT], "changed ", KIND_LINES,
		 "compiled out");
	add_fact(page, "passed", counts->accounts[ACCOUNT_HIT], "changed ", KIND_LINES, "run");
	add_fact(page, "passed", count_lines(counts, CATEGORY_GBC), "", KIND_LINES,
		 "gained coverage");
}

void changes_add_summary(struct page *page, const struct change_counts *counts)
{
	page_add(page, "<p class=facts>");
	add_facts(page, counts);
	page_add(page, "</p>");
}

static uint64_t harm_of(const struct listed_change *source)
{
	const struct change_counts *const counts = &source->counts;

	return counts->accounts[ACCOUNT_MISSED] + counts->accounts[ACCOUNT_UNMEASURED] +
	       lost_lines(counts);
}

static int worst_first(const void *left, const void *right)
{
	const struct listed_change *const a = *(const struct listed_change *const *)left;
	const struct listed_change *const b = *(const struct listed_change *const *)right;
	int order = compare_numbers(harm_of(b), harm_of(a));

	order = order ? order : compare_numbers(b->excerpt.size > 0, a->excerpt.size > 0);
	order = order ? order : strcmp(a->shown, b->shown);
	return order ? order : strcmp(a->stem, b->stem);
}

static void keep_worst(struct changes_view *view, size_t count)
{
	vector_sort(&view->sources, worst_first);
	while (view->sources.count > count) {
		struct listed_change *const source = view->sources.items[--view->sources.count];

		memory_free(source->shown);
		memory_free(source->stem);
		memory_free(source);
	}
}

static void add_source(struct changes_view *view, struct listed_change source,
		       struct page_name name)
{
	source.shown = memory_strdup(name.shown.data);
	source.stem = memory_strdup(name.stem.data);
	*vector_push(&view->sources) =
		memcpy(memory_new(1, sizeof(source)), &source, sizeof(source));
	view->count++;
	if (view->sources.count / 2 == MOST_SOURCES)
		keep_worst(view, MOST_SOURCES);
}

void changes_view_add(struct changes_view *view, const struct noted_source *source,
		      struct span summary, struct extent excerpt)
{
	struct change_summary decoded = { 0 };

	change_summary_decode(summary, &decoded);
	add_source(view,
		   (struct listed_change){ source->totals.lines, decoded.counts, excerpt,
					   .has_page = source->note.has_page },
		   source->name);
	change_summary_free(&decoded);
}

/* No worker has seen these. */
static void add_files_without_data(struct changes_view *view, const struct sums *sums)
{
	for (size_t i = 0; i < sums->changed_count; i++) {
		const struct changed_source *const changed = &sums->changed[i];
		struct listed_change source = { 0 };

		memcpy(source.counts.accounts, changed->accounts, sizeof(changed->accounts));
		if (!changed->has_data &&
		    changed->accounts[ACCOUNT_UNMEASURED] + changed->accounts[ACCOUNT_EXCLUDED] > 0)
			add_source(view, source, (struct page_name){ changed->name, SPAN(""), 0 });
	}
}

static void add_change_of_rate(struct page *page, struct ratio before, struct ratio now)
{
	if (now.found == 0) {
		page_add(page, "no data");
		return;
	}
	if (before.found > 0) {
		page_add_rate(page, KIND_LINES, before);
		page_add(page, " → ");
	}
	page_add_rate(page, KIND_LINES, now);
}

static void add_sources(const struct changes_view *view, size_t count, struct page *page,
			struct report_writer *writer)
{
	for (size_t i = 0; i < count; i++) {
		const struct listed_change *const source = view->sources.items[i];

		page_add(page, "<article><h3>");
		if (source->has_page)
			page_link(page, span_of(source->stem), SOURCE_PAGE, 0);
		page_add_text(page, span_of(source->shown));
		if (source->has_page)
			page_add(page, "</a>");
		page_add(page, " <small>");
		add_change_of_rate(page, source->counts.before.lines, source->now);
		page_add(page, "</small></h3>");
		changes_add_summary(page, &source->counts);
		if (i < MOST_EXCERPTS)
			writer_read_text(writer, source->excerpt, &page->text);
		page_add(page, "</article>\n");
	}
}

static void begin_card(struct page *page, const char *title, bool is_bad)
{
	buffer_printf(&page->text, "<div%s><dt>%s<dd><b>", is_bad ? " class=lo" : "", title);
}

static void add_count_card(struct page *page, const char *title, uint64_t lines, bool is_bad)
{
	begin_card(page, title, is_bad && lines > 0);
	page_add_grouped(page, lines);
	buffer_printf(&page->text, "</b> <span>%s</span></div>", kind_noun(KIND_LINES, lines));
}

static void add_cards(struct page *page, const struct results *results)
{
	const struct html_options *const options = options_of(page->report);
	const struct subtotal *const all = &results->sums.all;

	if (options->baseline_title || options->baseline_date) {
		page_add(page, "<p class=about>Against ");
		page_add_text(page, span_of(options->baseline_title ? options->baseline_title
								    : "the baseline"));
		buffer_add(&page->text, options->baseline_date ? SPAN(" · ") : SPAN(""));
		page_add_text(page, span_of(options->baseline_date ? options->baseline_date : ""));
		page_add(page, "</p>");
	}
	page_add(page, "<dl class=\"totals delta\">");
	if (results->sums.has_diff) {
		page_add_card(page, "Changed lines", KIND_LINES, added_lines_ratio(&all->changes));
		page_add_card(page, "Changed branches", KIND_BRANCHES, all->changes.added_branches);
		add_count_card(page, "Unmeasured", all->changes.accounts[ACCOUNT_UNMEASURED], true);
	}
	if (results->sums.has_baseline) {
		add_count_card(page, "Lost coverage", lost_lines(&all->changes), true);
		add_count_card(page, "Gained coverage", count_lines(&all->changes, CATEGORY_GBC),
			       false);
	}
	page_add(page, "</dl>\n");
	if (results->sums.has_baseline && all->compared_sources == 0)
		page_add(page, "<p class=banner>The baseline has none of these sources.</p>");
}

static bool write_whole_view(const struct changes_view *view, struct report_writer *writer)
{
	struct page page = page_begin_top(writer->report, CHANGES_PAGE, "Changes");

	page_add(&page, "<div class=changes>");
	add_cards(&page, writer->results);
	add_sources(view, view->sources.count, &page, writer);
	if (view->count > view->sources.count) {
		page_add(&page, "<p class=about>and ");
		page_add_counted(&page, view->count - view->sources.count, "more file");
		page_add(&page, ", none of them worse</p>");
	}
	page_add(&page, "</div>");
	return page_end(&page, writer->out, writer->error);
}

bool changes_view_write(struct changes_view *view, struct page *front, struct report_writer *writer)
{
	add_files_without_data(view, &writer->results->sums);
	keep_worst(view, MOST_SOURCES);
	page_add(front, "<section class=changes><h2>Changes</h2>");
	add_cards(front, writer->results);
	add_sources(view, smaller_of(view->count, SOURCES_IN_FRONT), front, writer);
	if (view->count == 0)
		page_add(front,
			 "<p class=about>No source changed, or differs from the baseline.</p>");
	if (view->count > SOURCES_IN_FRONT) {
		page_add(front, "<p>");
		page_link(front, SPAN(""), CHANGES_PAGE, 0);
		page_add(front, "All ");
		page_add_counted(front, view->count, "file");
		page_add(front, " with changes</a>");
	}
	page_add(front, "</section>\n<h2>All the code</h2>");
	return view->count <= SOURCES_IN_FRONT || write_whole_view(view, writer);
}

void changes_view_free(struct changes_view *view)
{
	keep_worst(view, 0);
	vector_free(&view->sources);
}
