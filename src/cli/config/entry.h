/* One key of a config file with its value, read as what the key calls for. */
#ifndef COVFOLD_CLI_CONFIG_ENTRY_H
#define COVFOLD_CLI_CONFIG_ENTRY_H

#include "cli/config/yaml.h"
#include "gate/rules.h"

/* Every failure is a usage error that names the file, the line and the key. */
struct entry {
	const char *path;
	const struct node *key;
	const struct node *value;
	struct error *error;
};

/* The entry of the map's pair that begins at `index`. */
struct entry entry_at(const struct entry *map, size_t index);

bool entry_is(const struct entry *entry, const char *key);

/* `what` is what the key needs: "a number". */
bool entry_needs(const struct entry *entry, const char *what);

/* `known` ends in NULL. */
bool entry_is_unknown(const struct entry *entry, const char *const *known);

bool entry_text(const struct entry *entry, const char **text);
bool entry_switch(const struct entry *entry, bool *is_on);
bool entry_number(const struct entry *entry, uint64_t *number);
bool entry_percent(const struct entry *entry, struct percent *percent);

/* Appends to `list`. One text counts as a list, and so do lists within the list. */
bool entry_texts(const struct entry *entry, string_list *list);

/* Whether the value is a map, or nothing. */
bool entry_map(const struct entry *entry, const char *example);

/* The value of the key `gate`. */
bool config_read_gate(const struct entry *gate, struct gate_rules *rules, struct arena *arena);

/* 1 for "true" or "yes" and their like, 0 for their opposites, or else -1. */
int text_as_switch(const char *text);

#endif
