/* Line checksums, source versions and stamps, which show whether inputs describe the same text. */
#ifndef COVFOLD_FILTER_REVISIONS_H
#define COVFOLD_FILTER_REVISIONS_H

#include "cxx/text.h"
#include "model/group.h"
#include "model/problem.h"

/* Whether the program was built with MD5. */
bool revisions_can_checksum(void);

/* Gives each line of `source` that `text` has the checksum that lcov would. Reports the first line
 * that had another, and returns false if there is one. */
bool revisions_add_checksums(struct source *source, struct source_text *text,
			     const string_list *input_names, problem_list *problems);

/* The first line whose recorded checksum is not that of its text, or 0. */
uint32_t revisions_first_mismatch(const struct source *source, struct source_text *text);

/* Reports the first disagreement, naming both inputs, and returns false if there is one. */
bool revisions_agree(const struct source_group *group, const string_list *input_names,
		     problem_list *problems);

#endif
