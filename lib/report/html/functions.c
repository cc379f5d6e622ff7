#include "report/html/functions.h"

#include "cxx/demangle.h"

enum { LONGEST_NAME = 600, LONGEST_SHORT_NAME = 120 };

struct function_list functions_fold(const struct source *source, struct arena *arena)
{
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
		struct folded_function folded = {
			.instances = &source->functions[first],
			.instance_count = end - first,
			.lines = { hits_before[to] - hits_before[from], to - from },
			.first_miss = next_miss[from],
		};

		for (size_t i = first; i < end; i++)
			folded.calls = add_saturating(folded.calls, source->functions[i].count);
		list.items[list.count++] = folded;
	}
	return list;
}

/* Without parameters or template arguments. */
static struct span short_name_of(const struct folded_function *function, struct arena *arena)
{
	struct span name = function->instances->name;
	struct buffer stem = { 0 };

	demangle_stem(name, arena, &stem);
	if (stem.size > 0)
		name = arena_copy(arena, buffer_span(&stem));
	buffer_free(&stem);
	return name;
}

static void add_instances(struct page *page, const struct folded_function *function,
			  struct arena *arena)
{
	uint64_t called = 0;

	for (size_t i = 0; i < function->instance_count; i++)
		called += function->instances[i].count > 0;
	page_add(page, "<details><summary>");
	page_add_short_text(page, short_name_of(function, arena), LONGEST_NAME);
	page_add(page, " <small>");
	page_add_grouped(page, called);
	page_add(page, " of ");
	page_add_counted(page, function->instance_count, "instance");
	page_add(page, " called</small></summary>");
	for (size_t i = 0; i < function->instance_count; i++) {
		const struct function *const instance = &function->instances[i];

		buffer_add(&page->text, instance->count ? SPAN("<p><b>") : SPAN("<p class=m><b>"));
		page_add_grouped(page, instance->count);
		page_add(page, "</b> ");
		page_add_short_text(page, demangle_for_people(instance->name, arena), LONGEST_NAME);
	}
	page_add(page, "</details>");
}

void functions_add_table(struct page *page, struct function_list functions, struct arena *arena)
{
	uint64_t uncalled = 0;

	if (functions.count == 0)
		return;
	for (size_t i = 0; i < functions.count; i++)
		uncalled += functions.items[i].calls == 0;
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
			   function->calls ? SPAN("<tr><td>") : SPAN("<tr class=m><td>"));
		if (function->instance_count > 1)
			add_instances(page, function, arena);
		else
			page_add_short_text(page,
					    demangle_for_people(function->instances->name, arena),
					    LONGEST_NAME);
		page_add(page, "<td><a href=#L");
		page_add_number(page, function->instances->start_line);
		page_add(page, ">");
		page_add_number(page, function->instances->start_line);
		page_add(page, "</a><td>");
		page_add_grouped(page, function->calls);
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

	return order ? order : compare_numbers(a->instances->start_line, b->instances->start_line);
}

void functions_note_most_missed(struct function_list functions, struct arena *arena,
				struct buffer *note)
{
	struct folded_function *const sorted =
		arena_array(arena, struct folded_function, functions.count);
	size_t count = 0;

	for (size_t i = 0; i < functions.count; i++)
		if (functions.items[i].lines.hit < functions.items[i].lines.found)
			sorted[count++] = functions.items[i];
	sort_array(sorted, count, sizeof(*sorted), most_missed_first);
	for (size_t i = 0; i < smaller_of(count, MOST_MISSED); i++) {
		const struct ratio lines = sorted[i].lines;
		const struct missed_function missed = { lines.found - lines.hit, lines.found,
							sorted[i].first_miss, sorted[i].calls > 0 };
		struct span name = span_first(short_name_of(&sorted[i], arena), LONGEST_SHORT_NAME);

		buffer_add_object(note, missed);
		buffer_add(note, span_cut(&name, '\0'));
		buffer_add_char(note, '\0');
	}
}
