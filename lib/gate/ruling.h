/* For the files that reach a verdict: making rulings and their texts, which live in its arena. */
#ifndef COVFOLD_GATE_RULING_H
#define COVFOLD_GATE_RULING_H

#include "gate/verdict.h"

const char *verdict_text(struct verdict *verdict, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/* "at least 80%" */
const char *percent_text(struct verdict *verdict, const char *lead, struct percent percent,
			 const char *unit);

/* "76.19%", and "76.19% (16/21)". The second takes an empty ratio too. */
const char *rate_text(struct verdict *verdict, struct ratio ratio);
const char *figure_text(struct verdict *verdict, struct ratio ratio);

/* "needs 2 more lines" */
const char *more_text(struct verdict *verdict, uint64_t count, enum kind kind);

/* A new ruling passes, until it is decided otherwise. It is valid until the next is added. */
struct ruling *add_ruling(struct verdict *verdict, const char *scope, const char *measure,
			  const char *limit);
void decide(struct ruling *ruling, enum outcome outcome, const char *remark);

/* One on a rate, which fails if the ratio is empty. */
struct ruling *add_rate(struct verdict *verdict, const char *scope, enum kind kind,
			struct ratio ratio, const char *limit);

/* One on a number, which fails if that is above the limit. */
struct ruling *add_count(struct verdict *verdict, const char *scope, const char *measure,
			 uint64_t count, uint64_t limit);

/* Fails the ruling, unless `count` is 0. */
void fall_short(struct verdict *verdict, struct ruling *ruling, uint64_t count, enum kind kind);

/* verdict_changes.c: the rules under `changed`, and the lists of lines and files. */
void judge_changes(struct verdict *verdict, const struct evidence *evidence);
void judge_component_changes(struct verdict *verdict, const struct evidence *evidence,
			     size_t component);
void list_differences(struct verdict *verdict, const struct evidence *evidence);

#endif
