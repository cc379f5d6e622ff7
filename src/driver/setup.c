#include "driver/setup.h"

#include <fcntl.h>

#include "base/file.h"
#include "base/path.h"
#include "cxx/demangle.h"
#include "filter/revisions.h"

static bool check_settings(const struct command *command, const struct settings *settings,
			   struct error *error)
{
	static const char *const wanted[] = {
		[0] = "a directory that holds .gcda files",
		[TAKES_BUILDS] = "a directory that holds .gcda files",
		[TAKES_TRACEFILES] = "a tracefile, or - for standard input",
		[TAKES_BUILDS | TAKES_TRACEFILES] =
			"a tracefile or a build directory, or - for standard input",
	};

	if (settings->operands.count == 0)
		return fail_as(error, ERROR_USAGE, "name %s", wanted[command->takes]);
	if (settings->intersect.count > 0 && settings->subtract.count > 0)
		return fail_as(
			error, ERROR_USAGE,
			"--intersect and --subtract cannot be combined; run one after the other");
	if (settings->demangle && !demangler_is_there())
		return fail_as(
			error, ERROR_USAGE,
			"--demangle-cpp needs libstdc++, and this covfold was built without it");
	if (settings->checksums && !settings->no_checksums && !revisions_can_checksum())
		return fail_as(error, ERROR_USAGE,
			       "--checksum needs libmd, and this covfold was built without it");
	return true;
}

static void check_source_directories(const string_list *directories, problem_list *problems)
{
	for (size_t i = 0; i < directories->count; i++) {
		struct file_identity identity;

		if (file_identify(AT_FDCWD, directories->items[i], &identity) != FILE_DIRECTORY)
			problems_add(
				problems, PROBLEM_UNUSED, "", 0,
				"--source-directory '%s' is unused: there is no such directory",
				directories->items[i]);
	}
}

static bool find_places(struct setup *setup, struct error *error)
{
	const struct span here = setup->working_directory = file_working_directory(&setup->arena);

	if (here.size == 0)
		return fail_system(error, "cannot find the working directory");
	setup->checkout = file_find_above(here, ".git", &setup->arena);
	if (setup->checkout.size == 0)
		setup->checkout = here;
	return true;
}

/* For --no-external, the operands are internal too. */
static void make_locator(struct setup *setup)
{
	const struct settings *const settings = setup->settings;

	setup->locator = locator_new(&settings->places, setup->rules, setup->working_directory);
	for (size_t i = 0; settings->places.no_external && i < settings->operands.count; i++) {
		const char *path = settings->operands.items[i];
		struct file_identity identity;

		if (file_identify(AT_FDCWD, path, &identity) == FILE_OTHER)
			path = arena_copy(&setup->arena, path_directory(span_of(path))).data;
		locator_add_internal(setup->locator, path);
	}
}

static enum set_operation operation_of(const struct settings *settings)
{
	if (settings->intersect.count > 0)
		return SET_INTERSECT;
	return settings->subtract.count > 0 ? SET_SUBTRACT : SET_UNION;
}

bool setup_open(struct setup *setup, const struct command *command, const struct settings *settings,
		struct error *error)
{
	*setup = (struct setup){ .settings = &setup->own_settings, .own_settings = *settings };
	return severities_init(&setup->severities, settings, error) &&
	       check_settings(command, settings, error) && find_places(setup, error);
}

bool setup_complete(struct setup *setup, bool has_builds, problem_list *problems,
		    struct error *error)
{
	struct settings *const settings = &setup->own_settings;
	const enum checksums checksums = settings->checksums ? CHECKSUMS_MADE : CHECKSUMS_KEPT;

	settings->all &= !settings->no_all;
	settings->filters.source_level &= has_builds && !settings->no_source_level;
	settings->filters.only_lcov_markers = settings->conventions.only_lcov_markers;
	settings->paths.matches_only_names = settings->conventions.plain_patterns;
	settings->places.relocates = settings->paths.roots.count > 0;
	settings->places.substitutes_only_builds =
		string_list_has(&settings->from_config, "substitute");
	check_source_directories(&settings->places.source_directories, problems);

	setup->rules = path_rules_new(&settings->paths, setup->working_directory, error);
	if (!setup->rules || !filters_open(&setup->filters, &settings->filters,
					   has_builds && !settings->no_markers, error))
		return false;
	setup->root = path_rules_main_root(setup->rules);
	make_locator(setup);
	setup->finisher = (struct finisher){
		.filters = &setup->filters,
		.checksums = settings->no_checksums ? CHECKSUMS_DROPPED : checksums,
		.demangle = settings->demangle,
		.keep_clashes = setup->severities.of[PROBLEM_REVISIONS] != SEVERITY_ERROR,
		.count_excluded = settings->count_excluded,
		.operation = operation_of(settings),
	};
	return true;
}

void setup_free(struct setup *setup)
{
	locator_free(setup->locator);
	path_rules_free(setup->rules);
	filters_free(&setup->filters);
	arena_free(&setup->arena);
}
