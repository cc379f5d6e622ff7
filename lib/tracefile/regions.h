/* The records that only a fragment of version 2 has. docs/llvm.md describes them.
 *
 *     RG:kind,line,column,line,column,count,site[,count,detail[,vector]]
 *     RC:line,checksum */
#ifndef COVFOLD_TRACEFILE_REGIONS_H
#define COVFOLD_TRACEFILE_REGIONS_H

#include "base/buffer.h"
#include "model/region.h"

/* Writes the regions of `source`, and the checksums of the lines that they may make. */
void region_records_write(const struct source *source, struct buffer *out);

/* Parses what follows "RG:". The region borrows from it. Returns false if it is malformed. */
bool region_record_parse(struct span value, struct region *region);

#endif
