#include "gcov/optimisation.h"

#include "gcov/copies.h"

static bool stays_in_its_range(const struct notes *notes, const struct notes_function *function)
{
	return !lists_foreign_lines(function, notes->mentions.items + function->mentions.first);
}

/* Any optimisation merges a last block that only returns with the one before it. */
static bool has_needless_last_block(const struct notes *notes,
				    const struct notes_function *function)
{
	const struct arc *const arcs = notes->arcs.items + function->arcs.first;
	const uint32_t count = function->arcs.count;
	const uint32_t last = function->block_count - 1;
	uint32_t way_in = NO_INDEX;

	if (count < 3 || arcs[count - 1].from != last || arcs[count - 2].from == last ||
	    arcs[count - 1].to != EXIT_BLOCK || arcs[count - 1].flags & ARC_FAKE)
		return false;
	for (uint32_t i = 0; i < count; i++) {
		if (arcs[i].to == last && way_in != NO_INDEX)
			return false;
		if (arcs[i].to == last)
			way_in = i;
	}
	return way_in != NO_INDEX && way_in > 0 && arcs[way_in].from != ENTRY_BLOCK &&
	       arcs[way_in - 1].from != arcs[way_in].from &&
	       arcs[way_in + 1].from != arcs[way_in].from;
}

/* Without optimisation, a block that returns does nothing else. So it has the last line, or follows
 * a call, or has no line and is where the `return` statements jump to. */
static bool returns_in_haste(const struct notes *notes, const struct notes_function *function,
			     struct arena *arena)
{
	enum { HAS_LINE = 1, HAS_LAST_LINE = 2, CALLS = 4, GOES_ON = 8, FORKS = 16, RETURNS = 32 };
	const struct arc *const arcs = notes->arcs.items + function->arcs.first;
	const struct mention *const mentions = notes->mentions.items + function->mentions.first;
	uint8_t *const blocks = arena_zeroed(arena, uint8_t, function->block_count);

	for (const struct mention *mention = mentions;
	     mention < mentions + function->mentions.count; mention++)
		blocks[mention->block] |= (mention->line ? HAS_LINE : 0) |
					  (mention->line == function->end_line ? HAS_LAST_LINE : 0);
	for (const struct arc *arc = arcs; arc < arcs + function->arcs.count; arc++)
		blocks[arc->from] |= arc->flags & ARC_FAKE         ? CALLS
				     : arc->to == EXIT_BLOCK       ? RETURNS
				     : blocks[arc->from] & GOES_ON ? FORKS
								   : GOES_ON;
	for (const struct arc *arc = arcs; arc < arcs + function->arcs.count; arc++)
		if ((blocks[arc->to] & (RETURNS | HAS_LAST_LINE)) == RETURNS &&
		    !(blocks[arc->from] & CALLS) &&
		    (blocks[arc->to] & HAS_LINE || blocks[arc->from] & FORKS))
			return true;
	return false;
}

enum optimisation optimisation_of(const struct notes *notes, struct arena *arena)
{
	const struct notes_function *const first = notes->functions.items;
	const struct notes_function *const end = first + notes->functions.count;

	for (const struct notes_function *function = first; function < end; function++)
		if (has_needless_last_block(notes, function) && stays_in_its_range(notes, function))
			return PLAIN;
	for (const struct notes_function *function = first; function < end; function++)
		if (!function->artificial &&
		    (function->end_line == 0 || span_find(function->name, SPAN(".")) ||
		     !stays_in_its_range(notes, function) ||
		     returns_in_haste(notes, function, arena)))
			return OPTIMISED;
	return PERHAPS_PLAIN;
}
