#include "tracefile/regions.h"

#include "tracefile/fields.h"

static const char *const kind_names[REGION_KINDS] = {
	[REGION_CODE] = "code",       [REGION_EXPANSION] = "macro",
	[REGION_SKIPPED] = "skipped", [REGION_GAP] = "gap",
	[REGION_VARIANT] = "variant", [REGION_BRANCH] = "branch",
	[REGION_TERM] = "term",       [REGION_CONSTANT_TERM] = "constant",
	[REGION_VECTOR] = "vector",   [REGION_PRUNED] = "pruned",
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
	for (const struct fingerprint *print = source->fingerprints;
	     print < source->fingerprints + source->fingerprint_count; print++)
		if (print->line <= UINT32_MAX)
			buffer_printf(out, "RC:%u,%.*s\n", (unsigned)print->line,
				      SPAN_ARGS(print->least.text));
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
	for (size_t i = 0; i < (kind <= REGION_GAP ? SHORT_FIELDS : ALL_FIELDS); i++)
		if (field_count(span_cut(&value, ','), &fields[i]) != COUNT_GOOD ||
		    (i < POSITION_FIELDS && fields[i] > (i % 2 ? UINT32_MAX : LAST_REGION_LINE)))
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
	if ((kind <= REGION_GAP || kind == REGION_PRUNED) &&
	    position_compare(region->start, region->end) > 0)
		return false;
	return kind < REGION_KINDS && is_vector(region->vector) &&
	       (kind == REGION_VECTOR) == (region->vector.size > 0);
}
