/* Finds a source that is not where its object says: the tree has moved, was built in a sandbox, or
 * came from a compiler cache, or the compiler was told to record another prefix.
 *
 * The end of the recorded path is tried below the directories that are known now: those above the
 * object, the roots and the base. The file whose path shares the most with the recorded one is
 * taken. If two share as much, neither is. */
#ifndef COVFOLD_PATH_RELOCATE_H
#define COVFOLD_PATH_RELOCATE_H

#include <stdatomic.h>

#include "base/vector.h"
#include "path/disk.h"

/* All that is known of where one object was built. Paths are absolute and normalized. */
struct build_site {
	struct span object;      /* the directory that it lies in now */
	struct span compiled_in; /* as recorded; empty if it was not */
	struct span lost_main;   /* the directory of its main source, if that is not there either */
	struct span generated_in; /* where a generator ran that wrote such a source; may be empty */
};

/* The paths of the generators' inputs, each with a NUL, from the first process that lists them. */
struct shared_listing {
	atomic_bool is_claimed;
	atomic_bool is_whole;
	size_t size;
	char paths[60 * KIB];
};

enum sought { SOUGHT_GENERATOR_INPUTS, SOUGHT_CODE, SOUGHT_KINDS };

struct relocator {
	struct shared_listing *listing; /* shared by all processes; may be NULL */
	struct disk_cache *disk;
	span_list anchors; /* the roots and the base */
	span_list roots;

	/* The files below the roots. Each table is made on first use, in the disk cache's arena;
	 * zero them when that is forgotten. */
	struct {
		struct table by_name;
		bool is_made;
	} files[SOUGHT_KINDS];
};

struct relocation {
	struct span path;  /* empty if nothing was found */
	struct span rival; /* another file that fits as well; or empty */
};

/* Whether the object is no longer below the directory that it was compiled in. */
bool build_site_has_moved(const struct build_site *site, struct disk_cache *disk,
			  struct arena *scratch);

/* `recorded` is the full path, and `name` is the same as the compiler was given it. The results
 * live in `scratch`. */
struct relocation relocate(struct relocator *relocator, const struct build_site *site,
			   struct span recorded, struct span name, struct arena *scratch);

/* For a main source that relocate() does not find: whether the tree around it is there, so that the
 * file itself must have been renamed or deleted. */
bool relocate_finds_tree(struct relocator *relocator, const struct build_site *site,
			 struct span recorded, struct span name, struct arena *scratch);

#endif
