// Lambdas share lines with the functions that they are written in.
static volatile int sink;

template <typename F> int twice(F f) { return f(1) + f(2); }

static int on_one_line(int n) { auto add = [n](int x) { return x > 1 ? x + n : n; }; auto unused = [] { return sink; }; (void)unused; return twice(add); }

static int spread_out(int n)
{
	auto outer = [&](int x) {
		auto inner = [=](int y) {
			if (y > x)
				return y;
			return x;
		};
		return twice(inner) + n;
	};
	auto generic = [](auto value) { return value ? 1 : 0; };
	int (*never)(int) = [](int x) { return x * 2; };

	if (n < -5)
		return never(n);
	return twice(outer) + generic(n) + generic(2.5) + [&] { for (int i = 0; i < n; i++) sink++; return n; }();
}

int main(int argc, char **)
{
	for (int i = 0; i < argc + 3; i++)
		sink += on_one_line(i) + spread_out(i);
	return 0;
}
