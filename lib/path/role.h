/* What the name of a file says about its part in a C or C++ build. */
#ifndef COVFOLD_PATH_ROLE_H
#define COVFOLD_PATH_ROLE_H

#include "base/span.h"

enum source_role { ROLE_OTHER, ROLE_HEADER, ROLE_UNIT };

/* A header, a translation unit or neither, by the extension of `path`. */
enum source_role source_role_of(struct span path);

/* Whether it is a piece of text that is made to be included, such as a table in a .def file. */
bool source_is_included(struct span path);

#endif
