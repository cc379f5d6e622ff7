#include "gate/verdict.h"

/* A new result passes, until it is decided otherwise. It is valid until the next is added. */
static struct rule_result *add_result(struct verdict *verdict, enum rule rule,
				      const struct component *component)
{
	struct rule_result *const result = vector_push(&verdict->results);

	*result = (struct rule_result){ rule, component, .list = CHANGE_LISTS };
	return result;
}

static void decide(struct rule_result *result, enum outcome outcome, enum reason reason)
{
	result->outcome = outcome;
	result->reason = reason;
}

static void fall_short(struct rule_result *result, uint64_t shortfall)
{
	result->shortfall = shortfall;
	if (shortfall > 0)
		decide(result, OUTCOME_FAILED, REASON_FIGURE);
}

/* Fails the rule for want of data that can decide it, unless there are no doubts. */
static void refuse(struct rule_result *result, enum reason reason, uint64_t doubts)
{
	if (doubts == 0)
		return;
	decide(result, OUTCOME_FAILED, reason);
	result->doubts = doubts;
	result->shortfall = result->unmeasured = result->excluded = result->compiled_out = 0;
	result->list = reason == REASON_UNDECIDED ? UNDECIDED_LOSS : CHANGE_LISTS;
}

/* For the results from `first` on. */
static void refuse_stale(struct verdict *verdict, size_t first, uint64_t stale_sources)
{
	for (size_t i = first; i < verdict->results.count; i++)
		if (verdict->results.items[i].outcome != OUTCOME_SKIPPED)
			refuse(&verdict->results.items[i], REASON_STALE_SOURCES, stale_sources);
}

/* It fails if the ratio is empty. */
static struct rule_result *add_rate(struct verdict *verdict, enum rule rule,
				    const struct component *component, enum kind kind,
				    struct ratio ratio, struct percent percent)
{
	struct rule_result *const result = add_result(verdict, rule, component);

	result->kind = kind;
	result->ratio = ratio;
	result->percent = percent;
	if (ratio.found == 0)
		decide(result, OUTCOME_FAILED, REASON_NO_DATA);
	return result;
}

static struct rule_result *add_count(struct verdict *verdict, enum rule rule,
				     const struct component *component, uint64_t count,
				     uint64_t most, enum change_list list)
{
	struct rule_result *const result = add_result(verdict, rule, component);

	result->count = count;
	result->most = most;
	result->list = list;
	fall_short(result, subtract_saturating(count, most));
	return result;
}

static void judge_rates(struct verdict *verdict, const struct component *component,
			const struct totals *totals, const struct percent limits[KINDS])
{
	for (enum kind kind = 0; kind < KINDS; kind++) {
		const struct ratio ratio = totals_of(totals, kind);

		if (limits[kind].is_set)
			fall_short(
				add_rate(verdict, RULE_RATE, component, kind, ratio, limits[kind]),
				percent_shortfall(ratio, limits[kind]));
	}
}

static void judge_files(struct verdict *verdict, const struct sums *sums, enum kind kind)
{
	struct rule_result *const result = add_result(verdict, RULE_FILE_RATE, NULL);

	result->kind = kind;
	result->percent = sums->rules->per_file[kind];
	result->count = sums->too_low[kind].offered;
	if (totals_of(&sums->all.now, kind).found == 0)
		decide(result, OUTCOME_FAILED, REASON_NO_DATA);
	fall_short(result, sums->shortfalls[kind]);
}

/* A component that the baseline lacks may be new, unless the diff shows that it is not, or the
 * baseline has none of the sources at all. */
static bool may_be_new(const struct sums *sums, const struct subtotal *component)
{
	return sums->all.compared_sources > 0 && !(sums->has_diff && component->old_sources > 0 &&
						   component->changes.before.sources == 0);
}

static void judge_fall(struct rule_result *result, uint64_t undecided)
{
	const struct ratio without = { result->before.hit - undecided, result->before.found };
	const uint64_t shortfall =
		percent_shortfall_from(result->ratio, result->before, result->percent);

	fall_short(result, shortfall);
	if (shortfall > 0 && percent_shortfall_from(result->ratio, without, result->percent) == 0)
		refuse(result, REASON_UNDECIDED, undecided);
}

static void judge_drop(struct verdict *verdict, const struct sums *sums,
		       const struct component *component, const struct subtotal *subtotal,
		       struct percent drop)
{
	const uint32_t kinds = sums->rules->drop_kinds;

	for (enum kind kind = 0; drop.is_set && kind < KINDS; kind++) {
		if (kinds ? !(kinds & 1U << kind) : kind != KIND_LINES)
			continue;

		struct rule_result *const result = add_rate(verdict, RULE_DROP, component, kind,
							    totals_of(&subtotal->now, kind), drop);

		result->before = totals_of(&subtotal->changes.before, kind);
		if (kind != KIND_CONDITIONS)
			result->list = list_of_kind(LOST_LINES, kind);
		if (!sums->has_baseline)
			decide(result, OUTCOME_SKIPPED, REASON_NO_BASELINE);
		else if (result->before.found == 0)
			decide(result,
			       component && may_be_new(sums, subtotal) ? OUTCOME_SKIPPED
								       : OUTCOME_FAILED,
			       REASON_BASELINE_LACKS_KIND);
		else
			judge_fall(result,
				   kind == KIND_CONDITIONS ? 0 : subtotal->changes.undecided[kind]);
	}
}

