#include "driver/thresholds.h"

#include <inttypes.h>

#include "driver/messages.h"

bool thresholds_are_set(const struct settings *settings)
{
	for (enum kind kind = 0; kind < KINDS; kind++)
		if (settings->fail_under[kind].is_set)
			return true;
	return false;
}

/* Scripts look for these lines. */
static void print_as_lcov(enum kind kind, struct ratio ratio, struct percent limit, FILE *results)
{
	char verdict[128];

	if (ratio.found == 0)
		snprintf(verdict, sizeof(verdict), "No %s found", kind_name(kind));
	else
		snprintf(verdict, sizeof(verdict), "Failed '%s' coverage criteria: %.2f < %.2f",
			 kind_noun(kind, 1), (double)ratio.hit / (double)ratio.found,
			 (double)limit.billionths / 1e11);
	fprintf(results, "%s\nFailed coverage criteria:\n  top: \"%s\"\n", verdict, verdict);
}

static void explain(enum kind kind, struct ratio ratio, struct percent limit)
{
	const uint64_t more = percent_shortfall(ratio, limit);
	struct buffer goal = { 0 };

	percent_write(limit, &goal);
	if (ratio.found == 0)
		message_print("gate failed: %s must reach %s%%, and there is no data on %s",
			      kind_name(kind), buffer_string(&goal), kind_name(kind));
	else
		message_print("gate failed: %.1f%% (%" PRIu64 " of %" PRIu64
			      " %s) is below %s%%; %" PRIu64 " more would meet it",
			      ratio_rate(ratio), ratio.hit, ratio.found,
			      kind_noun(kind, ratio.found), buffer_string(&goal), more);
	buffer_free(&goal);
}

bool thresholds_hold(const struct settings *settings, const struct totals *totals, FILE *results)
{
	bool all = true;

	for (enum kind kind = 0; kind < KINDS; kind++) {
		const struct percent limit = settings->fail_under[kind];
		const struct ratio ratio = totals_of(totals, kind);

		/* In lcov, 0 is the way to turn one off. */
		if (!limit.is_set || (settings->persona && limit.billionths == 0) ||
		    (ratio.found > 0 && percent_shortfall(ratio, limit) == 0))
			continue;
		if (settings->persona && all)
			print_as_lcov(kind, ratio, limit, results);
		fflush(results);
		explain(kind, ratio, limit);
		all = false;
	}
	return all;
}
