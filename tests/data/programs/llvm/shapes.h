#pragma once

#define BOTH(a, b) ((a) > 0 && (b) > 0)
#define CHECK(condition)        \
	do {                    \
		if (!(condition)) \
			return -1; \
	} while (0)

struct Box {
	int width;
	int height;

	// Only `first` makes one, so `second` has a placeholder that starts later.
	Box(int w, int h)
		: width(w > 0 ? w : 1),
		  height(h)
	{
		if (height < 0)
			height = 0;
	}

	int never_used() const
	{
		// Clang marks no comments in a placeholder.
		return width * height;
	}
};

template <typename T> T larger(T a, T b)
{
	if (a > b || (a == b && a > 0))
		return a;

	return b;
}

static inline int sign(int value)
{
	return value < 0 ? -1 : value > 0;
}

int classify(int a, int b, int c);
