#include "report/html/banners.h"

#include <iconv.h>
#include <inttypes.h>

#include "report/words.h"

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

static void add_banner_for_edit(struct page *page, struct analysis *analysis)
{
	const struct fit *const fit = analysis_fit(analysis);

	page_add(
		page,
		"<p class=banner>The source has changed since it was compiled, so this data is stale and only its counts are shown; " STALE_ADVICE
		". ");
	if (fit->line > 0)
		buffer_printf(&page->text, "Line %" PRIu32, fit->line);
	else
		page_add(page, "Cause");
	page_add(page, ": ");
	page_add_text(page, span_of(fit_cause(fit, analysis->arena)));
	page_add(page, ".</p>\n");
}

struct source_text banners_add(struct page *page, struct analysis *analysis)
{
	const char *const charset = options_of(page->report)->charset;
	const struct source_text nothing = { .bytes = SPAN(""), .arena = analysis->arena };
	struct source_text *const found = analysis_text(analysis);

	if (!found && !analysis->file.failure && !analysis_may_be_shown(analysis)) {
		add_banner(page, "Only the counts are shown: ", NOT_SHOWN);
		return nothing;
	}
	if (!found && !analysis->file.failure) {
		add_banner_for_edit(page, analysis);
		return nothing;
	}
	if (!found) {
		add_banner(page, "Only the counts are shown. The source cannot be read: ",
			   analysis->file.failure);
		return nothing;
	}

	struct source_text text = { .bytes = found->bytes, .arena = analysis->arena };
	const bool is_converted = charset && convert(&text.bytes, charset, analysis->arena);

	if (span_find_rare(text.bytes, SPAN("\0"), 0)) {
		add_banner(page, "Only the counts are shown. The source is binary, or in UTF-16.",
			   "");
		return nothing;
	}
	if (is_converted)
		return text;
	if (!is_ascii(text.bytes) && !convert(&text.bytes, "UTF-8", analysis->arena))
		add_banner(page,
			   "The source is not UTF-8. Some bytes are spelled out, as in \\xe9.",
			   " --charset says how to read them.");
	return *found;
}

bool charset_is_known(const char *charset)
{
	struct arena arena = { 0 };
	const bool is_known = convert(&(struct span){ "", 0 }, charset, &arena);

	arena_free(&arena);
	return is_known;
}
