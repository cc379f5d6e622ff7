#include "diff/changes.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/cursor.h"
#include "base/hash.h"
#include "base/path.h"
#include "diff/git.h"
#include "diff/reader.h"
#include "path/includes.h"
#include <stdio.h>

/* An item of a table by path. */
struct link {
	struct span path;
	struct changed_file *changed;
	struct span target;
};

static void add_link(struct changes *changes, struct table *table, struct link link)
{
	*table_enter(table, &changes->arena, hash_bytes(link.path), table_match_span, &link.path) =
		memcpy(arena_array(&changes->arena, struct link, 1), &link, sizeof(link));
}

static const struct link *find_link(const struct table *table, struct span path)
{
	return table_find_span(table, path);
}

static bool may_have_data(const struct changes *changes, const struct diff_file *file)
{
	return (changes->is_upcoming ? file->old_path.size > 0 && !file->is_copy
				     : !file->is_deleted) &&
	       file->gap != GAP_SUBMODULE;
}

static bool existed_before(const struct changes *changes, const struct diff_file *file)
{
	return changes->has_baseline && file->old_path.size > 0 && file->gap != GAP_SUBMODULE;
}

static bool read_diff_file(struct diff *diff, const char *path, problem_list *problems)
{
	if (strcmp(path, "-") == 0)
		return diff_read(diff, SPAN(""), STDIN_FILENO, "standard input", problems);

	const int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0) {
		problems_add(problems, PROBLEM_DIFF, path, 0, "%s", strerror(errno));
		return false;
	}

	const bool ok = diff_read(diff, SPAN(""), fd, path, problems);

	close(fd);
	return ok;
}

static void list_files(struct changes *changes)
{
	changes->count = changes->diff.files.count;
	changes->files = arena_zeroed(&changes->arena, struct changed_file, changes->count);
	for (size_t i = 0; i < changes->count; i++) {
		struct diff_file *const file = changes->diff.files.items[i];
		const struct language language = language_of(changes->languages, file->path);

		changes->files[i] = (struct changed_file){ file, .language = language };
		/* A text that becomes a source by its new name is new code. */
		file->is_copy |= file->old_path.size > 0 && language_is_c(language) &&
				 !language_is_c(language_of(changes->languages, file->old_path));
		if (may_have_data(changes, file) && changes->is_upcoming &&
		    !span_equal(file->path, file->old_path))
			matcher_add_file(&changes->current, file->old_path, SPAN(""));
		else if (may_have_data(changes, file))
			matcher_add_file(&changes->current, file->path, file->spelled);
		if (existed_before(changes, file))
			matcher_add_file(&changes->old, file->old_path, SPAN(""));
		if (file->gap == GAP_SUBMODULE && !file->is_deleted)
			*vector_push(&changes->submodules) = &changes->files[i];
	}
}

static bool find_base(struct changes *changes, const struct comparands *comparands,
		      struct error *error)
{
	const struct span top = changes->places.checkout;

	if (!comparands->starts_at_data)
		return git_merge_base(top, comparands->since, &changes->base, &changes->arena,
				      error);
	changes->base = *comparands->since
				? git_find_commit(top, comparands->since, &changes->arena)
				: SPAN("");
	return changes->base.size > 0 ||
	       fail_as(error, ERROR_STALE,
		       *comparands->since ? "its commit is not in this repository"
					  : "it names no commit");
}

bool changes_open(struct changes *changes, const struct comparands *comparands,
		  problem_list *problems, struct error *error)
{
	struct diff *const diff = &changes->diff;
	const struct span top = changes->places.checkout;

	changes->has_diff = comparands->diff || comparands->since;
	changes->has_baseline = comparands->has_baseline;
	changes->is_upcoming = comparands->is_upcoming;
	changes->current.places = changes->old.places = changes->places;
	diff->temporary_directory = comparands->temporary_directory;
	if (comparands->diff && !read_diff_file(diff, comparands->diff, problems))
		return false;
	if (comparands->since && !(find_base(changes, comparands, error) &&
				   git_read_diff(top, changes->base.data, diff, problems, error) &&
				   git_list_untracked(top, changes->languages, &changes->untracked,
						      &changes->arena, error)))
		return false;
	if (!diff_close(diff, error))
		return false;
	list_files(changes);
	return true;
}

