/* What genhtml's command line has beyond that of `covfold html`. */
#include "cli/lcov/flags.h"
#include "cli/lcov/translate.h"
#include "invocation.h"
#include "tracefile/fields.h"

enum { HIGHEST_PRECISION = 4 };

const struct command genhtml_command = {
	.name = "genhtml",
	.bit = FOR_HTML,
	.takes = TAKES_TRACEFILES,
	.output = &html_format,
	.closing = &summary_format,
	.run = invocation_report,
};

/* genhtml's own key for a kind of coverage goes before lcov's, and a flag before both. */
static void choose_kind(struct request *request, const char *key, const char *on, const char *off)
{
	const char *const value = request_value(request, key, NULL);

	if (!value)
		return;
	request_overrule(request, on);
	request_overrule(request, off);
	if (!request_find(request, on) && !request_find(request, off))
		request_add(request, strcmp(value, "0") != 0 ? on : off, NULL, FROM_DEFAULT);
}

void genhtml_add_implied_settings(struct request *request)
{
	choose_kind(request, "html-branches", "branch-coverage", "no-branch-coverage");
	choose_kind(request, "html-functions", "function-coverage", "no-function-coverage");
	choose_kind(request, "html-conditions", "mcdc-coverage", "no-mcdc-coverage");
	if (request_find(request, "no-sourceview"))
		request_add(request, "pages", "none", FROM_DEFAULT);
	if (request_find(request, "merge-aliases"))
		request_add(request, "filter", "function", FROM_DEFAULT);
}

/* `text` is like "genhtml_branch_hi_limit=80". */
static bool set_limit(struct span text, struct html_options *html, struct error *error)
{
	static const char *const leads[KINDS] = { "genhtml_line_", "genhtml_function_",
						  "genhtml_branch_", "genhtml_mcdc_" };
	const struct span key = span_cut(&text, '=');
	size_t kind = 0;

	while (kind < KINDS && !span_starts_with(key, span_of(leads[kind])))
		kind++;
	return percent_parse(text, span_find(key, SPAN("_hi_")) ? &html->limits[kind].high
								: &html->limits[kind].medium) ||
	       fail_as(error, ERROR_USAGE, "%.*s needs a percentage, not '%.*s'", SPAN_ARGS(key),
		       SPAN_ARGS(text));
}

static bool set_options(const struct request *request, struct html_options *html,
			struct error *error)
{
	const char *const precision = request_value(request, "precision", "1");

	html->heading = request_value(request, "header-title", NULL);
	html->footer = request_value(request, "footer", NULL);
	html->date = request_value(request, "current-date", NULL);
	html->baseline_title = request_value(request, "baseline-title", NULL);
	html->baseline_date = request_value(request, "baseline-date", NULL);
	html->stylesheet = request_value(request, "css-file", NULL);
	html->charset = request_value(request, "charset", NULL);
	html->descriptions = request_value(request, "description-file", NULL);
	html->extension = request_value(request, "html-extension", NULL);
	html->keeps_descriptions = request_find(request, "keep-descriptions");
	html->shows_missed = request_find(request, "missed");
	html->dark = request_find(request, "dark-mode");
	html->flat = request_find(request, "flat");
	html->has_precision = true;
	if (html->extension && (!*html->extension || strpbrk(html->extension, "/\n\r")))
		return fail_as(error, ERROR_USAGE, "--html-extension needs a word, such as htm");
	return (field_number(span_of(precision), &html->precision) &&
		html->precision <= HIGHEST_PRECISION) ||
	       fail_as(error, ERROR_USAGE, "--precision needs a number from 0 to %d, not '%s'",
		       HIGHEST_PRECISION, precision);
}

const struct command *genhtml_complete(const struct request *request, struct settings *settings,
				       problem_list *problems, struct error *error)
{
	struct html_options *const html = settings_of_report(settings, &html_format);
	struct summary_options *const summary = settings_of_report(settings, &summary_format);

	summary->title = "Overall coverage rate";
	settings->conventions.html_is_directory = settings->conventions.html_is_optional = true;
	settings->conventions.quiet_for_totals = settings->conventions.as_lcov_1x ? 1 : 2;
	if (request_find(request, "no-html"))
		settings->output = NULL;
	else if (!settings->output)
		settings->output = ".";
	for (size_t i = 0; i < request->settings.count; i++) {
		const struct setting *const setting = &request->settings.items[i];

		if (strcmp(setting->name, SETTING_IGNORED) == 0)
			problems_add(problems, PROBLEM_IGNORED_SETTING, "", 0,
				     "--%s has no effect on covfold's pages", setting->value);
		if (strcmp(setting->name, "limit") == 0 &&
		    !set_limit(span_of(setting->value), html, error))
			return NULL;
	}
	return set_options(request, html, error) ? &genhtml_command : NULL;
}
