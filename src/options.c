#include "options.h"

#include "tracefile/writer.h"

#define FIELD(member) offsetof(struct settings, member)
#define HEADING(commands, text)                                              \
	{                                                                    \
		commands, 0, NULL, OPTION_HEADING, 0, NULL, text, NULL, NULL \
	}

#define ALL_COMMANDS FOR_CAPTURE

static const char *const progress_modes[] = {
	[PROGRESS_AUTO] = "auto",
	[PROGRESS_ALWAYS] = "always",
	[PROGRESS_NEVER] = "never",
	NULL,
};

// clang-format off
const struct option_spec option_table[] = {
	HEADING(FOR_CAPTURE, "Output"),
	{ FOR_CAPTURE, 'o', "output-file", OPTION_TEXT, FIELD(output), "FILE",
	  .help = "write the tracefile to FILE, compressed if it ends in .gz; - is standard output",
	  .alias = "output" },
	{ FOR_CAPTURE, 0, "dialect", OPTION_CHOICE, FIELD(dialect), "NAME",
	  .help = "portable (the default: every reader takes it), 2.0, or full (lcov 2.5's)",
	  .choices = dialect_names },
	{ FOR_CAPTURE, 't', "test-name", OPTION_NAME, FIELD(test_name), "NAME",
	  .help = "file the data under this test name" },
	{ FOR_CAPTURE, 0, "demangle-cpp", OPTION_SET, FIELD(demangle),
	  .help = "write C++ function names as in the source" },

	HEADING(FOR_CAPTURE, "What to record"),
	{ FOR_CAPTURE, 0, "branch-coverage", OPTION_SET, FIELD(branches),
	  .help = "record branches" },
	{ FOR_CAPTURE, 0, "no-branch-coverage", OPTION_CLEAR, FIELD(branches),
	  .help = "do not (the default)" },
	{ FOR_CAPTURE, 0, "function-coverage", OPTION_CLEAR, FIELD(no_functions),
	  .help = "record functions (the default)" },
	{ FOR_CAPTURE, 0, "no-function-coverage", OPTION_SET, FIELD(no_functions),
	  .help = "do not" },
	{ FOR_CAPTURE, 0, "mcdc-coverage", OPTION_SET, FIELD(conditions),
	  .help = "record MC/DC from GCC's -fcondition-coverage, in the full dialect" },
	{ FOR_CAPTURE, 0, "no-markers", OPTION_SET, FIELD(no_markers),
	  .help = "ignore LCOV_EXCL_* markers, and read no source file" },

	HEADING(FOR_CAPTURE, "Finding data"),
	{ FOR_CAPTURE, 0, "all", OPTION_SET, FIELD(all),
	  .help = "add the objects that never ran, at zero" },
	{ FOR_CAPTURE, 'i', "initial", OPTION_SET, FIELD(initial),
	  .help = "read no counts: every object at zero" },
	{ FOR_CAPTURE, 0, "build-directory", OPTION_LIST, FIELD(places.build_directories), "DIR",
	  .help = "look below DIR for .gcno files that are not beside their .gcda" },
	{ FOR_CAPTURE, 'f', "follow", OPTION_SET, FIELD(follow),
	  .help = "follow links to directories" },
	{ FOR_CAPTURE, 0, "no-recursion", OPTION_SET, FIELD(no_recursion),
	  .help = "leave out the subdirectories of each PATH" },

	HEADING(FOR_CAPTURE, "Source paths"),
	{ FOR_CAPTURE, 'b', "base-directory", OPTION_TEXT, FIELD(places.base_directory), "DIR",
	  .help = "resolve relative names against DIR, not the compile directory" },
	{ FOR_CAPTURE, 0, "substitute", OPTION_LIST, FIELD(paths.substitutions), "s#A#B#",
	  .help = "rewrite paths with a Perl substitution" },
	{ FOR_CAPTURE, 0, "source-directory", OPTION_LIST, FIELD(places.source_directories), "DIR",
	  .help = "look in DIR for missing sources that have relative names" },
	{ FOR_CAPTURE, 0, "include", OPTION_LIST, FIELD(paths.includes), "PATTERN",
	  .help = "keep only the sources that match; * and ? are wildcards" },
	{ FOR_CAPTURE, 0, "exclude", OPTION_LIST, FIELD(paths.excludes), "PATTERN",
	  .help = "drop the sources that match" },
	{ FOR_CAPTURE, 0, "no-external", OPTION_SET, FIELD(places.no_external),
	  .help = "drop the sources outside every directory on the command line" },
	{ FOR_CAPTURE, 0, "external", OPTION_CLEAR, FIELD(places.no_external),
	  .help = "keep them (the default)" },
	{ FOR_CAPTURE, 0, "root", OPTION_TEXT, FIELD(paths.root), "DIR",
	  .help = "write the paths below DIR relative to it" },

	HEADING(ALL_COMMANDS, "Running"),
	{ ALL_COMMANDS, 'j', "parallel", OPTION_WORKERS, FIELD(workers), "N",
	  .help = "use N worker processes (default, and 0: one for each processor)" },
	{ ALL_COMMANDS, 0, "tempdir", OPTION_TEXT, FIELD(temporary_directory), "DIR",
	  .help = "keep temporary files in DIR (default: $TMPDIR, or /tmp)" },

	HEADING(ALL_COMMANDS, "Messages"),
	{ ALL_COMMANDS, 0, "keep-going", OPTION_SET, FIELD(keep_going),
	  .help = "after bad input, write what is sound; the exit status is still 3" },
	{ ALL_COMMANDS, 0, "ignore-errors", OPTION_LIST, FIELD(ignored_classes), "CLASS,...",
	  .help = "make these errors warnings, and silence these warnings" },
	{ ALL_COMMANDS, 0, "strict", OPTION_SET, FIELD(strict),
	  .help = "make warnings about the input errors" },
	{ ALL_COMMANDS, 0, "progress", OPTION_WHEN, FIELD(progress), "WHEN",
	  .help = "show progress always, never, or auto (the default: in long runs)",
	  .choices = progress_modes },
	{ ALL_COMMANDS, 'q', "quiet", OPTION_COUNT, FIELD(quiet),
	  .help = "print no progress and no totals; twice, no warnings either" },
	{ ALL_COMMANDS, 'v', "verbose", OPTION_COUNT, FIELD(verbose),
	  .help = "list every input, and every case of each warning" },
	{ ALL_COMMANDS, 'h', "help", OPTION_SET, FIELD(help),
	  .help = "print this help" },
	{ 0 },
};
// clang-format on

struct settings settings_default(void)
{
	return (struct settings){ .test_name = "", .dialect = UNCHOSEN, .progress = PROGRESS_AUTO };
}

void settings_free(struct settings *settings)
{
	for (const struct option_spec *spec = option_table; spec->commands; spec++) {
		if (spec->type == OPTION_LIST) {
			string_list *const list = (void *)((char *)settings + spec->field);

			vector_free(list);
		}
	}
	vector_free(&settings->operands);
}
