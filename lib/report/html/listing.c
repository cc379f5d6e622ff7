#include "report/html/listing.h"

#include <inttypes.h>

#include "base/buffer.h"
#include "base/escape.h"
#include "base/lines.h"
#include "cxx/lexer.h"
#include "report/html/tests.h"
#include "report/words.h"

/* The text of a source as HTML, one line after another, highlighted if it is C or C++. */

struct code {
	struct lines lines;
	struct lexer lexer;
	struct span marked;   /* the next token that is highlighted; it may have begun already */
	char tag;             /* its element, or 0 if there are no more */
	span_list underlined; /* whole tokens, in order */
	size_t next_underlined;
};

/* The stylesheet colours these. They are short, because a report has millions of them. */
enum { TAG_KEYWORD = 'b', TAG_COMMENT = 'i', TAG_LITERAL = 'a', TAG_DIRECTIVE = 'u' };

static char tag_of(const struct token *token)
{
	switch ((enum token_kind)token->kind) {
	case TOKEN_WORD:
		return token_is_keyword(token) ? TAG_KEYWORD : 0;
	case TOKEN_NUMBER:
	case TOKEN_STRING:
	case TOKEN_CHARACTER:
		return TAG_LITERAL;
	case TOKEN_COMMENT:
		return TAG_COMMENT;
	case TOKEN_DIRECTIVE:
		return TAG_DIRECTIVE;
	case TOKEN_PUNCTUATOR:
		break;
	}
	return 0;
}

static void find_marked(struct code *code)
{
	struct token token = { 0 };

	code->tag = 0;
	while (!code->tag && lexer_next_notable(&code->lexer, &token))
		code->tag = tag_of(&token);
	code->marked = token.text;
}

static struct code code_start(struct span text, bool is_c)
{
	struct code code = { .lexer = lexer_start(text) };

	span_skip(&text, BYTE_ORDER_MARK);
	code.lines = lines_of(text);
	if (is_c)
		find_marked(&code);
	return code;
}

/* Takes the first `size` bytes off *line, and appends them as text. */
static void add_text(const struct code *code, struct span *line, size_t size, struct buffer *out)
{
	const struct span text = span_first(*line, size);

	*line = span_after(*line, text.size);
	escape_for_listing(text, code->lexer.end, out);
}

/* Appends a part of a line. Every element is closed at its end. */
static void code_add_part(struct code *code, struct span line, struct buffer *out)
{
	while (code->tag && line.size > 0 && code->marked.data < line.data + line.size) {
		const char *const end = code->marked.data + code->marked.size;
		const char open[] = { '<', code->tag, '>' };
		const char close[] = { '<', '/', code->tag, '>' };

		if (code->marked.data > line.data)
			add_text(code, &line, (size_t)(code->marked.data - line.data), out);
		if (end > line.data) {
			buffer_add_object(out, open);
			add_text(code, &line, (size_t)(end - line.data), out);
			buffer_add_object(out, close);
		}
		if (end <= line.data)
			find_marked(code);
	}
	add_text(code, &line, line.size, out);
}

/* Appends the next line, without its ending, and cut off after about `most` bytes. */
static void code_add_line(struct code *code, size_t most, struct buffer *out)
{
	struct span line = SPAN("");

	lines_next(&code->lines, &line);
	if (line.size > most) {
		while (most > 0 && (line.data[most] & 0xc0) == 0x80)
			most--;
		code_add_part(code, span_first(line, most), out);
		buffer_add(out, SPAN("…"));
		return;
	}
	for (; code->next_underlined < code->underlined.count; code->next_underlined++) {
		const struct span whole = code->underlined.items[code->next_underlined];
		const char *const end = whole.data + whole.size;

		if (whole.data >= line.data + line.size)
			break;
		if (end <= line.data)
			continue;

		const size_t before = whole.data > line.data
					      ? (size_t)(whole.data - line.data)
					      : (size_t)(span_trim(line).data - line.data);
		const struct span part = span_after(span_first(line, (size_t)(end - line.data)),
						    smaller_of(before, (size_t)(end - line.data)));

		code_add_part(code, span_first(line, (size_t)(part.data - line.data)), out);
		buffer_add(out, SPAN("<span class=w>"));
		code_add_part(code, part, out);
		buffer_add(out, SPAN("</span>"));
		line = span_after(line, (size_t)(part.data + part.size - line.data));
		if (end > line.data)
			break;
	}
	code_add_part(code, line, out);
}

