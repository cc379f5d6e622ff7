#include "../support/fixtures.h"
#include "targets.h"

/* Whose header begins like `bytes`, past the magic word; or else the first. */
static const struct fixture *partner_of(struct span bytes)
{
	size_t count;
	const struct fixture *const fixtures = fixtures_load(&count);

	for (size_t i = 0; bytes.size >= 12 && i < count; i++)
		if (memcmp(bytes.data + 4, fixtures[i].notes.data + 4, 8) == 0)
			return &fixtures[i];
	return fixtures;
}

/* A bad unit adds nothing, not even half of its functions. */
static void require_all_or_nothing(const struct outcome *outcome)
{
	if (outcome->loss != PROBLEM_KINDS && outcome->tracefile.size > 0)
		abort();
}

void fuzz_notes(struct span bytes)
{
	const struct span counts = buffer_span(&partner_of(bytes)->counts);

	require_all_or_nothing(capture_bytes(bytes, NULL));
	require_all_or_nothing(capture_bytes(bytes, &counts));
}

void fuzz_counts(struct span bytes)
{
	require_all_or_nothing(capture_bytes(buffer_span(&partner_of(bytes)->notes), &bytes));
}
