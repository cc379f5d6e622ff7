#include "llvm/contents.h"

#include <inttypes.h>

#include "base/hash.h"
#include "model/source.h"
#include "profile/trace.h"
#include "llvm/mapping.h"

/* Names are kept for the next module up to this size, and while memory is not short. */
#define MOST_NAMES_KEPT (32 * MIB)

enum { FUNCTION_HEADER = 28, USUAL_RECORD = 64 };

struct loading {
	struct contents *contents;
	const struct module_file *place;
	uint32_t origins; /* of all its sources */
	struct name_slice slice;
	struct table sources;   /* by path */
	struct table tables;    /* by key */
	struct table functions; /* by the hash of the name */
	problem_list *problems;
	struct error *error;
};

static struct mapped_source *enter_source(struct loading *loading, struct span path)
{
	struct arena *const arena = &loading->contents->arena;
	const uint64_t hash = hash_bytes(path);
	void **const place = table_enter(&loading->sources, arena, hash, table_match_span, &path);

	if (!*place) {
		struct mapped_source *const source = *place =
			arena_array(arena, struct mapped_source, 1);

		*source = (struct mapped_source){ arena_copy(arena, path), .path_hash = hash };
	}
	return *place;
}

static struct source_table *locate_table(struct loading *loading, const struct file_table *files)
{
	struct contents *const contents = loading->contents;
	struct span *const paths = arena_array(&contents->scratch, struct span, files->count);
	struct source_table *const table = arena_zeroed(&contents->arena, struct source_table, 1);
	uint8_t *const origins = arena_zeroed(&contents->scratch, uint8_t, files->count);

	contents->locate(contents->locate_context, loading->place, files, paths, origins,
			 loading->problems);
	table->count = files->count;
	table->sources = arena_array(&contents->arena, struct mapped_source *, files->count);
	for (size_t i = 0; i < files->count; i++) {
		table->sources[i] = enter_source(loading, paths[i].size ? paths[i] : SPAN(""));
		table->is_wanted |= paths[i].size > 0;
		table->sources[i]->origin = origins[i];
		loading->origins |= origins[i];
	}
	return table;
}

static bool read_tables(struct loading *loading, struct part_reader section)
{
	struct contents *const contents = loading->contents;

	while (section.left > 0) {
		struct file_table files;

		arena_reset(&contents->scratch);
		if (!file_table_read(&files, &section, &contents->scratch, &contents->plain,
				     loading->error))
			return false;

		void **const place =
			table_enter(&loading->tables, &contents->arena, files.key, NULL, NULL);

		if (!*place)
			*place = locate_table(loading, &files);
	}
	return true;
}

/* One outdated source makes the whole module spare. */
static void spread_origins(const struct loading *loading)
{
	const uint32_t shared = (loading->origins & ORIGIN_OUTDATED ? ORIGIN_SPARE : 0U) |
				(loading->place->never_ran ? ORIGIN_IDLE : 0U);
	uint32_t position = 0;

	for (struct source_table *table; (table = table_next(&loading->tables, &position));) {
		for (size_t i = 0; i < table->count; i++) {
			table->sources[i]->origin |= shared;
			table->paths_hash =
				hash_combine(table->paths_hash + table->sources[i]->origin,
					     table->sources[i]->path_hash);
		}
	}
}

/* The first record of a name is kept, but a real one replaces a placeholder. */
static void add_function(struct loading *loading, struct mapped_function function)
{
	struct contents *const contents = loading->contents;
	void **const place =
		table_enter(&loading->functions, &contents->arena, function.name_hash, NULL, NULL);
	struct mapped_function *kept = *place;

	function.is_placeholder = mapping_is_placeholder(function.mapping, function.flow_hash);
	if (kept && (!kept->is_placeholder || function.is_placeholder))
		return;
	if (!kept)
		*vector_push(&contents->functions) = *place = kept =
			arena_array(&contents->arena, struct mapped_function, 1);
	*kept = function;
	kept->mapping = function.table->is_wanted ? arena_copy(&contents->arena, function.mapping)
						  : SPAN("");
}

static bool read_functions(struct loading *loading, struct part_reader section)
{
	table_reserve(&loading->functions, &loading->contents->arena,
		      (size_t)(section.left / USUAL_RECORD / loading->slice.parts /
			       loading->slice.shards));
	while (section.left > 0) {
		struct mapped_function function = { .offset = section.offset };
		struct cursor header = part_take(&section, FUNCTION_HEADER);

		function.name_hash = cursor_u64(&header);

		const uint32_t size = cursor_u32(&header);

		function.flow_hash = cursor_u64(&header);
		function.table = table_find(&loading->tables, cursor_u64(&header), NULL, NULL);

		const struct cursor mapping = part_take(&section, size);

		if (section.failed || !function.table)
			return fail_as(loading->error, ERROR_CORRUPT,
				       "the record of a function at byte %" PRIu64 " %s",
				       function.offset,
				       section.failed ? "reaches beyond its section"
						      : "has no table of source files");
		function.mapping = (struct span){ mapping.at, mapping.left };
		if (slice_has(loading->slice, function.name_hash))
			add_function(loading, function);
		part_skip(&section,
			  smaller_of(padding_to_8((uint64_t)FUNCTION_HEADER + size), section.left));
	}
	return true;
}

bool contents_read(struct contents *contents, const struct module_file *place,
		   const struct module *module, struct binary *file, struct name_slice slice,
		   struct buffer *window, problem_list *problems, struct error *error)
{
	struct loading loading = { contents, place, .slice = slice, .problems = problems,
				   .error = error };

	contents->functions.count = 0;
	arena_reset(&contents->arena);
	if (arena_used(&contents->names.arena) > smaller_of(MOST_NAMES_KEPT, memory_left() / 8))
		names_free(&contents->names);
	if (!module_has_names(module))
		return fail_as(
			error, ERROR_UNSUPPORTED,
			module->is_debug_file
				? DEBUG_FILE_FAULT
				: "it has no names of functions, as with debug-info correlation");

	trace_next(STEP_LOCATE);
	if (!read_tables(&loading, module_read(module, SECTION_FILES, file, window)))
		return false;
	spread_origins(&loading);
	trace_next(STEP_PARSE);
	return read_functions(&loading, module_read(module, SECTION_FUNCTIONS, file, window)) &&
	       names_read(&contents->names, module_read(module, SECTION_NAMES, file, window), slice,
			  error) &&
	       names_read(&contents->names,
			  module_read(module, SECTION_CORRELATED_NAMES, file, window), slice,
			  error);
}

void contents_free(struct contents *contents)
{
	vector_free(&contents->functions);
	names_free(&contents->names);
	arena_free(&contents->arena);
	arena_free(&contents->scratch);
	buffer_free(&contents->plain);
}
