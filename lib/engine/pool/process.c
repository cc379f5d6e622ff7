#include "engine/pool/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "engine/pool/worker.h"

/* What the two say to each other. */
enum word { WORD_NONE, WORD_ROUND, WORD_DISCARD };

static bool send_word(int socket, enum word word)
{
	const char byte = (char)word;
	ssize_t result;

	do
		result = send(socket, &byte, 1, MSG_NOSIGNAL);
	while (result < 0 && errno == EINTR);
	return result == 1;
}

static enum word receive_word(int socket)
{
	ssize_t result;
	char byte;

	do
		result = recv(socket, &byte, 1, 0);
	while (result < 0 && errno == EINTR);
	return result == 1 ? (enum word)byte : WORD_NONE;
}

/* A worker, as its own process sees it. */
struct self {
	struct slot *slot;
	size_t inherited; /* memory, which it shares with the coordinator */
};

static _Noreturn void part(struct slot *slot, enum exit_reason exit_reason)
{
	atomic_store(&slot->exit_reason, exit_reason);
	_exit(EXIT_FAILURE);
}

static void outgrow(void *context, size_t wanted)
{
	const struct self *const self = context;

	self->slot->wanted = subtract_saturating(wanted, self->inherited);
	part(self->slot, EXIT_OUT_OF_MEMORY);
}

static _Noreturn void serve(int socket, struct task_table *table, const struct spools *spools,
			    uint32_t number)
{
	struct self self = { &table->slots[number], memory_in_use() };
	struct worker worker = worker_for_slot(table, spools, number);
	enum word word;

	memory_set_handler(outgrow, &self);
	trace_enter(number + 1);
	while ((word = receive_word(socket)) == WORD_ROUND) {
		if (!task_table_attach(table, &self.slot->failure))
			part(self.slot, EXIT_FAILED_TASK);
		memory_allow(table->limits->share);
		if (!worker_drain(&worker, &self.slot->failure))
			part(self.slot, EXIT_FAILED_TASK);
		worker_release(&worker);
		send_word(socket, WORD_ROUND);
	}
	if (word == WORD_DISCARD) /* it only saves time */
		(void)!ftruncate(spools->files.items[number], 0);
	_exit(EXIT_SUCCESS);
}

/* The terminal signals the whole process group, but it is for the coordinator to wind up. */
static void depend_on(pid_t coordinator)
{
	signal(SIGINT, SIG_IGN);
	signal(SIGHUP, SIG_IGN);
	signal(SIGTERM, SIG_DFL);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	if (getppid() != coordinator)
		_exit(EXIT_FAILURE);
}

bool process_start(struct process *all, uint32_t slot, struct task_table *table,
		   const struct spools *spools)
{
	const pid_t coordinator = getpid();
	int sockets[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
		return false;

	const pid_t pid = fork();

	if (pid == 0) {
		depend_on(coordinator);
		close(sockets[0]);
		for (uint32_t i = 0; i < table->slot_count; i++)
			if (all[i].pid)
				close(all[i].socket);
		serve(sockets[1], table, spools, slot);
	}

	const int cause = errno;

	close(sockets[1]);
	if (pid < 0) {
		close(sockets[0]);
		errno = cause;
		return false;
	}
	all[slot] = (struct process){ .pid = pid, .socket = sockets[0] };
	return true;
}

void process_begin_round(struct process *process)
{
	send_word(process->socket, WORD_ROUND); /* if the worker is dead, its socket will say so */
	process->busy = true;
}

bool process_end_round(struct process *process)
{
	process->busy = false;
	return receive_word(process->socket) != WORD_NONE;
}

void process_dismiss(struct process *process, bool discards)
{
	if (process->busy)
		kill(process->pid, SIGKILL);
	else if (discards)
		send_word(process->socket, WORD_DISCARD);
	shutdown(process->socket, SHUT_WR);
}

int process_reap(struct process *process)
{
	int status = 0;

	while (waitpid(process->pid, &status, 0) < 0 && errno == EINTR)
		continue;
	close(process->socket);
	*process = (struct process){ 0 };
	return status;
}

uint64_t process_memory(pid_t pid)
{
	char text[128];

	snprintf(text, sizeof(text), "/proc/%ld/statm", (long)pid);

	const int fd = open(text, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return 0;

	const ssize_t size = read(fd, text, sizeof(text) - 1);

	close(fd);
	text[size > 0 ? size : 0] = '\0';

	const char *const resident = strchr(text, ' ');

	return resident ? strtoull(resident, NULL, 10) * (uint64_t)sysconf(_SC_PAGESIZE) : 0;
}
