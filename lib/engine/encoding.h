/* Encoded sources: the coverage of one source as compact bytes, which is what spills consist of.
 * The encoding uses the machine's byte order and never outlives the run. */
#ifndef COVFOLD_ENGINE_ENCODING_H
#define COVFOLD_ENGINE_ENCODING_H

#include "base/buffer.h"
#include "base/cursor.h"
#include "model/coverage.h"

/* Appends the encoded source to `out`. Returns a generous estimate of the memory needed to fold it
 * again and format it. */
uint64_t encoding_write(const struct coverage *coverage, struct buffer *out);

/* Adds an encoded source to `coverage`. Returns false if `bytes` is not exactly one encoded
 * source. */
bool encoding_fold(struct span bytes, struct coverage *coverage);

void key_encode(const struct source_key *key, struct buffer *out);

/* The key borrows from the cursor's bytes. */
struct source_key key_decode(struct cursor *cursor);

#endif
