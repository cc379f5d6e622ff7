/* libFuzzer's way in. tests/fuzz/run builds it once for each target. */
#include <stdint.h>

#include "targets.h"

#ifndef FUZZ_TARGET
#define FUZZ_TARGET fuzz_notes
#endif

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	FUZZ_TARGET((struct span){ (const char *)data, size });
	return 0;
}
