#include "base/problem.h"

#include <errno.h>
#include <stdio.h>

#include "base/buffer.h"
#include "base/number.h"

void error_set(struct error *error, enum problem_kind kind, const char *format, ...)
{
	va_list arguments;

	error->kind = kind;
	va_start(arguments, format);
	vsnprintf(error->text, sizeof(error->text), format, arguments);
	va_end(arguments);
}

void error_set_system(struct error *error, const char *format, ...)
{
	const char *const cause = strerror(errno);
	char what[sizeof(error->text) - 128];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(what, sizeof(what), format, arguments);
	va_end(arguments);
	error_set(error, PROBLEM_SYSTEM, "%s: %s", what, cause);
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
