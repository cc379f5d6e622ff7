#include "gate/sums.h"

#include "diff/changes.h"

struct sums sums_start(const struct gate_rules *rules, const struct changes *changes)
{
	struct sums sums = { rules, changes, changes->has_diff, changes->has_baseline,
			     .changed_count = changes->count };

	sums.components = arena_zeroed(&sums.arena, struct subtotal, rules->components.count);
	sums.changed = arena_array(&sums.arena, struct changed_source, changes->count);
	for (size_t i = 0; i < changes->count; i++)
		sums.changed[i] = (struct changed_source){ changes->files[i].file->path,
							   changes->files[i].file->old_path,
							   .has_data = changes->files[i].has_data };
	for (enum kind kind = 0; kind < KINDS; kind++)
		sums.too_low[kind].kind = kind;
	sums.finder = component_finder_start(rules);
	rule_patterns_add(&sums.excused_paths, &rules->may_lack_data, 0);
	return sums;
}

const pattern_numbers *sums_components_of(struct sums *sums, struct span path)
{
	arena_reset(&sums->scratch);
	return components_find(&sums->finder, path,
			       sums->rules->codeowners.owners.count > 0
				       ? changes_name(sums->changes, path, &sums->scratch)
				       : path);
}

static void add_subtotal(struct subtotal *sum, const struct subtotal *more)
{
	totals_add(&sum->now, &more->now);
	change_counts_add(&sum->changes, &more->changes);
	sum->old_sources += more->old_sources;
	sum->compared_sources += more->compared_sources;
}

static void add_up(struct sums *sums, struct span path, const struct subtotal *source)
{
	const pattern_numbers *const components = sums_components_of(sums, path);

	add_subtotal(&sums->all, source);
	for (size_t i = 0; i < components->count; i++)
		add_subtotal(&sums->components[components->items[i]], source);
	for (enum kind kind = 0; kind < KINDS; kind++) {
		const struct ratio ratio = totals_of(&source->now, kind);

		if (!rate_misses(ratio, sums->rules->per_file[kind]))
			continue;
		sums->shortfalls[kind] += percent_shortfall(ratio, sums->rules->per_file[kind]);
		ranking_offer(&sums->too_low[kind], name_in_project(&sums->changes->places, path),
			      &source->now);
	}
}

/* Returns false if allow-no-data covers the file. */
static bool take_lists(struct sums *sums, struct changed_source *changed,
		       struct change_summary *summary)
{
	const bool is_excused =
		rule_patterns_find(&sums->excused_paths, sums->rules, changed->name)->count > 0;

	if (is_excused)
		summary->counts.stale_changed_sources = summary->counts.stale_lines =
			summary->lists[ADDED_STALE].count = 0;
	memcpy(changed->accounts, summary->counts.accounts, sizeof(changed->accounts));
	for (size_t list = 0; list < ADDED_LISTS; list++) {
		vector_free(&changed->lists[list]);
		changed->lists[list] = summary->lists[list];
		summary->lists[list] = (line_set){ 0 };
	}
	return !is_excused;
}

static int64_t fall_of(const struct file_difference *file)
{
	return (int64_t)(file->before.hit - file->now.hit);
}

static int compare_files(const void *left, const void *right)
{
	const struct file_difference *const a = left;
	const struct file_difference *const b = right;

	if (a->lost != b->lost)
		return compare_numbers(b->lost, a->lost);
	if (fall_of(a) != fall_of(b))
		return fall_of(a) > fall_of(b) ? -1 : 1;
	return strcmp(a->name, b->name);
}

static void keep_worst_differences(struct sums *sums)
{
	vector_sort(&sums->differences, compare_files);
	while (sums->differences.count > MOST_LISTED)
		memory_free(sums->differences.items[--sums->differences.count].name);
}

