#include "base/buffer.h"
#include "cxx/demangle.h"
#include "filter/steps.h"
#include "path/pattern_index.h"
#include "path/substitution.h"
#include "suites.h"

static const struct {
	const char *pattern;
	const char *path;
	bool matches;
} patterns[] = {
	{ "a.c", "/x/data.cpp", true },
	{ "a.c", "/x/abc", false },
	{ "/usr/*", "/opt/usr/include/a.h", true },
	{ "*/test/*.cc", "/p/test/deep/a.cc", true },
	{ "*/test/*.cc", "/p/a.cc/test/b.h", false },
	{ "/?.c", "/\xc3\xa9.c", true },
	{ "/?.c", "/ab.c", false },
	{ "[ab].c", "/a.c", false },
	{ "[ab].c", "/[ab].c", true },
	{ "aab", "aaab", true },
	{ "*", "", true },
	{ "*a*a*a*a*a*a*a*a*a*a*a*a*b", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa",
	  false },
};

START_TEST(patterns_match_anywhere)
{
	ck_assert_int_eq(
		pattern_matches(patterns[_i].pattern, span_of(patterns[_i].path), false, false),
		patterns[_i].matches);
}
END_TEST

/* Each result is what Perl makes of "/src/lib/src/a.c". */
static const char *const substitutions[][2] = {
	{ "s#/src/#/#", "/lib/src/a.c" },
	{ "s#/SRC/#/x/#gi", "/x/lib/x/a.c" },
	{ "s/\\/src\\//\\//g;", "/lib/a.c" },
	{ "s|/(\\w+)/(\\w+)|/$2/${1}1|", "/lib/src1/src/a.c" },
	{ "s{/(\\w{3})} {<\\1>}", "<src>/lib/src/a.c" },
	{ "s,lib,[$&],", "/src/[lib]/src/a.c" },
	{ "s#(?<top>src)#\\U$+{top}\\Ey#", "/SRCy/lib/src/a.c" },
	{ "s#(x)?lib#$1\\$\\\\#", "/src/$\\/src/a.c" },
	{ "s'lib'$1'", "/src/$1/src/a.c" },
	{ "s! l i b !x!x", "/src/x/src/a.c" },
	{ "s#^.*/##", "a.c" },
	{ "s#.#$&$&$&$&#g", "////ssssrrrrcccc////lllliiiibbbb////ssssrrrrcccc////aaaa....cccc" },
	{ "s#nothing#x#", "/src/lib/src/a.c" },
};

START_TEST(substitutions_do_as_perl_does)
{
	struct arena arena = { 0 };
	struct error error = { 0 };
	struct span path = SPAN("/src/lib/src/a.c");
	struct substitution *const substitution =
		substitution_new(substitutions[_i][0], false, &error);

	ck_assert_msg(substitution, "%s", error.text);
	ck_assert_int_ne(substitution_apply(substitution, &path, &arena), SUBSTITUTION_GAVE_UP);
	assert_text(path, substitutions[_i][1]);
	substitution_free(substitution);
	arena_free(&arena);
}
END_TEST

static const char *const bad_substitutions[][2] = {
	{ "", "expected the form" },
	{ "tr/a/b/", "expected the form" },
	{ "s/a/b", "expected the form" },
	{ "s{a}", "expected the form" },
	{ "s/a/b\\/", "expected the form" },
	{ "s/a/b/e", "the flag 'e'" },
	{ "s/a/b/; unlink", "unexpected" },
	{ "s/(a/b/", "missing closing parenthesis" },
	{ "s//b/", "the pattern is empty" },
	{ "s/(a)/$2/", "no group '2'" },
	{ "s/a/$ENV{HOME}/", "Perl variables" },
	{ "s/a/C:\\dir/", "'\\d' is not supported" },
};

