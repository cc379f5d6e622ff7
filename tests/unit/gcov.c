#include "gcov/loops.h"
#include "gcov/record.h"
#include "gcov/report_order.h"
#include "gcov/suffix_index.h"
#include "suites.h"

static const struct {
	char word[5];
	uint32_t major;
	uint32_t minor;
} versions[] = {
	{ "408*", 4, 8 },  { "A75*", 7, 5 }, { "B04*", 10, 4 }, { "B62e", 16, 2 },
	{ "C01*", 20, 1 }, { "junk", 0, 0 }, { "B2x*", 0, 0 },
};

START_TEST(version_words_are_read)
{
	uint32_t word = 0;

	for (size_t i = 0; i < 4; i++)
		word = word << 8 | (uint8_t)versions[_i].word[i];
	ck_assert_uint_eq(format_of_version(word).major, versions[_i].major);
	ck_assert_uint_eq(format_of_version(word).minor, versions[_i].minor);
}
END_TEST

/* counts[from][to] */
static uint64_t count_loops(const uint64_t counts[3][3], uint64_t (*count)(struct loop_graph *))
{
	struct loop_graph graph = { 0 };

	for (uint32_t from = 0; from < 3; from++) {
		loop_graph_add_node(&graph, from + 2);
		for (uint32_t to = 0; to < 3; to++)
			if (counts[from][to])
				loop_graph_add_edge(&graph, to, counts[from][to]);
	}

	const uint64_t turns = count(&graph);

	loop_graph_free(&graph);
	return turns;
}

START_TEST(loops_are_cancelled_one_by_one)
{
	static const uint64_t self[3][3] = { { 4, 0, 0 } };
	/* Five turns of 0-1-2-0 leave the edge 1-2 with enough for one of 1-2-1. */
	static const uint64_t shared_edge[3][3] = { { 0, 5, 0 }, { 0, 0, 6 }, { 5, 3, 0 } };

	ck_assert_uint_eq(count_loops(self, loops_count_as_gcov), 4);
	ck_assert_uint_eq(count_loops(self, loops_count_as_llvm), 0);
	ck_assert_uint_eq(count_loops(shared_edge, loops_count_as_gcov), 6);
	ck_assert_uint_eq(count_loops(shared_edge, loops_count_as_llvm), 6);
}
END_TEST

static struct file_entry file_with_stamp(uint64_t inode, uint32_t root, uint32_t stamp)
{
	const uint32_t head[] = { MAGIC_NOTES, 0, stamp };
	struct file_entry file = { .identity.inode = inode,
				   .root = root,
				   .head_size = sizeof(head) };

	memcpy(file.head, head, sizeof(head));
	return file;
}

static const struct {
	const char *stem;
	uint32_t depth;
	uint32_t root;
	uint32_t stamp;
} build_notes[] = {
	{ "/one/x", 1, 0, 1 },   { "/one/a/x", 2, 0, 1 }, { "/one/aa/x", 2, 0, 1 },
	{ "/one/b/x", 2, 0, 2 }, { "/one/c/y", 2, 0, 1 }, { "/one/d/y", 2, 0, 1 },
	{ "/two/a/x", 2, 1, 1 }, { "/one/xx", 1, 0, 3 },
};

static const struct {
	const char *stem;
	uint32_t stamp;
	const char *verdict;
} searches[] = {
	{ "/data/7/one/aa/x", 1, "/one/aa/x" }, { "/data/7/two/a/x", 1, "/two/a/x" },
	{ "/data/7/a/x", 1, "/one/a/x" }, /* the earlier directory */
	{ "/data/7/x", 1, "/one/x" },     /* the whole path */
	{ "/data/7/x", 2, "/one/b/x" },   /* the stamp */
	{ "/data/7/y", 1, "rivals" },           { "/data/7/c/y", 3, "stale" },
	{ "/data/7/e/y", 3, "none" },           { "/data/7/z", 1, "none" },
};

