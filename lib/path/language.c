#include "path/language.h"

#include "base/path.h"

enum { LONGEST_EXTENSION = 5 };

/* Each extension has a space on both sides, and stands for its capitals too. */
static const struct row {
	const char *extensions;
	struct language language;
} rows[] = {
	{ " c i ", { ROLE_UNIT, FILTERED_AS_C, .is_plain_c = true } },
	{ " cc cp cpp cxx c++ ii cppm ccm cxxm c++m ixx mpp cu hip ino m mm ",
	  { ROLE_UNIT, .filtering = FILTERED_AS_C } },
	{ " h hh hp hpp hxx h++ icc inc inl ipp tcc tpp txx cuh ",
	  { ROLE_HEADER, .filtering = FILTERED_AS_C } },
	{ " def tbl ", { .role = ROLE_FRAGMENT } },
	{ " y yy ypp yxx y++ l ll lpp lxx lex lem re rl gperf gob in m4 peg pyx pxd pxi proto td xs ",
	  { .role = ROLE_GENERATOR_INPUT } },
	{ " rs ", { ROLE_OTHER_CODE, .comment = "//" } },
	{ " f for f77 f90 f95 f03 f08 ", { ROLE_OTHER_CODE, .comment = "!" } },
	{ " adb ads ", { ROLE_OTHER_CODE, .comment = "--" } },
	{ " go ", { ROLE_OTHER_CODE, .comment = "//" } },
	{ " zig ", { ROLE_OTHER_CODE, .comment = "//" } },
	{ " swift ", { ROLE_OTHER_CODE, .comment = "//" } },
	{ " vala ", { ROLE_OTHER_CODE, .comment = "//" } },
	{ " cob cbl ", { ROLE_OTHER_CODE, .comment = "*" } },
	{ " java ", { ROLE_OTHER_CODE, FILTERED_AS_TEXT, .comment = "//" } },
	{ " pl pm ", { ROLE_OTHER_CODE, FILTERED_AS_TEXT, .comment = "#" } },
	{ " py ",
	  { ROLE_OTHER_CODE, FILTERED_AS_TEXT, .may_nest_functions = true, .comment = "#" } },
};

static struct language usual_language(struct span extension)
{
	char word[LONGEST_EXTENSION + sizeof("  ")] = " ";

	if (extension.size == 0 || extension.size > LONGEST_EXTENSION ||
	    span_find(extension, SPAN(" ")))
		return (struct language){ 0 };
	for (size_t i = 0; i < extension.size; i++)
		word[i + 1] = to_lower(extension.data[i]);
	word[extension.size + 1] = ' ';
	for (uint32_t i = 0; i < COUNT_OF(rows); i++) {
		struct language language = rows[i].language;

		language.number = i;
		if (strstr(rows[i].extensions, word))
			return language;
	}
	return (struct language){ 0 };
}

static bool lists(const char *extensions, struct span extension, bool usually)
{
	if (!extensions)
		return usually;
	for (struct span rest = span_of(extensions); extension.size > 0 && rest.size > 0;) {
		struct span listed = span_trim(span_cut(&rest, ','));

		span_skip(&listed, SPAN("."));
		if (span_equal(listed, extension))
			return true;
	}
	return false;
}

struct language language_of(const struct languages *languages, struct span path)
{
	const struct span extension = path_extension(path);
	struct language language = usual_language(extension);
	const enum filtering_as usual = language.filtering;

	if (lists(languages->c_extensions, extension, usual == FILTERED_AS_C))
		language.filtering = FILTERED_AS_C;
	else if (lists(languages->other_extensions, extension, usual == FILTERED_AS_TEXT))
		language.filtering = FILTERED_AS_TEXT;
	else
		language.filtering = FILTERED_AS_NOTHING;
	if (language.filtering == FILTERED_AS_C && !language_is_c(language))
		language.role = language.role == ROLE_FRAGMENT ? ROLE_HEADER : ROLE_UNIT;
	language.is_plain_c &= extension.size > 0 && extension.data[0] != 'C'; /* .C is C++ */
	language.may_be_c = language.filtering == FILTERED_AS_C || extension.size == 0;
	language.may_nest_functions |=
		usual != FILTERED_AS_TEXT && language.filtering != FILTERED_AS_C;
	return language;
}

bool is_documentation(struct span path)
{
	static const char *const stems[] = { "readme",  "news",      "notes",   "todo",
					     "changes", "changelog", "license", "licence",
					     "copying", "authors",   "thanks",  "contributing" };
	const struct span extension = path_extension(path);
	struct span rest = path;
	struct span name = path_name(path);
	const struct span stem = span_cut(&name, '.');
	const bool is_text = extension.size == 0 || span_equal(extension, SPAN("txt"));
	const bool is_in_manual =
		span_is_among(span_cut(&rest, '/'), "doc docs man manual Documentation") &&
		rest.size > 0;

	for (size_t i = 0; is_text && i < COUNT_OF(stems); i++)
		if (span_compare_ignoring_case(stem, span_of(stems[i])) == 0)
			return true;
	return span_is_among(extension, "md rst adoc texi") ||
	       (is_in_manual && !span_equal(stem, SPAN("CMakeLists")) &&
		span_is_among(extension, "txt html css png svg jpg pdf 1 3 5 7 8"));
}

bool is_system_path(struct span path)
{
	return span_starts_with(path, SPAN("/usr/include/")) ||
	       span_starts_with(path, SPAN("/usr/lib")) ||
	       span_starts_with(path, SPAN("/usr/local/include/")) ||
	       span_find(path, SPAN("/include/c++/"));
}

bool is_compilers_header(struct span path)
{
	return span_starts_with(path, SPAN("/usr/include/")) ||
	       span_starts_with(path, SPAN("/usr/local/include/")) ||
	       span_find(path, SPAN("/include/c++/")) ||
	       (span_find(path, SPAN("/include/")) &&
		(span_find(path, SPAN("/lib/gcc/")) || span_find(path, SPAN("/lib/clang/"))));
}

bool is_in_other_language(struct span path)
{
	return span_is_among(
		path_extension(path),
		"asm bash cjs cr cs d dart erl ex exs gd groovy hs jl js jsx kt kts lua mjs ml nim pas php r R rb s S scala sh sol sv tcl ts tsx v vhd vue");
}
