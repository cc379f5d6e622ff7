// The standard library, which at -O2 is inlined into blocks that list several files.
#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

static std::map<std::string, int> count_words(const std::string &text)
{
	std::istringstream stream(text);
	std::map<std::string, int> counts;

	for (std::string word; stream >> word;)
		counts[word]++;
	return counts;
}

int main()
{
	const auto counts = count_words("the quick fox and the slow dog and the cat");
	std::vector<std::pair<std::string, int>> sorted(counts.begin(), counts.end());
	const std::function<int(int)> square = [](int x) { return x * x; };
	const auto total = std::make_shared<int>(0);

	std::sort(sorted.begin(), sorted.end(), [](const auto &a, const auto &b) { return a.second > b.second; });
	for (const auto &entry : sorted)
		*total += square(entry.second);
	try {
		return sorted.at(100).second;
	} catch (const std::out_of_range &) {
		return *total == 18 ? 0 : 1;
	}
}
