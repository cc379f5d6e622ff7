/* A library for LD_PRELOAD that makes chosen calls of the program under test go wrong.
 *
 *   FAULT_CALLS    the calls that count, such as "pwrite close"
 *   FAULT_PATH     only those on a file whose path holds this
 *   FAULT_WORKERS  if set, only those of forked processes
 *   FAULT_COUNTER  a file of 8 bytes, in which all processes count them together
 *   FAULT_FIRST    the numbers, from 1, of the first and
 *   FAULT_LAST     the last that go wrong
 *   FAULT_ERRNO    they fail with this, or
 *   FAULT_SIGNAL   the caller gets this signal, or with FAULT_LEADER the first process does, or
 *   FAULT_MOVE     this file is first renamed to FAULT_ONTO
 *   FAULT_HANG     after that, the call never returns
 *
 * FAULT_NO_TMPFILE makes O_TMPFILE fail everywhere, as on NFS.
 */
#undef _FILE_OFFSET_BITS
#undef _FORTIFY_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

static _Atomic int64_t *counter;
static pid_t leader;

static int64_t setting(const char *name)
{
	const char *const text = getenv(name);

	return text ? strtoll(text, NULL, 10) : 0;
}

__attribute__((constructor)) static void start(void)
{
	const char *const path = getenv("FAULT_COUNTER");
	const int fd = path ? REAL(open)(path, O_RDWR) : -1;

	if (fd < 0)
		abort();
	counter = mmap(NULL, sizeof(*counter), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	leader = getpid();
	REAL(close)(fd);
}

static bool counts(const char *call, const char *path)
{
	const char *const calls = getenv("FAULT_CALLS");
	const char *const part = getenv("FAULT_PATH");
	const char *const found = calls ? strstr(calls, call) : NULL;

	return counter && found && (found == calls || found[-1] == ' ') &&
	       (!part || strstr(path, part)) && !(getenv("FAULT_WORKERS") && getpid() == leader);
}

/* Returns true, with errno set, if the call is to fail. */
static bool sabotage(const char *call, const char *path)
{
	const int64_t number = counts(call, path) ? atomic_fetch_add(counter, 1) + 1 : -1;
	const char *const moved = getenv("FAULT_MOVE");
	const char *const onto = getenv("FAULT_ONTO");

	if (number < setting("FAULT_FIRST") || number > setting("FAULT_LAST"))
		return false;
	if (moved && onto)
		REAL(rename)(moved, onto);
	if (setting("FAULT_SIGNAL"))
		kill(getenv("FAULT_LEADER") ? leader : getpid(), (int)setting("FAULT_SIGNAL"));
	while (setting("FAULT_HANG"))
		pause();
	errno = (int)setting("FAULT_ERRNO");
	return errno != 0;
}

static bool sabotage_descriptor(const char *call, int fd)
{
	char link[64];
	char path[PATH_MAX] = "";

	snprintf(link, sizeof(link), "/proc/self/fd/%d", fd);
	return sabotage(call, readlink(link, path, sizeof(path) - 1) > 0 ? path : "");
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

int open(const char *path, int flags, ...)
{
	mode_t mode = 0;

	if (flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE) {
		va_list arguments;

		va_start(arguments, flags);
		mode = va_arg(arguments, mode_t);
		va_end(arguments);
	}
	if ((flags & O_TMPFILE) == O_TMPFILE && setting("FAULT_NO_TMPFILE")) {
		errno = EOPNOTSUPP;
		return -1;
	}
	return sabotage("open", path) ? -1 : REAL(open)(path, flags, mode);
}

ssize_t read(int fd, void *to, size_t size)
{
	return sabotage_descriptor("read", fd) ? -1 : REAL(read)(fd, to, size);
}

ssize_t pread(int fd, void *to, size_t size, off_t offset)
{
	return sabotage_descriptor("pread", fd) ? -1 : REAL(pread)(fd, to, size, offset);
}

/* Half of the bytes get through first, as they might. */
ssize_t pwrite(int fd, const void *from, size_t size, off_t offset)
{
	if (REAL(pwrite)(fd, from, size / 2, offset) < 0 || sabotage_descriptor("pwrite", fd))
		return -1;
	return REAL(pwrite)(fd, from, size, offset);
}

/* As on Linux, the descriptor is gone even after a failure. */
int close(int fd)
{
	const bool fails = sabotage_descriptor("close", fd);
	const int cause = errno;
	const int result = REAL(close)(fd);

	errno = cause;
	return fails ? -1 : result;
}

int rename(const char *from, const char *to)
{
	return sabotage("rename", to) ? -1 : REAL(rename)(from, to);
}

ssize_t send(int fd, const void *from, size_t size, int flags)
{
	return sabotage("send", "") ? -1 : REAL(send)(fd, from, size, flags);
}

ssize_t recv(int fd, void *to, size_t size, int flags)
{
	return sabotage("recv", "") ? -1 : REAL(recv)(fd, to, size, flags);
}

int memfd_create(const char *name, unsigned int flags)
{
	return sabotage("memfd_create", "") ? -1 : REAL(memfd_create)(name, flags);
}

pid_t fork(void)
{
	return sabotage("fork", "") ? -1 : REAL(fork)();
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
