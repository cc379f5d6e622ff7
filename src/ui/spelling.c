#include "ui/spelling.h"

#include "base/number.h"

enum { LONGEST_WORD = 63 };

/* Levenshtein's, one row at a time. */
static size_t edit_distance(struct span typed, struct span word)
{
	size_t row[LONGEST_WORD + 1];

	for (size_t k = 0; k <= word.size; k++)
		row[k] = k;
	for (size_t i = 1; i <= typed.size; i++) {
		size_t diagonal = row[0];

		row[0] = i;
		for (size_t k = 1; k <= word.size; k++) {
			const size_t replaced = diagonal + (typed.data[i - 1] != word.data[k - 1]);

			diagonal = row[k];
			row[k] = smaller_of(replaced, smaller_of(row[k - 1], row[k]) + 1);
		}
	}
	return row[word.size];
}

void spelling_offer(struct spelling *spelling, const char *word)
{
	const struct span typed = spelling->typed;
	const struct span known = span_first(span_of(word), LONGEST_WORD);
	const size_t distance =
		typed.size > 1 && span_starts_with(known, typed) ? 1 : edit_distance(typed, known);

	if (distance <= 1 + typed.size / 4 &&
	    (!spelling->nearest || distance < spelling->distance)) {
		spelling->nearest = word;
		spelling->distance = distance;
	}
}

bool spelling_fail(const struct spelling *spelling, const char *what, const char *prefix,
		   struct error *error)
{
	if (!spelling->nearest)
		return fail_as(error, ERROR_USAGE, "unknown %s '%s%.*s'", what, prefix,
			       SPAN_ARGS(spelling->typed));
	return fail_as(error, ERROR_USAGE, "unknown %s '%s%.*s'; did you mean '%s%s'?", what,
		       prefix, SPAN_ARGS(spelling->typed), prefix, spelling->nearest);
}
