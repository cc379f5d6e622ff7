#include "report/formats.h"

// clang-format off
const struct report_format *const report_formats[] = {
	&tracefile_format,
	&show_format,
	&html_format,
	&tests_format,
	&cobertura_format,
	&cobertura_changed_format,
	&sonar_format,
	&json_format,
	&csv_format,
	&markdown_format,
	&badge_format,
	&junit_format,
	&github_format,
	NULL,
};
// clang-format on
