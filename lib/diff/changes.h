/* Which source each file of the diff is, and which source each path of the baseline has become.
 *
 * The coordinator works this out from the paths alone, between the fold and the reduce. The
 * baseline's data is then filed under the current paths, so a worker has both sides of a source. */
#ifndef COVFOLD_DIFF_CHANGES_H
#define COVFOLD_DIFF_CHANGES_H

#include "diff/diff.h"
#include "diff/matcher.h"
#include "diff/moved_baseline.h"
#include "model/source.h"
#include "model/stamp.h"
#include "path/language.h"
#include "path/path_rules.h"

struct changed_file {
	const struct diff_file *file;
	struct span source; /* empty if neither side has one */
	bool has_data;      /* not only in the baseline */
	bool has_aliases;   /* more sources are the same file */
	bool holds_sources; /* it is a submodule, and some source lies in it */

	bool is_code; /* it is C or C++, is included by such, or is in a language that the data has
			 sources of */
	bool is_excluded; /* it is code, and has no data because the user's path rules leave it out
			   */
	struct language language;
};

/* What a run compares its data with. */
struct comparands {
	const char *diff;  /* the path of one, or "-"; may be NULL */
	const char *since; /* or a revision for git */
	bool has_baseline;
	bool is_upcoming; /* the data is from before the diff, and so has the old paths */
	const char *temporary_directory;
	bool starts_at_data; /* `since` is the commit that the data names, and no merge base is
				taken */
};

/* What the stamps of a baseline say. Zero it to begin. */
struct baseline_texts {
	char commit[LONGEST_STAMP]; /* empty if it names none; the least, if several */
	struct table digests;
	struct arena arena;
};

/* `digests` are of the type uint64_t. */
void baseline_texts_add(struct baseline_texts *texts, const char *commit, struct span digests);
void baseline_texts_free(struct baseline_texts *texts);

/* Zeroed, there are none. It must not move. */
struct changes {
	struct places places;
	const struct path_rules *rules;
	const struct languages *languages;
	bool has_diff;
	bool has_baseline;
	bool is_upcoming;
	struct span base; /* the commit that the diff starts at, if git made it */
	struct diff diff;
	struct changed_file *files; /* by path */
	size_t count;
	string_list untracked; /* the sources that git does not know, with --since */

	/* After changes_follow_baseline(), for a baseline from another commit than `base`: the
	 * changes since that one. The baseline's paths and lines are then mapped through those. */
	struct changes *since_baseline;
	struct span lost_commit; /* the baseline's, if git does not have it */

	/* After changes_resolve(). The prefix is what the sources' paths have before the diff's; it
	 * ends in a slash, or is empty if nothing shows it. */
	struct span prefix;
	bool has_local_sources;
	uint32_t languages_seen; /* a bit for the number of each that the sources are in */
	bool moves_paths;        /* changes_move() does something */

	VECTOR(struct changed_file *) submodules;
	struct matcher current;
	struct matcher old;
	struct moved_baseline moved;
	struct table by_source;
	struct table moves[SIDE_OTHER + 1];
	struct arena arena;
};

/* Set the first three members before this. It reads the diff, if there is one. On failure, either
 * the error is set or a problem is added. Call changes_free() even then. */
bool changes_open(struct changes *changes, const struct comparands *comparands,
		  problem_list *problems, struct error *error);

/* Call it before the first changes_offer(). It fails as changes_open() does. */
bool changes_follow_baseline(struct changes *changes, const char *commit, problem_list *problems,
			     struct error *error);

/* Call it once for each path in the data. */
void changes_offer(struct changes *changes, struct span path, bool is_current, bool is_in_baseline);

/* Each file that fits two sources equally well becomes a problem, and so does each source whose
 * changes the diff does not show. */
void changes_resolve(struct changes *changes, problem_list *problems);

/* Edits the key of some data. The baseline's is moved to its current path. Data of a changed file
 * under another name is to be kept, and also filed with SIDE_ALIAS under the name that was matched;
 * for that, this returns true. */
bool changes_move(struct changes *changes, struct source_key *key, struct arena *arena);

/* The changed file whose source is at `path`, or NULL. */
struct changed_file *changes_find(const struct changes *changes, struct span path);

/* The path that a source has in the repository; or the same path, if that is not known. */
struct span changes_name(const struct changes *changes, struct span path, struct arena *arena);

/* Where the data would have a file of the repository; empty if nothing shows that. */
struct span changes_expected_path(const struct changes *changes, struct span name,
				  struct arena *arena);

/* Where a changed file is in the working tree. */
struct span changes_local_path(const struct changes *changes, const struct changed_file *changed,
			       struct arena *arena);

void changes_free(struct changes *changes);

#endif
