#include "gate/changes.h"

#include "base/cursor.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"

/* A source that may be that of a changed file. */
struct candidate {
	struct span source;
	struct span plain;  /* its path, in the form that is compared */
	struct span prefix; /* what that has before the file's path, or lacks of it */
	bool is_shorter;    /* it lacks it */
	bool is_exact;
	struct ratio lines;
	struct span missed; /* struct line_range, end to end */
};

/* In a note, this is followed by the ranges. */
struct noted_file {
	uint64_t index;
	struct ratio lines;
	uint64_t missed_count;
};

/* How many files a prefix could explain. */
struct vote {
	struct span prefix;
	uint64_t count;
};

struct named_files {
	struct span name;
	struct changed_file *first;
};

void changes_open(struct changes *changes, const struct diff *diff, struct span checkout,
		  struct span root)
{
	*changes =
		(struct changes){ .checkout = checkout, .root = root, .count = diff->files.count };
	changes->files = arena_zeroed(&changes->arena, struct changed_file, changes->count);
	for (size_t i = 0; i < changes->count; i++) {
		const struct span name = path_name(diff->files.items[i].path);
		void **const place = table_enter(&changes->by_name, &changes->arena,
						 hash_bytes(name), table_match_span, &name);

		if (!*place)
			*place = arena_zeroed(&changes->arena, struct named_files, 1);

		struct named_files *const named = *place;

		changes->files[i].file = &diff->files.items[i];
		changes->files[i].namesake = named->first;
		*named = (struct named_files){ name, &changes->files[i] };
	}
}

static const struct changed_file *first_namesake(const struct changes *changes, struct span path)
{
	struct span name = path_name(path);

	for (const char *slash; name.size > 0 && (slash = memchr(name.data, '\\', name.size));)
		name = span_after(name, (size_t)(slash + 1 - name.data));

	const struct named_files *const named =
		table_find(&changes->by_name, hash_bytes(name), table_match_span, &name);

	return named ? named->first : NULL;
}

bool changes_may_touch(const struct changes *changes, struct span path)
{
	return changes->count > 0 && first_namesake(changes, path);
}

/* With slashes, absolute if the root says how, and with nothing that leads upward. */
static struct span plain_path(const struct changes *changes, struct span path, struct arena *arena)
{
	char *const copy = (char *)arena_copy(arena, path).data;

	for (char *at = copy; (at = strchr(at, '\\'));)
		*at = '/';
	path = (struct span){ copy, path.size };
	path = changes->root.size ? path_resolve(arena, changes->root, path)
				  : path_normalize(arena, path);
	while (span_skip(&path, SPAN("../")))
		continue;
	return path;
}

static bool ends_in(struct span path, struct span end)
{
	return span_ends_with(path, end) &&
	       (path.size == end.size || path.data[path.size - end.size - 1] == '/');
}

/* Missed lines with only lines that do not count between them make one range. */
static void note_file(const struct changed_file *changed, uint64_t index, const struct source *sum,
		      struct buffer *note)
{
	const line_set *const added = &changed->file->added;
	struct noted_file noted = { .index = index };
	line_set missed = { 0 };

	for (const struct line_range *range = added->items; range < added->items + added->count;
	     range++) {
		bool follows_a_miss = false;

		for (size_t i = source_find_line(sum, range->first);
		     i < sum->line_count && sum->lines[i].number <= range->last; i++) {
			const struct line *const line = &sum->lines[i];

			noted.lines.found++;
			noted.lines.hit += line->count > 0;
			if (line->count == 0)
				line_set_add(&missed,
					     follows_a_miss ? line[-1].number : line->number,
					     line->number);
			follows_a_miss = line->count == 0;
		}
	}
	noted.missed_count = missed.count;
	buffer_add_object(note, noted);
	buffer_add(note, (struct span){ (const char *)missed.items,
					missed.count * sizeof(*missed.items) });
	vector_free(&missed);
}

/* If the source's path ends in those of two files, it is the file with the longer one. */
void changes_note(const struct changes *changes, const struct source *sum, struct arena *arena,
		  struct buffer *note)
{
	const struct span path = plain_path(changes, sum->key.path, arena);
	const struct changed_file *const first = first_namesake(changes, path);
	const struct changed_file *longest = NULL;

	for (const struct changed_file *each = first; each; each = each->namesake)
		if (ends_in(path, each->file->path) &&
		    (!longest || each->file->path.size > longest->file->path.size))
			longest = each;
	for (const struct changed_file *each = first; each; each = each->namesake)
		if (longest ? each == longest : ends_in(each->file->path, path))
			note_file(each, (uint64_t)(each - changes->files), sum, note);
}

static struct candidate make_candidate(struct changes *changes, struct span source,
				       const struct diff_file *file)
{
	struct arena *const arena = &changes->arena;
	const struct span plain = plain_path(changes, source, arena);
	const bool is_shorter = plain.size < file->path.size;

	return (struct candidate){
		.source = arena_copy(arena, source),
		.plain = plain,
		.prefix = is_shorter ? span_first(file->path, file->path.size - plain.size)
				     : span_first(plain, plain.size - file->path.size),
		.is_shorter = is_shorter,
		.is_exact =
			span_equal(plain, file->path) || span_equal(source, file->path) ||
			span_equal(plain, path_resolve(arena, changes->checkout, file->path)) ||
			span_equal(plain, path_resolve(arena, changes->checkout, file->spelled)),
	};
}

