#include "cli/help.h"

#include <assert.h>
#include <stdio.h>

enum { HELP_COLUMN = 32, PAGE_WIDTH = 80 };

static const struct command lcov_commands[] = {
	{ .name = "lcov", .summary = "take lcov's own command line" },
	{ .name = "geninfo", .summary = "take geninfo's own command line" },
	{ .name = "genhtml", .summary = "take genhtml's own command line" },
};

void help_program(const struct command *const *commands, FILE *stream)
{
	fputs("Usage: covfold COMMAND [OPTION...] [OPERAND...]\n"
	      "Show, report and gate the test coverage of C and C++ builds.\n"
	      "To run the tests, and see what they missed: covfold run build/ -- make test\n"
	      "\n"
	      "Commands:\n",
	      stream);
	for (size_t i = 0; commands[i]; i++)
		fprintf(stream, "  %-10s %s\n", commands[i]->name, commands[i]->summary);
	for (size_t i = 0; i < COUNT_OF(lcov_commands); i++)
		fprintf(stream, "  %-10s %s\n", lcov_commands[i].name, lcov_commands[i].summary);
	fputs("\n"
	      "  -h, --help     print this help\n"
	      "      --version  print the version\n"
	      "\n"
	      "'covfold COMMAND --help' lists a command's options; 'man covfold' has the rest.\n",
	      stream);
}

/* Prints `text` from HELP_COLUMN, where the cursor is, breaking it between words. */
static void print_wrapped(const char *text)
{
	while (strlen(text) > PAGE_WIDTH - HELP_COLUMN) {
		const char *const space = memrchr(text, ' ', PAGE_WIDTH - HELP_COLUMN + 1);

		if (!space)
			break;
		printf("%.*s\n%*s", (int)(space - text), text, HELP_COLUMN, "");
		text = space + 1;
	}
	puts(text);
}

static void print_option(const struct option_spec *spec)
{
	int width = spec->letter ? printf("  -%c, ", spec->letter) : printf("      ");

	width += printf("--%s", spec->name);
	if (spec->value)
		width += printf(spec->type == OPTION_WHEN ? "[=%s]" : " %s", spec->value);
	if (width >= HELP_COLUMN) {
		putchar('\n');
		width = 0;
	}
	printf("%*s", HELP_COLUMN - width, "");
	print_wrapped(spec->help);
}

static void print_report_formats(const struct command *command, bool in_full)
{
	struct buffer names = { 0 };

	printf(in_full ? "\nReport formats:\n" : "\n%-*s", HELP_COLUMN, "Report formats:");
	for (const struct report_format *const *format = report_formats; *format; format++) {
		if ((*format)->needs & NEEDS_VERDICT && !command->judges && !command->drive)
			continue;
		buffer_printf(&names, "%s%s", names.size > 0 ? ", " : "", (*format)->name);
		if (!in_full)
			continue;
		printf("  %-*s", HELP_COLUMN - 2, (*format)->name);
		print_wrapped((*format)->help);
	}
	if (!in_full)
		print_wrapped(buffer_string(&names));
	buffer_free(&names);
}

static void print_usual_options(const struct command *command)
{
	putchar('\n');
	for (struct span rest = span_of(command->usual); rest.size > 0;) {
		const struct option_spec *const spec =
			option_find(command->bit, span_cut(&rest, ' '));

		assert(spec);
		print_option(spec);
	}
	print_option(option_find(command->bit, SPAN("help-all")));
	if (span_is_among(SPAN("report"), command->usual))
		print_report_formats(command, false);
}

static void print_all_options(const struct command *command)
{
	const char *heading = NULL; /* held back until an option follows it */

	for (const struct option_spec *spec = option_table(); spec->commands; spec++) {
		if (!(spec->commands & command->bit))
			continue;
		if (spec->type == OPTION_HEADING) {
			heading = spec->help;
			continue;
		}
		if (heading)
			printf("\n%s:\n", heading);
		heading = NULL;
		print_option(spec);
	}
	if (option_find(command->bit, SPAN("report")))
		print_report_formats(command, true);
	puts("\nExit status: 0 done, 1 a gate failed, 2 bad usage, 3 bad input,\n4 the system failed.");
	if (command->bit == FOR_RUN)
		puts("If the command or a test failed, it is 5.");
}

void help_command(const struct command *command, bool in_full)
{
	printf("Usage: covfold %s [OPTION...] %s\n%s\n", command->name, command->operands,
	       command->description);
	if (command->usual && !in_full)
		print_usual_options(command);
	else
		print_all_options(command);
}

static void print_completion(const char *name, const struct option_spec *spec, const char *help)
{
	const bool is_optional = spec && spec->type == OPTION_WHEN;

	printf(is_optional ? "%s\t[%s]\t" : "%s\t%s\t", name,
	       spec && spec->value ? spec->value : "-");
	for (size_t i = 0; spec && spec->choices && spec->choices[i]; i++)
		printf("%s%s", i > 0 ? " " : "", spec->choices[i]);
	printf("%s\t%s\n", spec && spec->choices ? "" : "-", help);
}

void help_complete_program(const struct command *const *commands)
{
	for (size_t i = 0; commands[i]; i++)
		print_completion(commands[i]->name, NULL, commands[i]->summary);
	for (size_t i = 0; i < COUNT_OF(lcov_commands); i++)
		print_completion(lcov_commands[i].name, NULL, lcov_commands[i].summary);
}

void help_complete_command(const struct command *command)
{
	for (const struct option_spec *spec = option_table(); spec->commands; spec++) {
		char name[64];

		if (!(spec->commands & command->bit) || spec->type == OPTION_HEADING)
			continue;
		if (spec->letter)
			print_completion((char[]){ '-', spec->letter, '\0' }, spec, spec->help);
		snprintf(name, sizeof(name), "--%s", spec->name);
		print_completion(name, spec, spec->help);
	}
}
