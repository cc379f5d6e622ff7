/* Perl's s/PATTERN/REPLACEMENT/FLAGS, on PCRE2.
 *
 * Any punctuation may be the delimiter, and brackets pair up. The flags are g, i, m, s and x.
 * The replacement knows $1, ${1}, \1, $&, $+{name} and the case escapes \U, \L, \u, \l and \E.
 * Whatever would need Perl itself, such as a variable or the e flag, is refused. */
#ifndef COVFOLD_PATH_SUBSTITUTION_H
#define COVFOLD_PATH_SUBSTITUTION_H

#include "base/arena.h"
#include "base/error.h"

/* NULL, with ERROR_USAGE, if `text` is not such an expression. */
struct substitution *substitution_new(const char *text, bool ignore_case, struct error *error);

enum substitution_result {
	SUBSTITUTION_NO_MATCH,
	SUBSTITUTION_DONE,
	SUBSTITUTION_GAVE_UP, /* the pattern backtracks beyond PCRE2's limits */
};

/* Changes *subject only with SUBSTITUTION_DONE. The new text is in `arena` and ends in NUL. */
enum substitution_result substitution_apply(const struct substitution *substitution,
					    struct span *subject, struct arena *arena);

void substitution_free(struct substitution *substitution);

#endif
