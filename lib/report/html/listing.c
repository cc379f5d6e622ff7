#include "report/html/listing.h"

#include <inttypes.h>

#include "report/branch_words.h"
#include "report/html/banners.h"
#include "report/html/code.h"
#include "report/html/tests.h"

enum {
	LINES_IN_LIST = 200, /* the stylesheet has their height */
	MOST_BRANCHES = 50,  /* that are described on one line */
	LONGEST_CLAUSE = 300,
	MAP_ROWS = 500,
};

#define NO_LINE UINT64_MAX

struct listing {
	struct page *page;
	const struct source_view *view;
	struct code code;
	uint64_t text_lines;
	uint64_t last_line;
	const struct test_sets *sets; /* may be NULL */
	bool is_excerpt;

	/* The first records that are still to be listed */
	size_t line;
	size_t function;
	size_t blocks[BLOCK_TYPES];
	size_t added; /* among the ranges of added lines */

	char map[MAP_ROWS]; /* the worst class in each part of the listing */
};

/* What one line has. */
struct row {
	uint32_t number;
	const struct line *line; /* may be NULL */
	struct block_list blocks[BLOCK_TYPES];
	struct ratio branches; /* and conditions */
	enum account account;  /* ACCOUNTS unless the line was added */
};

static struct ratio ratio_of_block(const struct branch_block *block)
{
	struct ratio ratio = { 0 };

	for (uint32_t i = 0; i < block->count; i++) {
		ratio.found += !block->branches[i].excluded;
		ratio.hit += !block->branches[i].excluded && block->branches[i].taken > 0;
	}
	return ratio;
}

uint32_t listing_first_miss(const struct source *source)
{
	for (size_t i = 0; i < source->line_count; i++)
		if (source->lines[i].count == 0)
			return source->lines[i].number;
	for (enum block_type type = 0; type < BLOCK_TYPES; type++) {
		for (size_t i = 0; i < source->blocks[type].count; i++) {
			const struct ratio ratio = ratio_of_block(&source->blocks[type].items[i]);

			if (ratio.hit < ratio.found)
				return source->blocks[type].items[i].line;
		}
	}
	return 0;
}

/* The first line after `number` that has a record, or NO_LINE. It steps over earlier records. */
static uint64_t next_record(struct listing *listing, uint64_t number)
{
	const struct source *const source = listing->view->sum;
	uint64_t next = NO_LINE;

	while (listing->line < source->line_count && source->lines[listing->line].number <= number)
		listing->line++;
	if (listing->line < source->line_count)
		next = source->lines[listing->line].number;
	while (listing->function < source->function_count &&
	       source->functions[listing->function].start_line <= number)
		listing->function++;
	if (listing->function < source->function_count)
		next = smaller_of(next, source->functions[listing->function].start_line);
	for (enum block_type type = 0; type < BLOCK_TYPES; type++) {
		const struct block_list *const blocks = &source->blocks[type];
		size_t *const at = &listing->blocks[type];

		while (*at < blocks->count && blocks->items[*at].line <= number)
			++*at;
		if (*at < blocks->count)
			next = smaller_of(next, blocks->items[*at].line);
	}
	return next;
}

/* `number` is what next_record() returned last. */
static void find_records(const struct listing *listing, struct row *row)
{
	const struct source *const source = listing->view->sum;

	if (listing->line < source->line_count &&
	    source->lines[listing->line].number == row->number)
		row->line = &source->lines[listing->line];
	for (enum block_type type = 0; type < BLOCK_TYPES; type++) {
		const struct block_list *const all = &source->blocks[type];

		for (size_t i = listing->blocks[type];
		     i < all->count && all->items[i].line == row->number; i++) {
			const struct ratio ratio = ratio_of_block(&all->items[i]);

			row->blocks[type].items = &all->items[listing->blocks[type]];
			row->blocks[type].count++;
			row->branches.hit += ratio.hit;
			row->branches.found += ratio.found;
		}
	}
}

static enum account account_of(struct listing *listing, uint32_t line)
{
	const struct source_changes *const changes = listing->view->changes;

	for (; changes && listing->added < changes->added.count; listing->added++)
		if (changes->added.items[listing->added].last >= line)
			return changes->added.items[listing->added].first <= line
				       ? changes->added.items[listing->added].account
				       : ACCOUNTS;
	return ACCOUNTS;
}

/* Beside the code: how the line differs from the baseline. */
static void add_difference(const struct listing *listing, const struct row *row)
{
	const struct source_changes *const changes = listing->view->changes;

	if (!changes || !changes->categories[KIND_LINES] || !row->line)
		return;

	const enum category category =
		changes->categories[KIND_LINES][row->line - listing->view->sum->lines];

	if (category == CATEGORY_LBC)
		page_add(listing->page, "<mark>▼ lost coverage</mark>");
	else if (line_set_has(&changes->delta.lists[DELTA_LOST + KIND_BRANCHES], row->number))
		page_add(listing->page, "<mark>▼ a branch lost coverage</mark>");
	else if (category == CATEGORY_GBC)
		page_add(listing->page, "<mark class=g>▲ gained coverage</mark>");
	else if (line_set_has(&changes->delta.lists[DELTA_GAINED + KIND_BRANCHES], row->number))
		page_add(listing->page, "<mark class=g>▲ a branch gained coverage</mark>");
}

