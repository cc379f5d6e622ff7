/* Emit: joins finished text that lies in spools into the output.
 *
 * The text is cut into chunks at fixed offsets. Workers compress them, and copy them into place
 * in a file; only the coordinator writes to a stream. The chunks of a gzip file are deflated
 * apart but form one member, which every reader takes, and the bytes do not depend on who did
 * which chunk. */
#ifndef COVFOLD_ENGINE_EMIT_H
#define COVFOLD_ENGINE_EMIT_H

#include "base/output.h"
#include "engine/pool/pool.h"

/* Text in the spools, an extent at a time. */
struct text {
	uint64_t size; /* of all the extents */
	bool (*next)(void *context, struct extent *extent, struct error *error);
	void *context;
};

/* Compresses the text if the output's name ends in .gz. `output` must have been opened before the
 * pool started. It is not committed. */
bool emit(struct pool *pool, const struct text *text, struct output *output, struct error *error);

#endif
