#include "report/words.h"

#include <inttypes.h>

#include "base/escape.h"
#include "base/path.h"

enum { VERDICT_DECIMALS = 2 };

// clang-format off
const struct list_words change_list_words[CHANGE_LISTS] = {
	[ADDED_MISSED] = {
		"missed_changed_lines", "Changed lines that no test ran",
		{ " was not run", " were not run" },
		.level = "warning", "Not covered", { "No test ran this line", "No test ran these lines" },
	},
	[ADDED_MISSED_BRANCHES] = {
		"missed_changed_branches", "Changed lines with a branch that no test took",
		.level = "notice", "Branch not covered",
		{ "No test took a branch of this line", "No test took a branch of these lines" },
	},
	[ADDED_UNMEASURED] = {
		"unmeasured_changed_lines",
		"Changed lines that are unmeasured: code that the data has no record of",
		{ " is unmeasured: the data has no record of it",
		  " are unmeasured: the data has no record of them" },
		.level = "warning", "Unmeasured",
		{ "The coverage data has no record of this line",
		  "The coverage data has no record of these lines" },
	},
	[ADDED_STALE] = {
		"stale_changed_lines",
		.title = "Changed lines missing from the coverage data (rebuild and rerun the tests)",
	},
	[ADDED_EXCLUDED] = {
		"excluded_changed_lines", "Changed lines that a marker or the config excludes",
		.level = "notice", "Excluded", { "This line is excluded from coverage",
						 "These lines are excluded from coverage" },
	},
	[ADDED_COMPILED_OUT] = {
		"compiled_out_changed_lines", "Changed lines that are compiled out: under an #if that no build took",
		{ " is compiled out", " are compiled out" },
		.level = "notice", "Compiled out", { "No build compiled this line", "No build compiled these lines" },
	},
	[LOST_LINES] = {
		"lost_lines", "Lines that lost coverage",
		{ " lost coverage: it ran in the baseline", " lost coverage: they ran in the baseline" },
		"lost coverage", "warning", "Lost coverage",
		{ "This line ran in the baseline, and no longer does",
		  "These lines ran in the baseline, and no longer do" },
	},
	[LOST_FUNCTIONS] = {
		"lost_functions", "Functions that are no longer called",
		.finding = { " is no longer called" },
	},
	[LOST_BRANCHES] = {
		"lost_branches", "Lines with a branch that is no longer taken",
		{ "a branch lost coverage: it was taken in the baseline" },
		"a branch lost coverage", "notice", "Lost coverage",
		{ "A branch of this line is no longer taken", "A branch of these lines is no longer taken" },
	},
	[GAINED_LINES] = {
		"gained_lines", "Lines that gained coverage",
		{ " gained coverage", " gained coverage" },
		"gained coverage", "notice", "Gained coverage",
		{ "A test now runs this line", "A test now runs these lines" },
	},
	[GAINED_FUNCTIONS] = {
		"gained_functions", "Functions that are now called", .finding = { " is now called" },
	},
	[GAINED_BRANCHES] = {
		"gained_branches", "Lines with a branch that is now taken",
		{ "a branch gained coverage" }, .mark = "a branch gained coverage",
	},
	[UNDECIDED_LOSS] = {
		"undecided_lines", "Lines that ran in the baseline and not now, through this change or the target branch's",
		.finding = { " ran in the baseline and not now; the target branch may be the cause",
			     " ran in the baseline and not now; the target branch may be the cause" },
	},
};
// clang-format on

const char *const outcome_labels[] = { "ok", "FAIL", "skip" };

