#include "messages.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/buffer.h"
#include "base/number.h"

enum { EXAMPLES = 3, ERRORS_PER_FILE = 10 };

static const char *command_name;

void messages_set_command(const char *name)
{
	command_name = name;
}

void message_print(const char *format, ...)
{
	struct buffer text = { 0 };
	struct buffer line = { 0 };
	va_list arguments;

	va_start(arguments, format);
	buffer_vprintf(&text, format, arguments);
	va_end(arguments);

	buffer_add(&line, SPAN("covfold: "));
	for (size_t i = 0; i < text.size; i++) {
		const unsigned char c = (unsigned char)text.data[i];

		if (c < ' ' || c == 0x7f)
			buffer_printf(&line, "\\x%02x", c);
		else
			buffer_add_char(&line, (char)c);
	}
	buffer_add_char(&line, '\n');
	fwrite(line.data, 1, line.size, stderr);
	buffer_free(&text);
	buffer_free(&line);
}

static enum status status_of(enum problem_kind kind)
{
	if (kind == PROBLEM_USAGE)
		return STATUS_USAGE;
	return problem_ends_run(kind) ? STATUS_SYSTEM : STATUS_BAD_INPUT;
}

enum status message_fatal(const struct error *error)
{
	if (error->kind != PROBLEM_INTERRUPTED)
		message_print("error: %s", error->text);
	if (error->kind == PROBLEM_USAGE)
		message_print("note: see 'covfold %s%s--help'", command_name ? command_name : "",
			      command_name ? " " : "");
	return status_of(error->kind);
}

enum status messages_status(const problem_list *problems, const struct policy *policy)
{
	enum problem_kind gravest = PROBLEM_KINDS;

	for (size_t i = 0; i < problems->count; i++) {
		const enum problem_kind kind = problems->items[i].kind;

		if (policy->severity[kind] == SEVERITY_ERROR && kind < gravest)
			gravest = kind;
	}
	return gravest == PROBLEM_KINDS ? STATUS_OK : status_of(gravest);
}

/* `class` may be NULL. */
static void print_problem(const char *lead, const struct problem *problem, const char *class)
{
	struct buffer line = { 0 };

	if (problem->line)
		buffer_printf(&line, "%s:%" PRIu32 ": ", problem->file, problem->line);
	else if (*problem->file)
		buffer_printf(&line, "%s: ", problem->file);
	buffer_add(&line, span_of(problem->text));
	if (class)
		buffer_printf(&line, " [%s]", class);
	message_print("%s %s", lead, buffer_string(&line));
	buffer_free(&line);
}

static void print_warning(const struct problem *problems, size_t count, bool verbose)
{
	const struct problem_text *const text = problem_text(problems->kind);
	const size_t shown = verbose || count <= EXAMPLES + 1 ? count : EXAMPLES;

	message_print("warning: %zu %s [%s]", count, count == 1 ? text->one : text->many,
		      text->classes[0]);
	for (size_t i = 0; i < shown; i++)
		print_problem(" ", &problems[i], NULL);
	if (shown < count)
		message_print("  and %zu more; -v lists them", count - shown);
}

/* Every file is named, but one that is wrong throughout does not fill the screen. */
static void print_errors(const struct problem *problems, size_t count, bool verbose)
{
	const char *const class = problem_text(problems->kind)->classes[0];

	for (size_t first = 0, end = 0; first < count; first = end) {
		const char *const file = problems[first].file;

		for (; end < count && strcmp(problems[end].file, file) == 0; end++)
			if (verbose || !*file || end - first < ERRORS_PER_FILE)
				print_problem("error:", &problems[end], class);
		if (!verbose && *file && end - first > ERRORS_PER_FILE)
			message_print("error: %s: %zu more like these; -v lists them", file,
				      end - first - ERRORS_PER_FILE);
	}
}

static void report_kind(const struct problem *problems, size_t count, enum severity severity,
			bool verbose)
{
	const struct problem_text *const text = problem_text(problems->kind);

	if (severity == SEVERITY_SILENT)
		return;
	if (severity == SEVERITY_WARNING)
		print_warning(problems, count, verbose);
	else
		print_errors(problems, count, verbose);
	if (text->cure)
		message_print("note: %s", text->cure);
}

void messages_report(problem_list *problems, const struct policy *policy, bool verbose)
{
	problems_sort(problems);
	for (size_t first = 0, end = 0; first < problems->count; first = end) {
		const enum problem_kind kind = problems->items[first].kind;

		while (end < problems->count && problems->items[end].kind == kind)
			end++;
		report_kind(&problems->items[first], end - first, policy->severity[kind], verbose);
	}
}