void baseline_texts_add(struct baseline_texts *texts, const char *commit, struct span digests)
{
	if (*commit && (!*texts->commit || strcmp(commit, texts->commit) < 0))
		snprintf(texts->commit, sizeof(texts->commit), "%s", commit);
	for (struct cursor rest = cursor_over(digests); rest.left > 0;) {
		uint64_t digest;

		cursor_copy_object(&rest, digest);
		*table_enter(&texts->digests, &texts->arena, digest, NULL, NULL) = texts;
	}
}

void baseline_texts_free(struct baseline_texts *texts)
{
	arena_free(&texts->arena);
}

bool changes_follow_baseline(struct changes *changes, const char *commit, problem_list *problems,
			     struct error *error)
{
	const struct span top = changes->places.checkout;

	if (!changes->has_baseline || !*commit || span_equal(span_of(commit), changes->base))
		return true;
	if (git_find_commit(top, commit, &changes->arena).size == 0) {
		changes->lost_commit = span_of(commit);
		return true;
	}

	struct changes *const own = changes->since_baseline = memory_new(1, sizeof(*own));

	*own = (struct changes){ changes->places,
				 changes->rules,
				 changes->languages,
				 .has_diff = true,
				 .has_baseline = true,
				 .base = span_of(commit),
				 .diff.temporary_directory = changes->diff.temporary_directory,
				 .current.places = changes->places,
				 .old.places = changes->places };
	if (!git_read_diff(top, commit, &own->diff, problems, error) ||
	    !diff_close(&own->diff, error))
		return false;
	list_files(own);
	return true;
}

static bool lies_in(struct span path, struct span directory)
{
	for (; path.size > directory.size; span_cut(&path, '/'))
		if (span_starts_with(path, directory) && path.data[directory.size] == '/')
			return true;
	return false;
}

// NOLINTNEXTLINE(misc-no-recursion): once, for the changes since the baseline
void changes_offer(struct changes *changes, struct span path, bool is_current, bool is_in_baseline)
{
	struct moved_baseline *const moved = &changes->moved;

	if (is_current) {
		matcher_offer(&changes->current, path);
		changes->languages_seen |= UINT32_C(1)
					   << language_of(changes->languages, path).number;
	}
	for (size_t i = 0; is_current && i < changes->submodules.count; i++)
		changes->submodules.items[i]->holds_sources |=
			lies_in(path, changes->submodules.items[i]->file->path);
	if (changes->since_baseline)
		changes_offer(changes->since_baseline, path, is_current, is_in_baseline);
	if (!changes->has_baseline || changes->since_baseline)
		return;
	if (is_in_baseline && changes->old.matches.count > 0)
		matcher_offer(&changes->old, path);

	span_list *const alone = is_current ? &moved->only_now : &moved->only_before;
	span_list *const list = is_current && is_in_baseline ? &moved->shared : alone;

	*vector_push(list) = arena_copy(&changes->arena, path);
}

static void link_current(struct changes *changes)
{
	struct match *const *match = changes->current.matches.items;

	for (struct changed_file *changed = changes->files;
	     changed < changes->files + changes->count; changed++) {
		if (!may_have_data(changes, changed->file))
			continue;
		changed->source = (*match)->source;
		changed->has_data = changed->source.size > 0;
		changed->has_aliases = (*match)->aliases.count > 0;
		if (changed->has_data)
			add_link(changes, &changes->by_source,
				 (struct link){ changed->source, changed, { 0 } });
		for (size_t i = 0; changed->has_data && i < (*match)->aliases.count; i++)
			add_link(changes, &changes->moves[SIDE_MAIN],
				 (struct link){ (*match)->aliases.items[i], changed,
						changed->source });
		match++;
	}
}

/* Takes out of the lists the paths that the diff explains, as they say nothing of the tree. */
static void drop_explained(span_list *paths, const struct table *table)
{
	size_t kept = 0;

	for (size_t i = 0; i < paths->count; i++) {
		const struct link *const link = find_link(table, paths->items[i]);
		const struct diff_file *const file = link ? link->changed->file : NULL;

		if (!file || (!file->is_deleted && span_equal(file->path, file->old_path)))
			paths->items[kept++] = paths->items[i];
	}
	paths->count = kept;
}

