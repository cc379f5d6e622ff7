#include "gcov/notes.h"

#include <inttypes.h>

#include "base/hash.h"
#include "base/path.h"
#include "gcov/record.h"
#include "profile/trace.h"

enum {
	MOST_BLOCKS = 1 << 27,  /* more than a file of the largest size could describe */
	MOST_TERMS = 64,        /* the bits of a counter */
	WINDOW_SIZE = 96 << 10, /* well within a second-level cache */
	SPARE_BLOCKS = 64,      /* with no arc or line, in formats that do not list those */
};

/* One spelling of a file's name: as it is stored, or in its normal form. */
struct spelling {
	struct span text;
	uint32_t file;
};

struct parser {
	struct file_window *window;
	struct record_file input;

	struct notes *notes;
	struct arena *arena;
	struct error *error;
	struct table spellings;
	struct spelling latest; /* nearly every LINES record repeats it */

	/* The function being read */
	struct notes_function *function;
	size_t function_offset;
	uint32_t block_count; /* 0 while it has none, and while there is no function */
	uint32_t arc_records;
	uint32_t next_source; /* the lowest block that may still list arcs */
};

static struct spelling *enter_spelling(struct parser *parser, struct span text)
{
	void **const place = table_enter(&parser->spellings, parser->arena, hash_bytes(text),
					 table_match_span, &text);

	if (!*place) {
		struct spelling *const spelling = arena_array(parser->arena, struct spelling, 1);

		*spelling = (struct spelling){ arena_copy(parser->arena, text), NO_INDEX };
		*place = spelling;
	}
	return *place;
}

/* Spellings with one normal form are one file, which matters when functions are grouped. */
static const struct spelling *look_up_file(struct parser *parser, struct span raw)
{
	struct spelling *const spelling = enter_spelling(parser, raw);

	if (spelling->file == NO_INDEX) {
		struct spelling *const normal = enter_spelling(
			parser, path_normalize(parser->arena, record_trim_string(raw)));

		if (normal->file == NO_INDEX) {
			normal->file = (uint32_t)parser->notes->files.count;
			*vector_push(&parser->notes->files) = normal->text;
			*vector_push(&parser->notes->spellings) =
				record_trim_string(spelling->text);
		}
		spelling->file = normal->file;
	}
	return spelling;
}

static inline void switch_file(struct parser *parser, struct span raw)
{
	if (parser->latest.file == NO_INDEX || !span_equal(raw, parser->latest.text))
		parser->latest = *look_up_file(parser, raw);
}

/* What the function being read still lacks, or NULL. The test of the block count also keeps
 * a made-up count from sizing anything. */
static const char *missing_part(const struct parser *parser)
{
	const struct notes_function *const function = parser->function;
	const uint64_t described = 2 * (uint64_t)function->arcs.count + function->mentions.count;

	if (function->block_count == 0)
		return "blocks";
	if (parser->input.format.arcs_for_all)
		return parser->arc_records == function->block_count - 1 ? NULL : "arcs";
	return function->block_count <= described + SPARE_BLOCKS ? NULL : "arcs";
}

static bool end_function(const struct parser *parser)
{
	const char *const missing = parser->function ? missing_part(parser) : NULL;

	if (missing)
		return fail_as(parser->error, ERROR_CORRUPT,
			       "byte %zu: function '%.*s', of %" PRIu32 " blocks, lacks its %s",
			       parser->function_offset, FUNCTION_NAME(parser->function),
			       parser->function->block_count, missing);
	return true;
}

