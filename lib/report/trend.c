#include "report/trend.h"

static double rate_of(const struct trend_point *point)
{
	return (double)point->lines.hit / (double)point->lines.found;
}

/* A change of less than a point is not blown up to the full height. */
static void set_heights(trend *points)
{
	double lowest = 1;
	double highest = 0;

	for (const struct trend_point *point = points->items; point < points->items + points->count;
	     point++) {
		lowest = rate_of(point) < lowest ? rate_of(point) : lowest;
		highest = rate_of(point) > highest ? rate_of(point) : highest;
	}
	for (struct trend_point *point = points->items; point < points->items + points->count;
	     point++)
		point->height = 0.5 + (rate_of(point) - (lowest + highest) / 2) /
					      (highest - lowest > 0.01 ? highest - lowest : 0.01);
}

trend trend_of(const struct report_writer *writer, const struct component *component)
{
	const struct report_context *const context = writer->report->context;
	const struct results *const results = writer->results;
	const size_t index = component ? (size_t)(component - context->rules->components.items) : 0;
	const struct ratio now =
		component ? results->sums.components[index].now.lines : results->totals.lines;
	trend points = { 0 };

	for (size_t i = context->history->trend.count;
	     !results->is_partial && now.found > 0 && i-- > 0;) {
		const struct history_point *const point = &context->history->trend.items[i];
		const struct ratio lines = component || results->is_of_component
						   ? point->components[index]
						   : point->total;

		if (lines.found > 0)
			*vector_push(&points) =
				(struct trend_point){ point->commit, .lines = lines };
	}
	if (points.count == 0)
		return points;
	*vector_push(&points) = (struct trend_point){ .lines = now };
	set_heights(&points);
	return points;
}