static char class_of(const struct listing *listing, const struct row *row)
{
	if (row->line && row->line->count == 0)
		return 'm';
	if (row->branches.hit < row->branches.found)
		return 'p';
	if (row->line || row->branches.found > 0)
		return 'h';
	if (row->account == ACCOUNT_MISSED) /* with the rest of its statement */
		return 'm';
	if (row->account == ACCOUNT_UNMEASURED)
		return 'u';
	return exclusion_of(listing->view->exclusions, row->number) == EXCLUDES_LINE ? 'x' : 0;
}

/* A count that would not fit the margin is shortened, and is in full in a tooltip. */
static void add_count(struct page *page, uint64_t count)
{
	const char *unit = "MGTPE";
	uint64_t shown = count / 1000000;

	page_add(page, " data-n=");
	if (shown < 10) {
		page_add_number(page, count);
		return;
	}
	for (; shown >= 10000; unit++)
		shown /= 1000;
	buffer_printf(&page->text, "%" PRIu64 "%c title=%" PRIu64, shown, *unit, count);
}

static void add_clause(struct page *page, const struct branch *branch, struct span words)
{
	if (branch->excluded)
		page_add(page, "<p class=x>excluded: ");
	else
		buffer_add(&page->text, branch->taken ? SPAN("<p>") : SPAN("<p class=m>"));
	page_add_short_text(page, words, LONGEST_CLAUSE);
	if (branch->taken > 0) {
		page_add(page, " ×");
		page_add_grouped(page, branch->taken);
	}
}

/* A line with too many branches describes only those that were missed. */
static void add_branches(struct listing *listing, const struct row *row)
{
	struct page *const page = listing->page;
	const bool is_crowded = row->branches.found > MOST_BRANCHES;
	uint64_t described = 0;

	page_add(page, "<details><summary>");
	page_add_number(page, row->branches.hit);
	page_add(page, "/");
	page_add_number(page, row->branches.found);
	page_add(page, "</summary>");
	for (enum block_type type = 0; type < BLOCK_TYPES; type++) {
		for (size_t i = 0; i < row->blocks[type].count && described < MOST_BRANCHES; i++) {
			const struct branch_block *const block = &row->blocks[type].items[i];
			const struct span *const words = branch_words(block, listing->view->arena);

			if (described > 0 && !is_crowded)
				page_add(page, "<hr>");
			for (uint32_t k = 0; k < block->count && described < MOST_BRANCHES; k++) {
				if (is_crowded && block->branches[k].taken > 0)
					continue;
				if (k == 0 || !span_equal(words[k], words[k - 1]))
					add_clause(page, &block->branches[k], words[k]);
				described++;
			}
		}
	}
	if (described < row->branches.found) {
		page_add(page, "<p class=x>and ");
		page_add_grouped(page, row->branches.found - described);
		page_add(page, " more");
	}
	page_add(page, "</details>");
}

/* Beside the code: the first missed branch, if the data says more about it than its number. */
static void add_hint(struct listing *listing, const struct row *row)
{
	for (enum block_type type = 0; type < BLOCK_TYPES; type++) {
		for (size_t i = 0; i < row->blocks[type].count; i++) {
			const struct branch_block *const block = &row->blocks[type].items[i];

			for (uint32_t k = 0; k < block->count; k++) {
				const struct branch *const branch = &block->branches[k];

				if (branch->taken > 0 || branch->excluded ||
				    (type == BLOCK_BRANCHES && (branch->target == TARGET_UNKNOWN ||
								branch->target == TARGET_SEVERAL)))
					continue;
				page_add(listing->page, "<small>");
				page_add_short_text(listing->page,
						    branch_words(block, listing->view->arena)[k],
						    LONGEST_CLAUSE);
				page_add(listing->page, "</small>");
				return;
			}
		}
	}
}

