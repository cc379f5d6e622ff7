#include "report/html/banners.h"

#include <iconv.h>

#include "base/path.h"
#include "filter/edits.h"
#include "filter/revisions.h"

/* The headers of the C++ library have no extension. */
bool banners_take_for_c(const struct source_view *view)
{
	return filters_language(view->exclusions->filters, view->path) == LANGUAGE_C ||
	       path_extension(view->path).size == 0;
}

/* Replaces *text with its UTF-8. Returns false if it is not in that character set. */
static bool convert(struct span *text, const char *charset, struct arena *arena)
{
	iconv_t converter = iconv_open("UTF-8", charset);

	if ((intptr_t)converter == -1)
		return false;

	size_t room = text->size * 3;
	size_t left = text->size;
	char *const start = arena_alloc(arena, room);
	char *from = (char *)text->data;
	char *to = start;
	const bool ok = iconv(converter, &from, &left, &to, &room) != (size_t)-1;

	if (ok)
		*text = (struct span){ start, (size_t)(to - start) };
	iconv_close(converter);
	return ok;
}

/* Written for the compiler to vectorize. */
static bool is_ascii(struct span text)
{
	enum { STRIDE = 64 };
	unsigned char bits = 0;

	for (; text.size >= STRIDE; text = span_after(text, STRIDE))
		for (size_t i = 0; i < STRIDE; i++)
			bits |= (unsigned char)text.data[i];
	for (size_t i = 0; i < text.size; i++)
		bits |= (unsigned char)text.data[i];
	return bits < 0x80;
}

static void add_banner(struct page *page, const char *text, const char *detail)
{
	page_add(page, "<p class=banner>");
	buffer_add(&page->text, span_of(text));
	page_add_text(page, span_of(detail));
	page_add(page, "</p>\n");
}

/* The newest problem, if it says that this source was edited; or else NULL. */
static const struct problem *edit_among_problems(const struct source_view *view)
{
	const char *const file = source_file_location(view->file);

	for (size_t i = view->problems->count; i-- > 0;) {
		const struct problem *const problem = &view->problems->items[i];

		if (strcmp(problem->file, file) != 0 && strcmp(problem->file, view->path.data) != 0)
			break;
		if (problem->kind == PROBLEM_EDITED)
			return problem;
	}
	return NULL;
}

/* Adds a problem at the first sign that `text` is not what was compiled. */
static void look_for_edit(const struct source_view *view, struct source_text *text)
{
	const char *const file = source_file_location(view->file);
	const uint32_t mismatch = revisions_first_mismatch(view->sum, text);
	const uint32_t last = source_last_line(view->sum);

	if (mismatch > 0)
		problems_add(view->problems, PROBLEM_EDITED, file, mismatch,
			     "this line does not have the checksum that was recorded");
	else if (last > text_line_count(text) && !edits_renumbers_lines(text))
		problems_add(view->problems, PROBLEM_EDITED, file, last,
			     "there are counts for this line, past the end of the text");
	else if (filters_language(view->exclusions->filters, view->path) == LANGUAGE_C)
		edits_check_starts(view->sum, text, source_file_location(view->file),
				   view->problems);
}

static void add_banner_for_edit(struct page *page, const struct source_view *view,
				struct source_text *text)
{
	if (!edit_among_problems(view))
		look_for_edit(view, text);

	const struct problem *const edit = edit_among_problems(view);

	if (!edit)
		return;
	page_add(page, "<p class=banner>The source has changed since it was compiled, so counts "
		       "may be beside the wrong lines. Line ");
	page_add_number(page, edit->line);
	page_add(page, ": ");
	page_add_text(page, span_of(edit->text));
	page_add(page, ".</p>\n");
}

struct source_text banners_add(struct page *page, const struct source_view *view)
{
	const char *const charset = page->report->context->html->charset;
	const struct source_text nothing = { .bytes = SPAN(""), .arena = view->arena };
	struct source_text *const found = source_file_text(view->file);

	if (!found) {
		problems_add(view->problems, PROBLEM_NO_SOURCE, source_file_location(view->file), 0,
			     "%s", view->file->failure);
		add_banner(page, "Only the counts are shown. The source cannot be read: ",
			   view->file->failure);
		return nothing;
	}

	struct source_text text = { .bytes = found->bytes, .arena = view->arena };
	const bool is_converted = charset && convert(&text.bytes, charset, view->arena);

	if (span_find_rare(text.bytes, SPAN("\0"), 0)) {
		add_banner(page, "Only the counts are shown. The source is binary, or in UTF-16.",
			   "");
		return nothing;
	}
	add_banner_for_edit(page, view, found);
	if (is_converted)
		return text;
	if (!is_ascii(text.bytes) && !convert(&text.bytes, "UTF-8", view->arena))
		add_banner(page,
			   "The source is not UTF-8. Some bytes are spelled out, as in \\xe9.", "");
	return *found;
}
