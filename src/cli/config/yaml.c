#include "cli/config/yaml.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>
#include <yaml.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/table.h"

enum { DEEPEST = 16, HEAVIEST = 200000, LARGEST_FILE = 4 << 20 };

struct anchor {
	struct span name;
	const struct node *node;
};

/* A list or map whose end has not come yet. */
struct open_node {
	struct node *node;
	const char *anchor;
	size_t first; /* of its items, among the builder's */
};

struct builder {
	const char *path;
	struct arena *arena;
	struct error *error;
	struct table anchors;
	struct open_node open[DEEPEST];
	size_t depth;
	VECTOR(const struct node *) items;
	size_t weight;
};

bool yaml_fail(const char *path, uint32_t line, struct error *error, const char *format, ...)
{
	struct buffer text = { 0 };
	va_list arguments;

	va_start(arguments, format);
	buffer_vprintf(&text, format, arguments);
	va_end(arguments);
	error_set(error, ERROR_USAGE, "%s:%" PRIu32 ": %s", path, line, buffer_string(&text));
	buffer_free(&text);
	return false;
}

static const char *copy(const struct builder *builder, const yaml_char_t *text)
{
	return text ? arena_copy(builder->arena, span_of((const char *)text)).data : NULL;
}

static bool add(struct builder *builder, const struct node *node, const char *anchor, size_t weight,
		uint32_t line)
{
	if (anchor) {
		struct anchor *const entry = arena_array(builder->arena, struct anchor, 1);

		*entry = (struct anchor){ span_of(anchor), node };
		*table_enter(&builder->anchors, builder->arena, hash_bytes(entry->name),
			     table_match_span, entry) = entry;
	}
	*vector_push(&builder->items) = node;
	builder->weight += weight;
	return builder->weight <= HEAVIEST ||
	       yaml_fail(builder->path, line, builder->error,
			 "with its aliases written out, the file has more than %d values",
			 HEAVIEST);
}

static struct node *new_node(const struct builder *builder, enum node_type type, uint32_t line)
{
	struct node *const node = arena_array(builder->arena, struct node, 1);

	*node = (struct node){ .type = type, .line = line, .text = "", .weight = 1 };
	return node;
}

static bool add_scalar(struct builder *builder, const yaml_event_t *event, uint32_t line)
{
	const char *const text = copy(builder, event->data.scalar.value);
	const bool is_null = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
			     (!*text || strcmp(text, "~") == 0 || strcmp(text, "null") == 0);
	struct node *const node = new_node(builder, is_null ? NODE_NULL : NODE_TEXT, line);

	node->text = is_null ? "" : text;
	return add(builder, node, copy(builder, event->data.scalar.anchor), 1, line);
}

static bool add_alias(struct builder *builder, const char *text, uint32_t line)
{
	const struct span name = span_of(text);
	const struct anchor *const anchor = table_find_span(&builder->anchors, name);

	if (!anchor)
		return yaml_fail(
			builder->path, line, builder->error,
			"no anchor is named '%s'; a pattern that begins with * needs quotes", text);
	return add(builder, anchor->node, NULL, anchor->node->weight, line);
}

static bool open_node(struct builder *builder, enum node_type type, const yaml_char_t *anchor,
		      uint32_t line)
{
	if (builder->depth == DEEPEST)
		return yaml_fail(builder->path, line, builder->error,
				 "it is nested more than %d deep", DEEPEST);
	builder->open[builder->depth++] =
		(struct open_node){ new_node(builder, type, line), copy(builder, anchor),
				    builder->items.count };
	return true;
}

static bool is_key(const void *item, const void *key)
{
	return strcmp(((const struct node *)item)->text, key) == 0;
}

/* Gives the key that was there before, or NULL. */
static const struct node *add_pair(struct builder *builder, struct node *map, struct table *keys,
				   const struct node *const *pair)
{
	void **const place = table_enter(keys, builder->arena, hash_bytes(span_of(pair[0]->text)),
					 is_key, pair[0]->text);

	if (*place)
		return *place;
	*place = (void *)pair[0];
	map->items[map->count++] = pair[0];
	map->items[map->count++] = pair[1];
	return NULL;
}

/* `merged` is the value of `<<`: a map, or a list of them. What the map has already stays. */
static bool merge(struct builder *builder, struct node *map, struct table *keys,
		  const struct node *merged)
{
	const bool is_list = merged->type == NODE_LIST;

	for (size_t i = 0; i < (is_list ? merged->count : 1); i++) {
		const struct node *const source = is_list ? merged->items[i] : merged;

		if (source->type != NODE_MAP)
			return yaml_fail(builder->path, map->line, builder->error,
					 "<< needs the alias of a map");
		for (size_t k = 0; k < source->count; k += 2)
			add_pair(builder, map, keys, &source->items[k]);
	}
	return true;
}

