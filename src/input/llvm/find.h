/* The programs and profiles of a run: finding them by their contents, and accounting for them. */
#ifndef COVFOLD_INPUT_LLVM_FIND_H
#define COVFOLD_INPUT_LLVM_FIND_H

#include "engine/scan.h"
#include "input/test_names.h"
#include "llvm/survey.h"

/* Zero it to begin. */
struct llvm_files {
	struct scan operands;
	struct scan build_directories;
	struct test_names tests;
	struct llvm_survey survey;
	bool has_profiles; /* even if none of them is of use */
};

/* Finds and surveys the files. */
bool llvm_files_find(struct llvm_files *files, const struct input_context *context,
		     const string_list *operands, struct error *error);

/* Chooses between raw and indexed profiles, and pairs them with the modules. */
void llvm_files_pair(struct llvm_files *files, const struct input_context *context);

/* After that: a flag for each module, which says whether it has a profile. The caller frees it. */
bool *llvm_files_that_ran(const struct llvm_files *files);

/* How many files were paired and how many never ran, and with -v which. Each line ends in NUL. */
void llvm_files_audit(const struct llvm_files *files, const struct settings *settings,
		      struct buffer *lines);

void llvm_files_free(struct llvm_files *files);

#endif
