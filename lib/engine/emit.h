/* The emitter: writes an output file from new text and from finished text in the spools.
 *
 * The output is cut into chunks at fixed offsets. Workers compress the chunks and copy them to
 * their place in the file; a stream is written by the coordinator alone. The chunks of a gzip file
 * are deflated separately but form a single member, which every reader accepts, and the bytes do
 * not depend on which worker did which chunk.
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
	uint64_t text_start;    /* offset of the new text in the coordinator's spool */
	uint64_t size;          /* total bytes added */
	size_t chunk_start;     /* offset of the open chunk in batch.descriptions */
	struct task_list batch; /* the chunks that are still to be written */
	VECTOR(struct deflated_chunk) deflated;
};

/* The emitter compresses if the output's name ends in .gz. `output` must have been opened before
 * the pool started. Only one emitter may be in use at a time. */
struct emitter emitter_start(struct pool *pool, struct output *output, struct error *error);

/* Appends bytes that a worker has committed. */
void emitter_add(struct emitter *emitter, struct extent extent);

/* Writes the new text to the spool once enough of it has piled up. */
void emitter_drain(struct emitter *emitter);

/* Writes the rest and frees the emitter. The output is not committed. */
bool emitter_finish(struct emitter *emitter);

/* Frees the emitter without writing, and returns its `ok`. */
bool emitter_abandon(struct emitter *emitter);

#endif
