#include "base/table.h"

#include "base/memory.h"

#define SMALLEST_CAPACITY 8
#define LARGEST_CAPACITY ((size_t)1 << 31)

void table_reserve(struct table *table, struct arena *arena, size_t count)
{
	size_t capacity = table->capacity ? table->capacity : SMALLEST_CAPACITY;

	while (count > capacity - capacity / 4) {
		if (capacity == LARGEST_CAPACITY)
			memory_exhausted();
		capacity *= 2;
	}
	if (capacity == table->capacity)
		return;

	struct table_slot *const slots = arena_zeroed(arena, struct table_slot, capacity);

	for (uint32_t i = 0; i < table->capacity; i++) {
		uint64_t place = table->slots[i].hash;

		if (!table->slots[i].item)
			continue;
		while (slots[place & (capacity - 1)].item)
			place++;
		slots[place & (capacity - 1)] = table->slots[i];
	}
	table->slots = slots;
	table->capacity = (uint32_t)capacity;
}

void *table_intern_sized(struct table *table, struct arena *arena, struct span key, size_t size)
{
	void **const place = table_enter(table, arena, hash_bytes(key), table_match_span, &key);

	if (!*place) {
		struct span *const item = *place = arena_zalloc(arena, size);

		*item = arena_copy(arena, key);
	}
	return *place;
}
