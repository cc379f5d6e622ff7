/* Spills: a fold table written to a spool, divided into partitions by a hash of the path.
 *
 * For each partition, a spill holds the encoded sources and then a directory of them. It ends with
 * a table of contents, which holds the extent of each directory. One extent therefore identifies a
 * spill, however many partitions and sources it has. */
#ifndef COVFOLD_ENGINE_SPILL_H
#define COVFOLD_ENGINE_SPILL_H

#include "engine/pool/spool.h"
#include "model/fold.h"

/* A directory entry is a key followed by this. */
struct encoded_place {
	struct extent extent;
	uint64_t need; /* the memory estimate from encoding_write() */
};

/* The size in bytes of one partition of a spill. */
struct partition_load {
	uint64_t sources;
	uint64_t directories;
};

/* Appends a spill of `fold` to `spool`, and sets *contents to its table of contents. Adds each
 * partition's size to `loads`. */
bool spill_write(const struct fold *fold, uint32_t partition_count, struct spool *spool,
		 struct extent *contents, struct partition_load *loads, struct error *error);

/* Appends the spill's directory for `partition` to `to`. */
bool spill_read_directory(const struct spools *spools, struct extent contents, uint32_t partition,
			  struct buffer *to, struct error *error);

struct key_editor {
	/* May change the key, to a path that lives in `arena`. Returns true to keep the old key as
	 * well. */
	bool (*edit)(void *context, struct source_key *key, struct arena *arena);
	void *context;
};

/* Replaces *contents with a spill of the same data under the edited keys. Only new directories are
 * appended to `spool`; the sources stay where they are. Adds each partition's size to `loads`. */
bool spill_edit_keys(const struct key_editor *editor, uint32_t partition_count, struct spool *spool,
		     struct extent *contents, struct partition_load *loads, struct error *error);

#endif
