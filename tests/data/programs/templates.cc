// Groups: instances, constructor and destructor variants, and more members than a stable sort
// would order as gcov does.
static volatile int sink;

template <typename T> T clamp(T value, T low, T high)
{
	if (value < low)
		return low;
	return value > high ? high : value;
}

template <int N> __attribute__((noinline)) int shaped(int x)
{
	if (N % 3 == 1) { for (int i = 0; i < 2; i++) sink++; }
	if (N % 4 == 2) { while (sink > 1000) sink--; }
	if (x > N % 5) sink += N;
	return x;
}

template <int N> struct Each {
	static int run(int x) { return shaped<N>(x) + Each<N - 1>::run(x + N % 2); }
};
template <> struct Each<0> {
	static int run(int) { return 0; }
};

struct Base {
	virtual ~Base() { sink++; }
	virtual int size() const = 0;
};
struct Other {
	virtual ~Other() {}
	virtual int weight() const { return 1; }
};
struct Box : virtual Base, Other {
	explicit Box(int n) : n(n) { if (n > 1) sink++; } ~Box() override { if (n < 0) sink--; }
	int size() const override { return n; }
	int weight() const override { return n > 2 ? 2 : 3; }
	int n;
};

static Box global(1);

int main(int argc, char **)
{
	Other *other = new Box(argc + 2);

	sink += other->weight();
	delete other;
	for (int i = 0; i < 4; i++)
		sink += clamp(i, 1, 2) + int(clamp(i * 1.5, 0.0, 9.0)) + clamp<long>(9, 0, i);
	sink += Each<40>::run(argc) + Each<7>::run(-9);
	return 0;
}