static ALWAYS_INLINE bool read_function(struct parser *parser, struct record *record)
{
	struct notes *const notes = parser->notes;
	struct gcov_format *const format = &parser->input.format;
	struct cursor *const body = &record->body;

	if (!end_function(parser))
		return false;

	/* Field by field: to clear it or to copy it whole would take as long as reading it. */
	struct notes_function *const function = vector_push(&notes->functions);

	function->arcs = (struct slice){ (uint32_t)notes->arcs.count, 0 };
	function->mentions = (struct slice){ (uint32_t)notes->mentions.count, 0 };
	function->conditions = (struct slice){ (uint32_t)notes->conditions.count, 0 };
	function->block_count = function->counter_count = 0;
	function->is_coroutine_body = false;
	function->starts_coroutine = false;
	function->ident = cursor_u32(body);
	function->line_checksum = cursor_u32(body);
	function->graph_checksum = cursor_u32(body);
	if (!parser->function)
		format_detect_clang(format, notes->stamp, function->ident,
				    function->graph_checksum);
	function->name =
		arena_copy(parser->arena, record_trim_string(record_raw_string(body, format)));
	function->name_hash = hash_bytes(function->name);
	function->artificial =
		format->function_range && cursor_u32(body) != 0 && format->range_is_real;

	const struct span file = record_raw_string(body, format);

	function->start_line = cursor_u32(body);
	function->start_column = format->function_range ? cursor_u32(body) : 0;
	function->end_line = format->function_range ? cursor_u32(body) : 0;
	if (!format->range_is_real)
		function->end_line = 0;
	if (body->failed)
		return fail_corrupt(record, parser->error, "the function record is too short");
	if (!function->artificial && (function->name.size == 0 || file.size == 0))
		return fail_corrupt(record, parser->error, "a function has no name or no source");
	switch_file(parser, file);
	function->file = parser->latest.file;

	parser->function = function;
	parser->function_offset = record->offset;
	parser->block_count = parser->arc_records = parser->next_source = 0;
	return true;
}

static ALWAYS_INLINE bool read_blocks(struct parser *parser, struct record *record)
{
	struct notes_function *const function = parser->function;

	if (!function || function->block_count != 0)
		return fail_corrupt(record, parser->error, "a block count belongs to no function");
	function->block_count = parser->input.format.block_count_word
					? cursor_u32(&record->body)
					: (uint32_t)(record->body.left / 4);
	if (function->block_count < 2)
		return fail_corrupt(record, parser->error, "function '%.*s' has no entry and exit",
				    FUNCTION_NAME(function));
	if (function->block_count > MOST_BLOCKS)
		return fail_corrupt(record, parser->error,
				    "function '%.*s' claims %" PRIu32 " blocks",
				    FUNCTION_NAME(function), function->block_count);
	parser->block_count = function->block_count;
	return true;
}

static ALWAYS_INLINE bool check_block(const struct parser *parser, const struct record *record,
				      uint32_t block)
{
	if (block >= parser->block_count)
		return fail_corrupt(record, parser->error,
				    "the record names block %" PRIu32 ", which does not exist",
				    block);
	return true;
}

static ALWAYS_INLINE bool read_arcs(struct parser *parser, const struct record *record)
{
	struct notes *const notes = parser->notes;
	struct notes_function *const function = parser->function;
	struct cursor body = record->body;
	const uint32_t from = cursor_u32(&body);

	if (body.failed || body.left % 8 != 0)
		return fail_corrupt(record, parser->error, "the arc record has an odd length");
	if (!check_block(parser, record, from))
		return false;
	if (from < parser->next_source)
		return fail_corrupt(record, parser->error,
				    "the arcs of block %" PRIu32 " are out of order", from);
	parser->next_source = from + 1;
	parser->arc_records++;

	const uint32_t count = (uint32_t)(body.left / 8);
	uint32_t position = function->arcs.count;
	uint32_t counter = function->counter_count;

	vector_reserve(&notes->arcs, count);
	for (struct arc *arc = notes->arcs.items + notes->arcs.count; body.left >= 8; arc++) {
		const uint32_t to = cursor_u32(&body);
		const uint32_t flags =
			cursor_u32(&body) & (ARC_ON_TREE | ARC_FAKE | ARC_FALLTHROUGH);

		if (!check_block(parser, record, to))
			return false;
		*arc = (struct arc){ from, to, flags, position++, counter };
		counter += !(flags & ARC_ON_TREE);
	}
	notes->arcs.count += count;
	function->arcs.count = position;
	function->counter_count = counter;
	return true;
}

