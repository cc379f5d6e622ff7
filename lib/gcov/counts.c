#include "gcov/counts.h"

#include <inttypes.h>

#include "gcov/record.h"

struct parser {
	struct record_file input;
	const struct notes *notes;
	struct function_counts *counts;
	struct error *error;
	size_t functions_seen; /* placeholders too */
	bool has_summary;
	bool notes_cut;
	bool has_any_arcs;
	bool has_only_conditions; /* without -fprofile-arcs */

	/* The function being read, or NULL */
	const struct notes_function *function;
	bool has_arcs;
	bool has_conditions;
};

static struct function_counts *current_counts(const struct parser *parser)
{
	return &parser->counts[parser->function - parser->notes->functions.items];
}

/* Whether equal stamps prove that both files come from one compilation. */
static bool stamp_is_proof(const struct notes *notes)
{
	return notes->stamp != STAMP_NONE && !notes->format.stamp_is_a_hash;
}

static bool lacks_arcs(const struct parser *parser)
{
	return parser->function->counter_count > 0 && !parser->has_arcs;
}

static bool end_function(struct parser *parser, const struct record *next)
{
	parser->has_only_conditions |=
		parser->function && !parser->has_any_arcs && parser->has_conditions;
	if (parser->function && lacks_arcs(parser) &&
	    !(parser->has_only_conditions && parser->has_conditions))
		return fail_corrupt(next, parser->error, "function '%.*s' has no counters",
				    FUNCTION_NAME(parser->function));
	parser->function = NULL;
	parser->has_arcs = parser->has_conditions = false;
	return true;
}

/* Whether the counts have more functions than the notes, whatever their numbers. */
static bool outnumbers_notes(const struct parser *parser)
{
	struct record_file rest = parser->input;
	struct record record;
	struct error unused;
	size_t functions = parser->functions_seen;

	while (rest.rest.left > 0 && record_next(&rest, rest.rest.swapped, &record, &unused) &&
	       record.tag != TAG_END)
		functions += record.tag == TAG_FUNCTION;
	return functions > parser->notes->functions.count;
}

static bool blame_notes(struct parser *parser)
{
	parser->notes_cut = true;
	return fail_as(parser->error, ERROR_TRUNCATED,
		       "the file ends early: it lacks some of what its .gcda file has counts for");
}

static bool unknown_function(struct parser *parser, const struct record *record)
{
	if (!stamp_is_proof(parser->notes))
		return fail_as(parser->error, ERROR_STALE,
			       "byte %zu: it counts a function that the notes do not have",
			       record->offset);
	if (!outnumbers_notes(parser) && !parser->notes->format.counts_may_be_few)
		return fail_corrupt(record, parser->error, "a function has an unknown number");
	return blame_notes(parser);
}

/* The counts nearly always list the functions as the notes do. */
static const struct notes_function *find_function(const struct parser *parser, uint32_t ident)
{
	const struct notes *const notes = parser->notes;
	const size_t index = parser->functions_seen - 1;

	if (index < notes->functions.count && notes->functions.items[index].ident == ident)
		return &notes->functions.items[index];
	return notes_find(notes, ident);
}

static bool read_function(struct parser *parser, struct record *record)
{
	if (!end_function(parser, record))
		return false;
	parser->functions_seen++;
	if (record->body.left == 0) /* a placeholder: the linker took another object's copy */
		return true;

	const uint32_t ident = cursor_u32(&record->body);
	const uint32_t line_checksum = cursor_u32(&record->body);
	const uint32_t graph_checksum = cursor_u32(&record->body);
	const struct notes_function *const function = find_function(parser, ident);

	if (record->body.failed || (record->body.left > 0 && !parser->input.format.newer))
		return fail_corrupt(record, parser->error,
				    "the function record has a wrong length");
	if (!function)
		return unknown_function(parser, record);
	if (line_checksum != function->line_checksum || graph_checksum != function->graph_checksum)
		return fail_as(parser->error, ERROR_STALE,
			       "byte %zu: the checksum of function '%.*s' differs from the notes",
			       record->offset, FUNCTION_NAME(function));
	parser->function = function;
	if (current_counts(parser)->present)
		return fail_corrupt(record, parser->error, "function '%.*s' is counted twice",
				    FUNCTION_NAME(function));
	current_counts(parser)->present = true;
	return true;
}

static bool all_zero(const struct cursor *body)
{
	return body->left == 0 ||
	       (body->at[0] == 0 && memcmp(body->at, body->at + 1, body->left - 1) == 0);
}

static bool read_counters(const struct parser *parser, const struct record *record,
			  uint64_t expected, struct cursor *counters)
{
	const uint64_t size = record->zeros + record->body.left;

	if (size != expected * COUNTER_SIZE)
		return fail_as(parser->error,
			       stamp_is_proof(parser->notes) ? ERROR_CORRUPT : ERROR_STALE,
			       "byte %zu: function '%.*s' has %" PRIu64
			       " bytes of counters where the notes call for %" PRIu64,
			       record->offset, FUNCTION_NAME(parser->function), size,
			       expected * COUNTER_SIZE);
	if (!all_zero(&record->body))
		*counters = record->body;
	return true;
}

