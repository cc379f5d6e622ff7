#include "engine/process.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "engine/worker.h"

static bool send_byte(int socket)
{
	ssize_t result;

	do
		result = send(socket, "", 1, MSG_NOSIGNAL);
	while (result < 0 && errno == EINTR);
	return result == 1;
}

static bool receive_byte(int socket)
{
	ssize_t result;
	char byte;

	do
		result = recv(socket, &byte, 1, 0);
	while (result < 0 && errno == EINTR);
	return result == 1;
}

static _Noreturn void give_up(struct seat *seat)
{
	atomic_store(&seat->failed, true);
	_exit(EXIT_FAILURE);
}

static void out_of_memory(void *context)
{
	struct seat *const seat = context;

	error_set(&seat->failure, PROBLEM_SYSTEM, "out of memory");
	give_up(seat);
}

static _Noreturn void serve(int socket, struct board *board, const struct spools *spools,
			    uint32_t number)
{
	struct seat *const seat = &board->seats[number];
	struct worker worker = worker_for_seat(board, spools, number);

	memory_set_handler(out_of_memory, seat);
	while (receive_byte(socket)) {
		if (!board_view(board, &seat->failure) ||
		    !worker_drain(&worker, NULL, NULL, &seat->failure))
			give_up(seat);
		send_byte(socket);
	}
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

bool process_start(struct process *all, uint32_t seat, struct board *board,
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
		for (uint32_t i = 0; i < board->seat_count; i++)
			if (all[i].pid)
				close(all[i].socket);
		serve(sockets[1], board, spools, seat);
	}

	const int cause = errno;

	close(sockets[1]);
	if (pid < 0) {
		close(sockets[0]);
		errno = cause;
		return false;
	}
	all[seat] = (struct process){ .pid = pid, .socket = sockets[0] };
	return true;
}

void process_begin_round(struct process *process)
{
	send_byte(process->socket); /* if the worker is dead, its socket will say so */
	process->busy = true;
}

bool process_end_round(struct process *process)
{
	process->busy = false;
	return receive_byte(process->socket);
}

void process_dismiss(struct process *process)
{
	if (process->busy)
		kill(process->pid, SIGKILL);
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

uint32_t processors_available(void)
{
	cpu_set_t allowed;

	if (sched_getaffinity(0, sizeof(allowed), &allowed) == 0)
		return (uint32_t)CPU_COUNT(&allowed);

	const long online = sysconf(_SC_NPROCESSORS_ONLN);

	return online > 0 ? (uint32_t)online : 1;
}
