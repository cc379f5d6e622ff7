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

static struct span inner_path(const struct gate_rules *rules, struct span path)
{
	if (rules->directory.size > 0)
		path_below(path, rules->directory, &path);
	span_skip(&path, SPAN("./"));
	return path;
}

void rules_free(struct gate_rules *rules)
{
	for (size_t i = 0; i < rules->components.count; i++)
		vector_free(&rules->components.items[i].paths);
	vector_free(&rules->components);
	vector_free(&rules->may_lack_data);
}
