#include "cli/config/entry.h"

#include <strings.h>

#include "base/buffer.h"
#include "tracefile/fields.h"
#include "ui/spelling.h"

struct entry entry_at(const struct entry *map, size_t index)
{
	return (struct entry){ map->path, map->value->items[index], map->value->items[index + 1],
			       map->error };
}

bool entry_is(const struct entry *entry, const char *key)
{
	return strcmp(entry->key->text, key) == 0;
}

bool entry_needs(const struct entry *entry, const char *what)
{
	static const char *const given[] = { "nothing", "", "a list", "a map" };
	const char *const quote = entry->value->type == NODE_TEXT ? "'" : "";

	return yaml_fail(entry->path, entry->key->line, entry->error,
			 "'%s' needs %s, not %s%s%.100s%s", entry->key->text, what,
			 given[entry->value->type], quote, entry->value->text, quote);
}

bool entry_is_unknown(const struct entry *entry, const char *const *known)
{
	struct spelling spelling = { .typed = span_of(entry->key->text) };
	struct buffer list = { 0 };
	struct error cause;

	for (size_t i = 0; known[i]; i++) {
		spelling_offer(&spelling, known[i]);
		buffer_printf(&list, "%s%s", i > 0 ? ", " : "; the keys here are ", known[i]);
	}
	spelling_fail(&spelling, "key", "", &cause);
	yaml_fail(entry->path, entry->key->line, entry->error, "%s%s", cause.text,
		  spelling.nearest ? "" : buffer_string(&list));
	buffer_free(&list);
	return false;
}

bool entry_text(const struct entry *entry, const char **text)
{
	*text = entry->value->text;
	return entry->value->type == NODE_TEXT || entry_needs(entry, "one value");
}

int text_as_switch(const char *text)
{
	static const char *const words[] = { "false", "true", "no", "yes", "off", "on", "0", "1" };

	for (size_t i = 0; i < COUNT_OF(words); i++)
		if (strcasecmp(text, words[i]) == 0)
			return (int)(i % 2);
	return -1;
}

bool entry_switch(const struct entry *entry, bool *is_on)
{
	const int value = text_as_switch(entry->value->text);

	*is_on = value > 0;
	return value >= 0 || entry_needs(entry, "true or false");
}

bool entry_number(const struct entry *entry, uint64_t *number)
{
	uint32_t value = 0;
	const bool ok = field_number(span_of(entry->value->text), &value);

	*number = value;
	return ok || entry_needs(entry, "a whole number");
}

bool entry_percent(const struct entry *entry, struct percent *percent)
{
	return percent_parse(span_of(entry->value->text), percent) ||
	       entry_needs(entry, "a percentage from 0 to 100");
}

static bool add_text(const struct entry *entry, const struct node *node, string_list *list)
{
	if (node->type == NODE_TEXT && *node->text)
		*vector_push(list) = node->text;
	else if (node->type != NODE_NULL)
		return entry_needs(&(struct entry){ entry->path, entry->key, node, entry->error },
				   "a text or a list of texts");
	return true;
}

bool entry_texts(const struct entry *entry, string_list *list)
{
	const struct node *const value = entry->value;
	bool ok = value->type == NODE_LIST || add_text(entry, value, list);

	for (size_t i = 0; ok && value->type == NODE_LIST && i < value->count; i++) {
		const struct node *const item = value->items[i];

		ok = item->type == NODE_LIST || add_text(entry, item, list);
		for (size_t k = 0; ok && item->type == NODE_LIST && k < item->count; k++)
			ok = add_text(entry, item->items[k], list);
	}
	return ok;
}

bool entry_map(const struct entry *entry, const char *example)
{
	return entry->value->type == NODE_MAP || entry->value->type == NODE_NULL ||
	       entry_needs(entry, example);
}
