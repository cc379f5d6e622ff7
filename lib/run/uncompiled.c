/* Finds the project's sources that have code, and no data. */
#include "base/path.h"
#include "diff/git.h"
#include "engine/scan.h"
#include "run/run.h"

/* Outside git, any file below the root may be a source, but for those that builds make. */
static bool scan_for_sources(struct run *run, struct span root, string_list *names,
			     struct arena *arena)
{
	static const struct scan_rules everything = { .pattern = "*.*", .recursive = true };
	const char *roots[] = { arena_copy(arena, root).data };
	struct scan scan = { 0 };
	const bool ok = scan_run(&scan, run->inputs.pool, &(string_list){ roots, 1, 1 },
				 &everything, &run->error);

	for (size_t i = 0; ok && i < scan.files.count; i++) {
		struct span name;

		if (path_below(span_of(scan.files.items[i].path), root, &name) &&
		    !span_find(name, SPAN("CMakeFiles/")))
			*vector_push(names) = arena_copy(arena, name).data;
	}
	scan_free(&scan);
	return ok;
}

static bool list_files(struct run *run, struct span root, string_list *names, struct arena *arena)
{
	struct span tracked = git_list_tracked(root, arena);
	string_list untracked = { 0 };
	struct error ignored;

	if (tracked.size == 0)
		return scan_for_sources(run, root, names, arena);
	while (tracked.size > 0)
		*vector_push(names) = span_cut(&tracked, '\0').data;
	git_list_untracked(arena_copy(arena, root), &run->plan->languages, &untracked, arena,
			   &ignored);
	for (size_t i = 0; i < untracked.count; i++)
		*vector_push(names) = untracked.items[i];
	vector_free(&untracked);
	return true;
}

static bool is_uncompiled(struct run *run, struct span root, const char *name, struct arena *arena)
{
	const struct span path = path_resolve(arena, root, span_of(name));
	struct analysis analysis;

	if (!language_is_c(language_of(&run->plan->languages, path)) ||
	    !path_rules_keep(run->plan->rules, path) || !run_selects(run, path) ||
	    !run_is_about(run, path, arena))
		return false;
	analyse_text(&analysis, &run->analyser, path, arena);

	const bool has_code = analysis_has_unmeasured_function(&analysis);

	analysis_free(&analysis);
	return has_code;
}

bool run_find_uncompiled(struct run *run)
{
	const struct places *const places = &run->plan->places;
	const struct span root = places_project(places);
	struct arena *const arena = &run->changes.arena;
	struct arena scratch = { 0 };
	struct table compiled = { 0 };
	string_list names = { 0 };
	struct index_walk walk = pipeline_walk(run->results.pipeline, &run->error);

	for (const struct index_entry *entry; (entry = index_next(&walk));)
		if (entry->totals.sources > 0)
			table_intern(&compiled, arena, name_in_project(places, entry->path),
				     struct span);

	const bool ok = index_close(&walk) && list_files(run, root, &names, arena);

	vector_sort(&names, compare_strings);
	for (size_t i = 0; ok && i < names.count; i++, arena_reset(&scratch))
		if (!table_find_span(&compiled, span_of(names.items[i])) &&
		    is_uncompiled(run, root, names.items[i], &scratch))
			*vector_push(&run->results.uncompiled) = names.items[i];
	vector_free(&names);
	arena_free(&scratch);
	return ok;
}
