#include "input/inputs.h"

/* In the order in which they may claim an operand. */
static const struct input_format *const input_formats[] = {
	&tracefile_input,
	&gcov_input,
};

#define FOR_EACH_FORMAT(open, inputs)                                  \
	for (const struct open_format *open = (inputs)->formats.items; \
	     open != (inputs)->formats.items + (inputs)->formats.count; open++)

void inputs_open(struct inputs *inputs, uint32_t takes)
{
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
	bool ok = true;

	for (size_t i = 0; i < given->count; i++)
		*vector_push(&left) = given->items[i];
	FOR_EACH_FORMAT (open, inputs) {
		const size_t offered = left.count;

		ok = ok && open->format->find(open->self, &left, error);
		if (open->format->reads_builds)
			inputs->has_builds |= offered > 0;
		else
			inputs->has_tracefiles |= left.count < offered;
	}
	vector_free(&left);
	return ok;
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
				     context->settings->filters.source_level });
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
	FOR_EACH_FORMAT (open, inputs) {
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
