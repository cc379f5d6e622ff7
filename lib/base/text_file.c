#include "base/text_file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"

bool text_file_read(const char *path, size_t limit, struct arena *arena, struct span *text,
		    struct error *error)
{
	const int fd =
		strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
	struct buffer bytes = { 0 };
	bool ok = false;

	if (fd < 0 || !file_read_some(fd, &bytes, limit))
		error_set(error, ERROR_UNREADABLE, "%s", strerror(errno));
	else if (strlen(buffer_string(&bytes)) < bytes.size)
		error_set(error, ERROR_UNREADABLE,
			  "it has NUL bytes, so it is UTF-16 or not text; save it as UTF-8");
	else if (bytes.size == limit)
		error_set(error, ERROR_UNREADABLE, "it must be smaller than %zu MiB", limit >> 20);
	else
		ok = true;
	*text = ok ? arena_copy(arena, buffer_span(&bytes)) : SPAN("");
	span_skip(text, BYTE_ORDER_MARK);
	if (fd >= 0)
		close(fd);
	buffer_free(&bytes);
	return ok;
}
