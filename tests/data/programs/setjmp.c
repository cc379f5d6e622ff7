/* Calls that return twice or not at all. */
#include <setjmp.h>
#include <stdlib.h>

static jmp_buf landing;
static volatile int depth;

static void descend(int limit)
{
	if (++depth > limit)
		longjmp(landing, depth);
	descend(limit);
	depth = -1;
}

static void finish(int status)
{
	if (status == 0)
		exit(0);
	abort();
}

int main(void)
{
	static volatile int round;

	if (setjmp(landing) > 4)
		round++;
	for (depth = 0; round < 3; round++)
		descend(3 + round++ % 4);
	finish(0);
	return 1;
}
