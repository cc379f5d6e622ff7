#include "report/report.h"

#include "base/path.h"
#include "report/writer.h"

struct span report_short_name(const struct report *report, struct span path)
{
	path_below(path, report->context->base, &path);
	return path;
}

bool report_add_source(const struct report *report, const struct source_view *view,
		       struct finished_source *result, struct error *error)
{
	const struct report_part part = { &result->spool->pending, result->note };
	const uint64_t text_start = spool_position(result->spool);
	const size_t start = part_begin(result->note);
	const bool ok =
		!report->format->source || report->format->source(report, view, &part, error);

	part_end(result->note, start, spool_since(result->spool, text_start));
	return ok;
}

static void end_walk(struct report_writer *writer)
{
	writer->emitter.ok &= index_close(&writer->walk);
}

bool writer_next(struct report_writer *writer, const struct written_source **source)
{
	const struct index_entry *entry;

	if (!*source) {
		end_walk(writer);
		writer->walk = pipeline_walk(writer->results->pipeline, writer->error);
	}
	emitter_drain(&writer->emitter);
	do
		entry = writer->emitter.ok ? index_next(&writer->walk) : NULL;
	while (entry && entry->totals.sources == 0);
	if (!entry)
		return false;
	writer->source = (struct written_source){ entry->path, entry->totals,
						  part_of(entry, writer->report->number),
						  part_of(entry, GATE_PART).note };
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
	for (const struct written_source *source = NULL; writer_next(writer, &source);)
		writer_copy_text(writer, source->part.text);
}

bool writer_read_text(struct report_writer *writer, struct extent text, struct buffer *to)
{
	writer->emitter.ok = writer->emitter.ok &&
			     (text.size == 0 || spools_read(pool_spools(writer->emitter.pool), text,
							    to, writer->error));
	return writer->emitter.ok;
}

bool report_write(const struct report *report, const struct results *results, struct error *error)
{
	struct report_writer writer = {
		.report = report,
		.results = results,
		.error = error,
		.emitter = emitter_start(pipeline_pool(results->pipeline), report->output, error),
		.walk.ok = true,
	};

	writer.out = writer.emitter.text;
	if (!report->format->write(&writer))
		writer.emitter.ok = false;
	end_walk(&writer);
	return report->output->is_directory ? emitter_abandon(&writer.emitter)
					    : emitter_finish(&writer.emitter);
}
