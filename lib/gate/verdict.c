#include "gate/verdict.h"

#include <inttypes.h>

#include "gate/ruling.h"

#define NO_BASELINE "no --baseline was given"

static void judge_limits(struct verdict *verdict, const char *scope, const struct totals *totals,
			 const struct percent limits[KINDS])
{
	for (enum kind kind = 0; kind < KINDS; kind++) {
		const struct ratio ratio = totals_of(totals, kind);

		if (limits[kind].is_set)
			fall_short(verdict,
				   add_rate(verdict, scope, kind, ratio,
					    percent_text(verdict, "at least ", limits[kind], "%")),
				   percent_shortfall(ratio, limits[kind]), kind);
	}
}

static void judge_files(struct verdict *verdict, const struct tally *tally, enum kind kind)
{
	const struct percent limit = tally->rules->per_file[kind];
	const struct ranking *const low = &tally->too_low[kind];
	struct ruling *const ruling = add_ruling(verdict, "per file", kind_name(kind),
						 percent_text(verdict, "at least ", limit, "%"));

	if (totals_of(&tally->all.now, kind).found == 0) {
		decide(ruling, OUTCOME_FAILED,
		       verdict_text(verdict, "no data on %s", kind_name(kind)));
		return;
	}
	ruling->figure = verdict_text(verdict, "%" PRIu64 " of %" PRIu64 " below", low->offered,
				      tally->all.now.sources);
	fall_short(verdict, ruling, tally->shortfalls[kind], kind);
	for (size_t i = 0; i < low->worst.count; i++) {
		const struct ranked *const file = &low->worst.items[i];

		*vector_push(&ruling->details) = verdict_text(
			verdict, "%s: %s, %s", file->path, figure_text(verdict, file->ratio),
			more_text(verdict, percent_shortfall(file->ratio, limit), kind));
	}
	ruling->more_details = low->offered - low->worst.count;
}

/* A component that the baseline lacks may be new, unless the diff shows that it is not, or the
 * baseline has none of the sources at all. */
static bool may_be_new(const struct evidence *evidence, const struct figures *figures)
{
	return figures != &evidence->tally->all && evidence->tally->all.compared_sources > 0 &&
	       !(evidence->changes && figures->old_sources > 0 &&
		 figures->delta.before.sources == 0);
}

static const char *drop_text(struct verdict *verdict, struct ratio before, struct percent drop)
{
	const char *const rate = before.found ? verdict_text(verdict, "%s (the baseline)",
							     rate_text(verdict, before))
					      : "the baseline";

	if (drop.billionths == 0)
		return verdict_text(verdict, "at least %s", rate);
	return verdict_text(verdict, "%s below %s", percent_text(verdict, "at most ", drop, ""),
			    rate);
}

static void judge_drop(struct verdict *verdict, const struct evidence *evidence, const char *scope,
		       const struct figures *figures, struct percent drop)
{
	const uint32_t kinds = evidence->tally->rules->drop_kinds;

	for (enum kind kind = 0; drop.is_set && kind < KINDS; kind++) {
		if (kinds ? !(kinds & 1U << kind) : kind != KIND_LINES)
			continue;

		const struct ratio now = totals_of(&figures->now, kind);
		const struct ratio before = totals_of(&figures->delta.before, kind);
		struct ruling *const ruling =
			add_rate(verdict, verdict_text(verdict, "%s against baseline", scope), kind,
				 now, drop_text(verdict, before, drop));

		if (kind != KIND_CONDITIONS)
			ruling->listing = &verdict->listings[DELTA_LOST + kind];
		if (!evidence->digest)
			decide(ruling, OUTCOME_SKIPPED, NO_BASELINE);
		else if (before.found == 0)
			decide(ruling,
			       may_be_new(evidence, figures) ? OUTCOME_SKIPPED : OUTCOME_FAILED,
			       verdict_text(verdict, "the baseline has no data on %s",
					    kind_name(kind)));
		else
			fall_short(verdict, ruling, percent_shortfall_from(now, before, drop),
				   kind);
	}
}

