#include "gcov/abstract.h"

#include "base/hash.h"
#include "model/encoding.h"

/* An abstract is its header, the directory, each file's name and spelling, these, and then the
 * index of a file, a size and an encoded source for each that has records. */
struct brief_function {
	uint32_t ident;
	uint32_t line_checksum;
	uint32_t graph_checksum;
	uint32_t counter_count;
	uint32_t condition_count;
	uint32_t offset;
	uint32_t cluster; /* one of its members; NO_INDEX for a function that is never reported */
};

/* Clusters that lie closer than this are fetched by one read. */
enum { SMALL_GAP = 4096 };

static uint32_t root_of(uint32_t *parents, uint32_t function)
{
	while (parents[function] != function)
		function = parents[function] = parents[parents[function]];
	return function;
}

struct clustering {
	uint32_t *parents;   /* by function */
	struct table owners; /* by file and line: the place in `parents` of a function there */
	struct arena *arena;
};

static void join_at(struct clustering *clustering, uint32_t function, uint32_t file, uint32_t line)
{
	uint32_t *const parents = clustering->parents;
	void **const place = table_enter(&clustering->owners, clustering->arena,
					 hash_pair(file, line), NULL, NULL);

	if (*place)
		parents[root_of(parents, function)] =
			root_of(parents, (uint32_t)((uint32_t *)*place - parents));
	else
		*place = &parents[function];
}

static uint32_t *find_clusters(const struct notes *notes, struct arena *arena)
{
	struct clustering clustering = { arena_array(arena, uint32_t, notes->functions.count),
					 .arena = arena };

	for (uint32_t f = 0; f < notes->functions.count; f++) {
		const struct notes_function *const function = &notes->functions.items[f];
		const struct mention *const mentions =
			notes->mentions.items + function->mentions.first;

		clustering.parents[f] = f;
		if (function->artificial)
			continue;
		join_at(&clustering, f, function->file, function->start_line);
		for (uint32_t i = 0; i < function->mentions.count; i++)
			if (mentions[i].line != 0)
				join_at(&clustering, f, mentions[i].file, mentions[i].line);
	}
	return clustering.parents;
}

static void add_text(struct buffer *out, struct span text)
{
	buffer_add(out, text);
	buffer_add_char(out, '\0');
}

static void add_source(uint32_t file, const struct coverage *coverage, struct buffer *out)
{
	uint32_t size = 0;

	buffer_add_object(out, file);
	buffer_add_object(out, size);

	const size_t start = out->size;

	encoding_write(coverage, out);
	size = (uint32_t)(out->size - start);
	memcpy(out->data + start - sizeof(size), &size, sizeof(size));
}

void abstract_write(struct abstract_header header, const struct notes *notes,
		    const struct object_target *zeros, struct arena *arena, struct buffer *out)
{
	uint32_t *const parents = find_clusters(notes, arena);

	header.format = notes->format;
	header.stamp = notes->stamp;
	header.file_count = (uint32_t)notes->files.count;
	header.function_count = (uint32_t)notes->functions.count;
	buffer_add_object(out, header);
	add_text(out, notes->directory);
	for (size_t i = 0; i < notes->files.count; i++) {
		add_text(out, notes->files.items[i]);
		add_text(out, notes->spellings.items[i]);
	}
	for (uint32_t f = 0; f < notes->functions.count; f++) {
		const struct notes_function *const function = &notes->functions.items[f];
		const struct brief_function brief = {
			function->ident,
			function->line_checksum,
			function->graph_checksum,
			function->counter_count,
			function->conditions.count,
			function->offset,
			function->artificial ? NO_INDEX : root_of(parents, f),
		};

		buffer_add_object(out, brief);
	}
	for (uint32_t file = 0; file < zeros->file_count; file++)
		if (zeros->coverages[file])
			add_source(file, zeros->coverages[file], out);
}

static struct brief_function function_at(const struct abstract *abstract, size_t index)
{
	struct brief_function function;

	memcpy(&function, abstract->functions.data + index * sizeof(function), sizeof(function));
	return function;
}

