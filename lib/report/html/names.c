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
struct naming {
	struct cursor prefixes;
	uint32_t prefix_count;
	struct span clashes;
};

static struct naming read_plan(struct span bytes)
{
	struct cursor rest = cursor_over(bytes);
	struct naming plan = { .prefix_count = cursor_u32(&rest) };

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
	return hash_bytes(arena_lower_case(arena, shown)) + is_directory;
}

static bool clashes(const struct naming *plan, struct span shown, bool is_directory,
		    struct arena *arena)
{
	return plan->clashes.size > 0 &&
	       bsearch(&(uint64_t){ key_of(shown, is_directory, arena) }, plan->clashes.data,
		       plan->clashes.size / sizeof(uint64_t), sizeof(uint64_t), compare_keys);
}

static struct span shown_of(const struct report *report, struct naming plan, struct span path,
			    struct arena *arena)
{
	path = path_normalize(arena, path);
	for (uint32_t i = 0; i < plan.prefix_count; i++) {
		const struct span prefix = span_of(cursor_string(&plan.prefixes));
		const struct span start = span_first(path, prefix.size);

		if (path.size > prefix.size && path.data[prefix.size] == '/' &&
		    (report->context->places->ignore_case
			     ? span_compare_ignoring_case(start, prefix) == 0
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
	const char *const extension = options_of(report)->extension;

	return span_compare_ignoring_case(path_extension(name),
					  span_of(extension ? extension : "html")) == 0 ||
	       span_compare_ignoring_case(path_extension(name), SPAN("component")) == 0 ||
	       span_compare_ignoring_case(span_first(name, 8), SPAN("covfold.")) == 0;
}

struct page_name names_of_source(const struct report *report, struct span path, struct arena *arena)
{
	const struct naming plan = read_plan(buffer_span(&report->plan));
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
struct census {
	const struct report *report;
	struct naming plan;
	struct table directories;
	VECTOR(uint64_t) keys;
	struct arena arena;
	struct arena scratch;
};

static void count_directories(struct census *census, struct span path)
{
	struct directory *directory = NULL;

	for (size_t size = 1, depth = 0; size < path.size && depth <= DEEPEST_DIRECTORY; size++) {
		if (path.data[size] != '/')
			continue;

		directory = table_intern(&census->directories, &census->arena,
					 span_first(path, size), struct directory);
		directory->sources++;
		depth++;
	}
	if (directory)
		directory->holds_source = true;
}

static void count_for_prefix(void *context, struct span path)
{
	struct census *const census = context;

	arena_reset(&census->scratch);
	count_directories(census, path_normalize(&census->scratch, path));
}

static void count_for_clashes(void *context, struct span path)
{
	struct census *const census = context;

	arena_reset(&census->scratch);

	const struct span shown = shown_of(census->report, census->plan, path, &census->scratch);

	count_directories(census, shown);
	*vector_push(&census->keys) = key_of(shown, false, &census->scratch);
}

/* As in genhtml: of the absolute directories that hold no source directly, the one whose removal
 * saves the most characters over all paths. */
static struct span best_prefix(const struct census *census)
{
	struct span best = SPAN("");
	uint64_t most = 0;
	uint32_t position = 0;

	for (const struct directory *each; (each = table_next(&census->directories, &position));) {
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
static struct span raised_prefix(struct census *census, struct span given)
{
	const struct span prefix = path_normalize(&census->arena, given);
	const struct directory *const directory = table_find_span(&census->directories, prefix);

	return directory && directory->holds_source ? path_directory(prefix) : prefix;
}

static void add_prefixes(struct census *census, struct buffer *plan)
{
	const struct html_options *const options = options_of(census->report);
	span_list prefixes = { 0 };

	for (size_t i = 0; !options->no_prefix && i < options->prefixes.count; i++)
		for (struct span rest = span_of(options->prefixes.items[i]); rest.size > 0;)
			*vector_push(&prefixes) = raised_prefix(census, span_cut(&rest, ','));
	if (!options->no_prefix && options->prefixes.count == 0)
		*vector_push(&prefixes) = best_prefix(census);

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
	struct census census = { .report = report };
	uint32_t position = 0;
	bool ok = pipeline_list_paths(pipeline, count_for_prefix, &census, error);

	add_prefixes(&census, plan);
	census.plan = read_plan(buffer_span(plan));
	census.directories = (struct table){ 0 };
	arena_reset(&census.arena);
	ok = ok && pipeline_list_paths(pipeline, count_for_clashes, &census, error);

	for (const struct directory *each; (each = table_next(&census.directories, &position));)
		*vector_push(&census.keys) = key_of(each->path, true, &census.scratch);
	vector_sort(&census.keys, compare_keys);
	for (size_t i = 1; i < census.keys.count; i++)
		if (census.keys.items[i] == census.keys.items[i - 1])
			buffer_add_object(plan, census.keys.items[i]);

	vector_free(&census.keys);
	arena_free(&census.arena);
	arena_free(&census.scratch);
	return ok;
}
