#include "tracefile/reader.h"

#include <inttypes.h>

#include "base/cursor.h"
#include "base/trace.h"
#include "tracefile/survey.h"

/* Bytes of memory for a byte of a section, from staging it to writing it out again. */
enum { SECTION_EXPANSION = 16 };

enum state {
	BETWEEN_SECTIONS,
	IN_SECTION,
	SKIPPING, /* after an error, to the end of the section */
	GIVEN_UP, /* it is no tracefile at all, or the run is ending */
};

/* One unit on its way through the reader. */
struct job {
	struct tracefile_reader *reader;
	const struct tracefile_unit *unit;
	struct fold *fold;
	struct tracefile_facts *facts;
	problem_list *problems;
	struct window window;
	struct error error;

	enum state state;
	bool saw_record;
	bool saw_section;
	bool saw_error;
	bool in_last_line; /* of the file, and it has no newline */
	struct span test;
	struct span source;
	struct span source_test;
	struct record_parser parser; /* its place counts from the start of the part */

	/* Worked out when first needed */
	bool knows_lines_before;
	uint64_t lines_before;
	bool knows_letters;
	enum letters letters;
};

void tracefile_unit_encode(const struct tracefile_unit *unit, struct buffer *encoded)
{
	buffer_add_string(encoded, unit->part.place.path);
	buffer_add_object(encoded, *unit);
	buffer_add(encoded, unit->test);
}

struct tracefile_unit tracefile_unit_decode(struct span encoded)
{
	struct cursor cursor = cursor_over(encoded);
	const char *const path = cursor_string(&cursor);
	struct tracefile_unit unit;

	cursor_copy_object(&cursor, unit);
	unit.part.place.path = path;
	unit.test = cursor_take(&cursor, cursor.left);
	return unit;
}

static void report(struct job *job, enum problem_kind kind, uint64_t place, const char *text)
{
	const struct input_place *const input = &job->unit->part.place;

	if (place && !job->knows_lines_before) {
		job->lines_before = survey_lines_before(input, job->window.real_start);
		job->knows_lines_before = true;
	}
	job->saw_error |= problem_loses_data(kind);
	problems_add(job->problems, kind, input->path,
		     place ? (uint32_t)smaller_of(job->lines_before + place, UINT32_MAX) : 0, "%s",
		     text);
}

static void report_error(struct job *job, uint64_t place)
{
	report(job, job->error.kind, place, job->error.text);
}

/* Reports job->error against the current line, unless the end of the file is the real cause. */
static void reject_record(struct job *job)
{
	if (job->in_last_line && job->state == IN_SECTION)
		return;
	if (job->in_last_line && job->saw_record)
		error_set(&job->error, PROBLEM_TRACEFILE_CUT,
			  "the file ends early, inside a record");
	report_error(job, job->parser.place);
	job->state = SKIPPING;
}

/* Gives false if the name had to be changed. */
static bool set_test(struct job *job, struct span value)
{
	struct tracefile_reader *const reader = job->reader;
	struct span rest = value = span_trim(value);
	const struct span name = span_trim(span_cut(&rest, ','));

	if (reader->options.forget_tests)
		return true;
	if (!span_equal(rest, SPAN("diff")))
		value = name;
	arena_reset(&reader->test_arena);
	job->test = clean_test_name(value, &reader->test_arena);
	return span_equal(job->test, value);
}

static void read_test(struct job *job, struct span value)
{
	if (job->in_last_line && job->state == BETWEEN_SECTIONS)
		report(job, PROBLEM_TRACEFILE_CUT, job->parser.place,
		       "the file ends early, inside a TN record");
	else if (!set_test(job, value))
		problems_add(job->problems, PROBLEM_NAME, "", 0,
			     "the test name '%.*s' is written as '%s'", SPAN_ARGS(span_trim(value)),
			     job->test.data);
}

static void report_unclosed(struct job *job, const char *what)
{
	error_set(&job->error, PROBLEM_TRACEFILE_CUT,
		  "%s inside the section for %.*s, which has no end_of_record", what,
		  SPAN_ARGS(job->source));
	report_error(job, job->parser.place);
}

