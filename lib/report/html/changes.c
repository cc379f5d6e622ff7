#include "report/html/changes.h"

#include "base/cursor.h"
#include "report/html/banners.h"
#include "report/html/listing.h"

enum {
	CONTEXT_LINES = 2,
	MOST_EXCERPT_LINES = 40,
	MOST_OF_ONE_RANGE = 12, /* if not all fit */
	SOURCES_IN_FRONT = 8,
	MOST_SOURCES = 1000,
	MOST_EXCERPTS = 200,
};

#define CHANGES_PAGE "changes"

struct listed_change {
	struct ratio now; /* of lines */
	struct change_counts counts;
	struct extent excerpt;
	uint32_t changed_file;
	struct span own_excerpt; /* of a file without data */
	bool has_page;
	char *shown;
	char *stem;
};

static int compare_ranges(const void *left, const void *right)
{
	return compare_numbers(((const struct line_range *)left)->first,
			       ((const struct line_range *)right)->first);
}

/* The worst first, each with its context. Gained coverage is shown only if there is nothing else.
 */
static line_set list_ranges(const struct change_summary *summary, uint64_t *size)
{
	static const uint8_t order[] = {
		LOST_LINES,         ADDED_MISSED,  ADDED_UNMEASURED,      UNDECIDED_LOSS,
		LOST_FUNCTIONS,     LOST_BRANCHES, ADDED_MISSED_BRANCHES, ADDED_EXCLUDED,
		ADDED_COMPILED_OUT, GAINED_LINES,  GAINED_FUNCTIONS,      GAINED_BRANCHES
	};
	line_set all = { 0 };

	for (size_t i = 0; i < COUNT_OF(order) && !(order[i] == GAINED_LINES && all.count > 0);
	     i++) {
		for (size_t k = 0; k < summary->lists[order[i]].count; k++) {
			const struct line_range range = summary->lists[order[i]].items[k];
			struct line_range *const wide = vector_push(&all);

			wide->first =
				(uint32_t)larger_of(range.first, CONTEXT_LINES + 1) - CONTEXT_LINES;
			wide->last = (uint32_t)smaller_of((uint64_t)range.last + CONTEXT_LINES,
							  UINT32_MAX - 1);
			*size += wide->last + 1 - wide->first;
		}
	}
	return all;
}

/* Returns true if some lines were left out. */
static bool choose_lines(const struct change_summary *summary, line_set *lines)
{
	uint64_t size = 0;
	line_set all = list_ranges(summary, &size);
	const bool is_cut = size > MOST_EXCERPT_LINES;
	size_t taken = 0;

	for (size = 0; taken < all.count && size < MOST_EXCERPT_LINES; taken++) {
		struct line_range *const range = &all.items[taken];

		if (is_cut)
			range->last = (uint32_t)smaller_of(
				range->last, (uint64_t)range->first + MOST_OF_ONE_RANGE - 1);
		size += range->last + 1 - range->first;
	}
	all.count = taken;
	vector_sort(&all, compare_ranges);
	for (size_t i = 0; i < all.count; i++) {
		if (lines->count > 0 &&
		    all.items[i].first <= lines->items[lines->count - 1].last + 1)
			lines->items[lines->count - 1].last = (uint32_t)larger_of(
				lines->items[lines->count - 1].last, all.items[i].last);
		else
			*vector_push(lines) = all.items[i];
	}
	vector_free(&all);
	return is_cut;
}

/* The pages that show it lie at the top of the report, and its links begin there. */
void changes_add_excerpt(const struct report *report, struct analysis *analysis,
			 struct page_name name, struct source_text *text, struct buffer *out)
{
	struct page excerpt = { .report = report };
	line_set lines = { 0 };
	const bool is_cut = choose_lines(&analysis->changes->summary, &lines);

	if (lines.count > 0 && text->bytes.size > 0) {
		listing_add_excerpt(&excerpt, analysis, text, &lines);
		page_add(&excerpt, "<p>");
		page_link(&excerpt, name.stem, SOURCE_PAGE,
			  lines.items[is_cut ? lines.count - 1 : 0].first);
		buffer_add(&excerpt.text, is_cut ? SPAN("There is more in the file</a>")
						 : SPAN("Open the file here</a>"));
	}
	buffer_add(out, buffer_span(&excerpt.text));
	buffer_free(&excerpt.text);
	vector_free(&lines);
}

/* What a report keeps of a file without data is this, its stem and a NUL, its excerpt, and its page
 * if the report is one file. */
struct dataless_head {
	uint64_t changed_file;
	uint64_t excerpt_size;
	uint64_t page_size;
};

/* No page of a directory lists it, so its own lies at the top. */
bool changes_note_without_data(struct report *report, struct analysis *analysis,
			       struct error *error)
{
	const struct change_counts *const counts = &analysis->changes->summary.counts;
	const struct test_sets no_sets = { 0 };
	struct buffer stem = { 0 };
	struct buffer text = { 0 };

