#include "filter/revisions.h"

#ifdef HAVE_LIBMD
#include <md5.h>
#endif

enum { DIGEST_SIZE = 16, CHECKSUM_SIZE = 22 };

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
	static const char alphabet[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
	char *const text = arena_alloc(arena, CHECKSUM_SIZE);
	uint8_t bytes[DIGEST_SIZE + 1] = { 0 };

	digest(line, bytes);
	for (size_t i = 0; i < CHECKSUM_SIZE; i++) {
		const size_t bit = 6 * i;
		const unsigned pair = (unsigned)bytes[bit / 8] << 8 | bytes[bit / 8 + 1];

		text[i] = alphabet[pair >> (10 - bit % 8) & 63];
	}
	return (struct span){ text, CHECKSUM_SIZE };
}

bool revisions_add_checksums(struct source *source, struct source_text *text,
			     const string_list *input_names, problem_list *problems)
{
	const size_t count = source_find_line(source, (uint64_t)text_line_count(text) + 1);
	struct fingerprint *const prints = arena_array(text->arena, struct fingerprint, count + 1);
	bool agrees = true;

	for (size_t i = 0, old = 0; i < count; i++) {
		const uint32_t number = source->lines[i].number;
		const struct claim claim = { checksum_of(text_line(text, number), text->arena), 0 };

		prints[i] = (struct fingerprint){ number, claim, claim };
		while (old < source->fingerprint_count && source->fingerprints[old].line < number)
			old++;
		if (!agrees || old == source->fingerprint_count ||
		    source->fingerprints[old].line != number)
			continue;

		const struct claim given = source->fingerprints[old].least;

		agrees = span_equal(given.text, claim.text);
		if (!agrees)
			problems_add(problems, PROBLEM_REVISIONS, source->key.path.data, number,
				     "the checksum is %.*s in %s but %.*s in the source",
				     SPAN_ARGS(given.text), input_names->items[given.input],
				     SPAN_ARGS(claim.text));
	}
	revisions_drop_checksums(source);
	if (source->fingerprint_count > 0)
		prints[count] = source->fingerprints[0];
	source->fingerprints = prints;
	source->fingerprint_count += count;
	return agrees;
}

uint32_t revisions_first_mismatch(const struct source *source, struct source_text *text)
{
	for (size_t i = 0; revisions_can_checksum() && i < source->fingerprint_count; i++) {
		const struct fingerprint *const print = &source->fingerprints[i];

		if (print->line < FINGERPRINT_OF_VERSION &&
		    !span_equal(print->least.text,
				checksum_of(text_line(text, (uint32_t)print->line), text->arena)))
			return (uint32_t)print->line;
	}
	return 0;
}

void revisions_drop_checksums(struct source *source)
{
	const size_t count = source->fingerprint_count;
	const bool has_version =
		count > 0 && source->fingerprints[count - 1].line == FINGERPRINT_OF_VERSION;

	if (has_version)
		source->fingerprints += count - 1;
	source->fingerprint_count = has_version;
}

bool revisions_agree(const struct source_group *group, const string_list *input_names,
		     problem_list *problems)
{
	bool any = false;

	for (size_t i = 0; i < group->count; i++)
		any |= group->sources[i].fingerprint_count > 0;
	if (!any)
		return true;

	const struct source sum = group_sum(group);

	for (size_t i = 0; i < sum.fingerprint_count; i++) {
		const struct fingerprint *const print = &sum.fingerprints[i];
		const bool is_version = print->line == FINGERPRINT_OF_VERSION;

		if (span_equal(print->least.text, print->greatest.text))
			continue;
		problems_add(
			problems, PROBLEM_REVISIONS, sum.key.path.data,
			is_version ? 0 : (uint32_t)print->line,
			"the %s is %.*s in %s but %.*s in %s", is_version ? "version" : "checksum",
			SPAN_ARGS(print->least.text), input_names->items[print->least.input],
			SPAN_ARGS(print->greatest.text), input_names->items[print->greatest.input]);
		return false;
	}
	return true;
}
