#include "diff/reader.h"

#include <errno.h>

#include "base/arena.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/number.h"
#include "base/path.h"

/* The names of files in the headers of a unified diff. */

/* Takes what follows a backslash off *text. */
static char unescape(struct span *text)
{
	static const char letters[] = "abtnvfr"; /* the codes from 7 on */
	const char first = text->data[0];
	const char *const letter = first ? strchr(letters, first) : NULL;
	unsigned code = 0;
	size_t digits = 0;

	for (; digits < 3 && digits < text->size && is_digit(text->data[digits]); digits++)
		code = code * 8 + (unsigned)(text->data[digits] - '0');
	*text = span_after(*text, digits ? digits : 1);
	if (digits)
		return (char)code;
	return (char)(letter ? '\a' + (letter - letters) : first);
}

/* A copy of the name that begins `text`. It is in C's quotes, or else ends at a tab. */
static struct span diff_name_read(struct span text, struct arena *arena)
{
	if (!span_skip(&text, SPAN("\"")))
		return arena_copy(arena, span_cut(&text, '\t'));

	char *const name = arena_alloc(arena, text.size + 1);
	size_t size = 0;

	while (text.size > 0 && text.data[0] != '"') {
		const bool escaped = text.size > 1 && text.data[0] == '\\';

		name[size] = text.data[0];
		text = span_after(text, 1);
		if (escaped)
			name[size] = unescape(&text);
		size++;
	}
	return (struct span){ name, size };
}

/* Copies the two names of one file, which `text` has with `separator` between them.
 *
 * A name can hold the separator too. The prefixes have about the same length, so the separator
 * that is nearest to the middle is the real one. */
static void diff_name_read_pair(struct span text, struct span separator, struct span names[2],
				struct arena *arena)
{
	const size_t middle = (size_t)subtract_saturating(text.size, separator.size) / 2;
	size_t split = 0;

	for (size_t step = 0; step <= middle && split == 0; step++)
		if (span_starts_with(span_after(text, middle - step), separator))
			split = middle - step;
		else if (span_starts_with(span_after(text, middle + step), separator))
			split = middle + step;
	names[0] = diff_name_read(span_first(text, split), arena);
	names[1] = diff_name_read(span_after(text, split ? split + separator.size : 0), arena);
}

/* What is left of the new name without b/, or whatever stands for that: the directories and name
 * that both end in. If there are none, it is all of the new name. */
static struct span diff_name_without_prefix(struct span old, struct span fresh)
{
	const size_t size = path_common_end(old, fresh);

	return size > 0 ? span_after(fresh, fresh.size - size) : fresh;
}

#define NO_FILE SPAN("/dev/null")
#define LONGEST_HEADER (64 * KIB)

#define ENDS_EARLY "the diff ends early"
#define STRAY_BLANK "the line ends in a blank, so the diff was altered"
#define WRONG_HUNK "the hunk does not have the lines that its header says"

enum state {
	OUTSIDE,
	AFTER_COMMAND, /* "diff -u a b" */
	IN_GIT_HEADER,
	AFTER_OLD_NAME, /* unless git's header came first, that line may be part of a message */
	AFTER_NAMES,
	IN_HUNK,
	AFTER_HUNK,
	PAST_HUNK, /* some other line has followed it */
};

struct range {
	uint64_t start;
	uint64_t count;
};

/* What has been read of the current file. The names are with their prefixes. */
struct header {
	struct diff_file file;
	struct patch patch;
	struct span names[2];
	struct span renamed[2];
	bool is_git;
	bool is_new;
	bool is_link;
	bool is_identical;  /* to the file that it was renamed from */
	bool is_undated[2]; /* diff -N dates a missing file at the epoch */
	bool is_whole;      /* it needs no hunk, as for a change of mode */

	struct range old; /* what is left of the hunk */
	struct range fresh;
	struct edit edit;
	size_t sample_size;
	bool has_cut_line; /* in the new text */
	uint32_t shift;    /* how many lines the hunks so far have added; it wraps around */
};

struct diff_reader {
	struct diff *diff;
	struct span directory;
	struct buffer line; /* the start of one that began in earlier bytes */
	uint32_t number;
	enum state state;
	const char *fault;
	bool has_text;
	bool has_patch;
	bool is_log; /* git log lists the newest commit first, unless it is told otherwise */
	struct header header;
};

struct diff_reader *diff_reader_new(struct diff *diff, struct span directory)
{
	struct diff_reader *const reader = memory_new(1, sizeof(*reader));

	*reader = (struct diff_reader){ .diff = diff, .directory = directory };
	return reader;
}

