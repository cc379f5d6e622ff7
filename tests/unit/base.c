#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/cleanup.h"
#include "base/cursor.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/number.h"
#include "base/path.h"
#include "base/table.h"
#include "model/problem.h"
#include "profile/trace.h"
#include "suites.h"

static const struct {
	const char *directory;
	const char *name;
	const char *result;
} resolutions[] = {
	{ "/a/b", "c.h", "/a/b/c.h" },
	{ "/a/b", "../x/./y//c.h", "/a/x/y/c.h" },
	{ "/a/b", "/x/../c.h", "/c.h" },
	{ "/a", "../../../c.h", "/c.h" },
	{ "/a/b/", "..", "/a" },
	{ "/", ".", "/" },
	{ "", "a/../../b/../../c", "../../c" },
	{ "", "a/..", "." },
	{ "", "", "." },
	{ "", "..a/b../...", "..a/b../..." },
	{ "/proc/self/cwd", "../../src/x/../a.c", "/proc/self/cwd/../../src/a.c" },
	{ "/proc/self/cwd", "x/../a.c", "/proc/self/cwd/a.c" },
};

START_TEST(paths_resolve_as_text)
{
	struct arena arena = { 0 };
	const struct span path = path_resolve(&arena, span_of(resolutions[_i].directory),
					      span_of(resolutions[_i].name));

	assert_text(path, resolutions[_i].result);
	ck_assert_uint_eq(strlen(path.data), path.size);
	arena_free(&arena);
}
END_TEST

START_TEST(paths_come_apart)
{
	struct span rest;

	assert_text(path_directory(SPAN("/a/b.c")), "/a");
	assert_text(path_directory(SPAN("/a")), "/");
	assert_text(path_directory(SPAN("a")), ".");
	assert_text(path_extension(SPAN("/a.d/b.tar.gz")), "gz");
	assert_text(path_extension(SPAN("/a.d/vector")), "");
	ck_assert(path_below(SPAN("/src/a/b.c"), SPAN("/src"), &rest));
	assert_text(rest, "a/b.c");
	ck_assert(path_below(SPAN("/a.c"), SPAN("/"), &rest));
	assert_text(rest, "a.c");
	ck_assert(!path_below(SPAN("/src2/b.c"), SPAN("/src"), &rest));
	ck_assert(!path_below(SPAN("/src"), SPAN("/src"), &rest));
}
END_TEST

START_TEST(a_cursor_never_reads_past_its_part)
{
	struct cursor whole = cursor_over(SPAN("\x01\x00\x00\x01zzNEXT"));
	struct cursor part = cursor_split(&whole, 6);

	ck_assert_uint_eq(cursor_u32(&part), 0x01000001);
	ck_assert(!part.failed);
	ck_assert_uint_eq(cursor_u32(&part), 0);
	ck_assert_uint_eq(cursor_take(&part, 1).size, 0);
	ck_assert(part.failed && !whole.failed);
	ck_assert_str_eq(cursor_string(&whole), ""); /* "NEXT" has no NUL */
	ck_assert(whole.failed);
}
END_TEST

START_TEST(an_arena_keeps_allocations_apart)
{
	struct arena arena = { 0 };

	for (int round = 0; round < 2; round++) {
		unsigned char *blocks[24];

		for (size_t i = 0; i < COUNT_OF(blocks); i++)
			blocks[i] = memset(arena_alloc(&arena, ((size_t)1 << i) + 1), (int)i,
					   ((size_t)1 << i) + 1);
		for (size_t i = 0; i < COUNT_OF(blocks); i++) {
			ck_assert_uint_eq((uintptr_t)blocks[i] % 8, 0);
			ck_assert(blocks[i][0] == i && blocks[i][(size_t)1 << i] == i);
		}
		arena_reset(&arena);
	}
	arena_free(&arena);
	ck_assert_uint_eq(arena.mapped, 0);
}
END_TEST

static bool same_number(const void *item, const void *key)
{
	return *(const uint32_t *)item == *(const uint32_t *)key;
}

START_TEST(a_table_grows_and_tells_equal_hashes_apart)
{
	static uint32_t numbers[5000];
	struct arena arena = { 0 };
	struct table table = { 0 };
	const uint32_t absent = COUNT_OF(numbers);

	ck_assert_ptr_null(table_find(&table, 0, same_number, &absent));
	for (uint32_t i = 0; i < COUNT_OF(numbers); i++) {
		void **const place =
			table_enter(&table, &arena, hash_number(i / 3), same_number, &i);

		ck_assert_ptr_null(*place);
		numbers[i] = i;
		*place = &numbers[i];
	}
	for (uint32_t i = 0; i < COUNT_OF(numbers); i++)
		ck_assert_ptr_eq(table_find(&table, hash_number(i / 3), same_number, &i),
				 &numbers[i]);
	ck_assert_ptr_null(table_find(&table, hash_number(absent / 3), same_number, &absent));
	arena_free(&arena);
}
END_TEST

