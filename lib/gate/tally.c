#include "gate/tally.h"

struct tally tally_start(const struct gate_rules *rules)
{
	struct tally tally = { .rules = rules,
			       .components = memory_new(rules->components.count,
							sizeof(struct figures)) };

	for (enum kind kind = 0; kind < KINDS; kind++)
		tally.too_low[kind].kind = kind;
	return tally;
}

static void add_figures(struct figures *sum, const struct figures *more)
{
	totals_add(&sum->now, &more->now);
	totals_add(&sum->before, &more->before);
}

void tally_add(struct tally *tally, struct span path, const struct figures *figures)
{
	const struct gate_rules *const rules = tally->rules;

	add_figures(&tally->all, figures);
	for (size_t i = 0; i < rules->components.count; i++)
		if (rules_match(rules, &rules->components.items[i].paths, path))
			add_figures(&tally->components[i], figures);
	for (enum kind kind = 0; kind < KINDS; kind++) {
		const uint64_t shortfall =
			rules->per_file[kind].is_set
				? percent_shortfall(totals_of(&figures->now, kind),
						    rules->per_file[kind])
				: 0;

		tally->shortfalls[kind] += shortfall;
		if (shortfall > 0)
			ranking_offer(&tally->too_low[kind], path, &figures->now);
	}
}

void tally_close(struct tally *tally)
{
	for (enum kind kind = 0; kind < KINDS; kind++)
		ranking_close(&tally->too_low[kind]);
}

void tally_free(struct tally *tally)
{
	for (enum kind kind = 0; kind < KINDS; kind++)
		ranking_free(&tally->too_low[kind]);
	memory_free(tally->components);
}
