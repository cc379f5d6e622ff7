/* Small files that people write by hand, such as settings and lists of names. */
#ifndef COVFOLD_BASE_TEXT_FILE_H
#define COVFOLD_BASE_TEXT_FILE_H

#include "base/arena.h"
#include "base/error.h"

/* Reads all of `path` into `arena`, without its byte order mark. It may be a pipe, and "-" is
 * standard input. Fails with ERROR_UNREADABLE, and a cause without the path, also if the file has
 * `limit` bytes or more, or has a NUL byte as UTF-16 does. */
bool text_file_read(const char *path, size_t limit, struct arena *arena, struct span *text,
		    struct error *error);

#endif
