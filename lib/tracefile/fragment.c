#include "tracefile/fragment.h"

#include <inttypes.h>

#include "base/number.h"
#include "tracefile/fields.h"

bool shard_parse(struct span text, struct shard *shard)
{
	return field_number(span_cut(&text, '/'), &shard->index) &&
	       field_number(text, &shard->count) && shard->index >= 1 &&
	       shard->index <= shard->count && shard->count <= MOST_SHARDS;
}

/* The value of `key` among words of the form key=value; empty if there is none. */
static struct span value_of(struct span words, struct span key)
{
	while (words.size > 0) {
		struct span word = span_cut(&words, ' ');

		if (span_equal(span_cut(&word, '='), key))
			return word;
	}
	return SPAN("");
}

const char *fragment_parse(struct span text, struct shard *shard, struct tracefile_style *style)
{
	const struct span functions = value_of(text, SPAN("functions"));
	const struct span version = value_of(text, SPAN("version"));

	style->regions = span_equal(version, SPAN("2"));
	if (!style->regions && !span_equal(version, SPAN("1")))
		return "the fragment is of an unknown version; a later covfold may have written it";
	style->functions = span_equal(functions, SPAN("yes"));
	style->source_level = span_equal(value_of(text, SPAN("source-level")), SPAN("yes"));
	style->sparse = span_equal(value_of(text, SPAN("sparse")), SPAN("yes"));
	for (style->dialect = 0; style->dialect < DIALECTS; style->dialect++)
		if (span_equal(value_of(text, SPAN("dialect")),
			       span_of(dialect_names[style->dialect])))
			break;
	if (!shard_parse(value_of(text, SPAN("shard")), shard) || style->dialect == DIALECTS ||
	    !(style->functions || span_equal(functions, SPAN("no"))))
		return "the comment that says which shard this is, is damaged";
	return NULL;
}

void fragment_write_comments(const shard_list *shards, const struct tracefile_style *style,
			     struct buffer *out)
{
	for (size_t i = 0; i < shards->count; i++) {
		buffer_add(out, FRAGMENT_COMMENT);
		buffer_printf(
			out,
			"version=%d shard=%" PRIu32 "/%" PRIu32 " dialect=%s functions=%s%s%s\n",
			style->regions ? 2 : 1, shards->items[i].index, shards->items[i].count,
			dialect_names[style->dialect], style->functions ? "yes" : "no",
			style->source_level ? " source-level=yes" : "",
			style->sparse ? " sparse=yes" : "");
	}
}

static int compare_shards(const void *left, const void *right)
{
	const struct shard *const a = left;
	const struct shard *const b = right;

	return a->count != b->count ? compare_numbers(a->count, b->count)
				    : compare_numbers(a->index, b->index);
}

/* As "2, 5-7": the shards that occur less often than some other. Gives how often that one does. */
static uint32_t list_missing(const struct shard *shards, size_t count, struct buffer *list)
{
	const uint32_t last = shards->count;
	uint32_t *const times = memory_new(last + 1, sizeof(uint32_t));
	uint32_t most = 0;

	for (size_t i = 0; i < count; i++)
		most = (uint32_t)larger_of(most, ++times[shards[i].index]);
	for (uint32_t index = 1; index <= last; index++) {
		const uint32_t first = index;

		if (times[index] == most)
			continue;
		while (index < last && times[index + 1] < most)
			index++;
		buffer_printf(list, "%s%" PRIu32, list->size ? ", " : "", first);
		if (index > first)
			buffer_printf(list, "%s%" PRIu32, index > first + 1 ? "-" : ", ", index);
	}
	memory_free(times);
	return most;
}

bool shards_are_complete(shard_list *shards, enum problem_kind kind, problem_list *problems)
{
	struct buffer missing = { 0 };
	bool complete = true;

	vector_sort(shards, compare_shards);
	for (size_t first = 0, end = 0; first < shards->count; first = end) {
		const uint32_t count = shards->items[first].count;

		while (end < shards->count && shards->items[end].count == count)
			end++;
		missing.size = 0;

		const uint32_t most = list_missing(shards->items + first, end - first, &missing);

		if (missing.size > 0)
			problems_add(problems, kind, "", 0,
				     "missing from a set of %" PRIu32 " shards%s: %s", count,
				     most > 1 ? " in which others occur more often" : "",
				     buffer_string(&missing));
		complete &= missing.size == 0;
	}
	buffer_free(&missing);
	return complete;
}
