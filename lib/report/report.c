#include "report/report.h"

#include "base/cursor.h"

// clang-format off
const struct report_format *const report_formats[] = {
	&tracefile_format,
	&show_format,
	&html_format,
	&summary_format,
	&list_format,
	&tests_format,
	&cobertura_format,
	&cobertura_changed_format,
	&sonar_format, &sarif_format,
	&json_format,
	&csv_format,
	&markdown_format,
	&badge_format,
	&verdict_format,
	&junit_format,
	&github_format,
	NULL,
};
// clang-format on

bool report_is_possible(const struct report_format *format, const struct report_terms *terms,
			struct error *error)
{
	const bool needs_diff = format->needs & NEEDS_DIFF;

	if ((format->needs & NEEDS_VERDICT && !terms->judges) || (needs_diff && !terms->has_diff))
		return fail_as(error, ERROR_USAGE, "a %s report comes only from 'covfold gate'%s",
			       format->name, needs_diff ? " with --diff or --since" : "");
	return true;
}

struct printed_rate report_rate(const struct report *report, enum kind kind, struct ratio ratio)
{
	return rate_print(ratio, 1, rules_missed_limit(report->context->rules, kind, ratio));
}

/* The note of an index entry is this, the summary of the changes, and then each report's part. */
struct record_header {
	uint64_t file_hash;
	uint32_t changed_file;
	uint32_t changes_size;
};

/* A part is this, and then the report's own note. */
struct part_header {
	struct extent text;
	uint64_t note_size;
};

static bool add_part(const struct report *report, struct analysis *analysis, struct buffer *scratch,
		     struct finished_source *result, struct error *error)
{
	const uint64_t text_start = spool_position(result->spool);
	const size_t start = result->note->size;
	struct part_header header = { 0 };

	buffer_add_object(result->note, header);

	const bool ok = !report->format->source ||
			report->format->source(report, analysis,
					       &(struct report_part){ &result->spool->pending,
								      result->note, scratch },
					       error);

	header = (struct part_header){ spool_since(result->spool, text_start),
				       result->note->size - start - sizeof(header) };
	memcpy(result->note->data + start, &header, sizeof(header));
	return ok;
}

bool record_make(struct analysis *analysis, uint64_t file_hash, const struct report *reports,
		 size_t count, struct buffer *scratch, struct finished_source *result,
		 struct error *error)
{
	const struct source_changes *const changes = analysis->changes;
	const bool has_changes =
		changes && (analysis->changed_file || changes->categories[KIND_LINES] ||
			    changes->summary.counts.before.sources > 0);
	struct record_header header = { file_hash, analysis->changed_file, 0 };

	result->totals = analysis->totals;
	if (analysis->totals.sources == 0 && !has_changes)
		return true;
	buffer_add_object(result->note, header);
	if (has_changes)
		change_summary_encode(&changes->summary, result->note);
	header.changes_size = (uint32_t)(result->note->size - sizeof(header));
	memcpy(result->note->data, &header, sizeof(header));
	for (size_t i = 0; analysis->totals.sources > 0 && i < count; i++)
		if (!add_part(&reports[i], analysis, scratch, result, error))
			return false;
	return true;
}

/* Sets the part of the report with this number, counting from 1. */
static struct source_record read_record(const struct index_entry *entry, uint32_t number)
{
	struct cursor rest = cursor_over(entry->note);
	struct record_header header;

	cursor_copy_object(&rest, header);

	struct source_record record = { entry->path, entry->totals, header.file_hash,
					header.changed_file,
					.changes = cursor_take(&rest, header.changes_size) };

	for (; number > 0; number--) {
		struct part_header part;

		cursor_copy_object(&rest, part);
		record.text = part.text;
		record.note = cursor_take(&rest, part.note_size);
	}
	return record;
}

struct source_record record_read(const struct index_entry *entry)
{
	return read_record(entry, 0);
}

static void end_walk(struct report_writer *writer)
{
	writer->emitter.ok &= index_close(&writer->walk);
}

bool writer_next(struct report_writer *writer, const struct source_record **source)
{
	const struct index_entry *entry;

	if (!*source) {
		end_walk(writer);
		writer->walk = pipeline_walk(writer->results->pipeline, writer->error);
	}
	if (writer->report->output)
		emitter_drain(&writer->emitter);
	do
		entry = writer->emitter.ok ? index_next(&writer->walk) : NULL;
	while (entry && entry->totals.sources == 0);
	if (!entry)
		return false;
	writer->source = read_record(entry, writer->report->number + 1);
	*source = &writer->source;
	return true;
}

void writer_copy_text(struct report_writer *writer, struct extent text)
{
	emitter_drain(&writer->emitter);
	emitter_add(&writer->emitter, text);
}

void writer_copy_texts(struct report_writer *writer)
{
	for (const struct source_record *source = NULL; writer_next(writer, &source);)
		writer_copy_text(writer, source->text);
}

bool writer_read_text(struct report_writer *writer, struct extent text, struct buffer *to)
{
	writer->emitter.ok = writer->emitter.ok &&
			     (text.size == 0 || spools_read(pool_spools(writer->emitter.pool), text,
							    to, writer->error));
	return writer->emitter.ok;
}

bool report_write(struct report *report, struct results *results, struct error *error)
{
	struct pool *const pool = pipeline_pool(results->pipeline);
	const struct verdict *const verdict = &results->verdict;
	struct report_writer writer = {
		.report = report,
		.results = results,
		.error = error,
		.emitter = report->output ? emitter_start(pool, report->output, error)
					  : (struct emitter){ &report->text, true, .pool = pool },
		.walk.ok = true,
	};

	if (report->shows_verdict &&
	    (!(report->format->needs & USES_VERDICT) ||
	     verdict_count(verdict, OUTCOME_SKIPPED) < verdict->results.count))
		writer.verdict = verdict;
	writer.out = writer.emitter.text;
	if (!report->format->write(&writer))
		writer.emitter.ok = false;
	end_walk(&writer);
	if (!report->output)
		return writer.emitter.ok;
	return report->output->is_directory ? emitter_abandon(&writer.emitter)
					    : emitter_finish(&writer.emitter);
}
