/* The coverage of the lines that a diff adds, and the matching of its files with sources.
 *
 * A worker looks at each source, and notes the figures for every file of the diff whose path fits:
 * one is the end of the other. The coordinator then picks, for each file, one of those sources. */
#ifndef COVFOLD_GATE_CHANGES_H
#define COVFOLD_GATE_CHANGES_H

#include "base/buffer.h"
#include "base/table.h"
#include "gate/diff.h"
#include "model/source.h"

struct changed_file {
	const struct diff_file *file;
	struct changed_file *namesake; /* the next with the same last component */
	VECTOR(struct candidate) candidates;

	/* After changes_resolve() */
	struct span source; /* empty if none matches */
	struct ratio lines;
	line_set missed;
};

struct changes {
	struct span checkout; /* the top of the repository, or else the working directory */
	struct span root;     /* of the sources' relative paths, if the user gave one */
	struct changed_file *files;
	size_t count;
	struct table by_name;
	struct table chosen; /* spans: the paths of the sources that match */
	struct arena arena;

	/* After changes_resolve(): what the sources' paths have before the diff's, ending in a
	 * slash. Empty if nothing shows it. */
	struct span prefix;
	bool has_local_sources;
};

/* `diff` must outlive the changes. */
void changes_open(struct changes *changes, const struct diff *diff, struct span checkout,
		  struct span root);

/* In a worker: whether any file has the source's name; and if so, appends the figures. */
bool changes_may_touch(const struct changes *changes, struct span path);
void changes_note(const struct changes *changes, const struct source *sum, struct arena *arena,
		  struct buffer *note);

/* In the coordinator, for every source. */
void changes_add(struct changes *changes, struct span path, struct span note);

/* Each file that fits two sources equally well becomes a problem. */
void changes_resolve(struct changes *changes, problem_list *problems);

/* Whether the source at `path` is that of a changed file. `changes` is a struct changes. */
bool changes_touch(const void *changes, struct span path);

void changes_free(struct changes *changes);

#endif
