#include "base/path.h"

/* A normalized path under construction. */
struct builder {
	char *text;
	size_t size;
	size_t floor; /* the root, PROC_CWD or leading `..` components, which `..` cannot remove */
};

static void append_component(struct builder *path, struct span component)
{
	if (path->size > 0 && path->text[path->size - 1] != '/')
		path->text[path->size++] = '/';
	memcpy(path->text + path->size, component.data, component.size);
	path->size += component.size;
}

static void go_up(struct builder *path)
{
	const struct span text = { path->text, path->size };

	if (path->size > path->floor && !span_equal(text, PROC_CWD)) {
		do
			path->size--;
		while (path->size > path->floor && path->text[path->size] != '/');
	} else if (!span_equal(text, SPAN("/"))) {
		append_component(path, SPAN(".."));
		path->floor = path->size;
	}
}

static void walk(struct builder *path, struct span rest)
{
	while (rest.size > 0) {
		const struct span component = span_cut(&rest, '/');

		if (span_equal(component, SPAN("..")))
			go_up(path);
		else if (component.size > 0 && !span_equal(component, SPAN(".")))
			append_component(path, component);
	}
}

struct span path_resolve(struct arena *arena, struct span directory, struct span name)
{
	if (path_is_absolute(name))
		directory = SPAN("/");

	struct builder path = { .text = arena_alloc(arena, directory.size + name.size + 2) };

	if (path_is_absolute(directory)) {
		path.text[0] = '/';
		path.size = path.floor = 1;
	}
	walk(&path, directory);
	walk(&path, name);
	if (path.size == 0)
		path.text[path.size++] = '.';
	path.text[path.size] = '\0';
	return (struct span){ path.text, path.size };
}

struct span path_normalize(struct arena *arena, struct span path)
{
	return path_resolve(arena, SPAN(""), path);
}

struct span path_from_windows(struct arena *arena, struct span path)
{
	char *const copy = arena_alloc(arena, path.size);

	for (size_t i = 0; i < path.size; i++)
		copy[i] = (char)(path.data[i] == '\\' ? '/' : path.data[i]);
	return path_normalize(arena, (struct span){ copy, path.size });
}

/* What follows the last `separator`, or all of `text` if it has none. */
static struct span after_last(struct span text, char separator)
{
	const char *const found = text.size ? memrchr(text.data, separator, text.size) : NULL;

	return found ? span_after(text, (size_t)(found + 1 - text.data)) : text;
}

struct span path_name(struct span path)
{
	return after_last(path, '/');
}

struct span path_directory(struct span path)
{
	const size_t with_slash = path.size - path_name(path).size;

	if (with_slash == 0)
		return SPAN(".");
	return span_first(path, with_slash > 1 ? with_slash - 1 : 1);
}

struct span path_extension(struct span path)
{
	const struct span name = path_name(path);
	const struct span extension = after_last(name, '.');

	return extension.size < name.size ? extension : SPAN("");
}

bool path_below(struct span path, struct span directory, struct span *rest)
{
	const size_t slash = span_equal(directory, SPAN("/")) ? 0 : directory.size;

	if (path.size <= slash + 1 || path.data[slash] != '/' || !span_starts_with(path, directory))
		return false;
	*rest = span_after(path, slash + 1);
	return true;
}

bool path_holds(struct span directory, struct span path)
{
	struct span rest;

	return directory.size > 0 &&
	       (span_equal(directory, path) || path_below(path, directory, &rest));
}

struct span path_common(struct span a, struct span b)
{
	while (!path_holds(a, b)) {
		if (a.size <= 1 || path_name(a).size == a.size)
			return SPAN("");
		a = path_directory(a);
	}
	return a;
}

/* What is left of `path` without its last component: "/" for "/a", and nothing for "a". */
static struct span without_name(struct span path)
{
	return path_name(path).size == path.size ? SPAN("") : path_directory(path);
}

size_t path_cut_common_end(struct span *a, struct span *b)
{
	size_t count = 0;

	for (; path_name(*a).size > 0 && span_equal(path_name(*a), path_name(*b)); count++) {
		*a = without_name(*a);
		*b = without_name(*b);
	}
	return count;
}

static bool begins_component(struct span path, size_t end_size)
{
	return end_size == path.size || is_path_separator(path.data[path.size - end_size - 1]);
}

size_t path_common_end(struct span a, struct span b)
{
	size_t size = span_common_end(a, b);

	while (size > 0 && !(begins_component(a, size) && begins_component(b, size)))
		size--;
	return size;
}
