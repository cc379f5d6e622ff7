// A little of everything, with no system header, so that its notes name no path of any machine.
#include "fixture.h"

extern "C" int fork();
extern "C" int wait(int *);
extern "C" void exit(int);

volatile int sink;
static void *landing[5];

struct Guard {
	explicit Guard(int n) : n(n) {} KEPT ~Guard() { if (n > 2) sink++; }
	int n;
};

static KEPT int risky(int n)
{
	Guard guard(n);

	if (n % 3 == 0 && n > 0)
		throw n;
	return n;
}

static KEPT int tangle(int fuel)
{
a: if (--fuel < 0) return 1; if (fuel % 2) goto c; b: if (fuel-- % 3 > 0) goto a; c: if (--fuel < 0) return 2; if (fuel % 5 > 2) goto b; goto a;
}

static KEPT void jump()
{
	__builtin_longjmp(landing, 1);
}

static KEPT void returns_twice()
{
	if (__builtin_setjmp(landing) == 0)
		jump();
	if (fork() == 0)
		exit(0);
	wait(nullptr);
}

int never_called(int n)
{
	try {
		return risky(n);
	} catch (...) {
		if (n)
			sink++;
	}
	return 0;
}

int main(int argc, char **)
{
	returns_twice();
	for (int i = 0; i < 7; i++) { try { sink += risky(i); } catch (int) { sink--; } }
	sink += tangle(argc + 30) + larger(argc, 2) + int(larger(1.5, 0.5)) + [&]() KEPT { return argc ? 1 : 2; }();
#line 3 "fixture.h"
	if (argc > 1 || sink < 0) sink++;
#line 63 "fixture.cc"
	return last();
}
