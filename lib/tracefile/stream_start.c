#include "tracefile/stream_start.h"

#include "tracefile/records.h"
#include "tracefile/survey.h"

#define LONGEST_START (16 * MIB)

/* A line that has not ended yet shows its tag once it is this long. */
enum { LONGEST_TAG = 64 };

struct check {
	enum stream_start verdict;
	bool saw_record;
	uint32_t line;
	const char *cause; /* of the refusal */
};

static void check_line(struct check *check, struct span line)
{
	struct span tag;

	while (span_equal(tag = survey_split(&line), END_OF_RECORD))
		continue;
	if (span_equal(tag, SPAN("#")) || tag.size + line.size == 0)
		return;
	if (span_equal(tag, SPAN("SF")) || span_equal(tag, SPAN("KF"))) {
		check->verdict = STREAM_HAS_SECTION;
	} else if (!check->saw_record && !span_equal(tag, SPAN("TN")) && !record_is_known(tag) &&
		   record_holds_data(tag, line)) {
		check->verdict = STREAM_REFUSED;
		check->cause = "not a tracefile: it does not begin with a TN or an SF record";
	}
	check->saw_record = true;
}

static void check_window(struct check *check, struct span lines)
{
	while (check->verdict == STREAM_UNDECIDED && lines.size > 0) {
		const size_t before = lines.size;
		const struct span line = span_cut(&lines, '\n');

		check->line++;
		if (line.size < before || span_trim(line).size >= LONGEST_TAG)
			check_line(check, line);
	}
}

enum stream_start stream_start_check(const struct input_place *copy, problem_list *problems)
{
	struct check check = { .verdict = STREAM_UNDECIDED };
	struct buffer text = { 0 };
	struct window window;
	struct error error;
	struct span lines;
	uint64_t size = 0;
	bool ok = window_open(&window, &(struct input_part){ *copy, 0, UINT64_MAX }, &text, &error);

	while (ok && check.verdict == STREAM_UNDECIDED && size < LONGEST_START &&
	       (ok = window_next(&window, &lines, &error)) && lines.size > 0) {
		check_window(&check, lines);
		size += lines.size;
	}
	window_close(&window);
	buffer_free(&text);

	/* A copy that ends inside compressed data or a character is no fault of the stream. */
	if (!ok && error.kind != ERROR_TRUNCATED)
		check = (struct check){ STREAM_REFUSED, .cause = error.text };
	else if (check.verdict == STREAM_UNDECIDED && larger_of(size, copy->size) >= LONGEST_START)
		check = (struct check){
			STREAM_REFUSED,
			.cause = "not a tracefile: its first 16 MiB have no SF record"
		};
	if (check.verdict == STREAM_REFUSED)
		problems_add(problems,
			     !ok && error.kind == ERROR_UNREADABLE ? PROBLEM_UNREADABLE
								   : PROBLEM_TRACEFILE_FORMAT,
			     copy->path, check.line, "%s", check.cause);
	return check.verdict;
}
