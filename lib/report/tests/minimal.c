/* A small set of tests that reaches every line and branch that any test does.
 *
 * Each distinct set of tests that reach some point must have a member chosen. A test that is alone
 * in a set is needed anyway, and settles most other sets, which then never have to be in memory.
 * For the rest, the test that is in most sets is chosen, again and again. Ties go by name. */
#include "base/cursor.h"
#include "base/hash.h"
#include "model/test_sets.h"
#include "report/tests/tests.h"

struct open_set {
	struct span bytes; /* the numbers of its tests */
	uint32_t chosen;   /* how many of them are */
};

typedef VECTOR(struct open_set *) set_list;

struct cover {
	bool *is_chosen;
	set_list *sets_of; /* by test */
	uint32_t *gains;   /* by test: how many of its sets have no chosen member */
	struct table sets;
	struct arena arena;
};

/* The text is the sets, each as its size and then its tests. */
static bool add_source(const struct report *report, struct analysis *analysis,
		       const struct report_part *part, struct error *error)
{
	const struct test_sets sets =
		test_sets_find(analysis->tests, &analysis->sum, &report->context->tests, true);

	(void)error;
	for (const struct test_set *set = sets.items + 1; set < sets.items + sets.count; set++) {
		buffer_add_object(part->text, set->count);
		buffer_add(part->text, (struct span){ (const char *)set->tests,
						      set->count * sizeof(*set->tests) });
	}
	return true;
}

static void visit_sets(struct report_writer *writer, struct cover *cover,
		       void (*visit)(struct cover *cover, struct span set))
{
	struct buffer text = { 0 };

	for (const struct source_record *source = NULL;
	     writer_next(writer, &source) && writer_read_text(writer, source->text, &text);
	     text.size = 0)
		for (struct cursor rest = cursor_over(buffer_span(&text)); rest.left > 0;)
			visit(cover,
			      cursor_take(&rest, (uint64_t)cursor_u32(&rest) * sizeof(uint32_t)));
	buffer_free(&text);
}

static void choose_if_alone(struct cover *cover, struct span set)
{
	struct cursor tests = cursor_over(set);

	if (set.size == sizeof(uint32_t))
		cover->is_chosen[cursor_u32(&tests)] = true;
}

static void keep_if_open(struct cover *cover, struct span bytes)
{
	for (struct cursor tests = cursor_over(bytes); tests.left > 0;)
		if (cover->is_chosen[cursor_u32(&tests)])
			return;

	void **const place = table_enter(&cover->sets, &cover->arena, hash_bytes(bytes),
					 table_match_span, &bytes);

	if (*place)
		return;

	struct open_set *const set = *place = arena_zeroed(&cover->arena, struct open_set, 1);

	set->bytes = arena_copy(&cover->arena, bytes);
	for (struct cursor tests = cursor_over(bytes); tests.left > 0;) {
		const uint32_t test = cursor_u32(&tests);

		*vector_push(&cover->sets_of[test]) = set;
		cover->gains[test]++;
	}
}

static void choose(struct cover *cover, uint32_t test)
{
	cover->is_chosen[test] = true;
	for (size_t i = 0; i < cover->sets_of[test].count; i++) {
		struct open_set *const set = cover->sets_of[test].items[i];

		if (set->chosen++ == 0)
			for (struct cursor tests = cursor_over(set->bytes); tests.left > 0;)
				cover->gains[cursor_u32(&tests)]--;
	}
}

/* Later choices may have made an earlier one needless. */
static void drop_if_needless(struct cover *cover, uint32_t test)
{
	const set_list *const sets = &cover->sets_of[test];

	for (size_t i = 0; i < sets->count; i++)
		if (sets->items[i]->chosen == 1)
			return;
	cover->is_chosen[test] = false;
	for (size_t i = 0; i < sets->count; i++)
		sets->items[i]->chosen--;
}

/* Gains only fall, so one sweep takes all the tests that have the greatest. */
static void choose_greedily(struct cover *cover, size_t count)
{
	VECTOR(uint32_t) choices = { 0 };

	for (;;) {
		uint32_t most = 0;

		for (size_t test = 0; test < count; test++)
			most = (uint32_t)larger_of(most, cover->gains[test]);
		if (most == 0)
			break;
		for (uint32_t test = 0; test < count; test++) {
			if (cover->gains[test] == most) {
				choose(cover, test);
				*vector_push(&choices) = test;
			}
		}
	}
	while (choices.count > 0)
		drop_if_needless(cover, choices.items[--choices.count]);
	vector_free(&choices);
}

static bool write_tests(struct report_writer *writer)
{
	const size_t count = writer->report->context->tests.tests.count;

	if (!tests_are_known(writer))
		return true;

	struct cover cover = { .is_chosen = selection_new(writer) };

	cover.sets_of = arena_zeroed(&cover.arena, set_list, count);
	cover.gains = arena_zeroed(&cover.arena, uint32_t, count);
	visit_sets(writer, &cover, choose_if_alone);
	visit_sets(writer, &cover, keep_if_open);
	choose_greedily(&cover, count);
	selection_write(writer, cover.is_chosen);
	for (size_t i = 0; i < count; i++)
		vector_free(&cover.sets_of[i]);
	memory_free(cover.is_chosen);
	arena_free(&cover.arena);
	return true;
}

const struct report_format minimal_answer = { .needs = ANSWER_NEEDS,
					      .source = add_source,
					      .write = write_tests };
