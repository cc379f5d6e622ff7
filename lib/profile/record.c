#include "profile/record.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/resource.h>

#include "base/escape.h"

static void flush(struct recorder *recorder, size_t least)
{
	if (recorder->text.size < least)
		return;
	if (recorder->output && !recorder->failed)
		recorder->failed = !output_write(recorder->output, buffer_span(&recorder->text),
						 NULL, &recorder->error);
	recorder->text.size = 0;
}

static void add_number(struct buffer *out, struct span lead, uint64_t number)
{
	buffer_add(out, lead);
	buffer_add_decimal(out, number);
}

/* In microseconds, with three decimals. There are too many for printf. */
static void add_time(struct buffer *out, struct span lead, uint64_t nanoseconds)
{
	add_number(out, lead, nanoseconds / 1000);
	buffer_add_decimal(out, 1000 + nanoseconds % 1000);
	out->data[out->size - 4] = '.';
}

static void add_head(struct buffer *out)
{
	buffer_printf(out,
		      "{\"format\":\"" PROFILE_FORMAT
		      "\",\"version\":%d,\"displayTimeUnit\":\"ms\",\n\"sources\":[",
		      PROFILE_VERSION);
}

void record_source(struct recorder *recorder, struct span path, const struct totals *totals)
{
	struct buffer *const out = &recorder->text;

	if (recorder->sources++ == 0)
		add_head(out);
	if (recorder->output) {
		buffer_add(out, recorder->sources > 1 ? SPAN(",\n[") : SPAN("\n["));
		escape_for_json(path, out);
		for (enum kind kind = 0; kind < KINDS; kind++) {
			add_number(out, SPAN(","), totals_of(totals, kind).hit);
			add_number(out, SPAN(","), totals_of(totals, kind).found);
		}
		buffer_add_char(out, ']');
	}
	flush(recorder, 256 * KIB);
}

static void name_compiler(uint64_t compiler, char name[static 32])
{
	if (compiler == COMPILER_CLANG)
		snprintf(name, 32, "clang");
	else
		snprintf(name, 32, "GCC %" PRIu64, compiler);
}

static void count_event(struct overview *overview, const struct event *event, struct span name)
{
	double *const facts = overview->facts;

	if (event->step == STEP_PHASE || event->step == STEP_SERIAL)
		overview_add(overview, &overview->phases,
			     event->step == STEP_PHASE ? name : SPAN("serial"),
			     (double)event->length.wall / 1e3);
	if (event->step == STEP_SAMPLE &&
	    (double)event->figures[FIGURE_MEMORY] > facts[FACT_PEAK_MEMORY])
		facts[FACT_PEAK_MEMORY] = (double)event->figures[FIGURE_MEMORY];
	facts[FACT_DEATHS] += event->step == STEP_DEATH;
	if (event->step != STEP_UNIT)
		return;
	if (event->discarded || event->unfinished) {
		facts[event->discarded ? FACT_REDONE : FACT_UNFINISHED]++;
		return;
	}
	facts[FACT_UNITS]++;
	facts[FACT_BYTES] += (double)event->figures[FIGURE_BYTES];
	facts[FACT_FUNCTIONS] += (double)event->figures[FIGURE_FUNCTIONS];
	facts[FACT_LINES] += (double)event->figures[FIGURE_LINES];
	if (event->figures[FIGURE_COMPILER]) {
		char compiler[32];

		name_compiler(event->figures[FIGURE_COMPILER], compiler);
		overview_add(overview, &overview->compilers, span_of(compiler), 1);
	}
}

static void add_counters(const struct event *event, struct buffer *out)
{
	add_time(out, SPAN(",\n{\"ph\":\"C\",\"name\":\"memory\",\"pid\":1,\"tid\":0,\"ts\":"),
		 event->start.wall);
	add_number(out, SPAN(",\"args\":{\"bytes\":"), event->figures[FIGURE_MEMORY]);
	add_time(out,
		 SPAN("}},\n{\"ph\":\"C\",\"name\":\"units left\",\"pid\":1,\"tid\":0,\"ts\":"),
		 event->start.wall);
	add_number(out, SPAN(",\"args\":{\"units\":"), event->figures[FIGURE_UNITS_LEFT]);
	buffer_add(out, SPAN("}}"));
}

