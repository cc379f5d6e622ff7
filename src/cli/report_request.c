#include "cli/report_request.h"

#include "cli/spelling.h"

bool report_request_parse(const char *text, struct report_request *request, struct error *error)
{
	struct span path = span_of(text);
	struct spelling spelling = { .typed = span_cut(&path, ':') };

	if (path.size == 0)
		return fail_as(
			error, ERROR_USAGE,
			"--report needs FORMAT:FILE, such as cobertura:coverage.xml, not '%s'",
			text);
	for (const struct report_format *const *format = report_formats; *format; format++) {
		*request = (struct report_request){ *format, path.data };
		if (span_equal(spelling.typed, span_of((*format)->name)))
			return true;
		spelling_offer(&spelling, (*format)->name);
	}
	return spelling_fail(&spelling, "report format", "", error);
}

bool report_check_needs(const struct report_format *format, const struct command *command,
			const struct settings *settings, struct error *error)
{
	const bool needs_diff = format->needs & NEEDS_DIFF;

	if ((format->needs & NEEDS_VERDICT && !command->judges) ||
	    (needs_diff && !settings->diff && !settings->since))
		return fail_as(error, ERROR_USAGE, "a %s report comes only from 'covfold gate'%s",
			       format->name, needs_diff ? " with --diff or --since" : "");
	return true;
}
