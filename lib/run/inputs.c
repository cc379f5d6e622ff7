#include "run/inputs.h"

#include <fcntl.h>

#include "base/lines.h"
#include "base/path.h"

/* Without --data, LLVM's data is looked for if gcov's is missing or has some beside it. */
enum { TRACEFILE_INPUT, GCOV_INPUT };

static const struct input_format *const formats[INPUT_FORMATS] = {
	[TRACEFILE_INPUT] = &tracefile_input,
	[GCOV_INPUT] = &gcov_input,
	&llvm_input,
};

void report_empty_input(const struct inputs *inputs, const char *directory)
{
	const struct search *const search = &inputs->plan->search;

	problems_add(
		inputs->problems, PROBLEM_TRACEFILE_EMPTY, directory, 0,
		"the directory holds no %s file%s",
		search->info_pattern ? search->info_pattern : ".info or .info.gz",
		search->takes & TAKES_BUILDS
			? ", and no coverage data of a build; compile and link with --coverage, then run the tests"
			: "; 'covfold capture' makes one of a build");
}

const char *explain_empty_build(const struct plan *plan)
{
	if (plan->locator_options.only_project)
		return "no source lies below the root of the project; name that with --root";
	if (plan->locator_options.no_external)
		return "every source is external; with --no-external, also name the source tree, "
		       "for instance with --root";
	return "the objects hold no code, or markers exclude all of it";
}

void note_build_data(struct inputs *inputs)
{
	inputs->found_any = true;
	inputs->style.sparse |= files_by_test(inputs->plan);
}

bool is_file_of_build(const char *path)
{
	for (size_t i = GCOV_INPUT; i < INPUT_FORMATS; i++)
		if (formats[i]->claims(path))
			return true;
	return false;
}

static void *open_format(struct inputs *inputs, size_t index)
{
	struct inputs **const state = memory_new(1, formats[index]->state_size);

	*state = inputs;
	return inputs->states[index] = state;
}

/* A format is offered the directories, and the files that no other claims. */
static bool offer_builds(struct inputs *inputs, size_t index, bool *found, struct error *error)
{
	const struct input_format *const format = formats[index];
	const string_list *const builds = &inputs->operands.builds;
	string_list own = { 0 };

	for (size_t i = 0; i < builds->count; i++)
		if (inputs->plan->search.data == format->data || format->claims(builds->items[i]) ||
		    !is_file_of_build(builds->items[i]))
			*vector_push(&own) = builds->items[i];

	const bool ok =
		own.count == 0 || format->find(open_format(inputs, index), &own, found, error);

	vector_free(&own);
	return ok;
}

bool inputs_find(struct inputs *inputs, struct error *error)
{
	const struct search *const search = &inputs->plan->search;
	bool found = false;

	if (!operands_classify(inputs, error))
		return false;
	if (search->takes & TAKES_TRACEFILES || inputs->operands.tracefiles.count > 0)
		open_format(inputs, TRACEFILE_INPUT);
	for (size_t i = GCOV_INPUT; i < INPUT_FORMATS; i++) {
		const bool is_wanted =
			search->data == DATA_AUTO
				? !found || inputs->has_other_data
				: search->data == DATA_ALL || search->data == formats[i]->data;

		if (is_wanted && !offer_builds(inputs, i, &found, error))
			return false;
	}
	for (size_t i = 0;
	     !found && search->takes & TAKES_TRACEFILES && i < inputs->operands.builds.count; i++)
		report_empty_input(inputs, inputs->operands.builds.items[i]);
	return true;
}

/* Where the compiled sources lie. */
struct spread {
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
	struct spread *const spread = visitor;
	const struct span directory = path_directory(path);

	spread->is_in_repository |= path_holds(spread->repository, path);
	widen(&spread->all, directory, spread->arena);
	if (path_common(spread->build, directory).size > 1)
		widen(&spread->near, directory, spread->arena);
}

/* The directory that holds all the builds. */
static struct span directory_of_builds(struct inputs *inputs)
{
	const struct search *const search = &inputs->plan->search;
	const string_list *const operands =
		search->carried ? &search->build_directories : &inputs->operands.builds;
	const struct span here = inputs->plan->places.working_directory;
	struct span common = { 0 };

	for (size_t i = 0; i < operands->count; i++) {
		const char *const operand = operands->items[i];
		const struct span path = path_resolve(&inputs->arena, here, span_of(operand));
		struct file_identity identity;

		if (file_identify(AT_FDCWD, operand, &identity) == FILE_DIRECTORY)
			widen(&common, path, &inputs->arena);
		else if (is_file_of_build(operand))
			widen(&common, path_directory(path), &inputs->arena);
	}
	return common.size > 0 ? common : here;
}

/* The sources are located as in a plain capture, but also sought where they may have moved to. */
static bool survey_sources(struct inputs *inputs, const struct path_options *paths,
			   struct locator_options options, struct spread *spread,
			   struct error *error)
{
	const struct places *const places = &inputs->plan->places;
	struct path_rules *const rules = path_rules_new(paths, places->working_directory, error);
	bool ok = true;

