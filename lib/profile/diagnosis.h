/* Why a run took as long as it did, in a few sentences. */
#ifndef COVFOLD_PROFILE_DIAGNOSIS_H
#define COVFOLD_PROFILE_DIAGNOSIS_H

#include "profile/profile.h"

/* Appends one finding a line. Names are made safe for a terminal. */
void diagnosis_write(const struct profile *profile, struct buffer *out);

/* Appends the few slowest files, a line each. */
void diagnosis_write_slowest(const struct profile *profile, struct buffer *out);

#endif
