#include "driver/reports.h"

#include <inttypes.h>

#include "base/path.h"
#include "cli/spelling.h"
#include "gate/present.h"
#include "report/tables.h"
#include "report/xml.h"

/* GitHub takes 65,536 characters in a comment. No character is less than a byte. */
enum { MARKDOWN_LIMIT = 65000, MARKDOWN_RESERVE = 100 };

enum { TEXT_COBERTURA = 1, TEXT_SONAR = 2 };

static const char *const format_names[REPORT_FORMATS] = {
	[REPORT_COBERTURA] = "cobertura", [REPORT_SONAR] = "sonar",
	[REPORT_JSON] = "json",           [REPORT_CSV] = "csv",
	[REPORT_MARKDOWN] = "markdown",   [REPORT_JUNIT] = "junit",
	[REPORT_GITHUB] = "github",       [REPORT_COBERTURA_CHANGED] = "cobertura-changed",
};

/* One report on its way into the coordinator's spool. */
struct writer {
	const struct reports *reports;
	const struct results *results;
	struct pipeline *pipeline;
	struct spool *spool;
	struct buffer *out; /* the spool's */
	struct error *error;
	bool ok;

	/* From a walk of the index */
	struct tally tally;
	struct ranking worst;
	struct totals changed;
};

bool report_request_parse(const char *text, struct report_request *request, struct error *error)
{
	struct span path = span_of(text);
	struct spelling spelling = { .typed = span_cut(&path, ':') };

	if (path.size == 0)
		return fail_as(
			error, ERROR_USAGE,
			"--report needs FORMAT:FILE, such as cobertura:coverage.xml, not '%s'",
			text);
	for (enum report_format format = 0; format < REPORT_FORMATS; format++) {
		*request = (struct report_request){ format, path.data };
		if (span_equal(spelling.typed, span_of(format_names[format])))
			return true;
		spelling_offer(&spelling, format_names[format]);
	}
	return spelling_fail(&spelling, "report format", "", error);
}

bool report_suits(enum report_format format, enum command_bit command,
		  const struct settings *settings)
{
	if (format == REPORT_COBERTURA_CHANGED)
		return command == FOR_GATE && (settings->diff || settings->since);
	return command == FOR_GATE || format < REPORT_JUNIT;
}

bool reports_open(struct reports *reports, const struct settings *settings,
		  enum command_bit command, struct span base, struct error *error)
{
	reports->base = base;
	for (size_t i = 0; i < settings->reports.count; i++) {
		struct report_request request;

		if (!report_request_parse(settings->reports.items[i], &request, error))
			return false;
		if (!report_suits(request.format, command, settings))
			return fail_as(error, ERROR_USAGE,
				       "a %s report comes only from 'covfold gate'%s",
				       format_names[request.format],
				       request.format == REPORT_COBERTURA_CHANGED
					       ? " with --diff or --since"
					       : "");

		struct report *const report = vector_push(&reports->list);

		report->format = request.format;
		reports->formats |= 1U << request.format;
		if (!output_open(&report->output, request.path, error))
			return false;
	}
	return true;
}

static struct span short_name(const struct reports *reports, struct span path)
{
	path_below(path, reports->base, &path);
	return path;
}

static void format_source(const void *context, uint32_t text, const struct source *sum,
			  const struct totals *totals, struct buffer *out)
{
	const struct reports *const reports = context;

	if (text == TEXT_COBERTURA &&
	    reports->formats & (1U << REPORT_COBERTURA | 1U << REPORT_COBERTURA_CHANGED))
		cobertura_source(sum, totals, short_name(reports, sum->key.path), out);
	if (text == TEXT_SONAR && reports->formats & 1U << REPORT_SONAR)
		sonar_source(sum, out);
}

struct extra_texts reports_texts(const struct reports *reports)
{
	return (struct extra_texts){ format_source, reports };
}

static void walk(struct writer *writer,
		 void (*visit)(void *writer, const struct index_entry *entry))
{
	const bool walked = pipeline_walk(writer->pipeline, visit, writer, writer->error);

	writer->ok &= walked;
}

static void drain(struct writer *writer)
{
	writer->ok = writer->ok && spool_drain(writer->spool, writer->error);
	if (!writer->ok)
		writer->out->size = 0;
}

static void add_changed(void *visitor, const struct index_entry *entry)
{
	struct writer *const writer = visitor;

	if (changes_touch(writer->results->changes, entry->path))
		totals_add(&writer->changed, &entry->totals);
}

static void add_csv_row(void *visitor, const struct index_entry *entry)
{
	struct writer *const writer = visitor;

	if (entry->totals.sources > 0)
		csv_row(entry->path, &entry->totals, writer->out);
	drain(writer);
}

static void add_json_row(void *visitor, const struct index_entry *entry)
{
	struct writer *const writer = visitor;

	if (entry->totals.sources == 0)
		return;
	buffer_add(writer->out, writer->tally.all.now.sources > 0 ? SPAN(",\n  ") : SPAN("\n  "));
	json_row("path", entry->path, &entry->totals, writer->out);
	tally_add(&writer->tally, entry->path, &(struct figures){ .now = entry->totals });
	drain(writer);
}

