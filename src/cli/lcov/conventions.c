#include "cli/lcov/conventions.h"

#include "driver/messages.h"

static void print_missed(enum kind kind, struct ratio ratio, struct percent limit, FILE *results)
{
	char verdict[128];

	if (ratio.found == 0)
		snprintf(verdict, sizeof(verdict), "No %s found", kind_name(kind));
	else
		snprintf(verdict, sizeof(verdict), "Failed '%s' coverage criteria: %.2f < %.2f",
			 kind_noun(kind, 1), (double)ratio.hit / (double)ratio.found,
			 (double)limit.billionths / 1e11);
	fprintf(results, "%s\nFailed coverage criteria:\n  top: \"%s\"\n", verdict, verdict);
}

struct conventions lcov_conventions(bool is_1x)
{
	return (struct conventions){
		.zero_deletes_da = true,
		.hides_file_counts = true,
		.quiet_hides_totals = true,
		.zero_threshold_is_off = true,
		.plain_patterns = true,
		.only_lcov_markers = true,
		.restarts_begin_blocks = true,
		.list_abbreviates = true,
		.as_lcov_1x = is_1x,
		.print_missed = is_1x ? NULL : print_missed,
	};
}

void lcov_use_message_style(const char *program)
{
	struct message_style *const style = messages_style();

	*style = (struct message_style){ .program = program,
					 .error = "ERROR",
					 .warning = "WARNING",
					 .class_comes_first = true,
					 .classes[PROBLEM_USAGE] = "usage" };
	snprintf(style->help, sizeof(style->help), "%s --help", program);
}

void lcov_print_message_summary(FILE *stream)
{
	static const char *const names[] = { "ignore", "warning", "error" };
	size_t all = 0;

	fputs("Message summary:\n", stream);
	for (enum severity severity = SEVERITY_ERROR + 1; severity-- > 0;) {
		const size_t total = messages_count(severity, NULL);

		if (total > 0)
			fprintf(stream, "  %zu %s message%s:\n", total, names[severity],
				plural(total));
		for (const char *const *name = known_classes; *name; name++)
			if (messages_count(severity, *name) > 0)
				fprintf(stream, "    %s: %zu\n", *name,
					messages_count(severity, *name));
		all += total;
	}
	if (all == 0)
		fputs("  no messages were reported\n", stream);
}
