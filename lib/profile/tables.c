/* Profiles as a table of their files, and as stacks. */
#include "base/escape.h"
#include "profile/views.h"

const struct file_column file_columns[FILE_COLUMNS] = {
	{ "worker", "Worker", 0, false, false },
	{ "start_ms", "Start (ms)", 3, false, false },
	{ "time_ms", "Time (ms)", 3, true, true },
	{ "cpu_ms", "CPU with shared (ms)", 3, true, false },
	{ "read_ms", "Read (ms)", 3, true, true },
	{ "parse_ms", "Parse (ms)", 3, true, true },
	{ "solve_ms", "Solve (ms)", 3, true, true },
	{ "fold_ms", "Fold (ms)", 3, true, true },
	{ "shared_ms", "Shared (ms)", 3, true, false },
	{ "bytes", "Bytes", 0, true, false },
	{ "functions", "Functions", 0, true, false },
	{ "lines", "Lines", 0, true, false },
	{ "memory_mb", "Worker's memory (MB)", 1, false, false },
};

void tables_file_row(const struct profile_unit *unit, double row[FILE_COLUMNS])
{
	const double values[FILE_COLUMNS] = {
		unit->span.lane,
		unit->span.start / 1e3,
		unit_own_time(unit) / 1e3,
		unit->span.time.cpu / 1e3,
		unit->steps[STEP_READ] / 1e3,
		unit->steps[STEP_PARSE] / 1e3,
		unit->steps[STEP_SOLVE] / 1e3,
		unit->steps[STEP_FOLD] / 1e3,
		unit->shared / 1e3,
		unit->bytes,
		unit->functions,
		unit->lines,
		unit->memory / (double)MIB,
	};

	memcpy(row, values, sizeof(values));
}

void tables_write_csv(const profile_list *profiles, struct buffer *out)
{
	buffer_add(out, SPAN("run,path"));
	for (size_t column = 0; column < FILE_COLUMNS; column++)
		buffer_printf(out, ",%s", file_columns[column].key);
	buffer_add_char(out, '\n');
	for (const struct profile *profile = profiles->items;
	     profile < profiles->items + profiles->count; profile++) {
		for (size_t i = 0; i < profile->files.count; i++) {
			double row[FILE_COLUMNS];

			tables_file_row(&profile->files.items[i], row);
			escape_for_csv(span_of(profile->name), out);
			buffer_add_char(out, ',');
			escape_for_csv(span_of(profile->files.items[i].span.name), out);
			for (size_t column = 0; column < FILE_COLUMNS; column++)
				buffer_printf(out, ",%.*f", file_columns[column].decimals,
					      row[column]);
			buffer_add_char(out, '\n');
		}
	}
}

/* The format has no way to quote a semicolon. */
static void add_frame(struct span name, struct buffer *stack)
{
	const size_t start = stack->size + (stack->size > 0);

	if (name.size == 0 || span_equal(name, SPAN(".")))
		return;
	if (stack->size > 0)
		buffer_add_char(stack, ';');
	escape_for_terminal(name, stack);
	for (size_t i = start; i < stack->size; i++)
		if (stack->data[i] == ';')
			stack->data[i] = ':';
}

static void add_sample(struct buffer *stack, const char *leaf, double time, struct buffer *out)
{
	const size_t size = stack->size;

	add_frame(span_of(leaf), stack);
	if (time >= 0.5)
		buffer_printf(out, "%s %.0f\n", buffer_string(stack), time);
	stack->size = size;
}

static void add_unit(const struct profile_unit *unit, struct buffer *stack, struct buffer *out)
{
	const size_t size = stack->size;
	double rest = unit_own_time(unit);

	for (struct span path = span_of(unit->span.name); path.size > 0;)
		add_frame(span_cut(&path, '/'), stack);
	for (const enum step *step = unit_steps; *step != STEPS; step++) {
		add_sample(stack, step_specs[*step].name, unit->steps[*step], out);
		rest -= unit->steps[*step];
	}
	add_sample(stack, "", rest, out);
	stack->size = size;
}

/* What is no unit's own, under the phase that it belongs to. */
static void add_steps(const struct overview *overview, struct buffer *stack, struct buffer *out)
{
	static const char *const phases[STEPS] = {
		[STEP_SCAN] = "scanning",        [STEP_SURVEY] = "surveying",
		[STEP_LOCATE] = "reading",       [STEP_SPILL] = "reading",
		[STEP_FORCED_SPILL] = "reading", [STEP_WAIT] = "throttled",
		[STEP_REDUCE] = "merging",       [STEP_FILTER] = "merging",
		[STEP_COMPRESS] = "compressing", [STEP_WRITE] = "writing",
	};
	const size_t size = stack->size;

	for (enum step step = 0; step < STEPS; step++, stack->size = size) {
		if (!phases[step])
			continue;
		add_frame(span_of(phases[step]), stack);
		add_frame(step_specs[step].is_shared ? SPAN("(shared)") : SPAN(""), stack);
		add_sample(stack, step_specs[step].name, overview->steps[step].wall, out);
	}
	add_sample(stack, "serial", overview->facts[FACT_SERIAL], out);
}

void tables_write_stacks(const profile_list *profiles, struct buffer *out)
{
	struct buffer stack = { 0 };

	for (const struct profile *profile = profiles->items;
	     profile < profiles->items + profiles->count; profile++) {
		stack.size = 0;
		if (profiles->count > 1)
			add_frame(span_of(profile->name), &stack);
		add_steps(&profile->overview, &stack, out);
		add_frame(SPAN("reading"), &stack);
		for (size_t i = 0; i < profile->files.count; i++)
			add_unit(&profile->files.items[i], &stack, out);
	}
	buffer_free(&stack);
}