static struct span full_path(const struct diff_reader *reader, struct span path)
{
	struct arena *const arena = &reader->diff->arena;

	return reader->directory.size ? path_resolve(arena, reader->directory, path)
				      : path_normalize(arena, path);
}

static void list_file(struct diff_reader *reader)
{
	const struct header *const header = &reader->header;
	const struct span *const names = header->names;
	struct diff_file file = header->file;
	struct span path = diff_name_without_prefix(names[0], names[1]);

	if (header->renamed[1].size > 0) {
		path = header->renamed[1];
	} else if (span_equal(names[0], NO_FILE)) {
		path = names[1];
		span_skip(&path, SPAN("b/"));
	} else if (span_equal(names[1], NO_FILE)) {
		path = names[0];
		span_skip(&path, SPAN("a/"));
	}
	file.path = full_path(reader, path);
	file.spelled = full_path(reader, span_equal(names[1], NO_FILE) ? names[0] : names[1]);
	file.old_path = header->renamed[0].size ? full_path(reader, header->renamed[0]) : file.path;
	if (header->is_new || header->file.is_copy)
		file.old_path = SPAN("");
	reader->has_patch = true;
	if (!header->is_link)
		diff_add_file(reader->diff, file, header->patch, reader->is_log);
}

/* Ends the current file, if there is one. */
static void end_file(struct diff_reader *reader)
{
	const struct header *const header = &reader->header;

	if (reader->state == IN_GIT_HEADER && !header->is_whole)
		reader->fault = "no hunk follows the header of the file";
	else if (reader->state == IN_GIT_HEADER || reader->state >= AFTER_HUNK)
		list_file(reader);
	reader->header = (struct header){ .patch = diff_begin_patch(reader->diff) };
	reader->state = OUTSIDE;
}

static bool take_number(struct span *text, uint64_t *number)
{
	const size_t before = text->size;

	for (*number = 0; text->size > 0 && is_digit(text->data[0]) && *number <= INT32_MAX;
	     *text = span_after(*text, 1))
		*number = *number * 10 + (uint64_t)(text->data[0] - '0');
	return text->size < before && *number <= INT32_MAX;
}

/* An empty range names the line before it. The result always starts at the line that is next. */
static bool take_range(struct span *text, struct span sign, struct range *range)
{
	range->count = 1;
	if (!span_skip(text, sign) || !take_number(text, &range->start) ||
	    (span_skip(text, SPAN(",")) && !take_number(text, &range->count)))
		return false;
	range->start += range->count == 0;
	return range->start > 0 && range->start + range->count <= INT32_MAX;
}

static void begin_hunk(struct diff_reader *reader, struct span line)
{
	struct header *const header = &reader->header;
	const uint64_t earliest = header->fresh.start;

	if (span_starts_with(line, SPAN("@@@")))
		reader->fault =
			"a combined diff of a merge has no single old side; diff against one parent";
	else if (!take_range(&line, SPAN("@@ -"), &header->old) ||
		 !take_range(&line, SPAN(" +"), &header->fresh) || !span_skip(&line, SPAN(" @@")) ||
		 header->old.count + header->fresh.count == 0)
		reader->fault = "the header of the hunk is malformed";
	else if (reader->state < AFTER_NAMES)
		reader->fault = "the hunk has no --- and +++ lines before it";
	else if (header->fresh.start < earliest)
		reader->fault = "the hunk overlaps the one before it";
	/* git's numbers always add up, but patch(1) accepts a hand-made diff whose numbers do not.
	 */
	else if (header->file.old_id.size > 0 &&
		 (uint32_t)header->old.start + header->shift != header->fresh.start)
		reader->fault = "the line numbers show that a hunk is missing before this one";

	header->is_new |= header->is_undated[0] && header->old.start == 1 && header->old.count == 0;
	header->file.is_deleted |=
		header->is_undated[1] && header->fresh.start == 1 && header->fresh.count == 0;
	reader->state = IN_HUNK;
}

static void end_edit(struct diff_reader *reader)
{
	struct header *const header = &reader->header;
	struct edit *const edit = &header->edit;

	if (edit->old_count == 0 && edit->new_count == 0)
		return;
	edit->new_first = (uint32_t)header->fresh.start - edit->new_count;
	edit->old_first = edit->new_first - header->shift;
	header->shift += edit->new_count - edit->old_count;
	diff_add_edit(reader->diff, *edit);
	*edit = (struct edit){ 0 };
}

