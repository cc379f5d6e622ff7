#include "tracefile/reader.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/cursor.h"
#include "model/test_name.h"
#include "profile/trace.h"
#include "tracefile/fields.h"
#include "tracefile/plain_records.h"
#include "tracefile/survey.h"

/* Bytes of memory for a byte of a section, from staging it to writing it out again. */
enum { SECTION_EXPANSION = 16 };

/* A smaller section is parsed sooner than it is read again. */
enum { SMALLEST_POSTPONED = 1024 };

enum state {
	BETWEEN_SECTIONS,
	IN_SECTION,
	SKIMMING, /* in a section, of which nothing has been parsed */
	SKIPPING, /* to the end of a section that is bad or postponed */
	GIVEN_UP, /* it is no tracefile at all, or the run is ending */
};

/* One unit on its way through the reader. */
struct part_reading {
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
	bool knows_style; /* from a section that was parsed */
	bool saw_error;
	bool in_last_line; /* of the file, and it has no newline */
	struct span test;
	struct span source;
	struct span source_test;
	struct span source_stamp;
	char next_stamp[LONGEST_STAMP + 1];
	uint32_t source_origin;
	uint32_t next_origin;
	struct record_parser parser; /* its place counts from the start of the part */

	/* While skimming */
	struct reference skimmed;
	struct span path; /* of the source; empty if that is dropped */

