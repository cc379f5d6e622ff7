/* The reading of C and C++: the lexer, the outline and the families of functions. */
#include "cxx/families.h"
#include "cxx/lexer.h"
#include "cxx/outline.h"
#include "suites.h"

struct example {
	const char *text;
	const char *expected;
};

/* Each token is a letter for its kind, its text and a bar. In a directive, the letter is a capital.
 */
static const struct example tokens[] = {
	{ "a+++b", "wa|p++|p+|wb|" },
	{ "x<<=1e+5f", "wx|p<<=|n1e+5f|" },
	{ "1'000 'a' '\\''", "n1'000|c'a'|c'\\''|" },
	{ "u8\"a\\\"b\" L'x'", "su8\"a\\\"b\"|cL'x'|" },
	{ "R\"x(a)\"\n)x\" b", "sR\"x(a)\"\n)x\"|wb|" },
	{ "\"open\nb", "s\"open|wb|" },
	{ "a/* } */b// c\nd", "wa|r/* } */|wb|r// c|wd|" },
	{ "// a\\\nb\nc", "r// a\\\nb|wc|" },
	{ "/* open\nb", "r/* open\nb|" },
	{ "# include <a//b.h>\nx<y", "D# include|S<a//b.h>|wx|p<|wy|" },
	{ "#define A \\\n 1\nB", "D#define|WA|N1|wB|" },
	{ "a # b", "wa|p#|wb|" },
	{ "\xef\xbb\xbf#if\ra", "D#if|wa|" },
};

START_TEST(text_is_cut_as_by_the_preprocessor)
{
	struct lexer lexer = lexer_start(span_of(tokens[_i].text));
	struct buffer found = { 0 };

	for (struct token token; lexer_next(&lexer, &token);)
		buffer_printf(&found, "%c%.*s|",
			      (token.in_directive ? "WNSCPRD" : "wnscprd")[token.kind],
			      SPAN_ARGS(token.text));
	assert_text(buffer_span(&found), tokens[_i].expected);
	buffer_free(&found);
}
END_TEST

/* Each function is its qualified name, its lines, and a letter for each trait: static, inline,
 * template, conditional, not profiled, and unclear. */
static const struct example functions[] = {
	{ "int f(void)\n{\n}\nint g(int);", "f 1-3;" },
	{ "static int f() {}\ninline int g() {}", "f 1-1 s;g 2-2 i;" },
	{ "namespace a { struct B {\nint f() { return [] { return 1; }(); }\n}; }",
	  "a::B::f 2-2 i;" },
	{ "namespace { int f() {} }", "::f 1-1 s;" },
	{ "A::A() : x{1}, y(2)\n{\n}\nA::~A() {}", "A::A 1-3;A::~A 4-4;" },
	{ "template <class T = int> T f(T t) {}", "f 1-1 t;" },
	{ "int f(auto x) {}\nauto g(int x) -> int {}", "f 1-1 t;g 2-2;" },
	{ "static int f(void);\nint f(void) {}\nint g(void) {}", "f 2-2 s;g 3-3;" },
	{ "namespace { struct A { void f(); }; }\nvoid A::f() {}", "A::f 2-2 s;" },
	{ "API int f(void) {}\nTEST(a, b) {}\nsize_t g(void) {}", "f 1-1 u;TEST 2-2 u;g 3-3;" },
	{ "int f(a)\nint a;\n{\n}", " 3-4 u;" },
	{ "__attribute__((no_profile_instrument_function)) int f() {}", "f 1-1 n;" },
	{ "int f() {}\n#pragma clang attribute push(__attribute__((no_profile_instrument_function)))\nint g() {}",
	  "f 1-1;g 3-3 n;" },
	{ "#ifdef A\nint f() {}\n#endif\n#if 0\nint g() {}\n#endif", "f 2-2 c;" },
	{ "int f() {\n#if A\nif (a) {\n#else\nif (b) {\n#endif\n}\n}\nint g() {}", "f 1-8;g 9-9;" },
	{ "int table[] = { 1, 2 };\nenum e { A };\nextern \"C\" { int f() {} }", "f 3-3;" },
};

static const char *qualifier_of(const struct outline_scope *scope, struct arena *arena)
{
	const char *qualifier = "";

	for (; scope; scope = scope->parent)
		qualifier = arena_printf(arena, "%.*s::%s", SPAN_ARGS(scope->name), qualifier);
	return qualifier;
}

START_TEST(functions_have_their_names_lines_and_traits)
{
	struct arena arena = { 0 };
	struct buffer found = { 0 };
	const struct outline outline = outline_read(span_of(functions[_i].text), &arena);

	for (uint32_t i = 1; i <= outline.function_count; i++) {
		const struct outline_function *const function = &outline.functions[i];

		buffer_add(&found, span_of(qualifier_of(function->scope, &arena)));
		buffer_printf(&found, "%.*s %u-%u%s", SPAN_ARGS(function->name),
			      function->first_line, function->last_line,
			      function->traits ? " " : "");
		for (int bit = 0; function->traits >> bit; bit++)
			if (function->traits >> bit & 1)
				buffer_add_char(&found, "sitcnu"[bit]);
		buffer_add_char(&found, ';');
	}
	assert_text(buffer_span(&found), functions[_i].expected);
	buffer_free(&found);
	arena_free(&arena);
}
END_TEST