// clang-format off
static const struct {
	const char *scope;   /* for all the sources */
	const char *suffix;  /* after a component's name */
	const char *measure; /* NULL for the kind of coverage */
	const char *limit;   /* NULL if it is a number of the rule's */
	const char *remark;  /* for a failure; NULL if that is its shortfall */
} rule_texts[RULES] = {
	[RULE_RATE]             = { "total", .suffix = "" },
	[RULE_CHANGED_RATE]     = { "changed", .suffix = " changed" },
	[RULE_DROP]             = { "total against baseline", .suffix = " against baseline" },
	[RULE_FILE_RATE]        = { .scope = "per file" },
	[RULE_LOST_LINES]       = { "total against baseline", .measure = "lost lines" },
	[RULE_MISSED_LINES]     = { "changed", " changed", .measure = "missed lines" },
	[RULE_UNMEASURED_LINES] = { "changed", " changed", .measure = "unmeasured lines" },
	[RULE_EXCLUDED_LINES]   = { "changed", " changed", .measure = "excluded lines" },
	[RULE_UNUSED_LINES]     = { "total", .measure = "unused lines" },
	[RULE_STALE_LINES]      = { "changed", .measure = "lines with no data" },
	[RULE_FILES_WITHOUT_DATA] = { "changed", NULL, "files with no data", NULL,
		"no build compiled them; build them and capture with --all, exclude them, or set allow-no-data" },
	[RULE_HAS_FILES]        = { NULL, "", "files", "at least 1", "its paths match no file" },
	[RULE_HAS_FRESH_SOURCES] = { "changed", NULL, "stale sources", .limit = "at most 0" },
	[RULE_USES_BASELINE]    = { "baseline", NULL, "rules", "at least 1",
		"no rule uses it; set max-drop or max-lost" },
	[RULE_HAS_RULES]        = { "gate", NULL, "rules", "at least 1",
		"no rule applies; set one in .covfold.yaml, or give --fail-under-lines" },
	[RULE_HAS_ALL_DATA]     = { "input", NULL, "errors", "at most 0",
		"data was lost, so the figures are incomplete" },
};
// clang-format on

static const char *figure_of(struct ratio ratio, uint32_t decimals, struct arena *arena)
{
	if (ratio.found == 0)
		return "-";
	return arena_printf(arena, "%s%% (%" PRIu64 "/%" PRIu64 ")",
			    rate_print_down(ratio, decimals).text, ratio.hit, ratio.found);
}

static const char *needs_more(uint64_t count, enum kind kind, struct arena *arena)
{
	return arena_printf(arena, "needs %" PRIu64 " more %s", count, kind_noun(kind, count));
}

/* A rate that fell too far gets as many decimals as it takes to show that. */
static uint32_t decimals_of(const struct rule_result *result)
{
	uint32_t decimals = VERDICT_DECIMALS;

	while (result->rule == RULE_DROP && result->shortfall > 0 && decimals < MOST_DECIMALS &&
	       rate_print_down(result->ratio, decimals).billionths + result->percent.billionths >=
		       rate_print_down(result->before, decimals).billionths)
		decimals++;
	return decimals;
}

static const char *figure_text(const struct rule_result *result, const struct sums *sums,
			       struct arena *arena)
{
	if (result->rule >= RULE_HAS_FILES || result->reason == REASON_NO_DIFF ||
	    result->reason == REASON_NO_DATA || result->reason == REASON_STALE_SOURCES ||
	    result->reason == REASON_UNMAPPED_SOURCES ||
	    (result->rule == RULE_LOST_LINES && sums->all.compared_sources == 0))
		return "-";
	if (result->rule == RULE_FILE_RATE)
		return arena_printf(arena, "%" PRIu64 " of %" PRIu64 " below", result->count,
				    sums->all.now.sources);
	if (result->rule >= RULE_LOST_LINES)
		return arena_printf(arena, "%" PRIu64, result->count);
	return figure_of(result->ratio, decimals_of(result), arena);
}

