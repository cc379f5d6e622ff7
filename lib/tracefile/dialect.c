#include "tracefile/dialect.h"

const char *const dialect_names[DIALECTS + 1] = {
	[DIALECT_PORTABLE] = "portable",
	[DIALECT_2_0] = "2.0",
	[DIALECT_FULL] = "full",
};
