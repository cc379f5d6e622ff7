/* Stamps: which text of a source some coverage was made from.
 *
 * A stamp is "DIGEST" or "DIGEST:COMMIT". The digest has 16 hexadecimal digits, or is "stale" if
 * the text was no longer the one that had been compiled. The commit was checked out at the time,
 * and need not have that text. */
#ifndef COVFOLD_MODEL_STAMP_H
#define COVFOLD_MODEL_STAMP_H

#include "base/arena.h"

#define STALE_DIGEST SPAN("stale")

enum { LONGEST_STAMP = 16 + 1 + 64 };

/* CRLF and LF give the same. Stored files have these, so the function must never change. */
uint64_t text_digest(struct span text, struct arena *arena);

/* `text` is NULL for a stale one, and `commit` may be empty. */
struct span stamp_make(const struct span *text, struct span commit, struct arena *arena);

bool is_commit_id(struct span text);
bool stamp_is_valid(struct span stamp);

static inline struct span stamp_digest(struct span stamp)
{
	return span_cut(&stamp, ':');
}

static inline struct span stamp_commit(struct span stamp)
{
	span_cut(&stamp, ':');
	return stamp;
}

static inline bool stamp_is_stale(struct span stamp)
{
	return span_equal(stamp_digest(stamp), STALE_DIGEST);
}

/* The digest as text_digest() gives it; 0 for a stale one. */
uint64_t stamp_number(struct span stamp);

#endif
