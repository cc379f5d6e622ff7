#include "source/file.h"

#include "base/file.h"

const char *source_file_location(struct source_file *file)
{
	if (!file->location)
		file->location = path_rules_file_of(file->rules, file->path, file->arena);
	return file->location;
}

struct source_text *source_file_text(struct source_file *file)
{
	struct error error;

	if (!file->was_read) {
		file->was_read = true;
		if (file_read(source_file_location(file), file->bytes, &error))
			file->text = (struct source_text){ .bytes = buffer_span(file->bytes),
							   .arena = file->arena };
		else
			file->failure = arena_copy(file->arena, span_of(error.text)).data;
	}
	return file->failure ? NULL : &file->text;
}
