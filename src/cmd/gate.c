/* covfold gate: holds tracefiles against the rules, and gives a verdict. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/cursor.h"
#include "base/file.h"
#include "base/path.h"
#include "filter/letters.h"
#include "gate/git.h"
#include "gate/present.h"
#include "input/tracefile/read.h"

struct gate {
	struct reading reading;
	struct gate_rules rules; /* it shares the lists of the settings' */
	bool has_diff;
	struct diff diff;
	struct changes changes;
	struct tally tally;
	struct verdict verdict;
};

static void override(struct percent *limit, struct percent given)
{
	if (given.is_set)
		*limit = given;
}

static struct gate_rules rules_of(const struct settings *settings)
{
	struct gate_rules rules = settings->gate;

	for (enum kind kind = 0; kind < KINDS; kind++)
		override(&rules.total[kind], settings->fail_under[kind]);
	override(&rules.changed_lines, settings->fail_under_changed);
	override(&rules.max_drop, settings->max_drop);
	return rules;
}

static bool read_diff_file(const char *path, struct buffer *text, problem_list *problems)
{
	const int fd =
		strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
	const bool ok = fd >= 0 && file_read_some(fd, text, SIZE_MAX);

	if (!ok)
		problems_add(problems, PROBLEM_DIFF, path, 0, "%s", strerror(errno));
	if (fd >= 0)
		close(fd);
	return ok;
}

static bool load_diff(struct gate *gate)
{
	struct driver *const driver = &gate->reading.driver;
	const struct settings *const settings = driver->settings;
	const bool from_input = settings->diff && strcmp(settings->diff, "-") == 0;
	const char *const name = from_input ? "standard input" : settings->diff;
	struct buffer text = { 0 };

	if (settings->diff && settings->since)
		return fail_as(&driver->error, ERROR_USAGE, "give either --diff or --since");
	if (from_input && (string_list_has(&settings->operands, "-") ||
			   string_list_has(&settings->baseline, "-")))
		return fail_as(&driver->error, ERROR_USAGE,
			       "the diff and a tracefile cannot both come from standard input");
	gate->has_diff = settings->diff || settings->since;

	const bool ok =
		!gate->has_diff ||
		((settings->diff ? read_diff_file(settings->diff, &text, &driver->problems)
				 : git_diff_since(settings->since, &text, &driver->error)) &&
		 diff_parse(&gate->diff, buffer_span(&text), name ? name : "git diff",
			    &driver->problems));

	buffer_free(&text);
	changes_open(&gate->changes, &gate->diff, driver->checkout, driver->root);
	return ok;
}

/* Takes the baseline's sources out of the group. It describes an older text, so it is neither
 * compared with the rest nor filtered. */
static struct totals take_baseline(struct source_group *group, const struct finisher *finisher)
{
	struct source_group before = {
		.sources = arena_array(group->arena, struct source, group->count),
		.arena = group->arena,
		.counts_leaders = filters_have(finisher->filters, FILTER_FUNCTION)
	};
	size_t kept = 0;

	for (size_t i = 0; i < group->count; i++) {
		if (group->sources[i].key.side == SIDE_MAIN)
			group->sources[kept++] = group->sources[i];
		else
			before.sources[before.count++] = group->sources[i];
	}
	group->count = kept;
	if (before.count == 0)
		return (struct totals){ 0 };
	letters_pair(&before);

	const struct source sum = group_sum(&before);

	return group_totals(&before, &sum);
}

/* A note is empty, or the totals in the baseline and then what changes_note() adds. */
static void finish(void *context, struct finisher *finisher, struct source_group *group,
		   struct buffer *note, problem_list *problems)
{
	const struct gate *const gate = context;
	const struct totals before = take_baseline(group, finisher);

	if (group->count > 0)
		finish_group(finisher, group, problems);
	group_drop_empty(group);

	const bool changed =
		group->count > 0 && changes_may_touch(&gate->changes, group->sources->key.path);

