#include "profile/trace.h"

#include <assert.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

#include "base/cursor.h"
#include "base/file.h"
#include "base/vector.h"

enum {
	MOST_FRAMES = 6,
	LONGEST_NAME = 2048,
	BLOCK_SIZE = 64 << 10,
	FIRST_INNER_SPANS = 5000,
	SHORT_SPAN = 500000,

	/* Reading the CPU clock takes a system call. Within this many nanoseconds of a reading, the
	 * process is assumed to have been running; the next reading corrects any error. */
	CPU_CLOCK_INTERVAL = 50000,
};

struct frame {
	struct event event;
	struct duration inner; /* of the spans within it */
	char name[LONGEST_NAME];
};

/* A block holds events, each followed by its name. The file is a series of blocks. One is all zeros
 * if its worker died between reserving and writing it. */
struct block {
	uint64_t used;
	char bytes[BLOCK_SIZE - sizeof(uint64_t)];
};

struct lane {
	struct lane_totals totals;
	struct duration now; /* the CPU time runs on across the processes that use the lane */
	uint64_t cpu_offset;
	uint64_t cpu_read_at;
	uint64_t committed_at; /* or when its uncommitted spans were last discarded */
	uint64_t inner_spans;
	uint32_t depth;
	struct frame frames[MOST_FRAMES];
	struct block block;
};

struct trace {
	_Atomic uint64_t file_size;
	uint64_t origin;
	int fd;
	uint32_t lane_count;
	struct lane lanes[];
};

/* A period of one lane whose work was thrown away. */
struct discard {
	uint32_t lane;
	uint64_t start;
	uint64_t end;
};

static VECTOR(struct discard) discards; /* in the coordinator */

struct lane *trace_lane;
static struct trace *trace;

