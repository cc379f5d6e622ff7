/* The text of a file, a little at a time. gzip and UTF-16 are told by content and undone. */
#ifndef COVFOLD_TRACEFILE_DECODER_H
#define COVFOLD_TRACEFILE_DECODER_H

#include "base/file.h"

/* Where a tracefile's bytes are. */
struct input_place {
	const char *path;        /* or only a name for messages, if `fd` is not -1 */
	int64_t fd;              /* of a file that holds a copy of what came through a pipe */
	uint64_t offset;         /* of the copy in that file */
	uint64_t size;           /* of the copy; UINT64_MAX for all of the file at `path` */
	struct file_state found; /* of the file at `path`; reading fails once that has changed */
};

/* Whether a file that begins so is plain text, and can therefore be read from any offset. */
bool decoder_is_plain(struct span first_bytes);

/* The same for the file itself. False if it cannot be read. */
bool decoder_finds_plain(const struct input_place *place);

/* `start` must be 0 unless the file is plain. NULL on failure. Errors do not name the file. */
struct decoder *decoder_open(const struct input_place *place, uint64_t start, struct error *error);

/* Appends some text, or sets *ended. */
bool decoder_read(struct decoder *decoder, struct buffer *text, bool *ended, struct error *error);

/* Whether the text so far is the bytes of the file. */
bool decoder_is_verbatim(const struct decoder *decoder);

void decoder_close(struct decoder *decoder);

/* Plain inputs that are kept open, to be read here and there. Zero it to begin. */
struct open_inputs {
	struct open_input {
		uint32_t number; /* from 1; 0 unless it is open */
		int fd;
	} slots[64];
};

/* Replaces `text` with some bytes of the input that has this number. They are followed by
 * TEXT_PADDING zeros. */
bool open_inputs_read(struct open_inputs *inputs, uint32_t number, const struct input_place *place,
		      uint64_t offset, uint64_t size, struct buffer *text, struct error *error);

enum { TEXT_PADDING = 80 };

void open_inputs_close(struct open_inputs *inputs);

#endif
