#include "diff/matcher.h"

#include <fcntl.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"

/* A source that may be that of a file. */
struct candidate {
	struct candidate *next;
	struct span source;
	struct span plain;  /* its path, in the form that is compared */
	struct span prefix; /* what that has before the file's path, or lacks of it */
	bool is_shorter;    /* it lacks it */
	bool is_exact;
	bool is_linked; /* it is the same file by another name */
};

/* The files whose paths are, or end in, `key`. */
struct file_chain {
	struct span key;
	struct match *match;
	struct file_chain *next;
};

struct identified_file {
	struct file_identity identity;
	struct match *match;
};

/* How many files a prefix could explain. */
struct vote {
	struct span prefix;
	uint64_t count;
};

static void chain_file(struct matcher *matcher, struct table *table, struct span key,
		       struct match *match)
{
	struct file_chain *const chain = arena_array(&matcher->arena, struct file_chain, 1);
	void **const place =
		table_enter(table, &matcher->arena, hash_bytes(key), table_match_span, &key);

	*chain = (struct file_chain){ key, match, *place };
	*place = chain;
}

static const struct file_chain *find_files(const struct table *table, struct span key)
{
	return table_find_span(table, key);
}

static struct span local_path(struct matcher *matcher, struct span path)
{
	return path_resolve(&matcher->scratch, matcher->places.checkout, path);
}

struct match *matcher_add_file(struct matcher *matcher, struct span path, struct span spelled)
{
	struct arena *const arena = &matcher->arena;
	struct match *const match = arena_array(arena, struct match, 1);
	struct identified_file file = { .match = match };

	*match = (struct match){ .path = places_fold_case(&matcher->places, path, arena),
				 .spelled = places_fold_case(&matcher->places, spelled, arena) };
	*vector_push(&matcher->matches) = match;
	chain_file(matcher, &matcher->by_path, match->path, match);
	arena_reset(&matcher->scratch);
	if (spelled.size > 0 &&
	    file_identify(AT_FDCWD, local_path(matcher, path).data, &file.identity) == FILE_OTHER)
		*table_enter(&matcher->by_identity, arena, file_identity_hash(&file.identity),
			     file_identity_match, &file.identity) =
			memcpy(arena_array(arena, struct identified_file, 1), &file, sizeof(file));
	return match;
}

/* With slashes, absolute if the root says how, and with nothing that leads upward. */
static struct span plain_path(struct matcher *matcher, struct span path)
{
	struct arena *const arena = &matcher->scratch;
	char *const copy = (char *)arena_copy(arena, path).data;

	for (char *at = copy; (at = strchr(at, '\\'));)
		*at = '/';
	path = (struct span){ copy, path.size };
	path = matcher->places.root.size ? path_resolve(arena, matcher->places.root, path)
					 : path_normalize(arena, path);
	while (span_skip(&path, SPAN("../")))
		continue;
	return places_fold_case(&matcher->places, path, arena);
}

static bool is_local_path(struct matcher *matcher, struct span plain, struct span path)
{
	return span_equal(plain, places_fold_case(&matcher->places, local_path(matcher, path),
						  &matcher->scratch));
}

static bool is_exact(struct matcher *matcher, const struct match *match, struct span source,
		     struct span plain)
{
	return span_equal(plain, match->path) || span_equal(source, match->path) ||
	       is_local_path(matcher, plain, match->path) ||
	       (match->spelled.size > 0 && is_local_path(matcher, plain, match->spelled));
}

static void add_candidate(struct matcher *matcher, struct match *match, struct span source,
			  struct span plain, bool is_linked)
{
	struct candidate *const candidate = arena_array(&matcher->arena, struct candidate, 1);
	const bool is_shorter = plain.size < match->path.size;

	*candidate = (struct candidate){ .next = match->candidates,
					 .source = arena_copy(&matcher->arena, source),
					 .is_shorter = is_shorter,
					 .is_exact = is_exact(matcher, match, source, plain),
					 .is_linked = is_linked };
	candidate->plain =
		span_equal(plain, source) ? candidate->source : arena_copy(&matcher->arena, plain);
	if (span_ends_with(is_shorter ? match->path : plain, is_shorter ? plain : match->path))
		candidate->prefix =
			is_shorter ? span_first(match->path, match->path.size - plain.size)
				   : span_first(candidate->plain, plain.size - match->path.size);
	match->candidates = candidate;
}

static struct match *find_linked(struct matcher *matcher, struct span source)
{
	const struct places *const places = &matcher->places;
	struct file_identity identity;

	if (matcher->by_identity.count == 0 ||
	    file_identify(AT_FDCWD,
			  path_resolve(&matcher->scratch,
				       places->root.size ? places->root : places->checkout, source)
				  .data,
			  &identity) != FILE_OTHER)
		return NULL;

	const struct identified_file *const file =
		table_find(&matcher->by_identity, file_identity_hash(&identity),
			   file_identity_match, &identity);

	return file ? file->match : NULL;
}

static void index_suffixes(struct matcher *matcher)
{
	table_reserve(&matcher->by_suffix, &matcher->arena, 1);
	for (size_t i = 0; i < matcher->matches.count; i++) {
		struct match *const match = matcher->matches.items[i];
		struct span end = match->path;

		for (span_cut(&end, '/'); end.size > 0; span_cut(&end, '/'))
			chain_file(matcher, &matcher->by_suffix, end, match);
	}
}

