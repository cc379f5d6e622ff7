#include "tracefile/survey.h"

#include <limits.h>

#include "base/number.h"
#include "base/read_fault.h"
#include "tracefile/fragment.h"

struct span survey_split(struct span *line)
{
	do
		*line = span_trim(*line);
	while (span_skip(line, BYTE_ORDER_MARK));
	if (span_skip(line, END_OF_RECORD))
		return END_OF_RECORD;
	if (span_starts_with(*line, SPAN("#")))
		return span_first(*line, 1);
	return span_trim(span_cut(line, ':'));
}

typedef signed char byte_vector __attribute__((vector_size(16)));
typedef unsigned char unsigned_vector __attribute__((vector_size(16)));

/* A lane of the count holds no more than 31, so that the sum of eight fits in a byte. */
enum { STRIDE = 16 * sizeof(byte_vector) };

/* Returns false, and counts nothing, unless each line that begins after one of the next STRIDE
 * bytes does so with a letter from B to F. */
static bool skim_stride(const char *at, uint64_t *count)
{
	byte_vector newlines = { 0 };
	byte_vector outer = { 0 };
	uint64_t words[2];

	for (size_t i = 0; i < STRIDE; i += sizeof(byte_vector)) {
		byte_vector here;
		unsigned_vector next;

		memcpy(&here, at + i, sizeof(here));
		memcpy(&next, at + i + 1, sizeof(next));
		newlines -= here == '\n';
		outer |= (here == '\n') & ((byte_vector)(next + (unsigned char)(SCHAR_MIN - 'B')) >
					   SCHAR_MIN + 'F' - 'B');
	}
	memcpy(words, &outer, sizeof(words));
	if (words[0] | words[1])
		return false;
	memcpy(words, &newlines, sizeof(words));
	for (size_t i = 0; i < COUNT_OF(words); i++)
		*count += words[i] * UINT64_C(0x0101010101010101) >> 56;
	return true;
}

static bool is_inner(char first)
{
	return (first >= 'B' && first <= 'F') || first == 'L';
}

size_t survey_inner_lines(struct span lines, uint64_t *count)
{
	const char *const end = lines.data + lines.size;
	const char *at = lines.data;

	if (!span_ends_with(lines, SPAN("\n")) || !is_inner(*at))
		return 0;
	while (end - at > STRIDE && skim_stride(at, count))
		at += STRIDE;
	do {
		at = (const char *)memchr(at, '\n', (size_t)(end - at)) + 1;
		++*count;
	} while (at < end && is_inner(*at));
	return (size_t)(at - lines.data);
}

/* Calls `look` with each window of the part, until it returns false. */
static bool walk(const struct input_part *part, bool (*look)(void *context, struct span lines),
		 void *context, struct error *error)
{
	struct buffer text = { 0 };
	struct window window;
	struct span lines;
	bool ok = window_open(&window, part, &text, error);

	while (ok && (ok = window_next(&window, &lines, error)) && lines.size > 0 &&
	       look(context, lines))
		continue;
	if (!ok && error->kind == ERROR_UNREADABLE)
		read_fault_add(part->place.path, error->text);
	window_close(&window);
	buffer_free(&text);
	return ok;
}

static bool walk_all(const struct input_place *place,
		     bool (*look)(void *context, struct span lines), void *context,
		     struct error *error)
{
	return walk(&(struct input_part){ *place, 0, UINT64_MAX }, look, context, error);
}

/* Takes off *lines all up to and including the next line that holds `part`, and gives that line. */
static struct span next_line_with(struct span *lines, struct span part)
{
	const char *const found = span_find_rare(*lines, part, part.size - 1);

	if (!found)
		return *lines = SPAN("");

	const char *const before = memrchr(lines->data, '\n', (size_t)(found - lines->data));

	*lines = span_after(*lines, before ? (size_t)(before + 1 - lines->data) : 0);
	return span_cut(lines, '\n');
}

static bool look_at_first_line(void *context, struct span lines)
{
	bool *const is_tracefile = context;

	while (lines.size > 0) {
		struct span line = span_cut(&lines, '\n');
		const struct span tag = survey_split(&line);

		if (tag.size > 0)
			*is_tracefile = span_is_among(tag, "# TN SF KF");
		if (tag.size > 0 && !span_equal(tag, SPAN("#")))
			return false;
	}
	return true;
}

