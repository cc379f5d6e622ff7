#include "tracefile/regions.h"

#include <inttypes.h>

#include "tracefile/fields.h"

static const char *const kind_names[REGION_KINDS] = {
	[REGION_CODE] = "code", [REGION_EXPANSION] = "macro",        [REGION_SKIPPED] = "skipped",
	[REGION_GAP] = "gap",   [REGION_VARIANT] = "variant",        [REGION_BRANCH] = "branch",
	[REGION_TERM] = "term", [REGION_CONSTANT_TERM] = "constant", [REGION_VECTOR] = "vector",
};

enum { POSITION_FIELDS = 4, SHORT_FIELDS = 6, ALL_FIELDS = 8 };

void region_records_write(const struct source *source, struct buffer *out)
{
	for (const struct region *region = source->regions;
	     region < source->regions + source->region_count; region++) {
		const uint64_t fields[ALL_FIELDS] = { region->start.line, region->start.column,
						      region->end.line,   region->end.column,
						      region->counts[0],  region->site,
						      region->counts[1],  region->detail };

		buffer_add(out, SPAN("RG:"));
		buffer_add(out, span_of(kind_names[region->kind]));
		for (size_t i = 0; i < (region_makes_lines(region) ? SHORT_FIELDS : ALL_FIELDS);
		     i++) {
			buffer_add_char(out, ',');
			buffer_add_decimal(out, fields[i]);
		}
		if (region->vector.size > 0)
			buffer_printf(out, ",%.*s", SPAN_ARGS(region->vector));
		buffer_add_char(out, '\n');
	}
	for (const struct pruned_lines *pruned = source->pruned;
	     pruned < source->pruned + source->pruned_count; pruned++)
		buffer_printf(out, "RG:pruned,%" PRIu32 ",0,%" PRIu32 ",0,0,0,0,%" PRIu32 "\n",
			      pruned->first, pruned->last, pruned->records);
	for (const struct checksum *checksum = source->checksums;
	     checksum < source->checksums + source->checksum_count; checksum++)
		buffer_printf(out, "RC:%" PRIu32 ",%.*s\n", checksum->line,
			      SPAN_ARGS(checksum->claims.least.text));
}

/* Takes `count` numbers off *value. The first four are two positions. */
static bool take_fields(struct span *value, uint64_t *fields, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (field_count(span_cut(value, ','), &fields[i]) != COUNT_GOOD ||
		    (i < POSITION_FIELDS && fields[i] > (i % 2 ? UINT32_MAX : LAST_REGION_LINE)))
			return false;
	return true;
}

bool pruned_record_parse(struct span value, struct pruned_lines *pruned)
{
	uint64_t fields[ALL_FIELDS];

	if (!span_skip(&value, SPAN("pruned,")) || !take_fields(&value, fields, ALL_FIELDS))
		return false;
	*pruned = (struct pruned_lines){ (uint32_t)fields[0], (uint32_t)fields[2],
					 (uint32_t)fields[7] };
	return pruned->first <= pruned->last && fields[7] <= (RECORD_ALL | RECORD_UNLESS_HIT) &&
	       value.size == 0;
}

static bool is_vector(struct span text)
{
	for (size_t i = 0; i < text.size; i++)
		if (text.data[i] != 'T' && text.data[i] != 'F' && text.data[i] != '-')
			return false;
	return true;
}

bool region_record_parse(struct span value, struct region *region)
{
	const struct span name = span_trim(span_cut(&value, ','));
	uint64_t fields[ALL_FIELDS] = { 0 };
	enum region_kind kind = 0;

	while (kind < REGION_KINDS && !span_equal(name, span_of(kind_names[kind])))
		kind++;
	if (!take_fields(&value, fields, kind <= REGION_GAP ? SHORT_FIELDS : ALL_FIELDS))
		return false;
	*region = (struct region){
		.start = { (uint32_t)fields[0], (uint32_t)fields[1] },
		.end = { (uint32_t)fields[2], (uint32_t)fields[3] },
		.kind = kind,
		.counts = { fields[4], fields[6] },
		.site = fields[5],
		.detail = fields[7],
		.vector = span_trim(value),
	};
	if (kind <= REGION_GAP && position_compare(region->start, region->end) > 0)
		return false;
	return kind < REGION_KINDS && is_vector(region->vector) &&
	       (kind == REGION_VECTOR) == (region->vector.size > 0);
}