/* If the source's path ends in those of two files, it is the file with the longer one. */
void matcher_offer(struct matcher *matcher, struct span source)
{
	struct arena *const scratch = &matcher->scratch;
	const struct file_chain *files = NULL;
	struct span rest;

	arena_reset(scratch);

	const struct span plain = plain_path(matcher, source);

	matcher->has_local_sources |=
		(path_is_absolute(source) || matcher->places.root.size > 0) &&
		path_below(plain,
			   places_fold_case(&matcher->places, matcher->places.checkout, scratch),
			   &rest);
	for (struct span end = plain; !files && end.size > 0; span_cut(&end, '/'))
		files = find_files(&matcher->by_path, end);

	struct match *const linked = files && is_exact(matcher, files->match, source, plain)
					     ? NULL
					     : find_linked(matcher, source);

	if (linked) {
		add_candidate(matcher, linked, source, plain, true);
		return;
	}
	if (!files && !path_is_absolute(plain)) {
		if (matcher->by_suffix.capacity == 0)
			index_suffixes(matcher);
		files = find_files(&matcher->by_suffix, plain);
	}
	for (; files; files = files->next)
		add_candidate(matcher, files->match, source, plain, false);
}

static bool is_in_checkout(struct matcher *matcher, struct span path)
{
	arena_reset(&matcher->scratch);
	return file_exists(local_path(matcher, path).data);
}

/* Whether the checkout shows that the source is some other file than the one that it ends like. */
static bool is_another_file(struct matcher *matcher, const struct candidate *candidate,
			    const struct match *match)
{
	struct span end = candidate->plain;

	if (match->spelled.size > 0 && !is_in_checkout(matcher, match->path))
		return false;
	if (path_is_absolute(end) && matcher->has_local_sources)
		return true;
	if (candidate->is_shorter)
		return is_in_checkout(matcher, end);
	for (span_skip(&end, SPAN("/")); end.size > match->path.size; span_cut(&end, '/'))
		if (is_in_checkout(matcher, end))
			return true;
	return false;
}

/* Leaves the exact candidates, or else one that is linked, or else those that could be right. The
 * other linked ones become aliases. */
static void sift(struct matcher *matcher, struct match *match)
{
	const struct candidate *sure = NULL;

	for (const struct candidate *each = match->candidates; each; each = each->next)
		if (each->is_exact ||
		    (each->is_linked &&
		     !(sure && (sure->is_exact || span_compare(sure->source, each->source) < 0))))
			sure = each;
	for (struct candidate **link = &match->candidates; *link;) {
		struct candidate *const each = *link;

		if (each->is_linked && each != sure)
			*vector_push(&match->aliases) = each->source;
		if (sure ? each->is_exact || each == sure : !is_another_file(matcher, each, match))
			link = &each->next;
		else
			*link = each->next;
	}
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

/* Returns the prefix that explains most files, or the shortest of those. */
static struct vote count_votes(struct matcher *matcher, struct table *votes)
{
	struct vote best = { 0 };

	for (size_t i = 0; i < matcher->matches.count; i++) {
		sift(matcher, matcher->matches.items[i]);
		for (const struct candidate *each = matcher->matches.items[i]->candidates; each;
		     each = each->next) {
			if (each->is_linked)
				continue;

			struct vote *const vote = vote_for(votes, each->prefix, &matcher->arena);
			const int order =
				vote->prefix.size == best.prefix.size
					? span_compare(vote->prefix, best.prefix)
					: compare_numbers(vote->prefix.size, best.prefix.size);

			vote->count++;
			if (!each->is_shorter &&
			    (vote->count > best.count || (vote->count == best.count && order < 0)))
				best = *vote;
		}
	}
	return best;
}

static const struct candidate *choose(struct matcher *matcher, const struct match *match,
				      struct table *votes, struct vote leader,
				      problem_list *problems)
{
	const struct candidate *best = NULL;
	const struct candidate *rival = NULL;
	uint64_t most = 0;

	for (const struct candidate *each = match->candidates; each; each = each->next) {
		if (each->is_linked)
			return each;

		const uint64_t count = vote_for(votes, each->prefix, &matcher->arena)->count;

		/* It lies deeper in the tree where most of the other files are found. */
		if (!each->is_exact && !each->is_shorter && count < leader.count &&
		    leader.prefix.size > 0 && span_starts_with(each->prefix, leader.prefix))
			continue;
		if (count == most || (each->is_exact && best)) {
			rival = each;
		} else if (count > most) {
			best = each;
			rival = NULL;
			most = count;
		}
	}
	if (!best || !rival)
		return best;

	const bool in_order = span_compare(best->source, rival->source) < 0;

	problems_add(problems, PROBLEM_AMBIGUOUS, match->path.data, 0,
		     "this changed file fits both %s and %s",
		     (in_order ? best : rival)->source.data,
		     (in_order ? rival : best)->source.data);
	return NULL;
}

void matcher_resolve(struct matcher *matcher, problem_list *problems)
{
	struct table votes = { 0 };
	struct table chosen = { 0 };
	const struct vote leader = count_votes(matcher, &votes);

	matcher->prefix = leader.prefix;
	for (size_t i = 0; i < matcher->matches.count; i++) {
		struct match *const match = matcher->matches.items[i];
		const struct candidate *const best =
			choose(matcher, match, &votes, leader, problems);

		if (!best)
			continue;

		void **const place = table_enter(&chosen, &matcher->arena, hash_bytes(best->source),
						 table_match_span, &best->source);

		if (*place) {
			problems_add(problems, PROBLEM_AMBIGUOUS, match->path.data, 0,
				     "it and another changed file both fit the source %s",
				     best->source.data);
			continue;
		}
		match->source = best->source;
		*place = &match->source;
	}
}

void matcher_free(struct matcher *matcher)
{
	for (size_t i = 0; i < matcher->matches.count; i++)
		vector_free(&matcher->matches.items[i]->aliases);
	vector_free(&matcher->matches);
	arena_free(&matcher->arena);
	arena_free(&matcher->scratch);
}
