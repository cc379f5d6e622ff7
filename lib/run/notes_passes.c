#include "run/notes_passes.h"

#include "base/path.h"
#include "engine/pool/worker.h"
#include "path/main_source.h"

/* A task is the path of the first of up to so many files, and then its number. */
enum { FILES_PER_TASK = 32 };

void locate_unit_sources(void *locator, const struct unit_sources *sources, struct span *paths,
			 problem_list *problems)
{
	locator_find(locator,
		     &(struct object_sources){
			     sources->notes, sources->directory, sources->names, sources->spellings,
			     sources->count, sources->never_ran, sources->made, sources->origins },
		     paths, problems);
}

static void add_task(struct task_list *tasks, const char *path, size_t first)
{
	buffer_add_string(&tasks->descriptions, path);
	buffer_add_object(&tasks->descriptions, first);
	tasks_end(tasks, 0);
}

static size_t first_of_task(struct span task)
{
	size_t first;

	memcpy(&first, task.data + task.size - sizeof(first), sizeof(first));
	return first;
}

/* The workers are forked anew, to see the pass's context. This frees the tasks. */
static bool run_tasks(struct pool *pool, const struct pass *pass, struct task_list *tasks,
		      struct error *error)
{
	if (tasks->tasks.count > 0)
		pool_renew_workers(pool);

	const bool ok = tasks->tasks.count == 0 || pool_run(pool, pass, tasks, error);

	tasks_free(tasks);
	return ok;
}

/* A worker's look for the main source of a notes file. */
struct notes_peek {
	const notes_list *files;
	const struct name_index *index;
	struct locator *locator;
	uint64_t latest_place; /* a hash of where the latest source that was sent lies */
	const char *path;
	const struct file_window *window;
	size_t names_seen;
	struct notes notes;
	struct arena arena;
};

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

/* Where the file is cut short, this gives the names up to there. */
static struct unit_sources peek_at_names(struct notes_peek *peek, const char *path,
					 struct buffer *bytes)
{
	struct file_window window;
	struct error ignored;

	if (!file_window_open(&window, path, (struct file_state){ 0 }, bytes, &ignored))
		return (struct unit_sources){ .notes = path };
	window.allowance = allowance;
	window.context = peek;
	peek->path = path;
	peek->window = &window;
	peek->names_seen = 0;
	notes_read(&peek->notes, &window, &peek->arena, &ignored);
	file_window_close(&window, &ignored);
	peek->window = NULL;
	return (struct unit_sources){ path, peek->notes.directory, peek->notes.files.items,
				      .count = peek->notes.files.count };
}

static void send_main_source(struct worker *worker, struct notes_peek *peek,
			     const struct file_entry *file)
{
	struct unit_sources sources;
	problem_list ignored = { 0 };
	struct span path;

	arena_reset(&peek->arena);
	if (!name_index_find(peek->index, file, &sources, &peek->arena))
		sources = peek_at_names(peek, file->path, &worker->scratch);

	const size_t main = main_source_of(span_of(file->path), sources.names, sources.count);

	if (main >= sources.count)
		return;

	/* Only the directory of a source matters, and neighbours mostly share it. */
	const struct span parts[] = { path_directory(span_of(file->path)), sources.directory,
				      path_directory(sources.names[main]) };
	uint64_t place = 0;

	for (size_t i = 0; i < COUNT_OF(parts); i++)
		place = hash_combine(place, hash_bytes(parts[i]));
	if (place == peek->latest_place)
		return;
	locator_find(peek->locator,
		     &(struct object_sources){ file->path, sources.directory, &sources.names[main],
					       .count = 1 },
		     &path, &ignored);
	problems_free(&ignored);
	if (path.size > 0 && file_exists(path.data)) {
		worker_send(worker, path, SPAN(""));
		peek->latest_place = place;
	}
}

static bool find_main_sources(struct worker *worker, void *context, struct span task,
			      struct error *error)
{
	struct notes_peek *const peek = context;
	const size_t first = first_of_task(task);

