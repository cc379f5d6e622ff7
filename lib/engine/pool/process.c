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

/* The one-byte messages on the socket. MESSAGE_NONE stands for the end of the stream. */
enum message { MESSAGE_NONE, MESSAGE_ROUND, MESSAGE_EMPTY_SPOOL };

static void (*crash_observer)(int status);

void process_observe_crashes(void (*observer)(int status))
{
	crash_observer = observer;
}

static bool send_message(int socket, enum message message)
{
	const char byte = (char)message;
	ssize_t result;

	do
		result = send(socket, &byte, 1, MSG_NOSIGNAL);
	while (result < 0 && errno == EINTR);
	return result == 1;
}

static enum message receive_message(int socket)
{
	ssize_t result;
	char byte;

	do
		result = recv(socket, &byte, 1, 0);
	while (result < 0 && errno == EINTR);
	return result == 1 ? (enum message)byte : MESSAGE_NONE;
}

/* The context of a worker's memory handler. */
struct worker_process {
	struct slot *slot;
	size_t inherited; /* bytes in use at the fork, shared with the coordinator */
};

static _Noreturn void exit_with_reason(struct slot *slot, enum exit_reason exit_reason)
{
	atomic_store(&slot->exit_reason, exit_reason);
	_exit(EXIT_SUCCESS); /* any other status means a crash */
}

static void exit_out_of_memory(void *context, size_t wanted)
{
	const struct worker_process *const self = context;

	self->slot->wanted = subtract_saturating(wanted, self->inherited);
	exit_with_reason(self->slot, EXIT_OUT_OF_MEMORY);
}

static _Noreturn void worker_main(int socket, struct task_table *table, const struct spools *spools,
				  uint32_t number)
{
	struct worker_process self = { &table->slots[number], memory_in_use() };
	struct worker worker = worker_for_slot(table, spools, number);
	enum message message;

	memory_set_handler(exit_out_of_memory, &self);
	trace_enter(number + 1);
	while ((message = receive_message(socket)) == MESSAGE_ROUND) {
		if (!task_table_attach(table, &self.slot->failure))
			exit_with_reason(self.slot, EXIT_FAILED_TASK);
		memory_allow(table->limits->share);
		if (!worker_drain(&worker, &self.slot->failure))
			exit_with_reason(self.slot, EXIT_FAILED_TASK);
		worker_release(&worker);
		send_message(socket, MESSAGE_ROUND);
	}
	if (message == MESSAGE_EMPTY_SPOOL) /* a failure only costs time */
		(void)!ftruncate(spools->files.items[number], 0);
	_exit(EXIT_SUCCESS);
}

/* A terminal signals the whole process group, but the coordinator decides how the run ends. A
 * worker is killed when the coordinator dies. */
static void tie_to_coordinator(pid_t coordinator)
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
		tie_to_coordinator(coordinator);
		close(sockets[0]);
		for (uint32_t i = 0; i < table->slot_count; i++)
			if (all[i].pid)
				close(all[i].socket);
		worker_main(sockets[1], table, spools, slot);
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
	send_message(process->socket,
		     MESSAGE_ROUND); /* if the worker is dead, its socket will say so */
	process->busy = true;
}

bool process_end_round(struct process *process)
{
	process->busy = false;
	return receive_message(process->socket) != MESSAGE_NONE;
}

void process_dismiss(struct process *process, bool empties_spool)
{
	process->was_killed = process->busy;
	if (process->busy)
		kill(process->pid, SIGKILL);
	else if (empties_spool)
		send_message(process->socket, MESSAGE_EMPTY_SPOOL);
	shutdown(process->socket, SHUT_WR);
}

int process_reap(struct process *process)
{
	int status = 0;

	while (waitpid(process->pid, &status, 0) < 0 && errno == EINTR)
		continue;

	const bool is_planned = status == 0 || (process->was_killed && WIFSIGNALED(status) &&
						WTERMSIG(status) == SIGKILL);

	if (!is_planned && crash_observer)
		crash_observer(status);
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
