/* Read faults that a caller has no way to report.
 *
 * Much code asks the disk a question whose answer may well be "no": does this file exist, where
 * does this link lead? If the disk itself fails, taking that for "no" would change the result
 * unseen. Such code notes the fault here and goes on, as stdio does for ferror(). Each process has
 * one list, which is turned into problems before anything is committed. */
#ifndef COVFOLD_BASE_READ_FAULT_H
#define COVFOLD_BASE_READ_FAULT_H

#include "base/buffer.h"

/* Whether the errno `cause` means that the system failed, as EIO, ESTALE and EMFILE do. The others,
 * such as ENOENT and EACCES, are answers about the path. */
bool is_read_fault(int cause);

/* Call this after a call on `path` has failed. It notes errno if that is a fault, and keeps it. */
void read_fault_note(const char *path);

void read_fault_add(const char *path, const char *cause);

/* Empties the list, and returns it for the caller to free: a path and a cause for each fault, each
 * with its NUL. */
struct buffer read_faults_take(void);

#endif
