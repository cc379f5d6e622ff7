#include "ui/progress_bar.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/clock.h"
#include "base/number.h"

/* In seconds. */
#define BAR_DELAY 1.0
#define RATE_WINDOW 1.0 /* the latest rate is taken over one to two of these */
#define LOG_DELAY 2.0
#define LOG_INTERVAL 5.0

enum { NARROWEST_BAR = 8, WIDEST_BAR = 30, FIGURES_WIDTH = 42, DEFAULT_COLUMNS = 80 };

#define ERASE_TO_END "\033[K"

static bool terminal_is_capable(int fd)
{
	const char *const terminal = getenv("TERM");

	return isatty(fd) && !(terminal && strcmp(terminal, "dumb") == 0);
}

bool terminal_takes_colour(int fd)
{
	const char *const no_colour = getenv("NO_COLOR");

	return terminal_is_capable(fd) && !(no_colour && *no_colour);
}

struct progress_bar progress_bar_start(enum when mode)
{
	struct progress_bar bar = { .on_terminal = terminal_is_capable(STDERR_FILENO) };

	if (mode == WHEN_AUTO)
		bar.next = clock_seconds() + (bar.on_terminal ? BAR_DELAY : LOG_DELAY);
	return bar;
}

static void add_time_of_day(struct buffer *line)
{
	const time_t now = time(NULL);
	struct tm local = { 0 };

	localtime_r(&now, &local);
	buffer_printf(line, "%02d:%02d:%02d", local.tm_hour, local.tm_min, local.tm_sec);
}

static void add_rate(struct buffer *line, double rate)
{
	buffer_printf(line, rate < 10 ? "%.1f/s" : "%.0f/s", rate);
}

static void add_time_left(struct buffer *line, double left)
{
	const uint64_t seconds = left >= 0 && left < 1e9 ? (uint64_t)(left + 0.5) : 0;

	if (left < 0)
		buffer_printf(line, "?:??");
	else if (seconds < 3600)
		buffer_printf(line, "%" PRIu64 ":%02" PRIu64, seconds / 60, seconds % 60);
	else
		buffer_printf(line, "%" PRIu64 ":%02" PRIu64 ":%02" PRIu64, seconds / 3600,
			      seconds / 60 % 60, seconds % 60);
	buffer_printf(line, " left");
}

static void log_line(const struct progress_sample *sample, const struct progress_rates *rates,
		     struct buffer *line)
{
	buffer_printf(line, "covfold: ");
	add_time_of_day(line);
	buffer_printf(line, " %s %" PRIu64 "/%" PRIu64 " %s, ", sample->activity, sample->done,
		      sample->total, sample->noun);
	add_rate(line, rates->overall);
	buffer_printf(line, " overall, ");
	add_rate(line, rates->latest);
	buffer_printf(line, " now, %" PRIu64 " MB, ", sample->memory / MIB);
	add_time_left(line, rates->left);
	buffer_add_char(line, '\n');
}

static size_t terminal_columns(void)
{
	struct winsize size;

	return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col
									   : DEFAULT_COLUMNS;
}

static void add_bar(struct buffer *line, const struct progress_sample *sample, size_t width)
{
	const double share =
		(double)sample->done_weight / (double)larger_of(sample->total_weight, 1);

	buffer_add(line, SPAN(" ["));
	for (size_t i = 1; i <= width; i++)
		buffer_add_char(line, (double)i <= share * (double)width ? '#' : '.');
	buffer_add_char(line, ']');
}

/* Never reaches the last column: a line that wraps cannot be drawn over. */
static void bar_line(const struct progress_sample *sample, const struct progress_rates *rates,
		     struct buffer *line)
{
	const size_t columns = terminal_columns();
	struct buffer figures = { 0 };

	buffer_printf(&figures, " %" PRIu64 "/%" PRIu64 "  ", sample->done, sample->total);
	add_rate(&figures, rates->latest);
	buffer_printf(&figures, "  %" PRIu64 " MB  ", sample->memory / MIB);
	add_time_left(&figures, rates->left);

	buffer_add_char(line, '\r');
	add_time_of_day(line);
	buffer_printf(line, " %s", sample->activity);

	/* A fixed allowance for the figures keeps the bar from changing its size as they do. */
	const size_t taken = line->size + larger_of(figures.size, FIGURES_WIDTH) + sizeof(" []");

	if (columns >= taken + NARROWEST_BAR)
		add_bar(line, sample, smaller_of(columns - taken, WIDEST_BAR));
	buffer_add(line, buffer_span(&figures));
	line->size = smaller_of(line->size, columns);
	buffer_add(line, SPAN(ERASE_TO_END));
	buffer_free(&figures);
}

void progress_bar_watch(void *watcher, const struct progress_sample *sample)
{
	struct progress_bar *const bar = watcher;
	struct buffer line = { 0 };

	if (!sample) {
		progress_bar_clear(bar);
		return;
	}
	if (sample->time >= bar->later.time + RATE_WINDOW) {
		bar->earlier = bar->later;
		bar->later = *sample;
	}
	if (sample->time < bar->next)
		return;

	const struct progress_rates rates = progress_rates(sample, &bar->earlier);

	if (bar->on_terminal) {
		bar_line(sample, &rates, &line);
		bar->drawn = true;
	} else {
		log_line(sample, &rates, &line);
		bar->next = sample->time + LOG_INTERVAL;
	}
	fwrite(line.data, 1, line.size, stderr);
	buffer_free(&line);
}

void progress_bar_clear(struct progress_bar *bar)
{
	if (bar->drawn)
		fputs("\r" ERASE_TO_END, stderr);
	bar->drawn = false;
}