	if (options_of(report)->pages == PAGES_NONE || counts->accounts[ACCOUNT_UNMEASURED] == 0)
		return true;
	buffer_add(&stem, SPAN("new-"));
	names_add_component(analysis->name, true, &stem);

	const struct page_name name = { analysis->name, .stem = span_of(buffer_string(&stem)) };
	struct page page = page_begin(report, name, SOURCE_PAGE);
	struct source_text source = banners_add(&page, analysis);
	struct dataless_head head = { analysis->changed_file, 0, 0 };

	page_add(&page, "<p class=banner>No build has data of this file.</p>");
	changes_add_summary(&page, counts);
	listing_add(&page, analysis, &source, &no_sets);
	changes_add_excerpt(report, analysis, name, &source, &text);
	head.excerpt_size = text.size;

	const bool ok = page_end(&page, &text, error);

	head.page_size = text.size - head.excerpt_size;
	buffer_add_object(&report->without_data, head);
	buffer_add_string(&report->without_data, name.stem.data);
	buffer_add(&report->without_data, buffer_span(&text));
	buffer_free(&stem);
	buffer_free(&text);
	return ok;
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
	add_fact(page, "failed", counts->categories[KIND_FUNCTIONS][CATEGORY_LBC], "",
		 KIND_FUNCTIONS, "no longer called");
	add_fact(page, "partly", counts->undecided[KIND_LINES], "", KIND_LINES,
		 "lost, perhaps by the target branch");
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
		      const struct source_record *record, struct extent excerpt)
{
	struct change_summary decoded = { 0 };

	change_summary_decode(record->changes, &decoded);
	add_source(view,
		   (struct listed_change){ source->totals.lines, decoded.counts, excerpt,
					   record->changed_file,
					   .has_page = source->note.has_page },
		   source->name);
	change_summary_free(&decoded);
}

/* No worker has seen these. */
static void add_files_without_data(struct changes_view *view, struct report_writer *writer)
{
	const struct sums *const sums = &writer->results->sums;
	struct cursor rest = cursor_over(buffer_span(&writer->report->without_data));
	struct dataless_head head = { 0 };

	for (uint32_t i = 0; i < sums->changed_count; i++) {
		const struct changed_source *const changed = &sums->changed[i];
		struct listed_change source = { .changed_file = i + 1 };
		struct page_name name = { changed->name, .stem = SPAN("") };

		if (head.changed_file <= i && rest.left > 0)
			cursor_copy_object(&rest, head);
		if (head.changed_file == source.changed_file) {
			name.stem = span_of(cursor_string(&rest));
			source.own_excerpt = cursor_take(&rest, head.excerpt_size);
			source.has_page = true;
			buffer_add(writer->out, cursor_take(&rest, head.page_size));
		}
		memcpy(source.counts.accounts, changed->accounts, sizeof(changed->accounts));
		if (!changed->has_data && changed->accounts[ACCOUNT_UNMEASURED] +
							  changed->accounts[ACCOUNT_EXCLUDED] +
							  changed->accounts[ACCOUNT_COMPILED_OUT] >
						  0)
			add_source(view, source, name);
	}
}

/* Only the baseline has these: they were deleted, or are no longer built. */
static void add_vanished_files(struct changes_view *view, const struct sums *sums)
{
	for (size_t i = 0; i < sums->differences.count; i++) {
		const struct file_difference *const file = &sums->differences.items[i];

		if (!file->has_data)
			add_source(view,
				   (struct listed_change){
					   .counts = { .before.lines = file->before,
						       .vanished_lines = file->lost } },
				   (struct page_name){ span_of(file->name), .stem = SPAN("") });
	}
}

static void add_change_of_rate(struct page *page, struct ratio before, struct ratio now)
{
	if (before.found > 0) {
		page_add_rate(page, KIND_LINES, before);
		page_add(page, " → ");
	}
	if (now.found > 0)
		page_add_rate(page, KIND_LINES, now);
	else
		buffer_add(&page->text,
			   before.found > 0 ? SPAN("deleted, or no data") : SPAN("no data"));
}

static void add_old_name(struct page *page, const struct changed_source *changed)
{
	if (changed->old_name.size == 0 || span_equal(changed->old_name, changed->name))
		return;
	page_add(page, "was ");
	page_add_text(page, changed->old_name);
	page_add(page, " · ");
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
		if (source->changed_file)
			add_old_name(page,
				     &writer->results->sums.changed[source->changed_file - 1]);
		add_change_of_rate(page, source->counts.before.lines, source->now);
		page_add(page, "</small></h3>");
		changes_add_summary(page, &source->counts);
		if (i < MOST_EXCERPTS) {
			writer_read_text(writer, source->excerpt, &page->text);
			buffer_add(&page->text, source->own_excerpt);
		}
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
	add_files_without_data(view, writer);
	add_vanished_files(view, &writer->results->sums);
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