static const char *limit_text(const struct rule_result *result, struct arena *arena)
{
	const struct printed_rate percent = percent_print(result->percent);

	if (result->reason == REASON_NO_LIMIT)
		return "-";
	if (rule_texts[result->rule].limit)
		return rule_texts[result->rule].limit;
	if (result->rule >= RULE_LOST_LINES)
		return arena_printf(arena, "at most %" PRIu64, result->most);
	if (result->rule != RULE_DROP)
		return arena_printf(arena, "at least %s%%", percent.text);

	const char *const before =
		result->before.found
			? arena_printf(arena, "%s%% (the baseline)",
				       rate_print_down(result->before, decimals_of(result)).text)
			: "the baseline";

	return percent.billionths == 0
		       ? arena_printf(arena, "at least %s", before)
		       : arena_printf(arena, "at most %s below %s", percent.text, before);
}

static const char *reason_text(const struct rule_result *result, struct arena *arena)
{
	switch (result->reason) {
	case REASON_FIGURE:
		break;
	case REASON_NO_DATA:
		return arena_printf(arena, "no data on %s", kind_name(result->kind));
	case REASON_NO_DIFF:
		return "no --diff or --since was given";
	case REASON_NO_BASELINE:
		return "no --baseline was given";
	case REASON_NO_ANCESTOR:
		return "the history has no earlier commit yet";
	case REASON_NO_LIMIT:
		return "it has no limit";
	case REASON_BASELINE_LACKS_KIND:
		return arena_printf(arena, "the baseline has no data on %s",
				    kind_name(result->kind));
	case REASON_BASELINE_LACKS_SOURCES:
		return "the baseline has none of these sources";
	case REASON_STALE_LINES:
		return arena_printf(arena,
				    "no data on %" PRIu64
				    " changed %s; rebuild and rerun, or set allow-no-data",
				    result->count, kind_noun(KIND_LINES, result->count));
	case REASON_STALE_SOURCES:
		return arena_printf(arena, "%" PRIu64 " source%s stale; " STALE_ADVICE,
				    result->doubts, result->doubts == 1 ? " is" : "s are");
	case REASON_UNMAPPED_SOURCES:
		return arena_printf(arena,
				    "refused, as the baseline is of another text of %" PRIu64
				    " source%s",
				    result->doubts, plural(result->doubts));
	case REASON_UNDECIDED:
		return arena_printf(arena,
				    "refused, as the target branch may have lost %" PRIu64
				    " %s; use the baseline of the merge base",
				    result->doubts, kind_noun(result->kind, result->doubts));
	case REASON_NOTHING_CHANGED:
		return result->kind == KIND_BRANCHES ? "no branch changed"
		       : result->unmeasured + result->excluded + result->compiled_out
			       ? ""
			       : "no line of code changed";
	case REASON_FEW_LINES:
		return arena_printf(arena, "fewer than %" PRIu64 " lines of code changed",
				    result->most);
	case REASON_LOST_DATA:
		return "data was lost";
	}
	if (rule_texts[result->rule].remark)
		return rule_texts[result->rule].remark;
	if (result->shortfall == 0)
		return "";
	if (result->rule >= RULE_LOST_LINES && result->rule != RULE_MISSED_LINES)
		return arena_printf(arena, "%" PRIu64 " too many", result->shortfall);
	return needs_more(result->shortfall, result->kind, arena);
}

static const char *remark_text(const struct rule_result *result, struct arena *arena)
{
	const struct {
		uint64_t count;
		const char *state;
	} others[] = { { result->unmeasured, "unmeasured" },
		       { result->excluded, "excluded" },
		       { result->compiled_out, "compiled out" } };
	const char *text = reason_text(result, arena);

	for (size_t i = 0; result->reason != REASON_STALE_LINES &&
			   result->reason != REASON_LOST_DATA && i < COUNT_OF(others);
	     i++)
		if (others[i].count > 0)
			text = arena_printf(arena, "%s%s%" PRIu64 " changed %s %s", text,
					    *text ? "; " : "", others[i].count,
					    others[i].count == 1 ? "line is" : "lines are",
					    others[i].state);
	return text;
}

