/* The file is a header, the names, and the entries, in this machine's byte order. A name is its
 * spelling and its normal form, each with a NUL, and the names are padded to a multiple of 8. */
#include "gcov/name_index.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/cursor.h"
#include "base/path.h"

#define MAGIC UINT64_C(0x636f76666f6c6401) /* the last byte is the version */
#define PREFIX "names-"

/* For the whole directory */
#define MOST_BYTES (256 * MIB)
enum { MOST_FILES = 64 };

/* An index may take this fraction of the memory that is left. */
enum { MEMORY_FRACTION = 8 };

/* In nanoseconds: how old a file must be, so that a change would give it another time. The second
 * is for a file system that keeps whole seconds, or even ones. */
#define FINE_TICK UINT64_C(20000000)
#define COARSE_TICK UINT64_C(2000000000)

struct header {
	uint64_t magic;
	uint64_t hash; /* of the rest of the file */
	uint64_t names_size;
};

struct indexed_name {
	struct span spelling;
	struct span name;
};

struct spelled_name {
	struct span spelling;
	uint32_t number; /* plus 1 */
};

struct entry {
	struct file_identity identity;
	uint64_t changed;
	uint32_t directory; /* the number of a name */
	uint32_t count;
	uint32_t names[]; /* padded to a multiple of 8 bytes */
};

static size_t entry_size(uint64_t count)
{
	return array_size(sizeof(struct entry) / 8 + (count + 1) / 2, 8);
}

static void enter(struct name_index *index, const struct entry *entry)
{
	*table_enter(&index->entries, &index->arena, file_identity_hash(&entry->identity),
		     file_identity_match, &entry->identity) = (void *)entry;
}

static bool names_exist(const struct name_index *index, const struct entry *entry)
{
	uint32_t largest = entry->directory;

	for (uint32_t i = 0; i < entry->count; i++)
		largest = entry->names[i] > largest ? entry->names[i] : largest;
	return largest < index->names.count;
}

static bool parse(struct name_index *index)
{
	struct cursor rest = cursor_over(buffer_span(&index->bytes));
	struct header header;

	cursor_copy_object(&rest, header);
	if (rest.failed || header.magic != MAGIC ||
	    header.hash != hash_bytes(span_after(buffer_span(&index->bytes),
						 offsetof(struct header, names_size))))
		return false;

	struct cursor names = cursor_split(&rest, header.names_size);

	while (names.left > 0 && !names.failed) {
		struct indexed_name *const name = vector_push(&index->names);

		name->spelling = span_of(cursor_string(&names));
		name->name = span_of(cursor_string(&names));
	}
	cursor_take(&rest, -header.names_size % 8);
	while (rest.left >= sizeof(struct entry) && !rest.failed) {
		const struct entry *const entry = (const void *)rest.at;

		cursor_take(&rest, entry_size(entry->count));
		if (rest.failed || !names_exist(index, entry))
			return false;
		enter(index, entry);
	}
	return !names.failed && !rest.failed && rest.left == 0;
}

