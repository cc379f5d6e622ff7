#include "model/fold.h"

#include "base/hash.h"
#include "base/memory.h"

static bool has_key(const void *item, const void *key)
{
	return source_key_compare(&((const struct coverage *)item)->key, key) == 0;
}

static struct coverage *enter(struct fold *fold, const struct source_key *key)
{
	const uint64_t hash =
		hash_combine(hash_bytes(key->path),
			     hash_bytes(key->test) + hash_pair(key->input, key_class(key)));
	void **const place = table_enter(&fold->sources, &fold->arena, hash, has_key, key);

	if (!*place)
		*place = coverage_new(&fold->arena, key);
	return *place;
}

struct coverage *fold_enter(struct fold *fold, const struct source_key *key)
{
	if (!fold->ignore_case)
		return enter(fold, key);

	char *const lower = memory_new(key->path.size, 1);

	for (size_t i = 0; i < key->path.size; i++)
		lower[i] = to_lower(key->path.data[i]);

	struct coverage *const coverage = enter(
		fold,
		&(struct source_key){
			{ lower, key->path.size }, key->test, key->side, key->input, key->origin });

	memory_free(lower);
	coverage_add_spelling(coverage, key->path);
	return coverage;
}

void fold_reset(struct fold *fold)
{
	arena_reset(&fold->arena);
	fold->sources = fold->memo = (struct table){ 0 };
}

void fold_clear(struct fold *fold)
{
	arena_free(&fold->arena);
	fold->sources = fold->memo = (struct table){ 0 };
}
