#include "model/stamp.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/hash.h"
#include "base/number.h"

uint64_t text_digest(struct span text, struct arena *arena)
{
	if (!span_find_rare(text, SPAN("\r\n"), 0))
		return hash_bytes(text);

	char *const plain = arena_alloc(arena, text.size);
	size_t size = 0;

	for (size_t i = 0; i < text.size; i++)
		if (!span_starts_with(span_after(text, i), SPAN("\r\n")))
			plain[size++] = text.data[i];
	return hash_bytes((struct span){ plain, size });
}

struct span stamp_make(const struct span *text, struct span commit, struct arena *arena)
{
	const char *const digest =
		text ? arena_printf(arena, "%016" PRIx64, text_digest(*text, arena))
		     : STALE_DIGEST.data;

	return span_of(
		arena_printf(arena, "%s%s%.*s", digest, commit.size ? ":" : "", SPAN_ARGS(commit)));
}

static bool is_hexadecimal(struct span text)
{
	for (size_t i = 0; i < text.size; i++)
		if (!is_digit(text.data[i]) && (text.data[i] < 'a' || text.data[i] > 'f'))
			return false;
	return true;
}

/* The commit goes on git's command line, so nothing but an id may pass for one. */
bool is_commit_id(struct span text)
{
	return (text.size == 40 || text.size == 64) && is_hexadecimal(text);
}

bool stamp_is_valid(struct span stamp)
{
	const struct span digest = stamp_digest(stamp);
	const struct span commit = stamp_commit(stamp);

	return (stamp_is_stale(stamp) || (digest.size == 16 && is_hexadecimal(digest))) &&
	       (commit.size == 0 || is_commit_id(commit));
}

uint64_t stamp_number(struct span stamp)
{
	char digits[16 + 1] = "";

	memcpy(digits, stamp.data, smaller_of(stamp.size, 16));
	return strtoull(digits, NULL, 16);
}