static void add_details(struct text_list *details, const struct rule_result *result,
			const struct sums *sums, struct arena *arena)
{
	const struct ranking *const low = &sums->too_low[result->kind];

	for (size_t i = 0; result->rule == RULE_FILE_RATE && i < low->worst.count; i++) {
		const struct ranked *const file = &low->worst.items[i];

		*vector_push(&details->items) =
			arena_printf(arena, "%s: %s, %s", file->path,
				     figure_of(file->ratio, VERDICT_DECIMALS, arena),
				     needs_more(percent_shortfall(file->ratio, result->percent),
						result->kind, arena));
		details->more = low->offered - low->worst.count;
	}
	for (size_t i = 0; result->rule == RULE_FILES_WITHOUT_DATA && i < sums->changed_count; i++)
		if (sums->changed[i].lack == UNIT_LACKS_DATA)
			*vector_push(&details->items) = sums->changed[i].name.data;
}

static struct rule_words words_of_rule(const struct rule_result *result, const struct sums *sums,
				       struct arena *arena)
{
	const char *const measure = rule_texts[result->rule].measure;
	struct rule_words words = {
		.result = result,
		.scope = result->component
				 ? arena_printf(arena, "component %s%s", result->component->name,
						rule_texts[result->rule].suffix)
				 : rule_texts[result->rule].scope,
		.measure = measure ? measure : kind_name(result->kind),
		.figure = figure_text(result, sums, arena),
		.limit = limit_text(result, arena),
		.remark = remark_text(result, arena),
		.details.key = "details",
	};

	words.sentence = arena_printf(arena, "%s, against a limit of %s%s%s", words.figure,
				      words.limit, *words.remark ? ": " : "", words.remark);
	words.details.title = arena_printf(arena, "%s, %s", words.scope, words.measure);
	add_details(&words.details, result, sums, arena);
	return words;
}

const char *describe_rule(const struct rule_result *result, const struct sums *sums,
			  struct arena *arena)
{
	struct rule_words words = words_of_rule(result, sums, arena);

	vector_free(&words.details.items);
	return arena_printf(arena, "%s: %s", words.details.title, words.sentence);
}

static const char *difference_text(const struct file_difference *file, struct arena *arena)
{
	const char *const change = arena_printf(
		arena, "%s: %s, was %s", file->name,
		file->now.found ? figure_of(file->now, VERDICT_DECIMALS, arena) : "no data",
		file->before.found ? figure_of(file->before, VERDICT_DECIMALS, arena) : "no data");

	if (file->lost == 0 && file->gained == 0)
		return change;
	return arena_printf(arena, "%s; %" PRIu64 " lost, %" PRIu64 " gained", change, file->lost,
			    file->gained);
}

static void add_lists(struct text_list lists[VERDICT_LISTS], const struct sums *sums,
		      struct arena *arena)
{
	struct text_list *const differences = &lists[LIST_OF_DIFFERENCES];
	struct text_list *const headers = &lists[LIST_OF_HEADERS];

