/* Loops that lie wholly on one line, which gcov must search the flow graph for. */
static volatile int sink;

#define REPEAT(n, body) for (int i_ = 0; i_ < (n); i_++) { body; }

static int nested(int n)
{
	int sum = 0;

	for (int i = 0; i < n; i++) for (int k = 0; k < i; k++) if (k % 2) sum += k; else sink++;
	return sum;
}

static int leaves_early(int n)
{
	int i = 0;

	while (1) { if (++i > n) break; if (i % 3 == 0) continue; sink += i; } do sink++; while (--i > 0);
	return i;
}

static int dispatch(int n)
{
	int x = 0;

	for (int i = 0; i < n; i++) switch (i % 5) { case 0: x++; /* fall through */ case 1: x += 2; break; case 3: continue; default: x--; }
	return x;
}

static int in_macro(int n)
{
	REPEAT(n, if (i_ & 1) sink++)
	return n > 2 && sink > 1 ? 1 : n < 0 || sink < 0;
}

int never_called(int n)
{
	while (n > 0 && sink) n--;
	return n;
}

static int first(int n) { while (n-- > 0) sink++; return 1; } static int second(int n) { return n ? first(n) : 0; }

int main(int argc, char **argv)
{
	(void)argv;
	for (int n = argc; n < argc + 9; n += 2)
		sink += nested(n) + leaves_early(n) + dispatch(n) + in_macro(n) + second(n % 3);
	return 0;
}
