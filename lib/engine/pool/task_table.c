#include "engine/pool/task_table.h"

#include <assert.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "system/probe.h"

/* A ledger entry is 0 for a pending task. Otherwise its low bits hold the slot plus 1, and its high
 * bits the committed size of that slot's spool when the task was taken. */
enum { SLOT_BITS = 16, SLOT_MASK = (1 << SLOT_BITS) - 1 };

/* A task is large if it weighs more than this fraction of one worker's part of the total. */
enum { LARGE_FRACTION = 32 };

/* The file holds this, the ledger, the tasks, the order, `shared` and the descriptions. */
struct header {
	struct job job;
	struct round_limits limits;
	uint64_t task_count;
	uint64_t shared_size;
	uint64_t tasks_are_files;
};

static uint64_t tasks_offset(const struct header *header)
{
	return sizeof(*header) + header->task_count * sizeof(uint64_t);
}

static uint64_t order_offset(const struct header *header)
{
	return tasks_offset(header) + header->task_count * sizeof(struct task);
}

static uint64_t shared_offset(const struct header *header)
{
	return order_offset(header) + header->task_count * sizeof(uint32_t);
}

/* memfd_create() needs Linux 3.17 and glibc 2.27, and a sandbox may forbid it. */
static int open_shared_file(const char *temporary_directory)
{
#ifdef MFD_CLOEXEC
	const int fd = memfd_create("covfold-tasks", MFD_CLOEXEC);

	if (fd >= 0)
		return fd;
#endif
	return file_open_temporary(temporary_directory);
}

bool task_table_open(struct task_table *table, uint32_t slot_count, const char *temporary_directory,
		     struct error *error)
{
	assert(slot_count <= SLOT_MASK);
	*table = (struct task_table){
		.slots = memory_map_shared(slot_count * sizeof(struct slot)),
		.slot_count = slot_count,
	};
	for (uint32_t i = 0; i < slot_count; i++)
		task_table_release(table, i);
	table->fd = open_shared_file(temporary_directory);
	return table->fd >= 0 ||
	       fail_system(error, "cannot create a temporary file in %s", temporary_directory);
}

static void unmap_pass(struct task_table *table)
{
	if (table->mapping)
		munmap(table->mapping, table->mapping_size);
	table->mapping = NULL;
	table->mapping_size = table->task_count = 0;
}

void task_table_clear(struct task_table *table)
{
	unmap_pass(table);
	(void)!ftruncate(table->fd, 0); /* a failure only wastes memory until the next pass */
}

void task_table_close(struct task_table *table)
{
	unmap_pass(table);
	memory_unmap(table->slots, table->slot_count * sizeof(struct slot));
	if (table->fd >= 0)
		close(table->fd);
}

bool task_table_publish(struct task_table *table, const struct pass *pass,
			const struct task_list *list, struct error *error)
{
	const struct header header = { pass->job,
				       { 0, UINT64_MAX },
				       list->tasks.count,
				       pass->shared.size,
				       pass->tasks_are_files };
	const struct span tasks = { (const char *)list->tasks.items,
				    list->tasks.count * sizeof(struct task) };
	const uint64_t descriptions_offset = shared_offset(&header) + pass->shared.size;
	const int fd = table->fd;

	assert(list->tasks.count < NO_TASK);
	if (ftruncate(fd, 0) != 0 || ftruncate(fd, (off_t)descriptions_offset) != 0 ||
	    !file_write_at(fd, SPAN_OF_OBJECT(header), 0) ||
	    !file_write_at(fd, tasks, tasks_offset(&header)) ||
	    !file_write_at(fd, pass->shared, shared_offset(&header)) ||
	    !file_write_at(fd, buffer_span(&list->descriptions), descriptions_offset))
		return fail_system(error, "cannot write to shared memory");
	return task_table_attach(table, error);
}

bool task_table_attach(struct task_table *table, struct error *error)
{
	struct stat status;
	char *bytes = MAP_FAILED;

	unmap_pass(table);
	if (fstat(table->fd, &status) == 0)
		bytes = mmap(NULL, (size_t)status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED,
			     table->fd, 0);
	if (bytes == MAP_FAILED)
		return fail_system(error, "cannot map shared memory");

	struct header *const header = (void *)bytes;

	table->mapping = bytes;
	table->mapping_size = (size_t)status.st_size;
	table->job = header->job;
	table->tasks_are_files = header->tasks_are_files;
	table->limits = &header->limits;
	table->task_count = (uint32_t)header->task_count;
	table->ledger = (void *)(bytes + sizeof(*header));
	table->tasks = (const void *)(bytes + tasks_offset(header));
	table->order = (void *)(bytes + order_offset(header));
	table->shared = (struct span){ bytes + shared_offset(header), (size_t)header->shared_size };
	table->descriptions = table->shared.data + table->shared.size;
	return true;
}

enum task_state task_table_state(const struct task_table *table, uint32_t task)
{
	const uint64_t entry = atomic_load(&table->ledger[task]);

	if (entry == 0)
		return TASK_PENDING;