/* The statements of a function's body, by their offsets: passive ones in round brackets, and active
 * ones in square ones. */
static const struct example statements[] = {
	{ "int i; int k = 1; i++;", "(int i;)[int k = 1;][i++;]" },
	{ "(void)x; (void)g(x);", "((void)x;)[(void)g(x);]" },
	{ "for (;;) break; for (i = 0;;) continue;",
	  "(for (;;))(break;)[for (i = 0;;)](continue;)" },
	{ "while (1) {} while (x) {}", "(while (1))[while (x)]" },
	{ "if constexpr (N) {} else if (n) {}", "(if constexpr (N))[if (n)]" },
	{ "return; return 1;", "(return;)[return 1;]" },
	{ "static int n = g(); out: case 1: g();", "(static int n = g();)(out:)(case 1:)[g();]" },
	{ "LOCK if (a) g();", "(LOCK)[if (a)][g();]" },

	{ "g([] { h(); });", "[g([] { h(); });][h();]" },
};

START_TEST(statements_are_active_or_passive)
{
	struct arena arena = { 0 };
	struct buffer found = { 0 };
	const char *const text = arena_printf(&arena, "void f() { %s }", statements[_i].text);
	const struct outline outline = outline_read(span_of(text), &arena);

	ck_assert_int_eq(outline.statements[1].kind, STATEMENT_HEAD);
	ck_assert_str_eq(text + outline.functions[1].end, "");
	for (uint32_t i = 2; i <= outline.statement_count; i++) {
		const struct outline_statement *const statement = &outline.statements[i];

		buffer_printf(&found, statement->kind == STATEMENT_ACTIVE ? "[%.*s]" : "(%.*s)",
			      (int)(statement->end - statement->start), text + statement->start);
	}
	assert_text(buffer_span(&found), statements[_i].expected);
	buffer_free(&found);
	arena_free(&arena);
}
END_TEST

START_TEST(text_that_breaks_off_is_unknown)
{
	struct arena arena = { 0 };
	const struct outline outline = outline_read(SPAN("void f()\n{\n\tg(a,\n"), &arena);

	ck_assert_uint_eq(outline.functions[1].end, 0);
	ck_assert_int_eq(outline.statements[outline.lines[3].statement].kind, STATEMENT_UNKNOWN);
	arena_free(&arena);
}
END_TEST

/* The signs on the last line of a function's body. */
static const struct {
	const char *text;
	uint8_t signs;
} signs[] = {
	{ "x = y + 1;", 0 },
	{ "x = a &&\nb;", SIGN_CONDITION },
	{ "if (a)\nx = 1;", SIGN_CONDITION | SIGN_CALL },
	{ "if (a) {\nx = 1; }", 0 },
	{ "g(x);", SIGN_CALL },
	{ "a.g(x); A::G(x); T t(x);", 0 },
	{ "CHECK(x);", SIGN_CONDITION },
	{ "my_assert(x);", SIGN_CONDITION },
	{ "#define twice 2\nx = twice;", SIGN_CONDITION },
	{ "x = 1;\nUNLOCK;", SIGN_CONDITION },
	{ "x = LIMIT;", 0 },
	{ "delete p;", SIGN_HIDDEN },
};

START_TEST(lines_show_signs_of_branches)
{
	struct arena arena = { 0 };
	const struct outline outline = outline_read(
		span_of(arena_printf(&arena, "void f()\n{\n%s\n}\n", signs[_i].text)), &arena);

	ck_assert_uint_eq(outline.lines[outline.line_count - 1].signs, signs[_i].signs);
	arena_free(&arena);
}
END_TEST

/* Functions that start on one line, and the sizes of their families. */
static const struct example families[] = {
	{ "get_size set_size", "11" },
	{ "f f.part.0 f.cold", "3" },
	{ "A::A() A::A() A::~A()", "21" },
	{ "max<int>(int) min<int>(int) max<long>(long)", "21" },
};

START_TEST(functions_with_one_stem_are_one)
{
	struct function members[4] = { 0 };
	struct function *end = members;
	struct arena arena = { 0 };
	struct buffer found = { 0 };

	for (struct span rest = span_of(families[_i].text); rest.size > 0; end++)
		end->name = arena_copy(&arena, span_cut(&rest, ' '));

	const struct family_list list = families_find(members, end, false, &arena);

	for (size_t i = 0; i < list.count; i++)
		buffer_printf(&found, "%zu", list.items[i].size);
	assert_text(buffer_span(&found), families[_i].expected);
	ck_assert_uint_eq(families_find(members, end, true, &arena).count, 1);
	buffer_free(&found);
	arena_free(&arena);
}
END_TEST

void add_cxx_tests(TCase *tests)
{
	tcase_add_loop_test(tests, text_is_cut_as_by_the_preprocessor, 0, COUNT_OF(tokens));
	tcase_add_loop_test(tests, functions_have_their_names_lines_and_traits, 0,
			    COUNT_OF(functions));
	tcase_add_loop_test(tests, statements_are_active_or_passive, 0, COUNT_OF(statements));
	tcase_add_test(tests, text_that_breaks_off_is_unknown);
	tcase_add_loop_test(tests, lines_show_signs_of_branches, 0, COUNT_OF(signs));
	tcase_add_loop_test(tests, functions_with_one_stem_are_one, 0, COUNT_OF(families));
}
