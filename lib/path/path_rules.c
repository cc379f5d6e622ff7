#include "path/path_rules.h"

#include "base/buffer.h"
#include "base/path.h"
#include "path/pattern_index.h"
#include "path/substitution.h"
#include "path/uses.h"

struct path_rules {
	struct uses lists[RULE_TYPES]; /* the spare flag of the excludes says if any was dropped */
	struct pattern_index *indexes[RULE_TYPES]; /* of the includes and the excludes */
	bool has_rooted[RULE_TYPES];
	const struct path_options *options;
	VECTOR(struct substitution *) substitutions;
	directory_set roots;
	struct arena arena;
};

static bool is_rooted(const char *pattern)
{
	return strncmp(pattern, "./", 2) == 0;
}

struct path_rules *path_rules_new(const struct path_options *options, struct span working_directory,
				  struct error *error)
{
	struct path_rules *const rules = memory_new(1, sizeof(*rules));

	rules->lists[RULE_SUBSTITUTE] = uses_new("--substitute", &options->substitutions);
	rules->lists[RULE_INCLUDE] = uses_new("--include", &options->includes);
	rules->lists[RULE_EXCLUDE] = uses_new("--exclude", &options->excludes);
	rules->indexes[RULE_INCLUDE] = pattern_index_new(&options->includes, PATTERN_LCOV);
	rules->indexes[RULE_EXCLUDE] = pattern_index_new(&options->excludes, PATTERN_LCOV);
	rules->options = options;
	for (enum rule_type type = RULE_INCLUDE; type <= RULE_EXCLUDE; type++)
		for (size_t i = 0; i < rules->lists[type].values->count; i++)
			rules->has_rooted[type] |= is_rooted(rules->lists[type].values->items[i]);
	for (size_t i = 0; i < options->roots.count; i++) {
		const struct span root = span_of(options->roots.items[i]);

		directories_add(&rules->roots,
				path_is_windows(root)
					? path_from_windows(&rules->arena, root)
					: path_resolve(&rules->arena, working_directory, root));
	}
	for (size_t i = 0; i < options->substitutions.count; i++) {
		const char *const text = options->substitutions.items[i];
		struct error cause;
		struct substitution *const substitution =
			substitution_new(text, options->ignore_case, &cause);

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
	for (enum rule_type type = 0; type < RULE_TYPES; type++) {
		uses_free(&rules->lists[type]);
		pattern_index_free(rules->indexes[type]);
	}
	for (size_t i = 0; i < rules->substitutions.count; i++)
		substitution_free(rules->substitutions.items[i]);
	vector_free(&rules->substitutions);
	vector_free(&rules->roots);
	arena_free(&rules->arena);
	memory_free(rules);
}

bool path_rules_substitute(const struct path_rules *rules, struct span *path, struct arena *arena,
			   problem_list *problems)
{
	const struct uses *const list = &rules->lists[RULE_SUBSTITUTE];
	bool matched = false;

	for (size_t i = 0; i < rules->substitutions.count; i++) {
		const enum substitution_result result =
			substitution_apply(rules->substitutions.items[i], path, arena);

		if (result == SUBSTITUTION_GAVE_UP)
			problems_add(problems, PROBLEM_USAGE, "", 0,
				     "--substitute '%s' backtracks too much on %.*s",
				     list->values->items[i], SPAN_ARGS(*path));
		if (result != SUBSTITUTION_NO_MATCH)
			uses_mark(list, i);
		matched |= result == SUBSTITUTION_DONE;
	}
	return matched;
}

/* Tries every candidate, so that a pattern which another overshadows still counts as used. */
static bool any_matches(const struct path_rules *rules, enum rule_type type, struct span path,
			bool is_from_root)
{
	const struct uses *const list = &rules->lists[type];
	pattern_numbers candidates = { 0 };
	bool any = false;

	pattern_index_find(rules->indexes[type], path, &candidates);
	for (size_t i = 0; i < candidates.count; i++) {
		const uint32_t number = candidates.items[i];
		const char *const pattern = list->values->items[number];

		if ((!is_from_root || is_rooted(pattern)) &&
		    pattern_matches(pattern, path,
				    is_from_root || rules->options->matches_whole_paths,
				    rules->options->ignore_case)) {
			uses_mark(list, number);
			any = true;
		}
	}
	vector_free(&candidates);
	return any;
}

/* A pattern that begins with `./` matches the whole of a name from the root. */
static bool any_rooted_matches(const struct path_rules *rules, enum rule_type type,
			       struct span path)
{
	struct arena scratch = { 0 };
	const struct span name = path_rules_shorten(rules, path, &scratch);
	const bool any =
		!path_is_full(name) &&
		any_matches(rules, type, span_of(arena_printf(&scratch, "./%.*s", SPAN_ARGS(name))),
			    true);

