/* Reading a unit with the help of a cache of abstracts.
 *
 * Whatever is unusual about a unit sends it the ordinary way, before anything has been folded. So
 * problems are found, and worded, in one place. */
#include <fcntl.h>
#include <time.h>
#include <unistd.h>

#include "base/hash.h"
#include "gcov/counts_file.h"
#include "gcov/reading.h"
#include "profile/trace.h"

#define NANOSECONDS UINT64_C(1000000000)

/* A file that is written twice within one tick of its clock shows no change, so a younger one is
 * not remembered. Some file systems have only whole seconds. */
#define FINE_TICK (NANOSECONDS / 50)
#define COARSE_TICK (2 * NANOSECONDS)

/* An object that mostly ran will do so again. It gets an entry of this size, which only says so. */
enum { MARK_SIZE = 1 };

enum outcome {
	OUTCOME_FOLDED,
	OUTCOME_FAILED,   /* the notes are bad */
	OUTCOME_UNSUITED, /* the abstract is right, but of no help with these counts */
	OUTCOME_MISSING,  /* there is none, or it is out of date */
};

static uint64_t in_nanoseconds(struct timespec time)
{
	return (uint64_t)time.tv_sec * NANOSECONDS + (uint64_t)time.tv_nsec;
}

uint64_t unit_cache_key(const struct file_identity *notes, uint64_t seed)
{
	return hash_combine(hash_bytes(SPAN_OF_OBJECT(*notes)), seed);
}

static uint64_t hash_wanted(const struct unit_reading *reading)
{
	return hash_bytes(
		(struct span){ (const char *)reading->wanted, reading->target.file_count });
}

/* Returns false unless they are sound and have every function. */
static bool read_counts(struct unit_reading *reading, const struct unit_file *file)
{
	struct unit_reader *const reader = reading->reader;
	struct notes *const outline = &reader->abstract.outline;
	struct error *const error = &reading->error;

	trace_next(STEP_READ);
	if (!counts_file_read(file->path, file->state, &reader->bytes, &reader->waited, error))
		return false;
	trace_add(FIGURE_BYTES, reader->bytes.size);
	trace_next(STEP_PARSE);

	/* The functions need an index only if the counts have them in another order. */
	const struct span bytes = buffer_span(&reader->bytes);
	bool is_whole = counts_read(outline, bytes, reading->counts, error) == COUNTS_SOUND ||
			(notes_index(outline, &reader->arena, error) &&
			 counts_read(outline, bytes, reading->counts, error) == COUNTS_SOUND);

	for (size_t i = 0; outline->format.drops_uncounted && i < outline->functions.count; i++)
		is_whole = is_whole && reading->counts[i].present;
	return is_whole;
}

static bool parse_excerpt(struct unit_reading *reading, int fd)
{
	struct unit_reader *const reader = reading->reader;
	struct file_window window = { &reader->excerpt, .fd = -1, .is_at_end = true };

	trace_next(STEP_READ);
	if (!abstract_excerpt(&reader->abstract, fd, reading->counts, &reader->arena,
			      &reader->excerpt) ||
	    !file_check_unchanged(fd, reading->notes.state, &reading->error))
		return false;
	trace_add(FIGURE_BYTES, reader->excerpt.size);
	trace_next(STEP_PARSE);
	if (!notes_read(&reader->notes, &window, &reader->arena, &reading->error))
		return false;
	if (reader->options.source_level)
		notes_reveal_coroutines(&reader->notes, &reader->arena);
	return true;
}

/* The excerpt has fewer files than the whole, and numbers them in its own order. */
static void renumber_files(struct unit_reading *reading)
{
	struct unit_reader *const reader = reading->reader;
	const span_list *const all = &reader->abstract.outline.files;
	const span_list *const own = &reader->notes.files;
	struct span *const paths = arena_zeroed(&reader->arena, struct span, own->count);
	struct table by_name = { 0 };

	reading->wanted = arena_zeroed(&reader->arena, bool, own->count);
	for (size_t i = 0; i < own->count; i++)
		*table_enter(&by_name, &reader->arena, hash_bytes(own->items[i]), table_match_span,
			     &own->items[i]) = &own->items[i];
	for (size_t i = 0; i < all->count; i++) {
		const struct span *const name = table_find(&by_name, hash_bytes(all->items[i]),
							   table_match_span, &all->items[i]);

		if (name) {
			paths[name - own->items] = reading->target.paths[i];
			reading->wanted[name - own->items] = reading->target.paths[i].size > 0;
		}
	}
	reading->target.paths = paths;
	reading->target.coverages = arena_zeroed(&reader->arena, struct coverage *, own->count);
	reading->target.file_count = own->count;
}

static enum outcome fold_from_abstract(struct unit_reading *reading, int fd,
				       struct cursor counts_files)
{
	struct unit_reader *const reader = reading->reader;
	const struct abstract *const abstract = &reader->abstract;
	const bool has_run = counts_files.left > 0;

	if (!reading_locate(reading, &abstract->outline, !has_run))
		return OUTCOME_FOLDED;
	if (hash_wanted(reading) != abstract->header.wanted_hash)
		return OUTCOME_MISSING;

