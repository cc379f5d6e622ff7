#include "shapes.h"

int main(int argc, char **)
{
	auto unused = [](int value) {
		return value + 1;
	};
	int sum = Box(argc, 2).width;

	for (int i = 0; i < 3 * argc; i++)
		sum += classify(i, i % 2, argc - 1) + larger(i, 1);
	while (true)
		if (sum++ > 3 && sizeof(unused) == 1)
			break;
	return sign(sum) - 1;
}
