/* Keeps the worst-covered of any number of sources, in bounded memory. Sources are ranked by their
 * rate for one kind, and then by how many items they miss. */
#ifndef COVFOLD_MODEL_RANKING_H
#define COVFOLD_MODEL_RANKING_H

#include "model/group.h"

enum { RANKING_SIZE = 1000 };

struct ranked {
	struct ratio ratio;
	char *path;
	struct totals totals;
};

/* Set the kind and zero the rest. */
struct ranking {
	enum kind kind;
	uint64_t offered;
	VECTOR(struct ranked) worst;
	bool is_cut; /* some were dropped, so only sources as bad as the last one kept can enter */
};

/* The source must have at least one item of the kind. */
void ranking_offer(struct ranking *ranking, struct span path, const struct totals *totals);

/* Sorts the ranking, worst first, and cuts it to RANKING_SIZE. */
void ranking_close(struct ranking *ranking);

void ranking_free(struct ranking *ranking);

#endif
