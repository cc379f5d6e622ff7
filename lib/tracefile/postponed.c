#include "tracefile/postponed.h"

#include <endian.h>

/* Bytes of memory that must be left for each byte of a section, if it is to get a pattern. */
enum { ROOM_FOR_PATTERN = 24 };

#define PIECE_SIZE (128 * KIB)

enum { MOST_DIGITS = 19 }; /* so that the number fits in 64 bits */

enum field_kind { FIELD_LINE, FIELD_FUNCTION, FIELD_BRANCH, FIELD_IGNORED, FIELD_KINDS };

struct pattern_field {
	uint32_t offset;
	uint32_t target; /* the index of its record, times FIELD_KINDS, plus its kind */
};

struct field_value {
	uint64_t count;
	uint32_t target;
};

static const char *after_digits(const char *at)
{
	while (is_digit(*at))
		at++;
	return at;
}

/* Finds the count in a line that ends in a newline, if it is a usual record. The count is empty if
 * the record has none, and NULL if it is unusual. */
static struct span find_count(struct span line, struct kinds kinds, enum field_kind *kind)
{
	const char *const end = line.data + line.size - 1;
	const char *start = end;
	const char *stop = end;

	if (span_skip(&line, SPAN("BRDA:"))) {
		*kind = kinds.branches ? FIELD_BRANCH : FIELD_IGNORED;
		while (is_digit(start[-1]))
			start--;
		start -= start == end && start[-1] == '-';
		return (struct span){ start[-1] == ',' ? start : NULL, (size_t)(end - start) };
	}
	if (span_skip(&line, SPAN("DA:"))) {
		*kind = FIELD_LINE;
		start = after_digits(line.data) + 1;
	} else if (span_skip(&line, SPAN("FNDA:")) || span_skip(&line, SPAN("FNA:"))) {
		*kind = kinds.functions ? FIELD_FUNCTION : FIELD_IGNORED;
		start = line.data[-3] == 'D' ? line.data : after_digits(line.data) + 1;
		stop = start <= end ? memchr(start, ',', (size_t)(end - start)) : NULL;
	} else if (span_starts_with(line, SPAN("FN:")) || span_starts_with(line, SPAN("FNL:"))) {
		return (struct span){ end, 0 };
	} else if (span_is_among(span_cut(&line, ':'), "LF LH FNF FNH BRF BRH")) {
		*kind = FIELD_IGNORED;
		start = line.data;
	}
	return start < stop && after_digits(start) == stop
		       ? (struct span){ start, (size_t)(stop - start) }
		       : (struct span){ 0 };
}

/* Whether the n-th count of each kind in the text went to the section's n-th record of that kind,
 * given how many counts there are. */
static bool records_follow_counts(const struct section *section, const uint32_t counts[FIELD_KINDS],
				  size_t aliases)
{
	const size_t functions = section->functions.count;

	return counts[FIELD_LINE] == section->lines.count && counts[FIELD_FUNCTION] == functions &&
	       (section->calls.count == 0 || aliases == functions) && section->branches &&
	       counts[FIELD_BRANCH] == section->records[BLOCK_BRANCHES].count &&
	       section->malformed.count + section->unknown_functions.count == 0;
}

/* Makes a pattern of `text`, which has just been parsed into the section. Returns false if it has
 * anything unusual. */
