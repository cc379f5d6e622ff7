#include "model/fold.h"

#include "base/hash.h"

static bool has_key(const void *item, const void *key)
{
	return source_key_compare(&((const struct coverage *)item)->key, key) == 0;
}

struct coverage *fold_enter(struct fold *fold, const struct source_key *key)
{
	const uint64_t hash =
		hash_combine(hash_bytes(key->path), hash_bytes(key->test) + key->side);
	void **const place = table_enter(&fold->sources, &fold->arena, hash, has_key, key);

	if (!*place)
		*place = coverage_new(&fold->arena, key);
	return *place;
}

void fold_reset(struct fold *fold)
{
	arena_reset(&fold->arena);
	fold->sources = (struct table){ 0 };
}

void fold_clear(struct fold *fold)
{
	arena_free(&fold->arena);
	fold->sources = (struct table){ 0 };
}
