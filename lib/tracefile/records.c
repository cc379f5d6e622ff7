#include "tracefile/records.h"

#include <ctype.h>

#include "tracefile/fields.h"
#include "tracefile/regions.h"

#define SHOWN(text) SPAN_ARGS(span_first(span_trim(text), 40))

/* A cursor over the fields of one record. Failure is sticky, and the first error is kept. */
struct fields {
	struct record_parser *parser;
	struct span rest;
	struct error *error;
	bool failed;
};

static void reject(struct fields *fields, const char *what, struct span text, const char *why)
{
	if (!fields->failed)
		error_set(fields->error, ERROR_CORRUPT, "the %s '%.*s' %s", what, SHOWN(text), why);
	fields->failed = true;
}

static struct span next_field(struct fields *fields)
{
	return span_trim(span_cut(&fields->rest, ','));
}

static uint32_t number_in(struct fields *fields, struct span text, const char *what)
{
	uint32_t number;

	if (!field_number(text, &number))
		reject(fields, what, text, "is not a whole number below 2^32");
	return number;
}

static uint32_t next_number(struct fields *fields, const char *what)
{
	return number_in(fields, next_field(fields), what);
}

/* Some tools write -1 for an unknown line. It is taken as line 0, which others write for that. */
static bool read_line_number(struct span text, uint32_t *line)
{
	*line = 0;
	return span_equal(span_trim(text), SPAN("-1")) || field_number(text, line);
}

static uint32_t line_in(struct fields *fields, struct span text, const char *what)
{
	uint32_t line;

	return read_line_number(text, &line) ? line : number_in(fields, text, what);
}

static uint32_t next_line_number(struct fields *fields)
{
	return line_in(fields, next_field(fields), "line number");
}

/* gcovr writes None for a block that it does not know, and gcov's own "no block" is -1. */
static uint32_t block_in(struct fields *fields, struct span text)
{
	if (span_equal(text, SPAN("None")))
		return 0;
	return span_equal(text, SPAN("-1")) ? UINT32_MAX : number_in(fields, text, "block");
}

static uint64_t count_in(struct fields *fields, struct span text)
{
	struct record_parser *const parser = fields->parser;
	uint64_t count = 0;
	const enum count_form form = field_count(text, &count);

	if (form == COUNT_BAD)
		reject(fields, "count", text, "is not a number");
	if (form == COUNT_NEGATIVE && parser->negatives++ == 0)
		parser->first_negative = parser->place;
	return count;
}

/* A name is the rest of the record, and may contain commas. */
static struct span name_in(struct fields *fields)
{
	const struct span name = span_trim(fields->rest);

	if (name.size == 0)
		reject(fields, "function's name", name, "is empty");
	return name;
}

static struct span keep(const struct fields *fields, struct span text)
{
	return arena_copy(fields->parser->section->arena, text);
}

static void needs(const struct fields *fields, enum dialect dialect)
{
	fields->parser->dialect = richer_dialect(fields->parser->dialect, dialect);
}

static struct claims claim(const struct fields *fields, struct span text)
{
	const struct claim only = { keep(fields, text), fields->parser->input };

	return (struct claims){ only, only };
}

static void add_checksum(const struct fields *fields, uint32_t line, struct span text)
{
	if (text.size > 0)
		*vector_push(&fields->parser->section->checksums) =
			(struct checksum){ line, claim(fields, text) };
}

/* DA:line,count[,checksum] */
static void parse_line(struct fields *fields)
{
	struct line line;

	line.number = next_line_number(fields);
	line.count = count_in(fields, next_field(fields));
	if (fields->failed)
		return;
	*vector_push(&fields->parser->section->lines) = line;
	add_checksum(fields, line.number, next_field(fields));
}

/* VER:text */
static void parse_version(struct fields *fields)
{
	*vector_push(&fields->parser->section->versions) = claim(fields, span_trim(fields->rest));
	needs(fields, DIALECT_2_0);
}

/* FN:start[,end],name */
static void parse_function(struct fields *fields)
{
	struct function function = { .start_line = next_line_number(fields) };
	struct span after_end = fields->rest;
	uint32_t end_line;

	if (read_line_number(span_cut(&after_end, ','), &end_line) && after_end.size > 0) {
		function.end_line = end_line;
		fields->rest = after_end;
		needs(fields, DIALECT_2_0);
	}
	function.name = name_in(fields);
	if (!fields->failed)
		records_add_function(fields->parser, function.name, function.start_line,
				     function.end_line);
}