static void add_unit_figures(const struct event *event, struct buffer *out)
{
	uint64_t shared = 0;

	add_number(out, SPAN(",\"bytes\":"), event->figures[FIGURE_BYTES]);
	add_number(out, SPAN(",\"functions\":"), event->figures[FIGURE_FUNCTIONS]);
	add_number(out, SPAN(",\"lines\":"), event->figures[FIGURE_LINES]);
	add_number(out, SPAN(",\"memory\":"), event->figures[FIGURE_MEMORY]);
	for (const enum step *step = unit_steps; *step != STEPS; step++) {
		buffer_add(out, SPAN(",\""));
		buffer_add(out, span_of(step_specs[*step].key));
		add_time(out, SPAN("\":"), (uint64_t)event->steps[*step]);
	}
	for (enum step step = 0; step < STEPS; step++)
		if (step_specs[step].is_shared)
			shared += (uint64_t)event->steps[step];
	add_time(out, SPAN(",\"shared\":"), shared);
}

static void add_span(const struct event *event, struct span name, struct buffer *out)
{
	const struct step_spec *const spec = &step_specs[event->step];
	const bool is_named = step_has_own_name((enum step)event->step);

	buffer_add(out, SPAN(",\n{\"ph\":\"X\",\"name\":"));
	escape_for_json(is_named ? name : span_of(spec->name), out);
	buffer_add(out, SPAN(",\"cat\":\""));
	buffer_add(out, span_of(spec->key));
	add_number(out, SPAN("\",\"pid\":1,\"tid\":"), event->lane);
	add_time(out, SPAN(",\"ts\":"), event->start.wall);
	add_time(out, SPAN(",\"dur\":"), event->length.wall);
	add_time(out, SPAN(",\"tts\":"), event->start.cpu);
	add_time(out, SPAN(",\"tdur\":"), event->length.cpu);
	add_number(out, SPAN(",\"args\":{\"depth\":"), event->depth);
	if (!is_named && name.size > 0) {
		buffer_add(out,
			   event->step == STEP_SERIAL ? SPAN(",\"after\":") : SPAN(",\"path\":"));
		escape_for_json(name, out);
	}
	if (event->step == STEP_UNIT)
		add_unit_figures(event, out);
	if (spec->is_shared)
		buffer_add(out, SPAN(",\"is_shared\":true"));
	if (event->discarded)
		buffer_add(out, SPAN(",\"discarded\":true"));
	buffer_add(out, event->unfinished ? SPAN(",\"unfinished\":true}}") : SPAN("}}"));
}

static void take_event(void *visitor, const struct event *event, struct span name)
{
	struct recorder *const recorder = visitor;

	count_event(&recorder->overview, event, name);
	if (recorder->output && event->step == STEP_SAMPLE)
		add_counters(event, &recorder->text);
	else if (recorder->output)
		add_span(event, name, &recorder->text);
	flush(recorder, 256 * KIB);
}

static void name_lanes(struct buffer *out)
{
	buffer_printf(
		out,
		"{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":1,\"tid\":0,\"args\":{\"name\":\"covfold\"}}");
	for (uint32_t lane = 0; lane < trace_lanes(); lane++) {
		add_number(out,
			   SPAN(",\n{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":1,\"tid\":"),
			   lane);
		buffer_printf(out,
			      lane ? ",\"args\":{\"name\":\"worker %" PRIu32 "\"}}"
				   : ",\"args\":{\"name\":\"coordinator\"}}",
			      lane);
	}
}

static void add_lane_totals(struct overview *overview, const struct lane_totals *lane,
			    uint64_t *writes)
{
	for (enum step step = 0; step < STEPS; step++) {
		overview->steps[step].wall += (double)lane->steps[step].wall / 1e3;
		overview->steps[step].cpu += (double)lane->steps[step].cpu / 1e3;
	}
	for (size_t i = 0; i < WRITE_SIZES; i++)
		writes[i] += lane->writes[i];
	overview->facts[FACT_SPILLS] +=
		(double)(lane->counts[STEP_SPILL] + lane->counts[STEP_FORCED_SPILL]);
	overview->facts[FACT_FORCED_SPILLS] += (double)lane->counts[STEP_FORCED_SPILL];
	overview->facts[FACT_STEALS] += (double)lane->counts[STEP_STEAL];
	overview->facts[FACT_LOST_EVENTS] += (double)lane->lost_events;
}

