/* The totals, in the layout of lcov 2.5's --summary or that of 1.x, which scripts parse. */
#include <inttypes.h>

#include "report/options.h"
#include "report/report.h"
#include "report/words.h"

static void write_row(const struct report_writer *writer, enum kind kind, int label_width)
{
	const struct ratio ratio = totals_of(&writer->results->totals, kind);

	buffer_printf(writer->out, "  %s%.*s: ", kind_name(kind),
		      label_width - (int)strlen(kind_name(kind)), "............");
	if (ratio.found == 0)
		buffer_printf(writer->out, "no data found\n");
	else
		buffer_printf(writer->out, "%s%% (%" PRIu64 " of %" PRIu64 " %s)\n",
			      report_rate(writer->report, kind, ratio).text, ratio.hit, ratio.found,
			      kind_noun(kind, ratio.found));
}

/* lcov gives both as fractions with two decimals. They get more where those would be equal. */
static void write_criterion(const struct rule_result *missed, struct buffer *out)
{
	const double rate = (double)missed->ratio.hit / (double)larger_of(missed->ratio.found, 1);
	struct arena arena = { 0 };
	const char *text = arena_printf(&arena, "No %s found", kind_name(missed->kind));

	for (int decimals = 2; missed->ratio.found > 0 && decimals <= 2 * MOST_DECIMALS;
	     decimals++) {
		const char *const figure = arena_printf(&arena, "%.*f", decimals, rate);
		const char *const limit =
			arena_printf(&arena, "%.*f", decimals,
				     (double)missed->percent.billionths / (100.0 * ONE_PERCENT));

		text = arena_printf(&arena, "Failed '%s' coverage criteria: %s < %s",
				    kind_noun(missed->kind, 1), figure, limit);
		if (strcmp(figure, limit) != 0)
			break;
	}
	buffer_printf(out, "%s\nFailed coverage criteria:\n  top: \"%s\"\n", text, text);
	arena_free(&arena);
}

static bool write_summary(struct report_writer *writer)
{
	const struct summary_options *const options = writer->report->options;
	const struct results *const results = writer->results;

	if (!writer->report->is_quiet) {
		buffer_printf(writer->out, "%s:\n",
			      options->title ? options->title : "Summary coverage rate");
		if (!options->as_lcov_1x)
			buffer_printf(writer->out, "  source files: %" PRIu64 "\n",
				      results->totals.sources);
		for (enum kind kind = 0; kind < KINDS; kind++)
			if (kinds_have(results->shown, kind))
				write_row(writer, kind, options->as_lcov_1x ? 11 : 12);
		if (writer->report->shows_unused && results->totals.unused.functions > 0) {
			buffer_add(writer->out, SPAN("  unused......: "));
			describe_unused(results->totals.unused, writer->out);
			buffer_add_char(writer->out, '\n');
		}
	}
	for (size_t i = 0; options->states_criteria && i < results->thresholds.results.count; i++) {
		if (results->thresholds.results.items[i].outcome == OUTCOME_FAILED) {
			write_criterion(&results->thresholds.results.items[i], writer->out);
			break;
		}
	}
	return true;
}

const struct report_format summary_format = {
	.name = "summary",
	.help = "the totals, as 'covfold summary' prints them",
	.needs = NEEDS_UNUSED,
	.options_size = sizeof(struct summary_options),
	.write = write_summary,
};
