#include "report/summary.h"

#include <inttypes.h>

double summary_rate(struct ratio ratio)
{
	const double exact = (double)ratio.hit * 100 / (double)ratio.found;

	if (ratio.hit > 0 && exact < 0.1)
		return 0.1;
	if (ratio.hit < ratio.found && exact > 99.9)
		return 99.9;
	return exact;
}

static void write_row(struct buffer *out, const char *one, const char *many, struct ratio ratio)
{
	buffer_printf(out, "  %s%s: ", many, &"............"[strlen(many)]);
	if (ratio.found == 0)
		buffer_printf(out, "no data found\n");
	else
		buffer_printf(out, "%.1f%% (%" PRIu64 " of %" PRIu64 " %s)\n", summary_rate(ratio),
			      ratio.hit, ratio.found, ratio.found == 1 ? one : many);
}

void summary_write(const struct totals *totals, const struct summary_rows *rows, struct buffer *out)
{
	buffer_printf(out, "Summary coverage rate:\n  source files: %" PRIu64 "\n",
		      totals->sources);
	write_row(out, "line", "lines", totals->lines);
	if (rows->functions)
		write_row(out, "function", "functions", totals->functions);
	if (rows->branches)
		write_row(out, "branch", "branches", totals->branches);
	if (rows->conditions)
		write_row(out, "condition", "conditions", totals->conditions);
}