START_TEST(numbers_are_written_in_full)
{
	static const uint64_t numbers[] = { 0,    9,    10,    99,     100,       999,
					    1000, 9999, 10000, 100000, UINT64_MAX };
	struct buffer text = { 0 };

	for (size_t i = 0; i < COUNT_OF(numbers); i++) {
		buffer_add_decimal(&text, numbers[i]);
		buffer_printf(&text, "%c", ' ');
	}
	assert_text(buffer_span(&text),
		    "0 9 10 99 100 999 1000 9999 10000 100000 18446744073709551615 ");
	buffer_free(&text);
}
END_TEST

/* As do the coverage files of the Linux kernel. */
START_TEST(a_file_that_reports_no_size_is_read_whole)
{
	struct file_identity identity;
	struct buffer bytes = { 0 };
	struct error error;

	ck_assert_int_eq(file_identify(-1, "/proc/self/limits", &identity), FILE_OTHER);
	ck_assert_uint_eq(identity.state.size, 0);
	ck_assert(file_read("/proc/self/limits", &bytes, &error));
	ck_assert_ptr_nonnull(span_find(buffer_span(&bytes), SPAN("Max realtime timeout")));
	ck_assert(!file_read("/proc/self", &bytes, &error));
	ck_assert_str_eq(error.text, "not a regular file");
	buffer_free(&bytes);
}
END_TEST

START_TEST(problems_sort_by_kind_and_place)
{
	problem_list problems = { 0 };

	problems_add(&problems, PROBLEM_STALE, "a", 0, "last");
	problems_add(&problems, PROBLEM_MARKER, "b", 10, "second");
	problems_add(&problems, PROBLEM_MARKER, "b", 9, "first");
	problems_add(&problems, PROBLEM_MARKER, "b", 10, "second");
	problems_sort(&problems);
	ck_assert_uint_eq(problems.count, 3);
	ck_assert_str_eq(problems.items[0].text, "first");
	ck_assert_str_eq(problems.items[2].text, "last");
	problems_free(&problems);
}
END_TEST

/* Each of these sizes would wrap round to a few bytes. The default memory handler aborts. */
START_TEST(a_size_that_overflows_is_out_of_memory)
{
	volatile size_t most = SIZE_MAX; /* hidden from the compiler, which would warn */
	struct arena arena = { 0 };
	struct buffer buffer = { 0 };
	VECTOR(uint64_t) vector = { 0 };

	arena_alloc(&arena, 1);
	buffer_add_char(&buffer, 'a');
	*vector_push(&vector) = 1;
	if (_i == 0)
		arena_array(&arena, uint64_t, most / 8 + 2);
	else if (_i == 1)
		arena_zeroed(&arena, uint64_t, most / 8 + 2);
	else if (_i == 2)
		arena_alloc(&arena, most - 1);
	else if (_i == 3)
		buffer_reserve(&buffer, most);
	else
		vector_reserve(&vector, most);
}
END_TEST

START_TEST(unbalanced_spans_abort)
{
	trace_open(1, temporary_directory());
	if (_i == 0)
		trace_end();
	for (int depth = 0; _i == 1 && depth < 7; depth++)
		trace_begin(STEP_READ);
	if (_i == 2)
		trace_enter(1);
}
END_TEST

START_TEST(cleanup_removes_listed_trees_and_follows_no_link)
{
	static const char kept[] = "kept";
	struct buffer path = { 0 };
	char name[32];

	buffer_printf(&path, "%s/covfold-cleanup-XXXXXX", temporary_directory());
	ck_assert(mkdtemp(path.data) && chdir(path.data) == 0);
	ck_assert(mkdir("kept", 0700) == 0 && mkdir("kept/inner", 0700) == 0);
	ck_assert(mkdir("tree", 0700) == 0 && mkdir("tree/inner", 0700) == 0);
	for (int i = 0; i < 300; i++) { /* more than one read of the directory returns */
		snprintf(name, sizeof(name), "tree/inner/%d", i);
		ck_assert_int_eq(symlink("../../kept", name), 0);
	}
	cleanup_add(kept);
	cleanup_add("tree");
	cleanup_forget(kept);
	cleanup_remove_all();
	ck_assert(!file_exists("tree") && file_exists("kept/inner"));
	ck_assert_int_eq(chdir("/"), 0);
	cleanup_remove_tree(path.data);
	ck_assert(!file_exists(path.data));
	buffer_free(&path);
}
END_TEST

void add_base_tests(TCase *tests)
{
	tcase_add_test(tests, cleanup_removes_listed_trees_and_follows_no_link);
	tcase_add_loop_test_raise_signal(tests, a_size_that_overflows_is_out_of_memory, SIGABRT, 0,
					 5);
	tcase_add_loop_test_raise_signal(tests, unbalanced_spans_abort, SIGABRT, 0, 3);
	tcase_add_loop_test(tests, paths_resolve_as_text, 0, COUNT_OF(resolutions));
	tcase_add_test(tests, paths_come_apart);
	tcase_add_test(tests, a_cursor_never_reads_past_its_part);
	tcase_add_test(tests, an_arena_keeps_allocations_apart);
	tcase_add_test(tests, a_table_grows_and_tells_equal_hashes_apart);
	tcase_add_test(tests, numbers_are_written_in_full);
	tcase_add_test(tests, a_file_that_reports_no_size_is_read_whole);
	tcase_add_test(tests, problems_sort_by_kind_and_place);
}
