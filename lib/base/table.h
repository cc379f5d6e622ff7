/* Hash tables of pointers, with open addressing and no removal.
 *
 * A zeroed table is empty. Its slots are allocated in an arena, which must always be the same one.
 * The caller supplies the hashes, and a function that matches an item with a key. */
#ifndef COVFOLD_BASE_TABLE_H
#define COVFOLD_BASE_TABLE_H

#include <stdint.h>

#include "base/arena.h"
#include "base/hash.h"

struct table_slot {
	uint64_t hash;
	void *item; /* NULL while the slot is free */
};

struct table {
	struct table_slot *slots;
	uint32_t capacity; /* 0 or a power of two */
	uint32_t count;
};

/* Whether `item` has `key`. Pass NULL for it where equal hashes mean equal keys. */
typedef bool table_match(const void *item, const void *key);

/* For items that begin with a span, looked up by a pointer to a span. */
static inline bool table_match_span(const void *item, const void *key)
{
	return span_equal(*(const struct span *)item, *(const struct span *)key);
}

/* Makes room for `count` items in all. */
void table_reserve(struct table *table, struct arena *arena, size_t count);

static inline struct table_slot *table_probe(const struct table *table, uint64_t hash,
					     table_match *match, const void *key)
{
	for (uint64_t i = hash;; i++) {
		struct table_slot *const slot = &table->slots[i & (table->capacity - 1)];

		if (!slot->item || (slot->hash == hash && (!match || match(slot->item, key))))
			return slot;
	}
}

static inline void table_prefetch(const struct table *table, uint64_t hash)
{
	if (table->count)
		__builtin_prefetch(&table->slots[hash & (table->capacity - 1)]);
}

static inline void *table_find(const struct table *table, uint64_t hash, table_match *match,
			       const void *key)
{
	return table->count ? table_probe(table, hash, match, key)->item : NULL;
}

/* Returns the place for the item with `key`. If that holds NULL, the caller must store the item
 * there before using the table again. */
static inline void **table_enter(struct table *table, struct arena *arena, uint64_t hash,
				 table_match *match, const void *key)
{
	if (table->count >= table->capacity - table->capacity / 4)
		table_reserve(table, arena, (size_t)table->count + 1);

	struct table_slot *const slot = table_probe(table, hash, match, key);

	if (!slot->item) {
		slot->hash = hash;
		table->count++;
	}
	return &slot->item;
}

/* For items that begin with a span. Returns the item with `key`, or NULL. */
static inline void *table_find_span(const struct table *table, struct span key)
{
	return table->count ? table_find(table, hash_bytes(key), table_match_span, &key) : NULL;
}

/* The same, but adds the item if it is not there: zeroed, with a copy of `key` that ends in NUL. */
#define table_intern(table, arena, key, type) \
	((type *)table_intern_sized(table, arena, key, sizeof(type)))

void *table_intern_sized(struct table *table, struct arena *arena, struct span key, size_t size);

/* Returns each item in no particular order, then NULL. Start with *position at 0. */
static inline void *table_next(const struct table *table, uint32_t *position)
{
	while (*position < table->capacity) {
		void *const item = table->slots[(*position)++].item;

		if (item)
			return item;
	}
	return NULL;
}

#endif
