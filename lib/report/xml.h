/* Cobertura's XML (coverage-04.dtd), and Sonar's generic coverage. Each is a head, the sources in
 * turn, and a tail. Neither has a place for MC/DC, or for branches on a line that has no count. */
#ifndef COVFOLD_REPORT_XML_H
#define COVFOLD_REPORT_XML_H

#include "base/buffer.h"
#include "model/source.h"

/* `base` is the directory that the names of the sources are relative to, if they are. */
void cobertura_head(const struct totals *totals, struct span base, struct buffer *out);
void cobertura_source(const struct source *source, const struct totals *totals, struct span name,
		      struct buffer *out);
#define COBERTURA_TAIL SPAN("</classes>\n</package>\n</packages>\n</coverage>\n")

#define SONAR_HEAD SPAN("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<coverage version=\"1\">\n")
void sonar_source(const struct source *source, struct buffer *out);
#define SONAR_TAIL SPAN("</coverage>\n")

#endif
