#include "gate/verdict.h"

#include <inttypes.h>

#include "base/path.h"

__attribute__((format(printf, 2, 3))) static const char *text(struct verdict *verdict,
							      const char *format, ...)
{
	struct buffer made = { 0 };
	va_list arguments;

	va_start(arguments, format);
	buffer_vprintf(&made, format, arguments);
	va_end(arguments);

	const char *const copy = arena_copy(&verdict->arena, buffer_span(&made)).data;

	buffer_free(&made);
	return copy;
}

static const char *percent_text(struct verdict *verdict, const char *lead, struct percent percent,
				const char *unit)
{
	struct buffer number = { 0 };

	percent_write(percent, &number);

	const char *const result = text(verdict, "%s%s%s", lead, buffer_string(&number), unit);

	buffer_free(&number);
	return result;
}

/* Cut off, not rounded, so that a figure that misses a limit does not seem to reach it. */
static const char *rate_text(struct verdict *verdict, struct ratio ratio)
{
	const uint64_t hundredths =
		(uint64_t)((long double)ratio.hit * 10000 / (long double)ratio.found);

	return text(verdict, "%" PRIu64 ".%02" PRIu64 "%%", hundredths / 100, hundredths % 100);
}

static const char *figure_text(struct verdict *verdict, struct ratio ratio)
{
	if (ratio.found == 0)
		return "-";
	return text(verdict, "%s (%" PRIu64 "/%" PRIu64 ")", rate_text(verdict, ratio), ratio.hit,
		    ratio.found);
}

static struct ruling *add_ruling(struct verdict *verdict, const char *scope, const char *measure,
				 const char *limit)
{
	struct ruling *const ruling = vector_push(&verdict->rulings);

	*ruling = (struct ruling){ scope, measure, "-", limit, OUTCOME_PASSED, .remark = "" };
	return ruling;
}

static void decide(struct ruling *ruling, enum outcome outcome, const char *remark)
{
	ruling->outcome = outcome;
	ruling->remark = remark;
}

static const char *more_text(struct verdict *verdict, uint64_t count, enum kind kind)
{
	return text(verdict, "needs %" PRIu64 " more %s", count, kind_noun(kind, count));
}

static void fall_short(struct verdict *verdict, struct ruling *ruling, uint64_t count,
		       enum kind kind)
{
	ruling->shortfall = count;
	if (count > 0)
		decide(ruling, OUTCOME_FAILED, more_text(verdict, count, kind));
}

static struct ruling *add_rate(struct verdict *verdict, const char *scope, enum kind kind,
			       struct ratio ratio, const char *limit)
{
	struct ruling *const ruling = add_ruling(verdict, scope, kind_name(kind), limit);

	ruling->ratio = ratio;
	ruling->figure = figure_text(verdict, ratio);
	if (ratio.found == 0)
		decide(ruling, OUTCOME_FAILED, text(verdict, "no data on %s", kind_name(kind)));
	return ruling;
}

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
		decide(ruling, OUTCOME_FAILED, text(verdict, "no data on %s", kind_name(kind)));
		return;
	}
	ruling->figure = text(verdict, "%" PRIu64 " of %" PRIu64 " below", low->offered,
			      tally->all.now.sources);
	fall_short(verdict, ruling, tally->shortfalls[kind], kind);
	for (size_t i = 0; i < low->worst.count; i++) {
		const struct ranked *const file = &low->worst.items[i];

		*vector_push(&ruling->details) =
			text(verdict, "%s: %s, %s", file->path, figure_text(verdict, file->ratio),
			     more_text(verdict, percent_shortfall(file->ratio, limit), kind));
	}
	ruling->more_details = low->offered - low->worst.count;
}