static void add_call(const struct fields *fields, struct call_record call)
{
	call.name = keep(fields, call.name);
	call.place = fields->parser->place;
	if (!fields->failed && fields->parser->kinds.functions)
		*vector_push(&fields->parser->section->calls) = call;
}

/* FNDA:count,name */
static void parse_calls(struct fields *fields)
{
	struct call_record call = { .count = count_in(fields, next_field(fields)) };

	call.name = name_in(fields);
	add_call(fields, call);
}

/* FNL:index,start[,end] */
static void parse_leader(struct fields *fields)
{
	struct leader_record leader = { .index = next_number(fields, "index") };

	leader.start_line = next_line_number(fields);
	if (span_trim(fields->rest).size > 0)
		leader.end_line = line_in(fields, fields->rest, "end line");
	if (!fields->failed)
		*vector_push(&fields->parser->section->leaders) = leader;
	needs(fields, DIALECT_FULL);
}

/* FNA:index,count,name */
static void parse_alias(struct fields *fields)
{
	struct call_record call = { .leader = next_number(fields, "index"), .is_alias = true };

	call.count = count_in(fields, next_field(fields));
	call.name = name_in(fields);
	add_call(fields, call);
}

/* BRDA:line,[e|f][U]block,label,taken; the label may hold commas */
static void parse_branch(struct fields *fields)
{
	struct branch_record record = { .line = next_line_number(fields) };
	struct span block = next_field(fields);
	const struct span rest = fields->rest;
	const char *const comma = rest.size ? memrchr(rest.data, ',', rest.size) : NULL;
	const struct span label =
		span_trim(span_first(rest, comma ? (size_t)(comma - rest.data) : 0));
	uint32_t position;

	if (span_skip(&block, SPAN("e")))
		record.branch.kind = BRANCH_EXCEPTION;
	else if (span_skip(&block, SPAN("f")))
		record.branch.kind = BRANCH_FALLTHROUGH;
	record.branch.excluded = span_skip(&block, SPAN("U"));
	record.block = block_in(fields, block);
	if (!comma || label.size == 0) {
		reject(fields, "end of the BRDA record", rest, "is not a branch and a count");
		return;
	}

	const struct span taken = span_trim(span_after(rest, (size_t)(comma + 1 - rest.data)));

	record.branch.evaluated = !span_equal(taken, SPAN("-"));
	if (record.branch.evaluated)
		record.branch.taken = count_in(fields, taken);
	if (field_number(label, &position)) {
		record.position = position;
	} else {
		record.label = keep(fields, label);
		needs(fields, DIALECT_FULL);
	}
	if (!fields->failed)
		records_add_branch(fields->parser, record);
}

/* BA:line,state, from Bazel: 0 is not evaluated, 1 not taken, 2 taken */
static void parse_bazel_branch(struct fields *fields)
{
	const branch_records *const earlier = &fields->parser->section->records[BLOCK_BRANCHES];
	struct branch_record record = { .line = next_line_number(fields) };
	const uint32_t state = number_in(fields, fields->rest, "state");

	if (state > 2)
		reject(fields, "state", fields->rest, "is not 0, 1 or 2");
	record.branch = (struct branch){ .taken = state == 2, .evaluated = state > 0 };
	if (earlier->count > 0 && earlier->items[earlier->count - 1].line == record.line)
		record.position = earlier->items[earlier->count - 1].position + 1;
	if (!fields->failed)
		records_add_branch(fields->parser, record);
}