	for (size_t list = 0; list < CHANGE_LISTS; list++) {
		lists[list] = (struct text_list){ change_list_words[list].key,
						  change_list_words[list].title,
						  .more = sums->list_sizes[list] -
							  sums->lists[list].count };
		for (size_t i = 0; i < sums->lists[list].count; i++) {
			const struct named_lines item = sums->lists[list].items[i];

			*vector_push(&lists[list].items) =
				item.lines.last > item.lines.first
					? arena_printf(arena, "%s:%" PRIu32 "-%" PRIu32, item.name,
						       item.lines.first, item.lines.last)
					: arena_printf(arena, "%s:%" PRIu32, item.name,
						       item.lines.first);
		}
	}
	*differences =
		(struct text_list){ "files_against_baseline",
				    "Files whose lines differ from the baseline",
				    .more = sums->difference_count - sums->differences.count };
	for (size_t i = 0; i < sums->differences.count; i++)
		*vector_push(&differences->items) =
			difference_text(&sums->differences.items[i], arena);
	lists[LIST_OF_STALE_SOURCES] = (struct text_list){
		"stale_sources", "Stale sources, which were edited after their build",
		.more = sums->all.now.stale_sources - sums->stale_sources.count
	};
	for (size_t i = 0; i < sums->stale_sources.count; i++)
		*vector_push(&lists[LIST_OF_STALE_SOURCES].items) = sums->stale_sources.items[i];
	*headers = (struct text_list){ "changed_headers_without_data",
				       .title = "Changed headers with no data" };
	lists[LIST_OF_CONFIGS] = (struct text_list){
		"changed_configs",
		.title = "Changed config files, which set the rules and the exclusions"
	};
	for (size_t i = 0; i < sums->changed_count; i++) {
		if (sums->changed[i].lack == HEADER_LACKS_DATA)
			*vector_push(&headers->items) = sums->changed[i].name.data;
		if (span_equal(path_name(sums->changed[i].name), SPAN(CONFIG_NAME)) ||
		    (sums->rules->file_name.size > 0 &&
		     span_equal(path_name(sums->changed[i].name), sums->rules->file_name)))
			*vector_push(&lists[LIST_OF_CONFIGS].items) = sums->changed[i].name.data;
	}
}

struct verdict_words verdict_words_of(const struct report_writer *writer)
{
	const struct sums *const sums = &writer->results->sums;
	struct verdict_words words = { .count = writer->verdict ? writer->verdict->results.count
								: 0 };

	words.rules = arena_array(&words.arena, struct rule_words, words.count);
	for (size_t i = 0; writer->verdict && i < words.count; i++)
		words.rules[i] =
			words_of_rule(&writer->verdict->results.items[i], sums, &words.arena);
	add_lists(words.lists, sums, &words.arena);
	return words;
}

void verdict_words_free(struct verdict_words *words)
{
	for (size_t i = 0; i < words->count; i++)
		vector_free(&words->rules[i].details.items);
	for (size_t i = 0; i < VERDICT_LISTS; i++)
		vector_free(&words->lists[i].items);
	arena_free(&words->arena);
}

void describe_missed_thresholds(const struct results *results, const struct gate_rules *rules,
				struct buffer *lines)
{
	for (size_t i = 0; i < results->thresholds.results.count; i++) {
		const struct rule_result *const result = &results->thresholds.results.items[i];
		const char *const kind = kind_name(result->kind);
		const struct ratio ratio = result->ratio;

		if (result->reason == REASON_NO_DATA)
			buffer_printf(
				lines,
				"gate failed: %s must reach %s%%, and there is no data on %s%c",
				kind, percent_print(result->percent).text, kind, '\0');
		else if (result->reason == REASON_STALE_SOURCES)
			buffer_printf(
				lines,
				"gate failed: the rate of %s is of stale sources; " STALE_ADVICE
				"%c",
				kind, '\0');
		else if (result->outcome == OUTCOME_FAILED)
			buffer_printf(
				lines,
				"gate failed: %s%% (%" PRIu64 " of %" PRIu64
				" %s) is below %s%%; %" PRIu64 " more would meet it%c",
				rate_print(ratio, 1, rules_missed_limit(rules, result->kind, ratio))
					.text,
				ratio.hit, ratio.found, kind_noun(result->kind, ratio.found),
				percent_print(result->percent).text, result->shortfall, '\0');
	}
}

void describe_code(struct span code, struct buffer *out)
{
	enum { TAB_STOP = 8 };

	for (size_t column = 0; code.size > 0;) {
		const size_t size = code.size;
		const struct span part = span_cut(&code, '\t');

		escape_for_terminal(part, out);
		column += span_characters(part);
		if (part.size < size) {
			buffer_printf(out, "%*s", (int)(TAB_STOP - column % TAB_STOP), "");
			column += TAB_STOP - column % TAB_STOP;
		}
	}
}