static void open_section(struct job *job, struct span name)
{
	struct tracefile_reader *const reader = job->reader;
	struct section *const section = &reader->section;

	if (job->state == IN_SECTION)
		report_unclosed(job, "the data is cut off: another section begins");
	section_clear(section);
	section->restarts_begin_blocks = reader->options.restarts_begin_blocks;
	job->state = IN_SECTION;
	job->saw_section = true;
	job->source = arena_copy(&section->arena, span_trim(name));
	job->source_test = arena_copy(&section->arena, job->test);
	job->parser = (struct record_parser){ .section = section,
					      .input = job->unit->input,
					      .kinds = reader->options.kinds,
					      .place = job->parser.place };
	if (job->source.size == 0 || strlen(job->source.data) < job->source.size) {
		error_set(&job->error, PROBLEM_TRACEFILE_FORMAT, "the SF record has no valid path");
		reject_record(job);
	}
}

/* A section with no letter may have none to show. The rest of its file tells which. */
static enum letters letters_of_section(struct job *job)
{
	const struct record_parser *const parser = &job->parser;

	if (parser->has_letter_f || parser->section->records[BLOCK_BRANCHES].count == 0)
		return LETTERS_ALL;
	if (!job->knows_letters)
		job->letters = survey_letters(&job->unit->part.place);
	job->knows_letters = true;
	if (job->letters == LETTERS_ALL && !parser->has_old_functions)
		return LETTERS_ALL;
	return parser->has_letter_e || job->letters == LETTERS_EXCEPTION ? LETTERS_EXCEPTION
									 : LETTERS_NONE;
}

static void note_style(const struct job *job)
{
	const struct record_parser *const parser = &job->parser;
	struct tracefile_style *const style = &job->facts->style;

	style->dialect = richer_dialect(style->dialect, parser->dialect);
	if (parser->has_letter_e)
		style->dialect = richer_dialect(style->dialect, DIALECT_2_0);
	if (parser->has_letter_f)
		style->dialect = DIALECT_FULL;
	style->functions |= parser->section->functions.count > 0;
}

static void fold_section(struct job *job)
{
	const struct tracefile_options *const options = &job->reader->options;
	struct section *const section = &job->reader->section;
	const uint64_t negatives = job->parser.negatives;
	uint64_t place = job->parser.place;

	if (!section_close(section, &place, &job->error)) {
		report_error(job, place);
		return;
	}
	note_style(job);

	const struct source_key key = { options->rename(options->rename_context, job->source,
							job->problems),
					job->source_test, job->unit->side };

	if (key.path.size == 0)
		return;
	if (negatives > 0) {
		error_set(&job->error, PROBLEM_NEGATIVE_COUNT,
			  "%" PRIu64 " negative count%s for %.*s", negatives, plural(negatives),
			  SPAN_ARGS(job->source));
		report_error(job, job->parser.first_negative);
	}

	const enum letters letters = letters_of_section(job);

	trace_add(FIGURE_FUNCTIONS, section->functions.count);
	trace_add(FIGURE_LINES, section->lines.count);
	trace_begin(STEP_FOLD);
	section_fold(section, letters, fold_enter(job->fold, &key));
	trace_end();
}

static void read_comment(struct job *job, struct span comment)
{

	struct tracefile_style style;
	struct shard shard;

	if (!span_skip(&comment, FRAGMENT_COMMENT))
		return;

	const char *const fault = fragment_parse(comment, &shard, &style);

	if (fault) {
		report(job, PROBLEM_TRACEFILE_FORMAT, job->parser.place, fault);
		return;
	}
	*vector_push(&job->facts->shards) = shard;
	style_enrich(&job->facts->fragment_style, &style);
}

