#include "inventory.h"

#include <cstdlib>

void Inventory::add(const std::string &item, int count)
{
	if (count <= 0)       // LCOV_EXCL_BR_LINE
		std::abort(); // LCOV_EXCL_LINE
	stock[item] += count;
}

bool Inventory::take(const std::string &item, int count)
{
	const auto found = stock.find(item);

	if (found == stock.end() || found->second < count)
		return false;
	found->second -= count;
	return true;
}

// Nothing calls this, and the tracefile shows it.
void Inventory::discontinue(const std::string &item)
{
	stock.erase(item);
}