static void add_row(struct listing *listing, const struct row *row)
{
	struct page *const page = listing->page;
	const char class = class_of(listing, row);

	buffer_add(&page->text, listing->is_excerpt ? SPAN("<li value=") : SPAN("<li id=L"));
	page_add_number(page, row->number);
	if (class) {
		page_add(page, " class=");
		buffer_add_char(&page->text, class);
	}
	if (row->line && row->line->count > 0)
		add_count(page, row->line->count);
	if (class == 'm' && row->branches.found > 0 && row->branches.hit == 0) {
		page_add(page, " data-b=0/");
		page_add_number(page, row->branches.found);
	}
	page_add(page, ">");
	if (row->account != ACCOUNTS)
		page_add(page, "<ins>+</ins>");
	if (listing->sets && row->line)
		tests_add_button(page, listing->sets,
				 listing->sets->of_line[row->line - listing->view->sum->lines]);
	if (class == 'm') /* real text, for readers without the stylesheet or its colours */
		page_add(page, "<em>✗</em>");
	if (row->number <= listing->text_lines)
		code_add_line(&listing->code, &page->text);
	if (class == 'p')
		add_hint(listing, row);
	add_difference(listing, row);
	page_add(page, "\n");
	if (row->branches.found > 0 && (class != 'm' || row->branches.hit > 0))
		add_branches(listing, row);

	if (class == 'm' || class == 'p') {
		char *const mark =
			&listing->map[(row->number - UINT64_C(1)) * MAP_ROWS / listing->last_line];

		if (*mark != 'm')
			*mark = class;
	}
}

static void add_rows(struct listing *listing)
{
	struct page *const page = listing->page;
	uint64_t record = next_record(listing, 0);
	uint64_t in_list = 0;

	for (uint64_t number = 1; number <= listing->text_lines || record != NO_LINE; number++) {
		if (number > listing->text_lines && number < record) {
			number = record;
			in_list = in_list ? LINES_IN_LIST : 0;
		}
		if (in_list % LINES_IN_LIST == 0) {
			buffer_add(&page->text,
				   in_list ? SPAN("</ol><ol start=") : SPAN("<ol start="));
			page_add_number(page, number);
			buffer_add(&page->text, number + LINES_IN_LIST > listing->text_lines
							? SPAN(" class=short>")
							: SPAN(">"));
		}
		in_list++;

		struct row row = { .number = (uint32_t)number,
				   .account = account_of(listing, (uint32_t)number) };

		if (number == record) {
			find_records(listing, &row);
			record = next_record(listing, number);
		}
		add_row(listing, &row);
	}
	if (in_list > 0)
		page_add(page, "</ol>");
}

/* A strip beside a long listing that shows where the misses are. */
static void add_map(const struct listing *listing)
{
	struct buffer *const out = &listing->page->text;

	buffer_printf(
		out,
		"<svg class=map viewBox=\"-1 0 2 %d\" preserveAspectRatio=none aria-hidden=true>",
		MAP_ROWS);
	for (const char *class = "pm"; *class; class ++) {
		buffer_printf(out, "<path class=%c d=\"M0 0", *class);
		for (size_t first = 0, end; first < MAP_ROWS; first = end) {
			for (end = first + 1;
			     end < MAP_ROWS && listing->map[end] == listing->map[first];)
				end++;
			if (listing->map[first] != *class)
				continue;
			buffer_add(out, SPAN("M0 "));
			buffer_add_decimal(out, first);
			buffer_add_char(out, 'v');
			buffer_add_decimal(out,
					   larger_of(end - first, MAP_ROWS / listing->last_line));
		}
		buffer_add(out, SPAN("\"/>"));
	}
	buffer_add(out, SPAN("</svg>"));
}

static struct listing begin_listing(struct page *page, const struct source_view *view,
				    struct source_text *text)
{
	return (struct listing){
		.page = page,
		.view = view,
		.code = code_start(text->bytes, banners_take_for_c(view)),
		.text_lines = text_line_count(text),
		.last_line = larger_of(text_line_count(text), source_last_line(view->sum)),
	};
}

void listing_add(struct page *page, const struct source_view *view, struct source_text *text,
		 const struct test_sets *sets)
{
	struct listing listing = begin_listing(page, view, text);

	listing.sets = sets->count > 1 ? sets : NULL;
	buffer_reserve(&page->text, text->bytes.size * 2);
	buffer_add(&page->text,
		   listing.sets ? SPAN("<div class=\"code tested\">") : SPAN("<div class=code>"));
	add_rows(&listing);
	page_add(page, "</div>");
	tests_add_sets(page, sets);
	if (listing.text_lines > 60)
		add_map(&listing);
}

void listing_add_excerpt(struct page *page, const struct source_view *view,
			 struct source_text *text, const line_set *lines)
{
	struct listing listing = begin_listing(page, view, text);
	struct buffer skipped = { 0 };
	uint64_t number = 1;

	listing.is_excerpt = true;
	page_add(page, "<div class=code>");
	for (size_t i = 0; i < lines->count && lines->items[i].first <= listing.text_lines; i++) {
		for (; number < lines->items[i].first; number++, skipped.size = 0)
			code_add_line(&listing.code, &skipped);
		page_add(page, "<ol class=short>");
		for (; number <= smaller_of(lines->items[i].last, listing.text_lines); number++) {
			struct row row = { .number = (uint32_t)number,
					   .account = account_of(&listing, (uint32_t)number) };

			if (next_record(&listing, number - 1) == number)
				find_records(&listing, &row);
			add_row(&listing, &row);
		}
		page_add(page, "</ol>");
	}
	page_add(page, "</div>");
	buffer_free(&skipped);
}