static void add_totals(struct overview *overview)
{
	double *const facts = overview->facts;
	uint64_t writes[WRITE_SIZES] = { 0 };
	double busy = 0;

	for (uint32_t lane = 0; lane < trace_lanes(); lane++) {
		add_lane_totals(overview, trace_totals(lane), writes);
		for (enum step step = STEP_SCAN; lane > 0 && step < STEPS; step++)
			busy += step == STEP_WAIT
					? 0
					: (double)trace_totals(lane)->steps[step].wall / 1e3;
	}
	for (size_t i = 0; i < WRITE_SIZES; i++) {
		char size[32];

		snprintf(size, sizeof(size), "%" PRIu64, UINT64_C(1) << i);
		if (writes[i] > 0)
			overview_add(overview, &overview->write_sizes, span_of(size),
				     (double)writes[i]);
	}
	facts[FACT_SERIAL] = amount_of(&overview->phases, "serial");
	facts[FACT_WORKERS] = trace_lanes() - 1;
	facts[FACT_THROTTLED] =
		overview->steps[STEP_WAIT].wall + overview->steps[STEP_FORCED_SPILL].wall;
	facts[FACT_UTILISATION] = 100 * busy / facts[FACT_WORKERS] / facts[FACT_WALL];
}

static void add_usage(struct overview *overview, int who)
{
	struct rusage usage;

	if (getrusage(who, &usage) != 0)
		return;
	overview->facts[FACT_CPU] += (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1e6 +
				     (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
	overview->facts[FACT_MINOR_FAULTS] += (double)usage.ru_minflt;
	overview->facts[FACT_MAJOR_FAULTS] += (double)usage.ru_majflt;
}

static void add_amounts(const char *key, const amount_list *list, struct buffer *out)
{
	buffer_printf(out, ",\n\"%s\":{", key);
	for (size_t i = 0; i < list->count; i++)
		buffer_printf(out, "%s\"%s\":%.15g", i > 0 ? "," : "", list->items[i].name,
			      list->items[i].amount);
	buffer_add_char(out, '}');
}

static void add_run(const struct overview *overview, struct buffer *out)
{
	buffer_add(out, SPAN("{\"command\":"));
	escape_for_json(span_of(overview->command), out);
	buffer_add(out, SPAN(",\n\"host\":"));
	escape_for_json(span_of(overview->host), out);
	buffer_add(out, SPAN(",\n\"outcome\":"));
	escape_for_json(span_of(overview->outcome), out);
	buffer_printf(out, ",\n\"out_of_memory\":%s",
		      overview->ran_out_of_memory ? "true" : "false");
	buffer_add(out, SPAN(",\n\"causes\":["));
	for (size_t i = 0; i < overview->causes.count; i++) {
		buffer_add(out, i > 0 ? SPAN(",") : SPAN(""));
		escape_for_json(span_of(overview->causes.items[i]), out);
	}
	buffer_add_char(out, ']');
	for (enum fact fact = 0; fact < FACTS; fact++)
		buffer_printf(out, ",\n\"%s\":%.15g", fact_specs[fact].key, overview->facts[fact]);
	add_amounts("phases", &overview->phases, out);
	add_amounts("compilers", &overview->compilers, out);
	add_amounts("write_sizes", &overview->write_sizes, out);
	buffer_add(out, SPAN(",\n\"steps\":{"));
	for (enum step step = STEP_SCAN; step < STEPS; step++)
		buffer_printf(out, "%s\"%s\":{\"wall_us\":%.3f,\"cpu_us\":%.3f}",
			      step > STEP_SCAN ? ",\n" : "", step_specs[step].key,
			      overview->steps[step].wall, overview->steps[step].cpu);
	buffer_add(out, SPAN("}}"));
}

static bool flush_all(struct recorder *recorder, struct error *error)
{
	flush(recorder, 0);
	if (recorder->failed)
		*error = recorder->error;
	return !recorder->failed;
}

bool record_stop(struct recorder *recorder, struct error *error)
{
	struct overview *const overview = &recorder->overview;
	struct buffer *const out = &recorder->text;

	overview->facts[FACT_WALL] = (double)trace_stop() / 1e3;
	overview->facts[FACT_SOURCES] = (double)recorder->sources;
	add_usage(overview, RUSAGE_SELF);
	add_usage(overview, RUSAGE_CHILDREN);
	if (recorder->sources == 0)
		add_head(out);
	buffer_add(out, SPAN("],\n\"traceEvents\":[\n"));
	name_lanes(out);
	trace_replay(take_event, recorder);
	add_totals(overview);
	buffer_add(out, SPAN("],\n\"run\":"));
	return flush_all(recorder, error);
}

bool record_finish(struct recorder *recorder, struct error *error)
{
	add_run(&recorder->overview, &recorder->text);
	buffer_add(&recorder->text, SPAN("}\n"));
	return flush_all(recorder, error);
}

void record_free(struct recorder *recorder)
{
	overview_free(&recorder->overview);
	buffer_free(&recorder->text);
}
