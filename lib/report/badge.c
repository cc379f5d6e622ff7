/* A badge for a README: the rate of lines, as an SVG picture. */
#include <inttypes.h>

#include "report/options.h"
#include "report/report.h"

/* In pixels. The texts are given their widths, so that any font fits. */
enum { LABEL_WIDTH = 61, CHARACTER_WIDTH = 7, MARGIN = 6 };

static const char *colour_of(struct ratio lines)
{
	if (lines.found == 0)
		return "#6e7781";
	if (!rate_misses(lines, whole_percent(HIGH_RATE)))
		return "#2e7d32";
	return rate_misses(lines, whole_percent(MEDIUM_RATE)) ? "#c62828" : "#8d6e00";
}

static bool write_badge(struct report_writer *writer)
{
	const struct ratio lines = writer->results->totals.lines;
	struct buffer text = { 0 };
	struct percent missed =
		rules_missed_limit(writer->report->context->rules, KIND_LINES, lines);

	missed = lower_missed_limit(lines, missed, whole_percent(HIGH_RATE));
	missed = lower_missed_limit(lines, missed, whole_percent(MEDIUM_RATE));
	if (lines.found > 0)
		buffer_printf(&text, "%s%%", rate_print(lines, 1, missed).text);
	else
		buffer_add(&text, SPAN("no data"));

	const char *const rate = buffer_string(&text);
	const int text_width = (int)text.size * CHARACTER_WIDTH;
	const int width = LABEL_WIDTH + text_width + 2 * MARGIN;

	buffer_printf(
		writer->out,
		"<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"20\" role=\"img\" "
		"aria-label=\"coverage: %s\">\n"
		"<title>coverage: %s (%" PRIu64 " of %" PRIu64 " lines)</title>\n"
		"<rect width=\"%d\" height=\"20\" rx=\"3\" fill=\"%s\"/>\n"
		"<path d=\"M3 0h%dv20H3a3 3 0 0 1-3-3V3a3 3 0 0 1 3-3\" fill=\"#555\"/>\n"
		"<g fill=\"#fff\" font-family=\"Verdana,DejaVu Sans,sans-serif\" font-size=\"11\">\n"
		"<text x=\"%d\" y=\"14\" textLength=\"%d\">coverage</text>\n"
		"<text x=\"%d\" y=\"14\" textLength=\"%d\">%s</text>\n"
		"</g>\n</svg>\n",
		width, rate, rate, lines.hit, lines.found, width, colour_of(lines), LABEL_WIDTH - 3,
		MARGIN, LABEL_WIDTH - 2 * MARGIN, LABEL_WIDTH + MARGIN, text_width, rate);
	buffer_free(&text);
	return true;
}

const struct report_format badge_format = {
	.name = "badge",
	.help = "the rate of lines, as an SVG picture for a README",
	.needs = NEEDS_ALL_SHARDS,
	.write = write_badge,
};
