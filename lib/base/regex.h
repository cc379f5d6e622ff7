/* Perl's regular expressions, on PCRE2. */
#ifndef COVFOLD_BASE_REGEX_H
#define COVFOLD_BASE_REGEX_H

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "base/error.h"
#include "base/span.h"

/* A zeroed regex may be freed. */
struct regex {
	pcre2_code *code;
	pcre2_match_data *match;
	bool *has_given_up; /* in this process; a pointer, so that searches can take a const regex
			     */
};

/* `options` are PCRE2's. Fails with ERROR_USAGE. */
bool regex_compile(struct regex *regex, struct span pattern, uint32_t options, struct error *error);

enum regex_result {
	REGEX_NO_MATCH,
	REGEX_MATCH,
	REGEX_GAVE_UP, /* the pattern backtracks beyond PCRE2's limits */
};

/* REGEX_GAVE_UP must fail the run. Reaching the limit is slow, so it happens only once: from then
 * on the regex matches nothing. */
enum regex_result regex_search(const struct regex *regex, struct span subject);

/* Whether a match runs into the end of `beginning`, and so could be completed by what follows. */
bool regex_matches_partly(const struct regex *regex, struct span beginning);

void regex_free(struct regex *regex);

#endif
