#include "path/source_file.h"

#include "base/file.h"
#include "base/read_fault.h"

const char *source_file_location(struct source_file *file)
{
	if (!file->location)
		file->location = path_rules_file_of(file->rules, file->path, file->arena);
	return file->location;
}

/* A source may well be missing or private, and the caller decides what that means. A read fault is
 * always an error: the markers of a file that is there would go unseen. */
static void read_text(struct source_file *file)
{
	const char *const path = source_file_location(file);
	struct file_window window;
	struct error error;
	const bool is_open =
		file_window_open(&window, path, (struct file_state){ 0 }, file->bytes, &error);

	file->was_read = true;
	while (is_open && file_window_slide(&window, file->bytes->size, SIZE_MAX))
		continue;
	if (is_open && file_window_close(&window, &error))
		file->text = (struct source_text){ .bytes = buffer_span(file->bytes),
						   .arena = file->arena };
	else
		file->failure = arena_copy(file->arena, span_of(error.text)).data;
	if (window.has_fault)
		read_fault_add(path, window.failure);
}

struct source_text *source_file_text(struct source_file *file)
{
	if (!file->was_read)
		read_text(file);
	return file->failure ? NULL : &file->text;
}