void abstract_read(struct abstract *abstract, struct span bytes)
{
	struct cursor cursor = cursor_over(bytes);
	struct notes *const outline = &abstract->outline;

	cursor_copy_object(&cursor, abstract->header);
	outline->format = abstract->header.format;
	outline->stamp = abstract->header.stamp;
	outline->directory = span_of(cursor_string(&cursor));
	outline->files.count = outline->spellings.count = outline->functions.count = 0;
	outline->by_ident = (struct table){ 0 };
	for (uint32_t i = 0; i < abstract->header.file_count; i++) {
		*vector_push(&outline->files) = span_of(cursor_string(&cursor));
		*vector_push(&outline->spellings) = span_of(cursor_string(&cursor));
	}
	abstract->functions = cursor_take(&cursor, (uint64_t)abstract->header.function_count *
							   sizeof(struct brief_function));
	abstract->zeros = cursor_take(&cursor, cursor.left);
	for (uint32_t i = 0; i < abstract->header.function_count; i++) {
		const struct brief_function brief = function_at(abstract, i);
		struct notes_function *const function = vector_push(&outline->functions);

		function->name = SPAN("");
		function->ident = brief.ident;
		function->line_checksum = brief.line_checksum;
		function->graph_checksum = brief.graph_checksum;
		function->counter_count = brief.counter_count;
		function->conditions.count = brief.condition_count;
	}
}

static uint64_t offset_of(const struct abstract *abstract, size_t function)
{
	return function < abstract->header.function_count ? function_at(abstract, function).offset
							  : abstract->header.notes_size;
}

/* The first function is always taken, as it tells which compiler wrote the file. */
static const bool *choose_functions(const struct abstract *abstract,
				    const struct function_counts *counts, struct arena *arena)
{
	const size_t count = abstract->header.function_count;
	bool *const is_needed = arena_zeroed(arena, bool, count); /* by cluster */
	bool *const is_chosen = arena_array(arena, bool, count);

	for (size_t i = 0; i < count; i++)
		if ((i == 0 || counts[i].arcs.left + counts[i].conditions.left > 0) &&
		    function_at(abstract, i).cluster != NO_INDEX)
			is_needed[function_at(abstract, i).cluster] = true;
	for (size_t i = 0; i < count; i++) {
		const uint32_t cluster = function_at(abstract, i).cluster;

		is_chosen[i] = i == 0 || (cluster != NO_INDEX && is_needed[cluster]);
	}
	return is_chosen;
}

/* Appends the chosen functions from `first` up to `end`, and before the very first the header. */
static bool add_functions(const struct abstract *abstract, int fd, const bool *is_chosen,
			  size_t first, size_t end, struct buffer *bytes)
{
	const uint64_t start = first == 0 ? 0 : offset_of(abstract, first);
	const size_t size = (size_t)(offset_of(abstract, end) - start);
	char *const read = buffer_reserve(bytes, size);

	if (!file_read_at(fd, read, size, start))
		return false;
	for (size_t i = first, from = 0, to; i < end; i++, from = to) {
		to = (size_t)(offset_of(abstract, i + 1) - start);
		if (is_chosen[i]) {
			memmove(bytes->data + bytes->size, read + from, to - from);
			bytes->size += to - from;
		}
	}
	return true;
}

static bool are_most(const struct abstract *abstract, const bool *is_chosen)
{
	uint64_t size = 0;

	for (size_t i = 0; i < abstract->header.function_count; i++)
		size += is_chosen[i] ? offset_of(abstract, i + 1) - offset_of(abstract, i) : 0;
	return size > abstract->header.notes_size / 4 * 3 && size > SMALL_GAP;
}

bool abstract_saves_work(const struct abstract *abstract, const struct function_counts *counts,
			 struct arena *arena)
{
	return !are_most(abstract, choose_functions(abstract, counts, arena));
}

bool abstract_excerpt(const struct abstract *abstract, int fd, struct function_counts *counts,
		      struct arena *arena, struct buffer *bytes)
{
	const size_t count = abstract->header.function_count;
	const bool *const is_chosen = choose_functions(abstract, counts, arena);

	if (count == 0 || are_most(abstract, is_chosen))
		return false;
	bytes->size = 0;
	for (size_t first = 0, end; first < count; first = end) {
		end = first + 1;
		if (!is_chosen[first])
			continue;
		for (size_t i = end;
		     i < count && offset_of(abstract, i) - offset_of(abstract, end) < SMALL_GAP;
		     i++)
			if (is_chosen[i])
				end = i + 1;
		if (!add_functions(abstract, fd, is_chosen, first, end, bytes))
			return false;
	}
	if (!is_chosen[count - 1]) /* or else it has the file's own end */
		buffer_add_object(bytes, (uint64_t){ 0 });
	for (size_t i = 0, kept = 0; i < count; i++)
		if (is_chosen[i])
			counts[kept++] = counts[i];
	return true;
}

void abstract_fold_zeros(const struct abstract *abstract, const struct object_target *target)
{
	for (struct cursor cursor = cursor_over(abstract->zeros);
	     cursor.left > 0 && object_target_pause(target);) {
		const uint32_t file = cursor_u32(&cursor);
		const struct span encoded = cursor_take(&cursor, cursor_u32(&cursor));

		encoding_fold(encoded, object_target_enter(target, file));
	}
}
