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

void revisions_add_checksums(struct source *source, struct span text, struct arena *arena)
{
	struct span line = { 0 };
	uint32_t number = 0;

	source->fingerprints = arena_array(arena, struct fingerprint, source->line_count);
	source->fingerprint_count = 0;
	for (size_t i = 0; i < source->line_count; i++) {
		for (; number < source->lines[i].number && text.size > 0; number++)
			line = span_cut(&text, '\n');
		if (number != source->lines[i].number)
			return;
		line.size -= span_ends_with(line, SPAN("\r"));

		const struct claim claim = { checksum_of(line, arena), 0 };

		source->fingerprints[source->fingerprint_count++] =
			(struct fingerprint){ number, claim, claim };
	}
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
