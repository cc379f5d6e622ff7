#include "path/selection.h"

#include <fcntl.h>

#include "base/file.h"
#include "base/path.h"

struct operand {
	struct span path;
	struct same_operand *first;
};

/* Two operands may be one file. */
struct same_operand {
	size_t index;
	struct same_operand *next;
};

static void add_operand(struct selection *selection, struct span path, size_t index)
{
	struct operand *const operand =
		table_intern(&selection->operands, &selection->arena, path, struct operand);
	struct same_operand *const same = arena_array(&selection->arena, struct same_operand, 1);

	*same = (struct same_operand){ index, operand->first };
	operand->first = same;
}

void selection_open(struct selection *selection, const struct places *places,
		    const string_list *operands, bool follows_links)
{
	static const string_list none;
	struct arena *const arena = &selection->arena;

	*selection = (struct selection){ places, follows_links, .used = uses_new("", operands),
					 .local = uses_new("", &none) };

	const struct span real_root =
		places->root.size > 0 ? file_real_path(places->root.data, arena) : SPAN("");

	for (size_t i = 0; i < operands->count; i++) {
		const struct span real = file_real_path(operands->items[i], arena);
		struct span rest = SPAN(".");

		add_operand(
			selection,
			path_resolve(arena, places->working_directory, span_of(operands->items[i])),
			i);
		add_operand(selection, real, i);
		if (real_root.size > 0 &&
		    (span_equal(real, real_root) || path_below(real, real_root, &rest)))
			add_operand(selection, path_resolve(arena, places->root, rest), i);
	}
}

/* A tracefile from Windows has backslashes. */
static struct span last_name(struct span path, struct arena *arena)
{
	size_t start = path.size;

	while (start > 0 && !is_path_separator(path.data[start - 1]))
		start--;
	return places_fold_case(&(struct places){ .ignore_case = true }, span_after(path, start),
				arena);
}

void selection_add_changed(struct selection *selection, struct span name)
{
	struct arena *const arena = &selection->arena;
	struct file_identity identity;

	table_intern(&selection->names, arena, last_name(name, arena), struct span);
	if (file_identify(AT_FDCWD, path_resolve(arena, selection->places->checkout, name).data,
			  &identity) == FILE_OTHER)
		*table_enter(&selection->inodes, arena, hash_number(identity.inode), NULL, NULL) =
			selection;
}

/* Marks each operand that is `path`, or a directory above it. */
static bool is_named(const struct selection *selection, struct span path)
{
	bool any = false;

	for (;; path = path_directory(path)) {
		const struct operand *const operand = table_find_span(&selection->operands, path);

		for (const struct same_operand *same = operand ? operand->first : NULL; same;
		     same = same->next)
			uses_mark(&selection->used, same->index);
		any |= operand != NULL;
		if (path.size <= 1)
			return any;
	}
}

bool selection_holds(const struct selection *selection, struct span path, struct span location,
		     struct disk_cache *disk, struct arena *scratch)
{
	const struct places *const places = selection->places;

	uses_mark(&selection->used, selection->used.values->count);
	if ((path_is_absolute(path) || places->root.size > 0) &&
	    path_holds(places->checkout, location))
		uses_mark(&selection->local, 0);
	if (selection->operands.count > 0)
		return is_named(selection, location) ||
		       (selection->follows_links &&
			is_named(selection, disk_real_path(disk, location, scratch)));
	return table_find_span(&selection->names, last_name(path, scratch)) ||
	       table_find(&selection->inodes, hash_number(disk_examine(disk, location)->inode),
			  NULL, NULL);
}

bool selection_saw_any(const struct selection *selection)
{
	return selection->places &&
	       atomic_load(&selection->used.used[selection->used.values->count]);
}

bool selection_saw_local(const struct selection *selection)
{
	return selection->places && atomic_load(selection->local.used);
}

void selection_report_unused(const struct selection *selection, problem_list *problems)
{
	const struct uses *const uses = &selection->used;

	for (size_t i = 0; selection->places && i < uses->values->count; i++)
		if (!atomic_load(&uses->used[i]))
			problems_add(problems, PROBLEM_PARTLY_EMPTY, uses->values->items[i], 0,
				     "the data has no source there");
}

void selection_free(struct selection *selection)
{
	uses_free(&selection->used);
	uses_free(&selection->local);
	arena_free(&selection->arena);
}