static void remember_line(struct header *header, struct span text, bool is_added)
{
	struct patch *const patch = &header->patch;

	if (is_added) {
		patch->added_hash = header->has_cut_line
					    ? 0
					    : hash_combine(patch->added_hash, diff_hash_line(text));
	} else if (text.size > header->sample_size && !header->has_cut_line) {
		header->sample_size = text.size;
		patch->sample_line = (uint32_t)header->fresh.start;
		patch->sample_hash = diff_hash_line(text);
	}
}

static void read_hunk_line(struct diff_reader *reader, struct span line)
{
	struct header *const header = &reader->header;
	/* Editors trim the blank of an empty line. */
	const int sign = line.size > 0 && line.data[0] != '\r' ? line.data[0] : ' ';
	const bool in_old = sign == ' ' || sign == '-';
	const bool in_new = sign == ' ' || sign == '+';

	if ((!in_old && !in_new && sign != '\\') || header->old.count < in_old ||
	    header->fresh.count < in_new) {
		reader->fault = WRONG_HUNK;
		return;
	}
	if (sign == ' ')
		end_edit(reader);
	if (sign == '-') {
		diff_add_removed(reader->diff, span_after(line, 1));
		diff_add_removed(reader->diff, SPAN("\n"));
	}
	if (in_new && line.size > 0)
		remember_line(header, span_after(line, 1), sign == '+');
	header->edit.old_count += sign == '-';
	header->edit.new_count += sign == '+';
	header->old.count -= in_old;
	header->fresh.count -= in_new;
	header->fresh.start += in_new;
	if (header->old.count + header->fresh.count == 0) {
		end_edit(reader);
		reader->state = AFTER_HUNK;
	}
}

static void read_mode(struct header *header, struct span mode)
{
	header->is_link |= span_equal(mode, SPAN("120000"));
	if (span_equal(mode, SPAN("160000")))
		header->file.gap = GAP_SUBMODULE;
}

/* "OLD..NEW MODE". Only a deleted file, and a new one that is empty, can do without a hunk. */
static void read_index(struct header *header, struct span line, struct arena *arena)
{
	struct diff_file *const file = &header->file;

	file->old_id = arena_copy(arena, span_cut(&line, '.'));
	span_skip(&line, SPAN("."));
	file->new_id = arena_copy(arena, span_cut(&line, ' '));
	read_mode(header, line);
	header->is_whole = file->is_deleted ||
			   (header->is_new && (span_starts_with(file->new_id, SPAN("e69de29")) ||
					       span_starts_with(file->new_id, SPAN("473a0f4"))));
}

/* Returns false if the line is no part of git's header. */
static bool read_git_header(struct diff_reader *reader, struct span line)
{
	struct header *const header = &reader->header;
	struct arena *const arena = &reader->diff->arena;

	header->file.is_copy |= span_starts_with(line, SPAN("copy "));
	if (span_skip(&line, SPAN("rename from ")) || span_skip(&line, SPAN("copy from "))) {
		header->renamed[0] = diff_name_read(line, arena);
		return true;
	}
	if (span_skip(&line, SPAN("rename to ")) || span_skip(&line, SPAN("copy to "))) {
		header->renamed[1] = diff_name_read(line, arena);
		header->is_whole = header->is_identical;
		return true;
	}
	if (span_skip(&line, SPAN("index "))) {
		read_index(header, line, arena);
	} else if (span_skip(&line, SPAN("new file mode "))) {
		header->is_new = true;
		read_mode(header, line);
	} else if (span_skip(&line, SPAN("deleted file mode "))) {
		header->file.is_deleted = true;
		read_mode(header, line);
	} else if (span_starts_with(line, SPAN("new mode "))) {
		header->is_whole = true;
	} else if (span_skip(&line, SPAN("similarity index "))) {
		header->is_identical = span_equal(line, SPAN("100%"));
		header->is_whole = false;
	} else if (span_starts_with(line, SPAN("Binary files ")) ||
		   span_equal(line, SPAN("GIT binary patch"))) {
		header->file.gap = GAP_BINARY;
		header->is_whole = true;
	} else if (!span_starts_with(line, SPAN("old mode ")) &&
		   !span_starts_with(line, SPAN("dissimilarity index "))) {
		return false;
	}
	if (span_ends_with(line, SPAN(" ")))
		reader->fault = STRAY_BLANK;
	return true;
}