	if (before.sources > 0 || changed)
		buffer_add_object(note, before);
	if (changed) {
		const struct source sum = group_sum(group);

		changes_note(&gate->changes, &sum, group->arena, note);
	}
}

static void add_source(void *visitor, const struct index_entry *entry)
{
	struct gate *const gate = visitor;
	struct cursor note = cursor_over(entry->note);
	struct figures figures = { .now = entry->totals };

	cursor_copy_object(&note, figures.before);
	tally_add(&gate->tally, entry->path, &figures);
	if (entry->totals.sources > 0)
		changes_add(&gate->changes, entry->path, cursor_take(&note, note.left));
}

/* Unless it is known where the tracefile would have the file, no --include can be held against it:
 * a diff whose paths match nothing would pass. */
static bool is_excluded(void *context, struct span path)
{
	struct gate *const gate = context;
	struct driver *const driver = &gate->reading.driver;
	const struct span prefix = gate->changes.prefix;
	const struct span local = path_resolve(&driver->arena, driver->checkout, path);

	if (prefix.size > 0)
		return !path_rules_keep(driver->rules, path_resolve(&driver->arena, prefix, path));
	if (gate->changes.has_local_sources)
		return !path_rules_keep(driver->rules, local);
	return path_rules_exclude(driver->rules, path_resolve(&driver->arena, SPAN("/"), path));
}

static bool judge(struct gate *gate)
{
	struct driver *const driver = &gate->reading.driver;
	const struct changes *const changes = gate->has_diff ? &gate->changes : NULL;
	const struct evidence evidence = { &gate->tally, changes,
					   driver->settings->baseline.count > 0, is_excluded,
					   gate };
	const struct results results = { &gate->reading.totals, &gate->reading.rows, &gate->rules,
					 &gate->verdict, changes };
	const size_t problems = driver->problems.count;

	if (!pipeline_walk(driver->pipeline, add_source, gate, &driver->error))
		return false;
	tally_close(&gate->tally);
	changes_resolve(&gate->changes, &driver->problems);
	if (driver->problems.count > problems)
		return false;
	verdict_reach(&gate->verdict, &evidence);
	return driver_write(driver, SPAN(""), &results);
}

static void print_verdict(const struct gate *gate)
{
	const struct driver *const driver = &gate->reading.driver;
	FILE *const stream = driver_results_stream(driver);
	const char *const no_colour = getenv("NO_COLOR");
	const bool in_colour = terminal_is_capable(fileno(stream)) && !(no_colour && *no_colour);
	struct buffer text = { 0 };

	present_as_table(&gate->verdict, in_colour, driver->settings->verbose > 0, &text);
	fputs(buffer_string(&text), stream);
	buffer_free(&text);
}

static enum status run_gate(const struct settings *settings)
{
	struct gate gate = { .rules = rules_of(settings) };
	bool done = reading_open(&gate.reading, settings, FOR_GATE);

	gate.tally = tally_start(&gate.rules);
	gate.reading.finish = finish;
	gate.reading.context = &gate;
	done = done && load_diff(&gate) && reading_run(&gate.reading) && judge(&gate);

	enum status status = driver_report(&gate.reading.driver);

	if (done)
		print_verdict(&gate);
	if (status == STATUS_OK && !gate.verdict.passed)
		status = STATUS_GATE;
	verdict_free(&gate.verdict);
	tally_free(&gate.tally);
	changes_free(&gate.changes);
	diff_free(&gate.diff);
	reading_close(&gate.reading);
	return status;
}

const struct command gate_command = {
	.name = "gate",
	.bit = FOR_GATE,
	.operands = "TRACEFILE...",
	.summary = "hold coverage against limits, a diff and a baseline",
	.description =
		"Hold the tracefiles, added up, against the rules in .covfold.yaml and those given\n"
		"here. For example: covfold gate --since main --fail-under-changed 90 app.info\n" TRACEFILE_HELP,
	.run = run_gate,
};
