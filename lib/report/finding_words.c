/* The words for findings, and for what a branch did. */
#include <inttypes.h>

#include "report/words.h"

enum { LONGEST_QUOTE = 80, MOST_LABELS = 12 };

/* Appends source text in backticks, with one blank for each run of white space and comments. */
static void add_quote(struct span text, struct buffer *out)
{
	struct lexer lexer = lexer_start(text);
	const char *end = text.data;

	buffer_add_char(out, '`');

	const size_t start = out->size;

	for (struct token token;
	     out->size - start <= 4 * LONGEST_QUOTE + 4 && lexer_next(&lexer, &token);) {
		if (token.kind == TOKEN_COMMENT)
			continue;
		if (token.text.data > end)
			buffer_add_char(out, ' ');
		buffer_add(out, token.text);
		end = token.text.data + token.text.size;
	}

	struct span quote = span_after(buffer_span(out), start);

	if (quote.size > LONGEST_QUOTE && span_characters(quote) > LONGEST_QUOTE) {
		size_t size = 0;

		for (size_t characters = 0; characters <= LONGEST_QUOTE - 3; size++)
			characters += (quote.data[size] & 0xc0) != 0x80;
		out->size = start + size - 1;
		buffer_add(out, SPAN("..."));
	}
	buffer_add_char(out, '`');
}

/* In `words`, `@` stands for the choice's text, and `!` for "never " unless the branch was taken.
 */
static void say(const char *words, const struct choice *choice, bool was_taken, struct buffer *out)
{
	for (; *words; words++)
		if (*words == '@')
			add_quote(choice->text, out);
		else if (*words != '!')
			buffer_add_char(out, *words);
		else if (!was_taken)
			buffer_add(out, SPAN("never "));
}

static void describe_labels(const struct choice *choice, bool was_taken, struct buffer *out)
{
	buffer_add(out, was_taken ? SPAN("one of ") : SPAN("none of "));
	for (uint32_t i = 0; i < smaller_of(choice->part_count, MOST_LABELS); i++)
		say(i > 0 ? ", @" : "@", choice->parts[i], true, out);
	if (choice->part_count > MOST_LABELS)
		buffer_printf(out, " and %" PRIu32 " more", choice->part_count - MOST_LABELS);
	buffer_add(out, SPAN(" was chosen"));
}

static void describe_choice(const struct branch_identity *branch, bool was_taken,
			    struct buffer *out)
{
	static const char *const by_sense[][2] = {
		[CHOICE_CONDITION] = { "@ was !true", "@ was !false" },
		[CHOICE_WHOLE] = { "@ as a whole was !true", "@ as a whole was !false" },
		[CHOICE_RANGE] = { "the loop over @ !ran its body",
				   "the loop over @ !ran to its end" },
		[CHOICE_CASE] = { "@ was !chosen", "another case than @ was !chosen" },
		[CHOICE_NO_CASE] = { "a value missed every case of @", "a case of @ was !chosen" },
		[CHOICE_MACRO] = { "a condition in @ was !true", "a condition in @ was !false" },
	};
	const struct choice *const choice = branch->choice;

	if (branch->sense == SENSE_INNER)
		say("a branch in @ was !taken", choice, was_taken, out);
	else if (branch->sense == SENSE_EITHER && choice->kind == CHOICE_RANGE)
		say("a branch of the loop over @ was !taken", choice, was_taken, out);
	else if (branch->sense == SENSE_EITHER)
		say(was_taken ? "@ had one of its values" : "@ always had the same value", choice,
		    was_taken, out);
	else if (choice->kind == CHOICE_CASE && choice->part_count > 0)
		describe_labels(choice, was_taken, out);
	else if (choice->kind == CHOICE_NO_CASE && branch->sense == SENSE_TRUE && !was_taken)
		say("no value missed every case of @", choice, false, out);
	else
		say(by_sense[choice->kind][branch->sense], choice, was_taken, out);
	if (branch->is_of_instance)
		buffer_add(out, SPAN(" in one instance"));
}

static void describe_condition(const struct branch_identity *branch, const char *never,
			       struct buffer *out)
{
	if (branch->choice)
		add_quote(branch->choice->text, out);
	else if (branch->label.size > 0)
		buffer_printf(out, "condition '%.*s'", SPAN_ARGS(branch->label));
	else if (branch->place > 0)
		buffer_printf(out, "the condition at column %" PRIu32, branch->place);
	else
		buffer_printf(out, "condition %" PRIu32 " of %" PRIu32, branch->position,
			      branch->terms);
	buffer_printf(out, " was %sdecisive", never);
	if (branch->sense != SENSE_EITHER)
		buffer_printf(out, " when %s", branch->sense == SENSE_TRUE ? "true" : "false");
	if (branch->position > 0 && branch->terms == 0)
		buffer_printf(out, " (condition %" PRIu32 ")", branch->position);
}

