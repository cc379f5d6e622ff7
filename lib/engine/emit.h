/* The emitter: writes an output file from new text and from finished text that lies in spools.
 *
 * What it is given is cut into chunks at fixed offsets. Workers compress the chunks, and copy them
 * into place in a file; only the coordinator writes to a stream. The chunks of a gzip file are
 * deflated apart but form one member, which every reader takes, and the bytes do not depend on who
 * did which chunk.
 *
 * Failure is sticky: later calls do nothing, and emitter_finish() reports it. */
#ifndef COVFOLD_ENGINE_EMIT_H
#define COVFOLD_ENGINE_EMIT_H

#include "base/output.h"
#include "engine/pool/pool.h"

struct emitter {
	struct buffer *text; /* append new text here, and call emitter_drain() now and then */
	bool ok;

	struct pool *pool;
	struct output *output;
	struct error *error;
	bool compresses;
	uint64_t text_start;    /* where, in the coordinator's spool, the new text begins */
	uint64_t size;          /* of all that was added */
	size_t chunk_start;     /* where, in the descriptions, that of the open chunk begins */
	struct task_list batch; /* the chunks that are still to be written */
	VECTOR(struct deflated_chunk) deflated;
};

/* It compresses if the output's name ends in .gz. `output` must have been opened before the pool
 * started. Only one emitter may be in use at a time. */
struct emitter emitter_start(struct pool *pool, struct output *output, struct error *error);

/* Appends bytes that a worker has committed. */
void emitter_add(struct emitter *emitter, struct extent extent);

/* Moves the new text out of memory, if there is much of it. */
void emitter_drain(struct emitter *emitter);

/* Writes the rest and frees the emitter. The output is not committed. */
bool emitter_finish(struct emitter *emitter);

#endif
