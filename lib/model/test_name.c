#include "model/test_name.h"

#include "base/hash.h"

enum { ESCAPE_SIZE = sizeof("_x2E_") - 1 };

static const char digits[] = "0123456789ABCDEF";

/* The byte that the start of `text` spells out, or 0. The last underscore is not looked at. */
static char escaped_byte(struct span text)
{
	if (text.size < ESCAPE_SIZE - 1 || !span_starts_with(text, SPAN("_x")))
		return 0;

	const char *const high = memchr(digits, text.data[2], sizeof(digits) - 1);
	const char *const low = memchr(digits, text.data[3], sizeof(digits) - 1);

	return (char)(high && low ? (high - digits) * 16 + (low - digits) : 0);
}

/* lcov --diff used to add this ending, and its readers still keep it. */
static size_t size_to_clean(struct span name)
{
	return name.size - (span_ends_with(name, SPAN(",diff")) ? strlen(",diff") : 0);
}

bool test_name_is_clean(struct span name)
{
	for (size_t i = 0, size = size_to_clean(name); i < size; i++)
		if (!is_word_character(name.data[i]))
			return false;
	return true;
}

struct span test_name_clean(struct span name, struct arena *arena)
{
	char *const clean = (char *)arena_copy(arena, name).data;

	for (size_t i = 0, size = size_to_clean(name); i < size; i++)
		if (!is_word_character(clean[i]))
			clean[i] = '_';
	return (struct span){ clean, name.size };
}

struct span test_name_escape(struct span name, struct arena *arena)
{
	char *const key = arena_alloc(arena, array_size(name.size + 1, ESCAPE_SIZE));
	size_t size = 0;

	for (; name.size > 0; name = span_after(name, 1)) {
		const char c = name.data[0];
		const unsigned char byte = (unsigned char)c;

		if (is_word_character(c) && !escaped_byte(name)) {
			key[size++] = c;
			continue;
		}
		memcpy(key + size, (char[]){ '_', 'x', digits[byte / 16], digits[byte % 16], '_' },
		       ESCAPE_SIZE);
		size += ESCAPE_SIZE;
	}
	key[size] = '\0';
	return (struct span){ key, size };
}

struct span test_name_unescape(struct span key, struct arena *arena)
{
	char *const name = arena_alloc(arena, key.size + 1);
	size_t size = 0;

	while (key.size > 0) {
		const bool is_escape = key.size >= ESCAPE_SIZE &&
				       key.data[ESCAPE_SIZE - 1] == '_' && escaped_byte(key);

		name[size++] = (char)(is_escape ? escaped_byte(key) : key.data[0]);
		key = span_after(key, is_escape ? ESCAPE_SIZE : 1);
	}
	name[size] = '\0';
	return (struct span){ name, size };
}

struct listed_test *test_list_add(struct test_list *list, struct span key)
{
	if (key.size == 0)
		return NULL;

	struct arena scratch = { 0 };
	struct listed_test *const test =
		table_intern(&list->by_key, &list->arena,
			     test_name_is_clean(key) ? key : test_name_escape(key, &scratch),
			     struct listed_test);

	if (!test->name.data) {
		test->name = test_name_unescape(test->key, &list->arena);
		*vector_push(&list->tests) = test;
	}
	arena_free(&scratch);
	return test;
}

static int compare_tests(const void *left, const void *right)
{
	const struct listed_test *const a = *(const struct listed_test *const *)left;
	const struct listed_test *const b = *(const struct listed_test *const *)right;
	const int order = span_compare(a->name, b->name);

	return order ? order : span_compare(a->key, b->key);
}

void test_list_sort(struct test_list *list)
{
	vector_sort(&list->tests, compare_tests);
	for (size_t i = 0; i < list->tests.count; i++)
		list->tests.items[i]->number = (uint32_t)i;
}

const struct listed_test *test_list_find(const struct test_list *list, struct span key)
{
	return table_find_span(&list->by_key, key);
}

void test_list_free(struct test_list *list)
{
	vector_free(&list->tests);
	arena_free(&list->arena);
	list->by_key = (struct table){ 0 };
}
