#include "report/html/page.h"

#define ZLIB_CONST
#include <zlib.h>

#include "base/base64.h"
#include "base/escape.h"
#include "base/file.h"
#include "report/html/assets.h" /* made by the build: page_css, page_html and page_js */

#define ASSET(array) ((struct span){ (const char *)(array), sizeof(array) })
#define STYLESHEET "covfold.css"
#define SCRIPT "covfold.js"
#define PATHS_SCRIPT "covfold.paths.js" /* the script loads it by this name */

enum { GZIP_WINDOW = MAX_WBITS + 16 };

static bool is_one_file(const struct report *report)
{
	return !report->output->is_directory;
}

void page_add_text(struct page *page, struct span text)
{
	escape_for_xml(text, &page->text);
}

void page_add_short_text(struct page *page, struct span text, size_t limit)
{
	while (limit > 0 && limit < text.size && (text.data[limit] & 0xc0) == 0x80)
		limit--;
	page_add_text(page, span_first(text, limit));
	if (limit < text.size)
		page_add(page, "…");
}

void page_add_grouped(struct page *page, uint64_t number)
{
	char digits[LONGEST_DECIMAL];
	const char *const end = put_decimal(digits, number);

	for (const char *at = digits; at < end; at++) {
		if (at > digits && (end - at) % 3 == 0)
			page_add(page, ",");
		buffer_add_char(&page->text, *at);
	}
}

void page_add_counted(struct page *page, uint64_t number, const char *noun)
{
	page_add_grouped(page, number);
	page_add(page, " ");
	buffer_add(&page->text, span_of(noun));
	buffer_add(&page->text, span_of(plural(number)));
}

/* Appends the way from this page to `path`. In one file, that is a fragment with the whole path. */
static void add_way_to(struct page *page, struct span path)
{
	const struct span here = buffer_span(&page->name);
	size_t shared = 0;

	if (is_one_file(page->report)) {
		page_add(page, "#");
	} else {
		for (size_t i = 0; i < here.size && i < path.size && here.data[i] == path.data[i];)
			if (here.data[i++] == '/')
				shared = i;
		for (size_t i = shared; i < here.size; i++)
			if (here.data[i] == '/')
				page_add(page, "../");
	}
	escape_for_url(span_after(path, shared), &page->text);
}

/* A component's directories lie below one that is named like its page. */
static void add_stem(const struct page_name *component, struct span stem, struct buffer *out)
{
	if (component)
		buffer_printf(out, "%s" COMPONENT_PAGE "/", component->stem.data);
	buffer_add(out, stem);
}

void page_link_directory(struct page *page, const struct page_name *component, struct span stem)
{
	struct buffer whole = { 0 };

	add_stem(component, stem, &whole);
	page_link(page, buffer_span(&whole), DIRECTORY_PAGE, 0);
	buffer_free(&whole);
}

void page_link(struct page *page, struct span stem, const char *kind, uint32_t line)
{
	page_add(page, "<a href=\"");
	add_way_to(page, stem);
	buffer_add(&page->text, span_of(kind));
	page_add(page, ".");
	escape_for_url(span_of(site_extension(page->report)), &page->text);
	if (line > 0) {
		buffer_add(&page->text, is_one_file(page->report) ? SPAN(":L") : SPAN("#L"));
		page_add_number(page, line);
	}
	page_add(page, "\">");
}

static struct span title_of(const struct report *report)
{
	const char *const title = options_of(report)->title;

	return title && *title ? span_of(title) : SPAN("Coverage");
}

/* Appends the template up to its next gap, which is a `$`. */
static void add_template(struct page *page, struct span *rest)
{
	buffer_add(&page->text, span_cut(rest, '$'));
}

/* `style` is the text of the stylesheet, if the report is one file. */
static void add_head(struct page *page, struct span subject, struct span style)
{
	struct span template = ASSET(page_html);

	add_template(page, &template);
	if (options_of(page->report)->dark)
		page_add(page, " data-theme=dark");
	if (options_of(page->report)->extension) {
		page_add(page, " data-extension=\"");
		page_add_text(page, span_of(site_extension(page->report)));
		page_add(page, "\"");
	}
	add_template(page, &template);
	page_add_text(page, subject);
	if (subject.size > 0)
		page_add(page, " · ");
	page_add_text(page, title_of(page->report));
	add_template(page, &template);
	if (is_one_file(page->report)) {
		page_add(page, "<style>\n");
		buffer_add(&page->text, style);
		page_add(page, "</style>");
	} else {
		page_add(page, "<link rel=stylesheet href=\"");
		add_way_to(page, SPAN(STYLESHEET));
		page_add(page, "\"><script defer src=\"");
		add_way_to(page, SPAN(SCRIPT));
		page_add(page, "\"></script>");
	}
	add_template(page, &template);
}

