/* Matches files of a repository with the sources in coverage data, which may be from another
 * machine or directory.
 *
 * A source fits a file if the path of one is the end of the other's, or if a link makes them the
 * same file. Of several that fit, an exact one wins, and else the one whose prefix explains the
 * most files. The time is linear in the sizes of the paths. */
#ifndef COVFOLD_DIFF_MATCHER_H
#define COVFOLD_DIFF_MATCHER_H

#include "base/table.h"
#include "model/problem.h"
#include "path/names.h"

struct match {
	struct span path;    /* from the top of the repository */
	struct span spelled; /* as the diff has it; empty for an old path, which is not sought on
				disk */
	struct candidate *candidates;

	/* After matcher_resolve() */
	struct span source; /* empty if none fits */
	span_list aliases;  /* other sources that are the same file */
};

/* Set the places and zero the rest. Paths end in NUL. */
struct matcher {
	struct places places;
	VECTOR(struct match *) matches;
	struct table by_path;
	struct table by_suffix; /* made on first use */
	struct table by_identity;
	struct arena arena;
	struct arena scratch;

	bool has_local_sources;
	struct span prefix; /* after matcher_resolve(): what most sources have before their file's
			       path */
};

/* First add all the files, whose paths must outlive the matcher, and then offer each source once.
 */
struct match *matcher_add_file(struct matcher *matcher, struct span path, struct span spelled);
void matcher_offer(struct matcher *matcher, struct span source);

/* A file that fits two sources equally well is a problem, and so are two files that fit one. */
void matcher_resolve(struct matcher *matcher, problem_list *problems);

void matcher_free(struct matcher *matcher);

#endif