static bool make_pattern(struct section_pattern *pattern, struct span text,
			 const struct tracefile_reader *reader)
{
	const struct section *const section = &reader->section;
	uint32_t counts[FIELD_KINDS] = { 0 };
	const char *copied = text.data;
	size_t aliases = 0;

	pattern->text.size = pattern->fields.count = 0;
	if (text.size > smaller_of(memory_left() / ROOM_FOR_PATTERN, UINT32_MAX / FIELD_KINDS))
		return false;

	char *const start = buffer_reserve(&pattern->text, text.size + TEXT_PADDING);
	char *out = start;

	for (struct span rest = text; rest.size > 0;) {
		const struct span line = span_cut(&rest, '\n');
		enum field_kind kind = FIELD_IGNORED;
		const struct span count = find_count((struct span){ line.data, line.size + 1 },
						     reader->options.kinds, &kind);

		if (!count.data)
			return false;
		if (count.size == 0)
			continue;
		out = mempcpy(out, copied, (size_t)(count.data - copied));
		copied = count.data + count.size;
		*vector_push(&pattern->fields) =
			(struct pattern_field){ (uint32_t)(out - start),
						counts[kind]++ * FIELD_KINDS + kind };
		*out++ = span_starts_with(line, SPAN("BRDA:")) ? '-' : '0'; /* these add nothing */
	}
	out = mempcpy(out, copied, (size_t)(text.data + text.size - copied));
	pattern->text.size = (size_t)(out - start);

	/* So that a comparison ends there, even with the zeros that follow a text. */
	memset(out, 1, TEXT_PADDING);
	*vector_push(&pattern->fields) = (struct pattern_field){ UINT32_MAX, FIELD_IGNORED };
	for (size_t i = 0; i < section->calls.count; i++)
		aliases += section->calls.items[i].is_alias;
	return records_follow_counts(section, counts, aliases);
}

typedef uint64_t word_pair __attribute__((vector_size(16)));

static inline word_pair difference_at(const char *a, const char *b, size_t offset)
{
	word_pair pairs[2];

	memcpy(&pairs[0], a + offset, sizeof(word_pair));
	memcpy(&pairs[1], b + offset, sizeof(word_pair));
	return pairs[0] ^ pairs[1];
}

static inline bool is_zero(word_pair pair)
{
	return (pair[0] | pair[1]) == 0;
}

/* Both are padded, and differ where the first of them ends. */
static inline size_t common_start(const char *a, const char *b)
{
	size_t size = 0;
	word_pair rest;

	if (is_zero(difference_at(a, b, 0) | difference_at(a, b, 16)))
		for (size = 32;
		     is_zero(difference_at(a, b, size) | difference_at(a, b, size + 16) |
			     difference_at(a, b, size + 32) | difference_at(a, b, size + 48));)
			size += 64;
	while (is_zero(rest = difference_at(a, b, size)))
		size += 16;
	return size + (rest[0] ? 0 : 8) +
	       (size_t)__builtin_ctzll(le64toh(rest[0] ? rest[0] : rest[1])) / 8;
}

/* How far a text has been found to agree with the pattern. */
struct comparison {
	size_t offset; /* in the pattern */
	const struct pattern_field *field;
};

/* Lists the counts of some more lines that differ from the placeholders. Returns false if anything
 * else differs. Zeros follow the lines. */
static bool compare_lines(struct section_pattern *pattern, struct span lines,
			  struct comparison *comparison)
{
	const struct pattern_field *field = comparison->field;
	const char *const end = lines.data + lines.size;
	const char *at = lines.data;

	for (size_t offset = comparison->offset;; offset++) {
		const size_t same = common_start(at, pattern->text.data + offset);
		uint64_t count = 0;

		at += same;
		offset += same;
		if (at >= end || offset >= pattern->text.size) {
			*comparison = (struct comparison){ offset, field };
			return at == end && offset <= pattern->text.size;
		}
		while (field->offset < offset)
			field++;

		const char *const digits = at;

		for (; is_digit(*at); at++)
			count = count * 10 + (uint64_t)(*at - '0');
		if (field->offset != offset || at == digits || at - digits > MOST_DIGITS)
			return false;
		*vector_push(&pattern->values) = (struct field_value){ count, field->target };
	}
}

