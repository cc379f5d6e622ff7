/* Perl's regular expressions, on PCRE2. */
#ifndef COVFOLD_BASE_REGEX_H
#define COVFOLD_BASE_REGEX_H

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "base/error.h"
#include "base/span.h"

/* A zeroed one may be freed. */
struct regex {
	pcre2_code *code;
	pcre2_match_data *match;
};

/* `options` are PCRE2's. Fails with ERROR_USAGE. */
bool regex_compile(struct regex *regex, struct span pattern, uint32_t options, struct error *error);

enum regex_result {
	REGEX_NO_MATCH,
	REGEX_MATCH,
	REGEX_GAVE_UP, /* the pattern backtracks beyond PCRE2's limits */
};

enum regex_result regex_search(const struct regex *regex, struct span subject);

void regex_free(struct regex *regex);

#endif
