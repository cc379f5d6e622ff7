#include "shapes.h"

int main()
{
	if (larger(0.5, 0.5) > 1 && larger(2, 1))
		return 1;
	return classify(-1, -1, 0) + classify(0, 5, 0) + sign(-4);
}