bool survey_begins_as_tracefile(const struct input_place *place)
{
	bool is_tracefile = false;
	struct error unused;

	return !walk_all(place, look_at_first_line, &is_tracefile, &unused) || is_tracefile;
}

struct test_search {
	struct buffer *name;
	size_t start;
	bool found;
};

static bool look_for_tests(void *context, struct span lines)
{
	struct test_search *const search = context;

	while (lines.size > 0) {
		struct span line = next_line_with(&lines, SPAN("TN"));
		struct span tag;

		do
			tag = survey_split(&line);
		while (span_equal(tag, END_OF_RECORD));
		if (span_equal(tag, SPAN("TN"))) {
			search->name->size = search->start;
			buffer_add(search->name, line);
			search->found = true;
		}
	}
	return true;
}

enum last_test survey_last_test(const struct input_part *part, struct buffer *name)
{
	struct test_search search = { name, name->size, false };
	struct error unused;

	if (!walk(part, look_for_tests, &search, &unused))
		return LAST_TEST_UNKNOWN;
	return search.found ? LAST_TEST_FOUND : LAST_TEST_NONE;
}

struct letter_search {
	uint64_t left; /* of the bytes to look at */
	enum letters letters;
};

static bool has_branch_with(struct span lines, struct span comma_and_letter)
{
	while (lines.size > 0) {
		struct span line = next_line_with(&lines, comma_and_letter);

		if (!span_equal(survey_split(&line), SPAN("BRDA")))
			continue;
		span_cut(&line, ',');
		if (span_starts_with(span_trim(line), span_after(comma_and_letter, 1)))
			return true;
	}
	return false;
}

static bool look_for_letters(void *context, struct span lines)
{
	struct letter_search *const search = context;

	lines = span_first(lines, search->left);
	search->left -= lines.size;
	if (span_starts_with(lines, FRAGMENT_COMMENT) || has_branch_with(lines, SPAN(",f")))
		search->letters = LETTERS_ALL;
	else if (has_branch_with(lines, SPAN(",e")))
		search->letters = LETTERS_EXCEPTION;
	return search->left > 0 && search->letters != LETTERS_ALL;
}

bool survey_letters(const struct input_place *place, enum letters *letters)
{
	struct letter_search search = { 256 * KIB, LETTERS_NONE };
	struct error error;
	const bool ok = walk_all(place, look_for_letters, &search, &error);

	*letters = search.letters;
	return ok || error.kind != ERROR_UNREADABLE;
}

struct line_count {
	uint64_t left; /* of the bytes to look at */
	uint64_t lines;
};

static bool count_lines(void *context, struct span lines)
{
	struct line_count *const count = context;

	lines = span_first(lines, count->left);
	count->left -= lines.size;
	for (size_t i = 0; i < lines.size; i++)
		count->lines += lines.data[i] == '\n';
	return count->left > 0;
}

uint64_t survey_lines_before(const struct input_place *place, uint64_t offset)
{
	struct line_count count = { offset, 0 };
	struct error unused;

	if (offset > 0)
		walk_all(place, count_lines, &count, &unused);
	return count.lines;
}

struct section_sizes {
	uint64_t current;
	uint64_t largest;
};

static bool measure_sections(void *context, struct span lines)
{
	struct section_sizes *const sizes = context;

	while (lines.size > 0) {
		const size_t before = lines.size;
		const bool ended = next_line_with(&lines, END_OF_RECORD).size > 0;

		sizes->current += before - lines.size;
		sizes->largest = larger_of(sizes->largest, sizes->current);
		if (ended)
			sizes->current = 0;
	}
	return true;
}

uint64_t survey_largest_section(const struct input_part *part)
{
	struct section_sizes sizes = { 0 };
	struct error unused;

	walk(part, measure_sections, &sizes, &unused);
	return sizes.largest;
}

static bool go_on(void *context, struct span lines)
{
	(void)context;
	(void)lines;
	return true;
}

bool survey_decodes(const struct input_place *place, struct error *error)
{
	return walk_all(place, go_on, NULL, error);
}