static void judge_lost(struct verdict *verdict, const struct evidence *evidence)
{
	const struct figures *const all = &evidence->tally->all;
	struct ruling *const ruling = add_count(verdict, "total against baseline", "lost lines",
						all->delta.categories[KIND_LINES][CATEGORY_LBC],
						evidence->tally->rules->max_lost.count);

	ruling->listing = &verdict->listings[DELTA_LOST];
	if (all->compared_sources > 0)
		return;
	ruling->figure = "-";
	if (evidence->digest)
		decide(ruling, OUTCOME_FAILED, "the baseline has none of these sources");
	else
		decide(ruling, OUTCOME_SKIPPED, NO_BASELINE);
}

static void judge_components(struct verdict *verdict, const struct evidence *evidence)
{
	const struct gate_rules *const rules = evidence->tally->rules;

	for (size_t i = 0; i < rules->components.count; i++) {
		const struct component *const component = &rules->components.items[i];
		const struct figures *const figures = &evidence->tally->components[i];
		const char *const scope = verdict_text(verdict, "component %s", component->name);

		if (figures->now.sources == 0) {
			decide(add_ruling(verdict, scope, "files", "at least 1"), OUTCOME_FAILED,
			       "its paths match no file");
			continue;
		}
		judge_limits(verdict, scope, &figures->now, component->limits);
		if (evidence->digest || component->max_drop.is_set)
			judge_drop(verdict, evidence, scope, figures,
				   component->max_drop.is_set ? component->max_drop
							      : rules->max_drop);
		judge_component_changes(verdict, evidence, i);
	}
}

static bool has_drop_rule(const struct gate_rules *rules)
{
	for (size_t i = 0; i < rules->components.count; i++)
		if (rules->components.items[i].max_drop.is_set)
			return true;
	return rules->max_drop.is_set || rules->max_lost.is_set;
}

size_t verdict_count(const struct verdict *verdict, enum outcome outcome)
{
	size_t count = 0;

	for (size_t i = 0; i < verdict->rulings.count; i++)
		count += verdict->rulings.items[i].outcome == outcome;
	return count;
}

/* A figure from part of the data can prove nothing. */
static void doubt_passes(struct verdict *verdict)
{
	for (size_t i = 0; i < verdict->rulings.count; i++)
		if (verdict->rulings.items[i].outcome == OUTCOME_PASSED)
			decide(&verdict->rulings.items[i], OUTCOME_SKIPPED, "data was lost");
	decide(add_ruling(verdict, "input", "errors", "at most 0"), OUTCOME_FAILED,
	       "data was lost, so the figures are incomplete");
}

void verdict_reach(struct verdict *verdict, const struct evidence *evidence)
{
	const struct tally *const tally = evidence->tally;
	const struct gate_rules *const rules = tally->rules;

	judge_limits(verdict, "total", &tally->all.now, rules->total);
	judge_drop(verdict, evidence, "total", &tally->all, rules->max_drop);
	if (rules->max_lost.is_set)
		judge_lost(verdict, evidence);
	for (enum kind kind = 0; kind < KINDS; kind++)
		if (rules->per_file[kind].is_set)
			judge_files(verdict, tally, kind);
	judge_components(verdict, evidence);
	judge_changes(verdict, evidence);
	if (evidence->digest)
		list_differences(verdict, evidence);
	if (evidence->needs_rules && evidence->digest && !has_drop_rule(rules))
		decide(add_ruling(verdict, "baseline", "rules", "at least 1"), OUTCOME_FAILED,
		       "no rule uses it; set max-drop or max-lost");
	if (evidence->needs_rules &&
	    verdict_count(verdict, OUTCOME_SKIPPED) == verdict->rulings.count)
		decide(add_ruling(verdict, "gate", "rules", "at least 1"), OUTCOME_FAILED,
		       "no rule applies; set one in .covfold.yaml, or give --fail-under-lines");
	if (evidence->lost_data && verdict->rulings.count > 0)
		doubt_passes(verdict);
	verdict->passed = verdict_count(verdict, OUTCOME_FAILED) == 0;
}

void verdict_free(struct verdict *verdict)
{
	for (size_t i = 0; i < verdict->rulings.count; i++)
		vector_free(&verdict->rulings.items[i].details);
	vector_free(&verdict->rulings);
	for (size_t i = 0; i < LISTINGS; i++)
		vector_free(&verdict->listings[i].items);
	arena_free(&verdict->arena);
}