	arena_free(&scratch);
	return any;
}

/* A relative name is tried below each root too, or after a slash if there is none. So a pattern
 * chooses the same sources in a capture and in the readers of its tracefile. */
static bool is_chosen(const struct path_rules *rules, enum rule_type type, struct span path)
{
	const struct uses *const list = &rules->lists[type];
	bool any = any_matches(rules, type, path, false);
	struct buffer full = { 0 };

	if (rules->has_rooted[type] && !rules->options->matches_only_names)
		any |= any_rooted_matches(rules, type, path);
	if (rules->options->matches_only_names || list->values->count == 0 || path_is_full(path))
		return any;
	for (size_t i = 0; i < larger_of(rules->roots.count, 1); i++) {
		full.size = 0;
		if (rules->roots.count > 0)
			buffer_add(&full, rules->roots.items[i].path);
		buffer_add_char(&full, '/');
		buffer_add(&full, path);
		any |= any_matches(rules, type, buffer_span(&full), false);
	}
	buffer_free(&full);
	return any;
}

bool path_rules_keep(const struct path_rules *rules, struct span path)
{
	const bool included = rules->lists[RULE_INCLUDE].values->count == 0 ||
			      is_chosen(rules, RULE_INCLUDE, path);
	const struct uses *const excludes = &rules->lists[RULE_EXCLUDE];
	const bool kept = !is_chosen(rules, RULE_EXCLUDE, path) && included;

	if (!kept)
		uses_mark(excludes, excludes->values->count);
	return kept;
}

bool path_rules_exclude(const struct path_rules *rules, struct span path)
{
	return is_chosen(rules, RULE_EXCLUDE, path);
}

bool path_rules_ignore_case(const struct path_rules *rules)
{
	return rules->options->ignore_case;
}

bool path_rules_dropped_any(const struct path_rules *rules)
{
	const struct uses *const excludes = &rules->lists[RULE_EXCLUDE];

	return atomic_load(&excludes->used[excludes->values->count]);
}

struct span path_rules_shorten(const struct path_rules *rules, struct span path,
			       struct arena *scratch)
{
	struct span rest;

	return directories_hold(&rules->roots, path, &rest, scratch) ? rest : path;
}

const directory_set *path_rules_roots(const struct path_rules *rules)
{
	return &rules->roots;
}

struct span path_rules_main_root(const struct path_rules *rules)
{
	const directory_set *const roots = &rules->roots;

	for (size_t i = roots->count; i-- > 0;)
		if (roots->items[i].identity.inode != 0)
			return roots->items[i].path;
	return roots->count > 0 ? roots->items[roots->count - 1].path : SPAN("");
}

const char *path_rules_file_of(const struct path_rules *rules, struct span path,
			       struct arena *arena)
{
	const char *const as_it_is = arena_copy(arena, path).data;

	if (rules->roots.count == 0 || path_is_full(path))
		return as_it_is;
	for (size_t i = rules->roots.count; i-- > 0;) {
		const char *const below =
			path_resolve(arena, rules->roots.items[i].path, path).data;

		if (file_exists(below))
			return below;
	}

	/* A substitution can make a name relative too, and that one is not below a root. */
	return file_exists(as_it_is) ? as_it_is
				     : path_resolve(arena, path_rules_main_root(rules), path).data;
}

void path_rules_report_unused(const struct path_rules *rules, problem_list *problems)
{
	for (enum rule_type type = 0; type < RULE_TYPES; type++)
		if (!rules->options->may_be_idle[type])
			uses_report(&rules->lists[type], "source", problems);
}
