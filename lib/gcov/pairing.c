#include "gcov/pairing.h"

#include <fcntl.h>
#include <limits.h>

#include "base/hash.h"
#include "base/path.h"
#include "gcov/suffix_index.h"

enum { SUFFIX_SIZE = sizeof(NOTES_SUFFIX) - 1 };

struct counts_file {
	const struct file_entry *file;
	const char *test;
	struct counts_file *previous; /* of the same notes */
};

struct notes_file {
	struct span stem; /* the absolute path without its extension */
	const struct file_entry *file;
	struct counts_file *latest_counts;
	size_t counts_count;
	bool named; /* by an operand, so it is wanted even if it never ran */
};

struct orphan {
	const struct file_entry *file;
	struct suffix_match match;
};

struct pairing {
	const struct pairing_request *request;
	struct arena *arena;
	struct table notes_by_stem;
	VECTOR(struct notes_file *) notes;
	struct suffix_index build_notes;
	struct suffix_index operand_notes; /* made on first use */
	struct table seen;                 /* struct file_entry, by identity */
	VECTOR(struct orphan) orphans;
};

static struct span without_suffix(struct span path)
{
	return span_first(path, path.size - SUFFIX_SIZE);
}

static struct span stem_of(const struct pairing *pairing, const char *path)
{
	return without_suffix(
		path_resolve(pairing->arena, pairing->request->working_directory, span_of(path)));
}

static struct span with_suffix(const struct pairing *pairing, struct span path, const char *suffix)
{
	char *const copy = arena_alloc(pairing->arena, path.size + 1);

	memcpy(copy, path.data, path.size - SUFFIX_SIZE);
	memcpy(copy + path.size - SUFFIX_SIZE, suffix, SUFFIX_SIZE + 1);
	return (struct span){ copy, path.size };
}

bool is_notes_file(const struct file_entry *file)
{
	return span_ends_with(span_of(file->path), SPAN(NOTES_SUFFIX));
}

bool is_compiler_probe(const struct file_entry *file)
{
	const struct span path = span_of(file->path);
	const struct span name = without_suffix(path_name(path));

	if (file->named)
		return false;
	return span_equal(name, SPAN("conftest")) || span_ends_with(name, SPAN("-conftest")) ||
	       (span_find(name, SPAN("CMake")) && span_ends_with(name, SPAN("CompilerId"))) ||
	       span_equal(path_name(path_directory(path)), SPAN("meson-private"));
}

/* Returns false if the same file was seen before, by whatever path, for the same test. */
static bool first_sight_in_test(struct pairing *pairing, const struct file_entry *file,
				const char *test)
{
	if (file->identity.inode == 0)
		return true;

	/* The whole hash is compared, so it alone keeps the tests apart. */
	void **const place =
		table_enter(&pairing->seen, pairing->arena,
			    file_identity_hash(&file->identity) + hash_bytes(span_of(test)),
			    file_identity_match, &file->identity);

	if (*place)
		return false;
	*place = (void *)file;
	return true;
}

static bool first_sight(struct pairing *pairing, const struct file_entry *file)
{
	return first_sight_in_test(pairing, file, "");
}

static const char *test_of(const struct pairing *pairing, const struct file_entry *counts)
{
	const struct pairing_request *const request = pairing->request;

	return request->test_of ? request->test_of(request->context, counts) : "";
}

static struct notes_file *add_notes(struct pairing *pairing, const struct file_entry *file)
{
	const struct span stem = stem_of(pairing, file->path);
	void **const place = table_enter(&pairing->notes_by_stem, pairing->arena, hash_bytes(stem),
					 table_match_span, &stem);
	struct notes_file *notes = *place;

	if (!notes) {
		notes = *place = arena_array(pairing->arena, struct notes_file, 1);
		*notes = (struct notes_file){ .stem = stem, .file = file };
		*vector_push(&pairing->notes) = notes;
	}
	notes->named |= file->named;
	return notes;
}

static void add_to_index(struct pairing *pairing, const struct file_entry *file,
			 struct suffix_index *index)
{
	struct notes_file *const notes = add_notes(pairing, file);

	struct suffix_entry entry = {
		.stem = notes->stem, .file = file, .depth = 1, .owner = notes
	};

	for (const char *below = file->path + file->below; *below; below++)
		entry.depth += *below == '/';
	*vector_push(&index->entries) = entry;
}

/* A file that no scan has come across; NULL if there is none. */
static const struct file_entry *probe(const struct pairing *pairing, const char *path)
{
	struct file_entry file = { .path = path };

	if (!path || file_identify(AT_FDCWD, path, &file.identity) != FILE_OTHER)
		return NULL;
	file_read_head(AT_FDCWD, path, &file);
	return memcpy(arena_array(pairing->arena, struct file_entry, 1), &file, sizeof(file));
}

static struct notes_file *probe_notes(struct pairing *pairing, const char *path)
{
	const struct file_entry *const file = probe(pairing, path);

	return file && is_notes_file(file) ? add_notes(pairing, file) : NULL;
}

