#include "ui/messages.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/cursor.h"
#include "base/escape.h"
#include "base/number.h"

enum { EXAMPLES = 3, LONG_LIST = 10, ERRORS_PER_FILE = 10 };

static struct message_style style = {
	.program = "covfold", .error = "error", .warning = "warning", .help = "covfold --help"
};
static struct output *message_log;
static struct error log_error; /* its text is empty until a write fails */
static size_t counts[SEVERITY_ERROR + 1][PROBLEM_KINDS];

struct message_style *messages_style(void)
{
	return &style;
}

void messages_copy_to(struct output *log)
{
	message_log = log;
}

bool messages_check_log(struct error *error)
{
	*error = log_error;
	log_error.text[0] = '\0';
	return !error->text[0];
}

void message_print(const char *format, ...)
{
	struct buffer text = { 0 };
	struct buffer line = { 0 };
	va_list arguments;

	va_start(arguments, format);
	buffer_vprintf(&text, format, arguments);
	va_end(arguments);

	buffer_printf(&line, "%s: ", style.program);
	escape_for_message(buffer_span(&text), &line);
	buffer_add_char(&line, '\n');
	fwrite(line.data, 1, line.size, stderr);
	if (message_log && !output_write(message_log, buffer_span(&line), NULL, &log_error))
		message_log = NULL;
	buffer_free(&text);
	buffer_free(&line);
}

void messages_print_all(struct buffer *lines)
{
	for (struct cursor rest = cursor_over(buffer_span(lines)); rest.left > 0;)
		message_print("%s", cursor_string(&rest));
	buffer_free(lines);
}

static enum status status_of(enum problem_kind kind)
{
	if (kind == PROBLEM_USAGE || problem_is_in_lcovrc(kind))
		return STATUS_USAGE;
	return problem_ends_run(kind) ? STATUS_SYSTEM : STATUS_BAD_INPUT;
}

/* NULL for a kind that has none. */
static const char *class_of(enum problem_kind kind)
{
	return style.classes[kind] ? style.classes[kind] : problem_text(kind)->classes[0];
}

/* `class` may be NULL. */
static void print_graded(enum severity severity, const char *class, const char *text)
{
	const char *const grade = severity == SEVERITY_ERROR ? style.error : style.warning;

	if (!class)
		message_print("%s: %s", grade, text);
	else if (style.class_comes_first)
		message_print("%s: (%s) %s", grade, class, text);
	else
		message_print("%s: %s [%s]", grade, text, class);
}

enum status message_fatal(const struct error *error)
{
	const bool is_usage = error->kind == ERROR_USAGE;

	if (error->kind != ERROR_INTERRUPTED)
		print_graded(SEVERITY_ERROR, is_usage ? class_of(PROBLEM_USAGE) : NULL,
			     error->text);
	if (is_usage)
		message_print("note: see '%s'", style.help);
	return status_of(problem_of_error(error->kind));
}

enum status messages_status(const problem_list *problems, const struct severities *severities)
{
	const enum problem_kind gravest = problems_first_error(problems, severities);

	return gravest == PROBLEM_KINDS ? STATUS_OK : status_of(gravest);
}

/* As an error, or else as an example below a warning. */
static void print_problem(const struct problem *problem, bool is_error)
{
	struct buffer line = { 0 };

	if (problem->line)
		buffer_printf(&line, "%s:%" PRIu32 ": ", problem->file, problem->line);
	else if (*problem->file)
		buffer_printf(&line, "%s: ", problem->file);
	buffer_add(&line, span_of(problem->text));
	if (is_error)
		print_graded(SEVERITY_ERROR, class_of(problem->kind), buffer_string(&line));
	else
		message_print("  %s", buffer_string(&line));
	buffer_free(&line);
}

static void print_notes(const struct problem *problems, size_t count, bool verbose)
{
	const size_t shown = verbose || count <= EXAMPLES + 1 ? count : EXAMPLES;

	for (size_t i = 0; i < shown; i++)
		message_print("note: %s%s%s", problems[i].file, *problems[i].file ? ": " : "",
			      problems[i].text);
	if (shown < count)
		message_print("note: and %zu more like these; -v lists them", count - shown);
}

static void print_advice(const struct problem_text *text)
{
	if (text->advice)
		message_print("note: %s", text->advice);
}

static void print_warning(const struct problem *problems, size_t count, bool verbose)
{
	const struct problem_text *const text = problem_text(problems->kind);
	const size_t shown = verbose || count <= EXAMPLES + 1 ? count : EXAMPLES;
	char heading[256];

	snprintf(heading, sizeof(heading), "%zu %s", count, count == 1 ? text->one : text->many);
	if (text->is_note)
		message_print("note: %s", heading);
	else
		print_graded(SEVERITY_WARNING, class_of(problems->kind), heading);
	if (shown > LONG_LIST)
		print_advice(text);
	for (size_t i = 0; i < shown; i++)
		print_problem(&problems[i], false);
	if (shown < count)
		message_print("  and %zu more; -v lists them", count - shown);
	if (shown <= LONG_LIST)
		print_advice(text);
}

/* Every file is named, but one that is wrong throughout does not fill the screen. */
static void print_errors(const struct problem *problems, size_t count, bool verbose)
{
	const struct problem_text *const text = problem_text(problems->kind);

	if (count > LONG_LIST && text->advice)
		message_print("note: %zu errors of one kind follow: %s", count, text->advice);
	for (size_t first = 0, end = 0; first < count; first = end) {
		const char *const file = problems[first].file;

		for (; end < count && strcmp(problems[end].file, file) == 0; end++)
			if (verbose || !*file || end - first < ERRORS_PER_FILE)
				print_problem(&problems[end], true);
		if (!verbose && *file && end - first > ERRORS_PER_FILE)
			message_print("%s: %s: %zu more like these; -v lists them", style.error,
				      file, end - first - ERRORS_PER_FILE);
	}
	if (count <= LONG_LIST)
		print_advice(text);
}

static void report_kind(const struct problem *problems, size_t count, enum severity severity,
			bool verbose)
{
	const struct problem_text *const text = problem_text(problems->kind);

	counts[severity][problems->kind] += text->is_note ? 0 : count;
	if (severity == SEVERITY_SILENT)
		return;
	if (text->is_note && !text->one)
		print_notes(problems, count, verbose);
	else if (severity == SEVERITY_WARNING)
		print_warning(problems, count, verbose);
	else
		print_errors(problems, count, verbose);
}

void messages_report(problem_list *problems, const struct severities *severities, bool verbose)
{
	problems_sort(problems);
	for (size_t first = 0, end = 0; first < problems->count; first = end) {
		const enum problem_kind kind = problems->items[first].kind;

		while (end < problems->count && problems->items[end].kind == kind)
			end++;
		report_kind(&problems->items[first], end - first, severities->of[kind], verbose);
	}
}

size_t messages_count(enum severity severity, const char *class)
{
	size_t count = 0;

	for (enum problem_kind kind = 0; kind < PROBLEM_KINDS; kind++) {
		const char *const first = class_of(kind);

		if (first && (!class || strcmp(first, class) == 0))
			count += counts[severity][kind];
	}
	return count;
}
