#include "engine/emit.h"

#include <unistd.h>

#define ZLIB_CONST
#include <zlib.h>

#include "base/cursor.h"
#include "base/file.h"
#include "base/number.h"
#include "engine/worker.h"

#define CHUNK_SIZE (512 * KIB)

/* Deflate, no name, no time, the fastest level, Unix. */
static const unsigned char gzip_header[] = { 0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 4, 3 };

/* An extent with this spool lies in the head, which is the pass's `shared`. */
#define IN_HEAD UINT64_MAX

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

/* There is always one chunk, even for no text. */
static void cut_into_chunks(struct span head, const extent_list *text, struct task_list *tasks)
{
	struct extent rest = { IN_HEAD, 0, head.size };
	uint64_t total = head.size;
	size_t next = 0;

	for (size_t i = 0; i < text->count; i++)
		total += text->items[i].size;
	for (uint64_t offset = 0; offset == 0 || offset < total; offset += CHUNK_SIZE) {
		const struct chunk chunk = { offset, offset + CHUNK_SIZE >= total };

		buffer_add_object(&tasks->descriptions, chunk);
		for (uint64_t room = smaller_of(CHUNK_SIZE, total - offset); room > 0;) {
			if (rest.size == 0)
				rest = text->items[next++];

			const struct extent part = { rest.spool, rest.offset,
						     smaller_of(rest.size, room) };

			buffer_add_object(&tasks->descriptions, part);
			rest.offset += part.size;
			rest.size -= part.size;
			room -= part.size;
		}
		tasks_end(tasks, 0);
	}
}

static bool read_chunk(const struct spools *spools, struct span head, struct span task,
		       struct chunk *chunk, struct buffer *text, struct error *error)
{
	struct cursor cursor = cursor_over(task);

	cursor_copy_object(&cursor, *chunk);
	text->size = 0;
	while (cursor.left > 0) {
		struct extent extent;

		cursor_copy_object(&cursor, extent);
		if (extent.spool == IN_HEAD)
			buffer_add(text, span_first(span_after(head, extent.offset), extent.size));
		else if (!spools_read(spools, extent, text, error))
			return false;
	}
	return true;
}

static bool place_chunk(struct worker *worker, void *context, struct span task, struct error *error)
{
	const struct output *const output = context;
	struct chunk chunk;

	if (!read_chunk(worker->spool.spools, worker->shared, task, &chunk, &worker->scratch,
			error))
		return false;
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
	if (!read_chunk(spool->spools, worker->shared, task, &chunk, &worker->scratch, error))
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

static bool stream_chunks(struct pool *pool, struct span head, const struct task_list *tasks,
			  struct output *output, struct error *error)
{
	struct cursor descriptions = cursor_over(buffer_span(&tasks->descriptions));
	struct buffer text = { 0 };
	uint64_t start = 0;
	bool ok = true;

	for (size_t i = 0; ok && i < tasks->tasks.count; start = tasks->tasks.items[i++].end) {
		const struct span task =
			cursor_take(&descriptions, tasks->tasks.items[i].end - start);
		struct chunk chunk;

		ok = read_chunk(pool_spools(pool), head, task, &chunk, &text, error) &&
		     output_write(output, buffer_span(&text), pool_options(pool)->stop, error);
	}
	buffer_free(&text);
	return ok;
}

static bool emit_plain(struct pool *pool, struct span head, const extent_list *text,
		       struct output *output, struct error *error)
{
	const struct pass pass = {
		.job = { .run = place_chunk, .context = output },
		.shared = head,
		.activity = "writing",
		.noun = "chunks",
	};
	struct task_list tasks = { 0 };

	cut_into_chunks(head, text, &tasks);

	const bool ok = output->is_stream ? stream_chunks(pool, head, &tasks, output, error)
					  : pool_run(pool, &pass, &tasks, error);

	tasks_free(&tasks);
	return ok;
}

static bool write_gzip(struct pool *pool, const struct deflated_chunk *chunks, size_t count,
		       struct output *output, struct error *error)
{
	extent_list deflated = { 0 };
	uLong checksum = 0;
	uint64_t size = 0;
	unsigned char trailer[8];

	for (size_t i = 0; i < count; i++) {
		*vector_push(&deflated) = chunks[i].extent;
		checksum =
			crc32_combine(checksum, (uLong)chunks[i].checksum, (z_off_t)chunks[i].size);
		size += chunks[i].size;
	}
	for (unsigned i = 0; i < 4; i++) {
		trailer[i] = (unsigned char)(checksum >> 8 * i);
		trailer[4 + i] = (unsigned char)(size >> 8 * i);
	}

	const bool ok = emit_plain(pool, SPAN(""), &deflated, output, error);

	vector_free(&deflated);
	if (ok && !output->is_stream && lseek(output->fd, 0, SEEK_END) < 0)
		return fail_system(error, "cannot write %s", output->name);
	return ok && output_write(output, SPAN_OF_OBJECT(trailer), NULL, error);
}

static bool emit_gzip(struct pool *pool, struct span head, const extent_list *text,
		      struct output *output, struct error *error)
{
	struct task_list tasks = { 0 };

	cut_into_chunks(head, text, &tasks);

	struct deflated_chunk *const chunks = memory_new(tasks.tasks.count, sizeof(*chunks));
	const struct pass pass = {
		.job.run = deflate_chunk,
		.shared = head,
		.activity = "compressing",
		.noun = "chunks",
		.receive = receive_deflated,
		.receiver = chunks,
	};
	const bool ok = pool_run(pool, &pass, &tasks, error) &&
			write_gzip(pool, chunks, tasks.tasks.count, output, error);

	free(chunks);
	tasks_free(&tasks);
	return ok;
}

bool emit(struct pool *pool, struct span head, const extent_list *text, struct output *output,
	  bool gzip, struct error *error)
{
	return gzip ? emit_gzip(pool, head, text, output, error)
		    : emit_plain(pool, head, text, output, error);
}
