/* The survey: a first look at each file, for what it takes to pair profiles with modules.
 * Workers look at the files, and the coordinator collects what they saw. */
#ifndef COVFOLD_LLVM_SURVEY_H
#define COVFOLD_LLVM_SURVEY_H

#include "base/arena.h"
#include "model/problem.h"
#include "llvm/module.h"

struct found_module {
	const struct file_entry *file;
	struct module module;
	uint64_t fingerprint;  /* raw_fingerprint() */
	uint64_t shape;        /* raw_shape() */
	uint64_t mapping_hash; /* only if it has no id: equal for copies */
};

/* One profile of a raw file. For an indexed file: one of the modules that it lists as having run,
 * or the file alone if it lists none. */
struct found_profile {
	const struct file_entry *file;
	uint64_t offset;
	uint64_t size;
	struct build_id id;
	uint64_t fingerprint; /* only if it has no id */
	uint64_t shape;       /* likewise */
	bool has_only_main;
	bool is_indexed;

	/* From the pairing */
	const char *test;
	const struct found_module *module;
};

/* Zero it to begin. */
struct llvm_survey {
	VECTOR(struct found_module) modules;
	VECTOR(struct found_profile) profiles;
	VECTOR(struct found_module) unmapped; /* programs with counters and no mapping */
	bool follows_command;                 /* which may have configured the build too */

	/* Programs that were not named and cannot be read, and profiles for the optimiser. A build
	 * may hold such files for any reason, so they matter only if a profile lacks its module, or
	 * there is no module. */
	problem_list doubts;
};

/* In a worker: appends what the file holds to `seen`, for llvm_survey_add(). */
void llvm_survey_file(const struct file_entry *entry, struct buffer *seen, struct buffer *window,
		      problem_list *problems);

/* `file` must outlive the survey. */
void llvm_survey_add(struct llvm_survey *survey, const struct file_entry *file, struct span seen);

void llvm_survey_free(struct llvm_survey *survey);

/* Adds the problem that an error of LLVM's readers stands for. */
void llvm_report(problem_list *problems, const char *path, const struct error *error);

#endif