START_TEST(bad_substitutions_are_explained)
{
	struct error error;

	ck_assert_ptr_null(substitution_new(bad_substitutions[_i][0], false, &error));
	ck_assert_int_eq(error.kind, ERROR_USAGE);
	ck_assert_msg(strstr(error.text, bad_substitutions[_i][1]), "%s", error.text);
}
END_TEST

#define LINE "LCOV_EXCL_LINE"
#define START "LCOV_EXCL_START"
#define STOP "LCOV_EXCL_STOP"

static const struct {
	const char *text;
	const char *kept; /* of the lines 1 to 5 */
	size_t problems;
} markings[] = {
	{ "", "12345", 0 },
	{ LINE "\n\n\n\n/*" LINE, "234", 0 },
	{ "\n" START "\n" LINE "\n" STOP "\n", "145", 0 },
	{ START "\n" STOP " " LINE "\n" START "\n" STOP, "45", 0 },
	{ "x" LINE "\n" LINE "_\n\"" LINE "\"\nLCOV_EXCL_\nlcov_excl_line", "1245", 0 },
	{ "LCOV_EXCL_BR_LINE\nLCOV_EXCL_EXCEPTION_BR_LINE", "12345", 0 },
	{ "\n\n" START "\n" LINE, "1235", 1 },
	{ START "\n\n" START "\n" STOP, "1245", 1 },
	{ "\r" LINE "\r\n\n" LINE "\r", "135", 0 },
	{ "GCOVR_EXCL_LINE\nGCOV_EXCL_START\nGCOVR_EXCL_STOP\nXCOV_EXCL_LINE", "345", 0 },
	{ STOP, "12345", 1 },
	{ START "\n" START "\n" STOP "\n" STOP, "45", 0 },
	{ "\n" START " " STOP "\n\n" STOP, "145", 0 },
};

static void markers_apply(struct source *source, struct span bytes, problem_list *problems)
{
	const struct filter_options options = FILTER_DEFAULTS;
	struct source_group group = { .sources = source, .count = 1 };
	struct source_text text = { .bytes = bytes };
	struct filters filters;
	struct error error;

	ck_assert(filters_open(&filters, &options, true, &error));
	filter_markers(&(struct filtering){ &filters, filters.kinds, .group = &group, .text = &text,
					    .file = "a.c", .problems = problems });
	filters_free(&filters);
}

START_TEST(markers_remove_lines)
{
	struct line lines[] = { { 0, 1 }, { 0, 2 }, { 0, 3 }, { 0, 4 }, { 0, 5 } };
	struct source source = { .lines = lines, .line_count = COUNT_OF(lines) };
	problem_list problems = { 0 };
	struct buffer kept = { 0 };

	markers_apply(&source, span_of(markings[_i].text), &problems);
	for (size_t i = 0; i < source.line_count; i++)
		buffer_add_decimal(&kept, lines[i].number);
	assert_text(buffer_span(&kept), markings[_i].kept);
	ck_assert_uint_eq(problems.count, markings[_i].problems);
	buffer_free(&kept);
	problems_free(&problems);
}
END_TEST

START_TEST(branch_markers_remove_conditions_too)
{
	struct branch senses[2] = { 0 };
	struct branch_block groups[3];
	struct source source = { .key.path = SPAN("a.c"),
				 .blocks[BLOCK_CONDITIONS] = { groups, COUNT_OF(groups) } };
	problem_list problems = { 0 };

	for (uint32_t i = 0; i < COUNT_OF(groups); i++)
		groups[i] = (struct branch_block){ senses,      SPAN(""),
						   2,           i + 1,
						   0,           BLOCK_CONDITIONS,
						   LETTERS_ALL, BY_UNKNOWN_COMPILER };
	markers_apply(&source, SPAN("LCOV_EXCL_BR_LINE\nLCOV_EXCL_EXCEPTION_BR_LINE\n" LINE),
		      &problems);
	ck_assert_uint_eq(source.blocks[BLOCK_CONDITIONS].count, 1);
	ck_assert_uint_eq(groups[0].line, 2);
}
END_TEST

