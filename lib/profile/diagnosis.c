/* Why a run took as long as it did, in a few sentences. */
#include "base/escape.h"
#include "profile/views.h"

enum { SLOWEST = 5, FEWEST_FOR_A_TREND = 50, FEW_SPILLS = 16 };

/* Shares that are worth a finding. With memory to spare, no time at all is throttled. */
#define THROTTLED 0.05
#define OFF_CPU 0.3
#define GIANT 0.5
#define DECAYED 0.5

static void add_time(struct buffer *out, const char *lead, double time)
{
	buffer_add(out, span_of(lead));
	measure_write(IN_MICROSECONDS, time, out);
}

static double percent_of(double part, double whole)
{
	return whole > 0 ? 100 * part / whole : 0;
}

static void add_line(struct buffer *out, const char *lead, const char *text, const char *end)
{
	buffer_add(out, span_of(lead));
	escape_for_terminal(span_of(text), out);
	buffer_printf(out, "%s\n", end);
}

static void describe_run(const struct overview *overview, struct buffer *out)
{
	add_time(out, "The run took ", overview->facts[FACT_WALL]);
	buffer_printf(out, " for %.0f unit%s (", overview->facts[FACT_UNITS],
		      plural((uint64_t)overview->facts[FACT_UNITS]));
	measure_write(IN_BYTES, overview->facts[FACT_BYTES], out);
	buffer_printf(out, "), with %.0f worker%s on %.0f core%s, %.0f%% busy.\n",
		      overview->facts[FACT_WORKERS],
		      plural((uint64_t)overview->facts[FACT_WORKERS]), overview->facts[FACT_CORES],
		      plural((uint64_t)overview->facts[FACT_CORES]),
		      overview->facts[FACT_UTILISATION]);
}

static void describe_outcome(const struct overview *overview, struct buffer *out)
{
	const double untold = overview->facts[FACT_ERRORS] - (double)overview->causes.count;

	if (strcmp(overview->outcome, "done") != 0)
		add_line(out, "It did not end well: ", overview->outcome, ".");
	for (size_t i = 0; i < overview->causes.count; i++)
		add_line(out, "Error: ", overview->causes.items[i], "");
	if (overview->causes.count == MOST_CAUSES && untold > 0)
		buffer_printf(out, "There were %.0f more errors.\n", untold);
}

static void describe_lost_work(const struct profile *profile, struct buffer *out)
{
	const double redone = profile->overview.facts[FACT_REDONE];
	size_t lines = 0;

	for (size_t i = 0; i < profile->spans.count; i++) {
		const struct profile_span *const span = &profile->spans.items[i];
		const bool is_unfinished =
			span->step == STEP_UNIT && span->unfinished && !span->discarded;

		if ((span->step != STEP_DEATH && !is_unfinished) || lines++ >= MOST_CAUSES)
			continue;
		buffer_printf(out, "Worker %u ", (unsigned)span->lane);
		add_line(out, is_unfinished ? "did not finish " : "died: ", span->name, ".");
	}
	if (lines > MOST_CAUSES)
		buffer_printf(out, "Workers died or did not finish %zu more times.\n",
			      lines - MOST_CAUSES);
	if (redone > 0)
		buffer_printf(
			out,
			"The work of %.0f unit%s was lost and done again; it is counted once.\n",
			redone, plural((uint64_t)redone));
}

static void describe_phases(const struct overview *overview, struct buffer *out)
{
	const struct named_amount *longest = NULL;

	for (size_t i = 0; i < overview->phases.count; i++)
		if (!longest || overview->phases.items[i].amount > longest->amount)
			longest = &overview->phases.items[i];
	if (!longest)
		return;
	buffer_add(out, SPAN("The dominant phase is "));
	escape_for_terminal(span_of(longest->name), out);
	add_time(out, ": ", longest->amount);
	buffer_printf(out, ", %.0f%% of the run.\n",
		      percent_of(longest->amount, overview->facts[FACT_WALL]));
}

/* A worker that is kept off its CPU loses time in every step, and one that waits for files only in
 * the steps that touch them. */
