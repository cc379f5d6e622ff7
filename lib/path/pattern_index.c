#include "path/pattern_index.h"

#include "base/arena.h"

struct filed_pattern {
	uint32_t number;
	struct filed_pattern *next;
};

/* Stands for the text, in lower case, on the way from the root to it. */
struct node {
	char byte;
	uint32_t uses; /* how often that text is a literal part of a pattern */
	struct node *first_child;
	struct node *next_sibling;
	struct filed_pattern *patterns;
};

struct pattern_index {
	struct node root; /* has the patterns with no literal part */
	struct arena arena;
};

static struct node *find_child(const struct node *parent, char byte)
{
	struct node *child = parent->first_child;

	while (child && child->byte != to_lower(byte))
		child = child->next_sibling;
	return child;
}

static struct node *enter(struct pattern_index *index, struct span text)
{
	struct node *node = &index->root;

	for (size_t i = 0; i < text.size; i++) {
		struct node *child = find_child(node, text.data[i]);

		if (!child) {
			child = arena_array(&index->arena, struct node, 1);
			*child = (struct node){ .byte = to_lower(text.data[i]),
						.next_sibling = node->first_child };
			node->first_child = child;
		}
		node = child;
	}
	return node;
}

/* Replaces *parts with the literal parts of `pattern`. */
static void split_pattern(const char *pattern, enum pattern_syntax syntax, span_list *parts)
{
	const char *const wildcards = syntax == PATTERN_SHELL ? "*?[" : "*?";

	parts->count = 0;
	if (syntax == PATTERN_SHELL)
		pattern += strspn(pattern, "./*");
	while (*pattern) {
		const size_t size = strcspn(pattern, wildcards);

		if (size > 0)
			*vector_push(parts) = (struct span){ pattern, size };
		pattern += size;
		/* Whatever the brackets hold, none of them reaches past the last `]`. */
		if (*pattern == '[' && strchr(pattern, ']'))
			pattern = strrchr(pattern, ']');
		pattern += *pattern != '\0';
	}
}

/* Of parts that are equally rare among the patterns, the longest is likely the rarest in paths. */
static struct node *rarest_part(struct pattern_index *index, const span_list *parts)
{
	struct node *best = &index->root;
	size_t best_size = 0;

	for (size_t i = 0; i < parts->count; i++) {
		struct node *const node = enter(index, parts->items[i]);

		if (i == 0 || node->uses < best->uses ||
		    (node->uses == best->uses && parts->items[i].size > best_size)) {
			best = node;
			best_size = parts->items[i].size;
		}
	}
	return best;
}

struct pattern_index *pattern_index_new(const string_list *patterns, enum pattern_syntax syntax)
{
	struct pattern_index *const index = memory_new(1, sizeof(*index));
	span_list parts = { 0 };

	for (size_t i = 0; i < patterns->count; i++) {
		split_pattern(patterns->items[i], syntax, &parts);
		for (size_t k = 0; k < parts.count; k++)
			enter(index, parts.items[k])->uses++;
	}
	for (uint32_t i = 0; i < patterns->count; i++) {
		split_pattern(patterns->items[i], syntax, &parts);

		struct node *const node = rarest_part(index, &parts);
		struct filed_pattern *const filed =
			arena_array(&index->arena, struct filed_pattern, 1);

		*filed = (struct filed_pattern){ i, node->patterns };
		node->patterns = filed;
	}
	vector_free(&parts);
	return index;
}

static void add_patterns(const struct node *node, pattern_numbers *candidates)
{
	for (const struct filed_pattern *filed = node->patterns; filed; filed = filed->next)
		*vector_push(candidates) = filed->number;
}

static int compare_pattern_numbers(const void *a, const void *b)
{
	return compare_numbers(*(const uint32_t *)a, *(const uint32_t *)b);
}

void pattern_numbers_sort(pattern_numbers *numbers)
{
	size_t kept = 0;

	vector_sort(numbers, compare_pattern_numbers);
	for (size_t i = 0; i < numbers->count; i++)
		if (kept == 0 || numbers->items[kept - 1] != numbers->items[i])
			numbers->items[kept++] = numbers->items[i];
	numbers->count = kept;
}

void pattern_index_find(const struct pattern_index *index, struct span path,
			pattern_numbers *candidates)
{
	candidates->count = 0;
	add_patterns(&index->root, candidates);
	for (size_t start = 0; index->root.first_child && start < path.size; start++) {
		const struct node *node = &index->root;

		for (size_t at = start; at < path.size && (node = find_child(node, path.data[at]));
		     at++)
			add_patterns(node, candidates);
	}

	pattern_numbers_sort(candidates); /* a part may occur in the path more than once */
}

void pattern_index_free(struct pattern_index *index)
{
	if (index)
		arena_free(&index->arena);
	memory_free(index);
}
