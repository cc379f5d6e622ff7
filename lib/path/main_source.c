#include "path/main_source.h"

#include "base/path.h"
#include "cxx/text.h"

bool is_compiled_source(struct span name)
{
	return token_among(path_extension(name), "c cc cpp cxx c++ C cp CPP m mm cu cppm ixx");
}

bool is_generator_input(struct span name)
{
	const struct span extension = path_extension(name);

	/* The test of the first letter only saves time. */
	return extension.size > 0 && strchr("gilmprtxy", extension.data[0]) &&
	       token_among(extension, "y yy ypp yxx y++ l ll lpp lxx lex lem re rl gperf gob in m4 "
				      "peg pyx pxd pxi proto td xs");
}

static bool is_separator(char c)
{
	return c == '-' || c == '_' || c == '.';
}

bool is_named_after(struct span object, struct span name)
{
	struct span stem = path_name(name);

	if (!is_compiled_source(name) || stem.size <= path_extension(name).size + 1)
		return false;
	stem.size -= path_extension(name).size + 1;
	object = path_name(object);
	for (size_t at = 0; at + stem.size < object.size; at++)
		if ((at == 0 || is_separator(object.data[at - 1])) &&
		    object.data[at + stem.size] == '.' &&
		    span_starts_with(span_after(object, at), stem))
			return true;
	return false;
}

size_t main_source_of(struct span object, const struct span *names, size_t count)
{
	size_t first = count;

	for (size_t i = 0; i < count; i++) {
		if (is_named_after(object, names[i]))
			return i;
		if (first == count && is_compiled_source(names[i]))
			first = i;
	}
	return first;
}