	if (!rules)
		return false;
	options.no_external = false;
	options.relocates = options.follows_copies = true;
	options.anchor = places->checkout.data;

	const struct source_survey survey = {
		locator_new(&options, rules, places->working_directory), add_source, spread
	};

	for (size_t i = GCOV_INPUT; ok && i < INPUT_FORMATS; i++) {
		pool_renew_workers(inputs->pool);
		ok = !inputs->states[i] || formats[i]->survey(inputs->states[i], &survey, error);
	}
	locator_free(survey.locator);
	path_rules_free(rules);
	return ok;
}

/* It is the top of the repository, or else the nearest directory above both the build and its
 * sources. That is never /, which would hold the system's headers too. */
bool inputs_find_root(struct inputs *inputs, const string_list *substitutions,
		      struct locator_options options, struct span *root, struct error *error)
{
	const struct places *const places = &inputs->plan->places;
	struct arena *const arena = &inputs->arena;
	struct spread spread = { arena, directory_of_builds(inputs),
				 .repository = file_find_above(places->working_directory, ".git",
							       arena) };

	*root = inputs_have_builds(inputs) ? file_find_above(spread.build, ".git", arena)
					   : places->checkout;
	if (root->size > 0)
		return true;
	if (!survey_sources(inputs, &(struct path_options){ .substitutions = *substitutions },
			    options, &spread, error))
		return false;
	if (spread.is_in_repository || spread.all.size == 0) {
		*root = places->checkout;
		return true;
	}

	const struct span sources = spread.near.size > 0 ? spread.near : spread.all;
	const struct span both = path_common(sources, spread.build);

	*root = file_find_above(sources, ".git", arena);
	if (root->size == 0)
		*root = arena_copy(arena, both.size > 1 ? both : sources);
	return true;
}

bool inputs_read(struct inputs *inputs, struct pipeline *pipeline, struct error *error)
{
	const struct plan *const plan = inputs->plan;
	const struct kinds kinds = plan->reading.of_builds;

	for (size_t i = 0; i < inputs->links.count; i++)
		locator_add_internal(plan->locator, inputs->links.items[i]);
	for (size_t i = 0; i < INPUT_FORMATS; i++) {
		const struct input_format *const format = formats[i];
		void *const state = inputs->states[i];
		struct task_list units = { 0 };

		if (!state)
			continue;

		/* The next workers see the whole plan, and then all that the format has worked out.
		 */
		pool_renew_workers(inputs->pool);

		bool ok = format->cut(state, &units, error);

		if (ok && units.tasks.count > 0) {
			pool_renew_workers(inputs->pool);
			ok = pipeline_fold(pipeline, &format->fold, state, &units, error);
		}
		tasks_free(&units);
		if (!ok)
			return false;
		if (format->conclude)
			format->conclude(state);
	}
	inputs_list_tests(inputs);
	if (inputs_have_builds(inputs))
		style_enrich(&inputs->style,
			     &(struct tracefile_style){
				     kinds.conditions ? DIALECT_FULL : DIALECT_PORTABLE,
				     kinds.functions,
				     .source_level = plan->filter_options.source_level });
	return true;
}

bool inputs_update_style(struct inputs *inputs)
{
	const struct tracefile_style before = inputs->style;

	if (inputs->has_postponed)
		tracefile_add_styles(inputs->states[TRACEFILE_INPUT]);
	return inputs->style.dialect != before.dialect ||
	       inputs->style.functions != before.functions;
}

void inputs_split(struct inputs *inputs, single_list *singles)
{
	if (inputs->states[GCOV_INPUT])
		gcov_split(inputs->states[GCOV_INPUT], singles);
}

const char *inputs_explain_empty(const struct inputs *inputs)
{
	/* A format that found nothing leaves the operands to the next, which may know better. */
	for (size_t i = INPUT_FORMATS; i-- > 0;) {
		const char *const cause =
			inputs->states[i] ? formats[i]->explain_empty(inputs->states[i]) : NULL;

		if (cause)
			return cause;
	}
	return "the inputs have no records";
}

void inputs_audit(const struct inputs *inputs, bool names_files, struct buffer *lines)
{
	for (size_t i = 0; i < INPUT_FORMATS; i++)
		if (inputs->states[i] && formats[i]->audit)
			formats[i]->audit(inputs->states[i], names_files, lines);
}

void inputs_free(struct inputs *inputs)
{
	for (size_t i = 0; i < INPUT_FORMATS; i++) {
		if (inputs->states[i])
			formats[i]->free(inputs->states[i]);
		memory_free(inputs->states[i]);
	}
	for (size_t side = 0; side < COUNT_OF(inputs->shards); side++)
		vector_free(&inputs->shards[side]);
	vector_free(&inputs->names);
	baseline_texts_free(&inputs->baseline);
	test_list_free(&inputs->roster.tests);
	vector_free(&inputs->links);
	vector_free(&inputs->operands.tracefiles);
	vector_free(&inputs->operands.builds);
	vector_free(&inputs->operands.sources);
	arena_free(&inputs->operands.arena);
	arena_free(&inputs->arena);
}
