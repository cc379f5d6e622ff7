#include "analysis/sections.h"

#include "base/table.h"

enum evidence { NO_EVIDENCE, LACKS_RECORDS, HAS_RECORDS };

/* A label, a jump or a table may well have no record in a branch that was taken. */
static bool lacks_its_record(struct source_text *text, const struct source *sum, uint32_t line)
{
	const struct outline *const outline = text_outline(text);
	const struct outline_line *const place = &outline->lines[line];
	const struct outline_function *const function = &outline->functions[place->function];
	struct span code = text_line(text, line);

	if (place->function == 0)
		return false;
	if (has_records(sum, function->name_line, function->last_line))
		return outline->statements[place->statement].first_line == line &&
		       !span_is_among(
			       take_token(&code),
			       "case default break continue goto static constexpr typedef using");
	return sum->line_count > 0 && line == function->body_line &&
	       (function->traits & ~(uint32_t)FUNCTION_CONDITIONAL) == 0 &&
	       !looks_like_macro(function->name) &&
	       outline->lines[function->last_line].section == place->section;
}

static uint8_t *gather_evidence(struct source_text *text, const struct source *sum)
{
	const struct outline *const outline = text_outline(text);
	uint8_t *const evidence = arena_zeroed(text->arena, uint8_t, outline->section_count + 1);

	for (size_t i = 0; i < sum->line_count && sum->lines[i].number <= outline->line_count; i++)
		if (!(outline->lines[sum->lines[i].number].signs & SIGN_UNKNOWN) ||
		    outline->lines[sum->lines[i].number].statement)
			evidence[outline->lines[sum->lines[i].number].section] = HAS_RECORDS;
	for (uint32_t i = outline->section_count; i > 0; i--)
		if (evidence[i] == HAS_RECORDS)
			evidence[outline->sections[i].parent] = HAS_RECORDS;
	for (uint32_t line = 1; line <= outline->line_count; line++) {
		const struct outline_line *const place = &outline->lines[line];

		if (place->section && evidence[place->section] == NO_EVIDENCE &&
		    lacks_its_record(text, sum, line))
			evidence[place->section] = LACKS_RECORDS;
	}
	return evidence;
}

/* The condition of a first branch; empty for any other. */
static struct span condition_of(struct source_text *text, uint32_t number)
{
	const struct outline_section *const section = &text_outline(text)->sections[number];
	struct span rest = text_line(text, section->first_line);
	const struct span line = span_trim(span_cut(&rest, '/')); /* without a comment */

	return section->first_sibling == number && !span_ends_with(line, SPAN("\\")) ? line
										     : SPAN("");
}

struct sections sections_find(struct source_text *text, const struct source *sum)
{
	const struct outline *const outline = text_outline(text);
	const uint8_t *const evidence = gather_evidence(text, sum);
	bool *const is_out = arena_zeroed(text->arena, bool, outline->section_count + 1);
	bool *const was_decided = arena_zeroed(text->arena, bool, outline->section_count + 1);
	bool *const is_in = arena_zeroed(text->arena, bool, outline->section_count + 1);
	struct table false_conditions = { 0 };

	for (uint32_t i = 1; i <= outline->section_count; i++) {
		was_decided[outline->sections[i].first_sibling] |= evidence[i] == HAS_RECORDS;
		if (evidence[i] == LACKS_RECORDS && condition_of(text, i).size > 0)
			table_intern(&false_conditions, text->arena, condition_of(text, i),
				     struct span);
	}
	for (uint32_t i = 1; i <= outline->section_count; i++) {
		const struct outline_section *const section = &outline->sections[i];

		is_in[i] = evidence[i] == HAS_RECORDS;
		is_out[i] = evidence[i] != HAS_RECORDS &&
			    (evidence[i] == LACKS_RECORDS || section->is_zero ||
			     is_out[section->parent] || was_decided[section->first_sibling] ||
			     (false_conditions.count > 0 &&
			      table_find_span(&false_conditions, condition_of(text, i))));
	}
	is_in[0] = true;
	return (struct sections){ outline, is_out, is_in };
}

static bool skips_out(const void *sections, uint32_t line)
{
	return is_compiled_out(sections, line);
}

static bool skips_as_outline(const void *context, uint32_t line)
{
	const struct outline *const outline = ((const struct sections *)context)->outline;

	return outline->sections[outline->lines[line].section].is_skipped;
}

bool sections_read_body(const struct sections *sections, struct source_text *text, uint32_t start,
			uint32_t end, struct body *body)
{
	const struct span part = span_after(span_first(text->bytes, end), start);
	const uint32_t line = text_line_at(text, start);

	return body_read(body, part, line, skips_out, sections, text->arena) ||
	       body_read(body, part, line, skips_as_outline, sections, text->arena);
}
