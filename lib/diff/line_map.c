#include "diff/line_map.h"

#include "base/number.h"

static struct edit reversed(struct edit edit)
{
	return (struct edit){ edit.new_first, edit.new_count, edit.old_first, edit.old_count };
}

/* How many edits begin at or before the line. */
static size_t count_up_to(struct line_map edits, uint32_t line, bool backwards)
{
	size_t low = 0;

	for (size_t high = edits.count; low < high;) {
		const size_t middle = low + (high - low) / 2;

		if ((backwards ? edits.items[middle].new_first : edits.items[middle].old_first) <=
		    line)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static uint32_t map_line(struct line_map edits, uint32_t line, bool backwards)
{
	const size_t low = count_up_to(edits, line, backwards);

	if (low == 0)
		return line;

	const struct edit edit = backwards ? reversed(edits.items[low - 1]) : edits.items[low - 1];
	const uint32_t end = edit.old_first + edit.old_count;

	return line < end ? 0 : edit.new_first + edit.new_count + (line - end);
}

uint32_t line_map_new_line(struct line_map edits, uint32_t old_line)
{
	return map_line(edits, old_line, false);
}

uint32_t line_map_old_line(struct line_map edits, uint32_t new_line)
{
	return map_line(edits, new_line, true);
}

bool line_map_shares_removal(struct line_map edits, uint32_t old_line, struct line_map other)
{
	const struct edit own = edits.items[count_up_to(edits, old_line, false) - 1];
	const size_t count = count_up_to(other, own.new_first + own.new_count, true);
	const struct edit near = count > 0 ? other.items[count - 1] : (struct edit){ 0 };

	return near.old_count > 0 && near.new_first + near.new_count >= own.new_first;
}

/* This sweeps over the text between the two, and joins the edits that touch there. The shifts wrap
 * around where they are negative. */
struct line_map line_map_compose(struct line_map first, struct line_map second, struct edit *room)
{
	struct line_map result = { room, 0 };
	uint32_t first_shift = 0;
	uint32_t second_shift = 0;

	for (size_t i = 0, k = 0; i < first.count || k < second.count;) {
		const uint32_t start = (uint32_t)smaller_of(
			i < first.count ? first.items[i].new_first : UINT32_MAX,
			k < second.count ? second.items[k].old_first : UINT32_MAX);
		struct edit joined = { .old_first = start - first_shift,
				       .new_first = start + second_shift };
		uint32_t end = start;

		for (;;) {
			if (i < first.count && first.items[i].new_first <= end) {
				const struct edit edit = first.items[i++];

				end = (uint32_t)larger_of(end, edit.new_first + edit.new_count);
				first_shift += edit.new_count - edit.old_count;
			} else if (k < second.count && second.items[k].old_first <= end) {
				const struct edit edit = second.items[k++];

				end = (uint32_t)larger_of(end, edit.old_first + edit.old_count);
				second_shift += edit.new_count - edit.old_count;
			} else {
				break;
			}
		}
		joined.old_count = end - first_shift - joined.old_first;
		joined.new_count = end + second_shift - joined.new_first;
		if (joined.old_count > 0 || joined.new_count > 0)
			result.items[result.count++] = joined;
	}
	return result;
}

static uint32_t count_lone_returns(struct span text)
{
	uint32_t count = 0;

	for (span_cut(&text, '\r'); text.size > 0; span_cut(&text, '\r'))
		count += text.data[0] != '\n';
	return count;
}

bool has_lone_return(struct span text)
{
	return count_lone_returns(text) > 0;
}

/* A walk down one text. */
struct renumbering {
	struct span rest;
	uint32_t line;    /* as the diff counts */
	uint32_t returns; /* the lone ones so far */
};

static uint32_t renumber(struct renumbering *walk, uint32_t line)
{
	for (; walk->line < line && walk->rest.size > 0; walk->line++)
		walk->returns += count_lone_returns(span_cut(&walk->rest, '\n'));
	return line + walk->returns;
}

void line_map_count_returns(struct line_map edits, struct span old_text, struct span new_text)
{
	struct renumbering old = { old_text, 1, 0 };
	struct renumbering fresh = { new_text, 1, 0 };

	for (size_t i = 0; i < edits.count; i++) {
		const struct edit given = edits.items[i];
		struct edit *const edit = &edits.items[i];

		edit->old_first = renumber(&old, given.old_first);
		edit->old_count =
			renumber(&old, given.old_first + given.old_count) - edit->old_first;
		edit->new_first = renumber(&fresh, given.new_first);
		edit->new_count =
			renumber(&fresh, given.new_first + given.new_count) - edit->new_first;
	}
}
