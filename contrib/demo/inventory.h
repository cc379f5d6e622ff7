// A small program for covfold to measure.
#pragma once

#include <map>
#include <string>

class Inventory
{
      public:
	void add(const std::string &item, int count);
	bool take(const std::string &item, int count);
	void discontinue(const std::string &item);

	template <typename Visitor> void each(Visitor visit) const
	{
		for (const auto &entry : stock)
			visit(entry.first, entry.second);
	}

      private:
	std::map<std::string, int> stock;
};