static ALWAYS_INLINE bool read_lines(struct parser *parser, const struct record *record)
{
	struct notes *const notes = parser->notes;
	struct cursor body = record->body;
	const uint32_t block = cursor_u32(&body);

	if (!check_block(parser, record, block))
		return false;
	vector_reserve(&notes->mentions, body.left / 4);

	struct mention *const first = notes->mentions.items + notes->mentions.count;
	struct mention *next = first;
	bool run_is_empty = false;

	for (;;) {
		const uint32_t line = cursor_u32(&body);

		if (line != 0) {
			*next = (struct mention){ block, parser->latest.file, line,
						  run_is_empty || next == first };
			next++;
			run_is_empty = false;
			continue;
		}

		const struct span file = record_raw_string(&body, &parser->input.format);

		if (run_is_empty)
			*next++ = (struct mention){ block, parser->latest.file, 0, true };
		if (file.size == 0)
			break;
		switch_file(parser, file);
		run_is_empty = true;
	}
	if (body.failed || body.left > 0)
		return fail_corrupt(record, parser->error,
				    "a list of lines does not end where its record does");
	notes->mentions.count += (size_t)(next - first);
	parser->function->mentions.count += (uint32_t)(next - first);
	return true;
}

static ALWAYS_INLINE bool read_conditions(struct parser *parser, struct record *record)
{
	while (record->body.left > 0) {
		struct condition condition;

		condition.block = cursor_u32(&record->body);
		condition.terms = cursor_u32(&record->body);
		if (!check_block(parser, record, condition.block))
			return false;
		if (condition.terms == 0 || condition.terms > MOST_TERMS)
			return fail_corrupt(record, parser->error,
					    "a condition has %" PRIu32 " terms", condition.terms);
		*vector_push(&parser->notes->conditions) = condition;
		parser->function->conditions.count++;
	}
	return true;
}

static ALWAYS_INLINE bool read_record(struct parser *parser, struct record *record)
{
	switch (record->tag) {
	case TAG_FUNCTION:
		return read_function(parser, record);
	case TAG_BLOCKS:
		return read_blocks(parser, record);
	case TAG_ARCS:
		return read_arcs(parser, record);
	case TAG_LINES:
		return read_lines(parser, record);
	case TAG_CONDITIONS:
		return !parser->input.format.condition_records || read_conditions(parser, record);
	default:
		return true;
	}
}

/* Moves on to a part that begins at `offset`, and has more. Returns false at the end of the file.
 */
static bool slide(struct parser *parser, size_t offset)
{
	struct record_file *const input = &parser->input;
	const size_t kept = input->size - offset;

	trace_begin(STEP_READ);

	const bool moved = file_window_slide(parser->window, kept, larger_of(kept, WINDOW_SIZE));

	trace_end();
	if (moved) {
		const bool swapped = input->rest.swapped;

		input->size = (size_t)parser->window->position;
		input->rest = cursor_over(buffer_span(parser->window->buffer));
		input->rest.swapped = swapped;
	}
	return moved;
}

static bool try_header(struct parser *parser)
{
	const struct span bytes = buffer_span(parser->window->buffer);
	struct record_file *const input = &parser->input;

	if (!record_file_open(input, bytes, MAGIC_NOTES, parser->error))
		return false;
	parser->notes->stamp = input->stamp;
	if (input->format.header_directory)
		parser->notes->directory = arena_copy(
			parser->arena,
			record_trim_string(record_raw_string(&input->rest, &input->format)));
	if (input->format.header_flag)
		cursor_u32(&input->rest);
	return !input->rest.failed || fail_truncated(input, "its header", parser->error);
}

static bool read_header(struct parser *parser)
{
	slide(parser, 0);
	while (!try_header(parser))
		if (parser->error->kind != ERROR_TRUNCATED || !slide(parser, 0))
			return false;
	return true;
}

/* A zero tag is the end of clang's notes. Anywhere else it is a hole in the file. */
static ALWAYS_INLINE bool read_closing_words(struct parser *parser, const struct record *record)
{
	const struct record_file *const input = &parser->input;

	while (input->rest.left <= 4 && slide(parser, record_file_offset(input)))
		continue;
	if (input->rest.left > 4)
		return fail_corrupt(record, parser->error, "zeros stand where a record should");
	if (input->rest.left < 4 && input->format.closed_notes)
		return fail_truncated(input, "its closing words", parser->error);
	return end_function(parser);
}