	/* Worked out when first needed */
	bool knows_letters;
	bool survey_failed; /* a read fault hid the letters, so no more sections are folded */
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

static uint64_t lines_before(const struct part_reading *reading)
{
	struct tracefile_reader *const reader = reading->reader;
	const uint64_t key[] = { reading->unit->input, reading->window.real_start };
	struct part_lines {
		struct span key;
		uint64_t count; /* plus 1 */
	} *const known = table_intern(&reader->part_lines, &reader->arena, SPAN_OF_OBJECT(key),
				      struct part_lines);

	if (known->count == 0)
		known->count = survey_lines_before(&reading->unit->part.place, key[1]) + 1;
	return known->count - 1;
}

static void report(struct part_reading *reading, enum problem_kind kind, uint64_t place,
		   const char *text)
{
	const struct input_place *const input = &reading->unit->part.place;

	reading->saw_error |= problem_loses_data(kind);
	problems_add(reading->problems, kind, input->path,
		     place ? (uint32_t)smaller_of(lines_before(reading) + place, UINT32_MAX) : 0,
		     "%s", text);
}

static void report_error(struct part_reading *reading, uint64_t place)
{
	enum problem_kind kind = problem_of_error(reading->error.kind);

	if (kind == PROBLEM_TRUNCATED)
		kind = PROBLEM_TRACEFILE_CUT;
	else if (kind == PROBLEM_CORRUPT)
		kind = PROBLEM_TRACEFILE_FORMAT;
	report(reading, kind, place, reading->error.text);
}

/* Reports reading->error against the current line, unless the end of the file is the real cause. */
static void reject_record(struct part_reading *reading)
{
	if (reading->in_last_line && reading->state == IN_SECTION)
		return;
	if (reading->in_last_line && reading->saw_record)
		error_set(&reading->error, ERROR_TRUNCATED, "the file ends early, inside a record");
	report_error(reading, reading->parser.place);
	reading->state = SKIPPING;
}

/* Returns false if the name deserves a warning. */
static bool set_test(struct part_reading *reading, struct span value)
{
	struct tracefile_reader *const reader = reading->reader;
	struct span rest = value = span_trim(value);
	const struct span name = span_trim(span_cut(&rest, ','));

	if (reader->options.forget_tests)
		return true;
	if (!span_equal(rest, SPAN("diff")))
		value = name;
	arena_reset(&reader->test_arena);
	reading->test = arena_copy(&reader->test_arena, value);
	return !reader->options.warns_of_names || test_name_is_clean(value);
}

static void read_stamp(struct part_reading *reading, struct span stamp)
{
	struct tracefile_facts *const facts = reading->facts;

	if (!stamp_is_valid(stamp)) {
		report(reading, PROBLEM_TRACEFILE_RECORD, reading->parser.place,
		       "the digest of the next source is damaged");
		return;
	}
	snprintf(reading->next_stamp, sizeof(reading->next_stamp), "%.*s", SPAN_ARGS(stamp));
	if (reading->unit->side != reading->reader->options.dated_side)
		return;

	const uint64_t digest = stamp_number(stamp);
	const struct span commit = stamp_commit(stamp);

	buffer_add_object(&facts->digests, digest);
	if (commit.size > 0 &&
	    (!*facts->commit || span_compare(commit, span_of(facts->commit)) < 0))
		snprintf(facts->commit, sizeof(facts->commit), "%.*s", SPAN_ARGS(commit));
}

static void read_roster(struct part_reading *reading, struct span value)
{
	struct tracefile_facts *const facts = reading->facts;

	if (reading->unit->side != SIDE_MAIN || reading->reader->options.forget_tests)
		return;
	if (span_equal(value, OPTIMISED_MARK))
		reading->next_origin = ORIGIN_OPTIMISED;
	else if (span_skip(&value, TEST_LEAD))
		buffer_printf(&facts->tests, "%.*s%c", SPAN_ARGS(value), '\0');
	else if (span_skip(&value, SUITE_LEAD) && is_commit_id(value))
		snprintf(facts->suite, sizeof(facts->suite), "%.*s", SPAN_ARGS(value));
}

static void read_test(struct part_reading *reading, struct span value)
{
	if (reading->in_last_line && reading->state == BETWEEN_SECTIONS)
		report(reading, PROBLEM_TRACEFILE_CUT, reading->parser.place,
		       "the file ends early, inside a TN record");
	else if (span_skip(&value, STAMP_LEAD))
		read_stamp(reading, span_trim(value));
	else if (span_starts_with(value, SPAN(",covfold-")))
		read_roster(reading, span_trim(value));
	else if (!set_test(reading, value))
		problems_add(reading->problems, PROBLEM_NAME, "", 0,
			     "the test name '%.*s' is written as '%s'", SPAN_ARGS(span_trim(value)),
			     test_name_clean(reading->test, &reading->reader->test_arena).data);
}

static void report_unclosed(struct part_reading *reading, const char *what)
{
	error_set(&reading->error, ERROR_TRUNCATED,
		  "%s inside the section for %.*s, which has no end_of_record", what,
		  SPAN_ARGS(reading->source));
	report_error(reading, reading->parser.place);
}

static void begin_section(struct part_reading *reading, struct arena *arena)
{
	struct tracefile_reader *const reader = reading->reader;

	section_clear(&reader->section, arena);
	reader->section.restarts_begin_blocks = reader->options.restarts_begin_blocks;
	reading->state = IN_SECTION;
	reading->parser = (struct record_parser){ .section = &reader->section,
						  .input = reading->unit->input,
						  .kinds = reader->options.kinds,
						  .place = reading->parser.place };
}

static void open_section(struct part_reading *reading, struct span name)
{
	struct arena *const arena = &reading->reader->section_arena;

	if (reading->state == IN_SECTION)
		report_unclosed(reading, "the data is cut off: another section begins");
	arena_reset(arena);
	begin_section(reading, arena);
	reading->saw_section = true;
	reading->source = arena_copy(arena, span_trim(name));
	reading->source_test = arena_copy(arena, reading->test);
	reading->source_stamp = arena_copy(arena, span_of(reading->next_stamp));
	reading->next_stamp[0] = '\0';
	reading->source_origin = reading->next_origin;
	reading->next_origin = 0;
	if (reading->source.size == 0 || strlen(reading->source.data) < reading->source.size) {
		error_set(&reading->error, ERROR_CORRUPT, "the SF record has no valid path");
		reject_record(reading);
	}
}

static void survey_input(struct part_reading *reading)
{
	if (!reading->knows_letters)
		reading->survey_failed =
			!survey_letters(&reading->unit->part.place, &reading->letters);
	reading->knows_letters = true;
}

/* A section with no letter may have none to show. The rest of its file tells which. */
static enum letters letters_of_section(struct part_reading *reading)
{
	const struct record_parser *const parser = &reading->parser;

