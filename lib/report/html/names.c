#include "report/html/names.h"

#include <inttypes.h>

#include "base/cursor.h"
#include "base/escape.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/table.h"

enum {
	LONGEST_COMPONENT = 200, /* file systems take 255 bytes, and suffixes follow */
	HASH_SUFFIX_SIZE = 17,
	/* Past either of these, the rest of a path is one component. */
	LONGEST_DIRECTORY = 1000,
	DEEPEST_DIRECTORY = 64,
};

/* A plan is a uint32_t count and that many prefixes, each with a NUL. Then come the keys of the
 * names that clash, as sorted uint64_t. */
struct plan {
	struct cursor prefixes;
	uint32_t prefix_count;
	struct span clashes;
};

static struct plan read_plan(struct span bytes)
{
	struct cursor rest = cursor_over(bytes);
	struct plan plan = { .prefix_count = cursor_u32(&rest) };

	plan.prefixes = rest;
	for (uint32_t i = 0; i < plan.prefix_count; i++)
		cursor_string(&rest);
	plan.clashes = cursor_take(&rest, rest.left);
	return plan;
}

static int compare_keys(const void *left, const void *right)
{
	uint64_t a;
	uint64_t b;

	memcpy(&a, left, sizeof(a));
	memcpy(&b, right, sizeof(b));
	return compare_numbers(a, b);
}

/* Equal for the names that a file system which ignores case takes for one. Outside ASCII it has no
 * table of cases, and leaves those bytes as they are. */
static uint64_t key_of(struct span shown, bool is_directory, struct arena *arena)
{
	char *const lower = arena_alloc(arena, shown.size + 1);

	for (size_t i = 0; i < shown.size; i++)
		lower[i] = to_lower(shown.data[i]);
	return hash_bytes((struct span){ lower, shown.size }) + is_directory;
}

static bool clashes(const struct plan *plan, struct span shown, bool is_directory,
		    struct arena *arena)
{
	return plan->clashes.size > 0 &&
	       bsearch(&(uint64_t){ key_of(shown, is_directory, arena) }, plan->clashes.data,
		       plan->clashes.size / sizeof(uint64_t), sizeof(uint64_t), compare_keys);
}

static struct span shown_of(const struct report *report, struct plan plan, struct span path,
			    struct arena *arena)
{
	path = path_normalize(arena, path);
	for (uint32_t i = 0; i < plan.prefix_count; i++) {
		const struct span prefix = span_of(cursor_string(&plan.prefixes));
		const struct span start = span_first(path, prefix.size);

		if (path.size > prefix.size && path.data[prefix.size] == '/' &&
		    (report->context->ignores_case ? span_compare_ignoring_case(start, prefix) == 0
						   : span_equal(start, prefix)))
			return span_after(path, prefix.size + 1);
	}
	return span_after(path, path_is_absolute(path));
}

/* Appends `text` with a hyphen for each byte that cannot stand in a name, and returns whether it
 * is unchanged. */
static bool add_safe_bytes(struct span text, struct buffer *out)
{
	const size_t start = out->size;

	escape_for_unicode(text, out);

	bool is_kept = out->size - start == text.size;

	if (out->size - start > LONGEST_COMPONENT) {
		is_kept = false;
		for (out->size = start + LONGEST_COMPONENT; (out->data[out->size] & 0xc0) == 0x80;)
			out->size--;
	}
	for (size_t i = start; i < out->size; i++) {
		if (strchr("<>:\"/\\|?*", out->data[i])) {
			out->data[i] = '-';
			is_kept = false;
		}
	}
	return is_kept;
}

static void add_hash(struct span text, struct buffer *out)
{
	buffer_printf(out, "~%016" PRIx64, hash_bytes(text));
}

void names_add_component(struct span text, bool always_hashed, struct buffer *out)
{
	const bool looks_hashed =
		text.size >= HASH_SUFFIX_SIZE && text.data[text.size - HASH_SUFFIX_SIZE] == '~';

	if (!add_safe_bytes(text, out) || always_hashed || looks_hashed)
		add_hash(text, out);
}

/* Whether a directory of this name could be taken for one of the report's own files. */
static bool is_reserved(const struct report *report, struct span name)
{
	const char *const extension = report->context->html->extension;

	return span_compare_ignoring_case(path_extension(name),
					  span_of(extension ? extension : "html")) == 0 ||
	       span_compare_ignoring_case(span_first(name, 8), SPAN("covfold.")) == 0;
}

struct page_name names_of_source(const struct report *report, struct span path, struct arena *arena)
{
	const struct plan plan = read_plan(buffer_span(&report->plan));
	struct page_name name = { .shown = shown_of(report, plan, path, arena) };
	struct span rest = name.shown;
	struct buffer stem = { 0 };

