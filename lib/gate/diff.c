#include "gate/diff.h"

#include "base/buffer.h"
#include "base/path.h"

#define NO_FILE SPAN("/dev/null")

struct parser {
	struct diff *diff;
	struct span rest;
	uint32_t line;
	bool saw_diff;

	/* Of the current file */
	struct span git_names; /* what follows "diff --git " */
	struct span renamed;
	struct span old_name;
	struct span new_name;
	bool is_listed;
};

static struct span next_line(struct parser *parser)
{
	struct span line = span_cut(&parser->rest, '\n');

	parser->line++;
	line.size -= span_ends_with(line, SPAN("\r"));
	return line;
}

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

/* A name is in C's quotes, or else ends at a tab, before the time. */
static struct span read_name(struct span text, struct arena *arena)
{
	if (!span_skip(&text, SPAN("\"")))
		return span_cut(&text, '\t');

	char *const name = arena_alloc(arena, text.size);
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

/* The directories and name at the end of `fresh` that `old` ends in too; or else all of it. That is
 * what is left of either without a/ and b/, or whatever stands for those. */
static struct span common_end(struct span old, struct span fresh)
{
	for (struct span end = fresh; end.size > 0; span_cut(&end, '/'))
		if (span_ends_with(old, end) &&
		    (old.size == end.size || old.data[old.size - end.size - 1] == '/'))
			return end;
	return fresh;
}

static struct span path_of_file(const struct parser *parser)
{
	struct span old = parser->old_name;
	struct span fresh = parser->new_name;

	if (parser->renamed.size > 0)
		return parser->renamed;
	if (!span_equal(old, NO_FILE))
		return common_end(old, fresh);
	if (parser->git_names.size == 0) {
		span_skip(&fresh, SPAN("b/"));
		return fresh;
	}
	/* A new file is named twice in git's own header, and mostly with prefixes of one length. */
	old = read_name(span_first(parser->git_names, parser->git_names.size / 2),
			&parser->diff->arena);
	return common_end(old, fresh);
}

static struct diff_file *current_file(struct parser *parser)
{
	struct diff *const diff = parser->diff;