static void write_json(struct writer *writer)
{
	const struct results *const results = writer->results;
	struct buffer *const out = writer->out;

	buffer_printf(
		out,
		"{\"format\": \"covfold-report\", \"version\": 1,\n\"totals\": {\"files\": %" PRIu64
		", ",
		results->totals->sources);
	json_totals(results->totals, out);
	buffer_add(out, SPAN("},\n\"files\": ["));
	walk(writer, add_json_row);
	buffer_add(out, SPAN("],\n\"components\": ["));
	for (size_t i = 0; i < results->rules->components.count; i++) {
		buffer_add(out, i > 0 ? SPAN(",\n  ") : SPAN("\n  "));
		json_row("name", span_of(results->rules->components.items[i].name),
			 &writer->tally.components[i].now, out);
	}
	buffer_add_char(out, ']');
	if (results->verdict) {
		buffer_add(out, SPAN(",\n\"gate\": "));
		present_as_json(results->verdict, out);
	}
	buffer_add(out, SPAN("}\n"));
}

static void rank(void *visitor, const struct index_entry *entry)
{
	struct writer *const writer = visitor;

	tally_add(&writer->tally, entry->path, &(struct figures){ .now = entry->totals });
	if (entry->totals.lines.found > 0)
		ranking_offer(&writer->worst, short_name(writer->reports, entry->path),
			      &entry->totals);
}

/* Adds as many of the rows as `limit` allows. */
static void add_markdown_table(const char *title, struct ranking *ranking,
			       const struct summary_rows *columns, size_t limit,
			       struct buffer *page)
{
	size_t shown = 0;

	if (ranking->offered == 0)
		return;
	ranking_close(ranking);
	markdown_head(title, columns, page);
	for (; shown < ranking->worst.count; shown++) {
		const struct ranked *const row = &ranking->worst.items[shown];
		const size_t start = page->size;

		markdown_row(span_of(row->path), &row->totals, columns, page);
		if (page->size + MARKDOWN_RESERVE > limit) {
			page->size = start;
			break;
		}
	}
	if (shown < ranking->offered)
		buffer_printf(page, "\nand %" PRIu64 " more, none of them worse\n",
			      ranking->offered - shown);
}

static void write_markdown(struct writer *writer)
{
	const struct results *const results = writer->results;
	const struct verdict *const verdict = results->verdict;
	struct ranking components = { .kind = KIND_LINES };
	struct buffer page = { 0 };

	walk(writer, rank);
	buffer_printf(&page, "## Coverage%s\n",
		      !verdict          ? ""
		      : verdict->passed ? ": the gate passed"
					: ": the gate failed");
	markdown_head("", results->rows, &page);
	markdown_row(SPAN("Total"), results->totals, results->rows, &page);
	if (verdict)
		present_as_markdown(verdict, MARKDOWN_LIMIT * 2 / 3, &page);
	for (size_t i = 0; i < results->rules->components.count; i++)
		if (writer->tally.components[i].now.lines.found > 0)
			ranking_offer(&components,
				      span_of(results->rules->components.items[i].name),
				      &writer->tally.components[i].now);
	add_markdown_table("Component", &components, results->rows, MARKDOWN_LIMIT * 5 / 6, &page);
	add_markdown_table("File", &writer->worst, results->rows, MARKDOWN_LIMIT, &page);
	buffer_add(writer->out, buffer_span(&page));
	buffer_free(&page);
	ranking_free(&components);
}

/* Writes the head, which is all of most reports, and says what is to follow. */
static struct span write_head(struct writer *writer, enum report_format format,
			      struct emission *emission)
{
	const struct results *const results = writer->results;

	switch (format) {
	case REPORT_COBERTURA_CHANGED:
		walk(writer, add_changed);
		*emission = (struct emission){ .text = TEXT_COBERTURA,
					       .wants = changes_touch,
					       .context = results->changes };
		cobertura_head(&writer->changed, writer->reports->base, writer->out);
		return COBERTURA_TAIL;
	case REPORT_COBERTURA:
		emission->text = TEXT_COBERTURA;
		cobertura_head(results->totals, writer->reports->base, writer->out);
		return COBERTURA_TAIL;
	case REPORT_SONAR:
		emission->text = TEXT_SONAR;
		buffer_add(writer->out, SONAR_HEAD);
		return SONAR_TAIL;
	case REPORT_JSON:
		write_json(writer);
		break;
	case REPORT_CSV:
		csv_head(writer->out);
		walk(writer, add_csv_row);
		break;
	case REPORT_MARKDOWN:
		write_markdown(writer);
		break;
	case REPORT_JUNIT:
		present_as_junit(results->verdict, writer->out);
		break;
	default:
		present_for_github(results->verdict, results->changes, writer->out);
		break;
	}
	return SPAN("");
}

bool reports_write(struct reports *reports, struct pipeline *pipeline,
		   const struct results *results, struct error *error)
{
	struct spool *const spool = pool_spool(pipeline_pool(pipeline));
	bool ok = true;

	for (size_t i = 0; ok && i < reports->list.count; i++) {
		struct report *const report = &reports->list.items[i];
		struct writer writer = {
			reports,         results, pipeline, spool,
			&spool->pending, error,   true,     .tally = tally_start(results->rules)
		};
		struct emission emission = { .text = NO_TEXT };
		const uint64_t start = spool_position(spool);
		const struct span tail = write_head(&writer, report->format, &emission);

		tally_free(&writer.tally);
		ranking_free(&writer.worst);
		emission.head = spool_since(spool, start);
		emission.tail = spool_add(spool, tail);
		ok = writer.ok && pipeline_emit(pipeline, &emission, &report->output, error);
	}
	return ok;
}

void reports_close(struct reports *reports)
{
	for (size_t i = 0; i < reports->list.count; i++)
		output_close(&reports->list.items[i].output);
	vector_free(&reports->list);
}
