/* The code of a source that is in no function's body: in a #define, in an initializer or a default
 * argument, in a macro's argument, in a function that a macro opens, or in a fragment that is made
 * to be included. What is left is types, prototypes, constants and tables. */
#ifndef COVFOLD_CXX_LOOSE_CODE_H
#define COVFOLD_CXX_LOOSE_CODE_H

#include "cxx/text.h"

/* By line, up to the outline's count. It lives in the text's arena. */
const bool *loose_code_find(struct source_text *text, bool is_plain_c);

#endif
