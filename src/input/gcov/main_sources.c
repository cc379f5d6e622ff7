#include "input/gcov/main_sources.h"

#include "engine/pool/worker.h"
#include "path/main_source.h"

/* Most notes name their main source in the first function, so the first read is small. */
enum { FIRST_READ = 4096 };

/* The file is read until the source that it is named after turns up. */
static size_t allowance(void *context)
{
	struct notes_peek *const peek = context;
	const span_list *const names = &peek->notes.files;

	for (; peek->names_seen < names->count; peek->names_seen++)
		if (is_named_after(span_of(peek->path), names->items[peek->names_seen]))
			return 0;
	return larger_of(FIRST_READ, (size_t)peek->window->position);
}

static bool find_main_source(struct worker *worker, void *context, struct span task,
			     struct error *error)
{
	struct notes_peek *const peek = context;
	const span_list *const names = &peek->notes.files;
	struct file_window window;
	struct error ignored_error;
	problem_list ignored = { 0 };
	struct span path = { 0 };

	(void)error;
	if (!file_window_open(&window, task.data, (struct file_state){ 0 }, &worker->scratch,
			      &ignored_error))
		return true;
	window.allowance = allowance;
	window.context = peek;
	peek->path = task.data;
	peek->window = &window;
	peek->names_seen = 0;
	arena_reset(&peek->arena);

	/* It fails where the file is cut short, and leaves the names up to there. */
	notes_read(&peek->notes, &window, &peek->arena, &ignored_error);
	file_window_close(&window, &ignored_error);

	const size_t main = main_source_of(span_of(task.data), names->items, names->count);

	if (main < names->count)
		locator_find(peek->input->locator,
			     &(struct object_sources){ task.data, peek->notes.directory,
						       &names->items[main], .count = 1 },
			     &path, &ignored);
	if (path.size > 0 && file_exists(path.data))
		worker_send(worker, path, SPAN(""));
	problems_free(&ignored);
	return true;
}

static void release(void *context)
{
	struct notes_peek *const peek = context;

	locator_forget(peek->input->locator);
	notes_free(&peek->notes);
	arena_free(&peek->arena);
}

bool gcov_list_main_sources(const struct gcov_files *files, struct notes_peek *peek,
			    source_visitor *visit, void *visitor, struct error *error)
{
	const file_list *const lists[] = { &files->operands.files,
					   &files->build_directories.files };
	const struct pass pass = {
		.job = { .run = find_main_source,
			 .release = release,
			 .context = peek,
			 .step = STEP_SURVEY },
		.activity = "surveying",
		.noun = "objects",
		.tasks_are_files = true,
		.receive = visit,
		.receiver = visitor,
	};
	struct task_list tasks = { 0 };

	for (size_t list = 0; list < COUNT_OF(lists); list++) {
		for (size_t i = 0; i < lists[list]->count; i++) {
			const struct file_entry *const file = &lists[list]->items[i];

			if (is_notes_file(file) && !is_compiler_probe(file)) {
				buffer_add_string(&tasks.descriptions, file->path);
				tasks_end(&tasks, 0);
			}
		}
	}

	const bool ok = pool_run(peek->input->pool, &pass, &tasks, error);

	tasks_free(&tasks);
	return ok;
}
