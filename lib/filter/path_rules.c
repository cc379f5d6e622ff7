#include "filter/path_rules.h"

#include <stdatomic.h>

#include "base/path.h"
#include "filter/directories.h"
#include "filter/pattern.h"
#include "filter/substitution.h"

enum rule_type { RULE_SUBSTITUTE, RULE_INCLUDE, RULE_EXCLUDE, RULE_TYPES };

struct rule_list {
	const char *option;
	const string_list *texts;
	atomic_bool
		*used; /* in shared memory; one more, after the excludes, says if any was dropped */
};

struct path_rules {
	struct rule_list lists[RULE_TYPES];
	VECTOR(struct substitution *) substitutions;
	directory_set root; /* one, or none */
	struct arena arena;
};

static size_t flags_size(const struct rule_list *list)
{
	return (list->texts->count + 1) * sizeof(atomic_bool);
}

static struct rule_list make_list(const char *option, const string_list *texts)
{
	struct rule_list list = { option, texts, NULL };

	list.used = memory_map_shared(flags_size(&list));
	return list;
}

static void mark_used(const struct rule_list *list, size_t index)
{
	if (!atomic_load(
		    &list->used[index])) /* a store would take the line from every other cache */
		atomic_store(&list->used[index], true);
}

struct path_rules *path_rules_new(const struct path_options *options, struct span working_directory,
				  struct error *error)
{
	struct path_rules *const rules = memory_new(1, sizeof(*rules));

	rules->lists[RULE_SUBSTITUTE] = make_list("--substitute", &options->substitutions);
	rules->lists[RULE_INCLUDE] = make_list("--include", &options->includes);
	rules->lists[RULE_EXCLUDE] = make_list("--exclude", &options->excludes);
	if (options->root)
		directories_add(&rules->root, path_resolve(&rules->arena, working_directory,
							   span_of(options->root)));

	for (size_t i = 0; i < options->substitutions.count; i++) {
		const char *const text = options->substitutions.items[i];
		struct error cause;
		struct substitution *const substitution = substitution_new(text, &cause);

		if (!substitution) {
			error_set(error, cause.kind, "--substitute '%s': %s", text, cause.text);
			path_rules_free(rules);
			return NULL;
		}
		*vector_push(&rules->substitutions) = substitution;
	}
	return rules;
}

void path_rules_free(struct path_rules *rules)
{
	if (!rules)
		return;
	for (enum rule_type type = 0; type < RULE_TYPES; type++)
		memory_unmap(rules->lists[type].used, flags_size(&rules->lists[type]));
	for (size_t i = 0; i < rules->substitutions.count; i++)
		substitution_free(rules->substitutions.items[i]);
	vector_free(&rules->substitutions);
	vector_free(&rules->root);
	arena_free(&rules->arena);
	memory_free(rules);
}

bool path_rules_substitute(const struct path_rules *rules, struct span *path, struct arena *arena,
			   problem_list *problems)
{
	const struct rule_list *const list = &rules->lists[RULE_SUBSTITUTE];
	bool matched = false;

	for (size_t i = 0; i < rules->substitutions.count; i++) {
		const enum substitution_result result =
			substitution_apply(rules->substitutions.items[i], path, arena);

		if (result == SUBSTITUTION_GAVE_UP)
			problems_add(problems, PROBLEM_USAGE, "", 0,
				     "--substitute '%s' backtracks too much on %.*s",
				     list->texts->items[i], SPAN_ARGS(*path));
		if (result != SUBSTITUTION_NO_MATCH)
			mark_used(list, i);
		matched |= result == SUBSTITUTION_DONE;
	}
	return matched;
}

/* Tries them all, so that one which another overshadows still counts as used. */
static bool any_matches(const struct rule_list *list, struct span path)
{
	bool any = false;

	for (size_t i = 0; i < list->texts->count; i++) {
		if (pattern_matches(list->texts->items[i], path)) {
			mark_used(list, i);
			any = true;
		}
	}
	return any;
}

bool path_rules_keep(const struct path_rules *rules, struct span path)
{
	const struct rule_list *const includes = &rules->lists[RULE_INCLUDE];
	const bool included = includes->texts->count == 0 || any_matches(includes, path);
	const struct rule_list *const excludes = &rules->lists[RULE_EXCLUDE];
	const bool kept = !any_matches(excludes, path) && included;

	if (!kept)
		mark_used(excludes, excludes->texts->count);
	return kept;
}

bool path_rules_dropped_any(const struct path_rules *rules)
{
	const struct rule_list *const excludes = &rules->lists[RULE_EXCLUDE];

	return atomic_load(&excludes->used[excludes->texts->count]);
}

struct span path_rules_shorten(const struct path_rules *rules, struct span path,
			       struct arena *scratch)
{
	struct span rest;

	return directories_hold(&rules->root, path, &rest, scratch) ? rest : path;
}

const char *path_rules_file_of(const struct path_rules *rules, struct span path,
			       struct arena *arena)
{
	const char *const as_it_is = arena_copy(arena, path).data;

	if (rules->root.count == 0 || path_is_absolute(path))
		return as_it_is;

	/* A substitution can make a name relative too, and that one is not below the root. */
	const char *const below_root = path_resolve(arena, rules->root.items[0].path, path).data;

	return file_exists(below_root) || !file_exists(as_it_is) ? below_root : as_it_is;
}

void path_rules_report_unused(const struct path_rules *rules, problem_list *problems)
{
	for (enum rule_type type = 0; type < RULE_TYPES; type++) {
		const struct rule_list *const list = &rules->lists[type];

		for (size_t i = 0; i < list->texts->count; i++)
			if (!atomic_load(&list->used[i]))
				problems_add(problems, PROBLEM_UNUSED, "", 0,
					     "%s '%s' is unused: it matched no source",
					     list->option, list->texts->items[i]);
	}
}
