/* The small text files in /proc and /sys. Any of them may be missing, so nothing here fails. */
#ifndef COVFOLD_SYSTEM_KERNEL_H
#define COVFOLD_SYSTEM_KERNEL_H

#include "base/arena.h"
#include "base/file.h"

/* Returns the file's text, or an empty span if it cannot be read. */
struct span kernel_text(const char *path, struct arena *arena);

/* The number that `text` begins with, after any blanks; `otherwise` for "max", -1 or nothing. */
uint64_t kernel_number(struct span text, uint64_t otherwise);

/* The number on the line that begins with the word `name`. */
uint64_t kernel_field(struct span text, const char *name, uint64_t otherwise);

#endif