enum {
	LINES_IN_LIST = 200, /* the stylesheet has their height */
	MOST_BRANCHES = 50,  /* that are described on one line */
	LONGEST_CLAUSE = 300,
	MAP_ROWS = 500,
};

#define NO_LINE UINT64_MAX

struct listing {
	struct page *page;
	struct analysis *analysis;
	struct code code;
	uint64_t text_lines;
	uint64_t last_line;
	const struct test_sets *sets; /* may be NULL */
	struct buffer words;
	bool is_excerpt;

	struct source_text *text;
	struct source_text *original; /* which the findings point into; may be NULL */
	finding_list findings;
	size_t hint; /* the first of the line at hand */
	size_t hints_end;
	struct line_walk walk;
	uint32_t first_miss;
	char map[MAP_ROWS]; /* the worst class in each part of the listing */
};

/* The first line after `number` that has a record, or NO_LINE. */
static uint64_t next_record(const struct source *source, uint64_t number)
{
	const size_t line = source_find_line(source, number + 1);
	const size_t function = source_find_function(source, number + 1);
	uint64_t next = line < source->line_count ? source->lines[line].number : NO_LINE;

	if (function < source->function_count)
		next = smaller_of(next, source->functions[function].start_line);
	for (const struct block_list *blocks = source->blocks;
	     blocks < source->blocks + BLOCK_TYPES; blocks++) {
		const size_t block = block_list_find(blocks, number + 1);

		if (block < blocks->count)
			next = smaller_of(next, blocks->items[block].line);
	}
	return next;
}

