/* Work-stealing deques in shared memory.
 *
 * All the tasks of a pass are known when it starts, so a deque is just a range of indices into one
 * array, and fits in 64 bits. Every change is one atomic operation, so a process that is killed at
 * any instruction blocks no other. A thief that is killed between taking a range and storing it
 * loses that range. That is why the ledger (task_table.h), not the deques, records what is left to
 * do. */
#ifndef COVFOLD_ENGINE_POOL_DEQUE_H
#define COVFOLD_ENGINE_POOL_DEQUE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

_Static_assert(ATOMIC_LLONG_LOCK_FREE == 2, "an atomic with a lock cannot be shared by processes");

struct deque {
	_Atomic uint64_t range; /* the head in the high half, the end in the low half */
};

static inline uint64_t deque_range(uint32_t head, uint32_t end)
{
	return (uint64_t)head << 32 | end;
}

static inline uint32_t deque_range_size(uint64_t range)
{
	return (uint32_t)range - (uint32_t)(range >> 32);
}

/* Only for a deque that is empty, or that nobody is using. */
static inline void deque_fill(struct deque *deque, uint32_t head, uint32_t end)
{
	atomic_store(&deque->range, deque_range(head, end));
}

static inline uint32_t deque_size(const struct deque *deque)
{
	return deque_range_size(atomic_load(&deque->range));
}

/* Sets *index to the first index, which a thief may take at any time. Returns the size. */
static inline uint32_t deque_peek(const struct deque *deque, uint32_t *index)
{
	const uint64_t range = atomic_load(&deque->range);

	*index = (uint32_t)(range >> 32);
	return deque_range_size(range);
}

/* Removes the first index and stores it in *index. Returns false if the deque is empty. */
static inline bool deque_pop(struct deque *deque, uint32_t *index)
{
	uint64_t range = atomic_load(&deque->range);

	while (deque_range_size(range) > 0) {
		*index = (uint32_t)(range >> 32);
		if (atomic_compare_exchange_weak(&deque->range, &range,
						 deque_range(*index + 1, (uint32_t)range)))
			return true;
	}
	return false;
}

/* Moves the later half of `victim`, rounded up, to `thief`, which must be empty. */
static inline bool deque_steal(struct deque *victim, struct deque *thief)
{
	uint64_t range = atomic_load(&victim->range);

	while (deque_range_size(range) > 0) {
		const uint32_t head = (uint32_t)(range >> 32);
		const uint32_t middle = head + deque_range_size(range) / 2;
		const uint32_t end = (uint32_t)range;

		if (atomic_compare_exchange_weak(&victim->range, &range,
						 deque_range(head, middle))) {
			deque_fill(thief, middle, end);
			return true;
		}
	}
	return false;
}

#endif
