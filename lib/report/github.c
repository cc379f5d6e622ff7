/* GitHub's workflow commands: an error for each failed rule, and annotations on the lines that
 * are missed or unmeasured, or that lost or gained coverage. */
#include <inttypes.h>

#include "base/escape.h"
#include "gate/present.h"
#include "report/formats.h"
#include "report/writer.h"

/* `special` are the characters that this part of a command must spell in hexadecimal. */
static void add_for_github(struct span text, const char *special, struct buffer *out)
{
	struct buffer coded = { 0 };

	for (size_t i = 0; i < text.size; i++)
		buffer_printf(&coded,
			      text.data[i] && strchr(special, text.data[i]) ? "%%%02X" : "%c",
			      text.data[i]);
	escape_for_unicode(buffer_span(&coded), out);
	buffer_free(&coded);
}

#define IN_PROPERTY "%\r\n:,"
#define IN_MESSAGE "%\r\n"

struct annotation {
	const char *level;
	const char *title;
	const char *texts[2]; /* for one line, and for several */
};

/* In the order of the lists; GitHub shows only the first ten of each level. */
static const struct annotation annotations[DELTA_LISTS] = {
	[DELTA_MISSED] = { "warning",
			   "Not covered",
			   { "No test ran this line", "No test ran these lines" } },
	[DELTA_MISSED_BRANCHES] = { "notice",
				    "Branch not covered",
				    { "No test took a branch of this line" } },
	[DELTA_UNMEASURED] = { "warning",
			       "Unmeasured",
			       { "The coverage data has no record of this line",
				 "The coverage data has no record of these lines" } },
	[DELTA_LOST + KIND_LINES] = { "warning",
				      "Lost coverage",
				      { "This line ran in the baseline, and no longer does",
					"These lines ran in the baseline, and no longer do" } },
	[DELTA_LOST + KIND_BRANCHES] = { "notice",
					 "Lost coverage",
					 { "A branch of this line is no longer taken" } },
	[DELTA_GAINED +
		KIND_LINES] = { "notice",
				"Gained coverage",
				{ "A test now runs this line", "A test now runs these lines" } },
};

static void annotate(const struct annotation *annotation, struct span path, struct line_range lines,
		     struct buffer *out)
{
	if (!annotation->level)
		return;
	buffer_printf(out, "::%s file=", annotation->level);
	add_for_github(path, IN_PROPERTY, out);
	buffer_printf(out, ",line=%" PRIu32 ",endLine=%" PRIu32 ",title=%s::%s\n", lines.first,
		      lines.last, annotation->title, annotation->texts[lines.last > lines.first]);
}

static bool write_commands(struct report_writer *writer)
{
	const struct verdict *const verdict = writer->results->verdict;
	const struct changes *const changes = writer->results->changes;
	const struct digest *const digest = writer->results->digest;
	struct buffer *const out = writer->out;
	struct buffer text = { 0 };

	for (size_t i = 0; i < verdict->rulings.count; i++) {
		const struct ruling *const ruling = &verdict->rulings.items[i];

		if (ruling->outcome != OUTCOME_FAILED)
			continue;
		buffer_add(out, SPAN("::error title=Coverage%3A "));
		add_for_github(span_of(ruling_title(ruling, &text)), IN_PROPERTY, out);
		buffer_add(out, SPAN("::"));
		text.size = 0;
		ruling_sentence(ruling, &text);
		add_for_github(buffer_span(&text), IN_MESSAGE, out);
		buffer_add_char(out, '\n');
	}
	for (size_t list = 0; changes && list < DELTA_LOST; list++)
		for (size_t i = 0; i < changes->count; i++)
			for (size_t k = 0; k < changes->files[i].lists[list].count; k++)
				annotate(&annotations[list], changes->files[i].file->path,
					 changes->files[i].lists[list].items[k], out);
	for (size_t list = DELTA_LOST; digest && list < DELTA_LISTS; list++)
		for (size_t i = 0; i < digest->lists[list].count; i++)
			annotate(&annotations[list], span_of(digest->lists[list].items[i].path),
				 digest->lists[list].items[i].lines, out);
	buffer_free(&text);
	return true;
}

const struct report_format github_format = {
	.name = "github",
	.help = "annotations for GitHub's workflows",
	.needs = NEEDS_ALL_SHARDS | NEEDS_VERDICT,
	.write = write_commands,
};
