#include "ui/profiler.h"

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

void profiler_start(struct profiler *profiler, struct output *output,
		    const struct pool_options *pool)
{
	trace_open(pool->workers + 1, pool->temporary_directory);
	profiler->is_on = true;
	profiler->recorder.output = output;
	profiler->recorder.overview.facts[FACT_BUDGET] =
		(double)smaller_of(pool->budget.total, INT64_MAX / 2);
	trace_begin(STEP_SERIAL);
	describe(&profiler->recorder.overview);
}

bool profiler_add_sources(struct profiler *profiler, const struct pipeline *pipeline,
			  struct error *error)
{
	if (!profiler->is_on)
		return true;

	struct index_walk walk = pipeline_walk(pipeline, error);

	for (const struct index_entry *entry; (entry = index_next(&walk));)
		if (entry->totals.sources > 0)
			record_source(&profiler->recorder, entry->path, &entry->totals);
	return index_close(&walk);
}

void profiler_add_problem(struct profiler *profiler, const struct problem *problem,
			  enum severity severity)
{
	struct overview *const overview = &profiler->recorder.overview;
	struct buffer cause = { 0 };

	overview->facts[FACT_WARNINGS] += severity == SEVERITY_WARNING;
	overview->facts[FACT_ERRORS] += severity == SEVERITY_ERROR;
	if (severity != SEVERITY_ERROR || overview->causes.count == MOST_CAUSES)
		return;
	buffer_add(&cause, span_of(problem->file));
	if (problem->line > 0)
		buffer_printf(&cause, ":%u", (unsigned)problem->line);
	buffer_printf(&cause, "%s%s", cause.size > 0 ? ": " : "", problem->text);
	*vector_push(&overview->causes) = arena_copy(&overview->arena, buffer_span(&cause)).data;
	buffer_free(&cause);
}

bool profiler_finish(struct profiler *profiler, bool prints_stats, struct error *error)
{
	struct overview *const overview = &profiler->recorder.overview;

	profiler->is_on = false;

	struct output *const output = profiler->recorder.output;
	const bool ok = record_finish(&profiler->recorder, error) &&
			(!output || output_commit(output, error));

	if (prints_stats) {
		struct buffer text = { 0 };

		overview_write_stats(overview, &text);
		fputs(buffer_string(&text), stderr);
		buffer_free(&text);
	}
	trace_close();
	record_free(&profiler->recorder);
	return ok;
}
