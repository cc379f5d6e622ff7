/* Lookups in a struct record_table, for the functions that add to a coverage. */
#ifndef COVFOLD_MODEL_RECORD_TABLE_H
#define COVFOLD_MODEL_RECORD_TABLE_H

#include "model/coverage.h"

/* Returns the record after the one that was last looked up, if it has `key`; otherwise NULL. */
static inline void *guess_record(struct record_table *records, table_match *match, const void *key)
{
	struct record_link *const next =
		records->latest && records->latest->next ? records->latest->next : records->first;

	if (!next || !match(next + 1, key))
		return NULL;
	records->latest = next;
	return next + 1;
}

/* Adds a record of `size` bytes to the list, and not to the hash table. */
static inline void *append_record(struct record_table *records, struct arena *arena, size_t size)
{
	struct record_link *const link = arena_alloc(arena, sizeof(*link) + size);

	link->next = NULL;
	*(records->last ? &records->last->next : &records->first) = link;
	records->latest = records->last = link;
	return link + 1;
}

/* Finds or inserts the record with `key`. For a new one it sets *is_new, and the caller fills in
 * its `size` bytes. */
static inline void *enter_record(struct record_table *records, struct arena *arena, uint64_t hash,
				 table_match *match, const void *key, size_t size, bool *is_new)
{
	void **const place = table_enter(&records->table, arena, hash, match, key);

	if (*place) {
		records->latest = (struct record_link *)*place - 1;
		return *place;
	}

	*is_new = true;
	return *place = append_record(records, arena, size);
}

#endif
