/* Decisions with several terms, for MC/DC. */
static volatile int sink;

static int leap(int year)
{
	if ((year % 4 == 0 && year % 100 != 0) || year % 400 == 0)
		return 1;
	return 0;
}

static void two_on_a_line(int a, int b, int c)
{
	if (a && b) sink++; if (b || c) sink--; if (!a) sink += 2;
}

static int wide(unsigned bits)
{
	if (bits & 1 || bits & 2 || bits & 4 || bits & 8 || bits & 16 || bits & 32 || bits & 64 || bits & 128 || bits & 256 || bits & 512 || bits & 1024)
		return 1;
	return 0;
}

int never_called(int a, int b)
{
	while (a-- && b--)
		sink++;
	return a;
}

int main(void)
{
	sink = leap(2024) + leap(2023) + leap(1900);
	two_on_a_line(1, 1, 0);
	two_on_a_line(0, 0, 0);
	sink += wide(0) + wide(512) + wide(2);
	return 0;
}
