#include "gcov/idle.h"

#include "profile/trace.h"

enum { WORD_BITS = 64, FEWEST_BITS = 1 << 13, MOST_BITS = 1 << 24, BITS_PER_MENTION = 8 };

enum { PAGES_BETWEEN_PAUSES = 512 };

/* A set of lines, which may say that it has more than it does. It has many bits for each mention
 * in the object, and each file begins at another place in it. */
struct line_filter {
	uint64_t *words;
	uint32_t mask;
};

static struct line_filter filter_for(size_t mentions, struct arena *arena)
{
	uint32_t bits = FEWEST_BITS;

	while (bits < MOST_BITS && bits / BITS_PER_MENTION < mentions)
		bits *= 2;
	return (struct line_filter){ arena_zeroed(arena, uint64_t, bits / WORD_BITS), bits - 1 };
}

static inline uint32_t bit_of(struct line_filter filter, const struct mention *mention)
{
	return (mention->file * UINT32_C(0x9e3779b1) + mention->line) & filter.mask;
}

static bool lists_any(struct line_filter filter, const struct mention *mentions, uint32_t count)
{
	uint64_t found = 0;

	for (uint32_t i = 0; i < count; i++) {
		const uint32_t bit = bit_of(filter, &mentions[i]);

		found |= filter.words[bit / WORD_BITS] >> bit % WORD_BITS & (mentions[i].line != 0);
	}
	return found;
}

const bool *idle_find(const struct notes *notes, const struct function_counts *counts,
		      struct arena *arena)
{
	const size_t count = notes->functions.count;
	const struct line_filter ran = filter_for(notes->mentions.count, arena);
	bool *const is_idle = arena_array(arena, bool, count);

	for (size_t f = 0; f < count; f++) {
		const struct slice mentions = notes->functions.items[f].mentions;

		is_idle[f] = !counts || counts[f].arcs.left == 0;
		for (uint32_t i = 0; !is_idle[f] && i < mentions.count; i++) {
			const uint32_t bit =
				bit_of(ran, &notes->mentions.items[mentions.first + i]);

			ran.words[bit / WORD_BITS] |= UINT64_C(1) << bit % WORD_BITS;
		}
	}
	for (size_t f = 0; counts && f < count; f++) {
		const struct slice mentions = notes->functions.items[f].mentions;

		if (is_idle[f] &&
		    lists_any(ran, notes->mentions.items + mentions.first, mentions.count))
			is_idle[f] = false;
	}
	return is_idle;
}

void idle_fold_lines(const struct object *object, const struct object_target *target)
{
	const struct notes *const notes = object->notes;
	struct line_page unwanted = { 0 };
	struct line_page *page = &unwanted;
	uint64_t place = UINT64_MAX; /* of the page: its file and its number */
	uint32_t pages = 0;
	uint32_t marked = 0; /* in the page, since it was turned to */
	uint64_t lines = 0;

	for (size_t f = 0; f < notes->functions.count; f++) {
		const struct slice slice = notes->functions.items[f].mentions;
		const struct mention *const mentions = notes->mentions.items + slice.first;

		if (!object->layout.functions[f].is_idle)
			continue;
		for (const struct mention *mention = mentions; mention < mentions + slice.count;
		     mention++) {
			const uint32_t slot = mention->line % LINES_PER_PAGE;
			const uint64_t here =
				(uint64_t)mention->file << 32 | (mention->line - slot);

			if (UNLIKELY(mention->line == 0))
				continue;
			if (here != place) {
				if (++pages % PAGES_BETWEEN_PAUSES == 0 &&
				    !object_target_pause(target))
					return;
				place = here;
				marked = 0;
				page = target->paths[mention->file].size == 0
					       ? &unwanted
					       : coverage_page(
							 object_target_enter(target, mention->file),
							 mention->line - slot);
			}
			lines += ~marked >> slot & (page != &unwanted);
			marked |= UINT32_C(1) << slot;
			page->present |= marked;
		}
	}
	trace_add(FIGURE_LINES, lines);
}
