/* Quick looks at a tracefile, for what one section or one part of it cannot know by itself.
 * Whatever is wrong with the file's contents, reading it will say. A read that fails may succeed
 * the next time, so it is noted as a read fault (base/read_fault.h). */
#ifndef COVFOLD_TRACEFILE_SURVEY_H
#define COVFOLD_TRACEFILE_SURVEY_H

#include "model/source.h"
#include "tracefile/window.h"

/* Splits a line into the tag and the value of its record, without blanks or a byte order mark.
 * For end_of_record, the tag is that word and the value is the rest of the line, where cat may
 * have put the first record of a file that followed one with no final newline. */
struct span survey_split(struct span *line);

/* The size of the whole lines at the start that begin as DA, BRDA, FN and the totals do, and so can
 * neither end a section nor matter beyond it. It adds their number to *count. */
size_t survey_inner_lines(struct span lines, uint64_t *count);

enum last_test { LAST_TEST_NONE, LAST_TEST_FOUND, LAST_TEST_UNKNOWN };

/* Appends the value of the part's last TN record, which holds for the next part too. That is
 * unknown if the part cannot be read to its end. */
enum last_test survey_last_test(const struct input_part *part, struct buffer *name);

/* Whether it begins, after any comments, with a record that can begin a section, or has only those.
 * A file that cannot be read passes, so that reading it says why. */
bool survey_begins_as_tracefile(const struct input_place *place);

/* Finds the letters that the first 256 KiB of the file shows its writer to use. Returns false after
 * a read fault. */
bool survey_letters(const struct input_place *place, enum letters *letters);

/* How many lines end before `offset`. */
uint64_t survey_lines_before(const struct input_place *place, uint64_t offset);

/* In bytes. */
uint64_t survey_largest_section(const struct input_part *part);

/* Whether all of the file can be decoded. */
bool survey_decodes(const struct input_place *place, struct error *error);

#endif
