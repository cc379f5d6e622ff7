/* lcov's two questions, for which each input is a test. A group has them in the order of the
 * operands. */
#include "base/escape.h"
#include "model/points.h"
#include "report/tests/tests.h"

enum point_state { POINT_UNSEEN, POINT_MISSED, POINT_HIT };

struct novelty {
	uint8_t *states; /* by point */
	bool is_useful;
};

static void see_point(void *context, size_t point, bool is_hit)
{
	struct novelty *const novelty = context;
	const uint8_t state = is_hit ? POINT_HIT : POINT_MISSED;

	if (state > novelty->states[point]) {
		novelty->states[point] = state;
		novelty->is_useful = true;
	}
}

static void add_name(const struct report *report, uint32_t input, struct buffer *out)
{
	escape_for_terminal(span_of(report->context->input_names->items[input]), out);
	buffer_add_char(out, '\n');
}

/* An input is useful if it is the first to have some point, or the first to hit it. */
static bool add_useful_inputs(const struct report *report, struct analysis *analysis,
			      const struct report_part *part, struct error *error)
{
	const struct points points = points_of(&analysis->sum, analysis->arena);
	struct novelty novelty = { arena_zeroed(analysis->arena, uint8_t, points.count), false };

	(void)report;
	(void)error;
	for (size_t i = 0; i < analysis->tests->count; i++, novelty.is_useful = false) {
		const uint32_t number = analysis->tests->sources[i].key.input;

		points_visit(&points, &analysis->tests->sources[i], points.count, see_point,
			     &novelty);
		if (novelty.is_useful)
			buffer_add_object(part->text, number);
	}
	return true;
}

static bool write_useful_inputs(struct report_writer *writer)
{
	const size_t count = writer->report->context->input_names->count;
	bool *const is_useful = memory_new(count, sizeof(bool));

	for (const struct source_record *source = NULL; writer_next(writer, &source);)
		selection_read(writer, source->text, is_useful);
	for (uint32_t input = 0; input < count; input++)
		if (is_useful[input])
			add_name(writer->report, input, writer->out);
	memory_free(is_useful);
	return true;
}

/* Functions that start on one line are one, as in lcov. */
static bool add_function_map(const struct report *report, struct analysis *analysis,
			     const struct report_part *part, struct error *error)
{
	const struct source *const sum = &analysis->sum;
	size_t *const next = arena_zeroed(analysis->arena, size_t, analysis->tests->count);

	(void)error;
	for (size_t first = 0; first < sum->function_count;
	     first = source_end_of_aliases(sum, first)) {
		const uint32_t line = sum->functions[first].start_line;

		escape_for_terminal(sum->functions[first].name, part->text);
		buffer_add(part->text, SPAN(": "));
		escape_for_terminal(analysis->path, part->text);
		buffer_printf(part->text, ":%u\n", (unsigned)line);
		for (size_t i = 0; i < analysis->tests->count; i++) {
			const struct source *const input = &analysis->tests->sources[i];
			bool has_called = false;

			for (; next[i] < input->function_count &&
			       input->functions[next[i]].start_line <= line;
			     next[i]++)
				has_called |= input->functions[next[i]].count > 0;
			if (has_called) {
				buffer_add(part->text, SPAN("  "));
				add_name(report, input->key.input, part->text);
			}
		}
	}
	return true;
}

static bool write_function_map(struct report_writer *writer)
{
	writer_copy_texts(writer);
	return true;
}

const struct report_format useful_inputs_format = { .needs = NEEDS_INPUTS_APART | NEEDS_ALL_SHARDS,
						    .source = add_useful_inputs,
						    .write = write_useful_inputs };
const struct report_format function_map_format = { .needs = NEEDS_INPUTS_APART | NEEDS_ALL_SHARDS,
						   .source = add_function_map,
						   .write = write_function_map };
