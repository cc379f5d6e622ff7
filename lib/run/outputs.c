#include "run/outputs.h"

#include <unistd.h>

struct listed_output {
	struct output output;
	enum output_role role;
};

struct output *outputs_add(struct outputs *outputs, const char *path, enum output_role role)
{
	if (!path)
		return NULL;

	struct listed_output *const listed = memory_new(1, sizeof(*listed));

	*listed = (struct listed_output){ output_named(path), role };
	*vector_push(&outputs->list) = listed;
	return &listed->output;
}

bool outputs_check(const struct outputs *outputs, struct error *error)
{
	struct listed_output *const *const list = outputs->list.items;

	for (size_t i = 0; i < outputs->list.count; i++)
		for (size_t k = 0; k < i; k++)
			if (outputs_clash(&list[i]->output, &list[k]->output))
				return fail_as(error, ERROR_USAGE,
					       "two outputs would both go to %s",
					       list[i]->output.name);
	return true;
}

bool outputs_take_stdout(const struct outputs *outputs)
{
	for (size_t i = 0; i < outputs->list.count; i++)
		if (outputs->list.items[i]->role != OUTPUT_LOG &&
		    outputs->list.items[i]->output.descriptor == STDOUT_FILENO)
			return true;
	return false;
}

bool outputs_open(struct outputs *outputs, const char *spare_directory, struct error *error)
{
	/* Backwards, so that the profile is open even if a result cannot be. */
	for (size_t i = outputs->list.count; i-- > 0;)
		if (outputs->list.items[i]->role != OUTPUT_LOG &&
		    !output_open(&outputs->list.items[i]->output, spare_directory, error))
			return false;
	return true;
}

/* Stops at the first failure. */
static bool for_each_result(struct outputs *outputs,
			    bool (*act)(struct output *output, struct error *error),
			    struct error *error)
{
	for (size_t i = 0; i < outputs->list.count; i++)
		if (outputs->list.items[i]->role == OUTPUT_RESULT &&
		    !act(&outputs->list.items[i]->output, error))
			return false;
	return true;
}

bool outputs_prepare(struct outputs *outputs, struct error *error)
{
	return for_each_result(outputs, output_prepare, error);
}

bool outputs_commit(struct outputs *outputs, struct error *error)
{
	return for_each_result(outputs, output_commit, error);
}

void outputs_discard(struct outputs *outputs)
{
	for (size_t i = 0; i < outputs->list.count; i++)
		if (outputs->list.items[i]->role <= OUTPUT_RECORD)
			output_close(&outputs->list.items[i]->output);
}

void outputs_close(struct outputs *outputs)
{
	for (size_t i = 0; i < outputs->list.count; i++) {
		output_close(&outputs->list.items[i]->output);
		memory_free(outputs->list.items[i]);
	}
	vector_free(&outputs->list);
}
