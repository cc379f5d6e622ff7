#include "filter/regex_list.h"

bool regex_list_open(struct regex_list *list, const char *option, const string_list *patterns,
		     struct error *error)
{
	list->uses = uses_new(option, patterns);
	for (size_t i = 0; i < patterns->count; i++) {
		struct regex regex = { 0 };
		struct error cause;

		if (!regex_compile(&regex, span_of(patterns->items[i]), 0, &cause))
			return fail_as(error, cause.kind, "%s '%s': %s", option, patterns->items[i],
				       cause.text);
		*vector_push(&list->regexes) = regex;
	}
	return true;
}

/* Tries them all, so that one which another overshadows still counts as used. */
bool regex_list_matches(const struct regex_list *list, struct span subject, problem_list *problems)
{
	bool any = false;

	for (size_t i = 0; i < list->regexes.count; i++) {
		const enum regex_result result = regex_search(&list->regexes.items[i], subject);

		if (result == REGEX_GAVE_UP)
			problems_add(problems, PROBLEM_USAGE, "", 0, "%s '%s' backtracks too much",
				     list->uses.option, list->uses.values->items[i]);
		if (result != REGEX_NO_MATCH)
			uses_mark(&list->uses, i);
		any |= result == REGEX_MATCH;
	}
	return any;
}

void regex_list_free(struct regex_list *list)
{
	for (size_t i = 0; i < list->regexes.count; i++)
		regex_free(&list->regexes.items[i]);
	vector_free(&list->regexes);
	uses_free(&list->uses);
}
