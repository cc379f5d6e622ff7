/* The table of reports. */
#ifndef COVFOLD_REPORT_FORMATS_H
#define COVFOLD_REPORT_FORMATS_H

#include "report/report.h"

extern const struct report_format badge_format;
extern const struct report_format cobertura_changed_format;
extern const struct report_format cobertura_format;
extern const struct report_format csv_format;
extern const struct report_format github_format;
extern const struct report_format html_format;
extern const struct report_format json_format;
extern const struct report_format junit_format;
extern const struct report_format markdown_format;
extern const struct report_format show_format;
extern const struct report_format sonar_format;
extern const struct report_format tests_format;
extern const struct report_format tracefile_format;

/* All of those, in the order of the help, and then NULL. */
extern const struct report_format *const report_formats[];

#endif
