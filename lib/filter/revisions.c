#include "filter/revisions.h"

#include "base/base64.h"
#include "model/stamp.h"

#ifdef HAVE_LIBMD
#include <md5.h>
#endif

enum { DIGEST_SIZE = 16 };

#ifdef HAVE_LIBMD

bool revisions_can_checksum(void)
{
	return true;
}

static void digest(struct span text, uint8_t *bytes)
{
	MD5_CTX context;

	MD5Init(&context);
	MD5Update(&context, (const uint8_t *)text.data, text.size);
	MD5Final(bytes, &context);
}

#else

bool revisions_can_checksum(void)
{
	return false;
}

static void digest(struct span text, uint8_t *bytes)
{
	(void)text;
	memset(bytes, 0, DIGEST_SIZE);
}

#endif

/* MD5 in base64, without padding. */
static struct span checksum_of(struct span line, struct arena *arena)
{
	char *const text = arena_alloc(arena, base64_size(DIGEST_SIZE));
	uint8_t bytes[DIGEST_SIZE];

	digest(line, bytes);
	return (struct span){ text, base64_encode(SPAN_OF_OBJECT(bytes), text) };
}

bool revisions_add_checksums(struct source *source, struct source_text *text,
			     const string_list *input_names, problem_list *problems)
{
	const size_t count = source_find_line(source, (uint64_t)text_line_count(text) + 1);
	struct checksum *const checksums = arena_array(text->arena, struct checksum, count);
	bool agrees = true;

	for (size_t i = 0, old = 0; i < count; i++) {
		const uint32_t number = source->lines[i].number;
		const struct claim claim = { checksum_of(text_line(text, number), text->arena), 0 };

		checksums[i] = (struct checksum){ number, { claim, claim } };
		while (old < source->checksum_count && source->checksums[old].line < number)
			old++;
		if (!agrees || old == source->checksum_count ||
		    source->checksums[old].line != number)
			continue;

		const struct claim given = source->checksums[old].claims.least;

		agrees = span_equal(given.text, claim.text);
		if (!agrees)
			problems_add(problems, PROBLEM_REVISIONS, source->key.path.data, number,
				     "the checksum is %.*s in %s but %.*s in the source",
				     SPAN_ARGS(given.text), input_names->items[given.input],
				     SPAN_ARGS(claim.text));
	}
	source->checksums = checksums;
	source->checksum_count = count;
	return agrees;
}

uint32_t revisions_first_mismatch(const struct source *source, struct source_text *text)
{
	for (size_t i = 0; revisions_can_checksum() && i < source->checksum_count; i++) {
		const struct checksum *const checksum = &source->checksums[i];

		if (!span_equal(checksum->claims.least.text,
				checksum_of(text_line(text, checksum->line), text->arena)))
			return checksum->line;
	}
	return 0;
}

/* `line` is 0 for the version. */
static bool claims_agree(const struct claims *claims, const char *path, uint32_t line,
			 const string_list *input_names, problem_list *problems)
{
	if (span_equal(claims->least.text, claims->greatest.text))
		return true;
	problems_add(problems, PROBLEM_REVISIONS, path, line, "the %s is %.*s in %s but %.*s in %s",
		     line ? "checksum" : "version", SPAN_ARGS(claims->least.text),
		     input_names->items[claims->least.input], SPAN_ARGS(claims->greatest.text),
		     input_names->items[claims->greatest.input]);
	return false;
}

/* A stale stamp names no text. */
static bool stamps_agree(const struct source_group *group, const string_list *input_names,
			 problem_list *problems)
{
	const struct claims stamp = group_stamp(group);

	if (stamp_is_stale(stamp.greatest.text) ||
	    span_equal(stamp_digest(stamp.least.text), stamp_digest(stamp.greatest.text)))
		return true;
	problems_add(problems, PROBLEM_REVISIONS, group->sources->key.path.data, 0,
		     "%s and %s were captured from different texts of it",
		     input_names->items[smaller_of(stamp.least.input, stamp.greatest.input)],
		     input_names->items[larger_of(stamp.least.input, stamp.greatest.input)]);
	return false;
}

bool revisions_agree(const struct source_group *group, const string_list *input_names,
		     problem_list *problems)
{
	bool any = false;

	if (!stamps_agree(group, input_names, problems))
		return false;
	for (size_t i = 0; i < group->count; i++)
		any |= group->sources[i].checksum_count > 0 ||
		       group->sources[i].version.least.text.size > 0;
	if (!any)
		return true;

	const struct source sum = group_sum(group);

	for (size_t i = 0; i < sum.checksum_count; i++)
		if (!claims_agree(&sum.checksums[i].claims, sum.key.path.data,
				  sum.checksums[i].line, input_names, problems))
			return false;
	return claims_agree(&sum.version, sum.key.path.data, 0, input_names, problems);
}
