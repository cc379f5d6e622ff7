#include "engine/board.h"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/probe.h"

/* A ledger entry is 0 while pending, and then the mark above the number of the seat plus 1. */
enum { SEAT_BITS = 16, SEAT_MASK = (1 << SEAT_BITS) - 1 };

/* A task is outsize if it is more than this fraction of one worker's share. */
enum { OUTSIZE_FRACTION = 32 };

/* The file holds this, the ledger, the tasks, the order, `shared` and the descriptions. */
struct header {
	struct job job;
	struct terms terms;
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

bool board_open(struct board *board, uint32_t seat_count, struct error *error)
{
	*board = (struct board){
		.seats = memory_map_shared(seat_count * sizeof(struct seat)),
		.seat_count = seat_count,
		.fd = memfd_create("covfold-board", MFD_CLOEXEC),
	};
	for (uint32_t i = 0; i < seat_count; i++)
		board_release(board, i);
	return board->fd >= 0 || fail_system(error, "cannot create shared memory");
}

static void end_view(struct board *board)
{
	if (board->mapping)
		munmap(board->mapping, board->mapping_size);
	board->mapping = NULL;
	board->mapping_size = board->task_count = 0;
}

void board_clear(struct board *board)
{
	end_view(board);
	(void)!ftruncate(board->fd, 0); /* it only saves memory, and board_post() does it again */
}

void board_close(struct board *board)
{
	end_view(board);
	memory_unmap(board->seats, board->seat_count * sizeof(struct seat));
	if (board->fd >= 0)
		close(board->fd);
}

bool board_post(struct board *board, const struct pass *pass, const struct task_list *list,
		struct error *error)
{
	const struct header header = { pass->job,
				       { 0, UINT64_MAX },
				       list->tasks.count,
				       pass->shared.size,
				       pass->tasks_are_files };
	const struct span tasks = { (const char *)list->tasks.items,
				    list->tasks.count * sizeof(struct task) };
	const uint64_t descriptions_offset = shared_offset(&header) + pass->shared.size;
	const int fd = board->fd;

	if (ftruncate(fd, 0) != 0 || ftruncate(fd, (off_t)descriptions_offset) != 0 ||
	    !file_write_at(fd, SPAN_OF_OBJECT(header), 0) ||
	    !file_write_at(fd, tasks, tasks_offset(&header)) ||
	    !file_write_at(fd, pass->shared, shared_offset(&header)) ||
	    !file_write_at(fd, buffer_span(&list->descriptions), descriptions_offset))
		return fail_system(error, "cannot write to shared memory");
	return board_view(board, error);
}

bool board_view(struct board *board, struct error *error)
{
	struct stat status;
	char *bytes = MAP_FAILED;

	end_view(board);
	if (fstat(board->fd, &status) == 0)
		bytes = mmap(NULL, (size_t)status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED,
			     board->fd, 0);
	if (bytes == MAP_FAILED)
		return fail_system(error, "cannot map shared memory");

	struct header *const header = (void *)bytes;

	board->mapping = bytes;
	board->mapping_size = (size_t)status.st_size;
	board->job = header->job;
	board->tasks_are_files = header->tasks_are_files;
	board->terms = &header->terms;
	board->task_count = (uint32_t)header->task_count;
	board->ledger = (void *)(bytes + sizeof(*header));
	board->tasks = (const void *)(bytes + tasks_offset(header));
	board->order = (void *)(bytes + order_offset(header));
	board->shared = (struct span){ bytes + shared_offset(header), header->shared_size };
	board->descriptions = board->shared.data + board->shared.size;
	return true;
}

enum task_state board_state(const struct board *board, uint32_t task)
{
	const uint64_t entry = atomic_load(&board->ledger[task]);

	if (entry == 0)
		return TASK_PENDING;

	const struct seat *const seat = &board->seats[(entry & SEAT_MASK) - 1];

	return atomic_load(&seat->committed) > entry >> SEAT_BITS ? TASK_COMMITTED : TASK_TAKEN;
}

bool board_is_done(const struct board *board)
{
	for (uint32_t task = 0; task < board->task_count; task++)
		if (board_state(board, task) != TASK_COMMITTED)
			return false;
	return true;
}

static bool is_due(const struct board *board, uint32_t task)
{
	return board->tasks[task].weight < atomic_load(&board->terms->too_heavy) &&
	       board_state(board, task) == TASK_PENDING;
}

struct span board_description(const struct board *board, uint32_t task)
{
	const uint64_t start = task > 0 ? board->tasks[task - 1].end : 0;

