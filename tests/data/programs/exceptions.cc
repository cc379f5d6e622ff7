// Throw arcs, clean-ups, and lines that only an exception reaches.
static volatile int sink;

struct Guard {
	explicit Guard(int n) : n(n) { if (n == 7) throw 7.0; }
	~Guard() { sink += n; }
	int n;
};

static int risky(int n)
{
	Guard guard(n);

	if (n % 3 == 0)
		throw n;
	return n;
}

static int handled(int n)
{
	try {
		Guard first(1), second(n);
		return risky(n) + risky(n + 1);
	} catch (int code) {
		if (code > 4)
			throw;
		return -code;
	} catch (const char *) {
		if (n > 100)
			sink++;
	}
	return 0;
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

int main()
{
	for (int i = 0; i < 9; i++) { try { sink += handled(i); } catch (int) { sink--; } catch (...) { sink = 0; } }
	return 0;
}
