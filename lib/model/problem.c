#include "model/problem.h"

#include "base/buffer.h"
#include "base/cursor.h"
#include "base/number.h"
#include "base/read_fault.h"

enum problem_kind problem_of_error(enum error_kind kind)
{
	static const enum problem_kind kinds[] = {
		[ERROR_USAGE] = PROBLEM_USAGE,
		[ERROR_SYSTEM] = PROBLEM_SYSTEM,
		[ERROR_INTERRUPTED] = PROBLEM_SYSTEM,
		[ERROR_UNREADABLE] = PROBLEM_UNREADABLE,
		[ERROR_CHANGED] = PROBLEM_CHANGED,
		[ERROR_TRUNCATED] = PROBLEM_TRUNCATED,
		[ERROR_CORRUPT] = PROBLEM_CORRUPT,
		[ERROR_STALE] = PROBLEM_STALE,
		[ERROR_TOO_OLD] = PROBLEM_OLDER_FORMAT,
		[ERROR_MEMORY] = PROBLEM_SYSTEM,
		[ERROR_UNSUPPORTED] = PROBLEM_UNSUPPORTED,
	};

	return kinds[kind];
}

void problems_add(problem_list *problems, enum problem_kind kind, const char *file, uint32_t line,
		  const char *format, ...)
{
	struct buffer text = { 0 };
	va_list arguments;

	va_start(arguments, format);
	buffer_vprintf(&text, format, arguments);
	va_end(arguments);
	buffer_add_char(&text, '\0');
	*vector_push(problems) = (struct problem){ kind, memory_strdup(file), line, text.data };
}

void problems_add_read_faults(problem_list *problems)
{
	struct buffer faults = read_faults_take();

	for (struct cursor rest = cursor_over(buffer_span(&faults)); rest.left > 0;) {
		const char *const path = cursor_string(&rest);

		problems_add(problems, PROBLEM_UNREADABLE, path, 0, "%s", cursor_string(&rest));
	}
	buffer_free(&faults);
}

static void release(const struct problem *problem)
{
	memory_free(problem->file);
	memory_free(problem->text);
}

static int compare_problems(const void *left, const void *right)
{
	const struct problem *const a = left;
	const struct problem *const b = right;
	int order = compare_numbers(a->kind, b->kind);

	if (order == 0)
		order = strcmp(a->file, b->file);
	if (order == 0)
		order = compare_numbers(a->line, b->line);
	return order ? order : strcmp(a->text, b->text);
}

void problems_sort(problem_list *problems)
{
	size_t kept = 0;

	vector_sort(problems, compare_problems);
	for (size_t i = 0; i < problems->count; i++) {
		const struct problem problem = problems->items[i];

		if (kept > 0 && compare_problems(&problems->items[kept - 1], &problem) == 0)
			release(&problem);
		else
			problems->items[kept++] = problem;
	}
	problems->count = kept;
}

void problems_free(problem_list *problems)
{
	for (size_t i = 0; i < problems->count; i++)
		release(&problems->items[i]);
	vector_free(problems);
}

enum problem_kind problems_first_error(const problem_list *problems,
				       const struct severities *severities)
{
	enum problem_kind first = PROBLEM_KINDS;

	for (size_t i = 0; i < problems->count; i++) {
		const enum problem_kind kind = problems->items[i].kind;

		if (severities->of[kind] == SEVERITY_ERROR && kind < first)
			first = kind;
	}
	return first;
}

bool problems_lost_data(const problem_list *problems, size_t first)
{
	for (size_t i = first; i < problems->count; i++)
		if (problem_loses_data(problems->items[i].kind))
			return true;
	return false;
}
