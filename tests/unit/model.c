#include "base/hash.h"
#include "engine/encoding.h"
#include "model/fold.h"
#include "suites.h"
#include "tracefile/writer.h"

static const struct source_key key = { { "a.c", 3 }, { "", 0 }, .side = SIDE_MAIN };

static void add_function(struct coverage *coverage, const char *name, uint32_t start, uint32_t end,
			 uint64_t count)
{
	coverage_add_function(
		coverage,
		&(struct function){ span_of(name), hash_bytes(span_of(name)), count, start, end });
}

/* `states` has one character a branch: a digit for its count, `-`, or U for an excluded 0. */
static void add_block(struct coverage *coverage, const char *kinds, const char *states,
		      const char *labels, uint32_t rank)
{
	static const char letters[] = "bef";
	struct branch branches[4];
	struct branch_block block = { branches, span_of(labels), 0,           5,
				      rank,     BLOCK_BRANCHES,  LETTERS_ALL, BY_UNKNOWN_COMPILER };

	for (; kinds[block.count]; block.count++) {
		const char state = states[block.count];

		branches[block.count] = (struct branch){
			.taken = state >= '0' && state <= '9' ? (uint64_t)(state - '0') : 0,
			.kind = (enum branch_kind)(strchr(letters, kinds[block.count]) - letters),
			.evaluated = state != '-',
			.excluded = state == 'U',
		};
	}
	coverage_add_block(coverage, &block);
}

static void add_input(struct coverage *coverage, int input)
{
	if (input == 0) {
		coverage_add_line(coverage, UINT32_MAX, UINT64_MAX - 1);
		coverage_add_line(coverage, 31, 2);
		add_function(coverage, "g", 5, 9, 1);
		add_block(coverage, "fb", "--", "4 -> 5\n4 -> 6\n", 0);
		add_block(coverage, "fbfe", "----", "", 0);
	} else if (input == 1) {
		coverage_add_line(coverage, 32, 0);
		coverage_add_line(coverage, UINT32_MAX, 7);
		add_function(coverage, "f", 5, 9, 0);
		add_block(coverage, "fb", "30", "2 -> 3\n2 -> 9\n", 0);
		add_block(coverage, "fb", "11", "", 1);
	} else {
		coverage_add_line(coverage, 31, 3);
		add_function(coverage, "f", 5, 6, 4);
		add_block(coverage, "fb", "1U", "3 -> 4\n3 -> 5\n", 0);
		add_block(coverage, "bf", "-2", "", 0);
	}
}

static void assert_sum_of_inputs(const struct coverage *coverage)
{
	const struct source source = coverage_to_source(coverage);
	struct buffer text = { 0 };

	tracefile_write(&source, &(struct tracefile_style){ DIALECT_FULL, .functions = true },
			&text);
	assert_text(buffer_span(&text),
		    "TN:\nSF:a.c\nFNL:0,5,9\nFNA:0,4,f\nFNA:0,1,g\nFNF:1\nFNH:1\n"
		    "BRDA:5,0,0,-\nBRDA:5,f0,1,2\n"
		    "BRDA:5,f1,2 -> 3,4\nBRDA:5,U1,2 -> 9,0\n"
		    "BRDA:5,f2,0,1\nBRDA:5,2,1,1\n"
		    "BRDA:5,f3,0,-\nBRDA:5,3,1,-\nBRDA:5,f3,2,-\nBRDA:5,e3,3,-\nBRF:9\nBRH:4\n"
		    "DA:31,5\nDA:32,0\nDA:4294967295,18446744073709551615\nLF:3\nLH:2\n"
		    "end_of_record\n");
	buffer_free(&text);
}

static const int orders[][3] = { { 0, 1, 2 }, { 0, 2, 1 }, { 1, 0, 2 },
				 { 1, 2, 0 }, { 2, 0, 1 }, { 2, 1, 0 } };

START_TEST(the_order_of_inputs_does_not_matter)
{
	struct arena arena = { 0 };
	struct coverage *const coverage = coverage_new(&arena, &key);

	for (size_t i = 0; i < 3; i++)
		add_input(coverage, orders[_i][i]);
	assert_sum_of_inputs(coverage);
	arena_free(&arena);
}
END_TEST

START_TEST(nor_does_passing_some_through_a_piece)
{
	struct arena arena = { 0 };
	struct coverage *const part = coverage_new(&arena, &key);
	struct coverage *const whole = coverage_new(&arena, &key);
	struct buffer piece = { 0 };

	add_input(whole, orders[_i][0]);
	add_input(part, orders[_i][1]);
	add_input(part, orders[_i][2]);
	encoding_write(part, &piece);
	ck_assert(encoding_fold(buffer_span(&piece), whole));
	assert_sum_of_inputs(whole);

	for (size_t size = 0; size < piece.size; size++)
		ck_assert(!encoding_fold((struct span){ piece.data, size },
					 coverage_new(&arena, &key)));
	buffer_free(&piece);
	arena_free(&arena);
}
END_TEST

START_TEST(every_part_of_the_key_keeps_data_apart)
{
	const struct source_key keys[] = {
		key,
		{ SPAN("b.c"), SPAN(""), .side = SIDE_MAIN },
		{ SPAN("a.c"), SPAN("test"), .side = SIDE_MAIN },
		{ SPAN("a.c"), SPAN(""), .side = SIDE_OTHER },
	};
	struct fold fold = { 0 };

	for (size_t i = 0; i < 2 * COUNT_OF(keys); i++)
		coverage_add_line(fold_enter(&fold, &keys[i % COUNT_OF(keys)]), 1, 1);
	ck_assert_uint_eq(fold.sources.count, COUNT_OF(keys));
	for (size_t i = 0; i < COUNT_OF(keys); i++)
		ck_assert_uint_eq(coverage_to_source(fold_enter(&fold, &keys[i])).lines[0].count,
				  2);
	fold_clear(&fold);
	ck_assert_uint_eq(fold_memory(&fold), 0);
}
END_TEST

void add_model_tests(TCase *tests)
{
	tcase_add_loop_test(tests, the_order_of_inputs_does_not_matter, 0, COUNT_OF(orders));
	tcase_add_loop_test(tests, nor_does_passing_some_through_a_piece, 0, COUNT_OF(orders));
	tcase_add_test(tests, every_part_of_the_key_keeps_data_apart);
}