	const struct object_target whole = reading->target;

	if (has_run) {
		const struct unit_file file = unit_file_decode(&counts_files);

		reading->counts = arena_array(&reader->arena, struct function_counts,
					      abstract->header.function_count);
		if (!read_counts(reading, &file) || !parse_excerpt(reading, fd))
			return OUTCOME_UNSUITED;
		renumber_files(reading);
		if (!reading_add_counts(reading, &file))
			return OUTCOME_FAILED;
	}
	trace_next(STEP_FOLD);
	abstract_fold_zeros(abstract, &whole);
	reading_fold(reading);
	reading_note_figures(&abstract->outline);
	return OUTCOME_FOLDED;
}

/* The reader has the whole notes. Their own names serve as paths, since the path rules may join two
 * sources that another run keeps apart. */
static void store_abstract(const struct unit_reading *done, uint64_t key,
			   struct abstract_header header)
{
	struct unit_reader *const reader = done->reader;
	const struct notes *const notes = &reader->notes;
	struct span *const paths = arena_array(&reader->arena, struct span, notes->files.count);
	struct fold zeros = { 0 };
	struct unit_reading reading = {
		.reader = reader,
		.wanted = done->wanted,
		.target = { &zeros, SPAN(""), paths,
			    arena_zeroed(&reader->arena, struct coverage *, notes->files.count),
			    notes->files.count },
	};

	for (size_t i = 0; i < notes->files.count; i++)
		paths[i] = done->wanted[i] ? notes->files.items[i] : SPAN("");
	header.wanted_hash = hash_wanted(done);
	if (reading_start(&reading, NULL)) {
		reading_fold(&reading);
		reader->entry.size = 0;
		abstract_write(header, notes, &reading.target, &reader->arena, &reader->entry);
		abstract_read(&reader->abstract, buffer_span(&reader->entry));
		if (done->counts &&
		    !abstract_saves_work(&reader->abstract, done->counts, &reader->arena))
			reader->entry.size = MARK_SIZE;
		if (!cache_put(reader->options.cache, key, buffer_span(&reader->entry),
			       &reading.error))
			problems_add(done->problems, PROBLEM_CACHE,
				     reader->options.cache->directory, 0, "%s", reading.error.text);
	}
	fold_clear(&zeros);
}

static bool is_settled(const struct stat *status)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	return in_nanoseconds(now) > in_nanoseconds(status->st_ctim) +
					     (status->st_ctim.tv_nsec ? FINE_TICK : COARSE_TICK);
}

/* A file's time of change cannot be set back, as its time of modification can. */
static bool run_with_notes(struct unit_reading *reading, int fd, const struct stat *status,
			   struct cursor counts_files)
{
	struct unit_reader *const reader = reading->reader;
	const struct unit_reading fresh = *reading;
	const struct file_identity identity = { status->st_dev, status->st_ino,
						file_state_of(status) };
	const uint64_t key = unit_cache_key(&identity, reader->options.cache_seed);
	const struct abstract_header header = { .changed = in_nanoseconds(status->st_ctim),
						.notes_size = identity.state.size };
	const bool may_store = is_settled(status) && !reader->options.cache->is_read_only;
	enum outcome outcome = OUTCOME_MISSING;

	if (cache_get(reader->options.cache, key, &reader->entry)) {
		trace_add(FIGURE_BYTES, reader->entry.size);
		trace_next(STEP_PARSE);
		if (reader->entry.size > MARK_SIZE)
			abstract_read(&reader->abstract, buffer_span(&reader->entry));
		if (reader->entry.size == MARK_SIZE)
			outcome = OUTCOME_UNSUITED;
		else if (reader->abstract.header.changed == header.changed)
			outcome = fold_from_abstract(reading, fd, counts_files);
	}
	if (outcome == OUTCOME_FOLDED || outcome == OUTCOME_FAILED)
		return outcome == OUTCOME_FOLDED;
	*reading = fresh;
	trace_next(STEP_READ);
	if (!reading_run(reading, counts_files))
		return false;
	if (outcome == OUTCOME_MISSING && may_store && reading->is_folded &&
	    !reader->notes.format.newer)
		store_abstract(reading, key, header);
	return true;
}

bool reading_run_cached(struct unit_reading *reading, struct cursor counts_files)
{
	struct cursor others = counts_files;

	/* With several counts files, parsing the notes is a small part of the work. */
	unit_file_decode(&others);
	if (others.left > 0 || reading->reader->options.by_test || reading->notes.state.size == 0)
		return reading_run(reading, counts_files);

	const int fd = open(reading->notes.path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	struct stat status;
	const bool is_as_found = fd >= 0 && fstat(fd, &status) == 0 &&
				 file_state_of(&status).size == reading->notes.state.size &&
				 file_state_of(&status).modified == reading->notes.state.modified;
	const bool ok = is_as_found ? run_with_notes(reading, fd, &status, counts_files)
				    : reading_run(reading, counts_files);

	if (fd >= 0)
		close(fd);
	return ok;
}
