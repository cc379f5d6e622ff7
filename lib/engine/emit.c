#include "engine/emit.h"

#include <endian.h>

#define ZLIB_CONST
#include <zlib.h>

#include "base/cursor.h"
#include "base/file.h"
#include "base/number.h"
#include "engine/pool/worker.h"

#define CHUNK_SIZE (512 * KIB)

/* A gzip header that says: deflate, no file name, no timestamp, fastest level, Unix. */
static const unsigned char gzip_header[] = { 0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 4, 3 };

/* A task's description: this header, followed by the extents that make up the chunk. */
struct chunk {
	uint64_t offset;
	uint64_t is_last;
};

struct deflated_chunk {
	struct extent extent;
	uint64_t offset; /* the last three fields describe the uncompressed text */
	uint64_t size;
	uint64_t checksum;
};

static bool read_chunk(const struct spools *spools, struct span task, struct chunk *chunk,
		       struct buffer *text, struct error *error)
{
	struct cursor cursor = cursor_over(task);

	cursor_copy_object(&cursor, *chunk);
	text->size = 0;
	while (cursor.left > 0) {
		struct extent extent;

		cursor_copy_object(&cursor, extent);
		if (!spools_read(spools, extent, text, error))
			return false;
	}
	return true;
}

static bool place_chunk(struct worker *worker, void *context, struct span task, struct error *error)
{
	const struct output *const output = context;
	struct chunk chunk;

	if (!read_chunk(worker->spool.spools, task, &chunk, &worker->scratch, error))
		return false;
	trace_note_write(worker->scratch.size);
	return file_write_at(output->fd, buffer_span(&worker->scratch), chunk.offset) ||
	       fail_system(error, "cannot write %s", output->name);
}

/* The last chunk ends the deflate stream. Any other ends on a byte boundary, so that the next can
 * be appended. */
static void deflate_text(struct span text, bool is_last, struct buffer *out)
{
	z_stream stream = { .next_in = (const Bytef *)text.data, .avail_in = (uInt)text.size };

	if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY) !=
	    Z_OK)
		memory_exhausted();
	do {
		stream.next_out = (Bytef *)buffer_reserve(out, CHUNK_SIZE);
		stream.avail_out = CHUNK_SIZE;
		deflate(&stream, is_last ? Z_FINISH : Z_SYNC_FLUSH);
		out->size += CHUNK_SIZE - stream.avail_out;
	} while (stream.avail_out == 0);
	deflateEnd(&stream);
}

static bool deflate_chunk(struct worker *worker, void *context, struct span task,
			  struct error *error)
{
	struct spool *const spool = &worker->spool;
	const struct buffer *const text = &worker->scratch;
	const uint64_t start = spool_position(spool);
	struct chunk chunk;

	(void)context;
	if (!read_chunk(spool->spools, task, &chunk, &worker->scratch, error))
		return false;
	if (chunk.offset == 0)
		buffer_add_object(&spool->pending, gzip_header);
	deflate_text(buffer_span(text), chunk.is_last, &spool->pending);

	const struct deflated_chunk result = { spool_since(spool, start), chunk.offset, text->size,
					       crc32_z(0, (const Bytef *)text->data, text->size) };

	worker_send(worker, SPAN_OF_OBJECT(result), SPAN(""));
	return spool_drain(spool, error);
}

static void receive_deflated(void *receiver, struct span message)
{
	struct emitter *const emitter = receiver;
	struct deflated_chunk chunk;

	memcpy(&chunk, message.data, sizeof(chunk));
	emitter->deflated.items[chunk.offset / CHUNK_SIZE] = chunk;
}

/* Writes a batch of one chunk to a stream, in the coordinator. */
static bool stream_chunk(const struct emitter *emitter)
{
	struct buffer text = { 0 };
	struct chunk chunk;

	trace_begin(STEP_WRITE);

	const bool ok =
		read_chunk(pool_spools(emitter->pool), buffer_span(&emitter->batch.descriptions),
			   &chunk, &text, emitter->error) &&
		output_write(emitter->output, buffer_span(&text), pool_options(emitter->pool)->stop,
			     emitter->error);

	trace_note_write(text.size);
	trace_end();
	buffer_free(&text);
	return ok;
}

static bool writes_to_stream(const struct emitter *emitter)
{
	return emitter->output->is_stream && !emitter->compresses;
}

