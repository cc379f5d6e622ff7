#include "cli/config/config.h"

#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "cli/arguments.h"
#include "cli/config/entry.h"
#include "ui/spelling.h"

struct loader {
	const struct command *command;
	struct settings *settings;
	struct settings unused; /* gets what is not for this run, which is checked all the same */
};

/* X for no-X, and no-X for X; NULL if there is no such option. */
static const struct option_spec *opposite_of(const struct option_spec *spec)
{
	struct span name = span_of(spec->name);
	struct buffer negated = { 0 };

	if (span_skip(&name, SPAN("no-")))
		return option_find(ANY_COMMAND, name);
	buffer_printf(&negated, "no-%s", spec->name);
	spec = option_find(ANY_COMMAND, buffer_span(&negated));
	buffer_free(&negated);
	return spec;
}

static bool is_flag(const struct loader *loader, const char *name)
{
	return settings_origin(loader->settings, name) == FROM_FLAG;
}

/* A substitution runs once, when a build is read. What a shard cannot do is left to the merge. The
 * file's `diff` is the gate's, and no question about tests. Its reports are not for a mere look. */
static bool is_for_this_run(const struct loader *loader, const struct option_spec *spec)
{
	const struct option_spec *const opposite = opposite_of(spec);
	const struct span name = span_of(spec->name);

	if (is_flag(loader, spec->name) || (opposite && is_flag(loader, opposite->name)))
		return false;
	if (span_is_among(name, "diff since"))
		return !is_flag(loader, "diff") && !is_flag(loader, "since") &&
		       !loader->command->asks_about_tests;
	if (span_equal(name, SPAN("report")) && loader->command->output == &show_format &&
	    !loader->command->drive)
		return false;
	if (span_equal(name, SPAN("follow"))) /* it would delete in other trees */
		return loader->command->takes != 0;
	if (span_equal(name, SPAN("substitute")))
		return loader->command->takes & TAKES_BUILDS;
	return loader->settings->shard.count == 0 ||
	       !(spec->type == OPTION_PERCENT ||
		 span_is_among(name, "report erase-functions count-limit"));
}

/* Makes the path in a value relative to the file's directory. */
static const char *anchor_path(struct settings *settings, const struct option_spec *spec,
			       const char *value)
{
	const char *const colon = strchr(value, ':');
	size_t lead = spec->path == PATH_OR_LIST && value[0] == '@';
	struct buffer anchored = { 0 };

	if (spec->path == PATH_AFTER_COLON && colon)
		lead = (size_t)(colon + 1 - value);
	if (spec->path == PATH_NONE || (spec->path == PATH_AFTER_COLON && !colon) || !value[lead] ||
	    strcmp(value + lead, "-") == 0)
		return value;
	buffer_printf(
		&anchored, "%.*s%s", (int)lead, value,
		path_resolve(&settings->arena, settings->gate.directory, span_of(value + lead))
			.data);
	value = arena_copy(&settings->arena, buffer_span(&anchored)).data;
	buffer_free(&anchored);
	return value;
}

/* `spec` is the option for any command. */
static bool set(struct loader *loader, const struct entry *entry, const struct option_spec *spec,
		const char *value)
{
	const struct option_spec *const own =
		option_find(loader->command->bit, span_of(spec->name));
	const bool applies = own && is_for_this_run(loader, spec);
	struct error cause;

	if (value)
		value = anchor_path(loader->settings, spec, value);
	if (value_apply(applies ? own : spec, value, FROM_CONFIG,
			applies ? loader->settings : &loader->unused, &cause))
		return true;
	return yaml_fail(entry->path, entry->key->line, entry->error, "%s",
			 cause.text + (strncmp(cause.text, "--", 2) == 0 ? 2 : 0));
}

static bool read_switch(struct loader *loader, const struct entry *entry,
			const struct option_spec *spec)
{
	bool is_on;

	if (spec->type == OPTION_COUNT && strcmp(entry->value->text, "2") == 0) {
		const bool once = set(loader, entry, spec, NULL);

		return once && set(loader, entry, spec, NULL);
	}
	if (!entry_switch(entry, &is_on))
		return false;
	if (!is_on)
		spec = strncmp(spec->name, "no-", 3) == 0 ? NULL : opposite_of(spec);
	return !spec || set(loader, entry, spec, NULL);
}

static bool read_option(struct loader *loader, const struct entry *entry,
			const struct option_spec *spec)
{
	string_list values = { 0 };
	struct buffer joined = { 0 };
	const char *value;

	if (!spec->value)
		return read_switch(loader, entry, spec);
	if (spec->type == OPTION_WHEN && text_as_switch(entry->value->text) >= 0)
		return set(loader, entry, spec,
			   text_as_switch(entry->value->text) ? "always" : "never");
	if (spec->type != OPTION_LIST && !spec->has_commas)
		return entry_text(entry, &value) && set(loader, entry, spec, value);

	bool ok = entry_texts(entry, &values);

	for (size_t i = 0; ok && i < values.count; i++) {
		if (spec->type == OPTION_LIST)
			ok = set(loader, entry, spec, values.items[i]);
		else
			buffer_printf(&joined, "%s,", values.items[i]);
	}
	if (ok && spec->type != OPTION_LIST)
		ok = set(loader, entry, spec,
			 arena_copy(&loader->settings->arena, buffer_span(&joined)).data);
	vector_free(&values);
	buffer_free(&joined);
	return ok;
}

