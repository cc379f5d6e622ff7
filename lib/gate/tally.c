#include "gate/tally.h"

struct tally tally_start(const struct gate_rules *rules)
{
	struct tally tally = { .rules = rules,
			       .components = memory_new(rules->components.count,
							sizeof(struct figures)) };

	for (enum kind kind = 0; kind < KINDS; kind++)
		tally.too_low[kind].kind = kind;
	for (uint32_t i = 0; i < rules->components.count; i++)
		rule_patterns_add(&tally.component_paths, &rules->components.items[i].paths, i);
	rule_patterns_add(&tally.excused_paths, &rules->may_lack_data, 0);
	return tally;
}

static void add_figures(struct figures *sum, const struct figures *more)
{
	totals_add(&sum->now, &more->now);
	delta_figures_add(&sum->delta, &more->delta);
	sum->old_sources += more->old_sources;
	sum->compared_sources += more->compared_sources;
}

void tally_add(struct tally *tally, struct span path, const struct figures *figures)
{
	const struct gate_rules *const rules = tally->rules;
	const pattern_numbers *const components =
		rule_patterns_find(&tally->component_paths, rules, path);

	add_figures(&tally->all, figures);
	for (size_t i = 0; i < components->count; i++)
		add_figures(&tally->components[components->items[i]], figures);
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

bool tally_allows_no_data(struct tally *tally, struct span path)
{
	return rule_patterns_find(&tally->excused_paths, tally->rules, path)->count > 0;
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
	rule_patterns_free(&tally->component_paths);
	rule_patterns_free(&tally->excused_paths);
	memory_free(tally->components);
}
