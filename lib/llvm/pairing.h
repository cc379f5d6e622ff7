/* Pairs each profile with its module: by the build id, or else by a hash of their records. */
#ifndef COVFOLD_LLVM_PAIRING_H
#define COVFOLD_LLVM_PAIRING_H

#include "llvm/survey.h"

/* Equal for the copies of a module, on any machine. */
uint64_t found_module_key(const struct found_module *module);

/* Leaves one of the copies of each module, in the order of their paths, and gives each profile its
 * module. One that has none is dropped, and becomes a problem. An indexed profile that lists no
 * modules stands for all, and is kept without one.
 *
 * The tests of the profiles must be set. Raw profiles end up sorted by module and test, and indexed
 * ones by file and module. */
void llvm_pair(struct llvm_survey *survey, problem_list *problems);

#endif
