/* Two processes that add to one counts file, one of which was never called. */
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile int sink;

static void child_work(int n)
{
	for (int i = 0; i < n; i++) sink += i;
	exit(0);
}

static int spawn(int n)
{
	int status = 0;
	const pid_t child = fork();

	if (child == 0)
		child_work(n);
	else if (child > 0)
		waitpid(child, &status, 0);
	return status;
}

int main(void)
{
	int failed = 0;

	for (int i = 0; i < 3; i++)
		failed |= spawn(i + 1);

	const pid_t child = vfork();

	if (child == 0)
		_exit(0);
	waitpid(child, NULL, 0);
	return failed;
}