	if (parser->has_letter_f || parser->section->records[BLOCK_BRANCHES].count == 0)
		return LETTERS_ALL;
	survey_input(reading);
	if (reading->letters == LETTERS_ALL && !parser->has_old_functions)
		return LETTERS_ALL;
	return parser->has_letter_e || reading->letters == LETTERS_EXCEPTION ? LETTERS_EXCEPTION
									     : LETTERS_NONE;
}

static void note_style(const struct part_reading *reading)
{
	const struct record_parser *const parser = &reading->parser;
	struct tracefile_style *const style = &reading->facts->style;

	style->dialect = richer_dialect(style->dialect, parser->dialect);
	if (parser->has_letter_e)
		style->dialect = richer_dialect(style->dialect, DIALECT_2_0);
	if (parser->has_letter_f)
		style->dialect = DIALECT_FULL;
	style->functions |= parser->section->functions.count > 0;
}

/* One problem for each section, so that a writer which gets every record wrong causes no flood. */
static void report_dropped(struct part_reading *reading, enum problem_kind kind,
			   const struct dropped_records *dropped)
{
	struct buffer text = { 0 };

	if (dropped->count == 0)
		return;
	buffer_add(&text, span_of(dropped->cause.text));
	if (dropped->count > 1)
		buffer_printf(&text, " (and %" PRIu64 " more in this section)", dropped->count - 1);
	report(reading, kind, dropped->place ? dropped->place : reading->parser.place,
	       buffer_string(&text));
	buffer_free(&text);
}

/* Returns false if the section is to be left out. */
static bool close_section(struct part_reading *reading, bool is_wanted)
{
	struct section *const section = &reading->reader->section;
	const uint64_t negatives = reading->parser.negatives;

	section_close(section);
	report_dropped(reading, PROBLEM_TRACEFILE_RECORD, &section->malformed);
	report_dropped(reading, PROBLEM_UNKNOWN_FUNCTION, &section->unknown_functions);
	note_style(reading);
	reading->knows_style = true;
	if (!is_wanted)
		return false;
	if (negatives > 0) {
		char text[sizeof(reading->error.text)];

		snprintf(text, sizeof(text), "%" PRIu64 " negative count%s for %.*s", negatives,
			 plural(negatives), SPAN_ARGS(reading->source));
		report(reading, PROBLEM_NEGATIVE_COUNT, reading->parser.first_negative, text);
	}
	section_set_letters(section, letters_of_section(reading));
	return !reading->survey_failed;
}

static struct span path_of_section(const struct part_reading *reading)
{
	const struct tracefile_options *const options = &reading->reader->options;

	return options->rename(options->rename_context, reading->source, reading->problems);
}

static struct coverage *enter_source(const struct part_reading *reading, struct span path)
{
	const struct tracefile_options *const options = &reading->reader->options;
	const struct claim stamp = { reading->source_stamp, reading->unit->input };
	struct coverage *const coverage = fold_enter(
		reading->fold,
		&(struct source_key){ path, options->forget_tests ? SPAN("") : reading->source_test,
				      reading->unit->side, .origin = reading->source_origin,
				      .input = options->keeps_inputs_apart ? reading->unit->input
									   : 0 });

