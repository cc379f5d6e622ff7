/* What is made of paths: a source's language, where it lies, which file of a diff it is, and where
 * a baseline had it. Lists have spaces between their items. */
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"
#include "diff/matcher.h"
#include "diff/moved_baseline.h"
#include "path/language.h"
#include "path/locator.h"
#include "suites.h"

static const struct {
	const char *path;
	const char *c_extensions;
	enum source_role role;
	enum filtering_as filtering;
} languages[] = {
	{ "a.c", NULL, ROLE_UNIT, FILTERED_AS_C },
	{ "a.mm", NULL, ROLE_UNIT, FILTERED_AS_C },
	{ "A.CPP", NULL, ROLE_UNIT, FILTERED_AS_C },
	{ "a.tcc", NULL, ROLE_HEADER, FILTERED_AS_C },
	{ "a.def", NULL, ROLE_FRAGMENT, FILTERED_AS_NOTHING },
	{ "a.y", NULL, ROLE_GENERATOR_INPUT, FILTERED_AS_NOTHING },
	{ "a.py", NULL, ROLE_OTHER_CODE, FILTERED_AS_TEXT },
	{ "a.c/README", NULL, ROLE_OTHER, FILTERED_AS_NOTHING },
	{ "a.c i", NULL, ROLE_OTHER, FILTERED_AS_NOTHING },
	{ "a.pc", "c, .pc", ROLE_UNIT, FILTERED_AS_C },
	{ "a.def", "def", ROLE_HEADER, FILTERED_AS_C },
	{ "a.cc", "c", ROLE_UNIT, FILTERED_AS_NOTHING },
};

START_TEST(an_extension_gives_the_language)
{
	const struct language language =
		language_of(&(struct languages){ languages[_i].c_extensions, NULL },
			    span_of(languages[_i].path));

	ck_assert_int_eq(language.role, languages[_i].role);
	ck_assert_int_eq(language.filtering, languages[_i].filtering);
}
END_TEST

static span_list list_of(const char *items, struct arena *arena)
{
	span_list list = { 0 };

	for (struct span rest = span_of(items); rest.size > 0;)
		*vector_push(&list) = arena_copy(arena, span_cut(&rest, ' '));
	return list;
}

/* Makes a directory with these empty files, and returns its real path. */
static struct span make_tree(const char *files, struct arena *arena)
{
	char *const made =
		mkdtemp((char *)arena_printf(arena, "%s/covfold-XXXXXX", temporary_directory()));
	char *const real = made ? realpath(made, NULL) : NULL;

	ck_assert_ptr_nonnull(real);

	const struct span top = arena_copy(arena, span_of(real));

	free(real);
	for (struct span rest = span_of(files); rest.size > 0;) {
		char *const path = (char *)path_resolve(arena, top, span_cut(&rest, ' ')).data;

		for (char *slash = path + top.size; (slash = strchr(slash + 1, '/'));
		     *slash = '/') {
			*slash = '\0';
			mkdir(path, S_IRWXU);
		}
		ck_assert_int_eq(mknod(path, S_IFREG | S_IRUSR, 0), 0);
	}
	return top;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
	(void)status, (void)type, (void)place;
	return remove(path);
}