struct page page_begin_in(struct buffer *lender, const struct report *report, struct page_name name,
			  const char *kind)
{
	const char *const heading = options_of(report)->heading;
	struct page page = { .report = report, .lender = lender };
	struct span shown = name.shown;
	struct span stem = name.stem;

	if (lender) {
		page.text = (struct buffer){ lender->data, 0, lender->capacity };
		*lender = (struct buffer){ 0 };
	}
	add_stem(name.component, stem, &page.name);
	buffer_printf(&page.name, "%s.%s", kind, site_extension(report));
	if (!is_one_file(report))
		add_head(&page, shown, SPAN(""));

	page_add(&page, "<header><nav aria-label=Path>");
	if (shown.size > 0) {
		page_link(&page, SPAN(""), DIRECTORY_PAGE, 0);
		page_add_text(&page, title_of(report));
		page_add(&page, "</a>");
	}
	if (name.component) {
		page_link(&page, name.component->stem, COMPONENT_PAGE, 0);
		page_add_text(&page, name.component->shown);
		page_add(&page, "</a>");
	}
	for (uint32_t i = 0; i < name.depth; i++) {
		span_cut(&stem, '/');
		page_link_directory(&page, name.component,
				    span_first(name.stem, name.stem.size - stem.size));
		page_add_text(&page, span_cut(&shown, '/'));
		page_add(&page, "</a>");
	}
	page_add(&page, "<h1>");
	page_add_text(&page, shown.size > 0 ? shown : title_of(report));
	page_add(&page, "</h1></nav>");
	if (heading) {
		page_add(&page, "<p>");
		page_add_text(&page, span_of(heading));
		page_add(&page, "</p>");
	}
	page_add(&page, "</header>\n<main>");
	return page;
}

struct page page_begin(const struct report *report, struct page_name name, const char *kind)
{
	return page_begin_in(NULL, report, name, kind);
}

struct page page_begin_top(const struct report *report, const char *name, const char *title)
{
	return page_begin(report, (struct page_name){ span_of(title), .stem = SPAN("") }, name);
}

static void add_packed(const struct page *page, struct buffer *out)
{
	z_stream stream = { .next_in = (const Bytef *)page->text.data };
	size_t left = page->text.size;
	struct buffer packed = { 0 };
	int status;

	if (deflateInit2(&stream, 4, Z_DEFLATED, GZIP_WINDOW, 8, Z_DEFAULT_STRATEGY) != Z_OK)
		memory_exhausted();
	do {
		if (stream.avail_in == 0) {
			stream.avail_in = (uInt)smaller_of(left, MIB);
			left -= stream.avail_in;
		}
		stream.next_out = (Bytef *)buffer_reserve(&packed, 64 * KIB);
		stream.avail_out = 64 * KIB;
		status = deflate(&stream, left > 0 ? Z_NO_FLUSH : Z_FINISH);
		packed.size += 64 * KIB - stream.avail_out;
	} while (status != Z_STREAM_END);
	deflateEnd(&stream);

	buffer_add(out, SPAN("<script type=application/gzip data-page=\""));
	escape_for_url(buffer_span(&page->name), out);
	buffer_add(out, SPAN("\">"));
	out->size +=
		base64_encode(buffer_span(&packed), buffer_reserve(out, base64_size(packed.size)));
	buffer_add(out, SPAN("</script>\n"));
	buffer_free(&packed);
}

bool page_end(struct page *page, struct buffer *out, struct error *error)
{
	const char *const footer = options_of(page->report)->footer;
	bool ok = true;

	page_add(page, "</main>\n");
	if (footer) {
		page_add(page, "<footer>");
		page_add_text(page, span_of(footer));
		page_add(page, "</footer>\n");
	}
	if (!is_one_file(page->report)) {
		ok = output_directory_write(page->report->output->directory,
					    buffer_string(&page->name), buffer_span(&page->text),
					    error);
	} else if (strcmp(buffer_string(&page->name), DIRECTORY_PAGE ".html") == 0) {
		buffer_add(
			out,
			SPAN("<noscript><p class=banner>The other pages of this file need JavaScript.</p></noscript>\n<div id=page>"));
		buffer_add(out, buffer_span(&page->text));
		buffer_add(out, SPAN("</div>\n"));
	} else {
		add_packed(page, out);
	}
	buffer_free(&page->name);
	if (page->lender)
		*page->lender = page->text;
	else
		buffer_free(&page->text);
	return ok;
}

const char *page_kind_title(enum kind kind)
{
	static const char *const titles[KINDS] = { "Lines", "Functions", "Branches", "MC/DC" };

	return titles[kind];
}

/* The limits of the colours for one kind. */
static struct html_limits limits_of(const struct page *page, enum kind kind)
{
	const struct html_limits *const all = options_of(page->report)->limits;
	struct html_limits limits = { whole_percent(HIGH_RATE), whole_percent(MEDIUM_RATE) };

	limits.high = all[kind].high.is_set    ? all[kind].high
		      : all[KINDS].high.is_set ? all[KINDS].high
					       : limits.high;
	limits.medium = all[kind].medium.is_set    ? all[kind].medium
			: all[KINDS].medium.is_set ? all[KINDS].medium
						   : limits.medium;
	return limits;
}

