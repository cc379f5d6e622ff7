#include "driver/project.h"

#include <fcntl.h>

#include "base/file.h"
#include "base/path.h"

/* Where the compiled sources lie. */
struct survey {
	struct arena *arena;
	struct span build;      /* the directory that holds all the builds */
	struct span repository; /* around the working directory; may be empty */

	bool is_in_repository; /* any of them */
	struct span near;      /* holds those that share more than / with the build */
	struct span all;       /* holds them all */
};

static void widen(struct span *directory, struct span more, struct arena *arena)
{
	*directory = directory->size > 0 ? path_common(*directory, more) : arena_copy(arena, more);
}

static void add_source(void *visitor, struct span path)
{
	struct survey *const survey = visitor;
	const struct span directory = path_directory(path);

	survey->is_in_repository |= path_holds(survey->repository, path);
	widen(&survey->all, directory, survey->arena);
	if (path_common(survey->build, directory).size > 1)
		widen(&survey->near, directory, survey->arena);
}

/* The directory that holds the operands which are directories, or files of a build. */
static struct span directory_of_builds(struct setup *setup)
{
	const string_list *const operands = &setup->settings->operands;
	struct span common = { 0 };

	for (size_t i = 0; i < operands->count; i++) {
		const char *const operand = operands->items[i];
		const struct span path =
			path_resolve(&setup->arena, setup->working_directory, span_of(operand));
		struct file_identity identity;

		if (file_identify(AT_FDCWD, operand, &identity) == FILE_DIRECTORY)
			widen(&common, path, &setup->arena);
		else if (is_file_of_build(operand))
			widen(&common, path_directory(path), &setup->arena);
	}
	return common.size > 0 ? common : setup->working_directory;
}

/* The sources are located as in a plain capture, but also sought where they may have moved to. */
static bool survey_sources(struct setup *setup, struct inputs *inputs, struct survey *survey,
			   struct error *error)
{
	const struct settings *const settings = setup->settings;
	const struct path_options substitutions = { .substitutions =
							    settings->paths.substitutions };
	struct locator_options options = settings->places;
	struct path_rules *const rules =
		path_rules_new(&substitutions, setup->working_directory, error);

	if (!rules)
		return false;
	options.no_external = false;
	options.relocates = options.follows_copies = true;
	options.anchor = setup->checkout.data;
	inputs->context.rules = rules;
	inputs->context.locator = locator_new(&options, rules, setup->working_directory);
	pool_renew_workers(inputs->context.pool);

	const bool ok = inputs_list_sources(inputs, add_source, survey, error);

	locator_free(inputs->context.locator);
	path_rules_free(rules);
	return ok;
}

/* The directory of .covfold.yaml, else the top of the repository, else the nearest directory above
 * both the build and its sources. That is never /, which would hold the system's headers too. */
static bool find_root(struct setup *setup, struct inputs *inputs, struct span *root,
		      struct error *error)
{
	const struct settings *const settings = setup->settings;
	struct arena *const arena = &setup->arena;
	struct survey survey = { arena, directory_of_builds(setup),
				 .repository =
					 file_find_above(setup->working_directory, ".git", arena) };

	if (settings->config && span_equal(path_name(span_of(settings->config)), SPAN(CONFIG_NAME)))
		*root = settings->gate.directory;
	else
		*root = inputs->has_builds ? file_find_above(survey.build, ".git", arena)
					   : setup->checkout;
	if (root->size > 0)
		return true;

	if (!survey_sources(setup, inputs, &survey, error))
		return false;
	if (survey.is_in_repository || survey.all.size == 0) {
		*root = setup->checkout;
		return true;
	}

	const struct span sources = survey.near.size > 0 ? survey.near : survey.all;
	const struct span both = path_common(sources, survey.build);

	*root = file_find_above(sources, ".git", arena);
	if (root->size == 0)
		*root = arena_copy(arena, both.size > 1 ? both : sources);
	return true;
}

bool project_apply(struct setup *setup, struct inputs *inputs, struct error *error)
{
	struct settings *const settings = &setup->own_settings;
	struct span root;

	if (settings->paths.roots.count == 0) {
		if (!find_root(setup, inputs, &root, error))
			return false;
		if (path_holds(root, setup->checkout)) /* as the survey had it */
			settings->places.anchor = setup->checkout.data;
		setup->found_root = root.data;
		settings->paths.roots = (string_list){ &setup->found_root, 1, 1 };
	}
	settings->project = settings->all = settings->filters.source_level = true;
	settings->places.unites_links = settings->places.follows_copies = true;
	settings->places.only_project = !string_list_has(&settings->flags, "external") &&
					!string_list_has(&settings->from_config, "external");
	return true;
}
