#include "profile/profile.h"

void profile_rate(const struct profile *profile, size_t count, point_list *rate)
{
	const double width = profile->overview.facts[FACT_WALL] / (double)count;

	for (size_t i = 0; width > 0 && i < count; i++)
		*vector_push(rate) = (struct point){ ((double)i + 0.5) * width, 0 };
	/* A unit's bytes are spread evenly over its time. */
	for (size_t i = 0; width > 0 && i < profile->units.count; i++) {
		const struct profile_unit *const unit = &profile->units.items[i];
		const double first = unit->span.start / width;
		const double end = first + unit->span.time.wall / width;

		for (size_t bin = first < (double)count ? (size_t)first : count;
		     bin < count && (double)bin < end && end > first; bin++) {
			const double from = first > (double)bin ? first : (double)bin;
			const double to = end < (double)bin + 1 ? end : (double)bin + 1;

			rate->items[rate->count - count + bin].value +=
				unit->bytes * (to - from) / (end - first) / (width / 1e6);
		}
	}
}

void profile_free(struct profile *profile)
{
	overview_free(&profile->overview);
	vector_free(&profile->spans);
	vector_free(&profile->units);
	vector_free(&profile->memory);
	vector_free(&profile->sources);
}
