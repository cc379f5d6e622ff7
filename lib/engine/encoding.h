/* Pieces: the coverage of one source as compact bytes, the stuff that runs are made of.
 * They are private to one run of the program, in its own byte order, and not a stored format. */
#ifndef COVFOLD_ENGINE_ENCODING_H
#define COVFOLD_ENGINE_ENCODING_H

#include "base/buffer.h"
#include "base/cursor.h"
#include "model/coverage.h"

/* Gives a generous estimate of the memory that it takes to fold the piece again and format it. */
uint64_t encoding_write(const struct coverage *coverage, struct buffer *out);

/* Adds a piece to `coverage`. Fails if the bytes are not a whole piece. */
bool encoding_fold(struct span piece, struct coverage *coverage);

void key_encode(const struct source_key *key, struct buffer *out);

/* The key borrows from the cursor's bytes. */
struct source_key key_decode(struct cursor *cursor);

#endif
