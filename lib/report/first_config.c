/* A first .covfold.yaml: what to leave out, and limits that the rest meets. */
#include <inttypes.h>

#include "base/escape.h"
#include "base/path.h"
#include "base/table.h"
#include "path/purpose.h"
#include "report/report.h"

/* How many patterns are written for the sources that no build compiled. */
enum { MOST_UNCOMPILED = 20 };

enum { USUAL_CHANGED_RATE = 80 };

struct left_out {
	struct span pattern;
	enum purpose purpose;
	struct totals totals;
};

struct survey {
	struct table by_pattern;
	VECTOR(struct left_out *) left_out;
	struct totals kept;
	struct arena arena;
};

/* The note is the purpose, and then the pattern. */
static bool note_purpose(const struct report *report, struct analysis *analysis,
			 const struct report_part *part, struct error *error)
{
	const struct places *const places = report->context->places;
	const struct source_text *const text = source_file_text(&analysis->file);
	const struct judged_purpose judged =
		purpose_of(places->root, name_in_project(places, analysis->path),
			   text ? text->bytes : SPAN(""), analysis->arena);

	(void)error;
	buffer_add_char(part->note, (char)judged.purpose);
	buffer_add(part->note, judged.pattern);
	return true;
}

static void add_source(struct survey *survey, const struct source_record *source)
{
	if (source->note.data[0] == PURPOSE_PRODUCT) {
		totals_add(&survey->kept, &source->totals);
		return;
	}

	struct left_out *const group = table_intern(&survey->by_pattern, &survey->arena,
						    span_after(source->note, 1), struct left_out);

	if (group->totals.sources == 0)
		*vector_push(&survey->left_out) = group;
	group->purpose = (enum purpose)source->note.data[0];
	totals_add(&group->totals, &source->totals);
}

/* A string of JSON is one of YAML. */
static void add_pattern(const char *indent, struct span pattern, struct arena *arena,
			struct buffer *out)
{
	buffer_printf(out, "%s- ", indent);
	escape_for_json(span_of(arena_printf(arena, "./%.*s", SPAN_ARGS(pattern))), out);
}

static void add_excludes(struct survey *survey, struct buffer *out)
{
	static const char *const names[PURPOSES] = { [PURPOSE_TEST] = "tests",
						     [PURPOSE_EXAMPLE] = "examples or benchmarks",
						     [PURPOSE_VENDORED] = "vendored",
						     [PURPOSE_GENERATED] = "generated" };

	buffer_add(
		out,
		survey->left_out.count > 0
			? SPAN("\n# What does not count. A pattern that begins with ./ is from this directory.\nexclude:\n")
			: SPAN("\n# No tests, vendored or generated code were seen. To leave some out:\n# exclude: [\"./tests/*\"]\n"));
	for (size_t i = 0; i < survey->left_out.count; i++) {
		const struct left_out *const group = survey->left_out.items[i];

		add_pattern("  ", group->pattern, &survey->arena, out);
		buffer_printf(out, "  # %s: %" PRIu64 " file%s, %" PRIu64 " line%s\n",
			      names[group->purpose], group->totals.sources,
			      plural(group->totals.sources), group->totals.lines.found,
			      plural(group->totals.lines.found));
	}
}

static void add_uncompiled(const struct report_writer *writer, struct survey *survey)
{
	const string_list *const names = &writer->results->uncompiled;
	span_list patterns = { 0 };

	for (size_t i = 0; i < names->count; i++) {
		const struct span pattern =
			purpose_of(writer->report->context->places->root, span_of(names->items[i]),
				   SPAN(""), &survey->arena)
				.pattern;
		struct left_out *const group =
			table_intern(&survey->by_pattern, &survey->arena, pattern, struct left_out);

		if (usual_role_of(span_of(names->items[i])) == ROLE_UNIT &&
		    group->totals.sources++ == 0)
			*vector_push(&patterns) = pattern;
	}
	if (patterns.count > 0)
		buffer_add(
			writer->out,
			SPAN("    # This build has no data of these. A change to any other such source fails.\n    allow-no-data:\n"));
	for (size_t i = 0; i < smaller_of(patterns.count, MOST_UNCOMPILED); i++) {
		add_pattern("      ", patterns.items[i], &survey->arena, writer->out);
		buffer_add_char(writer->out, '\n');
	}
	if (patterns.count > MOST_UNCOMPILED)
		buffer_printf(writer->out, "      # 'covfold show --unused' names the other %zu.\n",
			      patterns.count - MOST_UNCOMPILED);
	vector_free(&patterns);
}

static uint64_t whole_rate(struct ratio ratio)
{
	return rate_print_down(ratio, 0).billionths / ONE_PERCENT;
}

static void add_rules(const struct report_writer *writer, struct survey *survey)
{
	struct buffer *const out = writer->out;

	buffer_add(
		out,
		SPAN("\ngate:\n  # What the project meets today. Raise these as the tests grow.\n  total:\n"));
	for (enum kind kind = 0; kind < KINDS; kind++) {
		const struct ratio ratio = totals_of(&survey->kept, kind);

		if (ratio.found > 0)
			buffer_printf(out, "    %s: %" PRIu64 "  # %" PRIu64 " of %" PRIu64 "\n",
				      kind_name(kind), whole_rate(ratio), ratio.hit, ratio.found);
	}
	buffer_printf(
		out,
		"  # With --history or --baseline: how many points the rate of lines may fall.\n"
		"  baseline: {max-drop: 0.5}\n"
		"  # With --since: the lines that a change adds, if they are at least 5.\n"
		"  changed:\n    lines: %" PRIu64 "\n    min-lines: 5\n",
		(uint64_t)smaller_of(whole_rate(survey->kept.lines), USUAL_CHANGED_RATE));
	add_uncompiled(writer, survey);
}

static bool write_config(struct report_writer *writer)
{
	struct survey survey = { 0 };

	for (const struct source_record *source = NULL; writer_next(writer, &source);)
		add_source(&survey, source);

	const bool ok =
		survey.kept.lines.hit > 0 ||
		fail_as(writer->error, ERROR_UNREADABLE,
			"no line of the project's own code has run, so there is nothing to set limits by; run the tests first, as in: covfold run -- make test");

	if (ok) {
		buffer_add(
			writer->out,
			SPAN("# The options and the rules of covfold; 'man covfold.yaml' has them all.\nproject: true\n"));
		add_excludes(&survey, writer->out);
		add_rules(writer, &survey);
	}
	vector_free(&survey.left_out);
	arena_free(&survey.arena);
	return ok;
}

const struct report_format first_config_format = {
	.needs = NEEDS_TEXT | NEEDS_UNCOMPILED | NEEDS_ALL_SHARDS,
	.source = note_purpose,
	.write = write_config,
};