START_TEST(counts_find_their_notes_by_suffix_and_stamp)
{
	const struct file_entry counts = file_with_stamp(99, 0, searches[_i].stamp);
	struct file_entry files[COUNT_OF(build_notes)];
	struct suffix_index index = { 0 };
	struct arena arena = { 0 };

	for (size_t i = 0; i < COUNT_OF(build_notes); i++) {
		files[i] = file_with_stamp(i + 1, build_notes[i].root, build_notes[i].stamp);
		*vector_push(&index.entries) =
			(struct suffix_entry){ span_of(build_notes[i].stem), &files[i],
					       build_notes[i].depth, NULL };
	}
	suffix_index_close(&index, &arena);

	const struct suffix_match match =
		suffix_index_find(&index, span_of(searches[_i].stem), &counts);

	if (match.best)
		assert_text(match.rival ? SPAN("rivals") : match.best->stem, searches[_i].verdict);
	else
		assert_text(match.stale ? SPAN("stale") : SPAN("none"), searches[_i].verdict);
	vector_free(&index.entries);
	arena_free(&arena);
}
END_TEST

enum { GROUP_SIZE = 48 };

/* The places are those that libstdc++'s std::sort gives. The second group defeats its quicksort. */
static const struct {
	uint8_t columns[GROUP_SIZE];
	uint8_t places[GROUP_SIZE];
} groups[] = {
	{ { 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2,
	    0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2 },
	  { 15, 17, 34, 14, 26, 36, 12, 29, 38, 10, 31, 40, 0,  30, 42, 7,
	    28, 44, 5,  27, 46, 3,  25, 33, 1,  24, 47, 2,  22, 45, 4,  20,
	    43, 6,  19, 41, 8,  16, 39, 9,  18, 37, 11, 21, 35, 13, 23, 32 } },
	{ { 25, 1,  23, 3,  23, 5,  26, 7,  26, 9,  24, 11, 24, 13, 26, 15,
	    24, 17, 20, 19, 25, 23, 25, 23, 0,  2,  4,  6,  8,  10, 12, 14,
	    16, 18, 25, 26, 23, 24, 25, 26, 23, 24, 25, 26, 23, 21, 22, 24 },
	  { 37, 1,  26, 3,  29, 5,  42, 7,  44, 9,  31, 11, 32, 13, 46, 15,
	    34, 17, 20, 19, 39, 27, 40, 25, 0,  2,  4,  6,  8,  10, 12, 14,
	    16, 18, 41, 43, 24, 30, 36, 45, 28, 33, 38, 47, 23, 21, 22, 35 } },
};

START_TEST(ties_in_a_large_group_fall_as_in_gcov)
{
	struct notes_function functions[GROUP_SIZE];
	struct function_layout placed[GROUP_SIZE];
	struct arena arena = { 0 };

	for (size_t i = 0; i < GROUP_SIZE; i++) {
		functions[i] = (struct notes_function){ .start_column = groups[_i].columns[i] };
		placed[i] = (struct function_layout){ .grouped = true };
	}

	const struct notes notes = { .functions = { functions, GROUP_SIZE, GROUP_SIZE } };
	const uint32_t *const order =
		report_order(&notes, &(struct layout){ .functions = placed }, &arena);

	for (size_t i = 0; i < GROUP_SIZE; i++)
		ck_assert_uint_eq(order[i], groups[_i].places[i]);
	arena_free(&arena);
}
END_TEST

void add_gcov_tests(TCase *tests)
{
	tcase_add_loop_test(tests, version_words_are_read, 0, COUNT_OF(versions));
	tcase_add_loop_test(tests, ties_in_a_large_group_fall_as_in_gcov, 0, COUNT_OF(groups));
	tcase_add_test(tests, loops_are_cancelled_one_by_one);
	tcase_add_loop_test(tests, counts_find_their_notes_by_suffix_and_stamp, 0,
			    COUNT_OF(searches));
}