static void add_differences(struct sums *sums, struct span name, const struct totals *totals,
			    const struct change_summary *summary)
{
	const struct ratio now = totals->lines;
	const uint64_t *const lines = summary->counts.categories[KIND_LINES];
	const struct ratio before = summary->counts.before.lines;
	const char *copy = NULL;

	for (size_t list = LOST_LINES; list < CHANGE_LISTS; list++) {
		sums->list_sizes[list] += summary->lists[list].count;
		for (size_t i = 0;
		     i < summary->lists[list].count && sums->lists[list].count < MOST_LISTED; i++) {
			copy = copy ? copy : arena_copy(&sums->arena, name).data;
			*vector_push(&sums->lists[list]) =
				(struct named_lines){ copy, summary->lists[list].items[i],
						      now.found > 0 };
		}
	}
	if (before.hit == now.hit && before.found == now.found && lost_lines(&summary->counts) == 0)
		return;
	sums->difference_count++;
	*vector_push(&sums->differences) = (struct file_difference){ memory_strdup(name.data),
								     before,
								     now,
								     lost_lines(&summary->counts),
								     lines[CATEGORY_GBC],
								     totals->sources > 0 };
	if (sums->differences.count / 2 == MOST_LISTED)
		keep_worst_differences(sums);
}

void sums_add_source(struct sums *sums, struct span path, const struct totals *totals,
		     uint32_t changed_file, struct change_summary *summary)
{
	const bool is_new =
		changed_file && sums->changes->files[changed_file - 1].file->old_path.size == 0;

	if (changed_file && sums->changed[changed_file - 1].has_data)
		take_lists(sums, &sums->changed[changed_file - 1], summary);
	add_up(sums, path,
	       &(struct subtotal){ *totals, summary->counts, is_new ? 0 : totals->sources,
				   totals->sources * summary->counts.before.sources });
	if (totals->stale_sources > 0 && sums->stale_sources.count < MOST_LISTED)
		*vector_push(&sums->stale_sources) =
			arena_copy(&sums->arena, name_in_project(&sums->changes->places, path))
				.data;
	if (sums->has_baseline)
		add_differences(sums, changes_name(sums->changes, path, &sums->scratch), totals,
				summary);
	arena_reset(&sums->scratch);
}

void sums_add_without_data(struct sums *sums, uint32_t changed_file, struct change_summary *summary)
{
	const struct changed_file *const file = &sums->changes->files[changed_file - 1];
	struct changed_source *const changed = &sums->changed[changed_file - 1];
	const struct span expected =
		changes_expected_path(sums->changes, changed->name, &sums->arena);
	const bool is_unit =
		file->language.role == ROLE_UNIT || file->language.role == ROLE_OTHER_CODE;

	if (take_lists(sums, changed, summary) && !file->is_excluded)
		changed->lack = !is_unit                                    ? HEADER_LACKS_DATA
				: changed->accounts[ACCOUNT_UNMEASURED] > 0 ? UNIT_LACKS_DATA
									    : LACKS_NOTHING;
	add_up(sums, expected.size ? expected : changed->name,
	       &(struct subtotal){ .changes = summary->counts });
}

void sums_close(struct sums *sums)
{
	for (enum kind kind = 0; kind < KINDS; kind++)
		ranking_close(&sums->too_low[kind]);
	keep_worst_differences(sums);
	for (const struct changed_source *changed = sums->changed;
	     changed < sums->changed + sums->changed_count; changed++)
		for (size_t list = 0; list < ADDED_LISTS; list++)
			for (size_t i = 0; i < changed->lists[list].count;
			     i++, sums->list_sizes[list]++)
				*vector_push(&sums->lists[list]) =
					(struct named_lines){ changed->name.data,
							      changed->lists[list].items[i],
							      changed->has_data };
}

void sums_free(struct sums *sums)
{
	for (enum kind kind = 0; kind < KINDS; kind++)
		ranking_free(&sums->too_low[kind]);
	for (size_t i = 0; i < sums->changed_count; i++)
		for (size_t list = 0; list < ADDED_LISTS; list++)
			vector_free(&sums->changed[i].lists[list]);
	for (size_t list = 0; list < CHANGE_LISTS; list++)
		vector_free(&sums->lists[list]);
	for (size_t i = 0; i < sums->differences.count; i++)
		memory_free(sums->differences.items[i].name);
	vector_free(&sums->differences);
	vector_free(&sums->stale_sources);
	component_finder_free(&sums->finder);
	rule_patterns_free(&sums->excused_paths);
	arena_free(&sums->arena);
	arena_free(&sums->scratch);
}
