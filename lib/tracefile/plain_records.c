/* Each function returns the position after what it parsed, or NULL for anything unusual, and
 * accepts NULL too. None reads past a newline, or the NUL after the last line. */
#include "tracefile/plain_records.h"

enum { MOST_DIGITS = 9 }; /* so that the number fits in 32 bits */

static ALWAYS_INLINE uint32_t digit_at(const char *at)
{
	return (uint32_t)(unsigned char)*at - '0';
}

static ALWAYS_INLINE const char *plain_number(const char *at, uint32_t *number)
{
	*number = 0;
	if (UNLIKELY(!at || digit_at(at) > 9))
		return NULL;
	*number = digit_at(at);
	if (digit_at(at + 1) > 9) /* as most counts, blocks and positions */
		return at + 1;

	const char *const start = at++;

	do
		*number = *number * 10 + digit_at(at);
	while (digit_at(++at) <= 9);
	return UNLIKELY(at - start > MOST_DIGITS) ? NULL : at;
}

static ALWAYS_INLINE const char *plain_field(const char *at, uint32_t *number)
{
	at = plain_number(at, number);
	return UNLIKELY(!at || *at != ',') ? NULL : at + 1;
}

/* By branches, not arithmetic, so that the next line need not wait for this byte to load. */
static ALWAYS_INLINE const char *plain_newline(const char *at)
{
	if (UNLIKELY(!at))
		return NULL;
	if (UNLIKELY(*at != '\n'))
		return at[0] == '\r' && at[1] == '\n' ? at + 2 : NULL;
	return at + 1;
}

static ALWAYS_INLINE const char *plain_line(struct record_parser *parser, const char *at,
					    const char *end)
{
	uint32_t number;
	uint32_t count;

	(void)end;
	at = plain_newline(plain_number(plain_field(at, &number), &count));
	if (at)
		*vector_push(&parser->section->lines) = (struct line){ count, number };
	return at;
}

static ALWAYS_INLINE const char *plain_branch(struct record_parser *parser, const char *at,
					      const char *end)
{
	enum branch_kind kind = BRANCH_PLAIN;
	uint32_t line;
	uint32_t block;
	uint32_t position;
	uint32_t taken = 0;

	(void)end;
	at = plain_field(at, &line);
	if (at && (*at == 'e' || *at == 'f'))
		kind = *at++ == 'e' ? BRANCH_EXCEPTION : BRANCH_FALLTHROUGH;
	at = plain_field(plain_field(at, &block), &position);

	const bool evaluated = !at || *at != '-';

	at = plain_newline(evaluated ? plain_number(at, &taken) : at + 1);

	const struct branch branch = { .taken = taken,
				       .kind = (uint8_t)kind & 3U,
				       .evaluated = evaluated };

	if (at)
		records_add_branch(parser, (struct branch_record){ .branch = branch,
								   .position = position,
								   .line = line,
								   .block = block });
	return at;
}

/* An FN record with no end line and no blanks around its name. */
static ALWAYS_INLINE const char *plain_function(struct record_parser *parser, const char *at,
						const char *end)
{
	uint32_t line;

	at = plain_field(at, &line);

	const char *const newline = at && *at > '9' ? memchr(at, '\n', (size_t)(end - at)) : NULL;

	if (!newline || is_blank(newline[-1]))
		return NULL;
	records_add_function(parser, (struct span){ at, (size_t)(newline - at) }, line, 0);
	return newline + 1;
}

/* An FNDA record for the next function in the order of the FN records. */
static ALWAYS_INLINE const char *plain_calls(struct record_parser *parser, const char *at,
					     const char *end)
{
	uint32_t count;

	at = plain_field(at, &count);
	if (!at || parser->next_function == parser->section->functions.count)
		return NULL;

	struct function *const function = &parser->section->functions.items[parser->next_function];

	if (!span_starts_with((struct span){ at, (size_t)(end - at) }, function->name))
		return NULL;
	at = plain_newline(at + function->name.size);
	if (at) {
		function->count = add_saturating(function->count, count);
		parser->next_function++;
	}
	return at;
}

typedef const char *plain_parser(struct record_parser *parser, const char *at, const char *end);

/* Records of one kind come together, so each kind has a loop of its own. This never returns NULL.
 */
static ALWAYS_INLINE const char *parse_series(struct record_parser *parser, struct span tag,
					      plain_parser *parse, const char *at, const char *end)
{
	uint64_t count = 0;

	for (const char *next; span_starts_with((struct span){ at, (size_t)(end - at) }, tag) &&
			       (next = parse(parser, at + tag.size, end));
	     at = next)
		count++;
	parser->place += count;
	return at;
}

void plain_records_parse(struct record_parser *parser, struct span *lines)
{
	const char *const end = lines->data + lines->size;
	const char *at = lines->data;

	for (const char *before = NULL; at != before;) {
		before = at;
		at = parse_series(parser, SPAN("FN:"), plain_function, at, end);
		at = parse_series(parser, SPAN("FNDA:"), plain_calls, at, end);
		at = parse_series(parser, SPAN("BRDA:"), plain_branch, at, end);
		at = parse_series(parser, SPAN("DA:"), plain_line, at, end);
	}
	*lines = span_after(*lines, (size_t)(at - lines->data));
}
