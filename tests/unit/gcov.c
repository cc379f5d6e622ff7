#include "gcov/loops.h"
#include "gcov/record.h"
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
	suffix_index index = { 0 };

	for (size_t i = 0; i < COUNT_OF(build_notes); i++) {
		files[i] = file_with_stamp(i + 1, build_notes[i].root, build_notes[i].stamp);
		*vector_push(&index) =
			(struct suffix_entry){ span_of(build_notes[i].stem), &files[i],
					       build_notes[i].depth, NULL };
	}
	suffix_index_sort(&index);

	const struct suffix_match match =
		suffix_index_find(&index, span_of(searches[_i].stem), &counts);

	if (match.best)
		assert_text(match.rival ? SPAN("rivals") : match.best->stem, searches[_i].verdict);
	else
		assert_text(match.stale ? SPAN("stale") : SPAN("none"), searches[_i].verdict);
	vector_free(&index);
}
END_TEST

void add_gcov_tests(TCase *tests)
{
	tcase_add_loop_test(tests, version_words_are_read, 0, COUNT_OF(versions));
	tcase_add_test(tests, loops_are_cancelled_one_by_one);
	tcase_add_loop_test(tests, counts_find_their_notes_by_suffix_and_stamp, 0,
			    COUNT_OF(searches));
}
