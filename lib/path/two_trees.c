#include "path/two_trees.h"

#include "base/hash.h"
#include "base/path.h"
#include "path/language.h"

/* One path that shares this many last components with another is evidence enough. */
enum { TELLING_DEPTH = 3 };

static char *copy_path(struct span path)
{
	return memcpy(memory_new(path.size + 1, 1), path.data, path.size);
}

static void free_sampled(const struct sampled_path *sampled)
{
	memory_free(sampled->path);
	memory_free(sampled->namesake);
}

void path_sample_add(struct path_sample *sample, struct span path)
{
	const uint64_t hash = hash_bytes(path_name(path));
	size_t place = sample->count;

	while (place > 0 && sample->paths[place - 1].hash >= hash)
		place--;
	if (path.size == 0 || place == SAMPLED_PATHS || is_system_path(path))
		return;

	struct sampled_path *const sampled = &sample->paths[place];

	if (place < sample->count && sampled->hash == hash) {
		if (!sampled->namesake && !span_equal(path, span_of(sampled->path)))
			sampled->namesake = copy_path(path);
		return;
	}
	if (sample->count == SAMPLED_PATHS)
		free_sampled(&sample->paths[--sample->count]);
	memmove(sampled + 1, sampled, (sample->count++ - place) * sizeof(*sampled));
	*sampled = (struct sampled_path){ hash, copy_path(path), NULL };
}

void path_sample_encode(const struct path_sample *sample, struct buffer *out)
{
	for (size_t i = 0; i < sample->count; i++) {
		buffer_add_string(out, sample->paths[i].path);
		if (sample->paths[i].namesake)
			buffer_add_string(out, sample->paths[i].namesake);
	}
}

void path_sample_free(struct path_sample *sample)
{
	while (sample->count > 0)
		free_sampled(&sample->paths[--sample->count]);
}

/* How the path of one file begins in an earlier input, and in this one. */
struct beginnings {
	struct span earlier;
	struct span now;
	size_t shared; /* how many components follow both */
};

static struct span or_relative(struct span beginning)
{
	return beginning.size > 0 ? beginning : SPAN("the relative paths");
}

/* It takes most of the sample to agree on one pair of beginnings. */
void tree_check_add(struct tree_check *check, const struct path_sample *sample,
		    problem_list *problems)
{
	struct beginnings pairs[SAMPLED_PATHS];
	size_t count = 0;
	size_t distinct = 0;

	for (size_t i = 0; i < sample->count; i++) {
		const struct sampled_path *const sampled = &sample->paths[i];

		if (sampled->namesake)
			continue;
		distinct++;

		void **const place =
			table_enter(&check->seen, &check->arena, sampled->hash, NULL, NULL);

		if (!*place)
			*place = (void *)sampled;

		struct beginnings pair = { span_of(((const struct sampled_path *)*place)->path),
					   span_of(sampled->path), 0 };

		pair.shared = path_cut_common_end(&pair.earlier, &pair.now);
		if (!span_equal(pair.earlier, pair.now) &&
		    (path_is_full(pair.earlier) || path_is_full(pair.now)))
			pairs[count++] = pair;
	}
	for (size_t i = 0; i < count; i++) {
		size_t votes = 0;

		for (size_t k = 0; k < count; k++)
			votes += span_equal(pairs[k].earlier, pairs[i].earlier) &&
				 span_equal(pairs[k].now, pairs[i].now);
		if (2 * votes >= distinct && (votes > 1 || pairs[i].shared >= TELLING_DEPTH))
			problems_add(problems, PROBLEM_TWO_TREES, "", 0,
				     "%.*s and %.*s have the same files",
				     SPAN_ARGS(or_relative(pairs[i].earlier)),
				     SPAN_ARGS(or_relative(pairs[i].now)));
	}
}

void tree_check_free(struct tree_check *check)
{
	arena_free(&check->arena);
}