	coverage_add_stamp(coverage, &(struct claims){ stamp, stamp });
	return coverage;
}

static void fold_section(struct part_reading *reading)
{
	const struct section *const section = &reading->reader->section;
	const struct span path = path_of_section(reading);

	if (!close_section(reading, path.size > 0))
		return;
	trace_add(FIGURE_FUNCTIONS, section->functions.count);
	trace_add(FIGURE_LINES, section->lines.count);
	trace_begin(STEP_FOLD);
	section_fold(section, enter_source(reading, path));
	trace_end();
}

static void read_comment(struct part_reading *reading, struct span comment)
{
	struct tracefile_style style;
	struct shard shard;
	struct block_place place;

	if (reading->state == IN_SECTION && span_skip(&comment, GCC_BLOCK_COMMENT)) {
		if (field_number(span_cut(&comment, ','), &place.line) &&
		    field_number(comment, &place.count))
			*vector_push(&reading->reader->section.gcc_blocks) = place;
		else
			report(reading, PROBLEM_TRACEFILE_FORMAT, reading->parser.place,
			       "the comment that names a block of GCC's is damaged");
		return;
	}
	if (!span_skip(&comment, FRAGMENT_COMMENT))
		return;

	const char *const fault = fragment_parse(comment, &shard, &style);

	if (fault) {
		report(reading, PROBLEM_TRACEFILE_FORMAT, reading->parser.place, fault);
		return;
	}
	*vector_push(&reading->facts->shards) = shard;
	style_enrich(&reading->facts->fragment_style, &style);
}

static void read_stray_data(struct part_reading *reading, struct span tag, struct span value)
{
	struct record_parser trial = { .section = &reading->reader->section };

	section_clear(trial.section, &reading->reader->section_arena);
	if (records_parse(&trial, tag, value, &reading->error)) {
		error_set(&reading->error, ERROR_CORRUPT, "the %.*s record comes %s",
			  SPAN_ARGS(tag),
			  reading->saw_section || reading->unit->part.start > 0
				  ? "after end_of_record, with no SF record before it"
				  : "before any SF record; the start of the file may be missing");
	} else if (!reading->saw_record) {
		report(reading, PROBLEM_TRACEFILE_FORMAT, reading->parser.place,
		       "not a tracefile: it does not begin with a TN or an SF record");
		reading->state = GIVEN_UP;
		return;
	}
	reject_record(reading);
}

/* A malformed record costs only itself. But if a file was cut off in it and cat added another, the
 * records that follow are another source's, so the section must go. */
static void drop_record(struct part_reading *reading, struct span tag, struct span value)
{
	if (span_ends_with(tag, SPAN("SF")) || span_find(value, SPAN("SF:")))
		reject_record(reading);
	else if (record_is_wanted(&reading->parser.kinds, tag))
		section_drop(&reading->reader->section.malformed, reading->parser.place, "%s",
			     reading->error.text);
}

static void read_data(struct part_reading *reading, struct span tag, struct span value)
{
	if (reading->state == SKIPPING || !record_holds_data(tag, value))
		return;
	if (reading->state == BETWEEN_SECTIONS)
		read_stray_data(reading, tag, value);
	else if (!records_parse(&reading->parser, tag, value, &reading->error))
		drop_record(reading, tag, value);
}

static void read_line(struct part_reading *reading, struct span line)
{
	struct span tag;

	while (span_equal(tag = survey_split(&line), END_OF_RECORD)) {
		if (reading->state == IN_SECTION)
			fold_section(reading);
		reading->state = fold_pause(reading->fold) ? BETWEEN_SECTIONS : GIVEN_UP;
		if (reading->state == GIVEN_UP)
			return;
	}
	if (span_equal(tag, SPAN("#"))) {
		read_comment(reading, line);
		return;
	}
	if (span_equal(tag, SPAN("TN")))
		read_test(reading, line);
	else if (span_equal(tag, SPAN("SF")) || span_equal(tag, SPAN("KF")))
		open_section(reading, line);
	else if (tag.size + line.size > 0)
		read_data(reading, tag, line);
	else
		return;
	reading->saw_record = true;
}

/* Reads the usual records at the front of *lines, and one line more. Returns that line. */
static struct span read_some(struct part_reading *reading, struct span *lines)
{
	if (reading->state == IN_SECTION)
		plain_records_parse(&reading->parser, lines);
	if (lines->size == 0)
		return *lines;

	const size_t before = lines->size;
	const struct span line = span_cut(lines, '\n');

