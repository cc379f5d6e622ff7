#include "input/inputs.h"

/* In the order in which they may claim an operand. */
static const struct input_format *const input_formats[] = {
	&tracefile_input,
	&gcov_input,
	&llvm_input,
};

#define FOR_EACH_FORMAT(open, inputs)                                  \
	for (const struct open_format *open = (inputs)->formats.items; \
	     open != (inputs)->formats.items + (inputs)->formats.count; open++)

void report_empty_input(const struct input_context *context, const char *directory)
{
	const char *const pattern = context->settings->info_pattern;

	problems_add(
		context->problems, PROBLEM_TRACEFILE_EMPTY, directory, 0,
		"the directory holds no %s file%s", pattern ? pattern : ".info or .info.gz",
		context->takes & TAKES_BUILDS
			? ", and no coverage data of a build; compile and link with --coverage, then run the tests"
			: "; 'covfold capture' makes one of a build");
}

const char *explain_empty_build(const struct settings *settings)
{
	if (settings->places.only_project)
		return "no source lies below the root of the project; name that with --root";
	if (settings->places.no_external)
		return "every source is external; with --no-external, also name the source tree, "
		       "for instance with --root";
	return "the objects hold no code, or markers exclude all of it";
}

bool is_file_of_build(const char *path)
{
	for (size_t i = 0; i < COUNT_OF(input_formats); i++)
		if (input_formats[i]->claims && input_formats[i]->claims(path))
			return true;
	return false;
}

void inputs_open(struct inputs *inputs)
{
	const uint32_t takes = inputs->context.takes;

	vector_reserve(&inputs->formats, COUNT_OF(input_formats));
	for (size_t i = 0; i < COUNT_OF(input_formats); i++) {
		const struct input_format *const format = input_formats[i];

		if (takes & (format->reads_builds ? TAKES_BUILDS : TAKES_TRACEFILES))
			*vector_push(&inputs->formats) =
				(struct open_format){ format, format->open(&inputs->context) };
	}
}

bool inputs_find(struct inputs *inputs, struct error *error)
{
	const string_list *const given = &inputs->context.settings->operands;
	string_list left = { 0 };
	bool is_claimed = false;
	bool ok = true;

	for (size_t i = 0; i < given->count; i++)
		*vector_push(&left) = given->items[i];
	FOR_EACH_FORMAT (open, inputs) {
		const bool shares =
			open->format->reads_builds && inputs->context.settings->data == DATA_ALL;
		const size_t offered = left.count;

		inputs->has_builds |= open->format->reads_builds && offered > 0;
		ok = ok && open->format->find(open->self, &left, error);
		if (shares) { /* a format of builds takes all the operands or none */
			is_claimed |= left.count == 0;
			left.count = offered;
		}
	}
	if (is_claimed)
		left.count = 0;
	for (size_t i = 0; inputs->context.takes & TAKES_TRACEFILES && i < left.count; i++)
		report_empty_input(&inputs->context, left.items[i]);
	vector_free(&left);
	return ok;
}

bool inputs_list_sources(const struct inputs *inputs, source_visitor *visit, void *visitor,
			 struct error *error)
{
	FOR_EACH_FORMAT (open, inputs)
		if (open->format->list_sources &&
		    !open->format->list_sources(open->self, visit, visitor, error))
			return false;
	return true;
}

bool inputs_read(struct inputs *inputs, struct pipeline *pipeline, struct error *error)
{
	FOR_EACH_FORMAT (open, inputs) {
		struct input_plan plan = { 0 };
		const bool ok = open->format->plan(open->self, &plan, error) &&
				(plan.units.tasks.count == 0 ||
				 pipeline_fold(pipeline, &open->format->fold, open->self,
					       &plan.units, buffer_span(&plan.shared), error));

		inputs->found_any |= plan.found_any;
		tasks_free(&plan.units);
		buffer_free(&plan.shared);
		if (!ok)
			return false;
		if (open->format->conclude)
			open->format->conclude(open->self, &inputs->findings);
	}

	const struct input_context *const context = &inputs->context;

	if (inputs->has_builds)
		style_enrich(&inputs->findings.style,
			     &(struct tracefile_style){
				     context->kinds.conditions ? DIALECT_FULL : DIALECT_PORTABLE,
				     context->kinds.functions,
				     .source_level = context->settings->filters.source_level });
	return true;
}

void *inputs_state(const struct inputs *inputs, const struct input_format *format)
{
	const struct open_format *open = inputs->formats.items;

	while (open->format != format)
		open++;
	return open->self;
}

const char *inputs_explain_empty(const struct inputs *inputs)
{
	/* A format that found nothing leaves the operands to the next, which may know better. */
	for (size_t i = inputs->formats.count; i-- > 0;) {
		const struct open_format *const open = &inputs->formats.items[i];
		const char *const cause = open->format->explain_empty(open->self);

		if (cause)
			return cause;
	}
	return "the inputs have no records";
}

void inputs_audit(const struct inputs *inputs, struct buffer *lines)
{
	FOR_EACH_FORMAT (open, inputs)
		if (open->format->audit)
			open->format->audit(open->self, lines);
}

void inputs_close(struct inputs *inputs)
{
	for (size_t i = 0; i < inputs->formats.count; i++)
		inputs->formats.items[i].format->close(inputs->formats.items[i].self);
	vector_free(&inputs->formats);
	for (size_t side = 0; side < COUNT_OF(inputs->findings.shards); side++)
		vector_free(&inputs->findings.shards[side]);
	vector_free(&inputs->findings.names);
}