static bool run_batch(struct emitter *emitter)
{
	const struct pass write = {
		.job = { .run = place_chunk, .context = emitter->output, .step = STEP_WRITE },
		.activity = "writing",
		.noun = "chunks",
	};
	const struct pass compress = {
		.job = { .run = deflate_chunk, .step = STEP_COMPRESS },
		.activity = "compressing",
		.noun = "chunks",
		.receive = receive_deflated,
		.receiver = emitter,
	};

	if (!spool_flush(pool_spool(emitter->pool), emitter->error))
		return false;
	if (writes_to_stream(emitter))
		return stream_chunk(emitter);
	if (emitter->compresses) {
		vector_reserve(&emitter->deflated, emitter->batch.tasks.count);
		emitter->deflated.count += emitter->batch.tasks.count;
	}
	return pool_run(emitter->pool, emitter->compresses ? &compress : &write, &emitter->batch,
			emitter->error);
}

static void open_chunk(struct emitter *emitter)
{
	const struct chunk chunk = { .offset = emitter->size };

	emitter->chunk_start = emitter->batch.descriptions.size;
	buffer_add_object(&emitter->batch.descriptions, chunk);
}

/* Chunks are run in batches, so that the list of all extents is never in memory. */
static void close_chunk(struct emitter *emitter, uint64_t is_last)
{
	struct task_list *const batch = &emitter->batch;

	memcpy(batch->descriptions.data + emitter->chunk_start + offsetof(struct chunk, is_last),
	       &is_last, sizeof(is_last));
	tasks_end(batch, 0);
	if (is_last || writes_to_stream(emitter) ||
	    batch->descriptions.size >= smaller_of(memory_left() / 32, 4 * MIB)) {
		emitter->ok = run_batch(emitter);
		batch->descriptions.size = batch->tasks.count = 0;
	}
}

/* A full chunk stays open until more text follows, because until then it may be the last. */
static void cut_into_chunks(struct emitter *emitter, struct extent rest)
{
	while (emitter->ok && rest.size > 0) {
		const uint64_t used = emitter->size % CHUNK_SIZE;
		const struct extent part = { rest.spool, rest.offset,
					     smaller_of(rest.size, CHUNK_SIZE - used) };

		if (used == 0 && emitter->size > 0) {
			close_chunk(emitter, false);
			open_chunk(emitter);
		}
		buffer_add_object(&emitter->batch.descriptions, part);
		emitter->size += part.size;
		rest.offset += part.size;
		rest.size -= part.size;
	}
}

static void add_new_text(struct emitter *emitter)
{
	const struct extent text = spool_since(pool_spool(emitter->pool), emitter->text_start);

	emitter->text_start += text.size;
	cut_into_chunks(emitter, text);
}

static struct emitter start(struct pool *pool, struct output *output, bool compresses,
			    struct error *error)
{
	struct emitter emitter = {
		.text = &pool_spool(pool)->pending,
		.ok = true,
		.pool = pool,
		.output = output,
		.error = error,
		.compresses = compresses,
		.text_start = spool_position(pool_spool(pool)),
	};

	open_chunk(&emitter);
	return emitter;
}

struct emitter emitter_start(struct pool *pool, struct output *output, struct error *error)
{
	return start(pool, output, span_ends_with(span_of(output->name), SPAN(".gz")), error);
}

void emitter_add(struct emitter *emitter, struct extent extent)
{
	add_new_text(emitter);
	cut_into_chunks(emitter, extent);
}

void emitter_drain(struct emitter *emitter)
{
	emitter->ok = emitter->ok && spool_drain(pool_spool(emitter->pool), emitter->error);
}

static bool write_last_chunk(struct emitter *emitter)
{
	add_new_text(emitter);
	if (emitter->ok)
		close_chunk(emitter, true);
	tasks_free(&emitter->batch);
	return emitter->ok;
}

/* Writes the deflated chunks in order, and then gzip's trailer. */
static bool join_deflated(const struct emitter *compressor)
{
	struct emitter writer =
		start(compressor->pool, compressor->output, false, compressor->error);
	uLong checksum = 0;

	for (size_t i = 0; i < compressor->deflated.count; i++) {
		const struct deflated_chunk *const chunk = &compressor->deflated.items[i];

		emitter_add(&writer, chunk->extent);
		checksum = crc32_combine(checksum, (uLong)chunk->checksum, (z_off_t)chunk->size);
	}

	const uint32_t trailer[] = { htole32((uint32_t)checksum),
				     htole32((uint32_t)compressor->size) };

	buffer_add_object(writer.text, trailer);
	return write_last_chunk(&writer);
}

bool emitter_finish(struct emitter *emitter)
{
	const bool ok =
		write_last_chunk(emitter) && (!emitter->compresses || join_deflated(emitter));

	vector_free(&emitter->deflated);
	return ok;
}

bool emitter_abandon(struct emitter *emitter)
{
	tasks_free(&emitter->batch);
	vector_free(&emitter->deflated);
	return emitter->ok;
}