static void remove_tree(struct span top)
{
	ck_assert_int_eq(nftw(top.data, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
}

/* The object is build/a.gcno in a tree of `files`, whose top is the root. */
static const struct {
	const char *files;
	const char *compiled_in; /* relative to the top, or absolute */
	const char *name;
	bool is_project;
	const char *expected;
} locations[] = {
	{ "src/a.c", "build", "../src/a.c", false, "src/a.c" },
	{ "src/a.c", "/gone/build", "../src/a.c", false, "src/a.c" },
	{ "src/a.c", "/gone/build", "/gone/src/a.c", false, "src/a.c" },
	{ "src/a.c lib/a.c", "/gone/build", "/gone/lib/a.c", false, "lib/a.c" },
	{ "src/a.c", "/gone/build", "/gone/src/b.c", false, "/gone/src/b.c" },
	{ "src/a.c", "build", "/usr/include/stdio.h", false, "/usr/include/stdio.h" },
	{ "src/a.c", "build", "/usr/include/stdio.h", true, "" },
	{ "src/a.c", "build", "../src/a.c", true, "src/a.c" },
};

START_TEST(a_source_is_found_below_the_root)
{
	struct arena arena = { 0 };
	struct error error;
	problem_list problems = { 0 };
	const struct span top =
		make_tree(arena_printf(&arena, "build/a.gcno %s", locations[_i].files), &arena);
	const struct path_options paths = { .roots = { &(const char *){ top.data }, 1, 1 } };
	const struct locator_options options = { .relocates = true,
						 .only_project = locations[_i].is_project };
	struct path_rules *const rules = path_rules_new(&paths, top, &error);
	struct locator *const locator = locator_new(&options, rules, top);
	const struct span name = span_of(locations[_i].name);
	struct span path;

	locator_find(locator,
		     &(struct object_sources){
			     arena_printf(&arena, "%s/build/a.gcno", top.data),
			     path_resolve(&arena, top, span_of(locations[_i].compiled_in)), &name,
			     .count = 1 },
		     &path, &problems);
	remove_tree(top);
	assert_text(path, locations[_i].expected);
	locator_free(locator);
	path_rules_free(rules);
	problems_free(&problems);
	arena_free(&arena);
}
END_TEST

/* The source of each file: - for none, and then ? if one was ambiguous. */
static const struct {
	const char *checkout;
	const char *files;
	const char *sources;
	const char *expected;
} matches[] = {
	{ "", "src/a.c", "/ci/src/a.c /ci/src/b.c", "/ci/src/a.c " },
	{ "", "src/a.c", "/ci/xsrc/a.c", "- " },
	{ "", "src/a.c", "a.c", "a.c " },
	{ "", "a.c", "a.c lib/a.c", "a.c " },
	{ "", "src/a.c", "C:\\ci\\src\\a.c", "C:\\ci\\src\\a.c " },
	{ "", "a.c src/a.c", "/ci/src/a.c", "- /ci/src/a.c " },
	{ "", "a.c", "/one/a.c /two/a.c", "- ?" },
	{ "", "a.c b.c", "/one/a.c /two/a.c /two/b.c", "/two/a.c /two/b.c " },
	/* The checkout has the file that the source really is. */
	{ "a.c lib/a.c", "a.c", "/ci/lib/a.c", "- " },
	/* It lies deeper than the tree in which the others are found. */
	{ "", "a.c b.c c.c", "/ci/a.c /ci/b.c /ci/vendor/c.c", "/ci/a.c /ci/b.c - " },
};

START_TEST(a_changed_file_finds_its_source)
{
	struct arena arena = { 0 };
	struct buffer found = { 0 };
	problem_list problems = { 0 };
	struct matcher matcher = { .places.checkout = make_tree(matches[_i].checkout, &arena) };
	span_list files = list_of(matches[_i].files, &arena);
	span_list sources = list_of(matches[_i].sources, &arena);

	for (size_t i = 0; i < files.count; i++)
		matcher_add_file(&matcher, files.items[i], files.items[i]);
	for (size_t i = 0; i < sources.count; i++)
		matcher_offer(&matcher, sources.items[i]);
	matcher_resolve(&matcher, &problems);
	remove_tree(matcher.places.checkout);
	for (size_t i = 0; i < files.count; i++)
		buffer_printf(&found, "%s ",
			      matcher.matches.items[i]->source.size
				      ? matcher.matches.items[i]->source.data
				      : "-");
	buffer_add(&found, problems.count ? SPAN("?") : SPAN(""));
	assert_text(buffer_span(&found), matches[_i].expected);
	matcher_free(&matcher);
	vector_free(&files);
	vector_free(&sources);
	problems_free(&problems);
	buffer_free(&found);
	arena_free(&arena);
}
END_TEST

/* Where the first path that only the baseline has is now. The checkout is /new. */
static const struct {
	const char *shared;
	const char *only_before;
	const char *only_now;
	const char *expected;
} moves[] = {
	{ "", "/old/a.c", "/new/a.c", "/new/a.c" },
	{ "", "/old/gone.c /old/a.c", "/new/a.c", "/new/gone.c" },
	{ "", "/old/a.c", "a.c", "a.c" },
	{ "", "/old/a.c", "/new/b.c", "/old/a.c" },
	{ "/usr/include/a.h /usr/include/b.h", "/old/a.c", "/new/a.c", "/new/a.c" },
	/* One file went and another came, in a tree that stayed. */
	{ "/new/b.c", "/new/lib/a.c", "/new/src/a.c", "/new/lib/a.c" },
	{ "b.c", "lib/a.c", "src/a.c", "lib/a.c" },
	{ "/new/b.c", "/old/a.c", "/new/a.c", "/old/a.c" },
};

START_TEST(a_baseline_moves_only_as_a_whole)
{
	struct arena arena = { 0 };
	struct moved_baseline moved = { list_of(moves[_i].shared, &arena),
					list_of(moves[_i].only_now, &arena),
					.only_before = list_of(moves[_i].only_before, &arena) };

	ck_assert_ptr_nonnull(moved.only_before.items);

	const struct span first = moved.only_before.items[0];

	moved_baseline_find(&moved, SPAN("/new"));
	assert_text(moved_baseline_apply(&moved, first, &arena), moves[_i].expected);
	moved_baseline_free(&moved);
	arena_free(&arena);
}
END_TEST

void add_path_tests(TCase *tests)
{
	tcase_add_loop_test(tests, an_extension_gives_the_language, 0, COUNT_OF(languages));
	tcase_add_loop_test(tests, a_source_is_found_below_the_root, 0, COUNT_OF(locations));
	tcase_add_loop_test(tests, a_changed_file_finds_its_source, 0, COUNT_OF(matches));
	tcase_add_loop_test(tests, a_baseline_moves_only_as_a_whole, 0, COUNT_OF(moves));
}
