/* Tracefile writer: one source as one section of an lcov tracefile.
 * docs/tracefiles.md describes the dialects. */
#ifndef COVFOLD_TRACEFILE_WRITER_H
#define COVFOLD_TRACEFILE_WRITER_H

#include "base/buffer.h"
#include "model/source.h"
#include "model/test_name.h"
#include "tracefile/dialect.h"

/* In a fragment's section, "LINE,SIZE" follows: the plain blocks of that size there are GCC's. */
#define GCC_BLOCK_COMMENT SPAN("#covfold-gcc ")

/* The value of a TN record that gives the next section's stamp, which follows. Every reader of the
 * format takes that, as lcov ignores what follows a comma there, and the real TN comes next. */
#define STAMP_LEAD SPAN(",covfold-text=1:")

/* Likewise: that the next section's source may have been optimised; the commit that a suite ran on;
 * and one of its tests, as "NAME" or "NAME:partial". */
#define OPTIMISED_MARK SPAN(",covfold-optimised=1")
#define SUITE_LEAD SPAN(",covfold-suite=1:")
#define TEST_LEAD SPAN(",covfold-test=1:")

struct tracefile_style {
	enum dialect dialect;
	bool functions;    /* if so, their totals are written even where there are none */
	bool source_level; /* the instances of a function are written as one */
	bool sparse;       /* a test has only what it hit; see model/sparse.h */
	bool regions;      /* a fragment may hold regions, and so is of version 2 */
	bool is_fragment;  /* what is written is a part of a capture; see fragment.h */
};

static inline void style_enrich(struct tracefile_style *style, const struct tracefile_style *other)
{
	style->dialect = richer_dialect(style->dialect, other->dialect);
	style->functions |= other->functions;
	style->source_level |= other->source_level;
	style->sparse |= other->sparse;
	style->regions |= other->regions;
}

/* A line for the head of the file. */
void tracefile_write_comment(struct span text, struct buffer *out);

/* For the head of the file. */
void tracefile_write_roster(const struct roster *roster, struct buffer *out);

/* It goes before a source's first section. */
void tracefile_write_optimised(bool may_be_optimised, struct buffer *out);

/* It goes before a source's first section. An empty one is not written. */
void tracefile_write_stamp(struct span stamp, struct buffer *out);

/* Functions that start on one line must agree on their end line. */
void tracefile_write(const struct source *source, const struct tracefile_style *style,
		     struct buffer *out);

#endif
