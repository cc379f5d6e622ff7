/* Edits: how the lines of a file map from its old text to its new one. */
#ifndef COVFOLD_DIFF_LINE_MAP_H
#define COVFOLD_DIFF_LINE_MAP_H

#include <stdint.h>

#include "base/arena.h"

/* Some lines were removed, and others added in their place. If a count is 0, its `first` is the
 * line that follows the place. */
struct edit {
	uint32_t old_first;
	uint32_t old_count;
	uint32_t new_first;
	uint32_t new_count;
};

/* In the order of the text. The lines outside them pair up in order, so with none, nothing changed.
 */
struct line_map {
	struct edit *items;
	size_t count;
};

/* The number that an old line has in the new text, or 0 if it was removed. */
uint32_t line_map_new_line(struct line_map edits, uint32_t old_line);

/* The number that a new line had in the old text, or 0 if it was added. */
uint32_t line_map_old_line(struct line_map edits, uint32_t new_line);

/* Whether an edit of `other` that removes lines lies where `edits` removes `old_line`. Both lead to
 * the same new text. */
bool line_map_shares_removal(struct line_map edits, uint32_t old_line, struct line_map other);

/* The effect of `first` and then `second`. `room` has space for as many as both have. */
struct line_map line_map_compose(struct line_map first, struct line_map second, struct edit *room);

/* A diff ends lines only at LF, and a compiler also at a lone CR. This renumbers the edits as the
 * compiler would. */
void line_map_count_returns(struct line_map edits, struct span old_text, struct span new_text);

bool has_lone_return(struct span text);

#endif
