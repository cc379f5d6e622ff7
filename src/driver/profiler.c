#include "driver/profiler.h"

#include <stdio.h>
#include <sys/utsname.h>

#include "system/machine.h"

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

static void describe(struct overview *overview)
{
	struct utsname system = { 0 };
	struct buffer line = { 0 };

	uname(&system);
	for (char *const *word = command_line; word && *word; word++)
		add_word(*word, &line);
	overview->command = arena_copy(&overview->arena, buffer_span(&line)).data;
	overview->host = arena_copy(&overview->arena, span_of(system.nodename)).data;
	overview->facts[FACT_CORES] = machine_probe("").processors;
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
	profiler->recorder.overview.facts[FACT_BUDGET] =
		(double)smaller_of(pool->budget.total, INT64_MAX / 2);
	trace_begin(STEP_SERIAL);
	describe(&profiler->recorder.overview);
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
	struct overview *const overview = &profiler->recorder.overview;

	if (!profiler->is_on)
		return true;
	profiler->is_on = false;
	overview->outcome = outcome;
	overview->facts[FACT_ERRORS] = (double)errors;
	overview->facts[FACT_WARNINGS] = (double)warnings;

	const bool ok = record_finish(&profiler->recorder, error);

	if (settings->stats) {
		struct buffer text = { 0 };

		overview_write_stats(overview, &text);
		fputs(buffer_string(&text), stderr);
		buffer_free(&text);
	}
	trace_close();
	record_free(&profiler->recorder);
	output_close(&profiler->output);
	return ok;
}
