/* The regular expressions of a repeatable option, such as --omit-lines. */
#ifndef COVFOLD_FILTER_REGEX_LIST_H
#define COVFOLD_FILTER_REGEX_LIST_H

#include "base/regex.h"
#include "path/uses.h"

/* A zeroed one may be freed. */
struct regex_list {
	struct uses uses;
	VECTOR(struct regex) regexes;
};

/* `patterns` must outlive the list. Call regex_list_free() even if this fails. */
bool regex_list_open(struct regex_list *list, const char *option, const string_list *patterns,
		     struct error *error);

bool regex_list_matches(const struct regex_list *list, struct span subject, problem_list *problems);

void regex_list_free(struct regex_list *list);

#endif
