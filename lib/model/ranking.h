/* The worst of any number of sources, in bounded memory: those with the lowest rate of one kind,
 * and of those the ones that miss most. */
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
	bool is_cut; /* then nothing better than worst[RANKING_SIZE - 1] can get in */
};

/* The source must have some of the kind. */
void ranking_offer(struct ranking *ranking, struct span path, const struct totals *totals);

/* Leaves at most RANKING_SIZE, the worst first. */
void ranking_close(struct ranking *ranking);

void ranking_free(struct ranking *ranking);

#endif