	return (struct span){ board->descriptions + start, board->tasks[task].end - start };
}

void board_release(struct board *board, uint32_t seat)
{
	for (uint32_t task = 0; task < board->task_count; task++)
		if ((atomic_load(&board->ledger[task]) & SEAT_MASK) == seat + 1 &&
		    board_state(board, task) == TASK_TAKEN)
			atomic_store(&board->ledger[task], 0);
	atomic_store(&board->seats[seat].running, NO_TASK);
	atomic_store(&board->seats[seat].parting, PARTING_NONE);
	board->seats[seat].latest = NO_TASK;
}

static bool steal(struct board *board, struct deque *thief)
{
	trace_begin(STEP_STEAL);
	for (;;) {
		struct deque *fullest = NULL;
		uint32_t most = 0;

		for (uint32_t i = 0; i < board->seat_count; i++) {
			const uint32_t size = deque_size(&board->seats[i].deque);

			if (size > most) {
				most = size;
				fullest = &board->seats[i].deque;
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

bool board_draw(struct board *board, uint32_t seat, uint32_t *task)
{
	struct deque *const own = &board->seats[seat].deque;
	uint32_t place;

	do {
		while (!deque_pop(own, &place))
			if (!steal(board, own))
				return false;
		*task = board->order[place];
	} while (!is_due(board, *task));
	return true;
}

void board_take(struct board *board, uint32_t seat, uint32_t task)
{
	struct seat *const own = &board->seats[seat];

	atomic_store(&board->ledger[task], atomic_load(&own->committed) << SEAT_BITS | (seat + 1));
	own->latest = task;
	own->need = board->tasks[task].need;
	own->subject[0] = '\0';
}

struct card {
	uint64_t weight;
	uint32_t task;
};

typedef VECTOR(struct card) card_list;

static int heaviest_first(const void *left, const void *right)
{
	const struct card *const a = left;
	const struct card *const b = right;

	return a->weight != b->weight ? compare_numbers(b->weight, a->weight)
				      : compare_numbers(a->task, b->task);
}

/* Gives the total weight. Every task counts for something, even one that claims none. */
static uint64_t sort_out_pending(const struct board *board, uint32_t hands, card_list *outsize,
				 card_list *ordinary)
{
	uint64_t total = 0;

	for (uint32_t task = 0; task < board->task_count; task++)
		if (is_due(board, task))
			total += board->tasks[task].weight + 1;
	for (uint32_t task = 0; task < board->task_count; task++) {
		const struct card card = { board->tasks[task].weight + 1, task };
		card_list *const pile =
			card.weight > total / hands / OUTSIZE_FRACTION ? outsize : ordinary;

		if (is_due(board, task))
			*vector_push(pile) = card;
	}
	vector_sort(outsize, heaviest_first);
	return total;
}

uint32_t board_deal(struct board *board, const uint32_t *seats, uint32_t count)
{
	card_list outsize = { 0 };
	card_list ordinary = { 0 };
	const uint64_t total = sort_out_pending(board, count, &outsize, &ordinary);
	uint64_t dealt = 0;
	uint32_t place = 0;
	size_t next = 0;

	for (uint32_t i = 0; i < board->seat_count; i++)
		deque_fill(&board->seats[i].deque, 0, 0);
	for (uint32_t hand = 0; hand < count; hand++) {
		const uint64_t goal = hand + 1 == count ? UINT64_MAX : total / count * (hand + 1);
		const uint32_t head = place;

		for (size_t i = hand; i < outsize.count; i += count) {
			board->order[place++] = outsize.items[i].task;
			dealt += outsize.items[i].weight;
		}
		for (; next < ordinary.count && dealt < goal; next++) {
			board->order[place++] = ordinary.items[next].task;
			dealt += ordinary.items[next].weight;
		}
		deque_fill(&board->seats[seats[hand]].deque, head, place);
	}
	vector_free(&outsize);
	vector_free(&ordinary);
	return place;
}
