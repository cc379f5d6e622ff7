#include "gate/digest.h"

static int64_t fall_of(const struct file_difference *file)
{
	return (int64_t)(file->before.hit - file->now.hit);
}

static int compare_files(const void *left, const void *right)
{
	const struct file_difference *const a = left;
	const struct file_difference *const b = right;

	if (a->lost != b->lost)
		return compare_numbers(b->lost, a->lost);
	if (fall_of(a) != fall_of(b))
		return fall_of(a) > fall_of(b) ? -1 : 1;
	return strcmp(a->path, b->path);
}

void digest_close(struct digest *digest)
{
	vector_sort(&digest->files, compare_files);
	while (digest->files.count > DIGEST_SIZE)
		memory_free(digest->files.items[--digest->files.count].path);
}

void digest_add(struct digest *digest, struct span path, const struct totals *now,
		const struct delta *delta)
{
	const uint64_t *const lines = delta->figures.categories[KIND_LINES];
	const struct ratio before = delta->figures.before.lines;
	const char *copy = NULL;

	for (size_t list = DELTA_LOST; list < DELTA_LISTS; list++) {
		digest->list_sizes[list] += delta->lists[list].count;
		for (size_t i = 0;
		     i < delta->lists[list].count && digest->lists[list].count < DIGEST_SIZE; i++) {
			copy = copy ? copy : arena_copy(&digest->arena, path).data;
			*vector_push(&digest->lists[list]) =
				(struct named_lines){ copy, delta->lists[list].items[i] };
		}
	}
	if (before.hit == now->lines.hit && before.found == now->lines.found &&
	    lines[CATEGORY_LBC] == 0)
		return;
	digest->file_count++;
	*vector_push(&digest->files) =
		(struct file_difference){ memory_strdup(path.data), before, now->lines,
					  lines[CATEGORY_LBC], lines[CATEGORY_GBC] };
	if (digest->files.count / 2 == DIGEST_SIZE)
		digest_close(digest);
}

void digest_free(struct digest *digest)
{
	for (size_t list = 0; list < DELTA_LISTS; list++)
		vector_free(&digest->lists[list]);
	for (size_t i = 0; i < digest->files.count; i++)
		memory_free(digest->files.items[i].path);
	vector_free(&digest->files);
	arena_free(&digest->arena);
}
