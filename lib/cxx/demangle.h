/* The names of C++ and Rust as the source has them. */
#ifndef COVFOLD_CXX_DEMANGLE_H
#define COVFOLD_CXX_DEMANGLE_H

#include "base/arena.h"
#include "base/buffer.h"

/* Whether the program was built with a demangler. */
bool demangler_is_there(void);

/* `name` without the "FILE:" that LLVM's source-based coverage puts before a local function. */
struct span function_symbol(struct span name);

bool is_mangled(struct span symbol);

/* `name` itself if it is not mangled, or cannot be demangled. */
struct span demangle(struct span name, struct arena *arena);

/* The same for its symbol, with the standard library's types as people write them. */
struct span demangle_for_people(struct span name, struct arena *arena);

/* Sets *stem to what all the instances and variants of a function have in common: its qualified
 * name, without template arguments, parameters or return type. It is empty for a mangled name that
 * cannot be demangled. Returns whether the name is that of an instance. */
bool demangle_stem(struct span name, struct arena *arena, struct buffer *stem);

enum { MOST_GUESSES = 8 };

struct outline_function;

/* The names that a function of the outline may have in coverage data: as C has it, demangled, and
 * mangled in each likely way. The outline does not know the types of the parameters, so the C++
 * names stop before those. Returns their number. The texts live in `arena`. */
size_t guess_names(const struct outline_function *function, struct span guesses[MOST_GUESSES],
		   struct arena *arena);

#endif
