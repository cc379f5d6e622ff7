#include "filter/finish.h"

#include "base/file.h"
#include "filter/functions.h"
#include "filter/letters.h"
#include "filter/markers.h"
#include "filter/revisions.h"

static void use_text(struct finisher *finisher, struct source_group *group, problem_list *problems)
{
	const struct span path = group->sources->key.path;
	const bool markers = finisher->markers && markers_apply_to(path);
	struct error error;

	if (!markers && !finisher->checksums)
		return;

	const char *const file = path_rules_file_of(finisher->rules, path, group->arena);

	if (!file_read(file, &finisher->text, &error)) {
		problems_add(problems, PROBLEM_NO_SOURCE, file, 0, "%s", error.text);
		return;
	}
	for (size_t i = 0; i < group->count; i++) {
		if (markers)
			markers_apply(&group->sources[i], buffer_span(&finisher->text), file,
				      problems);
		if (finisher->checksums)
			revisions_add_checksums(&group->sources[i], buffer_span(&finisher->text),
						group->arena);
	}
}

/* Markers come before functions are moved, as they must in a shard. */
void finish_group(struct finisher *finisher, struct source_group *group, problem_list *problems)
{
	if (!revisions_agree(group, &finisher->input_names, problems) && !finisher->keep_clashes) {
		group->count = 0;
		return;
	}
	for (size_t i = 0; i < group->count; i++) {
		if (finisher->demangle)
			functions_demangle(&group->sources[i], group->arena);
		if (finisher->drop_conditions)
			group->sources[i].blocks[BLOCK_CONDITIONS].count = 0;
	}
	letters_pair(group);
	use_text(finisher, group, problems);
	functions_settle(group, !finisher->fragment, problems);
	sets_apply(group, finisher->operation);
}

void finisher_free(struct finisher *finisher)
{
	vector_free(&finisher->input_names);
	buffer_free(&finisher->text);
}