static bool is_key(const struct option_spec *spec)
{
	return spec->type != OPTION_HEADING && !strstr(spec->name, "help") &&
	       !strstr(spec->name, "config");
}

static bool fail_unknown(const struct entry *entry)
{
	static const char *const of_gate[] = { "total", "per-file", "components", "changed" };
	struct spelling spelling = { .typed = span_of(entry->key->text) };
	struct error cause;

	for (size_t i = 0; i < COUNT_OF(of_gate); i++)
		if (entry_is(entry, of_gate[i]))
			return yaml_fail(entry->path, entry->key->line, entry->error,
					 "unknown key '%s'; it belongs, indented, below 'gate'",
					 of_gate[i]);
	spelling_offer(&spelling, "gate");
	for (const struct option_spec *spec = option_table(); spec->commands; spec++)
		if (is_key(spec))
			spelling_offer(&spelling, spec->name);
	spelling_fail(&spelling, "key", "", &cause);
	return yaml_fail(entry->path, entry->key->line, entry->error, "%s", cause.text);
}

static bool read_entry(struct loader *loader, const struct entry *entry)
{
	const char *const key = entry->key->text;
	const struct option_spec *const spec = option_find(ANY_COMMAND, span_of(key));

	if (entry_is(entry, "gate"))
		return config_read_gate(entry, &loader->settings->gate, &loader->settings->arena);
	if (key[0] == '.' || strncmp(key, "x-", 2) == 0) /* a place for anchors */
		return true;
	return spec && is_key(spec) ? read_option(loader, entry, spec) : fail_unknown(entry);
}

static bool read_file(const struct command *command, struct settings *settings, const char *path,
		      struct error *error)
{
	const struct entry root = { path, NULL, yaml_read(path, &settings->arena, error), error };
	bool ok = root.value != NULL;

	if (ok && root.value->type != NODE_MAP && root.value->type != NODE_NULL)
		return yaml_fail(path, root.value->line, error,
				 "expected keys with values, such as 'branch-coverage: true'");

	struct loader loader = { command, settings, settings_default() };

	for (size_t i = 0; ok && i < root.value->count; i += 2) {
		const struct entry entry = entry_at(&root, i);

		ok = read_entry(&loader, &entry);
	}
	if (settings->shard.count > 0 && settings_origin(settings, "filter") == FROM_CONFIG)
		settings->filters.kinds &= ~FILTERS_OF_THE_WHOLE;
	settings_free(&loader.unused);
	return ok;
}

/* Anyone can leave a file in /tmp, above other people's builds. */
static bool is_trusted(uid_t owner, struct span here, struct arena *arena)
{
	const struct span checkout = file_find_above(here, ".git", arena);
	struct stat status;

	return owner == 0 || owner == geteuid() ||
	       (stat(arena_copy(arena, checkout.size ? checkout : here).data, &status) == 0 &&
		status.st_uid == owner);
}

/* If `path` is a link, the owner of its target counts too. */
static bool may_obey(const char *path, struct span here, struct settings *settings)
{
	struct stat link;
	struct stat file;

	/* Reading it will report the cause. */
	if (lstat(path, &link) != 0)
		return true;
	if (!is_trusted(link.st_uid, here, &settings->arena) || stat(path, &file) != 0)
		file = link;
	if (is_trusted(file.st_uid, here, &settings->arena))
		return true;
	if (!settings->foreign_config)
		settings->foreign_config = path;
	return false;
}

/* Returns the nearest config file that may be obeyed, or NULL. */
static const char *find_file(struct span here, struct settings *settings)
{
	struct arena *const arena = &settings->arena;

	for (struct span start = here;;) {
		const struct span directory = file_find_above(start, CONFIG_NAME, arena);

		if (directory.size == 0)
			return NULL;

		const char *const path =
			span_equal(directory, here)
				? CONFIG_NAME
				: path_resolve(arena, directory, SPAN(CONFIG_NAME)).data;

		if (may_obey(path, here, settings))
			return path;
		if (directory.size == 1)
			return NULL;
		start = path_directory(directory);
	}
}

bool config_apply(const struct command *command, struct settings *settings, struct error *error)
{
	struct arena *const arena = &settings->arena;
	const struct span here = file_working_directory(arena);

	if (!option_find(command->bit, SPAN("config")) || settings->no_config || here.size == 0)
		return true;
	if (!settings->config)
		settings->config = find_file(here, settings);
	if (!settings->config)
		return true;
	settings->gate.directory = arena_copy(
		arena, path_directory(path_resolve(arena, here, span_of(settings->config))));
	settings->gate.file_name = path_name(span_of(settings->config));
	return read_file(command, settings, settings->config, error);
}