static void read_stray_data(struct job *job, struct span tag, struct span value)
{
	struct record_parser trial = { .section = &job->reader->section };

	if (records_parse(&trial, tag, value, &job->error)) {
		error_set(&job->error, PROBLEM_TRACEFILE_FORMAT, "the %.*s record comes %s",
			  SPAN_ARGS(tag),
			  job->saw_section || job->unit->part.start > 0
				  ? "after end_of_record, with no SF record before it"
				  : "before any SF record; the start of the file may be missing");
	} else if (!job->saw_record) {
		report(job, PROBLEM_TRACEFILE_FORMAT, job->parser.place,
		       "not a tracefile: it does not begin with a TN or an SF record");
		job->state = GIVEN_UP;
		return;
	}
	reject_record(job);
}

static void read_data(struct job *job, struct span tag, struct span value)
{
	if (job->state == SKIPPING || !record_holds_data(tag, value))
		return;
	if (job->state == BETWEEN_SECTIONS)
		read_stray_data(job, tag, value);
	else if (!records_parse(&job->parser, tag, value, &job->error))
		reject_record(job);
}

static void read_line(struct job *job, struct span line)
{
	struct span tag;

	while (span_equal(tag = survey_split(&line), END_OF_RECORD)) {
		if (job->state == IN_SECTION)
			fold_section(job);
		job->state = fold_pause(job->fold) ? BETWEEN_SECTIONS : GIVEN_UP;
		if (job->state == GIVEN_UP)
			return;
	}
	if (span_equal(tag, SPAN("#"))) {
		read_comment(job, line);
		return;
	}
	if (span_equal(tag, SPAN("TN")))
		read_test(job, line);
	else if (span_equal(tag, SPAN("SF")) || span_equal(tag, SPAN("KF")))
		open_section(job, line);
	else if (tag.size + line.size > 0)
		read_data(job, tag, line);
	else
		return;
	job->saw_record = true;
}

static void read_window(struct job *job, struct span lines)
{
	while (job->state != GIVEN_UP) {
		if (job->state == IN_SECTION)
			records_parse_plain(&job->parser, &lines);
		if (lines.size == 0)
			return;

		const size_t before = lines.size;
		const struct span line = span_cut(&lines, '\n');

		job->in_last_line = line.size == before;
		read_line(job, line);
		job->parser.place += !job->in_last_line;
	}
}

static void read_part(struct job *job)
{
	const struct input_part *const part = &job->unit->part;
	const bool is_whole = part->start == 0 && part->end == UINT64_MAX;
	bool ok = window_open(&job->window, part, &job->reader->text, &job->error);
	struct span lines;

	if (!ok ||
	    (is_whole && job->reader->options.verify_first && !decoder_finds_plain(&part->place) &&
	     !survey_decodes(&part->place, &job->error))) {
		report_error(job, 0);
		return;
	}
	while (job->state != GIVEN_UP && (ok = window_next(&job->window, &lines, &job->error)) &&
	       lines.size > 0)
		read_window(job, lines);
	if (!ok) {
		report_error(job, job->error.kind == PROBLEM_CHANGED ? 0 : job->parser.place);
	} else if (job->state == IN_SECTION) {
		job->parser.place -= !job->in_last_line;
		report_unclosed(job, "the file ends early,");
	} else if (is_whole && !job->saw_section && !job->saw_error && !job->facts->shards.count) {
		report(job, PROBLEM_TRACEFILE_EMPTY, 0,
		       "the file is empty of data: it has no SF record");
	}
}

void tracefile_fold(struct tracefile_reader *reader, const struct tracefile_unit *unit,
		    struct fold *fold, struct tracefile_facts *facts, problem_list *problems)
{
	struct job job = {
		.reader = reader,
		.unit = unit,
		.fold = fold,
		.facts = facts,
		.problems = problems,
		.saw_record = unit->part.start > 0,
		.parser.place = 1,
	};

	set_test(&job, unit->test);
	trace_begin(STEP_PARSE);
	read_part(&job);
	trace_end();
	window_close(&job.window);
}

uint64_t tracefile_need(const struct tracefile_unit *unit)
{
	return SECTION_EXPANSION * survey_largest_section(&unit->part);
}

void tracefile_reader_free(struct tracefile_reader *reader)
{
	buffer_free(&reader->text);
	section_free(&reader->section);
	arena_free(&reader->test_arena);
}
