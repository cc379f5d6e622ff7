/* Reads a counts file from the disk while no program is writing it.
 *
 * The coverage runtime rewrites the file in place, under a write lock. A reader that ignored the
 * lock could take half of the old counts and half of the new for a sound file. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/clock.h"
#include "gcov/counts.h"

/* Where the file system has no locks, no writer can hold one either. */
static bool try_to_lock(int fd)
{
	struct flock lock = { .l_type = F_RDLCK, .l_whence = SEEK_SET };

	return fcntl(fd, F_SETLK, &lock) == 0 || (errno != EAGAIN && errno != EACCES);
}

/* Polls, because F_SETLKW has no time limit. */
static bool wait_for_lock(int fd, double *waited)
{
	const double start = clock_seconds() - *waited;

	do {
		if (*waited >= (double)LOCK_PATIENCE_SECONDS)
			return false;
		nanosleep(&(struct timespec){ .tv_nsec = 5000000 }, NULL);
		*waited = clock_seconds() - start;
	} while (!try_to_lock(fd));
	return true;
}

bool counts_file_read(const char *path, struct file_state found, struct buffer *bytes,
		      double *waited, struct error *error)
{
	struct file_window window;

	if (!file_window_open(&window, path, found, bytes, error))
		return false;
	if (!try_to_lock(window.fd)) {
		if (!wait_for_lock(window.fd, waited)) {
			close(window.fd);
			return fail_as(error, ERROR_CHANGED,
				       "a running program still holds the file locked, after %d "
				       "seconds of waiting",
				       LOCK_PATIENCE_SECONDS);
		}
		window.found = (struct file_state){ 0 };
		window.expected = 0;
	}
	while (file_window_slide(&window, bytes->size, SIZE_MAX))
		continue;
	return file_window_close(&window, error);
}