/* A component that the baseline lacks is new. The total cannot be. */
static void judge_drop(struct verdict *verdict, const struct evidence *evidence, const char *scope,
		       const struct figures *figures, struct percent drop)
{
	const uint32_t kinds = evidence->tally->rules->drop_kinds;
	const bool is_total = figures == &evidence->tally->all;

	for (enum kind kind = 0; drop.is_set && kind < KINDS; kind++) {
		if (kinds ? !(kinds & 1U << kind) : kind != KIND_LINES)
			continue;

		const struct ratio now = totals_of(&figures->now, kind);
		const struct ratio before = totals_of(&figures->before, kind);
		const char *const lead =
			text(verdict, "%s less ",
			     before.found ? rate_text(verdict, before) : "baseline");
		struct ruling *const ruling =
			add_rate(verdict, text(verdict, "%s against baseline", scope), kind, now,
				 percent_text(verdict, lead, drop, ""));

		if (!evidence->has_baseline)
			decide(ruling, OUTCOME_SKIPPED, "no --baseline was given");
		else if (before.found == 0)
			decide(ruling, is_total ? OUTCOME_FAILED : OUTCOME_SKIPPED,
			       text(verdict, "the baseline has no data on %s", kind_name(kind)));
		else
			fall_short(verdict, ruling, percent_shortfall_from(now, before, drop),
				   kind);
	}
}

static void judge_components(struct verdict *verdict, const struct evidence *evidence)
{
	const struct gate_rules *const rules = evidence->tally->rules;

	for (size_t i = 0; i < rules->components.count; i++) {
		const struct component *const component = &rules->components.items[i];
		const struct figures *const figures = &evidence->tally->components[i];
		const char *const scope = text(verdict, "component %s", component->name);

		if (figures->now.sources == 0) {
			decide(add_ruling(verdict, scope, "files", "at least 1"), OUTCOME_FAILED,
			       "its paths match no file");
			continue;
		}
		judge_limits(verdict, scope, &figures->now, component->limits);
		if (evidence->has_baseline || component->max_drop.is_set)
			judge_drop(verdict, evidence, scope, figures,
				   component->max_drop.is_set ? component->max_drop
							      : rules->max_drop);
	}
}

static bool has_extension(struct span path, const char *extensions)
{
	for (struct span rest = span_of(extensions); rest.size > 0;)
		if (span_compare_ignoring_case(span_cut(&rest, ' '), path_extension(path)) == 0)
			return true;
	return false;
}

static void list_missed(struct verdict *verdict, const struct changed_file *changed)
{
	for (size_t i = 0; i < changed->missed.count; i++) {
		const struct line_range range = changed->missed.items[i];
		const char *const start =
			text(verdict, "%s:%" PRIu32, changed->file->path.data, range.first);

		*vector_push(&verdict->missed_lines) =
			range.last > range.first ? text(verdict, "%s-%" PRIu32, start, range.last)
						 : start;
	}
}

/* Gives the changed lines of all the files that have data. */
static struct ratio survey_changes(struct verdict *verdict, const struct evidence *evidence,
				   string_list *without_data)
{
	const struct gate_rules *const rules = evidence->tally->rules;
	struct ratio lines = { 0 };

	for (size_t i = 0; i < evidence->changes->count; i++) {
		const struct changed_file *const changed = &evidence->changes->files[i];
		const struct span path = changed->file->path;
		const bool is_unit = has_extension(path, "c cc cpp cxx c++ cp cppm ixx");

		lines.hit += changed->lines.hit;
		lines.found += changed->lines.found;
		list_missed(verdict, changed);
		if (changed->source.size > 0 ||
		    !(is_unit || has_extension(path, "h hh hpp hxx h++ inl ipp tpp tcc icc")) ||
		    evidence->is_excluded(evidence->context, path) ||
		    rules_match(rules, &rules->may_lack_data, path))
			continue;
		*vector_push(is_unit ? without_data : &verdict->headers_without_data) = path.data;
	}
	return lines;
}

static void judge_changed_rate(struct verdict *verdict, const struct evidence *evidence,
			       struct ratio lines)
{
	const struct gate_rules *const rules = evidence->tally->rules;
	struct ruling *const ruling =
		add_rate(verdict, "changed", KIND_LINES, lines,
			 percent_text(verdict, "at least ", rules->changed_lines, "%"));