	(void)error;
	peek->latest_place = 0;
	for (size_t i = first; i < smaller_of(first + FILES_PER_TASK, peek->files->count); i++)
		send_main_source(worker, peek, peek->files->items[i]);
	return true;
}

static void release_peek(void *context)
{
	struct notes_peek *const peek = context;

	locator_forget(peek->locator);
	notes_free(&peek->notes);
	arena_free(&peek->arena);
}

bool notes_survey(const notes_list *notes, const struct name_index *index,
		  const struct source_survey *survey, struct pool *pool, struct error *error)
{
	struct notes_peek peek = { notes, index, .locator = survey->locator };
	const struct pass pass = {
		.job = { .run = find_main_sources,
			 .release = release_peek,
			 .context = &peek,
			 .step = STEP_SURVEY },
		.activity = "surveying",
		.noun = "batches",
		.tasks_are_files = true,
		.receive = survey->visit,
		.receiver = survey->visitor,
	};
	struct task_list tasks = { 0 };

	for (size_t i = 0; i < notes->count; i += FILES_PER_TASK)
		add_task(&tasks, notes->items[i]->path, i);
	return run_tasks(pool, &pass, &tasks, error);
}

struct sifting {
	const unit_list *units;
	const struct name_index *index;
	struct locator *locator;
	bool *is_idle; /* the coordinator's */
	struct arena arena;
};

/* A worker's message. */
struct sifted {
	size_t first;
	uint64_t idle; /* a bit for each unit of the task */
};

static bool has_no_wanted_source(struct sifting *sifting, const struct unit *unit,
				 problem_list *problems)
{
	struct unit_sources sources;

	arena_reset(&sifting->arena);
	if (!name_index_find(sifting->index, unit->notes, &sources, &sifting->arena))
		return false;

	struct span *const paths = arena_array(&sifting->arena, struct span, sources.count);

	sources.never_ran = unit->counts_count == 0;
	sources.made = unit->notes->identity.state.modified;
	sources.origins = NULL;
	locate_unit_sources(sifting->locator, &sources, paths, problems);
	for (size_t i = 0; i < sources.count; i++)
		if (paths[i].size > 0)
			return false;
	return sources.count > 0;
}

static bool sift(struct worker *worker, void *context, struct span task, struct error *error)
{
	struct sifting *const sifting = context;
	struct sifted sifted = { first_of_task(task), 0 };

	(void)error;
	for (size_t i = 0; i < smaller_of(FILES_PER_TASK, sifting->units->count - sifted.first);
	     i++)
		sifted.idle |= (uint64_t)has_no_wanted_source(
				       sifting, &sifting->units->items[sifted.first + i],
				       &worker->problems)
			       << i;
	worker_send(worker, SPAN_OF_OBJECT(sifted), SPAN(""));
	return true;
}

static void receive_sifted(void *context, struct span message)
{
	const struct sifting *const sifting = context;
	struct sifted sifted;

	memcpy(&sifted, message.data, sizeof(sifted));
	for (uint64_t rest = sifted.idle; rest; rest &= rest - 1)
		sifting->is_idle[sifted.first + (size_t)__builtin_ctzll(rest)] = true;
}

static void release_sifting(void *context)
{
	struct sifting *const sifting = context;

	locator_forget(sifting->locator);
	arena_free(&sifting->arena);
}

bool notes_sift(const unit_list *units, const struct name_index *index, struct locator *locator,
		bool *is_idle, struct pool *pool, struct error *error)
{
	struct sifting sifting = { units, index, locator, .is_idle = NULL };
	const struct pass pass = {
		.job = { .run = sift,
			 .release = release_sifting,
			 .context = &sifting,
			 .step = STEP_SURVEY },
		.activity = "surveying",
		.noun = "batches",
		.tasks_are_files = true,
		.receive = receive_sifted,
		.receiver = &sifting,
	};
	struct task_list tasks = { 0 };

	sifting.is_idle = is_idle;
	for (size_t i = 0; index->entries.count > 0 && i < units->count; i += FILES_PER_TASK)
		add_task(&tasks, units->items[i].notes->path, i);
	return run_tasks(pool, &pass, &tasks, error);
}