	while (memchr(rest.data, '/', rest.size) && stem.size < LONGEST_DIRECTORY &&
	       name.depth < DEEPEST_DIRECTORY) {
		const struct span part = span_cut(&rest, '/');
		const struct span directory =
			span_first(name.shown, name.shown.size - rest.size - 1);
		const bool is_hidden = span_starts_with(part, SPAN(".covfold"));

		if (is_hidden)
			buffer_add_char(&stem, '-');
		names_add_component(part,
				    is_hidden || span_ends_with(part, SPAN(".")) ||
					    span_ends_with(part, SPAN(" ")) ||
					    is_reserved(report, part) ||
					    clashes(&plan, directory, true, arena),
				    &stem);
		buffer_add_char(&stem, '/');
		name.depth++;
	}
	if (clashes(&plan, name.shown, false, arena)) {
		add_safe_bytes(rest, &stem);
		add_hash(path, &stem);
	} else {
		names_add_component(rest, false, &stem);
	}
	name.stem = arena_copy(arena, buffer_span(&stem));
	buffer_free(&stem);
	return name;
}

struct directory {
	struct span path;
	uint64_t sources; /* at any depth */
	bool holds_source;
};

/* What the coordinator learns of the paths. */
struct survey {
	const struct report *report;
	struct plan plan;
	struct table directories;
	VECTOR(uint64_t) keys;
	struct arena arena;
	struct arena scratch;
};

static void count_directories(struct survey *survey, struct span path)
{
	struct directory *directory = NULL;

	for (size_t size = 1, depth = 0; size < path.size && depth <= DEEPEST_DIRECTORY; size++) {
		if (path.data[size] != '/')
			continue;

		const struct span above = span_first(path, size);
		void **const place = table_enter(&survey->directories, &survey->arena,
						 hash_bytes(above), table_match_span, &above);

		if (!*place) {
			*place = directory = arena_zeroed(&survey->arena, struct directory, 1);
			directory->path = arena_copy(&survey->arena, above);
		}
		directory = *place;
		directory->sources++;
		depth++;
	}
	if (directory)
		directory->holds_source = true;
}

static void survey_for_prefix(void *context, struct span path)
{
	struct survey *const survey = context;

	arena_reset(&survey->scratch);
	count_directories(survey, path_normalize(&survey->scratch, path));
}

static void survey_for_clashes(void *context, struct span path)
{
	struct survey *const survey = context;

	arena_reset(&survey->scratch);

	const struct span shown = shown_of(survey->report, survey->plan, path, &survey->scratch);

	count_directories(survey, shown);
	*vector_push(&survey->keys) = key_of(shown, false, &survey->scratch);
}

/* As in genhtml: of the absolute directories that hold no source directly, the one whose removal
 * saves the most characters over all paths. */
static struct span best_prefix(const struct survey *survey)
{
	struct span best = SPAN("");
	uint64_t most = 0;
	uint32_t position = 0;

	for (const struct directory *each; (each = table_next(&survey->directories, &position));) {
		const uint64_t saved = each->sources * each->path.size;

		if (!each->holds_source && path_is_absolute(each->path) &&
		    (saved > most || (saved == most && span_compare(each->path, best) > 0))) {
			best = each->path;
			most = saved;
		}
	}
	return best;
}

/* As in genhtml 2, a prefix that holds a source directly gives way to its parent. */
static struct span raised_prefix(struct survey *survey, struct span given)
{
	const struct span prefix = path_normalize(&survey->arena, given);
	const struct directory *const directory =
		table_find(&survey->directories, hash_bytes(prefix), table_match_span, &prefix);

	return directory && directory->holds_source ? path_directory(prefix) : prefix;
}

static void add_prefixes(struct survey *survey, struct buffer *plan)
{
	const struct html_options *const options = survey->report->context->html;
	span_list prefixes = { 0 };

	for (size_t i = 0; !options->no_prefix && i < options->prefixes.count; i++)
		for (struct span rest = span_of(options->prefixes.items[i]); rest.size > 0;)
			*vector_push(&prefixes) = raised_prefix(survey, span_cut(&rest, ','));
	if (!options->no_prefix && options->prefixes.count == 0)
		*vector_push(&prefixes) = best_prefix(survey);

	const uint32_t count = (uint32_t)prefixes.count;

	buffer_add_object(plan, count);
	for (size_t i = 0; i < prefixes.count; i++) {
		buffer_add(plan, prefixes.items[i]);
		buffer_add_char(plan, '\0');
	}
	vector_free(&prefixes);
}

bool names_plan(const struct report *report, struct pipeline *pipeline, struct buffer *plan,
		struct error *error)
{
	struct survey survey = { .report = report };
	uint32_t position = 0;
	bool ok = pipeline_list_paths(pipeline, survey_for_prefix, &survey, error);

	add_prefixes(&survey, plan);
	survey.plan = read_plan(buffer_span(plan));
	survey.directories = (struct table){ 0 };
	arena_reset(&survey.arena);
	ok = ok && pipeline_list_paths(pipeline, survey_for_clashes, &survey, error);

	for (const struct directory *each; (each = table_next(&survey.directories, &position));)
		*vector_push(&survey.keys) = key_of(each->path, true, &survey.scratch);
	vector_sort(&survey.keys, compare_keys);
	for (size_t i = 1; i < survey.keys.count; i++)
		if (survey.keys.items[i] == survey.keys.items[i - 1])
			buffer_add_object(plan, survey.keys.items[i]);

	vector_free(&survey.keys);
	arena_free(&survey.arena);
	arena_free(&survey.scratch);
	return ok;
}
