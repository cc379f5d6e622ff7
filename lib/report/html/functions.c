#include "report/html/functions.h"

#include "base/cursor.h"
#include "base/path.h"
#include "cxx/demangle.h"

enum { LONGEST_NAME = 600, LONGEST_SHORT_NAME = 120 };

struct function_list functions_fold(const struct analysis *analysis)
{
	const struct source instances = analysis_instances(analysis);
	const struct source *const source = &instances;
	struct arena *const arena = analysis->arena;
	struct function_list list = {
		arena_array(arena, struct folded_function, source->function_count), 0
	};

	/* Bodies can nest, so their lines are counted through these. */
	uint32_t *const hits_before = arena_array(arena, uint32_t, source->line_count + 1);
	uint32_t *const next_miss = arena_array(arena, uint32_t, source->line_count + 1);

	hits_before[0] = next_miss[source->line_count] = 0;
	for (size_t i = 0; i < source->line_count; i++)
		hits_before[i + 1] = hits_before[i] + (source->lines[i].count > 0);
	for (size_t i = source->line_count; i-- > 0;)
		next_miss[i] = source->lines[i].count ? next_miss[i + 1] : source->lines[i].number;

	for (size_t first = 0, end; first < source->function_count; first = end) {
		end = source_end_of_aliases(source, first);

		const size_t from = source_find_line(source, source->functions[first].start_line);
		const size_t to = source_find_line(source, source_end_of_body(source, first, end));
		const struct family_list families =
			analysis_instance_families(analysis, first, end);
		struct folded_function folded = {
			.line = source->functions[first].start_line,
			.lines = { hits_before[to] - hits_before[from], to - from },
			.first_miss = next_miss[from],
		};

		for (size_t i = 0; i < families.count; i++)
			folded.body_calls =
				add_saturating(folded.body_calls, families.items[i].calls);
		for (size_t i = 0; i < families.count; i++) {
			folded.family = families.items[i];
			list.items[list.count++] = folded;
		}
	}
	return list;
}

static void add_instances(struct page *page, const struct folded_function *function,
			  struct analysis *analysis)
{
	uint64_t called = 0;

	for (const struct family_member *member = function->family.first; member;
	     member = member->next)
		called += member->function->count > 0;
	page_add(page, "<details><summary>");
	page_add_short_text(page, analysis_short_name_of(analysis, &function->family),
			    LONGEST_NAME);
	page_add(page, " <small>");
	page_add_grouped(page, called);
	page_add(page, " of ");
	page_add_counted(page, function->family.size, "instance");
	page_add(page, " called</small></summary>");
	for (const struct family_member *member = function->family.first; member;
	     member = member->next) {
		const struct function *const instance = member->function;

		buffer_add(&page->text, instance->count ? SPAN("<p><b>") : SPAN("<p class=m><b>"));
		page_add_grouped(page, instance->count);
		page_add(page, "</b> ");
		page_add_short_text(page, demangle_for_people(instance->name, analysis->arena),
				    LONGEST_NAME);
	}
	page_add(page, "</details>");
}

void functions_add_table(struct page *page, struct function_list functions,
			 struct analysis *analysis)
{
	uint64_t uncalled = 0;

	if (functions.count == 0)
		return;
	for (size_t i = 0; i < functions.count; i++)
		uncalled += functions.items[i].family.calls == 0;
	page_add(page, "<details class=functions><summary>");
	page_add_counted(page, functions.count, "function");
	if (uncalled > 0) {
		page_add(page, ", ");
		page_add_grouped(page, uncalled);
		page_add(page, " never called");
	}
	page_add(page, "</summary><table><thead><tr><th>Function<th>Line<th>Calls<th>Missed lines"
		       "<tbody>\n");
	for (size_t i = 0; i < functions.count; i++) {
		const struct folded_function *const function = &functions.items[i];

		buffer_add(&page->text,
			   function->family.calls ? SPAN("<tr><td>") : SPAN("<tr class=m><td>"));
		if (function->family.size > 1)
			add_instances(page, function, analysis);
		else
			page_add_short_text(page, analysis_name_of(analysis, &function->family),
					    LONGEST_NAME);
		page_add(page, "<td><a href=#L");
		page_add_number(page, function->line);
		page_add(page, ">");
		page_add_number(page, function->line);
		page_add(page, "</a><td>");
		page_add_grouped(page, function->family.calls);
		page_add(page, "<td>");
		page_add_grouped(page, function->lines.found - function->lines.hit);
		page_add(page, "\n");
	}
	page_add(page, "</table></details>\n");
}

static int most_missed_first(const void *left, const void *right)
{
	const struct folded_function *const a = left;
	const struct folded_function *const b = right;
	const int order =
		compare_numbers(b->lines.found - b->lines.hit, a->lines.found - a->lines.hit);

	return order ? order : compare_numbers(a->line, b->line);
}

void functions_note_most_missed(struct function_list functions, struct analysis *analysis,
				struct buffer *note)
{
	struct folded_function *const sorted =
		arena_array(analysis->arena, struct folded_function, functions.count);
	size_t count = 0;

	for (size_t i = 0; i < functions.count; i++)
		if (ratio_missed(functions.items[i].lines) > 0 &&
		    (i == 0 || functions.items[i].line != functions.items[i - 1].line))
			sorted[count++] = functions.items[i];
	sort_array(sorted, count, sizeof(*sorted), most_missed_first);
	for (size_t i = 0; i < smaller_of(count, MOST_MISSED); i++) {
		const struct ratio lines = sorted[i].lines;
		const struct missed_function missed = { lines.found - lines.hit, lines.found,
							sorted[i].first_miss,
							sorted[i].body_calls > 0 };
		struct span name = span_first(analysis_short_name_of(analysis, &sorted[i].family),
					      LONGEST_SHORT_NAME);

		buffer_add_object(note, missed);
		buffer_add(note, span_cut(&name, '\0'));
		buffer_add_char(note, '\0');
	}
}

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
