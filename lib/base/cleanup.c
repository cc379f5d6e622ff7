#include "base/cleanup.h"

#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/memory.h"

/* Each change to the list is one atomic store, so a signal handler always finds it whole. */
struct entry {
	struct entry *_Atomic next;
	const char *path;
};

static struct entry *_Atomic entries;

void cleanup_add(const char *path)
{
	struct entry *const entry = memory_new(1, sizeof(*entry));

	entry->path = path;
	entry->next = entries;
	entries = entry;
}

void cleanup_forget(const char *path)
{
	for (struct entry *_Atomic *link = &entries; *link;) {
		struct entry *const entry = *link;

		if (entry->path == path) {
			*link = entry->next;
			memory_free(entry);
			return;
		}
		link = &entry->next;
	}
}

/* The kernel's record for getdents64. readdir() cannot be used, because it allocates. */
struct kernel_dirent {
	uint64_t inode;
	int64_t offset;
	uint16_t size;
	uint8_t type;
	char name[];
};

// NOLINTNEXTLINE(misc-no-recursion)
static void remove_at(int parent, const char *name)
{
	if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0 || unlinkat(parent, name, 0) == 0)
		return;

	const int directory = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	_Alignas(struct kernel_dirent) char bytes[1024];
	long size;

	if (directory < 0)
		return;
	while ((size = syscall(SYS_getdents64, directory, bytes, sizeof(bytes))) > 0) {
		for (long at = 0; at < size;) {
			const struct kernel_dirent *const entry = (const void *)(bytes + at);

			remove_at(directory, entry->name);
			at += entry->size;
		}
	}
	close(directory);
	unlinkat(parent, name, AT_REMOVEDIR);
}

void cleanup_remove_tree(const char *path)
{
	remove_at(AT_FDCWD, path);
}

void cleanup_remove_all(void)
{
	for (const struct entry *entry = entries; entry; entry = entry->next)
		cleanup_remove_tree(entry->path);
}
