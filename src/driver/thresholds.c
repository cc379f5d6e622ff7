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

bool threshold_is_missed(const struct settings *settings, const struct totals *totals,
			 enum kind kind)
{
	const struct percent limit = settings->fail_under[kind];
	const struct ratio ratio = totals_of(totals, kind);

	/* In lcov, 0 is the way to turn one off. */
	if (!limit.is_set || (settings->conventions.zero_threshold_is_off && limit.billionths == 0))
		return false;
	return ratio.found == 0 || percent_shortfall(ratio, limit) > 0;
}

bool thresholds_hold(const struct settings *settings, const struct totals *totals, FILE *results)
{
	bool all = true;

	for (enum kind kind = 0; kind < KINDS; kind++) {
		const struct percent limit = settings->fail_under[kind];
		const struct ratio ratio = totals_of(totals, kind);

		if (!threshold_is_missed(settings, totals, kind))
			continue;
		if (settings->conventions.print_missed && all)
			settings->conventions.print_missed(kind, ratio, limit, results);
		fflush(results);
		explain(kind, ratio, limit);
		all = false;
	}
	return all;
}
