// Part of fixture.cc.

// fixture.cc books a statement against this line.

// GCC 8 loses the counters of a function that it inlines or clones.
#define KEPT __attribute__((noinline, noclone))

template <typename T> KEPT T larger(T a, T b)
{
	if (a > b)
		return a;
	return b;
}

// gcov 8 leaves out the branches of a template that is the last thing in its file.
KEPT inline int last() { return 0; }
