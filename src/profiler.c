#include "profiler.h"

#include <stdio.h>
#include <sys/utsname.h>

#include "engine/machine.h"

static char *const *command_line;

void profiler_set_command_line(char *const *words)
{
	command_line = words;
}

/* As a shell would need it. */
static void add_word(const char *word, struct buffer *line)
{
	const bool is_plain = *word && !word[strcspn(word, " \t\n'\"\\$*?[]#&;|<>(){}`!~")];

	buffer_printf(line, "%s%s", line->size > 0 ? " " : "", is_plain ? "" : "'");
	for (; *word; word++)
		buffer_add(line, *word == '\'' ? SPAN("'\\''") : (struct span){ word, 1 });
	buffer_add(line, is_plain ? SPAN("") : SPAN("'"));
}

static void describe(struct run *run)
{
	struct utsname system = { 0 };
	struct buffer line = { 0 };

	uname(&system);
	for (char *const *word = command_line; word && *word; word++)
		add_word(*word, &line);
	run->command = arena_copy(&run->arena, buffer_span(&line)).data;
	run->host = arena_copy(&run->arena, span_of(system.nodename)).data;
	run->facts[FACT_CORES] = machine_probe("").processors;
	buffer_free(&line);
}

bool profiler_start(struct profiler *profiler, const struct settings *settings,
		    const struct pool_options *pool, struct error *error)
{
	if (!settings->profile && !settings->stats)
		return true;
	profiler->output.fd = -1;
	if ((settings->profile && !output_open(&profiler->output, settings->profile, error)) ||
	    !trace_open(pool->workers + 1, pool->temporary_directory, error)) {
		output_close(&profiler->output);
		return false;
	}
	profiler->is_on = true;
	profiler->recorder.output = settings->profile ? &profiler->output : NULL;
	profiler->recorder.run.facts[FACT_BUDGET] =
		(double)smaller_of(pool->budget.total, INT64_MAX / 2);
	trace_begin(STEP_SERIAL);
	describe(&profiler->recorder.run);
	return true;
}

static void add_source(void *recorder, const struct index_entry *entry)
{
	if (entry->totals.sources > 0)
		record_source(recorder, entry->path, &entry->totals);
}

bool profiler_add_sources(struct profiler *profiler, const struct pipeline *pipeline,
			  struct error *error)
{
	return !profiler->is_on || pipeline_walk(pipeline, add_source, &profiler->recorder, error);
}

bool profiler_finish(struct profiler *profiler, const struct settings *settings,
		     const char *outcome, size_t errors, size_t warnings, struct error *error)
{
	struct run *const run = &profiler->recorder.run;

	if (!profiler->is_on)
		return true;
	profiler->is_on = false;
	run->outcome = outcome;
	run->facts[FACT_ERRORS] = (double)errors;
	run->facts[FACT_WARNINGS] = (double)warnings;

	const bool ok = record_finish(&profiler->recorder, error);

	if (settings->stats) {
		struct buffer text = { 0 };

		run_write_stats(run, &text);
		fputs(buffer_string(&text), stderr);
		buffer_free(&text);
	}
	trace_close();
	record_free(&profiler->recorder);
	output_close(&profiler->output);
	return ok;
}
