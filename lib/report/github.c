/* GitHub's workflow commands: an error for each failed rule, and annotations on the lines that
 * are missed or unmeasured, or that lost or gained coverage. */
#include <inttypes.h>

#include "base/escape.h"
#include "report/report.h"
#include "report/words.h"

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

static void annotate(const struct list_words *words, struct named_lines place, struct buffer *out)
{
	buffer_printf(out, "::%s file=", words->level);
	add_for_github(span_of(place.name), IN_PROPERTY, out);
	buffer_printf(out, ",line=%" PRIu32 ",endLine=%" PRIu32 ",title=%s::%s\n",
		      place.lines.first, place.lines.last, words->heading,
		      words->annotation[place.lines.last > place.lines.first]);
}

/* GitHub shows only the first ten of each level, so the order of the lists matters. */
static bool write_commands(struct report_writer *writer)
{
	static const struct list_words config = {
		.level = "notice",
		"Config changed",
		{ "This file sets the rules and the exclusions of coverage" }
	};
	const struct sums *const sums = &writer->results->sums;
	struct verdict_words words = verdict_words_of(writer);
	struct buffer *const out = writer->out;

	for (const struct rule_words *rule = words.rules; rule < words.rules + words.count;
	     rule++) {
		if (rule->result->outcome != OUTCOME_FAILED)
			continue;
		buffer_add(out, SPAN("::error title=Coverage%3A "));
		add_for_github(span_of(rule->details.title), IN_PROPERTY, out);
		buffer_add(out, SPAN("::"));
		add_for_github(span_of(rule->sentence), IN_MESSAGE, out);
		buffer_add_char(out, '\n');
	}
	for (size_t list = 0; list < CHANGE_LISTS; list++)
		for (size_t i = 0; change_list_words[list].level && i < sums->lists[list].count;
		     i++)
			annotate(&change_list_words[list], sums->lists[list].items[i], out);
	for (size_t i = 0; i < words.lists[LIST_OF_CONFIGS].items.count; i++)
		annotate(&config,
			 (struct named_lines){ words.lists[LIST_OF_CONFIGS].items.items[i],
					       .lines = { 1, 1 } },
			 out);
	verdict_words_free(&words);
	return true;
}

const struct report_format github_format = {
	.name = "github",
	.help = "annotations for GitHub's workflows",
	.needs = NEEDS_ALL_SHARDS | NEEDS_VERDICT | KEEPS_TO_CHANGES,
	.write = write_commands,
};