	if (!parser->is_listed)
		*vector_push(&diff->files) = (struct diff_file){
			.path = path_normalize(&diff->arena, path_of_file(parser)),
			.spelled = path_normalize(&diff->arena, parser->new_name),
		};
	parser->is_listed = true;
	return &diff->files.items[diff->files.count - 1];
}

struct range {
	uint64_t start;
	uint64_t count;
};

static bool take_number(struct span *text, uint64_t *number)
{
	const size_t before = text->size;

	for (*number = 0; text->size > 0 && is_digit(text->data[0]) && *number <= INT32_MAX;
	     *text = span_after(*text, 1))
		*number = *number * 10 + (uint64_t)(text->data[0] - '0');
	return text->size < before && *number <= INT32_MAX;
}

static bool take_range(struct span *text, struct span sign, struct range *range)
{
	range->count = 1;
	return span_skip(text, sign) && take_number(text, &range->start) &&
	       (!span_skip(text, SPAN(",")) || take_number(text, &range->count));
}

/* Gives the cause of a failure, or NULL. */
static const char *read_hunk(struct parser *parser, struct span header)
{
	struct range old;
	struct range fresh;

	if (span_starts_with(header, SPAN("@@@")))
		return "a combined diff of a merge has no single old side; diff against one parent";
	if (!take_range(&header, SPAN("@@ -"), &old) || !take_range(&header, SPAN(" +"), &fresh))
		return "the header of the hunk is malformed";
	if (parser->new_name.size == 0)
		return "the hunk has no --- and +++ lines before it";

	/* diff -N shows a deleted file as an empty one. */
	const bool is_gone = span_equal(parser->new_name, NO_FILE) ||
			     (fresh.start == 0 && fresh.count == 0 && parser->git_names.size == 0);
	struct diff_file *const file = is_gone ? NULL : current_file(parser);

	while (old.count + fresh.count > 0) {
		if (parser->rest.size == 0)
			return "the diff ends early, inside a hunk";

		const struct span line = next_line(parser);
		const int sign = line.size > 0 ? line.data[0] : ' '; /* editors trim blank lines */
		const bool in_old = sign == ' ' || sign == '-';
		const bool in_new = sign == ' ' || sign == '+';

		if ((!in_old && !in_new && sign != '\\') || old.count < in_old ||
		    fresh.count < in_new)
			return "the hunk does not have the lines that its header says";
		if (sign == '+' && file)
			*vector_push(&file->added) =
				(struct line_range){ (uint32_t)fresh.start, (uint32_t)fresh.start };
		old.count -= in_old;
		fresh.count -= in_new;
		fresh.start += in_new;
	}
	return NULL;
}

static void begin_file(struct parser *parser, struct span git_names)
{
	*parser = (struct parser){ parser->diff, parser->rest, parser->line, true,
				   .git_names = git_names };
}

static const char *read_line(struct parser *parser, struct span line)
{
	struct arena *const arena = &parser->diff->arena;

	if (span_skip(&line, SPAN("diff --git "))) {
		begin_file(parser, line);
	} else if (span_skip(&line, SPAN("rename to ")) || span_skip(&line, SPAN("copy to "))) {
		parser->renamed = read_name(line, arena);
	} else if (span_starts_with(parser->rest, SPAN("+++ ")) && span_skip(&line, SPAN("--- "))) {
		if (parser->new_name.size > 0 || parser->git_names.size == 0)
			begin_file(parser, SPAN(""));
		parser->old_name = read_name(line, arena);
		parser->new_name = read_name(span_after(next_line(parser), strlen("+++ ")), arena);
		if (!span_starts_with(parser->rest, SPAN("@@")))
			return "no hunk follows the names of the files";
	} else if (span_starts_with(line, SPAN("@@")) &&
		   (parser->new_name.size > 0 || span_starts_with(line, SPAN("@@ -")))) {
		return read_hunk(parser, line);
	} else if (span_equal(line, SPAN("-- ")) || span_starts_with(line, SPAN("commit "))) {
		parser->new_name.size = 0; /* a commit's message may follow */
	} else if (span_starts_with(line, SPAN("Binary files "))) {
		parser->saw_diff = true;
	} else if (span_starts_with(line, SPAN("Only in "))) {
		return "the diff leaves out a new or deleted file; make it with diff -N";
	}
	return NULL;
}

static int compare_files(const void *left, const void *right)
{
	return span_compare(((const struct diff_file *)left)->path,
			    ((const struct diff_file *)right)->path);
}

static int compare_ranges(const void *left, const void *right)
{
	return compare_numbers(((const struct line_range *)left)->first,
			       ((const struct line_range *)right)->first);
}

/* Turns the single lines, in any order, into a set. */
static void join_lines(line_set *lines)
{
	line_set set = { 0 };

	vector_sort(lines, compare_ranges);
	for (size_t i = 0; i < lines->count; i++) {
		const uint32_t line = lines->items[i].first;
		const bool follows = set.count > 0 && set.items[set.count - 1].last + 1 == line;

		line_set_add(&set, line - follows, line);
	}
	vector_free(lines);
	*lines = set;
}

/* A series of patches may name a file more than once. */
static void unite_files(struct diff *diff)
{
	size_t kept = 0;

	vector_sort(&diff->files, compare_files);
	for (size_t i = 0; i < diff->files.count; i++) {
		struct diff_file *const file = &diff->files.items[i];

		if (kept == 0 || compare_files(&diff->files.items[kept - 1], file) != 0) {
			diff->files.items[kept++] = *file;
			continue;
		}
		for (size_t k = 0; k < file->added.count; k++)
			*vector_push(&diff->files.items[kept - 1].added) = file->added.items[k];
		vector_free(&file->added);
	}
	diff->files.count = kept;
	for (size_t i = 0; i < kept; i++)
		join_lines(&diff->files.items[i].added);
}

bool diff_parse(struct diff *diff, struct span text, const char *name, problem_list *problems)
{
	struct parser parser = { .diff = diff, .rest = text };
	const char *fault = NULL;
	bool has_text = false;

	span_skip(&parser.rest, BYTE_ORDER_MARK);
	while (!fault && parser.rest.size > 0) {
		const struct span line = next_line(&parser);

		has_text |= span_trim(line).size > 0;
		fault = read_line(&parser, line);
	}
	unite_files(diff);
	if (fault)
		problems_add(problems, PROBLEM_DIFF, name, parser.line, "%s", fault);
	else if (has_text && !parser.saw_diff)
		problems_add(problems, PROBLEM_DIFF, name, 0, "not a unified diff");
	return !fault && (parser.saw_diff || !has_text);
}

void diff_free(struct diff *diff)
{
	for (size_t i = 0; i < diff->files.count; i++)
		vector_free(&diff->files.items[i].added);
	vector_free(&diff->files);
	arena_free(&diff->arena);
}