static struct notes_file *notes_beside(struct pairing *pairing, const struct file_entry *counts,
				       struct span stem)
{
	struct notes_file *const notes = table_find_span(&pairing->notes_by_stem, stem);

	if (notes || !counts->named)
		return notes;
	return probe_notes(pairing, with_suffix(pairing, span_of(counts->path), NOTES_SUFFIX).data);
}

static struct notes_file *notes_elsewhere(struct pairing *pairing, const struct file_entry *counts)
{
	const struct pairing_request *const request = pairing->request;
	const struct span spelled = with_suffix(pairing, span_of(counts->path), NOTES_SUFFIX);
	const struct span paths[] = {
		path_resolve(pairing->arena, request->working_directory, spelled),
		spelled,
	};
	struct notes_file *notes = NULL;
	char target[PATH_MAX];

	for (size_t i = 0; request->rewrite && !notes && i < COUNT_OF(paths); i++)
		notes = probe_notes(pairing,
				    request->rewrite(request->context, paths[i], pairing->arena));
	if (!notes && realpath(counts->path, target) &&
	    span_ends_with(span_of(target), SPAN(COUNTS_SUFFIX)))
		notes = probe_notes(pairing,
				    with_suffix(pairing, span_of(target), NOTES_SUFFIX).data);
	return notes;
}

/* The scan reads the files' first bytes, with their stamps, only if there are build directories. */
static const struct file_entry *with_head(const struct pairing *pairing,
					  const struct file_entry *file)
{
	struct file_entry *const copy = arena_array(pairing->arena, struct file_entry, 1);

	*copy = *file;
	if (copy->head_size == 0)
		file_read_head(AT_FDCWD, copy->path, copy);
	return copy;
}

/* For a tree that has moved, or an object from a compiler cache: the path in the counts file's name
 * is then not that of its notes, but still ends like it. */
static struct notes_file *notes_among_operands(struct pairing *pairing, struct span stem,
					       const struct file_entry *counts)
{
	const file_list *const inputs = pairing->request->inputs;
	struct suffix_index *const index = &pairing->operand_notes;

	if (!index->entries.items) {
		vector_reserve(&index->entries, 1);
		for (size_t i = 0; i < inputs->count; i++)
			if (is_notes_file(&inputs->items[i]) &&
			    !is_compiler_probe(&inputs->items[i]))
				add_to_index(pairing, with_head(pairing, &inputs->items[i]), index);
		suffix_index_close(index, pairing->arena);
	}

	const struct suffix_match match =
		suffix_index_find(index, stem, with_head(pairing, counts));

	return match.best && !match.rival ? match.best->owner : NULL;
}

/* GCC's -fprofile-dir names a counts file after the path that it would have had, with # for each
 * slash and ^ for each "..". With -fprofile-prefix-path, the beginning of that path is cut off. */
static struct notes_file *notes_by_mangled_name(struct pairing *pairing,
						const struct file_entry *counts,
						struct suffix_match *match)
{
	struct span name = path_name(span_of(counts->path));
	struct buffer spelled = { 0 };

	if (!span_find(name, SPAN("#")))
		return NULL;
	while (name.size > 0) {
		const struct span part = span_cut(&name, '#');

		buffer_add_char(&spelled, '/');
		buffer_add(&spelled, span_equal(part, SPAN("^")) ? SPAN("..") : part);
	}

	const struct span path = path_normalize(pairing->arena, buffer_span(&spelled));

	buffer_free(&spelled);
	*match = suffix_index_find(&pairing->build_notes, without_suffix(path), counts);
	if (match->best && !match->rival)
		return match->best->owner;

	struct notes_file *const notes =
		notes_among_operands(pairing, without_suffix(path), counts);

	return notes ? notes : probe_notes(pairing, with_suffix(pairing, path, NOTES_SUFFIX).data);
}

static struct notes_file *find_notes(struct pairing *pairing, const struct file_entry *counts,
				     struct suffix_match *match)
{
	const struct span stem = stem_of(pairing, counts->path);
	struct notes_file *const beside = notes_beside(pairing, counts, stem);

	if (beside &&
	    (pairing->build_notes.entries.count == 0 || stamps_agree(beside->file, counts)))
		return beside;
	*match = suffix_index_find(&pairing->build_notes, stem, counts);
	if (match->best)
		return match->rival ? NULL : match->best->owner;
	if (beside)
		return beside;

	struct notes_file *elsewhere = notes_elsewhere(pairing, counts);

	if (!elsewhere)
		elsewhere = notes_by_mangled_name(pairing, counts, match);

	return elsewhere || !match->stale ? elsewhere : match->stale->owner;
}

static void pair(struct pairing *pairing, const struct file_entry *file)
{
	const bool initial = pairing->request->scope == PAIR_INITIAL;
	struct orphan orphan = { .file = file };

	if (!file || (initial && !file->named))
		return;

	struct notes_file *const notes = find_notes(pairing, file, &orphan.match);
	const char *const test = test_of(pairing, file);

	if (!notes) {
		*vector_push(&pairing->orphans) = orphan;
	} else if (!initial && first_sight_in_test(pairing, file, test)) {
		struct counts_file *const counts =
			arena_array(pairing->arena, struct counts_file, 1);

		*counts = (struct counts_file){ file, test, notes->latest_counts };
		notes->latest_counts = counts;
		notes->counts_count++;
	}
}

