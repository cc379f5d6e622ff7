/* GitHub's workflow commands: an error for each failed rule, and a warning on each missed range. */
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

static bool write_commands(struct report_writer *writer)
{
	const struct verdict *const verdict = writer->results->verdict;
	const struct changes *const changes = writer->results->changes;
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
	for (size_t i = 0; changes && i < changes->count; i++) {
		for (size_t k = 0; k < changes->files[i].missed.count; k++) {
			const struct line_range range = changes->files[i].missed.items[k];

			buffer_add(out, SPAN("::warning file="));
			add_for_github(changes->files[i].file->path, IN_PROPERTY, out);
			buffer_printf(out,
				      ",line=%" PRIu32 ",endLine=%" PRIu32
				      ",title=Not covered::No test ran %s\n",
				      range.first, range.last,
				      range.last > range.first ? "these lines" : "this line");
		}
	}
	buffer_free(&text);
	return true;
}

const struct report_format github_format = {
	.name = "github",
	.help = "annotations for GitHub's workflows",
	.needs = NEEDS_ALL_SHARDS | NEEDS_VERDICT,
	.write = write_commands,
};