/* `side` is 0 for the --- line, and 1 for the +++ line. */
static void read_name(struct diff_reader *reader, struct span text, size_t side)
{
	struct header *const header = &reader->header;
	const struct span name = diff_name_read(text, &reader->diff->arena);
	const bool is_missing = span_equal(name, NO_FILE);

	if (side == 0)
		header->is_new |= is_missing;
	else
		header->file.is_deleted |= is_missing;
	header->is_undated[side] =
		span_find(text, SPAN("\t1970-01-01 ")) || span_find(text, SPAN("\t1969-12-31 "));
	if (!is_missing || !header->is_git)
		header->names[side] = name;
	/* git and diff put a tab after a name with a blank in it. */
	if (side == 1 && span_ends_with(text, SPAN(" ")) && !span_find(text, SPAN("\t")))
		reader->fault = STRAY_BLANK;
	reader->state = side == 0 ? AFTER_OLD_NAME : AFTER_NAMES;
}

/* A file that the diff only mentions. */
static void add_gap(struct diff_reader *reader, struct span old, struct span fresh,
		    enum diff_gap gap)
{
	reader->header.names[0] = old;
	reader->header.names[1] = fresh;
	reader->header.file.gap = gap;
	list_file(reader);
	end_file(reader);
}

/* Takes "PATH OLD..NEW:" or "PATH OLD...NEW (REASON)", which git's --submodule=log and
 * --submodule=diff write. The files that the second goes on to show do not close the gap: git names
 * a renamed one without the submodule's path, so its lines would be looked for elsewhere. */
static void read_submodule(struct diff_reader *reader, struct span line)
{
	const char *const dots = span_find(line, SPAN(".."));
	const char *const blank = dots ? memrchr(line.data, ' ', (size_t)(dots - line.data)) : NULL;

	if (!blank || !(span_ends_with(line, SPAN(":")) || span_ends_with(line, SPAN(")"))))
		return;

	const struct span path =
		arena_copy(&reader->diff->arena, span_first(line, (size_t)(blank - line.data)));

	add_gap(reader, path, path, GAP_SUBMODULE);
}

/* Returns false if the line begins neither a file nor a commit. */
static bool begin_something(struct diff_reader *reader, struct span line)
{
	static const char *const leads[] = { "diff -",   "--- ",    "Binary files ", "Submodule ",
					     "Only in ", "commit ", "From ",         "Index: " };
	struct header *const header = &reader->header;
	bool begins = span_equal(line, SPAN("-- ")); /* the signature of a mail */

	for (size_t i = 0; i < COUNT_OF(leads); i++)
		begins |= span_starts_with(line, span_of(leads[i]));
	if (!begins)
		return false;
	end_file(reader);
	reader->is_log |= span_starts_with(line, SPAN("commit "));
	if (span_skip(&line, SPAN("diff --git "))) {
		diff_name_read_pair(line, SPAN(" "), header->names, &reader->diff->arena);
		header->is_git = true;
		reader->state = IN_GIT_HEADER;
	} else if (span_starts_with(line, SPAN("diff -"))) {
		reader->state = AFTER_COMMAND;
	} else if (span_skip(&line, SPAN("--- "))) {
		read_name(reader, line, 0);
	} else if (span_ends_with(line, SPAN(" differ")) &&
		   span_skip(&line, SPAN("Binary files "))) {
		struct span names[2];

		diff_name_read_pair(
			span_first(line, subtract_saturating(line.size, strlen(" differ"))),
			SPAN(" and "), names, &reader->diff->arena);
		add_gap(reader, names[0], names[1], GAP_BINARY);
	} else if (span_skip(&line, SPAN("Submodule "))) {
		read_submodule(reader, line);
	} else if (span_starts_with(line, SPAN("Only in "))) {
		reader->fault = "the diff leaves out a new or deleted file; make it with diff -N";
	}
	return true;
}

/* Any line outside a hunk, without its ending. */
static void read_other_line(struct diff_reader *reader, struct span line)
{
	const enum state state = reader->state;
	const int sign = line.size > 0 ? line.data[0] : 0;

	if (state == AFTER_OLD_NAME && span_skip(&line, SPAN("+++ "))) {
		read_name(reader, line, 1);
	} else if (state == AFTER_OLD_NAME && reader->header.is_git) {
		reader->fault = "no +++ line follows the --- line";
	} else if (span_starts_with(line, state >= AFTER_NAMES ? SPAN("@@") : SPAN("@@ -"))) {
		begin_hunk(reader, line);
	} else if (state == AFTER_NAMES) {
		reader->fault = "no hunk follows the names of the files";
	} else if (state == IN_GIT_HEADER && span_skip(&line, SPAN("--- "))) {
		read_name(reader, line, 0);
	} else if ((state == IN_GIT_HEADER && read_git_header(reader, line)) ||
		   begin_something(reader, line) || (state == AFTER_HUNK && sign == '\\')) {
		return;
	} else if (state < AFTER_HUNK) {
		end_file(reader);
	} else if (sign == '+' || (state == AFTER_HUNK &&
				   (sign == '-' || (sign == ' ' && span_trim(line).size > 0)))) {
		reader->fault = WRONG_HUNK;
	} else {
		reader->state = PAST_HUNK;
	}
}