static bool fill_map(struct builder *builder, struct node *map, const struct node *const *items,
		     size_t count)
{
	struct table keys = { 0 };

	for (size_t i = 0; i < count; i += 2) {
		if (items[i]->type != NODE_TEXT)
			return yaml_fail(builder->path, items[i]->line, builder->error,
					 "a key must be a word");

		const struct node *const earlier =
			strcmp(items[i]->text, "<<") == 0
				? NULL
				: add_pair(builder, map, &keys, &items[i]);

		if (earlier)
			return yaml_fail(builder->path, items[i]->line, builder->error,
					 "the key '%s' is on line %" PRIu32 " too", earlier->text,
					 earlier->line);
	}
	for (size_t i = 0; i < count; i += 2)
		if (strcmp(items[i]->text, "<<") == 0 && !merge(builder, map, &keys, items[i + 1]))
			return false;
	return true;
}

static bool close_node(struct builder *builder)
{
	const struct open_node open = builder->open[--builder->depth];
	const size_t count = builder->items.count - open.first;
	const struct node *const *const items = count ? builder->items.items + open.first : NULL;
	struct node *const node = open.node;
	size_t room = count;

	for (size_t i = 0; i < count; i++) {
		node->weight += items[i]->weight;
		if (i % 2 && strcmp(items[i - 1]->text, "<<") == 0)
			room += items[i]->weight;
	}
	node->items = arena_array(builder->arena, const struct node *, room);
	if (node->type == NODE_MAP && !fill_map(builder, node, items, count))
		return false;
	for (; node->type == NODE_LIST && node->count < count; node->count++)
		node->items[node->count] = items[node->count];
	builder->items.count = open.first;
	return add(builder, node, open.anchor, 1, node->line);
}

static bool take_event(struct builder *builder, const yaml_event_t *event)
{
	const uint32_t line = (uint32_t)event->start_mark.line + 1;

	switch (event->type) {
	case YAML_SCALAR_EVENT:
		return add_scalar(builder, event, line);
	case YAML_ALIAS_EVENT:
		return add_alias(builder, (const char *)event->data.alias.anchor, line);
	case YAML_SEQUENCE_START_EVENT:
		return open_node(builder, NODE_LIST, event->data.sequence_start.anchor, line);
	case YAML_MAPPING_START_EVENT:
		return open_node(builder, NODE_MAP, event->data.mapping_start.anchor, line);
	case YAML_SEQUENCE_END_EVENT:
	case YAML_MAPPING_END_EVENT:
		return builder->depth > 0 && close_node(builder);
	default:
		return true;
	}
}

static bool fail_syntax(const struct builder *builder, const yaml_parser_t *parser,
			struct span text)
{
	const char *const context = parser->context ? parser->context : "";
	const char *const problem = parser->problem ? parser->problem : "it is not YAML";
	size_t line = parser->problem_mark.line;
	const char *hint = "";

	if (parser->error == YAML_MEMORY_ERROR)
		memory_exhausted();
	for (size_t i = 0; parser->error == YAML_READER_ERROR && i < parser->problem_offset; i++)
		line += i < text.size && text.data[i] == '\n';
	if (strstr(context, "alias"))
		hint = "; a pattern that begins with * needs quotes";
	else if (strstr(problem, "tab") || strstr(problem, "cannot start any token"))
		hint = "; indent with spaces, and put quotes around text that begins with a sign";
	return yaml_fail(builder->path, (uint32_t)line + 1, builder->error, "%s%s%s%s", problem,
			 *context ? " " : "", context, hint);
}

static bool parse(struct builder *builder, struct span text)
{
	yaml_parser_t parser;
	yaml_event_t event;
	bool ok = true;

	if (!yaml_parser_initialize(&parser))
		memory_exhausted();
	yaml_parser_set_input_string(&parser, (const unsigned char *)text.data, text.size);
	for (bool ended = false; ok && !ended; yaml_event_delete(&event)) {
		ok = yaml_parser_parse(&parser, &event) ? take_event(builder, &event)
							: fail_syntax(builder, &parser, text);
		ended = event.type == YAML_STREAM_END_EVENT;
	}
	yaml_parser_delete(&parser);
	for (size_t i = 1; ok && i < builder->items.count; i++)
		if (builder->items.items[i]->type != NODE_NULL)
			return yaml_fail(
				builder->path, builder->items.items[i]->line, builder->error,
				"a second document begins after ---; the file can hold only one");
	return ok;
}

const struct node *yaml_read(const char *path, struct arena *arena, struct error *error)
{
	struct builder builder = { .path = path, .arena = arena, .error = error };
	const int fd = open(path, O_RDONLY | O_CLOEXEC);
	const struct node *root = NULL;
	struct buffer text = { 0 };

	if (fd < 0 || !file_read_some(fd, &text, LARGEST_FILE))
		error_set(error, ERROR_USAGE, "cannot read %s: %s", path, strerror(errno));
	else if (text.size == LARGEST_FILE)
		error_set(error, ERROR_USAGE, "%s: a config file must be smaller than 4 MiB", path);
	else if (parse(&builder, (struct span){ buffer_string(&text), text.size }))
		root = builder.items.count > 0 ? builder.items.items[0]
					       : new_node(&builder, NODE_NULL, 1);
	if (fd >= 0)
		close(fd);
	buffer_free(&text);
	vector_free(&builder.items);
	return root;
}
