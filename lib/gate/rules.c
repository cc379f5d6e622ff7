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

	const char *const word = pattern + strspn(pattern, "*?/");
	const struct span literal = { word, strcspn(word, "*?[") };

	/* Most paths fail this, which is many times as quick as what follows. */
	if (literal.size > 0 && !span_find(full, literal))
		return false;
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

bool rules_match(const struct gate_rules *rules, const string_list *patterns, struct span path)
{
	struct span inner = path;

	if (rules->directory.size > 0)
		path_below(path, rules->directory, &inner);
	span_skip(&inner, SPAN("./"));
	for (size_t i = 0; i < patterns->count; i++)
		if (matches(patterns->items[i], path, inner))
			return true;
	return false;
}

void rules_free(struct gate_rules *rules)
{
	for (size_t i = 0; i < rules->components.count; i++)
		vector_free(&rules->components.items[i].paths);
	vector_free(&rules->components);
	vector_free(&rules->may_lack_data);
}