	const struct slot *const slot = &table->slots[(entry & SLOT_MASK) - 1];

	return atomic_load(&slot->committed) > entry >> SLOT_BITS ? TASK_COMMITTED : TASK_TAKEN;
}

bool task_table_is_done(const struct task_table *table)
{
	for (uint32_t task = 0; task < table->task_count; task++)
		if (task_table_state(table, task) != TASK_COMMITTED)
			return false;
	return true;
}

static bool may_run(const struct task_table *table, uint32_t task)
{
	return table->tasks[task].weight < atomic_load(&table->limits->too_heavy) &&
	       task_table_state(table, task) == TASK_PENDING;
}

struct span task_table_description(const struct task_table *table, uint32_t task)
{
	assert(task < table->task_count);

	const uint64_t start = task > 0 ? table->tasks[task - 1].end : 0;

	return (struct span){ table->descriptions + start,
			      (size_t)(table->tasks[task].end - start) };
}

void task_table_release(struct task_table *table, uint32_t slot)
{
	for (uint32_t task = 0; task < table->task_count; task++)
		if ((atomic_load(&table->ledger[task]) & SLOT_MASK) == slot + 1 &&
		    task_table_state(table, task) == TASK_TAKEN)
			atomic_store(&table->ledger[task], 0);
	atomic_store(&table->slots[slot].running, NO_TASK);
	atomic_store(&table->slots[slot].exit_reason, EXIT_UNANNOUNCED);
	table->slots[slot].latest = NO_TASK;
}

static bool steal(struct task_table *table, struct deque *thief)
{
	trace_begin(STEP_STEAL);
	for (;;) {
		struct deque *fullest = NULL;
		uint32_t most = 0;

		for (uint32_t i = 0; i < table->slot_count; i++) {
			const uint32_t size = deque_size(&table->slots[i].deque);

			if (size > most) {
				most = size;
				fullest = &table->slots[i].deque;
			}
		}
		if (!fullest) {
			trace_cancel();
			return false;
		}
		if (deque_steal(fullest, thief))
			break;
	}
	PROBE(steal, deque_size(thief));
	trace_end();
	return true;
}

bool task_table_next(struct task_table *table, uint32_t slot, uint32_t *task)
{
	struct deque *const own = &table->slots[slot].deque;
	uint32_t index;

	do {
		while (!deque_pop(own, &index))
			if (!steal(table, own))
				return false;
		*task = table->order[index];
	} while (!may_run(table, *task));
	return true;
}

void task_table_take(struct task_table *table, uint32_t slot, uint32_t task)
{
	struct slot *const own = &table->slots[slot];

	atomic_store(&table->ledger[task], atomic_load(&own->committed) << SLOT_BITS | (slot + 1));
	own->latest = task;
	own->need = table->tasks[task].need;
	own->subject[0] = '\0';
}

struct weighted_task {
	uint64_t weight;
	uint32_t task;
};

typedef VECTOR(struct weighted_task) weighted_list;

static int heaviest_first(const void *left, const void *right)
{
	const struct weighted_task *const a = left;
	const struct weighted_task *const b = right;

	return a->weight != b->weight ? compare_numbers(b->weight, a->weight)
				      : compare_numbers(a->task, b->task);
}

/* Splits the tasks that may run into large and small ones, and returns their total weight. Each
 * weight is raised by 1, so that none is 0. */
static uint64_t list_pending(const struct task_table *table, uint32_t workers, weighted_list *large,
			     weighted_list *small)
{
	uint64_t total = 0;

	for (uint32_t task = 0; task < table->task_count; task++)
		if (may_run(table, task))
			total += table->tasks[task].weight + 1;
	for (uint32_t task = 0; task < table->task_count; task++) {
		const struct weighted_task item = { table->tasks[task].weight + 1, task };
		weighted_list *const list =
			item.weight > total / workers / LARGE_FRACTION ? large : small;

		if (may_run(table, task))
			*vector_push(list) = item;
	}
	vector_sort(large, heaviest_first);
	return total;
}

uint32_t task_table_distribute(struct task_table *table, const uint32_t *slots, uint32_t count)
{
	weighted_list large = { 0 };
	weighted_list small = { 0 };
	const uint64_t total = list_pending(table, count, &large, &small);
	uint64_t assigned = 0;
	uint32_t index = 0;
	size_t next = 0;

	for (uint32_t i = 0; i < table->slot_count; i++)
		deque_fill(&table->slots[i].deque, 0, 0);
	for (uint32_t worker = 0; worker < count; worker++) {
		const uint64_t goal =
			worker + 1 == count ? UINT64_MAX : total / count * (worker + 1);
		const uint32_t head = index;

		for (size_t i = worker; i < large.count; i += count) {
			table->order[index++] = large.items[i].task;
			assigned += large.items[i].weight;
		}
		for (; next < small.count && assigned < goal; next++) {
			table->order[index++] = small.items[next].task;
			assigned += small.items[next].weight;
		}
		deque_fill(&table->slots[slots[worker]].deque, head, index);
	}
	vector_free(&large);
	vector_free(&small);
	return index;
}
