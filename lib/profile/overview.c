#include "profile/overview.h"

#include "base/escape.h"

const struct fact_spec fact_specs[FACTS] = {
	[FACT_WALL] = { "wall_us", "Wall time", IN_MICROSECONDS },
	[FACT_CPU] = { "cpu_us", "CPU time", IN_MICROSECONDS },
	[FACT_SERIAL] = { "serial_us", "Coordinator alone", IN_MICROSECONDS },
	[FACT_THROTTLED] = { "throttled_us", "Memory throttling", IN_MICROSECONDS },
	[FACT_UTILISATION] = { "utilisation_percent", "Utilisation", IN_PERCENT },
	[FACT_CORES] = { "cores", "Cores", IN_NUMBER },
	[FACT_WORKERS] = { "workers", "Workers", IN_NUMBER },
	[FACT_BUDGET] = { "memory_budget_bytes", "Memory budget", IN_BYTES },
	[FACT_PEAK_MEMORY] = { "peak_memory_bytes", "Peak memory", IN_BYTES },
	[FACT_UNITS] = { "units", "Objects or parts", IN_NUMBER },
	[FACT_BYTES] = { "bytes_read", "Input", IN_BYTES },
	[FACT_SOURCES] = { "sources", "Sources", IN_NUMBER },
	[FACT_FUNCTIONS] = { "functions", "Functions read", IN_NUMBER },
	[FACT_LINES] = { "lines", "Lines read", IN_NUMBER },
	[FACT_SPILLS] = { "spills", "Spills", IN_NUMBER },
	[FACT_STEALS] = { "steals", "Steals", IN_NUMBER },
	[FACT_MINOR_FAULTS] = { "minor_page_faults", "Minor page faults", IN_NUMBER },
	[FACT_MAJOR_FAULTS] = { "major_page_faults", "Major page faults", IN_NUMBER },
	[FACT_ERRORS] = { "errors", "Errors", IN_NUMBER },
	[FACT_WARNINGS] = { "warnings", "Warnings", IN_NUMBER },
	[FACT_LOST_EVENTS] = { "lost_events", "Events lost", IN_NUMBER },
	[FACT_DEATHS] = { "workers_died", "Workers that died", IN_NUMBER },
	[FACT_REDONE] = { "units_redone", "Units done again", IN_NUMBER },
	[FACT_UNFINISHED] = { "units_unfinished", "Units unfinished", IN_NUMBER },
	[FACT_FORCED_SPILLS] = { "forced_spills", "Spills for memory", IN_NUMBER },
};

const struct step_spec step_specs[STEPS] = {
	[STEP_PHASE] = { "phase", "phase", false, false },
	[STEP_SERIAL] = { "serial", "serial", false, false },
	[STEP_SAMPLE] = { "sample", "sample", false, false },
	[STEP_DEATH] = { "death", "death", false, false },
	[STEP_SCAN] = { "scan", "scan", false, true },
	[STEP_SURVEY] = { "survey", "survey", false, true },
	[STEP_UNIT] = { "unit", "unit", false, false },
	[STEP_READ] = { "read", "read", false, true },
	[STEP_PARSE] = { "parse", "parse", false, false },
	[STEP_LOCATE] = { "locate", "locate", true, true },
	[STEP_SOLVE] = { "solve", "solve", false, false },
	[STEP_FOLD] = { "fold", "fold", false, false },
	[STEP_SPILL] = { "spill", "spill", true, true },
	[STEP_FORCED_SPILL] = { "forced_spill", "spill", true, true },
	[STEP_STEAL] = { "steal", "steal", false, false },
	[STEP_WAIT] = { "wait", "wait for memory", false, false },
	[STEP_REDUCE] = { "reduce", "reduce", true, true },
	[STEP_FILTER] = { "filter", "filter", true, true },
	[STEP_COMPRESS] = { "compress", "compress", false, false },
	[STEP_WRITE] = { "write", "write", false, true },
};

