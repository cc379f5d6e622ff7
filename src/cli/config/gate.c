/* The config file's key `gate`. */
#include <assert.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/table.h"
#include "cli/config/entry.h"

#define KIND_KEYS "lines", "functions", "branches", "conditions"

/* KINDS if `name` is none. */
static enum kind kind_named(const char *name)
{
	enum kind kind = 0;

	while (kind < KINDS && strcmp(name, kind_name(kind)) != 0)
		kind++;
	return kind;
}

/* A pattern for a directory may end in a slash, which matching has no use for. */
static bool read_patterns(const struct entry *entry, string_list *patterns, struct arena *arena)
{
	if (!entry_texts(entry, patterns))
		return false;
	for (size_t i = 0; i < patterns->count; i++) {
		const struct span pattern = span_of(patterns->items[i]);

		if (span_equal(pattern, SPAN(".")) || span_equal(pattern, SPAN("./")))
			patterns->items[i] = "*";
		else if (pattern.size > 1 && span_ends_with(pattern, SPAN("/")))
			patterns->items[i] =
				arena_copy(arena, span_first(pattern, pattern.size - 1)).data;
	}
	return true;
}

static bool read_count(const struct entry *entry, struct count_limit *limit)
{
	assert(limit);
	limit->is_set = entry_number(entry, &limit->count);
	return limit->is_set;
}

/* `max_unused` is NULL where there is no such key. */
static bool read_limits(const struct entry *map, struct percent limits[KINDS],
			struct count_limit *max_unused)
{
	static const char *const known[] = { "max-unused", KIND_KEYS, NULL };
	bool ok = entry_map(map, "limits, such as {lines: 80}");

	for (size_t i = 0; ok && i < map->value->count; i += 2) {
		const struct entry entry = entry_at(map, i);
		const enum kind kind = kind_named(entry.key->text);

		if (kind < KINDS)
			ok = entry_percent(&entry, &limits[kind]);
		else if (max_unused && entry_is(&entry, "max-unused"))
			ok = read_count(&entry, max_unused);
		else
			ok = entry_is_unknown(&entry, max_unused ? known : known + 1);
	}
	return ok;
}

static bool read_allowance(const struct entry *entry, string_list *patterns, struct arena *arena)
{
	const int all = text_as_switch(entry->value->text);

	if (all > 0)
		*vector_push(patterns) = "*";
	return all >= 0 || read_patterns(entry, patterns, arena);
}

/* `may_lack_data` is NULL within a component, which has no such key. */
static bool read_changed(const struct entry *map, struct changed_limits *limits,
			 string_list *may_lack_data, struct arena *arena)
{
	static const char *const known[] = { "allow-no-data", "lines",      "branches",
					     "min-lines",     "max-missed", "max-unmeasured",
					     "max-excluded",  NULL };
	bool ok = entry_map(map, "limits, such as {lines: 90}");

	for (size_t i = 0; ok && i < map->value->count; i += 2) {
		const struct entry entry = entry_at(map, i);

		if (entry_is(&entry, "lines"))
			ok = entry_percent(&entry, &limits->lines);
		else if (entry_is(&entry, "branches"))
			ok = entry_percent(&entry, &limits->branches);
		else if (entry_is(&entry, "min-lines"))
			ok = entry_number(&entry, &limits->min_lines);
		else if (entry_is(&entry, "max-missed"))
			ok = read_count(&entry, &limits->max_missed);
		else if (entry_is(&entry, "max-unmeasured"))
			ok = read_count(&entry, &limits->max_unmeasured);
		else if (entry_is(&entry, "max-excluded"))
			ok = read_count(&entry, &limits->max_excluded);
		else if (may_lack_data && entry_is(&entry, "allow-no-data"))
			ok = read_allowance(&entry, may_lack_data, arena);
		else
			ok = entry_is_unknown(&entry, may_lack_data ? known : known + 1);
	}
	return ok;
}

static bool read_component(const struct entry *map, struct component *component,
			   struct arena *arena)
{
	static const char *const known[] = {
		"name", "paths", KIND_KEYS, "max-drop", "changed", NULL
	};
	bool ok =
		map->value->type == NODE_MAP ||
		entry_needs(
			map,
			"codeowners, or a list of components such as [{name: core, paths: src/core}]");

	for (size_t i = 0; ok && i < map->value->count; i += 2) {
		const struct entry entry = entry_at(map, i);
		const enum kind kind = kind_named(entry.key->text);

		if (kind < KINDS)
			ok = entry_percent(&entry, &component->limits[kind]);
		else if (entry_is(&entry, "name"))
			ok = entry_text(&entry, &component->name);
		else if (entry_is(&entry, "paths"))
			ok = read_patterns(&entry, &component->paths, arena);
		else if (entry_is(&entry, "max-drop"))
			ok = entry_percent(&entry, &component->max_drop);
		else if (entry_is(&entry, "changed"))
			ok = read_changed(&entry, &component->changed, NULL, arena);
		else
			ok = entry_is_unknown(&entry, known);
	}
	if (ok && !component->name) {
		yaml_fail(map->path, map->value->line, map->error, "the component has no 'name'");
		return false;
	}
	return ok;
}