static void report_orphan(const struct orphan *orphan, problem_list *problems)
{
	const struct suffix_match *const match = &orphan->match;
	const char *const path = orphan->file->path;

	if (match->rival)
		problems_add(problems, PROBLEM_ORPHANED, path, 0,
			     "its path and stamp fit both %s and %s", match->best->file->path,
			     match->rival->file->path);
	else if (match->has_namesakes)
		problems_add(problems, PROBLEM_ORPHANED, path, 0,
			     "no notes file (.gcno) of that name has its stamp");
	else
		problems_add(problems, PROBLEM_ORPHANED, path, 0,
			     "no notes file (.gcno) was found");
}

static void add_unit(struct pairs *pairs, const struct notes_file *notes)
{
	struct unit unit = {
		.notes = notes->file,
		.counts =
			arena_array(&pairs->arena, const struct file_entry *, notes->counts_count),
		.counts_count = notes->counts_count,
		.tests = arena_array(&pairs->arena, const char *, notes->counts_count),
		.key = notes->file->below ? notes->file->path + notes->file->below
					  : path_name(span_of(notes->file->path)).data,
	};
	size_t place = unit.counts_count;

	for (const struct counts_file *counts = notes->latest_counts; counts;
	     counts = counts->previous) {
		unit.counts[--place] = counts->file;
		unit.tests[place] = counts->test;
	}
	*vector_push(&pairs->units) = unit;
}

static int compare_units(const void *left, const void *right)
{
	return strcmp(((const struct unit *)left)->notes->path,
		      ((const struct unit *)right)->notes->path);
}

static void make_units(struct pairing *pairing, struct pairs *pairs)
{
	for (size_t i = 0; i < pairing->notes.count; i++) {
		const struct notes_file *const notes = pairing->notes.items[i];

		if (notes->counts_count > 0) {
			first_sight(pairing, notes->file);
			add_unit(pairs, notes);
		}
	}
	for (size_t i = 0; i < pairing->notes.count; i++) {
		const struct notes_file *const notes = pairing->notes.items[i];

		if (notes->counts_count > 0 || !first_sight(pairing, notes->file))
			continue;
		*vector_push(&pairs->never_run) = notes->file->path;
		if (notes->named || pairing->request->scope != PAIR_COUNTED)
			add_unit(pairs, notes);
	}
	vector_sort(&pairs->units, compare_units);
}

static void collect_notes(struct pairing *pairing)
{
	const file_list *const inputs = pairing->request->inputs;
	const file_list *const build_notes = pairing->request->build_notes;

	for (size_t i = 0; i < inputs->count; i++)
		if (is_notes_file(&inputs->items[i]) && !is_compiler_probe(&inputs->items[i]))
			add_notes(pairing, &inputs->items[i]);
	for (size_t i = 0; i < build_notes->count; i++)
		if (!is_compiler_probe(&build_notes->items[i]))
			add_to_index(pairing, &build_notes->items[i], &pairing->build_notes);
	suffix_index_close(&pairing->build_notes, pairing->arena);
}

void pairs_find(const struct pairing_request *request, struct pairs *pairs, problem_list *problems)
{
	struct pairing pairing = { .request = request, .arena = &pairs->arena };

	collect_notes(&pairing);
	for (size_t i = 0; i < request->inputs->count; i++) {
		const struct file_entry *const file = &request->inputs->items[i];

		if (is_notes_file(file) && file->named)
			pair(&pairing,
			     probe(&pairing,
				   with_suffix(&pairing, span_of(file->path), COUNTS_SUFFIX).data));
		else if (!is_notes_file(file) && !is_compiler_probe(file))
			pair(&pairing, file);
	}
	/* Last, as another path to the same file may have found the notes. */
	for (size_t i = 0; i < pairing.orphans.count; i++) {
		const struct orphan *const orphan = &pairing.orphans.items[i];

		if (first_sight_in_test(&pairing, orphan->file, test_of(&pairing, orphan->file)))
			report_orphan(orphan, problems);
	}
	make_units(&pairing, pairs);

	vector_free(&pairing.notes);
	vector_free(&pairing.build_notes.entries);
	vector_free(&pairing.operand_notes.entries);
	vector_free(&pairing.orphans);
}

void pairs_keep_shard(struct pairs *pairs, uint32_t index, uint32_t count)
{
	size_t kept = 0;

	for (size_t i = 0; i < pairs->units.count; i++)
		if (hash_bytes(span_of(pairs->units.items[i].key)) % count == index - 1)
			pairs->units.items[kept++] = pairs->units.items[i];
	pairs->units.count = kept;
}

void pairs_free(struct pairs *pairs)
{
	vector_free(&pairs->units);
	vector_free(&pairs->never_run);
	arena_free(&pairs->arena);
}
