/* lcov's path patterns: `*` is any run of bytes, slashes too, `?` is any one character, and all
 * else stands for itself. A pattern may match anywhere in a path. */
#include "path/pattern_index.h"

static size_t after_character(struct span text, size_t at)
{
	do
		at++;
	while (at < text.size && (text.data[at] & 0xc0) == 0x80); /* the rest of a UTF-8 sequence */
	return at;
}

bool pattern_matches(const char *pattern, struct span path, bool is_whole, bool ignore_case)
{
	/* Where to try again: after the latest star, or the one implied at the start. */
	const char *retry_pattern = is_whole ? NULL : pattern;
	size_t retry_at = 0;

	for (size_t at = 0; *pattern || (is_whole && at < path.size);) {
		if (*pattern == '*') {
			retry_pattern = ++pattern;
			retry_at = at;
		} else if (at < path.size && *pattern == '?') {
			pattern++;
			at = after_character(path, at);
		} else if (at < path.size &&
			   (*pattern == path.data[at] ||
			    (ignore_case && to_lower(*pattern) == to_lower(path.data[at])))) {
			pattern++;
			at++;
		} else if (at == path.size || !retry_pattern) {
			return false;
		} else {
			pattern = retry_pattern;
			at = ++retry_at;
		}
	}
	return true;
}
