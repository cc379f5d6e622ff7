#include <cstdio>

#include "inventory.h"

int main()
{
	Inventory shop;

	shop.add("apples", 5);
	shop.add("pears", 2);
	shop.take("apples", 3);
	shop.take("plums", 1);
	shop.each([](const std::string &item, int count) {
		std::printf("%d %s\n", count, item.c_str());
	});
}
