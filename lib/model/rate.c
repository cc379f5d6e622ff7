#include "model/rate.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/buffer.h"

#define WHOLE (100 * ONE_PERCENT)

enum { LIMBS = 7 }; /* enough for the sum of two products of three 64-bit numbers */

struct wide {
	uint32_t limbs[LIMBS]; /* the lowest first */
};

bool percent_parse(struct span text, struct percent *percent)
{
	uint64_t value = 0;
	uint64_t unit = ONE_PERCENT;
	bool any = false;

	text = span_trim(text);
	text.size -= span_ends_with(text, SPAN("%"));
	text = span_trim(text);
	for (; text.size > 0 && is_digit(text.data[0]) && value <= WHOLE; any = true) {
		value = value * 10 + (uint64_t)(text.data[0] - '0') * ONE_PERCENT;
		text = span_after(text, 1);
	}
	for (bool fraction = span_skip(&text, SPAN("."));
	     fraction && text.size > 0 && is_digit(text.data[0]); any = true) {
		unit /= 10;
		if (unit == 0 && text.data[0] != '0')
			return false;
		value += (uint64_t)(text.data[0] - '0') * unit;
		text = span_after(text, 1);
	}
	*percent = (struct percent){ true, value };
	return any && text.size == 0 && value <= WHOLE;
}

/* Adds `term` times `factor` to *sum. */
static void add_multiple(struct wide *sum, const struct wide *term, uint64_t factor)
{
	for (size_t half = 0; half < 2; half++, factor >>= 32) {
		uint64_t carry = 0;

		for (size_t i = half; i < LIMBS; i++, carry >>= 32) {
			carry += sum->limbs[i] + term->limbs[i - half] * (factor & UINT32_MAX);
			sum->limbs[i] = (uint32_t)carry;
		}
	}
}

static void add_product(struct wide *sum, uint64_t a, uint64_t b, uint64_t c)
{
	struct wide partial = { 0 };

	add_multiple(&partial, &(struct wide){ { (uint32_t)a, (uint32_t)(a >> 32) } }, b);
	add_multiple(sum, &partial, c);
}

/* Whether ratio + slack >= goal, with the denominators multiplied out. */
static bool reaches(struct ratio ratio, struct percent slack, struct ratio goal)
{
	struct wide left = { 0 };
	struct wide right = { 0 };

	add_product(&left, ratio.hit, goal.found, WHOLE);
	add_product(&left, slack.billionths, ratio.found, goal.found);
	add_product(&right, goal.hit, ratio.found, WHOLE);
	for (size_t i = LIMBS; i-- > 0;)
		if (left.limbs[i] != right.limbs[i])
			return left.limbs[i] > right.limbs[i];
	return true;
}

uint64_t percent_shortfall_from(struct ratio ratio, struct ratio before, struct percent drop)
{
	uint64_t low = ratio.hit;

	if (reaches(ratio, drop, before))
		return 0;
	for (uint64_t high = ratio.found; low < high;) {
		const uint64_t middle = low + (high - low) / 2;

		if (reaches((struct ratio){ middle, ratio.found }, drop, before))
			high = middle;
		else
			low = middle + 1;
	}
	return low - ratio.hit;
}

uint64_t percent_shortfall(struct ratio ratio, struct percent limit)
{
	/* This is asked of every source, and few have so many lines that it would overflow. */
	if (ratio.found < UINT64_MAX / WHOLE)
		return subtract_saturating((limit.billionths * ratio.found + WHOLE - 1) / WHOLE,
					   ratio.hit);
	return percent_shortfall_from(ratio, (struct ratio){ limit.billionths, WHOLE },
				      (struct percent){ 0 });
}

struct percent lower_missed_limit(struct ratio ratio, struct percent missed, struct percent other)
{
	return (!missed.is_set || other.billionths < missed.billionths) && rate_misses(ratio, other)
		       ? other
		       : missed;
}

/* The value of the last decimal. */
static uint64_t step_of(uint32_t decimals)
{
	uint64_t step = ONE_PERCENT;

	while (decimals-- > 0)
		step /= 10;
	return step;
}

static struct printed_rate print(uint64_t billionths, uint32_t decimals)
{
	struct printed_rate rate = { .billionths = billionths - billionths % step_of(decimals) };
	char digits[2 * LONGEST_DECIMAL];
	const int size = snprintf(digits, sizeof(digits), "%" PRIu64 ".%09" PRIu64,
				  billionths / ONE_PERCENT, billionths % ONE_PERCENT);

	memcpy(rate.text, digits, (size_t)size - (MOST_DECIMALS - decimals) - (decimals == 0));
	return rate;
}

struct printed_rate rate_print_down(struct ratio ratio, uint32_t decimals)
{
	uint64_t billionths = (uint64_t)((long double)ratio.hit * WHOLE / (long double)ratio.found);

	while (rate_misses(ratio, (struct percent){ true, billionths })) /* by a rounding error */
		billionths--;
	return print(billionths, decimals);
}

/* Ties fall as printf() has them fall, so that the figures are lcov's. */
struct printed_rate rate_print(struct ratio ratio, uint32_t decimals, struct percent missed)
{
	const uint64_t step = step_of(decimals);
	char text[2 * LONGEST_DECIMAL];
	struct percent nearest;

	snprintf(text, sizeof(text), "%.*f", (int)decimals,
		 (double)ratio.hit * 100 / (double)ratio.found);
	percent_parse(span_of(text), &nearest);
	if (ratio.hit > 0)
		nearest.billionths = larger_of(nearest.billionths, step);
	if (ratio.hit < ratio.found)
		nearest.billionths = smaller_of(nearest.billionths, WHOLE - step);
	if (missed.is_set && nearest.billionths >= missed.billionths)
		return rate_print_down(ratio, decimals);
	return print(nearest.billionths, decimals);
}

struct printed_rate percent_print(struct percent percent)
{
	uint32_t decimals = 0;

	while (percent.billionths % step_of(decimals) != 0)
		decimals++;
	return print(percent.billionths, decimals);
}
