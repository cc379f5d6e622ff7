/* Static probes for DTrace, bpftrace and perf, under the provider `covfold`. Each costs one no-op.
 * docs/profiling.md lists them. */
#ifndef COVFOLD_SYSTEM_PROBE_H
#define COVFOLD_SYSTEM_PROBE_H

#if defined(HAVE_SYS_SDT_H) && !defined(__clang_analyzer__)
#include <sys/sdt.h>
#define PROBE(name, argument) DTRACE_PROBE1(covfold, name, argument)
#else
#define PROBE(name, argument) ((void)(argument))
#endif

#endif
