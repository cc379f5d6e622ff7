/* Irreducible loops on one line, whose count depends on the order in which cycles are found,
 * and a computed goto. */
static unsigned state = 12345;

static unsigned roll(unsigned sides)
{
	state = state * 1103515245 + 12345;
	return (state >> 16) % sides;
}

static int tangle(int fuel)
{
	if (roll(2)) goto c;
a: if (--fuel < 0) goto out; if (roll(3)) goto d; b: if (roll(2)) goto a; c: if (--fuel < 0) goto out; if (roll(4) == 0) goto b; if (roll(2)) goto e; d: if (roll(3) == 0) goto c; if (roll(2)) goto b; e: if (roll(5)) goto a; goto d;
out:
	return fuel;
}

static int two_lines(int fuel)
{
a: if (--fuel < 0) return 1; if (roll(2)) goto c; b: if (roll(3)) goto a; if (roll(2)) goto d;
c: if (--fuel < 0) return 2; if (roll(2)) goto b; d: if (roll(2)) goto c; goto a;
}

static int interpret(const char *code)
{
	static const void *const operations[] = { &&add, &&twice, &&stop };
	int value = 0;

	goto *operations[*code++ - '0'];
add:
	value++; goto *operations[*code++ - '0'];
twice:
	value *= 2; goto *operations[*code++ - '0'];
stop:
	return value;
}

int main(void)
{
	int sum = 0;

	for (int i = 0; i < 20; i++)
		sum += tangle(i * 3) + two_lines(i) + interpret(i % 2 ? "00102" : "12");
	return sum == 123456;
}