static void read_line(struct diff_reader *reader, struct span line)
{
	if (reader->number++ == 0)
		span_skip(&line, BYTE_ORDER_MARK);
	if (reader->state == IN_HUNK) {
		read_hunk_line(reader, line);
		return;
	}
	while (span_ends_with(line, SPAN("\r")))
		line.size--;
	reader->has_text |= span_trim(line).size > 0;

	const bool quotes_source = span_starts_with(line, SPAN("@@")); /* after the numbers */

	if (!quotes_source && span_find(line, SPAN("\0")))
		reader->fault =
			"not a unified diff: it has a NUL byte, as UTF-16 text does; save it as UTF-8";
	else if (!quotes_source &&
		 (span_find(line, SPAN("\r@@ -")) || span_find(line, SPAN("\rindex "))))
		reader->fault = "the lines of the diff end in CR, so it was altered";
	else
		read_other_line(reader, line);
}

/* Of a very long line in a hunk, only the sign is kept in memory. */
static void shorten_line(struct diff_reader *reader)
{
	if (reader->state != IN_HUNK) {
		read_line(reader, buffer_span(&reader->line));
		if (!reader->fault)
			reader->fault = "not a unified diff: the line is too long for a header";
	} else if (reader->line.data[0] == '-') {
		diff_add_removed(reader->diff, span_after(buffer_span(&reader->line), 1));
	} else {
		reader->header.has_cut_line = true;
	}
	reader->line.size = 1;
}

bool diff_reader_add(struct diff_reader *reader, struct span bytes)
{
	while (bytes.size > 0 && !reader->fault) {
		const size_t size = bytes.size;
		struct span line = span_cut(&bytes, '\n');
		const bool is_whole = line.size < size;

		if (reader->line.size > 0 || !is_whole) {
			buffer_add(&reader->line, line);
			line = buffer_span(&reader->line);
		}
		if (is_whole) {
			read_line(reader, line);
			reader->line.size = 0;
		} else if (line.size > LONGEST_HEADER) {
			shorten_line(reader);
		}
	}
	return !reader->fault;
}

/* A shell's $(...) drops the last newline, so only a piece of a header shows a cut. */
static void read_end(struct diff_reader *reader)
{
	const struct span last = buffer_span(&reader->line);

	if (last.size > 0 && reader->state != IN_HUNK &&
	    (span_starts_with(SPAN("diff -"), last) || span_starts_with(SPAN("--- "), last) ||
	     span_equal(last, SPAN("@")))) {
		reader->number++;
		reader->fault = ENDS_EARLY ", inside a header";
	} else if (last.size > 0) {
		read_line(reader, last);
	}
	if (reader->fault)
		return;
	if (reader->state == IN_HUNK)
		reader->fault = ENDS_EARLY ", inside a hunk";
	else if (reader->state == AFTER_NAMES)
		reader->fault = "no hunk follows the names of the files";
	else if (reader->state == AFTER_COMMAND || reader->state == AFTER_OLD_NAME)
		reader->fault = ENDS_EARLY ", inside a header";
	else
		end_file(reader);
}

bool diff_reader_finish(struct diff_reader *reader, const char *name, problem_list *problems)
{
	const size_t earlier_problems = problems->count;

	if (!reader->fault)
		read_end(reader);
	if (reader->fault)
		problems_add(problems, PROBLEM_DIFF, name, reader->number, "%s", reader->fault);
	else if (reader->has_text && !reader->has_patch)
		problems_add(problems, PROBLEM_DIFF, name, 0, "not a unified diff");
	buffer_free(&reader->line);
	memory_free(reader);
	return problems->count == earlier_problems;
}

bool diff_read(struct diff *diff, struct span directory, int fd, const char *name,
	       problem_list *problems)
{
	struct diff_reader *const reader = diff_reader_new(diff, directory);
	struct buffer bytes = { 0 };

	do {
		bytes.size = 0;
		if (!file_read_some(fd, &bytes, LONGEST_HEADER)) {
			reader->fault = strerror(errno);
			reader->number = 0;
		}
	} while (bytes.size > 0 && diff_reader_add(reader, buffer_span(&bytes)));
	buffer_free(&bytes);
	return diff_reader_finish(reader, name, problems);
}
