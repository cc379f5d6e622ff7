#include "input/gcov/main_sources.h"

#include "engine/pool/worker.h"
#include "source/main_source.h"

/* Most notes name their main source in the first function. */
enum { FIRST_LIMIT = 4096, LIMIT_GROWTH = 16 };

/* Reads ever more of the file, until the source that it is named after turns up. */
static void read_names(const char *path, struct notes *notes, struct buffer *bytes,
		       struct arena *arena)
{
	for (uint64_t limit = FIRST_LIMIT;; limit *= LIMIT_GROWTH) {
		struct file_window window;
		struct error ignored;

		if (!file_window_open(&window, path, (struct file_state){ 0 }, bytes, &ignored))
			return;
		window.limit = limit;
		notes_read(notes, &window, arena, &ignored);
		file_window_close(&window, &ignored);
		if (window.position < limit)
			return;
		for (size_t i = 0; i < notes->files.count; i++)
			if (is_named_after(span_of(path), notes->files.items[i]))
				return;
	}
}

static bool find_main_source(struct worker *worker, void *locator, struct span task,
			     struct error *error)
{
	struct notes notes = { 0 };
	struct arena arena = { 0 };
	problem_list ignored = { 0 };
	struct span path = { 0 };

	(void)error;
	read_names(task.data, &notes, &worker->scratch, &arena);

	const size_t main =
		main_source_of(span_of(task.data), notes.files.items, notes.files.count);

	if (main < notes.files.count)
		locator_find(locator,
			     &(struct object_sources){ task.data, notes.directory,
						       &notes.files.items[main], .count = 1 },
			     &path, &ignored);
	if (path.size > 0 && file_exists(path.data))
		worker_send(worker, path, SPAN(""));
	problems_free(&ignored);
	notes_free(&notes);
	arena_free(&arena);
	return true;
}

static void release(void *locator)
{
	locator_forget(locator);
}

bool gcov_list_main_sources(const struct gcov_files *files, const struct input_context *context,
			    source_visitor *visit, void *visitor, struct error *error)
{
	const file_list *const lists[] = { &files->operands.files,
					   &files->build_directories.files };
	const struct pass pass = {
		.job = { .run = find_main_source,
			 .release = release,
			 .context = context->locator,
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

	const bool ok = pool_run(context->pool, &pass, &tasks, error);

	tasks_free(&tasks);
	return ok;
}