static void describe_bound(const struct overview *overview, struct buffer *out)
{
	const double capacity = overview->facts[FACT_WALL] * overview->facts[FACT_WORKERS];
	struct step_time files = { 0 };
	struct step_time other = { 0 };

	for (enum step step = STEP_SCAN; step < STEPS; step++) {
		struct step_time *const sum = step_specs[step].waits_for_files ? &files : &other;

		sum->wall += step == STEP_WAIT ? 0 : overview->steps[step].wall;
		sum->cpu += step == STEP_WAIT ? 0 : overview->steps[step].cpu;
	}

	const double busy = files.wall + other.wall;
	const double running = other.wall > 0 && other.cpu > 0 ? other.cpu / other.wall : 1;
	const double in_files = files.wall - files.cpu / running;

	if (overview->ran_out_of_memory)
		buffer_printf(out, "It was bound by memory: it ran out. Raise --memory.\n");
	else if (overview->facts[FACT_UNITS] == 0)
		buffer_printf(
			out,
			"It read nothing to its end, so nothing can be said of what bound it.\n");
	else if (overview->facts[FACT_THROTTLED] > THROTTLED * capacity)
		buffer_printf(
			out,
			"It was bound by memory: %.0f%% of the workers' time went on waiting for it or on "
			"spilling. Raise --memory.\n",
			percent_of(overview->facts[FACT_THROTTLED], capacity));
	else if (overview->facts[FACT_FORCED_SPILLS] >
		 (double)FEW_SPILLS * overview->facts[FACT_WORKERS])
		buffer_printf(
			out,
			"It was bound by memory: for want of it, the workers spilled %.0f times, and added the same sources up anew after each. Raise --memory.\n",
			overview->facts[FACT_FORCED_SPILLS]);
	else if (in_files > OFF_CPU * busy)
		buffer_printf(
			out,
			"It was bound by I/O: the workers waited for files %.0f%% of their time. "
			"More workers than cores may hide that.\n",
			percent_of(in_files, busy));
	else if (1 - running > OFF_CPU)
		buffer_printf(
			out,
			"It was bound by CPU, and the workers had one only %.0f%% of their time: "
			"they outnumber the free cores.\n",
			percent_of(files.cpu + other.cpu, busy));
	else
		buffer_printf(
			out, "It was bound by CPU: the workers were on one %.0f%% of their time.\n",
			percent_of(files.cpu + other.cpu, busy));
}

/* Of one worker, a second. */
struct pace {
	double bytes;
	double units;
};

/* Over the first or the last tenth of the units. */
static struct pace pace_at_end(const struct profile *profile, bool is_last)
{
	const size_t count = profile->units.count / 10;
	const struct profile_unit *const first =
		profile->units.items + (is_last ? profile->units.count - count : 0);
	double bytes = 0;
	double seconds = 1e-9;

	for (const struct profile_unit *unit = first; unit < first + count; unit++) {
		bytes += unit->bytes;
		seconds += unit_own_time(unit) / 1e6;
	}
	return (struct pace){ bytes / seconds, (double)count / seconds };
}

/* Small files are slow by the byte and large ones by the file, so a decay must show in both. */
static void describe_trend(const struct profile *profile, struct buffer *out)
{
	if (profile->units.count < FEWEST_FOR_A_TREND) {
		buffer_printf(out, "There are too few units to tell whether the rate held.\n");
		return;
	}

	const struct pace first = pace_at_end(profile, false);
	const struct pace last = pace_at_end(profile, true);
	const bool decayed =
		last.bytes < DECAYED * first.bytes && last.units < DECAYED * first.units;

	buffer_printf(out, "The rate %s: a worker read ", decayed ? "decayed" : "held");
	measure_write(IN_BYTES, first.bytes, out);
	buffer_add(out, SPAN("/s in the first tenth of the units, and "));
	measure_write(IN_BYTES, last.bytes, out);
	buffer_add(out, SPAN("/s in the last.\n"));
}

/* Fills `slowest`, the slowest first, and gives how many there are. */
static size_t find_slowest(const profile_unit_list *units,
			   const struct profile_unit *slowest[SLOWEST + 1])
{
	size_t count = 0;

	for (size_t i = 0; i < units->count; i++) {
		const struct profile_unit *const unit = &units->items[i];
		size_t place = count;

		for (; place > 0 && unit_own_time(slowest[place - 1]) < unit_own_time(unit);
		     place--)
			slowest[place] = slowest[place - 1];
		slowest[place] = unit;
		count += count < SLOWEST;
	}
	return count;
}

static void describe_giant(const struct profile *profile, struct buffer *out)
{
	const struct profile_unit *slowest[SLOWEST + 1];
	const double reading = amount_of(&profile->overview.phases, "reading");

	if (find_slowest(&profile->units, slowest) < 2 ||
	    unit_own_time(slowest[0]) < GIANT * reading ||
	    unit_own_time(slowest[0]) < 2 * unit_own_time(slowest[1]))
		return;
	buffer_add(out, SPAN("One file dominates: "));
	escape_for_terminal(span_of(slowest[0]->span.name), out);
	buffer_printf(out, " took %.0f%% of the reading, and more workers cannot speed it up.\n",
		      percent_of(unit_own_time(slowest[0]), reading));
}

void diagnosis_write(const struct profile *profile, struct buffer *out)
{
	describe_run(&profile->overview, out);
	describe_outcome(&profile->overview, out);
	describe_lost_work(profile, out);
	describe_phases(&profile->overview, out);
	describe_bound(&profile->overview, out);
	describe_giant(profile, out);
	describe_trend(profile, out);
}

void diagnosis_write_slowest(const struct profile *profile, struct buffer *out)
{
	const struct profile_unit *slowest[SLOWEST + 1];
	const size_t count = find_slowest(&profile->files, slowest);

	if (count > 0)
		buffer_add(out, SPAN("The slowest files:\n"));
	for (size_t i = 0; i < count; i++) {
		add_time(out, "  ", unit_own_time(slowest[i]));
		buffer_add(out, SPAN("  "));
		escape_for_terminal(span_of(slowest[i]->span.name), out);
		buffer_add(out, SPAN(" ("));
		measure_write(IN_BYTES, slowest[i]->bytes, out);
		buffer_printf(out, "%s)\n", slowest[i]->span.unfinished ? ", unfinished" : "");
	}
}