static void judge_lost(struct verdict *verdict, const struct sums *sums)
{
	const struct change_counts *const counts = &sums->all.changes;
	struct rule_result *const result =
		add_count(verdict, RULE_LOST_LINES, NULL, lost_lines(counts),
			  sums->rules->max_lost.count, LOST_LINES);

	if (!sums->has_baseline)
		decide(result, OUTCOME_SKIPPED, REASON_NO_BASELINE);
	else if (sums->all.compared_sources == 0)
		decide(result, OUTCOME_FAILED, REASON_BASELINE_LACKS_SOURCES);
	else if (result->outcome == OUTCOME_PASSED && counts->unmapped_sources > 0)
		refuse(result, REASON_UNMAPPED_SOURCES, counts->unmapped_sources);
	else if (result->outcome == OUTCOME_PASSED &&
		 result->count + counts->undecided[KIND_LINES] > result->most)
		refuse(result, REASON_UNDECIDED, counts->undecided[KIND_LINES]);
}

static void judge_changed_rate(struct rule_result *result, const struct changed_limits *limits,
			       const struct change_counts *counts)
{
	result->most = limits->min_lines;
	if (result->ratio.found == 0)
		decide(result, OUTCOME_PASSED, REASON_NOTHING_CHANGED);
	else if (added_lines_ratio(counts).found < limits->min_lines)
		decide(result, OUTCOME_PASSED, REASON_FEW_LINES);
	else
		fall_short(result, percent_shortfall(result->ratio, result->percent));
}

static void judge_changed_lines(struct verdict *verdict, const struct component *component,
				const struct changed_limits *limits,
				const struct change_counts *counts)
{
	struct rule_result *const result =
		add_rate(verdict, RULE_CHANGED_RATE, component, KIND_LINES,
			 added_lines_ratio(counts), limits->lines);

	result->count = counts->stale_lines;
	result->unmeasured = counts->accounts[ACCOUNT_UNMEASURED];
	result->excluded = counts->accounts[ACCOUNT_EXCLUDED];
	result->compiled_out = counts->accounts[ACCOUNT_COMPILED_OUT];
	result->list = counts->stale_lines > 0 ? ADDED_STALE : ADDED_MISSED;
	if (counts->stale_lines > 0)
		decide(result, OUTCOME_FAILED, REASON_STALE_LINES);
	else
		judge_changed_rate(result, limits, counts);
}

static void judge_changes(struct verdict *verdict, const struct sums *sums,
			  const struct component *component, const struct changed_limits *limits,
			  const struct change_counts *counts)
{
	const size_t first = verdict->results.count;

	if (limits->lines.is_set)
		judge_changed_lines(verdict, component, limits, counts);
	if (limits->branches.is_set) {
		struct rule_result *const result =
			add_rate(verdict, RULE_CHANGED_RATE, component, KIND_BRANCHES,
				 counts->added_branches, limits->branches);

		result->list = ADDED_MISSED_BRANCHES;
		if (sums->all.now.branches.found > 0)
			judge_changed_rate(result, limits, counts);
	}
	if (limits->max_missed.is_set)
		add_count(verdict, RULE_MISSED_LINES, component, counts->accounts[ACCOUNT_MISSED],
			  limits->max_missed.count, ADDED_MISSED)
			->ratio = added_lines_ratio(counts);
	if (limits->max_unmeasured.is_set)
		add_count(verdict, RULE_UNMEASURED_LINES, component,
			  counts->accounts[ACCOUNT_UNMEASURED], limits->max_unmeasured.count,
			  ADDED_UNMEASURED);
	if (limits->max_excluded.is_set)
		add_count(verdict, RULE_EXCLUDED_LINES, component,
			  counts->accounts[ACCOUNT_EXCLUDED], limits->max_excluded.count,
			  ADDED_EXCLUDED);
	for (size_t i = first; !sums->has_diff && i < verdict->results.count; i++)
		decide(&verdict->results.items[i], OUTCOME_SKIPPED, REASON_NO_DIFF);
	refuse_stale(verdict, first, counts->stale_changed_sources);
}

/* These need no rule: changed code that has no data always fails. */
static void judge_missing_data(struct verdict *verdict, const struct sums *sums)
{
	const uint64_t stale_lines = sums->all.changes.stale_lines;
	uint64_t stale_sources =
		sums->all.changes.stale_changed_sources; /* unless a rule has said so */
	uint64_t units = 0;

	for (size_t i = 0; i < sums->changed_count; i++)
		units += sums->changed[i].lack == UNIT_LACKS_DATA;
	for (size_t i = 0; i < verdict->results.count; i++)
		if (verdict->results.items[i].reason == REASON_STALE_SOURCES)
			stale_sources = 0;
	if (stale_sources > 0)
		refuse(add_result(verdict, RULE_HAS_FRESH_SOURCES, NULL), REASON_STALE_SOURCES,
		       stale_sources);
	if (stale_lines > 0 && !sums->rules->changed.lines.is_set)
		add_count(verdict, RULE_STALE_LINES, NULL, stale_lines, 0, ADDED_STALE)->reason =
			REASON_STALE_LINES;
	if (units > 0)
		add_count(verdict, RULE_FILES_WITHOUT_DATA, NULL, units, 0, CHANGE_LISTS)
			->shortfall = 0;
}