/* MCDC:line,[U]terms,t|f,count,index,text */
static void parse_condition(struct fields *fields)
{
	struct branch_record record = { .line = next_line_number(fields) };
	struct span terms = next_field(fields);
	const struct span sense = next_field(fields);

	record.branch.excluded = span_skip(&terms, SPAN("U"));
	record.block = number_in(fields, terms, "number of terms");
	if (!span_equal(sense, SPAN("t")) && !span_equal(sense, SPAN("f")))
		reject(fields, "sense", sense, "is neither t nor f");
	record.branch.evaluated = true;
	record.branch.taken = count_in(fields, next_field(fields));

	const struct span index_text = next_field(fields);
	const uint32_t index = number_in(fields, index_text, "index");

	if (index >= record.block)
		reject(fields, "index", index_text, "is beyond the number of terms");
	record.position = 2 * (uint64_t)index + span_equal(sense, SPAN("f"));
	if (!span_equal(span_trim(fields->rest), index_text))
		record.label = keep(fields, span_trim(fields->rest));
	if (!fields->failed && fields->parser->kinds.conditions)
		*vector_push(&fields->parser->section->records[BLOCK_CONDITIONS]) = record;
	needs(fields, DIALECT_FULL);
}

/* RG and RC: see regions.h */
static void parse_region(struct fields *fields)
{
	const struct kinds *const kinds = &fields->parser->kinds;
	struct pruned_lines pruned;
	struct region region;

	if (pruned_record_parse(fields->rest, &pruned)) {
		*vector_push(&fields->parser->section->pruned) = pruned;
		return;
	}
	if (!region_record_parse(fields->rest, &region)) {
		reject(fields, "region", fields->rest, "is malformed");
		return;
	}
	region.vector = keep(fields, region.vector);
	if (region.kind <= REGION_VARIANT ||
	    (region.kind == REGION_BRANCH ? kinds->branches : kinds->conditions))
		*vector_push(&fields->parser->section->regions) = region;
}

static void parse_region_checksum(struct fields *fields)
{
	const uint32_t line = next_line_number(fields);

	add_checksum(fields, line, next_field(fields));
}

typedef void value_parser(struct fields *fields);

/* Returns NULL for a total or an unknown tag. */
static value_parser *parser_of(struct span tag)
{
	static const struct {
		char tag[5];
		uint8_t size;
		value_parser *parse;
	} parsers[] = {
		{ "FN", 2, parse_function },
		{ "FNDA", 4, parse_calls },
		{ "FNA", 3, parse_alias },
		{ "FNL", 3, parse_leader },
		{ "DA", 2, parse_line },
		{ "BRDA", 4, parse_branch },
		{ "MCDC", 4, parse_condition },
		{ "BA", 2, parse_bazel_branch },
		{ "VER", 3, parse_version },
		{ "RG", 2, parse_region },
		{ "RC", 2, parse_region_checksum },
	};

	for (size_t i = 0; i < COUNT_OF(parsers); i++)
		if (span_equal(tag, (struct span){ parsers[i].tag, parsers[i].size }))
			return parsers[i].parse;
	return NULL;
}

bool record_holds_data(struct span tag, struct span value)
{
	static const char *const totals[] = {
		"LF", "LH", "FNF", "FNH", "BRF", "BRH", "MCF", "MCH"
	};
	uint64_t unused;

	if (parser_of(tag))
		return true;
	for (size_t i = 0; i < COUNT_OF(totals); i++)
		if (span_starts_with(tag, span_of(totals[i])) &&
		    !memchr(value.data, ',', value.size))
			return false;
	/* A short tag with one number cannot say where anything was hit. */
	for (size_t i = 0; i < tag.size; i++)
		if (!isalpha((unsigned char)tag.data[i]))
			return true;
	return tag.size < 2 || tag.size > 5 || field_count(value, &unused) == COUNT_BAD;
}

bool records_parse(struct record_parser *parser, struct span tag, struct span value,
		   struct error *error)
{
	struct fields fields = { parser, value, error, false };
	const struct record_parser before = *parser;
	value_parser *const parse = parser_of(tag);

	if (parse)
		parse(&fields);
	else
		reject(&fields, "record", tag, "is of no known kind");
	if (fields.failed)
		*parser = before;
	return !fields.failed;
}

bool record_is_known(struct span tag)
{
	return parser_of(tag) != NULL;
}

bool record_is_wanted(const struct kinds *kinds, struct span tag)
{
	value_parser *const parse = parser_of(tag);

	if (parse == parse_branch || parse == parse_bazel_branch)
		return kinds->branches;
	if (parse == parse_condition)
		return kinds->conditions;
	return kinds->functions || !parse || !span_starts_with(tag, SPAN("FN"));
}