void name_index_open(struct name_index *index, const char *cache_directory, struct span builds)
{
	struct timespec now;
	struct stat status;

	clock_gettime(CLOCK_REALTIME, &now);
	index->opened = nanoseconds_of(now);
	index->path = arena_printf(&index->arena, "%s/" PREFIX "%016" PRIx64, cache_directory,
				   hash_bytes(builds));
	if (lstat(index->path, &status) != 0 || !S_ISREG(status.st_mode) ||
	    status.st_uid != geteuid() ||
	    (uint64_t)status.st_size > memory_left() / MEMORY_FRACTION)
		return;

	const int fd = open(index->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

	if (fd >= 0 && file_read_some(fd, &index->bytes, (size_t)status.st_size) && parse(index)) {
		futimens(fd, NULL); /* it has been used */
	} else {
		index->names.count = 0;
		index->entries = (struct table){ 0 };
	}
	if (fd >= 0)
		close(fd);
}

static const struct entry *find_entry(const struct name_index *index,
				      const struct file_entry *notes)
{
	const struct entry *const entry =
		table_find(&index->entries, file_identity_hash(&notes->identity),
			   file_identity_match, &notes->identity);

	return entry && entry->changed == notes->changed ? entry : NULL;
}

bool name_index_has(const struct name_index *index, const struct file_entry *notes)
{
	return find_entry(index, notes) != NULL;
}

bool name_index_find(const struct name_index *index, const struct file_entry *notes,
		     struct unit_sources *sources, struct arena *arena)
{
	const struct entry *const entry = find_entry(index, notes);

	if (!entry)
		return false;

	struct span *const names = arena_array(arena, struct span, entry->count);
	struct span *const spellings = arena_array(arena, struct span, entry->count);

	for (uint32_t i = 0; i < entry->count; i++) {
		names[i] = index->names.items[entry->names[i]].name;
		spellings[i] = index->names.items[entry->names[i]].spelling;
	}
	*sources =
		(struct unit_sources){ notes->path, index->names.items[entry->directory].spelling,
				       names, entry->count, .spellings = spellings };
	return true;
}

void unit_sources_encode(const struct unit_sources *sources, struct buffer *encoded)
{
	buffer_add_object(encoded, (uint32_t){ (uint32_t)sources->count });
	for (size_t i = 0; i <= sources->count; i++) {
		buffer_add(encoded, i == 0 ? sources->directory : sources->spellings[i - 1]);
		buffer_add_char(encoded, '\0');
	}
}

static uint32_t number_of(struct name_index *index, struct span spelling)
{
	struct arena *const arena = &index->arena;

	for (uint32_t i = 0, count = index->spelled.count ? 0 : (uint32_t)index->names.count;
	     i < count; i++)
		table_intern(&index->spelled, arena, index->names.items[i].spelling,
			     struct spelled_name)
			->number = i + 1;

	struct spelled_name *const known =
		table_intern(&index->spelled, arena, spelling, struct spelled_name);

	if (known->number == 0) {
		*vector_push(&index->names) =
			(struct indexed_name){ known->spelling, path_normalize(arena, spelling) };
		known->number = (uint32_t)index->names.count;
	}
	return known->number - 1;
}

void name_index_add(struct name_index *index, const struct file_entry *notes, struct span encoded)
{
	const uint64_t tick = notes->changed % 1000000000 == 0 ? COARSE_TICK : FINE_TICK;
	struct cursor rest = cursor_over(encoded);
	const uint32_t count = cursor_u32(&rest);

	/* The kernel's files, which have no size, may say nothing true of their times either. */
	if (notes->identity.inode == 0 || notes->identity.state.size == 0 ||
	    notes->changed + tick > index->opened ||
	    arena_used(&index->arena) > memory_left() / MEMORY_FRACTION)
		return;

	struct entry *const entry = arena_zalloc(&index->arena, entry_size(count));

	entry->identity = notes->identity;
	entry->changed = notes->changed;
	entry->count = count;
	entry->directory = number_of(index, span_of(cursor_string(&rest)));
	for (uint32_t i = 0; i < count; i++)
		entry->names[i] = number_of(index, span_of(cursor_string(&rest)));
	enter(index, entry);
	index->has_news = true;
}

/* Only the names that are still in use are kept, so they get new numbers. */
struct renumbering {
	const struct name_index *index;
	uint32_t *numbers; /* plus 1, by the old ones */
	uint32_t count;
	struct buffer names;
	struct buffer entries;
};

static void renumber(struct renumbering *renumbering, uint32_t *number)
{
	const struct indexed_name *const name = &renumbering->index->names.items[*number];

	if (renumbering->numbers[*number] == 0) {
		renumbering->numbers[*number] = ++renumbering->count;
		buffer_add_string(&renumbering->names, name->spelling.data);
		buffer_add_string(&renumbering->names, name->name.data);
	}
	*number = renumbering->numbers[*number] - 1;
}

static void copy_entry(struct renumbering *renumbering, const struct entry *entry)
{
	const size_t size = entry_size(entry->count);
	struct entry *const copy = memcpy(buffer_reserve(&renumbering->entries, size), entry, size);

	renumbering->entries.size += size;
	renumber(renumbering, &copy->directory);
	for (uint32_t i = 0; i < copy->count; i++)
		renumber(renumbering, &copy->names[i]);
}

static void encode(const struct name_index *index, const file_list *const *lists, size_t count,
		   struct buffer *bytes)
{
	struct renumbering renumbering = { index, memory_new(index->names.count, sizeof(uint32_t)),
					   .count = 0 };

	for (size_t list = 0; list < count; list++) {
		for (size_t i = 0; i < lists[list]->count; i++) {
			const struct entry *const entry = find_entry(index, &lists[list]->items[i]);

			if (entry)
				copy_entry(&renumbering, entry);
		}
	}

	struct header header = { MAGIC, 0, renumbering.names.size };

	buffer_add_object(bytes, header);
	buffer_add(bytes, buffer_span(&renumbering.names));
	while (bytes->size % 8 != 0)
		buffer_add_char(bytes, '\0');
	buffer_add(bytes, buffer_span(&renumbering.entries));
	header.hash =
		hash_bytes(span_after(buffer_span(bytes), offsetof(struct header, names_size)));
	memcpy(bytes->data, &header, sizeof(header));
	memory_free(renumbering.numbers);
	buffer_free(&renumbering.names);
	buffer_free(&renumbering.entries);
}

static int compare_newest_first(const void *left, const void *right)
{
	return compare_numbers(((const struct file_entry *)right)->identity.state.modified,
			       ((const struct file_entry *)left)->identity.state.modified);
}

/* A file that a killed run left half written goes in its turn too. */
static void remove_oldest(const char *directory, struct arena *arena)
{
	DIR *const listing = opendir(directory);
	file_list files = { 0 };
	uint64_t bytes = 0;

	if (!listing)
		return;
	for (const struct dirent *entry; (entry = readdir(listing));) {
		struct file_entry file = { .path = arena_copy(arena, span_of(entry->d_name)).data };

		if (span_starts_with(span_of(file.path), SPAN(PREFIX)) &&
		    file_examine(dirfd(listing), file.path, &file) == FILE_OTHER)
			*vector_push(&files) = file;
	}
	vector_sort(&files, compare_newest_first);
	for (size_t i = 0; i < files.count; i++) {
		bytes += files.items[i].identity.state.size;
		if (i >= MOST_FILES || (i > 0 && bytes > MOST_BYTES))
			unlinkat(dirfd(listing), files.items[i].path, 0);
	}
	vector_free(&files);
	closedir(listing);
}

void name_index_save(const struct name_index *index, const file_list *const *lists, size_t count)
{
	struct arena arena = { 0 };
	struct buffer bytes = { 0 };

	if (!index->has_news)
		return;

	const struct span directory = arena_copy(&arena, path_directory(span_of(index->path)));
	char *const temporary = arena_printf(&arena, "%s.XXXXXX", index->path);

	mkdir(arena_copy(&arena, path_directory(directory)).data, S_IRWXU);
	mkdir(directory.data, S_IRWXU);

	const int fd = mkostemp(temporary, O_CLOEXEC);

	if (fd >= 0) {
		encode(index, lists, count, &bytes);

		const bool is_whole = file_write_at(fd, buffer_span(&bytes), 0);

		if (close(fd) != 0 || !is_whole || rename(temporary, index->path) != 0)
			unlink(temporary);
		remove_oldest(directory.data, &arena);
	}
	buffer_free(&bytes);
	arena_free(&arena);
}

void name_index_free(struct name_index *index)
{
	buffer_free(&index->bytes);
	vector_free(&index->names);
	arena_free(&index->arena);
	*index = (struct name_index){ 0 };
}
