#include "engine/spool.h"

#include <unistd.h>

#include "base/file.h"
#include "base/number.h"

/* Large enough to be worth a system call, and small enough to stay in the cache. */
#define LARGE_WRITE (256 * KIB)

bool spools_add(struct spools *spools, struct error *error)
{
	const int fd = file_open_temporary(spools->directory);

	if (fd < 0)
		return fail_system(error, "cannot create a temporary file in %s",
				   spools->directory);
	*vector_push(&spools->files) = fd;
	return true;
}

void spools_close(struct spools *spools)
{
	for (size_t i = 0; i < spools->files.count; i++)
		close(spools->files.items[i]);
	vector_free(&spools->files);
}

bool spools_read(const struct spools *spools, struct extent extent, struct buffer *to,
		 struct error *error)
{
	if (!file_read_at(spools->files.items[extent.spool], buffer_reserve(to, extent.size),
			  extent.size, extent.offset))
		return fail_system(error, "cannot read a temporary file in %s", spools->directory);
	to->size += extent.size;
	return true;
}

bool spool_flush(struct spool *spool, struct error *error)
{
	const struct spools *const spools = spool->spools;

	if (!file_write_at(spools->files.items[spool->id], buffer_span(&spool->pending),
			   spool->written))
		return fail_system(error, "cannot write a temporary file in %s", spools->directory);
	spool->written += spool->pending.size;
	spool->pending.size = 0;
	return true;
}

bool spool_drain(struct spool *spool, struct error *error)
{
	return spool->pending.size < LARGE_WRITE || spool_flush(spool, error);
}