static bool read_arc_counters(struct parser *parser, const struct record *record)
{
	if (!parser->function || parser->has_arcs || parser->has_only_conditions)
		return fail_corrupt(record, parser->error, "counters belong to no function");
	parser->has_arcs = parser->has_any_arcs = true;
	return read_counters(parser, record, parser->function->counter_count,
			     &current_counts(parser)->arcs);
}

static bool read_condition_counters(struct parser *parser, const struct record *record)
{
	const struct notes *const notes = parser->notes;

	if (!parser->function)
		return fail_corrupt(record, parser->error, "counters belong to no function");
	parser->has_conditions = true;
	if (record->zeros + record->body.left == 0)
		return true;
	if (parser->function->conditions.count == 0 && stamp_is_proof(notes) &&
	    parser->function == &notes->functions.items[notes->functions.count - 1])
		return blame_notes(parser);
	return read_counters(parser, record, 2 * (uint64_t)parser->function->conditions.count,
			     &current_counts(parser)->conditions);
}

static bool read_record(struct parser *parser, struct record *record)
{
	switch (record->tag) {
	case TAG_FUNCTION:
		return read_function(parser, record);
	case TAG_ARC_COUNTERS:
		return read_arc_counters(parser, record);
	case TAG_CONDITION_COUNTERS:
		return !parser->notes->format.condition_records ||
		       read_condition_counters(parser, record);
	case TAG_OBJECT_SUMMARY:
	case TAG_PROGRAM_SUMMARY:
		parser->has_summary = true;
		return true;
	default: /* paths and value profiles */
		return true;
	}
}

static bool lacks_functions(const struct parser *parser)
{
	return parser->functions_seen < parser->notes->functions.count;
}

/* Whether a zero word that comes before all functions have been seen is the start of a hole.
 * Bytes may follow a closing word, as the runtime overwrites an older file without cutting it. */
static bool is_hole(const struct parser *parser)
{
	const struct cursor *const rest = &parser->input.rest;

	if (!parser->has_summary)
		return true;
	return rest->left > 0 && (!parser->notes->format.counts_may_be_few || all_zero(rest));
}

static bool read_closing_words(struct parser *parser, const struct record *record)
{
	const struct gcov_format *const format = &parser->notes->format;

	cursor_take(&parser->input.rest, 4 * (uint64_t)(format->closing_words - 1));
	if (parser->input.rest.failed)
		return fail_truncated(&parser->input, "its closing words", parser->error);
	if (!end_function(parser, record))
		return false;
	if (lacks_functions(parser) && is_hole(parser))
		return fail_corrupt(record, parser->error,
				    "zeros stand where the counts of %zu more functions should",
				    parser->notes->functions.count - parser->functions_seen);
	return true;
}

/* The Linux kernel writes neither a summary nor a closing word, so only a file that has no
 * summary may stop like this, and it must then hold every function, if the compiler counts all that
 * its notes list. */
static bool check_open_end(const struct parser *parser)
{
	const struct notes_function *const last = parser->function;
	const bool last_is_partial =
		last &&
		(lacks_arcs(parser) || (last->conditions.count > 0 && !parser->has_conditions));
	const bool may_lack = parser->notes->format.counts_may_be_few && !parser->has_summary &&
			      parser->functions_seen > 0;

	if ((lacks_functions(parser) && !may_lack) || last_is_partial)
		return fail_as(
			parser->error, ERROR_TRUNCATED,
			"the file ends early, at byte %zu, with the counts of %zu of %zu functions",
			parser->input.size, parser->functions_seen - last_is_partial,
			parser->notes->functions.count);
	if (parser->has_summary)
		return fail_as(parser->error, ERROR_TRUNCATED,
			       "the file ends early, at byte %zu, without its closing word",
			       parser->input.size);
	return true;
}

static bool read_header(struct parser *parser, struct span bytes)
{
	const struct notes *const notes = parser->notes;
	const struct record_file *const input = &parser->input;

	if (!record_file_open(&parser->input, bytes, MAGIC_COUNTS, parser->error))
		return false;
	if (input->stamp != notes->stamp)
		return fail_as(parser->error, ERROR_STALE,
			       "stamp 0x%08" PRIx32 " does not match 0x%08" PRIx32 " in the notes",
			       input->stamp, notes->stamp);
	if (input->format.major != notes->format.major)
		return fail_as(parser->error, ERROR_STALE,
			       "format version %" PRIu32 " does not match %" PRIu32 " in the notes",
			       input->format.major, notes->format.major);
	return true;
}

static bool read_records(struct parser *parser)
{
	while (parser->input.rest.left > 0) {
		struct record record;

		if (!record_next(&parser->input, parser->input.rest.swapped, &record,
				 parser->error))
			return false;
		if (record.tag == TAG_END)
			return read_closing_words(parser, &record);
		if (!read_record(parser, &record))
			return false;
	}
	return check_open_end(parser);
}

enum counts_result counts_read(const struct notes *notes, struct span bytes,
			       struct function_counts *counts, struct error *error)
{
	struct parser parser = { .notes = notes, .counts = counts, .error = error };

	memset(counts, 0, notes->functions.count * sizeof(*counts));
	if (read_header(&parser, bytes) && read_records(&parser))
		return parser.has_only_conditions ? COUNTS_OF_CONDITIONS : COUNTS_SOUND;
	return parser.notes_cut ? COUNTS_NOTES_CUT : COUNTS_BAD;
}
