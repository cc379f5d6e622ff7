// Fully tested, unless it is run with an argument: then the `else` of label() is left out.
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

template <typename T> T larger(const T &a, const T &b)
{
	if (a < b)
		return b;
	return a;
}

struct Shape {
	virtual ~Shape() { delete[] name; }
	char *name = new char[4];
};

static std::string label(const std::vector<std::string> &words)
{
	static const std::string prefix = std::string("list") + ": ";
	std::string text = prefix;

	if (!words.empty()) {
		for (const std::string &word : words)
			text += word + " ";
	} else {
		text += "none";
	}
	return text;
}

static bool is_long(const std::string &word) { return word.size() > 3; }

static bool both_long(const char *a, const char *b)
{
	return is_long(std::string(a)) &&
	       is_long(std::string(b));
}

static int parse(const std::string &text, bool quiet)
{
	try {
		return std::stoi(text + "");
	} catch (const std::invalid_argument &) {
		if (quiet)
			return 0;
		return -1;
	}
}

int main(int count, char **)
{
	std::vector<std::string> words{ "one", "two" };
	std::unique_ptr<Shape> shape(new Shape);

	words.push_back(larger<std::string>("a", "b"));
	larger(2, 1);
	label(words);
	words.resize(static_cast<size_t>(count - 1));
	label(words);
	both_long("long", "long");
	both_long("long", "no");
	both_long("no", "no");
	parse("1", true);
	parse("x", true);
	parse("x", false);
}