static void link_baseline(struct changes *changes)
{
	struct table *const moves = &changes->moves[SIDE_OTHER];
	struct moved_baseline *const moved = &changes->moved;
	struct match *const *match = changes->old.matches.items;
	struct table shared = { 0 };
	problem_list ignored = { 0 }; /* the source then just has no baseline, which is reported */

	matcher_resolve(&changes->old, &ignored);
	problems_free(&ignored);
	for (size_t i = 0; changes->count > 0 && i < moved->shared.count; i++) {
		struct span *const path = &moved->shared.items[i];

		*table_enter(&shared, &changes->arena, hash_bytes(*path), table_match_span, path) =
			path;
	}
	for (struct changed_file *changed = changes->files;
	     changed < changes->files + changes->count; changed++) {
		if (!existed_before(changes, changed->file))
			continue;

		const struct span old = (*match++)->source;
		const bool is_unchanged =
			find_link(&shared, old) && !find_link(&changes->by_source, old);

		if (old.size > 0 && !is_unchanged)
			add_link(changes, moves, (struct link){ old, changed, changed->source });
	}
	drop_explained(&moved->only_before, moves);
	drop_explained(&moved->only_now, &changes->by_source);
	moved_baseline_find(moved, places_fold_case(&changes->places, changes->places.checkout,
						    &changes->arena));

	uint32_t position = 0;

	for (struct link *link; (link = table_next(moves, &position));) {
		if (link->target.size == 0) {
			link->target = moved_baseline_apply(moved, link->path, &changes->arena);
			if (!find_link(&changes->by_source, link->target))
				add_link(changes, &changes->by_source,
					 (struct link){ link->changed->source = link->target,
							link->changed,
							{ 0 } });
		}
		changes->moves_paths |= !span_equal(link->path, link->target);
	}
}

struct span changes_expected_path(const struct changes *changes, struct span name,
				  struct arena *arena)
{
	if (changes->prefix.size == 0 && !changes->has_local_sources)
		return SPAN("");
	return path_resolve(
		arena, changes->prefix.size ? changes->prefix : changes->places.checkout, name);
}

struct span changes_local_path(const struct changes *changes, const struct changed_file *changed,
			       struct arena *arena)
{
	return path_resolve(arena, changes->places.checkout, changed->file->path);
}

/* If the file's path in the data is unknown, only --exclude applies. --include would drop every
 * file, and so let the gate pass. */
static bool is_excluded(const struct changes *changes, struct span name, struct arena *arena)
{
	const struct span expected = changes_expected_path(changes, name, arena);

	return expected.size
		       ? !path_rules_keep(changes->rules, expected)
		       : path_rules_exclude(changes->rules, path_resolve(arena, SPAN("/"), name));
}

/* For a file with no data. */
static bool is_code(const struct changes *changes, const struct changed_file *changed,
		    struct includes *includes, struct arena *arena)
{
	const struct language language = changed->language;

	if (language.role == ROLE_OTHER_CODE)
		return changes->languages_seen & UINT32_C(1) << language.number;
	if (language.role != ROLE_OTHER)
		return language.role >= ROLE_FRAGMENT;
	return changed->file->patch && !changes->is_upcoming &&
	       !is_documentation(changed->file->path) &&
	       includes_have_odd(includes, changes_local_path(changes, changed, arena));
}

static void report_gap(const struct changed_file *changed, problem_list *problems)
{
	const struct diff_file *const file = changed->file;
	const bool is_source =
		changed->has_data || (language_is_c(changed->language) && !changed->is_excluded);

	if (file->gap == GAP_BINARY && is_source)
		problems_add(
			problems, PROBLEM_DIFF, file->path.data, 0,
			"the diff takes this source for a binary file; make it with --text, or use --since");
	else if (file->gap == GAP_SERIES && is_source)
		problems_add(
			problems, PROBLEM_DIFF, file->path.data, 0,
			"the diff has several patches of this source, which are not in the order of their "
			"commits; give one diff of them all, or use --since");
	else if (file->gap == GAP_SUBMODULE)
		problems_add(
			problems, changed->holds_sources ? PROBLEM_DIFF : PROBLEM_NOT_IN_DIFF,
			file->path.data, 0,
			"the changes within this submodule are unknown; --since finds them if it is "
			"checked out, with its history back to the old commit");
}

