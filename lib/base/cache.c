#include "base/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "base/cursor.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/table.h"

/* The number is the version of the index. Packs of other versions are only ever deleted. */
#define PREFIX "covfold-1-"
#define ANY_PACK "covfold-[0-9]-??????.pack"
#define PACK_SUFFIX ".pack"
#define INDEX_SUFFIX ".index"

enum { STEM_SIZE = sizeof(PREFIX "XXXXXX") - 1, ITEMS_AT_ONCE = 512 };

/* An index is a series of these. */
struct item {
	uint64_t key;
	uint64_t offset;
	uint64_t checksum;
	uint32_t size;
	uint32_t pack; /* only in a plan */
};

/* A plan is the number of packs, the stem of each one's name, and their items by key. */

struct pack {
	char stem[STEM_SIZE];
	uint64_t size;
	uint64_t written;
	uint64_t last_used; /* when the index was written or touched */
	bool is_used;
};

struct planner {
	const char *directory;
	VECTOR(struct pack) packs;
	VECTOR(struct item) items;
	struct arena arena;
	struct table wanted; /* by key: a bool that says whether it has been found */
};

/* The result is empty, and so names no file, if it would be too long. */
static const char *path_of(const char *directory, const char *stem, const char *suffix,
			   char path[PATH_MAX])
{
	if (snprintf(path, PATH_MAX, "%s/%.*s%s", directory, STEM_SIZE, stem, suffix) >= PATH_MAX)
		path[0] = '\0';
	return path;
}

static int open_file(const char *directory, const char *stem, const char *suffix, int flags)
{
	char path[PATH_MAX];

	return open(path_of(directory, stem, suffix, path),
		    flags | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0600);
}

static struct file_state state_of(const char *directory, const char *stem, const char *suffix)
{
	char path[PATH_MAX];
	struct stat status;

	return lstat(path_of(directory, stem, suffix, path), &status) == 0
		       ? file_state_of(&status)
		       : (struct file_state){ 0 };
}

static bool list_packs(struct planner *planner, struct error *error)
{
	const char *const directory = planner->directory;
	DIR *const listing =
		mkdir(directory, 0777) == 0 || errno == EEXIST ? opendir(directory) : NULL;

	if (!listing)
		return fail_system(error, "cannot use it");
	for (const struct dirent *entry; (entry = readdir(listing));) {
		if (fnmatch(ANY_PACK, entry->d_name, 0) != 0)
			continue;

		const struct file_state state = state_of(directory, entry->d_name, PACK_SUFFIX);
		struct pack *const pack = vector_push(&planner->packs);

		*pack = (struct pack){
			.size = state.size,
			.written = state.modified,
			.last_used = state_of(directory, entry->d_name, INDEX_SUFFIX).modified,
		};
		memcpy(pack->stem, entry->d_name, STEM_SIZE);
	}
	closedir(listing);
	return true;
}

/* Adds the items of an index that are still wanted. Returns the size of their entries. */
static uint64_t add_items(struct planner *planner, int fd, uint32_t number)
{
	const struct pack *const pack = &planner->packs.items[number];
	struct item items[ITEMS_AT_ONCE];
	uint64_t bytes = 0;

	for (ssize_t size; (size = read(fd, items, sizeof(items))) > 0;) {
		for (size_t i = 0; i < (size_t)size / sizeof(*items); i++) {
			bool *const is_found =
				table_find(&planner->wanted, items[i].key, NULL, NULL);

			if (!is_found || *is_found ||
			    add_saturating(items[i].offset, items[i].size) > pack->size)
				continue;
			*is_found = true;
			items[i].pack = number;
			*vector_push(&planner->items) = items[i];
			bytes += items[i].size;
		}
	}
	return bytes;
}

static bool try_pack(struct planner *planner, uint32_t number)
{
	struct pack *const pack = &planner->packs.items[number];
	const size_t before = planner->items.count;
	const int fd = memcmp(pack->stem, PREFIX, strlen(PREFIX)) == 0
			       ? open_file(planner->directory, pack->stem, INDEX_SUFFIX, O_RDONLY)
			       : -1;

	if (fd < 0)
		return false;
	pack->is_used = add_items(planner, fd, number) > pack->size / 2;
	if (pack->is_used)
		futimens(fd, NULL);
	close(fd);
	while (!pack->is_used && planner->items.count > before)
		*(bool *)table_find(&planner->wanted,
				    planner->items.items[--planner->items.count].key, NULL, NULL) =
			false;
	return pack->is_used;
}

static int compare_newest_first(const void *left, const void *right)
{
	return compare_numbers(((const struct pack *)right)->written,
			       ((const struct pack *)left)->written);
}

static int compare_last_used_first(const void *left, const void *right)
{
	return compare_numbers(((const struct pack *)right)->last_used,
			       ((const struct pack *)left)->last_used);
}

static int compare_keys(const void *left, const void *right)
{
	return compare_numbers(((const struct item *)left)->key, ((const struct item *)right)->key);
}

