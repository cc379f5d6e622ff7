/* A CODEOWNERS file, by GitHub's or GitLab's rules. covfold.yaml(5) says where they differ. */
#ifndef COVFOLD_GATE_CODEOWNERS_H
#define COVFOLD_GATE_CODEOWNERS_H

#include "base/arena.h"
#include "base/error.h"
#include "path/pattern_index.h"

struct owner_rule {
	const char *pattern; /* names with slashes between; `**` stands for any number */
	uint32_t section;
	bool excludes;
	const uint32_t *owners;
	size_t owner_count;
};

/* Zero it to begin. */
struct codeowners {
	string_list owners; /* in the order of their first mention */
	VECTOR(struct owner_rule) rules;
	struct pattern_index *index;
};

/* Reads the file of the repository at `top`. A failure is ERROR_USAGE. */
bool codeowners_read(struct codeowners *file, struct span top, struct arena *arena,
		     struct error *error);

/* Appends the numbers of the owners of a path from the top. One may occur several times. */
void codeowners_find(const struct codeowners *file, struct span name, pattern_numbers *owners);

void codeowners_free(struct codeowners *file);

#endif