void describe_branch(const struct branch_identity *branch, bool was_taken, struct buffer *out)
{
	const char *const never = was_taken ? "" : "never ";

	if (branch->type == BLOCK_CONDITIONS) {
		describe_condition(branch, never, out);
		return;
	}
	if (branch->choice) {
		describe_choice(branch, was_taken, out);
		return;
	}
	switch (branch->target) {
	case TARGET_LINE:
	case TARGET_DEAD_END:
		if (branch->stays_on_line)
			buffer_printf(out, "%stook the branch that stays on this line", never);
		else if (branch->has_detour && !was_taken)
			buffer_printf(out, "never took a branch to line %" PRIu32, branch->place);
		else
			buffer_printf(out, "%swent to line %" PRIu32, never, branch->place);
		break;
	case TARGET_RETURN:
		buffer_printf(out,
			      branch->has_detour && !was_taken ? "%stook a branch that returns"
							       : "%sreturned from here",
			      never);
		break;
	case TARGET_AFTER_CALL:
		buffer_printf(out, "a call %sreturned", never);
		break;
	case TARGET_THROW:
		buffer_printf(out, "a call %sthrew", never);
		break;
	case TARGET_TRUE:
	case TARGET_FALSE:
		buffer_printf(out, "the condition at column %" PRIu32 " was %s%s", branch->place,
			      never, branch->target == TARGET_TRUE ? "true" : "false");
		break;
	case TARGET_UNKNOWN:
	case TARGET_UNCERTAIN:
		if (branch->label.size > 0)
			buffer_printf(out, "branch '%.*s'", SPAN_ARGS(branch->label));
		else
			buffer_printf(out, "branch %" PRIu32, branch->position - 1);
		buffer_printf(out, "%s was %staken", branch->is_exception ? ", an exception," : "",
			      never);
		return;
	}
	if (branch->position > 0)
		buffer_printf(out, " (branch %" PRIu32 ")", branch->position - 1);
}

/* Whether the words for a missed branch end in the one line that it kept from running. */
static bool ends_in_kept_line(const struct finding *finding)
{
	const struct branch_identity *const branch = finding->branch;

	return branch->type == BLOCK_BRANCHES && !branch->choice && !branch->stays_on_line &&
	       branch->position == 0 &&
	       (branch->target == TARGET_LINE || branch->target == TARGET_DEAD_END) &&
	       finding->kept.first == branch->place && finding->kept.last <= branch->place;
}

static void describe_lines(struct line_range lines, const char *const words[2], struct buffer *out)
{
	const bool are_several = lines.last > lines.first;

	if (words[0][0] == ' ') {
		buffer_add(out, are_several ? SPAN("lines ") : SPAN("line "));
		buffer_add_decimal(out, lines.first);
	}
	if (are_several) {
		buffer_add_char(out, '-');
		buffer_add_decimal(out, lines.last);
	}
	buffer_add(out, span_of(words[are_several]));
}

void describe_finding(const struct finding *finding, struct buffer *out)
{
	const struct ratio ratio = finding->ratio;

	buffer_add(out, finding->function);
	switch (finding->kind) {
	case FINDING_NEVER_CALLED:
	case FINDING_UNUSED:
		buffer_add(out, finding->kind == FINDING_UNUSED
					? SPAN(" is unused, so nothing measures it")
					: SPAN(" was never called"));
		if (ratio.found > 0)
			buffer_printf(out, " (%" PRIu64 " line%s)", ratio.found,
				      plural(ratio.found));
		break;
	case FINDING_CALLS_DIFFER:
		buffer_add(out, span_of(change_list_words[finding->list].finding[0]));
		break;
	case FINDING_NOT_RUN:
		describe_lines(finding->lines, change_list_words[ADDED_MISSED].finding, out);
		break;
	case FINDING_BRANCH:
		describe_branch(finding->branch, false, out);
		if (finding->kept.first == 0)
			break;
		if (ends_in_kept_line(finding)) {
			buffer_add(out, SPAN(", which was not run"));
			break;
		}
		buffer_add(out, SPAN(", so "));
		describe_lines(finding->kept, change_list_words[ADDED_MISSED].finding, out);
		break;
	case FINDING_MANY_BRANCHES:
		buffer_printf(out, "%" PRIu64 " of %" PRIu64 " %s", ratio_missed(ratio),
			      ratio.found,
			      finding->branch->type == BLOCK_BRANCHES
				      ? "branches were never taken"
				      : "outcomes of conditions were never decisive");
		break;
	case FINDING_IDLE_INSTANCE:
		buffer_printf(out,
			      "an instance that was never called has %" PRIu64
			      " branches of its own here",
			      ratio.found);
		break;
	case FINDING_CHANGE:
		describe_lines(finding->lines, change_list_words[finding->list].finding, out);
		break;
	}
}

void describe_unused(struct unused unused, struct buffer *out)
{
	buffer_printf(out, "%" PRIu64 " line%s in %" PRIu64 " function%s", unused.lines,
		      plural(unused.lines), unused.functions, plural(unused.functions));
}

bool dataless_next(struct dataless_walk *walk, struct finding *finding)
{
	static const enum change_list lists[] = { ADDED_UNMEASURED, ADDED_COMPILED_OUT,
						  LOST_LINES };

	for (; walk->list < COUNT_OF(lists); walk->list++, walk->item = 0) {
		while (walk->item < walk->sums->lists[lists[walk->list]].count) {
			const struct named_lines item =
				walk->sums->lists[lists[walk->list]].items[walk->item++];

			walk->name = item.name;
			*finding = (struct finding){ FINDING_CHANGE, item.lines,
						     .list = lists[walk->list] };
			if (!item.has_data)
				return true;
		}
	}
	return false;
}