/* Text, and its last line as code. */
static const char *const maskings[][2] = {
	{ "a /* if */ b // while", "a          b" },
	{ "/* one\n if */ x\r\n", "x" },
	{ "f(\"a\\\"//\", '\"', '<') // c", "f(\"_____\", '_', '_')" },
	{ "R\"x(a)\"\nif)x\" + 1'000 + b'", "____\" + 1'000 + b'" },
	{ "a // b\rif (x)\r", "if (x)" },
	{ "#error don't\nif (x)", "if (x)" },
	{ "/* never closed\nif", "" },
	{ "R\"", "R\"" },
	{ "\"a\\", "\"__" },
};

START_TEST(comments_and_literals_are_masked)
{
	struct arena arena = { 0 };
	struct source_text text = { .bytes = span_of(maskings[_i][0]), .arena = &arena };

	assert_text(text_code(&text, text_line_count(&text)), maskings[_i][1]);
	arena_free(&arena);
}
END_TEST

static const char *const stems[][2] = {
	{ "main", "main" },
	{ "helper.part.0", "helper" },
	{ "unsigned long ns::Box<int, Box<char> >::get<long>(long const&) const",
	  "ns::Box::get const" },
	{ "decltype ({parm#1}>(1)) (anonymous namespace)::more<int>(int)", "more" },
	{ "bool operator< <int>(Box<int>, Box<int>)", "operator<" },
	{ "Box<int>::operator int() const", "Box::operator" },
	{ "f<int>(int)::{lambda(int)#2}::operator()(int) [clone .cold]",
	  "f::{lambda#2}::operator()" },
	{ "Box<int>::~Box()", "Box::~Box" },
	{ "void (* const&Box::get<void (*)()>(int))()", "Box::get" },
	{ "main()::Local* make<main()::Local>()", "make" },
	{ "f() const::{lambda()#1} const& (anonymous namespace)::pass<int>(int) const",
	  "pass const" },
	{ "std::enable_if<(1)<(3), void>::type dump<1>()", "dump" },
	{ "f<g()::{lambda()#1}::operator()<(anonymous namespace)::A>()::B, int>()", "f" },
#ifdef HAVE_LIBIBERTY
	{ "_ZNK2ns3BoxIiE3getIlEEPFivERKT_", "ns::Box::get const" },
	{ "_ZN3BoxIiEcvT_IlEEv", "Box::operator" },
	{ "_ZZ1fIiEvT_ENKUliE0_clEi.cold", "f::{lambda#2}::operator() const" },
	{ "_ZN4core3ptr17handle_one_of_two17h0123456789abcdefE", "core::ptr::handle_one_of_two" },
#endif
};

START_TEST(a_stem_has_no_arguments)
{
	struct arena arena = { 0 };
	struct buffer stem = { 0 };

	demangle_stem(span_of(stems[_i][0]), &arena, &stem);
	assert_text(buffer_span(&stem), stems[_i][1]);
	buffer_free(&stem);
	arena_free(&arena);
}
END_TEST

void add_filter_tests(TCase *tests)
{
	tcase_add_loop_test(tests, patterns_match_anywhere, 0, COUNT_OF(patterns));
	tcase_add_loop_test(tests, substitutions_do_as_perl_does, 0, COUNT_OF(substitutions));
	tcase_add_loop_test(tests, bad_substitutions_are_explained, 0, COUNT_OF(bad_substitutions));
	tcase_add_loop_test(tests, markers_remove_lines, 0, COUNT_OF(markings));
	tcase_add_loop_test(tests, comments_and_literals_are_masked, 0, COUNT_OF(maskings));
	tcase_add_loop_test(tests, a_stem_has_no_arguments, 0, COUNT_OF(stems));
	tcase_add_test(tests, branch_markers_remove_conditions_too);
}
