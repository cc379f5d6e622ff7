/* Cobertura's XML (coverage-04.dtd). It has no place for MC/DC, or for branches on a line that has
 * no count. */
#include "base/escape.h"
#include "base/path.h"
#include "report/report.h"

/* The sources of one directory, which need not follow each other in the order of the paths. */
struct package {
	struct span name;
	struct totals totals;
	extent_list classes;
};

static void add_fraction(struct span lead, struct ratio ratio, struct buffer *out)
{
	buffer_add(out, lead);

	/* Most are one of these two, and printf() is slow. */
	if (ratio.hit == 0 || ratio.hit == ratio.found)
		buffer_add(out, ratio.hit == 0 ? SPAN("0.000000") : SPAN("1.000000"));
	else
		buffer_printf(out, "%.6f", (double)ratio.hit / (double)ratio.found);
}

static void add_rates(const struct totals *totals, struct buffer *out)
{
	add_fraction(SPAN(" line-rate=\""), totals->lines, out);
	add_fraction(SPAN("\" branch-rate=\""), totals->branches, out);
	buffer_add(out, SPAN("\" complexity=\"0\""));
}

/* The time is left at 0, so that the same data gives the same bytes. */
static void add_head(const struct totals *totals, struct span base, struct buffer *out)
{
	buffer_printf(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<coverage");
	add_rates(totals, out);
	buffer_add_attribute(out, SPAN(" lines-covered=\""), totals->lines.hit);
	buffer_add_attribute(out, SPAN(" lines-valid=\""), totals->lines.found);
	buffer_add_attribute(out, SPAN(" branches-covered=\""), totals->branches.hit);
	buffer_add_attribute(out, SPAN(" branches-valid=\""), totals->branches.found);
	buffer_printf(out, " version=\"" PACKAGE_NAME " " PACKAGE_VERSION "\" timestamp=\"0\">\n"
			   "<sources>\n<source>");
	escape_for_xml(base, out);
	buffer_printf(out, "</source>\n</sources>\n<packages>\n");
}

/* Readers in Java take the count for an int, and a larger one for an error or a miss. */
static void begin_line(uint32_t number, uint64_t count, struct buffer *out)
{
	buffer_add_attribute(out, SPAN("<line number=\""), number);
	buffer_add_attribute(out, SPAN(" hits=\""), smaller_of(count, INT32_MAX));
}

/* Appends the lines of `source` from the index `from` up to `to`. */
static void add_lines(const struct source *source, size_t from, size_t to, bool has_run,
		      struct buffer *out)
{
	size_t next_block = from < to ? block_list_find(&source->blocks[BLOCK_BRANCHES],
							source->lines[from].number)
				      : 0;

	buffer_add(out, SPAN("<lines>\n"));
	for (size_t i = from; i < to; i++) {
		const struct ratio branches = block_list_ratio_on(
			&source->blocks[BLOCK_BRANCHES], source->lines[i].number, &next_block);
		const uint64_t taken = has_run ? branches.hit : 0;

		begin_line(source->lines[i].number, has_run ? source->lines[i].count : 0, out);
		if (branches.found == 0) {
			buffer_add(out, SPAN(" branch=\"false\"/>\n"));
			continue;
		}
		buffer_add(out, SPAN(" branch=\"true\" condition-coverage=\""));
		buffer_add_decimal(out, taken * 100 / branches.found);
		buffer_add(out, SPAN("% ("));
		buffer_add_decimal(out, taken);
		buffer_add_char(out, '/');
		buffer_add_decimal(out, branches.found);
		buffer_add(out, SPAN(")\"/>\n"));
	}
	buffer_add(out, SPAN("</lines>"));
}

static struct totals totals_of_lines(const struct source *source, size_t from, size_t to)
{
	struct totals totals = { .lines.found = to - from };
	size_t next_block = from < to ? block_list_find(&source->blocks[BLOCK_BRANCHES],
							source->lines[from].number)
				      : 0;

	for (size_t i = from; i < to; i++) {
		const struct ratio branches = block_list_ratio_on(
			&source->blocks[BLOCK_BRANCHES], source->lines[i].number, &next_block);

		totals.lines.hit += source->lines[i].count > 0;
		totals.branches.hit += branches.hit;
		totals.branches.found += branches.found;
	}
	return totals;
}

/* The functions from `first` up to `end` start on one line, and so share their body. Its counts
 * hold for those of them that were called. */
static void add_methods(const struct source *source, size_t first, size_t end, struct buffer *out)
{
	const size_t from = source_find_line(source, source->functions[first].start_line);
	const size_t to = source_find_line(source, source_end_of_body(source, first, end));
	const struct totals body = totals_of_lines(source, from, to);

	/* Where the text after the name is, for one that never ran and for one that did. A template
	 * may have thousands of instances. */
	struct {
		size_t start;
		size_t size;
	} written[2] = { 0 };

	for (size_t i = first; i < end; i++) {
		const bool has_run = source->functions[i].count > 0;
		const size_t size = written[has_run].size;

		buffer_add(out, SPAN("<method name=\""));
		escape_for_xml(source->functions[i].name, out);
		if (size > 0) {
			buffer_reserve(out, size);
			buffer_add(out, (struct span){ out->data + written[has_run].start, size });
			continue;
		}
		written[has_run].start = out->size;
		buffer_add(out, SPAN("\" signature=\"\""));
		add_rates(has_run ? &body : &(struct totals){ 0 }, out);
		buffer_add_char(out, '>');
		add_lines(source, from, to, has_run, out);
		buffer_add(out, SPAN("</method>\n"));
		written[has_run].size = out->size - written[has_run].start;
	}
}

/* ReportGenerator cuts the name of a class at a slash, and drops one that looks compiler-made. */
static struct span class_name_of(struct span path, struct arena *arena)
{
	span_skip(&path, SPAN("/"));

	char *const name = arena_alloc(arena, path.size);

	for (size_t i = 0; i < path.size; i++)
		name[i] = (char)(path.data[i] == '/'            ? '.'
				 : strchr("$<>`", path.data[i]) ? '_'
								: path.data[i]);
	return (struct span){ name, path.size };
}

/* The note is the name of the package. */
static void add_class(struct analysis *analysis, struct span name, const struct report_part *part)
{
	const struct source *const source = &analysis->sum;
	struct buffer *const out = part->text;

	buffer_add(part->note, path_directory(name));
	buffer_add(out, SPAN("<class name=\""));
	escape_for_xml(class_name_of(name, analysis->arena), out);
	buffer_add(out, SPAN("\" filename=\""));
	escape_for_xml(name, out);
	buffer_add_char(out, '"');
	add_rates(&analysis->totals, out);
	buffer_add(out, SPAN(">\n<methods>\n"));
	for (size_t first = 0, end; first < source->function_count; first = end) {
		end = source_end_of_aliases(source, first);
		add_methods(source, first, end, out);
	}
	buffer_add(out, SPAN("</methods>\n"));
	add_lines(source, 0, source->line_count, true, out);
	buffer_add(out, SPAN("\n</class>\n"));
}

static bool add_source(const struct report *report, struct analysis *analysis,
		       const struct report_part *part, struct error *error)
{
	(void)error;
	add_class(analysis, name_in_project(report->context->places, analysis->path), part);
	return true;
}

static bool add_changed_source(const struct report *report, struct analysis *analysis,
			       const struct report_part *part, struct error *error)
{
	(void)report;
	(void)error;
	if (analysis->changed_file)
		add_class(analysis, analysis->name, part);
	return true;
}

static void write_package(struct report_writer *writer, const struct package *package)
{
	buffer_add(writer->out, SPAN("<package name=\""));
	escape_for_xml(package->name, writer->out);
	buffer_add_char(writer->out, '"');
	add_rates(&package->totals, writer->out);
	buffer_add(writer->out, SPAN(">\n<classes>\n"));
	for (size_t i = 0; i < package->classes.count; i++)
		writer_copy_text(writer, package->classes.items[i]);
	buffer_add(writer->out, SPAN("</classes>\n</package>\n"));
}

static void write_packages(struct report_writer *writer, struct span base)
{
	VECTOR(struct package *) packages = { 0 };
	struct table by_name = { 0 };
	struct arena arena = { 0 };
	struct totals totals = { 0 };

	for (const struct source_record *source = NULL; writer_next(writer, &source);) {
		const struct span name = source->note;

		if (source->text.size == 0)
			continue;

		struct package *const package =
			table_intern(&by_name, &arena, name, struct package);

		if (package->classes.count == 0)
			*vector_push(&packages) = package;
		*vector_push(&package->classes) = source->text;
		totals_add(&package->totals, &source->totals);
		totals_add(&totals, &source->totals);
	}
	add_head(&totals, base, writer->out);
	for (size_t i = 0; i < packages.count; i++) {
		write_package(writer, packages.items[i]);
		vector_free(&packages.items[i]->classes);
	}
	buffer_add(writer->out, SPAN("</packages>\n</coverage>\n"));
	vector_free(&packages);
	arena_free(&arena);
}

static bool write_all(struct report_writer *writer)
{
	write_packages(writer, places_project(writer->report->context->places));
	return true;
}

static bool write_changed(struct report_writer *writer)
{
	write_packages(writer, writer->report->context->places->checkout);
	return true;
}

const struct report_format cobertura_format = {
	.name = "cobertura",
	.help = "Cobertura's XML, for GitLab, Jenkins and Azure",
	.needs = NEEDS_ALL_SHARDS,
	.source = add_source,
	.write = write_all,
};

const struct report_format cobertura_changed_format = {
	.name = "cobertura-changed",
	.help = "the same for only the files that the diff changes",
	.needs = NEEDS_ALL_SHARDS | NEEDS_VERDICT | NEEDS_DIFF | KEEPS_TO_CHANGES,
	.source = add_changed_source,
	.write = write_changed,
};
