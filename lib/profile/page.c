/* Profiles as one HTML page that needs no other file. Its parts lie in page/. */
#include "base/escape.h"
#include "profile/page_parts.h" /* made by the build: page_html, page_css and page_js */
#include "profile/views.h"

enum { RATE_POINTS = 240 };

static void add_text(const char *lead, struct span text, struct buffer *out)
{
	buffer_add(out, span_of(lead));
	escape_for_json(text, out);
}

static void add_points(const char *key, const point_list *points, struct buffer *out)
{
	buffer_printf(out, ",\n\"%s\":[", key);
	for (size_t i = 0; i < points->count; i++)
		buffer_printf(out, "%s[%.0f,%.0f]", i > 0 ? "," : "", points->items[i].time,
			      points->items[i].value);
	buffer_add_char(out, ']');
}

static void add_facts(const struct overview *overview, struct buffer *out)
{
	static const enum fact shown[] = { FACT_WALL,     FACT_CPU,   FACT_UTILISATION,
					   FACT_UNITS,    FACT_BYTES, FACT_PEAK_MEMORY,
					   FACT_THROTTLED };

	buffer_add(out, SPAN(",\n\"facts\":["));
	for (size_t i = 0; i < COUNT_OF(shown); i++) {
		buffer_printf(out, "%s[\"%s\",\"", i > 0 ? "," : "", fact_specs[shown[i]].label);
		measure_write(fact_specs[shown[i]].measure, overview->facts[shown[i]], out);
		buffer_add(out, SPAN("\"]"));
	}
	buffer_add_char(out, ']');
}

/* As [lane, step, start, wall, cpu, name, fate], and for a unit then its own time and its figures.
 */
static void add_span(const struct profile_span *span, struct buffer *out)
{
	buffer_printf(out, "%s[%u,\"%s\",%.1f,%.1f,%.1f",
		      out->data[out->size - 1] == '[' ? "" : ",\n", (unsigned)span->lane,
		      step_specs[span->step].key, span->start, span->time.wall, span->time.cpu);
	add_text(",", span_of(span->name), out);
	add_text(",",
		 span_of(span->discarded    ? "done again"
			 : span->unfinished ? "unfinished"
					    : ""),
		 out);
}

static void add_spans(const struct profile *profile, struct buffer *out)
{
	buffer_add(out, SPAN(",\n\"spans\":["));
	for (size_t i = 0; i < profile->spans.count; i++) {
		if (profile->spans.items[i].step == STEP_UNIT && !profile->spans.items[i].discarded)
			continue;
		add_span(&profile->spans.items[i], out);
		buffer_add_char(out, ']');
	}
	for (size_t i = 0; i < profile->units.count; i++) {
		const struct profile_unit *const unit = &profile->units.items[i];

		add_span(&unit->span, out);
		buffer_printf(out, ",%.1f,%.0f,%.0f,%.0f", unit_own_time(unit), unit->bytes,
			      unit->functions, unit->lines);
		for (const enum step *step = unit_steps; *step != STEPS; step++)
			buffer_printf(out, ",%.0f", unit->steps[*step]);
		buffer_add_char(out, ']');
	}
	buffer_add_char(out, ']');
}

static void add_run(const struct profile *profile, struct buffer *out)
{
	struct buffer diagnosis = { 0 };
	point_list rate = { 0 };

	diagnosis_write(profile, &diagnosis);
	profile_rate(profile, RATE_POINTS, &rate);
	add_text("{\"name\":", span_of(profile->name), out);
	add_text(",\"command\":", span_of(profile->overview.command), out);
	add_text(",\"host\":", span_of(profile->overview.host), out);
	add_text(",\"diagnosis\":", buffer_span(&diagnosis), out);
	buffer_printf(out, ",\"wall\":%.0f,\"lanes\":%u", profile->overview.facts[FACT_WALL],
		      (unsigned)profile->lanes);
	add_facts(&profile->overview, out);
	add_points("rate", &rate, out);
	add_points("memory", &profile->memory, out);
	add_spans(profile, out);
	buffer_add_char(out, '}');
	vector_free(&rate);
	buffer_free(&diagnosis);
}

/* The HTML has an @ where each of the other three goes. */
void page_write(const profile_list *profiles, struct buffer *out)
{
	struct span html = SPAN_OF_OBJECT(page_html);

	buffer_add(out, span_cut(&html, '@'));
	buffer_add_object(out, page_css);
	buffer_add(out, span_cut(&html, '@'));
	for (size_t i = 0; i < profiles->count; i++) {
		buffer_add_char(out, i > 0 ? ',' : '[');
		add_run(&profiles->items[i], out);
	}
	buffer_add_char(out, ']');
	buffer_add(out, span_cut(&html, '@'));
	buffer_add_object(out, page_js);
	buffer_add(out, html);
}