const enum step unit_steps[] = { STEP_READ, STEP_PARSE, STEP_SOLVE, STEP_FOLD, STEPS };

void overview_add(struct overview *overview, amount_list *list, struct span name, double amount)
{
	for (size_t i = 0; i < list->count; i++) {
		if (span_equal(span_of(list->items[i].name), name)) {
			list->items[i].amount += amount;
			return;
		}
	}
	*vector_push(list) =
		(struct named_amount){ arena_copy(&overview->arena, name).data, amount };
}

double amount_of(const amount_list *list, const char *name)
{
	for (size_t i = 0; i < list->count; i++)
		if (strcmp(list->items[i].name, name) == 0)
			return list->items[i].amount;
	return 0;
}

void measure_write(enum measure measure, double value, struct buffer *out)
{
	const double megabytes = value / (double)MIB;

	if (measure == IN_MICROSECONDS && value >= 1e6)
		buffer_printf(out, "%.2f s", value / 1e6);
	else if (measure == IN_MICROSECONDS)
		buffer_printf(out, "%.*f ms", value < 1e4 ? 2 : 0, value / 1e3);
	else if (measure == IN_BYTES && megabytes >= 1)
		buffer_printf(out, "%.*f MB", megabytes < 10 ? 1 : 0, megabytes);
	else if (measure == IN_BYTES)
		buffer_printf(out, "%.1f kB", value / (double)KIB);
	else
		buffer_printf(out, measure == IN_PERCENT ? "%.0f%%" : "%.0f", value);
}

static void write_label(const char *indent, const char *label, struct buffer *out)
{
	const size_t start = out->size;

	buffer_printf(out, "%s", indent);
	escape_for_terminal(span_of(label), out);
	buffer_printf(out, "%*s", (int)subtract_saturating(25, out->size - start) + 1, "");
}

static void write_text(const char *label, const char *text, struct buffer *out)
{
	write_label("", label, out);
	escape_for_terminal(span_of(text), out);
	buffer_add_char(out, '\n');
}

static void write_list(const char *title, const amount_list *list, enum measure measure,
		       struct buffer *out)
{
	if (list->count > 0)
		buffer_printf(out, "%s\n", title);
	for (size_t i = 0; i < list->count; i++) {
		write_label("  ", list->items[i].name, out);
		measure_write(measure, list->items[i].amount, out);
		buffer_add_char(out, '\n');
	}
}

void overview_write_stats(const struct overview *overview, struct buffer *out)
{
	write_text("Command", overview->command, out);
	write_text("Host", overview->host, out);
	write_text("Outcome", overview->outcome, out);
	for (enum fact fact = 0; fact < FACTS; fact++) {
		write_label("", fact_specs[fact].label, out);
		measure_write(fact_specs[fact].measure, overview->facts[fact], out);
		buffer_add_char(out, '\n');
	}
	write_list("Objects by compiler", &overview->compilers, IN_NUMBER, out);
	write_list("Phases", &overview->phases, IN_MICROSECONDS, out);
	buffer_printf(out, "Steps, over all workers\n");
	for (enum step step = STEP_SCAN; step < STEPS; step++) {
		if (overview->steps[step].wall <= 0)
			continue;
		write_label("  ", step_specs[step].key, out);
		measure_write(IN_MICROSECONDS, overview->steps[step].wall, out);
		buffer_printf(out, ", %.0f%% on a CPU%s\n",
			      100 * overview->steps[step].cpu / overview->steps[step].wall,
			      step_specs[step].is_shared ? ", shared" : "");
	}
	write_list("Writes of up to so many bytes", &overview->write_sizes, IN_NUMBER, out);
}

void overview_free(struct overview *overview)
{
	vector_free(&overview->causes);
	vector_free(&overview->phases);
	vector_free(&overview->compilers);
	vector_free(&overview->write_sizes);
	arena_free(&overview->arena);
}