	reading->in_last_line = line.size == before;
	read_line(reading, line);
	reading->parser.place += !reading->in_last_line;
	return line;
}

/* Parses what was only skimmed. */
static void catch_up(struct part_reading *reading)
{
	struct tracefile_reader *const reader = reading->reader;
	const struct reference *const skimmed = &reading->skimmed;

	if (!open_inputs_read(&reader->inputs, skimmed->input, &reading->unit->part.place,
			      skimmed->offset, skimmed->size, &reader->skimmed, &reading->error)) {
		report_error(reading, 0);
		reading->state = GIVEN_UP;
		return;
	}
	reading->state = IN_SECTION;
	reading->parser.place = skimmed->line;
	for (struct span lines = buffer_span(&reader->skimmed); lines.size > 0;)
		read_some(reading, &lines);
}

/* `lines` follows an SF record. The first section of a part is parsed, so that the style which the
 * reduce begins with is nearly always the right one. */
static void consider_skimming(struct part_reading *reading, struct span lines)
{
	const struct tracefile_options *const options = &reading->reader->options;
	const struct window *const window = &reading->window;

	if (!options->postpones || !reading->knows_style || window->has_returns ||
	    !decoder_is_verbatim(window->decoder) ||
	    span_find(span_first(lines, SMALLEST_POSTPONED), END_OF_RECORD))
		return;
	reading->path = path_of_section(reading);
	survey_input(reading);
	if (reading->survey_failed || (reading->path.size == 0 && !options->skips_dropped))
		return;
	reading->state = SKIMMING;
	reading->skimmed =
		(struct reference){ window->offset + (uint64_t)(lines.data - window->text->data),
				    0,
				    window->real_start,
				    reading->parser.place,
				    reading->unit->input,
				    reading->letters };
}

static void skim(struct part_reading *reading, struct span *lines)
{
	const bool is_verbatim = !reading->window.has_returns;
	const size_t size = is_verbatim ? survey_inner_lines(*lines, &reading->parser.place) : 0;

	reading->skimmed.size += size;
	*lines = span_after(*lines, size);
	if (lines->size == 0)
		return;
	if (!span_starts_with(*lines, END_OF_RECORD)) {
		catch_up(reading);
		return;
	}
	reading->state = SKIPPING;
	if (reading->path.size == 0)
		return;
	reading->facts->has_postponed = true;
	coverage_add_reference(enter_source(reading, reading->path), &reading->skimmed);
}

static void read_window(struct part_reading *reading, struct span lines)
{
	while (reading->state != GIVEN_UP && lines.size > 0) {
		if (reading->state == SKIMMING)
			skim(reading, &lines);
		else if (span_starts_with(read_some(reading, &lines), SPAN("SF:")) &&
			 reading->state == IN_SECTION && lines.size > 0)
			consider_skimming(reading, lines);
	}
}

static void read_part(struct part_reading *reading)
{
	const struct input_part *const part = &reading->unit->part;
	const bool is_whole = part->start == 0 && part->end == UINT64_MAX;
	bool ok = window_open(&reading->window, part, &reading->reader->text, &reading->error);
	struct span lines;

	if (!ok || (is_whole && reading->reader->options.verify_first &&
		    !decoder_finds_plain(&part->place) &&
		    !survey_decodes(&part->place, &reading->error))) {
		report_error(reading, 0);
		return;
	}
	while (reading->state != GIVEN_UP &&
	       (ok = window_next(&reading->window, &lines, &reading->error)) && lines.size > 0)
		read_window(reading, lines);
	if (!ok) {
		report_error(reading,
			     reading->error.kind == ERROR_CHANGED ? 0 : reading->parser.place);
	} else if (reading->state == IN_SECTION || reading->state == SKIMMING) {
		reading->parser.place -= !reading->in_last_line;
		report_unclosed(reading, "the file ends early,");
	} else if (is_whole && !reading->saw_section && !reading->saw_error &&
		   !reading->facts->shards.count) {
		report(reading, PROBLEM_TRACEFILE_EMPTY, 0,
		       "the file is empty of data: it has no SF record");
	}
}

void tracefile_fold(struct tracefile_reader *reader, const struct tracefile_unit *unit,
		    struct fold *fold, struct tracefile_facts *facts, problem_list *problems)
{
	struct part_reading reading = {
		.reader = reader,
		.unit = unit,
		.fold = fold,
		.facts = facts,
		.problems = problems,
		.saw_record = unit->part.start > 0,
		.parser.place = 1,
	};

	set_test(&reading, unit->test);
	trace_begin(STEP_PARSE);
	read_part(&reading);
	trace_end();
	window_close(&reading.window);
}

bool tracefile_parse(struct tracefile_reader *reader, const struct input_place *place,
		     const struct reference *reference, struct span path, struct arena *arena,
		     struct tracefile_style *style, problem_list *problems)
{
	const struct tracefile_unit unit = { .part.place = *place, .input = reference->input };
	struct tracefile_facts facts = { 0 };
	struct part_reading reading = {
		.reader = reader,
		.unit = &unit,
		.facts = &facts,
		.problems = problems,
		.window.real_start = reference->part,
		.saw_record = true,
		.source = path,
		.skimmed = *reference,
		.knows_letters = true,
		.letters = (enum letters)reference->letters,
	};

	begin_section(&reading, arena);
	catch_up(&reading);

	const bool is_sound = reading.state == IN_SECTION && close_section(&reading, true);

	style_enrich(style, &facts.style);
	return is_sound;
}

uint64_t tracefile_need(const struct tracefile_unit *unit)
{
	return SECTION_EXPANSION * survey_largest_section(&unit->part);
}

void tracefile_reader_free(struct tracefile_reader *reader)
{
	buffer_free(&reader->text);
	buffer_free(&reader->skimmed);
	open_inputs_close(&reader->inputs);
	section_free(&reader->section);
	arena_free(&reader->section_arena);
	arena_free(&reader->arena);
	reader->part_lines = (struct table){ 0 };
	arena_free(&reader->test_arena);
}
