#include "help.h"

#include <stdio.h>

enum { HELP_COLUMN = 32, PAGE_WIDTH = 80 };

void help_program(const struct command *const *commands, size_t count)
{
	puts("Usage: covfold COMMAND [OPTION...] [OPERAND...]\n"
	     "Turn the coverage data of C and C++ builds into lcov tracefiles.\n"
	     "\n"
	     "Commands:");
	for (size_t i = 0; i < count; i++)
		printf("  %-10s %s\n", commands[i]->name, commands[i]->summary);
	puts("  lcov       take lcov's own command line\n"
	     "  geninfo    take geninfo's\n"
	     "\n"
	     "  -h, --help     print this help\n"
	     "      --version  print the version\n"
	     "\n"
	     "'covfold COMMAND --help' lists a command's options; 'man covfold' has the rest.");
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

void help_command(const struct command *command)
{
	printf("Usage: covfold %s [OPTION...] %s\n%s\n", command->name, command->operands,
	       command->description);
	for (const struct option_spec *spec = option_table; spec->commands; spec++) {
		if (!(spec->commands & command->bit))
			continue;
		if (spec->type == OPTION_HEADING)
			printf("\n%s:\n", spec->help);
		else
			print_option(spec);
	}
	puts("\nExit status: 0 done, 1 a gate failed, 2 bad usage, 3 bad input,\n4 the system failed.");
}
