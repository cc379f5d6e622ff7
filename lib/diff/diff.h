/* A diff: the files that it names, and the edits and removed text of each. diff_reader.h fills one.
 *
 * Only the list of files is kept in memory. The rest goes to temporary files once it is large, and
 * is read back for one file at a time, by any process that is forked later. */
#ifndef COVFOLD_DIFF_DIFF_H
#define COVFOLD_DIFF_DIFF_H

#include "base/buffer.h"
#include "base/error.h"
#include "base/table.h"
#include "base/vector.h"
#include "diff/line_map.h"

/* Why the diff does not tell how a file changed. That matters only if the file is a source. */
enum diff_gap {
	GAP_NONE,
	GAP_BINARY,
	GAP_SERIES, /* it has several patches, and nothing shows that each follows the one before */
	GAP_SUBMODULE, /* the file is a submodule, of which only the commits are named */
};

/* The hunks under one header. */
struct patch {
	const struct patch *earlier; /* in a series */
	uint64_t first_edit;         /* in the store */
	uint64_t edit_count;
	uint64_t text_start;
	uint64_t text_size;

	/* For diff_check_applied(): its added lines together, or 0 if that is not known; and its
	 * longest line of context */
	uint64_t added_hash;
	uint32_t sample_line;
	uint64_t sample_hash;
};

/* The paths are without the diff's prefixes, and end in NUL. */
struct diff_file {
	struct span path;     /* the new one; the old one of a deleted file */
	struct span old_path; /* empty for a new file */
	struct span spelled;  /* `path` with the prefix */
	bool is_deleted;
	bool is_copy; /* all its lines are new, although the diff shows only some */
	enum diff_gap gap;
	struct span old_id; /* git's name for the content, or a submodule's commit; may be empty */
	struct span new_id;
	const struct patch *patch; /* the latest; NULL if the text did not change */
};

/* Bytes that are appended, and read back by position. */
struct diff_store {
	struct buffer pending;
	uint64_t written;
	int fd; /* once something is written */
};

/* Set the directory and zero the rest. */
struct diff {
	const char *temporary_directory;
	VECTOR(struct diff_file *) files; /* by path, after diff_close() */
	struct table by_path;
	struct diff_store edits;
	struct diff_store removed;
	int failure; /* the errno of a failed write; it is sticky */
	struct arena arena;
};

/* For the reader: these append to the stores. */
void diff_add_edit(struct diff *diff, struct edit edit);
void diff_add_removed(struct diff *diff, struct span text);

/* How a patch remembers a line of the new text. */
uint64_t diff_hash_line(struct span line);

/* A patch that begins at the end of the stores. */
struct patch diff_begin_patch(const struct diff *diff);

/* Ends `patch`, and lists `file` or composes it with an earlier patch of the same file. The spans
 * must live in the diff's arena. `may_be_reversed` says that a series could list the newest first.
 */
void diff_add_file(struct diff *diff, struct diff_file file, struct patch patch,
		   bool may_be_reversed);

/* After the last file. */
bool diff_close(struct diff *diff, struct error *error);

/* The file's edits, with lines counted as the diff does. They live in `arena`. */
bool diff_line_map(const struct diff *diff, const struct diff_file *file, struct arena *arena,
		   struct line_map *edits, struct error *error);

/* Sets *is_applied to whether `text` has the added lines and the context where the diff says.
 * Blanks at the ends of a line are no difference. */
bool diff_check_applied(const struct diff *diff, const struct diff_file *file, struct span text,
			struct arena *arena, bool *is_applied, struct error *error);

/* The text that the file had before the diff, given the one that it has now. */
bool diff_old_text(const struct diff *diff, const struct diff_file *file, struct span new_text,
		   struct arena *arena, struct span *old_text, struct error *error);

void diff_free(struct diff *diff);

#endif