static void judge_component(struct verdict *verdict, const struct sums *sums,
			    const struct component *component, const struct subtotal *subtotal)
{
	const size_t first = verdict->results.count;

	if (component_is_void(component, &subtotal->now) && !component->limits[KIND_LINES].is_set)
		return;
	if (subtotal->now.sources == 0) {
		add_result(verdict, RULE_HAS_FILES, component)->outcome = OUTCOME_FAILED;
		return;
	}
	judge_rates(verdict, component, &subtotal->now, component->limits);
	if (sums->has_baseline || component->max_drop.is_set)
		judge_drop(verdict, sums, component, subtotal,
			   component->max_drop.is_set ? component->max_drop
						      : sums->rules->max_drop);
	refuse_stale(verdict, first, subtotal->now.stale_sources);
	judge_changes(verdict, sums, component, &component->changed, &subtotal->changes);
	if (verdict->results.count == first)
		decide(add_rate(verdict, RULE_RATE, component, KIND_LINES, subtotal->now.lines,
				(struct percent){ 0 }),
		       OUTCOME_SKIPPED, REASON_NO_LIMIT);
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

	for (size_t i = 0; i < verdict->results.count; i++)
		count += verdict->results.items[i].outcome == outcome;
	return count;
}

static size_t count_refusals(const struct verdict *verdict)
{
	size_t count = 0;

	for (size_t i = 0; i < verdict->results.count; i++)
		count += verdict->results.items[i].reason == REASON_UNMAPPED_SOURCES ||
			 verdict->results.items[i].reason == REASON_UNDECIDED;
	return count;
}

/* A figure from part of the data can prove nothing. */
static void doubt_passes(struct verdict *verdict)
{
	for (size_t i = 0; i < verdict->results.count; i++)
		if (verdict->results.items[i].outcome == OUTCOME_PASSED)
			decide(&verdict->results.items[i], OUTCOME_SKIPPED, REASON_LOST_DATA);
	add_result(verdict, RULE_HAS_ALL_DATA, NULL)->outcome = OUTCOME_FAILED;
}

void verdict_reach(struct verdict *verdict, const struct sums *sums, struct verdict_terms terms)
{
	const struct gate_rules *const rules = sums->rules;

	judge_rates(verdict, NULL, &sums->all.now, rules->total);
	if (rules->max_unused.is_set)
		add_count(verdict, RULE_UNUSED_LINES, NULL, sums->all.now.unused.lines,
			  rules->max_unused.count, CHANGE_LISTS);
	judge_drop(verdict, sums, NULL, &sums->all, rules->max_drop);
	if (rules->max_lost.is_set)
		judge_lost(verdict, sums);
	for (enum kind kind = 0; kind < KINDS; kind++)
		if (rules->per_file[kind].is_set)
			judge_files(verdict, sums, kind);
	refuse_stale(verdict, 0, sums->all.now.stale_sources);
	for (size_t i = 0; i < rules->components.count; i++)
		judge_component(verdict, sums, &rules->components.items[i], &sums->components[i]);
	judge_changes(verdict, sums, NULL, &rules->changed, &sums->all.changes);
	judge_missing_data(verdict, sums);
	for (size_t i = 0; terms.has_history && i < verdict->results.count; i++) {
		if (verdict->results.items[i].reason == REASON_NO_BASELINE) {
			verdict->results.items[i].reason = REASON_NO_ANCESTOR;
			terms.needs_rules = false;
		}
	}
	if (terms.needs_rules && sums->has_baseline && !terms.has_history && !has_drop_rule(rules))
		add_result(verdict, RULE_USES_BASELINE, NULL)->outcome = OUTCOME_FAILED;
	if (terms.needs_rules && verdict_count(verdict, OUTCOME_SKIPPED) == verdict->results.count)
		add_result(verdict, RULE_HAS_RULES, NULL)->outcome = OUTCOME_FAILED;
	if (terms.lost_data && verdict->results.count > 0)
		doubt_passes(verdict);
	verdict->passed = verdict_count(verdict, OUTCOME_FAILED) == 0;
	verdict->is_refused = !verdict->passed &&
			      count_refusals(verdict) == verdict_count(verdict, OUTCOME_FAILED);
}

void verdict_of_totals(struct verdict *verdict, const struct totals *totals,
		       const struct percent limits[KINDS])
{
	judge_rates(verdict, NULL, totals, limits);
	refuse_stale(verdict, 0, totals->stale_sources);
	verdict->passed = verdict_count(verdict, OUTCOME_FAILED) == 0;
}