static uint64_t read_clock(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

static size_t size_for(uint32_t lanes)
{
	return sizeof(struct trace) + lanes * sizeof(struct lane);
}

void trace_open(uint32_t lanes, const char *temporary_directory)
{
	trace = memory_map_shared(size_for(lanes));
	trace->origin = read_clock(CLOCK_MONOTONIC);
	trace->fd = file_open_temporary(temporary_directory);
	trace->lane_count = lanes;
	trace_enter(0);
}

void trace_close(void)
{
	if (!trace)
		return;
	if (trace->fd >= 0)
		close(trace->fd);
	vector_free(&discards);
	memory_unmap(trace, size_for(trace->lane_count));
	trace = NULL;
	trace_lane = NULL;
}

static struct duration read_clocks(struct lane *lane)
{
	const uint64_t wall = read_clock(CLOCK_MONOTONIC) - trace->origin;
	uint64_t cpu = lane->now.cpu + (wall - lane->now.wall);

	if (wall - lane->cpu_read_at > CPU_CLOCK_INTERVAL) {
		lane->cpu_read_at = wall;
		cpu = smaller_of(cpu,
				 larger_of(lane->now.cpu,
					   lane->cpu_offset + read_clock(CLOCK_THREAD_CPUTIME_ID)));
	}
	return lane->now = (struct duration){ wall, cpu };
}

void trace_enter(uint32_t lane)
{
	if (!trace)
		return;
	assert(lane < trace->lane_count);
	trace_lane = &trace->lanes[lane];
	trace_lane->now.wall = read_clock(CLOCK_MONOTONIC) - trace->origin;
	trace_lane->cpu_offset = trace_lane->now.cpu - read_clock(CLOCK_THREAD_CPUTIME_ID);
}

uint64_t trace_file_size(void)
{
	return trace ? atomic_load(&trace->file_size) : 0;
}

static void store(struct lane *lane, const struct event *event, const char *name)
{
	struct block *const block = &lane->block;

	if (block->used + sizeof(*event) + event->name_size > sizeof(block->bytes)) {
		const uint64_t offset = atomic_fetch_add(&trace->file_size, sizeof(*block));

		if (pwrite(trace->fd, block, sizeof(*block), (off_t)offset) != sizeof(*block))
			lane->totals.lost_events += block->used / sizeof(*event);
		block->used = 0;
	}
	memcpy(block->bytes + block->used, event, sizeof(*event));
	memcpy(block->bytes + block->used + sizeof(*event), name, event->name_size);
	atomic_signal_fence(memory_order_release); /* a kill must not leave half of it counted */
	block->used += sizeof(*event) + event->name_size;
}

void trace_push(enum step step, struct span name)
{
	struct lane *const lane = trace_lane;
	struct frame *const frame = &lane->frames[lane->depth];

	assert(lane->depth < MOST_FRAMES);
	name = span_first(name, LONGEST_NAME);
	memcpy(frame->name, name.data, name.size);
	frame->inner = (struct duration){ 0 };
	frame->event = (struct event){ .start = read_clocks(lane),
				       .step = (uint16_t)step,
				       .lane = (uint16_t)(lane - trace->lanes),
				       .name_size = (uint16_t)name.size,
				       .depth = (uint8_t)lane->depth };
	atomic_signal_fence(memory_order_release);
	lane->depth++;
}

static void end_frame(struct lane *lane, struct duration now)
{
	struct frame *const frame = &lane->frames[--lane->depth];
	struct event *const event = &frame->event;
	struct duration *const total = &lane->totals.steps[event->step];

	event->length =
		(struct duration){ now.wall - event->start.wall, now.cpu - event->start.cpu };
	total->wall += event->length.wall - frame->inner.wall;
	total->cpu += event->length.cpu - frame->inner.cpu;
	lane->totals.counts[event->step]++;
	lane->frames[0].event.steps[event->step] += (float)(event->length.wall - frame->inner.wall);
	if (lane->depth > 0) {
		frame[-1].inner.wall += event->length.wall;
		frame[-1].inner.cpu += event->length.cpu;
	}
	if (lane->depth == 0 || event->length.wall >= SHORT_SPAN ||
	    lane->inner_spans++ < FIRST_INNER_SPANS)
		store(lane, event, frame->name);
}

void trace_pop(bool keep)
{
	assert(trace_lane->depth > 0);
	if (keep)
		end_frame(trace_lane, read_clocks(trace_lane));
	else
		trace_lane->depth--;
}

void trace_note(enum figure figure, uint64_t amount)
{
	uint64_t *const sum = &trace_lane->frames[0].event.figures[figure];

	*sum = figure == FIGURE_MEMORY || figure == FIGURE_COMPILER ? larger_of(*sum, amount)
								    : *sum + amount;
}

void trace_note_write(uint64_t size)
{
	const int bits = size > 1 ? 64 - __builtin_clzll(size - 1) : 0;

	if (trace_lane && size > 0)
		trace_lane->totals.writes[bits < WRITE_SIZES ? bits : WRITE_SIZES - 1]++;
}

void trace_sample(uint64_t memory, uint64_t units_left)
{
	if (trace_lane)
		store(trace_lane,
		      &(struct event){ .start = read_clocks(trace_lane),
				       .figures = { [FIGURE_MEMORY] = memory,
						    [FIGURE_UNITS_LEFT] = units_left },
				       .step = STEP_SAMPLE },
		      "");
}

void trace_abandon(uint32_t lane)
{
	struct lane *const own = trace ? &trace->lanes[lane] : NULL;

	while (own && own->depth > 0) {
		own->frames[own->depth - 1].event.unfinished = true;
		end_frame(own, (struct duration){ read_clock(CLOCK_MONOTONIC) - trace->origin,
						  own->now.cpu });
	}
}

void trace_note_commit(void)
{
	if (trace_lane)
		trace_lane->committed_at = read_clocks(trace_lane).wall;
}

void trace_note_death(uint32_t lane, const char *cause)
{
	if (trace_lane)
		store(trace_lane,
		      &(struct event){ .start = read_clocks(trace_lane),
				       .step = STEP_DEATH,
				       .lane = (uint16_t)lane,
				       .name_size = (uint16_t)strlen(cause) },
		      cause);
}

void trace_discard_uncommitted(uint32_t lane)
{
	if (!trace_lane)
		return;

	const uint64_t now = read_clocks(trace_lane).wall;

	*vector_push(&discards) = (struct discard){ lane, trace->lanes[lane].committed_at, now };
	trace->lanes[lane].committed_at = now;
}

uint64_t trace_stop(void)
{
	for (uint32_t lane = 1; lane < trace->lane_count; lane++)
		trace_abandon(lane);
	if (trace_lane != trace->lanes)
		trace_enter(0);
	while (trace_lane->depth > 0)
		trace_pop(true);

	const uint64_t now = read_clocks(trace_lane).wall;

	trace_lane = NULL;
	return now;
}

uint32_t trace_lanes(void)
{
	return trace->lane_count;
}

const struct lane_totals *trace_totals(uint32_t lane)
{
	return &trace->lanes[lane].totals;
}

static bool was_discarded(const struct event *event)
{
	/* Waiting and stealing belong to no task. */
	if (event->depth > 0 || event->step < STEP_SCAN || event->step == STEP_WAIT ||
	    event->step == STEP_STEAL)
		return false;
	for (size_t i = 0; i < discards.count; i++)
		if (discards.items[i].lane == event->lane &&
		    event->start.wall > discards.items[i].start &&
		    event->start.wall < discards.items[i].end)
			return true;
	return false;
}

static void replay_block(const struct block *block,
			 void (*visit)(void *visitor, const struct event *event, struct span name),
			 void *visitor)
{
	struct cursor cursor = cursor_over(
		(struct span){ block->bytes, smaller_of(block->used, sizeof(block->bytes)) });

	while (cursor.left > 0) {
		struct event event;

		cursor_copy_object(&cursor, event);

		const struct span name = cursor_take(&cursor, event.name_size);

		if (cursor.failed || event.start.wall == 0 || event.step >= STEPS)
			return; /* the write was cut short */
		event.discarded = was_discarded(&event);
		visit(visitor, &event, name);
	}
}

void trace_replay(void (*visit)(void *visitor, const struct event *event, struct span name),
		  void *visitor)
{
	struct block *const block = memory_new(1, sizeof(*block));

	for (uint64_t offset = 0; offset < trace_file_size(); offset += sizeof(*block))
		if (file_read_at(trace->fd, block, sizeof(*block), offset))
			replay_block(block, visit, visitor);
		else
			trace->lanes[0].totals.lost_events += sizeof(*block) / sizeof(struct event);
	for (uint32_t lane = 0; lane < trace->lane_count; lane++)
		replay_block(&trace->lanes[lane].block, visit, visitor);
	memory_free(block);
}
