#include "gate/rules.h"

#include <fnmatch.h>

#include "base/path.h"

static bool matches_from(const char *pattern, const char *path)
{
	return fnmatch(pattern, path, FNM_NOESCAPE | FNM_LEADING_DIR) == 0;
}

/* `full` is the whole path, and `inner` its end: the part below the rules' directory. */
static bool matches(const char *pattern, struct span full, struct span inner)
{
	const bool from_here = strncmp(pattern, "./", 2) == 0;

	pattern += from_here ? 2 : 0;

	if (pattern[0] == '/' && matches_from(pattern, full.data))
		return true;
	if (pattern[0] == '/' || from_here)
		return matches_from(pattern + (pattern[0] == '/'), inner.data);
	if (strncmp(pattern, "*/", 2) == 0 && matches_from(pattern + 2, inner.data))
		return true;
	for (; inner.size > 0; span_cut(&inner, '/'))
		if (matches_from(pattern, inner.data))
			return true;
	return false;
}

static struct span inner_path(const struct gate_rules *rules, struct span path)
{
	if (rules->directory.size > 0)
		path_below(path, rules->directory, &path);
	span_skip(&path, SPAN("./"));
	return path;
}

void rule_patterns_add(struct rule_patterns *set, const string_list *patterns, uint32_t number)
{
	for (size_t i = 0; i < patterns->count; i++) {
		*vector_push(&set->patterns) = patterns->items[i];
		*vector_push(&set->owners) = number;
	}
}

const pattern_numbers *rule_patterns_find(struct rule_patterns *set, const struct gate_rules *rules,
					  struct span path)
{
	pattern_numbers *const found = &set->found;
	const struct span inner = inner_path(rules, path);
	size_t kept = 0;

	if (set->patterns.count == 0)
		return found;
	if (!set->index)
		set->index = pattern_index_new(&set->patterns, PATTERN_SHELL);
	pattern_index_find(set->index, path, found);
	for (size_t i = 0; i < found->count; i++) {
		const uint32_t pattern = found->items[i];
		const uint32_t owner = set->owners.items[pattern];

		if ((kept == 0 || found->items[kept - 1] != owner) &&
		    matches(set->patterns.items[pattern], path, inner))
			found->items[kept++] = owner;
	}
	found->count = kept;
	return found;
}

void rule_patterns_free(struct rule_patterns *set)
{
	vector_free(&set->patterns);
	vector_free(&set->owners);
	vector_free(&set->found);
	pattern_index_free(set->index);
}

struct component_finder component_finder_start(const struct gate_rules *rules)
{
	struct component_finder finder = {
		rules, .of_owner = memory_new(rules->codeowners.owners.count + 1, sizeof(uint32_t))
	};

	for (uint32_t i = 0; i < rules->components.count; i++) {
		rule_patterns_add(&finder.paths, &rules->components.items[i].paths, i);
		if (rules->components.items[i].owner)
			finder.of_owner[rules->components.items[i].owner - 1] = i + 1;
	}
	return finder;
}

const pattern_numbers *components_find(struct component_finder *finder, struct span path,
				       struct span name)
{
	const pattern_numbers *const by_path =
		rule_patterns_find(&finder->paths, finder->rules, path);
	pattern_numbers *const found = &finder->found;
	size_t kept = 0;

	if (finder->rules->codeowners.owners.count == 0 || path_is_full(name))
		return by_path;
	found->count = 0;
	codeowners_find(&finder->rules->codeowners, name, found);
	for (size_t i = 0; i < found->count; i++)
		if (finder->of_owner[found->items[i]])
			found->items[kept++] = finder->of_owner[found->items[i]] - 1;
	found->count = kept;
	for (size_t i = 0; i < by_path->count; i++)
		*vector_push(found) = by_path->items[i];
	pattern_numbers_sort(found);
	return found;
}

void component_finder_free(struct component_finder *finder)
{
	rule_patterns_free(&finder->paths);
	memory_free(finder->of_owner);
	vector_free(&finder->found);
}

static void list_limit(struct gate_rules *rules, enum kind kind, struct percent limit)
{
	for (size_t i = 0; limit.is_set && i < rules->all_limits[kind].count; i++)
		limit.is_set = rules->all_limits[kind].items[i].billionths != limit.billionths;
	if (limit.is_set)
		*vector_push(&rules->all_limits[kind]) = limit;
}

static void list_limits(struct gate_rules *rules, const struct percent limits[KINDS],
			const struct changed_limits *changed)
{
	for (enum kind kind = 0; kind < KINDS; kind++)
		list_limit(rules, kind, limits[kind]);
	list_limit(rules, KIND_LINES, changed->lines);
	list_limit(rules, KIND_BRANCHES, changed->branches);
}

void rules_list_limits(struct gate_rules *rules)
{
	list_limits(rules, rules->total, &rules->changed);
	list_limits(rules, rules->per_file, &rules->changed);
	for (size_t i = 0; i < rules->components.count; i++)
		list_limits(rules, rules->components.items[i].limits,
			    &rules->components.items[i].changed);
}

struct percent rules_missed_limit(const struct gate_rules *rules, enum kind kind,
				  struct ratio ratio)
{
	struct percent missed = { 0 };

	for (size_t i = 0; i < rules->all_limits[kind].count; i++)
		missed = lower_missed_limit(ratio, missed, rules->all_limits[kind].items[i]);
	return missed;
}

void rules_free(struct gate_rules *rules)
{
	for (size_t i = 0; i < rules->components.count; i++)
		vector_free(&rules->components.items[i].paths);
	vector_free(&rules->components);
	codeowners_free(&rules->codeowners);
	vector_free(&rules->may_lack_data);
	for (enum kind kind = 0; kind < KINDS; kind++)
		vector_free(&rules->all_limits[kind]);
}

bool rules_need_all_sources(const struct gate_rules *rules)
{
	for (enum kind kind = 0; kind < KINDS; kind++)
		if (rules->total[kind].is_set || rules->per_file[kind].is_set)
			return true;
	return rules->components.count > 0 || rules->max_unused.is_set;
}

bool rules_are_set(const struct gate_rules *rules)
{
	const struct changed_limits *const changed = &rules->changed;

	return rules_need_all_sources(rules) || changed->lines.is_set || changed->branches.is_set ||
	       changed->max_missed.is_set || changed->max_unmeasured.is_set ||
	       changed->max_excluded.is_set || rules->max_drop.is_set || rules->max_lost.is_set;
}
