/* Which profiles to read, where a build has both raw and indexed ones. The indexed ones may have
 * been merged from the others, and nothing may count twice or be lost. */
#ifndef COVFOLD_LLVM_PROFILE_KINDS_H
#define COVFOLD_LLVM_PROFILE_KINDS_H

#include "llvm/survey.h"

enum profile_choice { PROFILES_AUTO, PROFILES_RAW, PROFILES_INDEXED };

/* Drops those that are not to be read. With PROFILES_AUTO:
 *
 * - if only files of one kind were named, that kind is read;
 * - if the kinds are of different modules, both are;
 * - if they hold the same total count, the raw ones are;
 * - anything else is a problem. */
void llvm_choose_profiles(struct llvm_survey *survey, enum profile_choice choice,
			  problem_list *problems);

#endif
