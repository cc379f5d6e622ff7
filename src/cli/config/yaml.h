/* A YAML file as a tree, with aliases and merge keys resolved. Its size and depth are limited. */
#ifndef COVFOLD_CLI_CONFIG_YAML_H
#define COVFOLD_CLI_CONFIG_YAML_H

#include "base/arena.h"
#include "base/error.h"
#include "base/vector.h"

enum node_type { NODE_NULL, NODE_TEXT, NODE_LIST, NODE_MAP };

struct node {
	enum node_type type;
	uint32_t line;
	const char *text;          /* empty unless NODE_TEXT */
	const struct node **items; /* of a map: a key, which is text, and its value in turn */
	size_t count;
	size_t weight; /* how many nodes it would have with its aliases written out */
};

/* NULL, with ERROR_USAGE, on failure. An empty file is NODE_NULL. All lives in `arena`. */
const struct node *yaml_read(const char *path, struct arena *arena, struct error *error);

/* Sets a usage error at a line of the file, and returns false. */
bool yaml_fail(const char *path, uint32_t line, struct error *error, const char *format, ...)
	__attribute__((format(printf, 4, 5)));

#endif
