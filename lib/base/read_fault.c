#include "base/read_fault.h"

#include <errno.h>

static struct buffer faults;

bool is_read_fault(int cause)
{
	switch (cause) {
	case 0:
	case ENOENT:
	case ENOTDIR:
	case EISDIR:
	case EACCES:
	case EPERM:
	case ELOOP:
	case ENAMETOOLONG:
	case EFBIG:
	case ENXIO:  /* a socket, or a device with nothing behind it */
	case EINVAL: /* no link, or a name that the file system cannot hold */
	case EILSEQ:
		return false;
	default:
		return true;
	}
}

void read_fault_note(const char *path)
{
	const int cause = errno;

	if (is_read_fault(cause))
		read_fault_add(path, strerror(cause));
	errno = cause;
}

void read_fault_add(const char *path, const char *cause)
{
	buffer_add_string(&faults, path);
	buffer_add_string(&faults, cause);
}

struct buffer read_faults_take(void)
{
	const struct buffer taken = faults;

	faults = (struct buffer){ 0 };
	return taken;
}
