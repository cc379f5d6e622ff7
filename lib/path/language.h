/* What the name of a file says of its language, and of its part in a build. */
#ifndef COVFOLD_PATH_LANGUAGE_H
#define COVFOLD_PATH_LANGUAGE_H

#include "base/span.h"

enum source_role {
	ROLE_OTHER,
	ROLE_OTHER_CODE,      /* a source in a language that is not read */
	ROLE_GENERATOR_INPUT, /* a tool such as Bison turns it into C, with #line directives */
	ROLE_FRAGMENT,        /* a piece of C that is made to be included, such as a .def table */
	ROLE_HEADER,
	ROLE_UNIT,
};

/* Which filters apply to a source. As in lcov, the user can choose by extension. */
enum filtering_as { FILTERED_AS_NOTHING, FILTERED_AS_TEXT, FILTERED_AS_C };

struct language {
	enum source_role role;
	enum filtering_as filtering;
	bool is_plain_c; /* it has no overloads, and its compiler makes no branches of its own */
	bool may_be_c;   /* it is filtered as C, or has no extension, like the C++ library's headers
			  */
	bool may_nest_functions; /* so the start of one does not show the end of another */
	const char *comment; /* how a comment to the end of the line begins, if it is not C; may be
				NULL */
	uint32_t number;     /* tells the languages apart; below 32 */
};

/* The user's lists of extensions, with commas between. NULL stands for the usual list. */
struct languages {
	const char *c_extensions;
	const char *other_extensions;
};

/* An extension that only the user's list has is that of a translation unit. One that the list
 * leaves out keeps its role, so that no setting for the filters hides a source from the gate. */
struct language language_of(const struct languages *languages, struct span path);

/* The same, for the usual lists. */
static inline enum source_role usual_role_of(struct span path)
{
	return language_of(&(struct languages){ 0 }, path).role;
}

/* Whether it is a header or a translation unit of C or C++. */
static inline bool language_is_c(struct language language)
{
	return language.role >= ROLE_HEADER;
}

/* Whether the name is that of a document, which no build or test is likely to read. */
bool is_documentation(struct span path);

/* Whether it is a source in a language that covfold only shows, from other tools' tracefiles. */
bool is_in_other_language(struct span path);

/* Whether it lies below one of a compiler's own directories of headers. */
bool is_compilers_header(struct span path);

/* Whether the path is that of a header of the system or of a toolchain. */
bool is_system_path(struct span path);

#endif