/* A run that is reading a deleted pack goes on, or finds its entries missing. */
static void delete_spare_packs(struct planner *planner, size_t most_packs)
{
	char path[PATH_MAX];
	uint64_t bytes = 0;
	size_t count = 0;

	vector_sort(&planner->packs, compare_last_used_first);
	for (size_t i = 0; i < planner->packs.count; i++) {
		const struct pack *const pack = &planner->packs.items[i];

		if (pack->is_used)
			continue;
		bytes += pack->size;
		if (++count <= most_packs && bytes <= CACHE_SPARE_BYTES)
			continue;
		unlink(path_of(planner->directory, pack->stem, INDEX_SUFFIX, path));
		unlink(path_of(planner->directory, pack->stem, PACK_SUFFIX, path));
	}
}

bool cache_plan(const char *directory, const uint64_t *keys, size_t count, size_t most_packs,
		struct buffer *plan, struct error *error)
{
	struct planner planner = { .directory = directory };

	if (!list_packs(&planner, error))
		return false;

	bool *const is_found = arena_zeroed(&planner.arena, bool, count);

	table_reserve(&planner.wanted, &planner.arena, count);
	for (size_t i = 0; i < count; i++)
		*table_enter(&planner.wanted, &planner.arena, keys[i], NULL, NULL) = &is_found[i];

	/* A newer entry may replace a damaged one. */
	vector_sort(&planner.packs, compare_newest_first);
	for (uint32_t i = 0, used = 0; i < planner.packs.count && used < most_packs; i++)
		used += try_pack(&planner, i);
	vector_sort(&planner.items, compare_keys);

	buffer_add_object(plan, planner.packs.count);
	for (size_t i = 0; i < planner.packs.count; i++)
		buffer_add_object(plan, planner.packs.items[i].stem);
	for (size_t i = 0; i < planner.items.count; i++)
		buffer_add_object(plan, planner.items.items[i]);
	delete_spare_packs(&planner, most_packs);
	vector_free(&planner.packs);
	vector_free(&planner.items);
	arena_free(&planner.arena);
	return true;
}

struct cache cache_open(const char *directory)
{
	return (struct cache){ directory, .read_fd = -1, .pack_fd = -1, .index_fd = -1 };
}

/* The items of a plan are not aligned. */
static bool find_item(struct span items, uint64_t key, struct item *item)
{
	for (size_t low = 0, high = items.size / sizeof(*item); low < high;) {
		const size_t middle = low + (high - low) / 2;

		memcpy(item, items.data + middle * sizeof(*item), sizeof(*item));
		if (item->key == key)
			return true;
		if (item->key < key)
			low = middle + 1;
		else
			high = middle;
	}
	return false;
}

static uint64_t checksum_of(uint64_t key, struct span entry)
{
	return hash_combine(hash_bytes(entry), key);
}

static void close_if_open(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

bool cache_get(struct cache *cache, uint64_t key, struct buffer *entry)
{
	struct cursor plan = cursor_over(cache->plan);
	size_t pack_count;
	struct item item;

	cursor_copy_object(&plan, pack_count);

	const struct span stems = cursor_take(&plan, (uint64_t)pack_count * STEM_SIZE);

	if (!find_item(cursor_take(&plan, plan.left), key, &item) || item.size > memory_left() / 2)
		return false;
	if (cache->read_fd < 0 || cache->read_pack != item.pack) {
		close_if_open(&cache->read_fd);
		cache->read_pack = item.pack;
		cache->read_fd =
			open_file(cache->directory, stems.data + (size_t)item.pack * STEM_SIZE,
				  PACK_SUFFIX, O_RDONLY);
	}
	entry->size = 0;
	if (!file_read_at(cache->read_fd, buffer_reserve(entry, item.size), item.size, item.offset))
		return false;
	entry->size = item.size;
	return checksum_of(key, buffer_span(entry)) == item.checksum;
}

static bool create_pack(struct cache *cache)
{
	char path[PATH_MAX];

	path_of(cache->directory, PREFIX "XXXXXX", PACK_SUFFIX, path);
	cache->pack_fd = mkostemps(path, (int)strlen(PACK_SUFFIX), O_CLOEXEC);
	if (cache->pack_fd >= 0)
		cache->index_fd = open_file(cache->directory, strrchr(path, '/') + 1, INDEX_SUFFIX,
					    O_WRONLY | O_CREAT | O_EXCL);
	return cache->index_fd >= 0;
}

bool cache_put(struct cache *cache, uint64_t key, struct span entry, struct error *error)
{
	const struct item item = { key, cache->pack_size, checksum_of(key, entry),
				   .size = (uint32_t)entry.size };

	if (cache->is_read_only || entry.size > FILE_SIZE_LIMIT)
		return true;
	if ((cache->index_fd >= 0 || create_pack(cache)) &&
	    file_write_at(cache->pack_fd, entry, cache->pack_size) &&
	    file_write_at(cache->index_fd, SPAN_OF_OBJECT(item), cache->index_size)) {
		cache->pack_size += entry.size;
		cache->index_size += sizeof(item);
		return true;
	}
	error_set_system(error, "cannot write to it");
	cache->is_read_only = true;

	/* The run itself may need the room. */
	if (cache->pack_fd >= 0)
		(void)!ftruncate(cache->pack_fd, 0);
	return false;
}

void cache_close(struct cache *cache)
{
	close_if_open(&cache->read_fd);
	close_if_open(&cache->pack_fd);
	close_if_open(&cache->index_fd);
}