	if (!evidence->changes)
		decide(ruling, OUTCOME_SKIPPED, "no --diff or --since was given");
	else if (lines.found == 0)
		decide(ruling, OUTCOME_PASSED, "no line of code changed");
	else if (lines.found < rules->min_lines)
		decide(ruling, OUTCOME_PASSED,
		       text(verdict, "fewer than %" PRIu64 " lines of code changed",
			    rules->min_lines));
	else
		fall_short(verdict, ruling, percent_shortfall(lines, rules->changed_lines),
			   KIND_LINES);
}

static void judge_missed(struct verdict *verdict, const struct evidence *evidence,
			 struct ratio lines)
{
	const uint64_t limit = evidence->tally->rules->max_missed;
	struct ruling *const ruling = add_ruling(verdict, "changed", "missed lines",
						 text(verdict, "at most %" PRIu64, limit));

	if (!evidence->changes) {
		decide(ruling, OUTCOME_SKIPPED, "no --diff or --since was given");
		return;
	}
	ruling->ratio = lines;
	ruling->figure = text(verdict, "%" PRIu64, lines.found - lines.hit);
	fall_short(verdict, ruling, subtract_saturating(lines.found - lines.hit, limit),
		   KIND_LINES);
}

static void judge_changes(struct verdict *verdict, const struct evidence *evidence)
{
	const struct gate_rules *const rules = evidence->tally->rules;
	string_list without_data = { 0 };
	const struct ratio lines = evidence->changes
					   ? survey_changes(verdict, evidence, &without_data)
					   : (struct ratio){ 0 };

	if (rules->changed_lines.is_set)
		judge_changed_rate(verdict, evidence, lines);
	if (rules->limits_missed)
		judge_missed(verdict, evidence, lines);
	if (without_data.count == 0)
		return;

	struct ruling *const ruling =
		add_ruling(verdict, "changed", "files with no data", "at most 0");

	ruling->figure = text(verdict, "%zu", without_data.count);
	ruling->details = without_data;
	decide(ruling, OUTCOME_FAILED, "capture with --all, exclude them, or set allow-no-data");
}

static bool has_drop_rule(const struct gate_rules *rules)
{
	for (size_t i = 0; i < rules->components.count; i++)
		if (rules->components.items[i].max_drop.is_set)
			return true;
	return rules->max_drop.is_set;
}

size_t verdict_count(const struct verdict *verdict, enum outcome outcome)
{
	size_t count = 0;

	for (size_t i = 0; i < verdict->rulings.count; i++)
		count += verdict->rulings.items[i].outcome == outcome;
	return count;
}

void verdict_reach(struct verdict *verdict, const struct evidence *evidence)
{
	const struct tally *const tally = evidence->tally;
	const struct gate_rules *const rules = tally->rules;

	judge_limits(verdict, "total", &tally->all.now, rules->total);
	judge_drop(verdict, evidence, "total", &tally->all, rules->max_drop);
	for (enum kind kind = 0; kind < KINDS; kind++)
		if (rules->per_file[kind].is_set)
			judge_files(verdict, tally, kind);
	judge_components(verdict, evidence);
	judge_changes(verdict, evidence);
	if (evidence->has_baseline && !has_drop_rule(rules))
		decide(add_ruling(verdict, "baseline", "rules", "at least 1"), OUTCOME_FAILED,
		       "no rule uses it; set max-drop");
	if (verdict_count(verdict, OUTCOME_SKIPPED) == verdict->rulings.count)
		decide(add_ruling(verdict, "gate", "rules", "at least 1"), OUTCOME_FAILED,
		       "no rule applies; set one in .covfold.yaml, or give --fail-under-lines");
	verdict->passed = verdict_count(verdict, OUTCOME_FAILED) == 0;
}

void verdict_free(struct verdict *verdict)
{
	for (size_t i = 0; i < verdict->rulings.count; i++)
		vector_free(&verdict->rulings.items[i].details);
	vector_free(&verdict->rulings);
	vector_free(&verdict->missed_lines);
	vector_free(&verdict->headers_without_data);
	arena_free(&verdict->arena);
}
