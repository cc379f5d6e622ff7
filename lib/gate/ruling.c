#include "gate/ruling.h"

#include <inttypes.h>

const char *verdict_text(struct verdict *verdict, const char *format, ...)
{
	struct buffer made = { 0 };
	va_list arguments;

	va_start(arguments, format);
	buffer_vprintf(&made, format, arguments);
	va_end(arguments);

	const char *const copy = arena_copy(&verdict->arena, buffer_span(&made)).data;

	buffer_free(&made);
	return copy;
}

const char *percent_text(struct verdict *verdict, const char *lead, struct percent percent,
			 const char *unit)
{
	struct buffer number = { 0 };

	percent_write(percent, &number);

	const char *const result =
		verdict_text(verdict, "%s%s%s", lead, buffer_string(&number), unit);

	buffer_free(&number);
	return result;
}

/* Cut off, not rounded, so that a figure that misses a limit does not seem to reach it. */
const char *rate_text(struct verdict *verdict, struct ratio ratio)
{
	const uint64_t hundredths =
		(uint64_t)((long double)ratio.hit * 10000 / (long double)ratio.found);

	return verdict_text(verdict, "%" PRIu64 ".%02" PRIu64 "%%", hundredths / 100,
			    hundredths % 100);
}

const char *figure_text(struct verdict *verdict, struct ratio ratio)
{
	if (ratio.found == 0)
		return "-";
	return verdict_text(verdict, "%s (%" PRIu64 "/%" PRIu64 ")", rate_text(verdict, ratio),
			    ratio.hit, ratio.found);
}

struct ruling *add_ruling(struct verdict *verdict, const char *scope, const char *measure,
			  const char *limit)
{
	struct ruling *const ruling = vector_push(&verdict->rulings);

	*ruling = (struct ruling){ scope, measure, "-", limit, OUTCOME_PASSED, .remark = "" };
	return ruling;
}

void decide(struct ruling *ruling, enum outcome outcome, const char *remark)
{
	ruling->outcome = outcome;
	ruling->remark = remark;
}

const char *more_text(struct verdict *verdict, uint64_t count, enum kind kind)
{
	return verdict_text(verdict, "needs %" PRIu64 " more %s", count, kind_noun(kind, count));
}

void fall_short(struct verdict *verdict, struct ruling *ruling, uint64_t count, enum kind kind)
{
	ruling->shortfall = count;
	if (count > 0)
		decide(ruling, OUTCOME_FAILED, more_text(verdict, count, kind));
}

struct ruling *add_rate(struct verdict *verdict, const char *scope, enum kind kind,
			struct ratio ratio, const char *limit)
{
	struct ruling *const ruling = add_ruling(verdict, scope, kind_name(kind), limit);

	ruling->ratio = ratio;
	ruling->figure = figure_text(verdict, ratio);
	if (ratio.found == 0)
		decide(ruling, OUTCOME_FAILED,
		       verdict_text(verdict, "no data on %s", kind_name(kind)));
	return ruling;
}

struct ruling *add_count(struct verdict *verdict, const char *scope, const char *measure,
			 uint64_t count, uint64_t limit)
{
	struct ruling *const ruling = add_ruling(verdict, scope, measure,
						 verdict_text(verdict, "at most %" PRIu64, limit));

	ruling->figure = verdict_text(verdict, "%" PRIu64, count);
	ruling->shortfall = subtract_saturating(count, limit);
	if (count > limit)
		decide(ruling, OUTCOME_FAILED,
		       verdict_text(verdict, "%" PRIu64 " too many", ruling->shortfall));
	return ruling;
}