static const char *level_of(const struct page *page, enum kind kind, struct ratio ratio)
{
	const struct html_limits limits = limits_of(page, kind);

	if (!rate_misses(ratio, limits.high))
		return "hi";
	return rate_misses(ratio, limits.medium) ? "lo" : "med";
}

void page_add_rate(struct page *page, enum kind kind, struct ratio ratio)
{
	const struct html_options *const options = options_of(page->report);
	const struct html_limits limits = limits_of(page, kind);
	struct percent missed = rules_missed_limit(page->report->context->rules, kind, ratio);

	missed = lower_missed_limit(ratio, lower_missed_limit(ratio, missed, limits.high),
				    limits.medium);
	buffer_add(
		&page->text,
		span_of(rate_print(ratio, options->has_precision ? options->precision : 1, missed)
				.text));
	page_add(page, "%");
}

static void add_bar(struct page *page, struct ratio ratio)
{
	page_add(page, "<meter value=");
	page_add_number(page, ratio.hit);
	page_add(page, " max=");
	page_add_number(page, ratio.found);
	page_add(page, "></meter>");
}

void page_add_ratio(struct page *page, enum kind kind, struct ratio ratio, bool has_bar)
{
	if (ratio.found == 0) {
		page_add(page, "<td class=none>–<td class=of>");
		return;
	}
	page_add(page, "<td class=");
	buffer_add(&page->text, span_of(level_of(page, kind, ratio)));
	page_add(page, ">");
	if (has_bar)
		add_bar(page, ratio);
	page_add(page, "<b>");
	page_add_rate(page, kind, ratio);
	page_add(page, "</b><td class=of>");
	if (options_of(page->report)->shows_missed && ratio.hit < ratio.found)
		page_add(page, "−");
	page_add_grouped(page, options_of(page->report)->shows_missed ? ratio.found - ratio.hit
								      : ratio.hit);
	page_add(page, "/");
	page_add_grouped(page, ratio.found);
}

void page_add_card(struct page *page, const char *title, enum kind kind, struct ratio ratio)
{
	if (ratio.found == 0)
		return;
	buffer_printf(&page->text, "<div class=%s><dt>%s<dd><b>", level_of(page, kind, ratio),
		      title);
	page_add_rate(page, kind, ratio);
	page_add(page, "</b> ");
	add_bar(page, ratio);
	page_add(page, "<span>");
	page_add_grouped(page, ratio.hit);
	page_add(page, " of ");
	page_add_grouped(page, ratio.found);
	page_add(page, "</span></div>");
}

void page_add_totals(struct page *page, const struct totals *totals)
{
	page_add(page, "<dl class=totals>");
	for (enum kind kind = 0; kind < KINDS; kind++)
		page_add_card(page, page_kind_title(kind), kind, totals_of(totals, kind));
	if (totals->unused.functions > 0) {
		page_add(page, "<div class=unused><dt>Unused<dd><b>");
		page_add_counted(page, totals->unused.lines, "line");
		page_add(page, "</b> <span>in ");
		page_add_counted(page, totals->unused.functions, "function");
		page_add(page, "</span></div>");
	}
	page_add(page, "</dl>\n");
}

/* Appends our stylesheet, and then the user's. */
static bool add_style(const struct report *report, struct buffer *style, struct error *error)
{
	const char *const path = options_of(report)->stylesheet;
	struct buffer more = { 0 };
	struct error cause;
	const bool ok = !path || file_read(path, &more, &cause) ||
			fail_as(error, ERROR_USAGE, "cannot read %s: %.1000s", path, cause.text);

	buffer_add(style, ASSET(page_css));
	if (options_of(report)->tab_size > 0)
		buffer_printf(style, ".code { tab-size: %u; }\n", options_of(report)->tab_size);
	buffer_add(style, buffer_span(&more));
	buffer_free(&more);
	return ok;
}

bool site_begin(const struct report *report, struct buffer *out, struct error *error)
{
	struct page head = { .report = report };
	struct buffer style = { 0 };
	bool ok = add_style(report, &style, error);

	if (is_one_file(report)) {
		add_head(&head, SPAN(""), buffer_span(&style));
		buffer_add(out, buffer_span(&head.text));
	} else {
		ok = ok && output_directory_write(report->output->directory, STYLESHEET,
						  buffer_span(&style), error);
	}
	buffer_free(&head.text);
	buffer_free(&style);
	return ok;
}

bool site_end(const struct report *report, struct span paths, struct buffer *out,
	      struct error *error)
{
	const struct output_directory *const directory = report->output->directory;

	if (!is_one_file(report))
		return output_directory_write(directory, PATHS_SCRIPT, paths, error) &&
		       output_directory_write(directory, SCRIPT, ASSET(page_js), error);
	buffer_add(out, SPAN("<script>\n"));
	buffer_add(out, paths);
	buffer_add(out, SPAN("</script>\n<script>\n"));
	buffer_add(out, ASSET(page_js));
	buffer_add(out, SPAN("</script>\n"));
	return true;
}
