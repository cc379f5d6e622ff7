#include "engine/emit.h"

#include <unistd.h>

#define ZLIB_CONST
#include <zlib.h>

#include "base/cursor.h"
#include "base/file.h"
#include "base/number.h"
#include "engine/pool/worker.h"

#define CHUNK_SIZE (512 * KIB)

/* Deflate, no name, no time, the fastest level, Unix. */
static const unsigned char gzip_header[] = { 0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 4, 3 };

/* A task is this and then the extents of the chunk. */
struct chunk {
	uint64_t offset;
	uint64_t is_last;
};

struct deflated_chunk {
	struct extent extent;
	uint64_t offset; /* these three are of the plain text */
	uint64_t size;
	uint64_t checksum;
};

/* Cuts text into chunks, a wave of tasks at a time, so that no list of all extents is needed. */
struct cutter {
	const struct text *text;
	struct extent rest; /* of the current extent */
	uint64_t offset;    /* of the next chunk */
	struct task_list wave;
};

/* There is always one chunk, even for no text. */
static bool has_chunks(const struct cutter *cutter)
{
	return cutter->offset == 0 || cutter->offset < cutter->text->size;
}

static bool cut_chunk(struct cutter *cutter, struct error *error)
{
	const struct chunk chunk = { cutter->offset,
				     cutter->offset + CHUNK_SIZE >= cutter->text->size };
	struct extent *const rest = &cutter->rest;

	buffer_add_object(&cutter->wave.descriptions, chunk);
	for (uint64_t room = smaller_of(CHUNK_SIZE, cutter->text->size - chunk.offset); room > 0;) {
		while (rest->size == 0)
			if (!cutter->text->next(cutter->text->context, rest, error))
				return false;

		const struct extent part = { rest->spool, rest->offset,
					     smaller_of(rest->size, room) };

		buffer_add_object(&cutter->wave.descriptions, part);
		rest->offset += part.size;
		rest->size -= part.size;
		room -= part.size;
	}
	tasks_end(&cutter->wave, 0);
	cutter->offset += CHUNK_SIZE;
	return true;
}

/* A wave has one chunk, and more while their descriptions take less than `limit`. */
static bool cut_wave(struct cutter *cutter, size_t limit, struct error *error)
{
	cutter->wave.descriptions.size = cutter->wave.tasks.count = 0;
	do {
		if (!cut_chunk(cutter, error))
			return false;
	} while (has_chunks(cutter) && cutter->wave.descriptions.size < limit);
	return true;
}

static bool run_waves(struct pool *pool, const struct pass *pass, struct cutter *cutter,
		      struct error *error)
{
	const size_t limit = smaller_of(memory_left() / 32, 4 * MIB);
	bool ok = true;

	while (ok && has_chunks(cutter))
		ok = cut_wave(cutter, limit, error) && pool_run(pool, pass, &cutter->wave, error);
	return ok;
}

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

/* Ends on a byte boundary, so that the next chunk can follow, or else ends the stream. */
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
	struct deflated_chunk *const chunks = receiver;
	struct deflated_chunk chunk;

	memcpy(&chunk, message.data, sizeof(chunk));
	chunks[chunk.offset / CHUNK_SIZE] = chunk;
}

static bool stream_chunks(struct pool *pool, struct cutter *cutter, struct output *output,
			  struct error *error)
{
	struct buffer text = { 0 };
	struct chunk chunk;
	bool ok = true;

	trace_begin(STEP_WRITE);
	while (ok && has_chunks(cutter)) {
		ok = cut_wave(cutter, 0, error) &&
		     read_chunk(pool_spools(pool), buffer_span(&cutter->wave.descriptions), &chunk,
				&text, error) &&
		     output_write(output, buffer_span(&text), pool_options(pool)->stop, error);
		trace_note_write(text.size);
	}
	trace_end();
	buffer_free(&text);
	return ok;
}

static bool emit_plain(struct pool *pool, struct cutter *cutter, struct output *output,
		       struct error *error)
{
	const struct pass pass = {
		.job = { .run = place_chunk, .context = output, .step = STEP_WRITE },
		.activity = "writing",
		.noun = "chunks",
	};

	return output->is_stream ? stream_chunks(pool, cutter, output, error)
				 : run_waves(pool, &pass, cutter, error);
}

static bool next_deflated(void *context, struct extent *extent, struct error *error)
{
	const struct deflated_chunk **const next = context;

	(void)error;
	*extent = (*next)++->extent;
	return true;
}

static bool write_gzip(struct pool *pool, const struct deflated_chunk *chunks, size_t count,
		       struct output *output, struct error *error)
{
	struct text deflated = { .next = next_deflated, .context = &chunks };
	uLong checksum = 0;
	uint64_t size = 0;
	unsigned char trailer[8];

	for (size_t i = 0; i < count; i++) {
		deflated.size += chunks[i].extent.size;
		checksum =
			crc32_combine(checksum, (uLong)chunks[i].checksum, (z_off_t)chunks[i].size);
		size += chunks[i].size;
	}
	for (unsigned i = 0; i < 4; i++) {
		trailer[i] = (unsigned char)(checksum >> 8 * i);
		trailer[4 + i] = (unsigned char)(size >> 8 * i);
	}

	struct cutter cutter = { .text = &deflated };
	const bool ok = emit_plain(pool, &cutter, output, error);

	tasks_free(&cutter.wave);
	if (ok && !output->is_stream && lseek(output->fd, 0, SEEK_END) < 0)
		return fail_system(error, "cannot write %s", output->name);
	return ok && output_write(output, SPAN_OF_OBJECT(trailer), NULL, error);
}

static bool emit_gzip(struct pool *pool, struct cutter *cutter, struct output *output,
		      struct error *error)
{
	const size_t count = larger_of((cutter->text->size + CHUNK_SIZE - 1) / CHUNK_SIZE, 1);
	struct deflated_chunk *const chunks = memory_new(count, sizeof(*chunks));
	const struct pass pass = {
		.job = { .run = deflate_chunk, .step = STEP_COMPRESS },
		.activity = "compressing",
		.noun = "chunks",
		.receive = receive_deflated,
		.receiver = chunks,
	};
	const bool ok = run_waves(pool, &pass, cutter, error) &&
			write_gzip(pool, chunks, count, output, error);

	memory_free(chunks);
	return ok;
}

bool emit(struct pool *pool, const struct text *text, struct output *output, struct error *error)
{
	const bool gzip = span_ends_with(span_of(output->name), SPAN(".gz"));
	struct cutter cutter = { .text = text };
	const bool ok = (gzip ? emit_gzip : emit_plain)(pool, &cutter, output, error);

	tasks_free(&cutter.wave);
	return ok;
}
