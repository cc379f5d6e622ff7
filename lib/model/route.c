#include "model/route.h"

#define LOOSE_TRAITS (ROUTE_CALLS | ROUTE_KEEPS_LOOPS | ROUTE_GOES_BACK)

static bool is_of_region(const struct route *route)
{
	return route->target == TARGET_TRUE || route->target == TARGET_FALSE;
}

static void blend_ways(struct route *sum, const struct route *more)
{
	if (sum->next_line != more->next_line || sum->next_test != more->next_test) {
		sum->next_line = 0;
		sum->next_test = NO_TEST;
	}
	if (sum->landing != more->landing)
		sum->landing = NO_LANDING;
	sum->traits = (uint8_t)((sum->traits & more->traits) |
				((sum->traits | more->traits) & ROUTE_GOES_BACK));
}

void route_blend(struct route *sum, const struct route *more)
{
	const bool has_one_target = sum->target == more->target && sum->line == more->line;
	const struct route blurred = { has_one_target ? sum->target : TARGET_UNCERTAIN,
				       ROUTE_BLURRED,
				       .line = (int16_t)(has_one_target ? sum->line : 0) };

	if (is_of_region(sum) || is_of_region(more)) {
		*sum = blurred;
		sum->traits = has_one_target ? 0 : ROUTE_BLURRED;
		return;
	}
	if (sum->traits == 0)
		*sum = *more;
	else if (more->traits != 0 && (sum->traits ^ more->traits) & ~LOOSE_TRAITS)
		*sum = blurred;
	else if (more->traits & ROUTE_TRACED)
		blend_ways(sum, more);
	sum->target = blurred.target;
	sum->line = blurred.line;
}
