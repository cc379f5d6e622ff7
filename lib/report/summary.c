#include "report/summary.h"

#include <inttypes.h>

#include "model/rate.h"

static void write_row(struct buffer *out, enum kind kind, struct ratio ratio, int label_width)
{
	buffer_printf(out, "  %s%.*s: ", kind_name(kind),
		      label_width - (int)strlen(kind_name(kind)), "............");
	if (ratio.found == 0)
		buffer_printf(out, "no data found\n");
	else
		buffer_printf(out, "%.1f%% (%" PRIu64 " of %" PRIu64 " %s)\n", ratio_rate(ratio),
			      ratio.hit, ratio.found, kind_noun(kind, ratio.found));
}

void summary_write(const struct totals *totals, const struct kinds *rows, bool as_lcov_1x,
		   struct buffer *out)
{
	if (!as_lcov_1x)
		buffer_printf(out, "  source files: %" PRIu64 "\n", totals->sources);
	for (enum kind kind = 0; kind < KINDS; kind++)
		if (kinds_have(*rows, kind))
			write_row(out, kind, totals_of(totals, kind), as_lcov_1x ? 11 : 12);
}
