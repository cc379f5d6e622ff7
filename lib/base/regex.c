#include "base/regex.h"

#include "base/memory.h"

bool regex_compile(struct regex *regex, struct span pattern, uint32_t options, struct error *error)
{
	PCRE2_UCHAR message[256];
	PCRE2_SIZE offset;
	int code;

	if (pattern.size == 0)
		return fail_as(error, ERROR_USAGE, "the pattern is empty");
	regex->code = pcre2_compile((PCRE2_SPTR)pattern.data, pattern.size, options, &code, &offset,
				    NULL);
	if (!regex->code) {
		pcre2_get_error_message(code, message, sizeof(message));
		return fail_as(error, ERROR_USAGE, "%s, at offset %zu of the pattern",
			       (const char *)message, offset);
	}
	(void)pcre2_jit_compile(regex->code, PCRE2_JIT_COMPLETE); /* or else interpret */
	regex->match = pcre2_match_data_create_from_pattern(regex->code, NULL);
	if (!regex->match)
		memory_exhausted();
	regex->has_given_up = memory_new(1, sizeof(*regex->has_given_up));
	return true;
}

enum regex_result regex_search(const struct regex *regex, struct span subject)
{
	if (*regex->has_given_up)
		return REGEX_NO_MATCH;

	const PCRE2_SPTR text = (PCRE2_SPTR)(subject.data ? subject.data : "");
	int result = pcre2_match(regex->code, text, subject.size, 0, 0, regex->match, NULL);

	if (result == PCRE2_ERROR_JIT_STACKLIMIT)
		result = pcre2_match(regex->code, text, subject.size, 0, PCRE2_NO_JIT, regex->match,
				     NULL);
	if (result >= 0)
		return REGEX_MATCH;
	*regex->has_given_up = result != PCRE2_ERROR_NOMATCH;
	return *regex->has_given_up ? REGEX_GAVE_UP : REGEX_NO_MATCH;
}

bool regex_matches_partly(const struct regex *regex, struct span beginning)
{
	return !*regex->has_given_up &&
	       pcre2_match(regex->code, (PCRE2_SPTR)beginning.data, beginning.size, 0,
			   PCRE2_PARTIAL_HARD, regex->match, NULL) == PCRE2_ERROR_PARTIAL;
}

void regex_free(struct regex *regex)
{
	memory_free(regex->has_given_up);
	pcre2_match_data_free(regex->match);
	pcre2_code_free(regex->code);
}