/* It reads a piece at a time, which stays in the cache. A failure to read is left to the parser. */
static bool fits_pattern(struct postponed_reader *postponed, const struct input_place *place,
			 const struct reference *reference)
{
	struct section_pattern *const pattern = &postponed->pattern;
	struct buffer *const text = &postponed->reader->skimmed;
	struct comparison comparison = { 0, pattern->fields.items };
	struct error unused;

	pattern->values.count = 0;
	for (uint64_t done = 0; done < reference->size; done += text->size) {
		if (!open_inputs_read(&postponed->reader->inputs, reference->input, place,
				      reference->offset + done,
				      smaller_of(reference->size - done, PIECE_SIZE), text,
				      &unused))
			return false;

		char *const newline = memrchr(text->data, '\n', text->size);

		if (!newline)
			return false;
		text->size = (size_t)(newline + 1 - text->data);
		memset(newline + 1, 0, TEXT_PADDING);
		if (!compare_lines(pattern, buffer_span(text), &comparison))
			return false;
	}
	return comparison.offset == pattern->text.size;
}

static void add_values(const struct section_pattern *pattern, const struct section *section)
{
	for (size_t i = 0; i < pattern->values.count; i++) {
		const struct field_value value = pattern->values.items[i];
		const uint32_t index = value.target / FIELD_KINDS;
		uint64_t *sum;

		switch (value.target % FIELD_KINDS) {
		case FIELD_LINE:
			sum = &section->lines.items[index].count;
			break;
		case FIELD_FUNCTION:
			sum = &section->functions.items[index].count;
			break;
		case FIELD_BRANCH:
			section->branches[index].evaluated = true;
			sum = &section->branches[index].taken;
			break;
		default:
			continue;
		}
		*sum = add_saturating(*sum, value.count);
	}
}

/* Sections of one build have much the same size, so this brings them together. */
static int compare_references(const void *left, const void *right)
{
	const struct reference *const a = left;
	const struct reference *const b = right;

	return a->letters != b->letters ? compare_numbers(a->letters, b->letters)
					: compare_numbers(a->size, b->size);
}

static void list_references(struct postponed_reader *postponed, const struct coverage *coverage)
{
	postponed->references.count = 0;
	for (const struct reference *item = NULL;
	     (item = record_table_next(&coverage->references, item));)
		*vector_push(&postponed->references) = *item;
	vector_sort(&postponed->references, compare_references);
}

struct source postponed_read(struct postponed_reader *postponed, struct coverage *coverage,
			     problem_list *problems)
{
	struct tracefile_reader *const reader = postponed->reader;
	struct section *const section = &reader->section;
	struct source source = { coverage->key, .stamp = coverage->stamp,
				 .spelling = coverage->spelling };
	const struct reference *held = NULL; /* in the section, and not yet in the coverage */
	struct tracefile_style style = { 0 };
	bool has_pattern = false;

	list_references(postponed, coverage);
	for (size_t i = 0; i < postponed->references.count; i++) {
		const struct reference *const reference = &postponed->references.items[i];
		const struct input_place *const place =
			postponed->place_of(postponed->context, reference->input);

		if (has_pattern && reference->letters == held->letters &&
		    fits_pattern(postponed, place, reference)) {
			add_values(&postponed->pattern, section);
		} else {
			if (held)
				section_fold(section, coverage);
			arena_reset(&reader->section_arena);
			style = (struct tracefile_style){ 0 };
			held = tracefile_parse(reader, place, reference, coverage->key.path,
					       i == 0 ? coverage->arena : &reader->section_arena,
					       &style, problems)
				       ? reference
				       : NULL;
			has_pattern = held && i + 1 < postponed->references.count &&
				      make_pattern(&postponed->pattern,
						   buffer_span(&reader->skimmed), reader);
		}
		postponed->note_style(postponed->context, reference->input, &style);
	}
	if (held && section->arena == coverage->arena && !coverage_has_records(coverage) &&
	    section_to_source(section, &source))
		return source;
	if (held)
		section_fold(section, coverage);
	return coverage_to_source(coverage);
}

void postponed_reader_free(struct postponed_reader *postponed)
{
	vector_free(&postponed->references);
	buffer_free(&postponed->pattern.text);
	vector_free(&postponed->pattern.fields);
	vector_free(&postponed->pattern.values);
}