void changes_add(struct changes *changes, struct span path, struct span note)
{
	struct span rest;

	changes->has_local_sources |= path_below(path, changes->checkout, &rest);
	for (struct cursor cursor = cursor_over(note); cursor.left > 0;) {
		struct noted_file noted;

		cursor_copy_object(&cursor, noted);

		struct changed_file *const changed = &changes->files[noted.index];
		struct candidate candidate = make_candidate(changes, path, changed->file);

		candidate.lines = noted.lines;
		candidate.missed = arena_copy(
			&changes->arena,
			cursor_take(&cursor, noted.missed_count * sizeof(struct line_range)));
		*vector_push(&changed->candidates) = candidate;
	}
}

static bool is_in_checkout(struct changes *changes, struct span path)
{
	return file_exists(path_resolve(&changes->arena, changes->checkout, path).data);
}

/* Whether the checkout shows that the source is some other file than the one that it ends like. */
static bool is_another_file(struct changes *changes, const struct candidate *candidate,
			    struct span path)
{
	struct span end = candidate->plain;

	if (!is_in_checkout(changes, path))
		return false;
	if (path_is_absolute(end) && changes->has_local_sources)
		return true;
	if (candidate->is_shorter)
		return is_in_checkout(changes, end);
	for (span_skip(&end, SPAN("/")); end.size > path.size; span_cut(&end, '/'))
		if (is_in_checkout(changes, end))
			return true;
	return false;
}

static void sift(struct changes *changes, struct changed_file *changed)
{
	bool has_exact = false;
	size_t kept = 0;

	for (size_t i = 0; i < changed->candidates.count; i++)
		has_exact |= changed->candidates.items[i].is_exact;
	for (size_t i = 0; i < changed->candidates.count; i++) {
		const struct candidate candidate = changed->candidates.items[i];

		if (has_exact ? candidate.is_exact
			      : !is_another_file(changes, &candidate, changed->file->path))
			changed->candidates.items[kept++] = candidate;
	}
	changed->candidates.count = kept;
}

static struct vote *vote_for(struct table *votes, struct span prefix, struct arena *arena)
{
	void **const place =
		table_enter(votes, arena, hash_bytes(prefix), table_match_span, &prefix);

	if (!*place) {
		struct vote *const vote = *place = arena_array(arena, struct vote, 1);

		*vote = (struct vote){ prefix, 0 };
	}
	return *place;
}

/* Gives the prefix that explains most files, or the shortest of those. */
static struct vote count_votes(struct changes *changes, struct table *votes)
{
	struct vote best = { 0 };

	for (struct changed_file *file = changes->files; file < changes->files + changes->count;
	     file++) {
		sift(changes, file);
		for (size_t i = 0; i < file->candidates.count; i++) {
			const struct candidate *const candidate = &file->candidates.items[i];
			struct vote *const vote =
				vote_for(votes, candidate->prefix, &changes->arena);

			vote->count++;
			if (!candidate->is_shorter &&
			    (vote->count > best.count ||
			     (vote->count == best.count && vote->prefix.size < best.prefix.size)))
				best = *vote;
		}
	}
	return best;
}

static void adopt(struct changes *changes, struct changed_file *changed,
		  const struct candidate *candidate, problem_list *problems)
{
	void **const place =
		table_enter(&changes->chosen, &changes->arena, hash_bytes(candidate->source),
			    table_match_span, &candidate->source);
	struct cursor missed = cursor_over(candidate->missed);

	if (*place)
		problems_add(problems, PROBLEM_AMBIGUOUS, changed->file->path.data, 0,
			     "it and another changed file both fit the source %s",
			     candidate->source.data);
	changed->source = candidate->source;
	changed->lines = candidate->lines;
	*place = &changed->source;
	while (missed.left > 0)
		cursor_copy(&missed, vector_push(&changed->missed), sizeof(struct line_range));
}

static void choose(struct changes *changes, struct changed_file *changed, struct table *votes,
		   struct vote leader, problem_list *problems)
{
	const struct candidate *best = NULL;
	const struct candidate *rival = NULL;
	uint64_t most = 0;

	for (size_t i = 0; i < changed->candidates.count; i++) {
		const struct candidate *const candidate = &changed->candidates.items[i];
		const uint64_t count = vote_for(votes, candidate->prefix, &changes->arena)->count;

		/* It lies deeper in the tree where most of the other files are found. */
		if (!candidate->is_exact && !candidate->is_shorter && count < leader.count &&
		    leader.prefix.size > 0 && span_starts_with(candidate->prefix, leader.prefix))
			continue;
		if (count == most || (candidate->is_exact && best)) {
			rival = candidate;
		} else if (count > most) {
			best = candidate;
			rival = NULL;
			most = count;
		}
	}
	if (best && rival)
		problems_add(problems, PROBLEM_AMBIGUOUS, changed->file->path.data, 0,
			     "this changed file fits both %s and %s", best->source.data,
			     rival->source.data);
	else if (best)
		adopt(changes, changed, best, problems);
}

void changes_resolve(struct changes *changes, problem_list *problems)
{
	struct table votes = { 0 };
	const struct vote leader = count_votes(changes, &votes);

	changes->prefix = leader.prefix;
	for (size_t i = 0; i < changes->count; i++)
		choose(changes, &changes->files[i], &votes, leader, problems);
}

bool changes_touch(const void *changes, struct span path)
{
	return table_find(&((const struct changes *)changes)->chosen, hash_bytes(path),
			  table_match_span, &path) != NULL;
}

void changes_free(struct changes *changes)
{
	for (size_t i = 0; i < changes->count; i++) {
		vector_free(&changes->files[i].candidates);
		vector_free(&changes->files[i].missed);
	}
	arena_free(&changes->arena);
}
