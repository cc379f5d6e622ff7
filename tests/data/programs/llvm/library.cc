#include "shapes.h"

int classify(int a, int b, int c)
{
	CHECK(a >= 0 || b >= 0);
	if (BOTH(a, b) || c)
		return 1;
#if 0
	return 7;
#endif
	if ((a && b) || (c && sign(a)) ||
	    b == 5)
		return 2;
	switch (a) {
	case 0:
		return 3;
	case 9:
		break;
	}
	return (a && c) + (b || c);
}