struct named_component {
	struct span name;
	size_t number; /* from 1 */
	uint32_t line;
};

/* An entry of the list that has an owner's name gives that component limits, or more paths. */
static bool add_owners(const struct entry *list, struct table *names, struct gate_rules *rules,
		       struct arena *arena)
{
	const struct span top = file_find_above(rules->directory, ".git", arena);
	struct error cause;

	if (!codeowners_read(&rules->codeowners, top.size > 0 ? top : rules->directory, arena,
			     &cause))
		return yaml_fail(list->path, list->key->line, list->error, "%s", cause.text);
	for (uint32_t i = 0; i < rules->codeowners.owners.count; i++) {
		const char *const name = rules->codeowners.owners.items[i];
		const struct named_component *const listed = table_find_span(names, span_of(name));

		if (listed)
			rules->components.items[listed->number - 1].owner = i + 1;
		else
			*vector_push(&rules->components) =
				(struct component){ name, .owner = i + 1 };
	}
	return true;
}

static bool read_components(const struct entry *list, struct gate_rules *rules, struct arena *arena)
{
	const bool is_list = list->value->type == NODE_LIST || list->value->type == NODE_NULL;
	bool has_owners = false;
	struct table names = { 0 };

	for (size_t i = 0; i < (is_list ? list->value->count : 1); i++) {
		struct entry item = *list;

		item.value = is_list ? list->value->items[i] : list->value;
		if (strcmp(item.value->text, "codeowners") == 0) {
			has_owners = true;
			continue;
		}

		struct component *const component = vector_push(&rules->components);

		*component = (struct component){ 0 };
		if (!read_component(&item, component, arena))
			return false;

		struct named_component *const named = table_intern(
			&names, arena, span_of(component->name), struct named_component);

		if (named->number)
			return yaml_fail(list->path, item.value->line, list->error,
					 "another component has the name '%s'", component->name);
		named->number = rules->components.count;
		named->line = item.value->line;
	}
	if (has_owners && !add_owners(list, &names, rules, arena))
		return false;
	for (size_t i = 0; i < names.count; i++) {
		const struct component *const component = &rules->components.items[i];
		const struct named_component *const named =
			table_find_span(&names, span_of(component->name));

		if (component->paths.count == 0 && !component->owner)
			return yaml_fail(list->path, named->line, list->error,
					 "the component has no 'paths'%s",
					 has_owners ? ", and CODEOWNERS has no such owner" : "");
	}
	return true;
}

static bool read_kinds(const struct entry *entry, uint32_t *kinds)
{
	string_list names = { 0 };
	bool ok = entry_texts(entry, &names);

	for (size_t i = 0; ok && i < names.count; i++) {
		*kinds |= 1U << kind_named(names.items[i]);
		if (kind_named(names.items[i]) == KINDS)
			ok = yaml_fail(
				entry->path, entry->key->line, entry->error,
				"'kinds' are lines, functions, branches and conditions, not '%s'",
				names.items[i]);
	}
	vector_free(&names);
	return ok;
}

static bool read_baseline(const struct entry *map, struct gate_rules *rules)
{
	static const char *const known[] = { "max-drop", "max-lost", "kinds", NULL };
	bool ok = entry_map(map, "a limit, such as {max-drop: 0.5}");

	for (size_t i = 0; ok && i < map->value->count; i += 2) {
		const struct entry entry = entry_at(map, i);

		if (entry_is(&entry, "max-drop"))
			ok = entry_percent(&entry, &rules->max_drop);
		else if (entry_is(&entry, "max-lost"))
			ok = read_count(&entry, &rules->max_lost);
		else if (entry_is(&entry, "kinds"))
			ok = read_kinds(&entry, &rules->drop_kinds);
		else
			ok = entry_is_unknown(&entry, known);
	}
	return ok;
}

bool config_read_gate(const struct entry *gate, struct gate_rules *rules, struct arena *arena)
{
	static const char *const known[] = { "total",   "per-file", "components",
					     "changed", "baseline", NULL };
	bool ok = entry_map(gate, "rules, such as {total: {lines: 80}}");

	for (size_t i = 0; ok && i < gate->value->count; i += 2) {
		const struct entry entry = entry_at(gate, i);

		if (entry_is(&entry, "total"))
			ok = read_limits(&entry, rules->total, &rules->max_unused);
		else if (entry_is(&entry, "per-file"))
			ok = read_limits(&entry, rules->per_file, NULL);
		else if (entry_is(&entry, "components"))
			ok = read_components(&entry, rules, arena);
		else if (entry_is(&entry, "changed"))
			ok = read_changed(&entry, &rules->changed, &rules->may_lack_data, arena);
		else if (entry_is(&entry, "baseline"))
			ok = read_baseline(&entry, rules);
		else
			ok = entry_is_unknown(&entry, known);
	}
	return ok;
}
