#include "profile/profile.h"

/* Units begin with their span. */
static int by_start(const void *left, const void *right)
{
	const struct profile_span *const a = left;
	const struct profile_span *const b = right;

	return a->start != b->start ? (a->start > b->start) - (a->start < b->start)
				    : compare_numbers(a->lane, b->lane);
}

static int by_time(const void *left, const void *right)
{
	const struct point *const a = left;
	const struct point *const b = right;

	return (a->time > b->time) - (a->time < b->time);
}

static int by_name(const void *left, const void *right)
{
	const int order = strcmp(((const struct profile_span *)left)->name,
				 ((const struct profile_span *)right)->name);

	return order ? order : by_start(left, right);
}

/* The file keeps the start and the worker of its first part. */
static void add_part(struct profile_unit *file, const struct profile_unit *part)
{
	file->span.time.wall += part->span.time.wall;
	file->span.time.cpu += part->span.time.cpu;
	file->span.unfinished |= part->span.unfinished;
	file->bytes += part->bytes;
	file->functions += part->functions;
	file->lines += part->lines;
	file->shared += part->shared;
	if (part->memory > file->memory)
		file->memory = part->memory;
	for (enum step step = 0; step < STEPS; step++)
		file->steps[step] += part->steps[step];
}

void profile_complete(struct profile *profile)
{
	vector_sort(&profile->units, by_name);
	for (size_t i = 0; i < profile->units.count; i++) {
		const struct profile_unit *const unit = &profile->units.items[i];

		if (i > 0 && strcmp(unit->span.name, unit[-1].span.name) == 0)
			add_part(&profile->files.items[profile->files.count - 1], unit);
		else
			*vector_push(&profile->files) = *unit;
	}
	vector_sort(&profile->spans, by_start);
	vector_sort(&profile->units, by_start);
	vector_sort(&profile->files, by_start);
	vector_sort(&profile->memory, by_time);
}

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
	vector_free(&profile->files);
	vector_free(&profile->memory);
	vector_free(&profile->sources);
}
