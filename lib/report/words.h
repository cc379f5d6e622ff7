/* The words for findings and for the verdict, which all reports share. None is escaped. */
#ifndef COVFOLD_REPORT_WORDS_H
#define COVFOLD_REPORT_WORDS_H

#include "analysis/findings.h"
#include "report/report.h"

#define NOT_SHOWN "the file is not known as a source; --show-text allows its text"
#define STALE_ADVICE "rebuild and rerun the tests"
#define STALE_SOURCE "this source is stale, as it was edited after its build; " STALE_ADVICE

/* Appends what happened to a branch, or never did:
 *
 *     `n < 10` was never false                       from a build, with NEEDS_ROUTES
 *     never went to line 72                          from an optimised one
 *     branch 1 was taken                             from a tracefile
 *     condition 2 of 3 was never decisive when true  MC/DC */
void describe_branch(const struct branch_identity *branch, bool was_taken, struct buffer *out);

void describe_finding(const struct finding *finding, struct buffer *out);

/* A walk over the findings of the files that have no data, which no report sees, though they may
 * have changed or have had some. Set the sums, and zero the rest. */
struct dataless_walk {
	const struct sums *sums;
	size_t list;
	size_t item;
	const char *name; /* of the latest one's file, in the repository */
};

bool dataless_next(struct dataless_walk *walk, struct finding *finding);

/* A line of a source, as for a terminal. Tabs become spaces, as a margin would put them out of
 * step. */
void describe_code(struct span code, struct buffer *out);

/* "9 lines in 2 functions" */
void describe_unused(struct unused unused, struct buffer *out);

/* For a list of a source's changes. A text that is NULL is not needed. */
struct list_words {
	const char *key; /* in JSON */
	const char *title;
	const char *finding[2]; /* for one line, and for several; after their numbers, if it begins
				   with a blank */
	const char *mark;       /* beside the line in a listing */
	const char *level;      /* of an annotation in a review */
	const char *heading;
	const char *annotation[2];
};

extern const struct list_words change_list_words[CHANGE_LISTS];

struct text_list {
	const char *key;
	const char *title;
	string_list items;
	uint64_t more; /* that are left out */
};

/* No text is NULL. Only the scope and the details can hold text of the user's. */
struct rule_words {
	const struct rule_result *result;
	const char *scope;        /* "total", "component core" */
	const char *measure;      /* "lines" */
	const char *figure;       /* "76.19% (16/21)" */
	const char *limit;        /* "at least 80%" */
	const char *remark;       /* what would meet it, or why there is no figure */
	const char *sentence;     /* the last three together */
	struct text_list details; /* such as the files at fault; its title names the rule */
};

/* The lists that go with a verdict: one for each enum change_list, with items like "a.c:4-6", and
 * then these. */
enum {
	LIST_OF_DIFFERENCES = CHANGE_LISTS,
	LIST_OF_HEADERS,
	LIST_OF_STALE_SOURCES,
	LIST_OF_CONFIGS,
	VERDICT_LISTS
};

struct verdict_words {
	struct rule_words *rules; /* parallel to the results */
	size_t count;
	struct text_list lists[VERDICT_LISTS];
	struct arena arena;
};

/* One rule, with its figure and its limit, on one line. */
const char *describe_rule(const struct rule_result *result, const struct sums *sums,
			  struct arena *arena);

struct verdict_words verdict_words_of(const struct report_writer *writer);
void verdict_words_free(struct verdict_words *words);

/* "ok", "FAIL" and "skip", by enum outcome. */
extern const char *const outcome_labels[];

/* Appends a message with a NUL for each of the thresholds that is missed. */
void describe_missed_thresholds(const struct results *results, const struct gate_rules *rules,
				struct buffer *lines);

#endif
