#include "input/tracefile/split.h"

#include "engine/pool/worker.h"
#include "tracefile/reader.h"
#include "tracefile/survey.h"

#define SMALLEST_PART (1 * MIB)
#define LARGEST_PART (64 * MIB)

enum { PARTS_PER_WORKER = 8 };

struct part {
	struct tracefile_unit unit;
	uint64_t size;
	enum last_test finding;
	struct span last_test;
};

/* A worker's message is this, and then the name. */
struct survey_reply {
	uint32_t part;
	uint32_t finding;
};

struct cutter {
	VECTOR(struct part) parts;
	struct arena arena;
};

static uint64_t part_size(const struct tracefile_list *inputs, uint32_t workers)
{
	uint64_t total = 0;

	for (size_t i = 0; i < inputs->list.count; i++)
		total += inputs->list.items[i].size;
	return smaller_of(larger_of(total / workers / PARTS_PER_WORKER, SMALLEST_PART),
			  LARGEST_PART);
}

static void cut(struct cutter *cutter, const struct found_tracefile *input, uint32_t number,
		uint64_t size)
{
	const uint64_t count = input->size >= 2 * size && decoder_finds_plain(&input->place)
				       ? input->size / size
				       : 1;
	const uint64_t step = input->size / count;

	for (uint64_t i = 0; i < count; i++) {
		struct part *const part = vector_push(&cutter->parts);

		memset(part, 0, sizeof(*part));
		part->unit.part =
			(struct input_part){ input->place, i * step,
					     i + 1 < count ? (i + 1) * step : UINT64_MAX };
		part->unit.input = number;
		part->unit.side = input->side;
		part->size = step;
	}
}

/* In this pass, a unit's `input` is the number of the part. */
static bool find_last_test(struct worker *worker, void *context, struct span task,
			   struct error *error)
{
	const struct tracefile_unit unit = tracefile_unit_decode(task);
	const struct survey_reply reply = { unit.input,
					    survey_last_test(&unit.part, &worker->scratch) };

	(void)context;
	(void)error;
	worker_send(worker, SPAN_OF_OBJECT(reply), buffer_span(&worker->scratch));
	return true;
}

static void receive_last_test(void *receiver, struct span message)
{
	struct cutter *const cutter = receiver;
	struct survey_reply reply;

	memcpy(&reply, message.data, sizeof(reply));
	cutter->parts.items[reply.part].finding = (enum last_test)reply.finding;
	cutter->parts.items[reply.part].last_test =
		arena_copy(&cutter->arena, span_after(message, sizeof(reply)));
}

static bool find_last_tests(struct cutter *cutter, const struct input_context *context,
			    struct error *error)
{
	const struct pass pass = {
		.job = { .run = find_last_test, .step = STEP_SURVEY },
		.activity = "surveying",
		.noun = "parts",
		.tasks_are_files = true,
		.receive = receive_last_test,
		.receiver = cutter,
	};
	struct task_list tasks = { 0 };

	for (uint32_t i = 0; i < cutter->parts.count; i++) {
		struct tracefile_unit unit = cutter->parts.items[i].unit;

		if (unit.part.end == UINT64_MAX)
			continue;
		unit.input = i;
		tracefile_unit_encode(&unit, &tasks.descriptions);
		tasks_end(&tasks, 0);
	}

	const bool ok = pool_run(context->pool, &pass, &tasks, error);

	tasks_free(&tasks);
	return ok;
}

bool tracefiles_split(const struct tracefile_list *inputs, const struct input_context *context,
		      struct task_list *tasks, struct error *error)
{
	const uint64_t size = part_size(inputs, pool_options(context->pool)->workers);
	struct cutter cutter = { 0 };
	struct span test = { 0 };
	bool knows_test = true;

	for (uint32_t i = 0; i < inputs->list.count; i++)
		cut(&cutter, &inputs->list.items[i], i, size);

	const bool ok = !context->keeps_tests || find_last_tests(&cutter, context, error);

	for (size_t i = 0; i < cutter.parts.count; i++) {
		struct part *const part = &cutter.parts.items[i];

		if (part->unit.part.start == 0) {
			test = SPAN("");
			knows_test = true;
		}
		/* The failure is an error. If the run goes on, no section may go to a wrong test.
		 */
		if (!knows_test)
			continue;
		knows_test = part->finding != LAST_TEST_UNKNOWN;
		part->unit.test = test;
		if (part->finding == LAST_TEST_FOUND)
			test = part->last_test;
		tracefile_unit_encode(&part->unit, &tasks->descriptions);
		tasks_end(tasks, part->size);
	}
	vector_free(&cutter.parts);
	arena_free(&cutter.arena);
	return ok;
}
