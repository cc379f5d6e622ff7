#include "filter/finish.h"

#include "base/file.h"
#include "filter/functions.h"
#include "filter/markers.h"

static void apply_markers(struct finisher *finisher, struct source *source, struct arena *arena,
			  problem_list *problems)
{
	const char *const file = path_rules_file_of(finisher->rules, source->key.path, arena);
	struct error error;

	if (file_read(file, &finisher->text, &error))
		markers_apply(source, buffer_span(&finisher->text), file, problems);
	else
		problems_add(problems, PROBLEM_NO_SOURCE, file, 0, "%s", error.text);
}

void finish_source(struct finisher *finisher, struct source *source, struct arena *arena,
		   problem_list *problems)
{
	if (finisher->demangle)
		functions_demangle(source, arena);
	functions_unite_namesakes(source, arena, problems);
	if (finisher->markers && markers_apply_to(source->key.path))
		apply_markers(finisher, source, arena, problems);
	functions_agree_on_ends(source, problems);
}

void finisher_free(struct finisher *finisher)
{
	buffer_free(&finisher->text);
}
