/* A source file on the disk. It is read when its text is first asked for, and only once, however
 * many filters and reports ask. */
#ifndef COVFOLD_PATH_SOURCE_FILE_H
#define COVFOLD_PATH_SOURCE_FILE_H

#include "base/buffer.h"
#include "cxx/text.h"
#include "path/language.h"
#include "path/path_rules.h"

/* Set the first five, and zero the rest. */
struct source_file {
	struct span path; /* as a tracefile has it */
	struct language language;
	const struct path_rules *rules;
	struct arena *arena;
	struct buffer *bytes; /* memory that is kept from one source to the next */

	const char *location;
	const char *failure; /* why it cannot be read; NULL until that has been tried */
	bool was_read;
	bool is_withheld; /* it is there, but is not the text in question */
	struct source_text text;
};

/* Where the file is sought. */
const char *source_file_location(struct source_file *file);

/* NULL, with `failure` set, if the file cannot be read. */
struct source_text *source_file_text(struct source_file *file);

#endif
