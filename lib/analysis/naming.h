/* What the files that find the choices of one function share. */
#ifndef COVFOLD_ANALYSIS_NAMING_H
#define COVFOLD_ANALYSIS_NAMING_H

#include "analysis/choices.h"
#include "analysis/dealing.h"

struct naming {
	struct chooser *chooser;
	const struct block_list *blocks;
	struct source_text *text;
	struct body body; /* with no tokens, if the text is not C or C++ */
};

struct choice *choice_enter(const struct naming *naming, enum choice_kind kind, struct span text);

struct span naming_text(const struct naming *naming, struct token_range tokens);

/* The text of a statement without its body, and without a final semicolon. */
struct span naming_head(const struct naming *naming, uint32_t node);

/* The choice of a condition or a retest among the chooser's decisions. */
struct choice *choice_of_term(const struct naming *naming, const struct term *term);

/* A choice for the head of a statement, or for a part of that, with its leads. */
struct choice *choice_in_statement(const struct naming *naming, enum choice_kind kind,
				   struct span text, uint32_t node);

/* The labels from the node `first` up to `end`. */
struct choice *choice_of_labels(const struct naming *naming, uint32_t first, uint32_t end);

void choice_give(const struct naming *naming, const struct branch_block *block,
		 const struct branch *branch, struct meaning meaning);

/* These name the blocks on the lines of the body. */
void name_by_routes(const struct naming *naming, struct line_range lines);
void name_by_regions(const struct naming *naming, struct line_range lines);

#endif
