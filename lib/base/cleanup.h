/* The temporary files and directories that have a name, and so would outlive the process.
 *
 * Their owners normally remove them. This list lets a signal handler do it instead, when the
 * process has to end at once. */
#ifndef COVFOLD_BASE_CLEANUP_H
#define COVFOLD_BASE_CLEANUP_H

/* Lists a file or a directory tree. `path` must stay valid until cleanup_forget(). */
void cleanup_add(const char *path);

/* Takes the same pointer off the list. It does nothing if the pointer is not listed. */
void cleanup_forget(const char *path);

/* Removes everything on the list. Async-signal-safe. */
void cleanup_remove_all(void);

/* Removes a file or a directory tree as far as possible, without following symbolic links.
 * Async-signal-safe. */
void cleanup_remove_tree(const char *path);

#endif
