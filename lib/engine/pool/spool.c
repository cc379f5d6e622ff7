#include "engine/pool/spool.h"

#include <inttypes.h>
#include <unistd.h>

#include "base/file.h"
#include "profile/trace.h"

/* Large enough to be worth a system call, and small enough to stay in the cache. */
#define LARGE_WRITE (256 * KIB)

bool spools_open(struct spools *spools, const char *directory, uint32_t count, uint64_t limit,
		 struct error *error)
{
	*spools = (struct spools){ .directory = directory,
				   .limit = limit,
				   .sizes = memory_map_shared(count * sizeof(*spools->sizes)),
				   .count = count };
	while (spools->files.count < count) {
		const int fd = file_open_temporary(directory);

		if (fd < 0)
			return fail_system(error, "cannot create a temporary file in %s",
					   directory);
		*vector_push(&spools->files) = fd;
	}
	return true;
}

bool spools_close(struct spools *spools, struct error *error)
{
	bool ok = true;

	for (size_t i = 0; i < spools->files.count; i++)
		if (close(spools->files.items[i]) != 0)
			ok = fail_system(error, "cannot write a temporary file in %s",
					 spools->directory);
	vector_free(&spools->files);
	memory_unmap(spools->sizes, spools->count * sizeof(*spools->sizes));
	spools->sizes = NULL;
	return ok;
}

void spools_truncate(const struct spools *spools, uint32_t id, uint64_t size)
{
	/* If this fails, the next worker still overwrites the bytes. */
	(void)!ftruncate(spools->files.items[id], (off_t)size);
	atomic_store(&spools->sizes[id], size);
}

bool spools_read(const struct spools *spools, struct extent extent, struct buffer *to,
		 struct error *error)
{
	const size_t size = array_size(extent.size, 1);

	if (extent.spool >= spools->files.count)
		return spools_fail_damaged(spools, error);
	if (!file_read_at(spools->files.items[extent.spool], buffer_reserve(to, size), size,
			  extent.offset))
		return fail_system(error, "cannot read a temporary file in %s", spools->directory);
	to->size += size;
	return true;
}

bool spools_fail_damaged(const struct spools *spools, struct error *error)
{
	return fail_as(error, ERROR_SYSTEM, "a temporary file in %s did not read back as written",
		       spools->directory);
}

static uint64_t total_size(const struct spools *spools)
{
	uint64_t total = trace_file_size();

	for (uint32_t id = 0; id < spools->count; id++)
		total += atomic_load(&spools->sizes[id]);
	return total;
}

bool spool_flush(struct spool *spool, struct error *error)
{
	const struct spools *const spools = spool->spools;
	const size_t size = spool->pending.size;

	atomic_store(&spools->sizes[spool->id], spool->written + size);
	if (spools->limit < UINT64_MAX && total_size(spools) > spools->limit)
		return fail_as(error, ERROR_SYSTEM,
			       "%s is held in memory, and the temporary files there need more than "
			       "their half of the memory budget, %" PRIu64
			       " MB; name a directory on a disk with --tempdir, or raise --memory",
			       spools->directory, spools->limit / MIB);
	trace_note_write(size);
	if (!file_write_at(spools->files.items[spool->id], buffer_span(&spool->pending),
			   spool->written))
		return fail_system(error, "cannot write a temporary file in %s", spools->directory);
	spool->written += size;
	spool->pending.size = 0;
	return true;
}

bool spool_drain(struct spool *spool, struct error *error)
{
	return spool->pending.size < LARGE_WRITE || spool_flush(spool, error);
}
