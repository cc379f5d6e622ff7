/* Functions whose lines lie in other files, go backwards, or repeat. */
static volatile int sink;

static inline __attribute__((always_inline)) int forced(int x)
{
	if (x % 2)
		return x * 3 + 1;
	return x / 2;
}

static int included(int x)
{
	sink++;
#include "line.inc"
	sink += forced(x); sink += forced(x + 1);
#include "./line.inc"
	return x;
}

static int generated(int x)
{
	sink += x;
#line 2 "line.inc"
	if (x > 2) sink++;
#line 26 "line.c"
	sink--;
#line 26 "line.inc"
	sink += 2;
#line 13 "line.c"
	while (x-- > 0)
		sink++;
#line 33 "line.c"
	return x;
}

int main(void)
{
	for (int i = 0; i < 6; i++)
		sink += included(i) + generated(i);
	return 0;
}