static void report_gaps(struct changes *changes, problem_list *problems)
{
	struct arena scratch = { 0 };
	struct includes includes = { .root = changes->places.checkout };
	const char *first = NULL;
	size_t count = 0;

	for (struct changed_file *changed = changes->files;
	     changed != changes->files + changes->count; changed++) {
		if (changed->file->is_deleted)
			continue;
		arena_reset(&scratch);
		changed->is_code =
			changed->has_data || is_code(changes, changed, &includes, &scratch);
		changed->is_excluded = !changed->has_data && changed->is_code &&
				       is_excluded(changes, changed->file->path, &scratch);
		report_gap(changed, problems);
	}
	for (size_t i = 0; i < changes->untracked.count; i++) {
		arena_reset(&scratch);
		if (!is_excluded(changes, span_of(changes->untracked.items[i]), &scratch) &&
		    count++ == 0)
			first = changes->untracked.items[i];
	}
	if (count == 1)
		problems_add(
			problems, PROBLEM_NOT_IN_DIFF, first, 0,
			"--since leaves out this source, which is untracked; 'git add -N' brings it in");
	else if (count > 1)
		problems_add(
			problems, PROBLEM_NOT_IN_DIFF, first, 0,
			"--since leaves out this and %zu more untracked source%s; 'git add -N' brings them in",
			count - 1, plural(count - 1));
	includes_free(&includes);
	arena_free(&scratch);
}

static void link_sources(struct changes *changes, problem_list *problems)
{
	matcher_resolve(&changes->current, problems);
	changes->prefix = changes->current.prefix;
	changes->has_local_sources = changes->current.has_local_sources;
	link_current(changes);
	if (changes->has_baseline && !changes->since_baseline)
		link_baseline(changes);
	changes->moves_paths |=
		changes->moves[SIDE_MAIN].count > 0 || changes->moved.moves.count > 0;
}

/* A deleted file has data only in the baseline, so the other changes have found its source. */
static void link_deleted(struct changes *changes)
{
	const struct changes *const other = changes->since_baseline;

	for (size_t i = 0, k = 0; i < changes->count; i++) {
		struct changed_file *const changed = &changes->files[i];

		while (k < other->count &&
		       span_compare(other->files[k].file->path, changed->file->path) < 0)
			k++;
		if (changed->file->is_deleted && k < other->count &&
		    span_equal(other->files[k].file->path, changed->file->path) &&
		    other->files[k].source.size > 0)
			add_link(changes, &changes->by_source,
				 (struct link){ changed->source = other->files[k].source,
						changed,
						{ 0 } });
	}
}

void changes_resolve(struct changes *changes, problem_list *problems)
{
	link_sources(changes, problems);
	if (changes->since_baseline) {
		problem_list ignored = { 0 }; /* such a source is then refused by its digest */

		link_sources(changes->since_baseline, &ignored);
		problems_free(&ignored);
		link_deleted(changes);
		changes->moves_paths |= changes->since_baseline->moves_paths;
	}
	report_gaps(changes, problems);
}

bool changes_move(struct changes *changes, struct source_key *key, struct arena *arena)
{
	if (key->side == SIDE_CARRIED)
		return false;
	if (key->side == SIDE_OTHER && changes->since_baseline)
		changes = changes->since_baseline;

	const struct link *const link = find_link(&changes->moves[key->side], key->path);

	if (key->side == SIDE_OTHER) {
		key->path = link ? link->target
				 : moved_baseline_apply(&changes->moved, key->path, arena);
	} else if (link) {
		key->path = link->target;
		key->side = SIDE_ALIAS;
	}
	return key->side == SIDE_ALIAS;
}

struct changed_file *changes_find(const struct changes *changes, struct span path)
{
	struct arena scratch = { 0 };
	const struct link *const link =
		changes->by_source.count
			? find_link(&changes->by_source,
				    places_fold_case(&changes->places, path, &scratch))
			: NULL;

	arena_free(&scratch);
	return link ? link->changed : NULL;
}

struct span changes_name(const struct changes *changes, struct span path, struct arena *arena)
{
	const struct changed_file *const changed = changes_find(changes, path);

	return changed ? changed->file->path
		       : name_in_repository(&changes->places, changes->prefix, path, arena);
}

// NOLINTNEXTLINE(misc-no-recursion): once, for the changes since the baseline
void changes_free(struct changes *changes)
{
	if (changes->since_baseline)
		changes_free(changes->since_baseline);
	memory_free(changes->since_baseline);
	diff_free(&changes->diff);
	vector_free(&changes->untracked);
	vector_free(&changes->submodules);
	matcher_free(&changes->current);
	matcher_free(&changes->old);
	moved_baseline_free(&changes->moved);
	arena_free(&changes->arena);
}