/* GCC's notes just stop, so a cut between two records shows only in what is missing. */
static bool check_open_end(const struct parser *parser)
{
	const struct notes_function *const last = parser->function;

	if (!last)
		return true;

	const bool has_lines = last->mentions.count > 0 || last->artificial || !last->start_line;

	if (parser->input.format.closed_notes || missing_part(parser) || !has_lines)
		return fail_as(parser->error, ERROR_TRUNCATED,
			       "the file ends early, at byte %zu, in or after function '%.*s'",
			       parser->input.size, FUNCTION_NAME(last));
	return true;
}

/* It is compiled once for each byte order, with all that reads a record. */
static ALWAYS_INLINE bool read_records(struct parser *parser, bool swapped)
{
	while (parser->input.rest.left > 0 || slide(parser, parser->input.size)) {
		struct record record;

		if (parser->input.rest.left == 0)
			continue;
		if (!record_next(&parser->input, swapped, &record, parser->error)) {
			if (slide(parser, record.offset))
				continue;
			return false;
		}
		if (record.tag == TAG_END)
			return read_closing_words(parser, &record);
		if (!read_record(parser, &record))
			return false;
	}
	return check_open_end(parser);
}

static bool index_functions(struct notes *notes, struct arena *arena, struct error *error)
{
	table_reserve(&notes->by_ident, arena, notes->functions.count);
	for (size_t i = 0; i < notes->functions.count; i++) {
		struct notes_function *const function = &notes->functions.items[i];
		void **const place = table_enter(&notes->by_ident, arena,
						 hash_number(function->ident), NULL, NULL);

		if (*place)
			return fail_as(error, ERROR_CORRUPT,
				       "function '%.*s' has the number of an earlier one",
				       FUNCTION_NAME(function));
		*place = function;
	}
	return true;
}

bool notes_read(struct notes *notes, struct file_window *window, struct arena *arena,
		struct error *error)
{
	struct parser parser = {
		.window = window,
		.notes = notes,
		.arena = arena,
		.error = error,
		.latest.file = NO_INDEX,
	};

	notes->directory = SPAN("");
	notes->files.count = notes->functions.count = notes->arcs.count = 0;
	notes->mentions.count = notes->conditions.count = notes->spellings.count = 0;
	notes->by_ident = (struct table){ 0 };
	/* Empty slices still need an array to point into. */
	vector_reserve(&notes->arcs, 1);
	vector_reserve(&notes->mentions, 1);
	vector_reserve(&notes->conditions, 1);

	if (!read_header(&parser) || !(parser.input.rest.swapped ? read_records(&parser, true)
								 : read_records(&parser, false)))
		return false;
	notes->format = parser.input.format;
	return index_functions(notes, arena, error);
}

void notes_reveal_coroutines(struct notes *notes, struct arena *arena)
{
	struct table bodies = { 0 };

	for (size_t i = 0; i < notes->functions.count; i++) {
		struct notes_function *const function = &notes->functions.items[i];

		if (function->artificial && span_ends_with(function->name, SPAN(".actor"))) {
			function->artificial = false;
			function->is_coroutine_body = true;
			*table_enter(&bodies, arena,
				     hash_pair(function->file, function->start_line), NULL, NULL) =
				function;
		}
	}
	for (size_t i = 0; bodies.count > 0 && i < notes->functions.count; i++) {
		struct notes_function *const function = &notes->functions.items[i];
		struct notes_function *const body = table_find(
			&bodies, hash_pair(function->file, function->start_line), NULL, NULL);

		function->starts_coroutine = body && !function->is_coroutine_body &&
					     body->start_column == function->start_column;
		if (function->starts_coroutine) /* the body is noted as ending where it starts */
			body->end_line = function->end_line;
	}
}

const struct notes_function *notes_find(const struct notes *notes, uint32_t ident)
{
	return table_find(&notes->by_ident, hash_number(ident), NULL, NULL);
}

void notes_free(struct notes *notes)
{
	vector_free(&notes->files);
	vector_free(&notes->spellings);
	vector_free(&notes->functions);
	vector_free(&notes->arcs);
	vector_free(&notes->mentions);
	vector_free(&notes->conditions);
}
