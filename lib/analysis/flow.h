/* Whether the lines of a function that have no record ran, going by those that have one.
 *
 * A statement ran if one did that can only be reached through it, or if the one before it did and
 * leads nowhere else. It did not if one that it can only be reached through did not. Within a
 * statement, that holds for no operand that may be skipped. */
#ifndef COVFOLD_ANALYSIS_FLOW_H
#define COVFOLD_ANALYSIS_FLOW_H

#include "analysis/change_summary.h"
#include "cxx/body.h"

/* Sets accounts[line] for each line that has a word of one of the body's statements, whether it has
 * a record or not. `entry` is the record of the function's head, or NULL. */
void flow_account(const struct body *body, const struct source *sum, const struct line *entry,
		  bool is_plain_c, uint8_t *accounts, struct arena *arena);

#endif