/* Beside the code: how the line differs from the baseline. */
static void add_difference(struct page *page, enum change_list difference)
{
	buffer_add(&page->text,
		   difference < GAINED_LINES ? SPAN("<mark>▼ ") : SPAN("<mark class=g>▲ "));
	buffer_add(&page->text, span_of(change_list_words[difference].mark));
	page_add(page, "</mark>");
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

static void add_words(struct listing *listing, const struct branch_identity *identity,
		      bool was_taken)
{
	listing->words.size = 0;
	describe_branch(identity, was_taken, &listing->words);
	page_add_short_text(listing->page, buffer_span(&listing->words), LONGEST_CLAUSE);
}

static bool are_alike(const struct branch_block *block, const struct branch_identity *identities,
		      uint32_t a, uint32_t b)
{
	return !block->branches[a].taken == !block->branches[b].taken &&
	       block->branches[a].excluded == block->branches[b].excluded &&
	       branch_identity_equal(&identities[a], &identities[b]);
}

/* Branches that are described alike, such as the ways out of a macro, have one clause. */
static void add_clause(struct listing *listing, const struct branch_block *block,
		       const struct branch_identity *identities, uint32_t index)
{
	struct page *const page = listing->page;
	const struct branch_identity *const identity = &identities[index];
	struct branch sum = block->branches[index];

	for (uint32_t k = 0; k < block->count; k++) {
		if (k == index || !are_alike(block, identities, k, index))
			continue;
		if (k < index)
			return;
		if (block->type == BLOCK_BRANCHES)
			sum.taken = add_saturating(sum.taken, block->branches[k].taken);
	}
	if (sum.excluded)
		page_add(page, "<p class=x>excluded: ");
	else
		buffer_add(&page->text, sum.taken ? SPAN("<p>") : SPAN("<p class=m>"));
	add_words(listing, identity, sum.taken > 0);
	if (sum.taken > 0) {
		page_add(page, " ×");
		page_add_grouped(page, sum.taken);
	}
}

/* A line with too many branches describes only those that were missed. */
static void add_branches(struct listing *listing, const struct line_state *row)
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
			const struct branch_identity *const identities =
				branches_identify(listing->analysis, block);

			if (described > 0 && !is_crowded)
				page_add(page, "<hr>");
			for (uint32_t k = 0; k < block->count && described < MOST_BRANCHES; k++) {
				if (is_crowded && block->branches[k].taken > 0)
					continue;
				add_clause(listing, block, identities, k);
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

/* The place of a part of one line in the text that is shown, which is in UTF-8 where the source is
 * not. It is empty unless the line is the same up to there. */
static struct span convert_place(const struct listing *listing, uint32_t line, struct span part)
{
	const struct span before = text_line(listing->original, line);
	const struct span shown = text_line(listing->text, line);
	const size_t column = (size_t)(part.data - before.data);

	return column + part.size <= before.size &&
			       span_starts_with(shown, span_first(before, column + part.size))
		       ? (struct span){ shown.data + column, part.size }
		       : SPAN("");
}

/* Sets the findings of the line, and has the code underline those that are about a part of it. */
static void find_hints(struct listing *listing, uint32_t line)
{
	const finding_list *const all = &listing->findings;
	struct code *const code = &listing->code;

	while (listing->hint < all->count && all->items[listing->hint].lines.first < line)
		listing->hint++;
	for (listing->hints_end = listing->hint;
	     listing->hints_end < all->count && all->items[listing->hints_end].lines.first == line;
	     listing->hints_end++) {
		const struct finding *const finding = &all->items[listing->hints_end];
		const struct span *const latest =
			code->underlined.count ? &code->underlined.items[code->underlined.count - 1]
					       : NULL;
		struct span text = finding->text;

		if (text.size == 0 || finding->branch->choice->kind == CHOICE_INSIDE)
			continue;
		if (listing->original->bytes.data != listing->text->bytes.data)
			text = convert_place(listing, line, text);
		if (text.size > 0 && (!latest || latest->data + latest->size <= text.data))
			*vector_push(&code->underlined) = text;
	}
}

static void add_hints(struct listing *listing)
{
	enum { MOST_HINTS = 3 };

	for (size_t i = listing->hint;
	     i < smaller_of(listing->hints_end, listing->hint + MOST_HINTS); i++) {
		listing->words.size = 0;
		describe_finding(&listing->findings.items[i], &listing->words);
		page_add(listing->page, "<small>");
		page_add_short_text(listing->page, buffer_span(&listing->words), LONGEST_CLAUSE);
		page_add(listing->page, "</small>");
	}
}

static const char classes[] = {
	[LINE_HIT] = 'h',      [LINE_PARTLY_HIT] = 'p', [LINE_MISSED] = 'm',
	[LINE_EXCLUDED] = 'x', [LINE_UNMEASURED] = 'u', [LINE_UNUSED] = 'n'
};

static void add_row(struct listing *listing, const struct line_state *row)
{
	struct page *const page = listing->page;

	find_hints(listing, row->number);

	const bool has_uncalled =
		listing->hint < listing->hints_end &&
		listing->findings.items[listing->hint].kind == FINDING_NEVER_CALLED;
	const char class =
		classes[has_uncalled && row->class != LINE_MISSED ? LINE_PARTLY_HIT : row->class];

	buffer_add(&page->text, listing->is_excerpt ? SPAN("<li value=") : SPAN("<li id=L"));
	page_add_number(page, row->number);
	if (class) {
		page_add(page, " class=");
		buffer_add_char(&page->text, class);
	}
	if (row->record && row->record->count > 0)
		add_count(page, row->record->count);
	if (class == 'm' && row->branches.found > 0 && row->branches.hit == 0) {
		page_add(page, " data-b=0/");
		page_add_number(page, row->branches.found);
	}
	page_add(page, ">");
	if (row->account != ACCOUNTS)
		page_add(page, "<ins>+</ins>");
	if (listing->sets && row->record)
		tests_add_button(
			page, listing->sets,
			listing->sets->of_line[row->record - listing->analysis->sum.lines]);
	if (class == 'm') /* real text, for readers without the stylesheet or its colours */
		page_add(page, "<em>✗</em>");
	if (row->number <= listing->text_lines)
		code_add_line(&listing->code, listing->is_excerpt ? LONGEST_CLAUSE : SIZE_MAX,
			      &page->text);
	add_hints(listing);
	if (row->difference != CHANGE_LISTS)
		add_difference(page, row->difference);
	page_add(page, "\n");
	if (row->branches.found > 0 && (class != 'm' || row->branches.hit > 0))
		add_branches(listing, row);

	if (!listing->first_miss && (class == 'm' || class == 'p'))
		listing->first_miss = row->number;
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

	uint64_t in_list = 0;

	for (uint64_t number = 1; number <= listing->last_line; number++) {
		const uint64_t record = number > listing->text_lines
						? next_record(&listing->analysis->sum, number - 1)
						: number;

		if (number < record) {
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

		const struct line_state row = line_walk_to(&listing->walk, (uint32_t)number);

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

static struct listing begin_listing(struct page *page, struct analysis *analysis,
				    struct source_text *text)
{
	finding_list findings = { 0 };

	if (text->bytes.size > 0)
		findings_for_listing(analysis, &findings);
	return (struct listing){
		.text = text,
		.original = source_file_text(&analysis->file),
		.findings = findings,
		.page = page,
		.analysis = analysis,
		.walk.analysis = analysis,
		.code = code_start(text->bytes, analysis->file.language.may_be_c),
		.text_lines = text_line_count(text),
		.last_line = larger_of(text_line_count(text), source_last_line(&analysis->sum)),
	};
}

static void end_listing(struct listing *listing)
{
	buffer_free(&listing->words);
	vector_free(&listing->findings);
	vector_free(&listing->code.underlined);
}

uint32_t listing_add(struct page *page, struct analysis *analysis, struct source_text *text,
		     const struct test_sets *sets)
{
	struct listing listing = begin_listing(page, analysis, text);

	listing.sets = sets->count > 1 ? sets : NULL;
	buffer_reserve(&page->text, text->bytes.size * 2);
	buffer_add(&page->text,
		   listing.sets ? SPAN("<div class=\"code tested\">") : SPAN("<div class=code>"));
	add_rows(&listing);
	page_add(page, "</div>");
	tests_add_sets(page, sets);
	if (listing.text_lines > 60)
		add_map(&listing);
	end_listing(&listing);
	return listing.first_miss;
}

void listing_add_excerpt(struct page *page, struct analysis *analysis, struct source_text *text,
			 const line_set *lines)
{
	struct listing listing = begin_listing(page, analysis, text);
	struct buffer skipped = { 0 };
	uint64_t number = 1;

	listing.is_excerpt = true;
	page_add(page, "<div class=code>");
	for (size_t i = 0; i < lines->count && lines->items[i].first <= listing.text_lines; i++) {
		for (; number < lines->items[i].first; number++, skipped.size = 0)
			code_add_line(&listing.code, 0, &skipped);
		page_add(page, "<ol class=short>");
		for (; number <= smaller_of(lines->items[i].last, listing.text_lines); number++) {
			const struct line_state row = line_walk_to(&listing.walk, (uint32_t)number);

			add_row(&listing, &row);
		}
		page_add(page, "</ol>");
	}
	page_add(page, "</div>");
	buffer_free(&skipped);
	end_listing(&listing);
}
