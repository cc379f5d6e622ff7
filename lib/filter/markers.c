#include "filter/markers.h"

#include <inttypes.h>

#include "base/path.h"

#define PREFIX SPAN("LCOV_EXCL_")

enum family { FAMILY_ALL, FAMILY_BRANCHES, FAMILY_EXCEPTIONS, FAMILIES };
enum verb { VERB_LINE, VERB_START, VERB_STOP, VERBS };

static const char *const family_names[FAMILIES] = { "", "BR_", "EXCEPTION_BR_" };
static const char *const verb_names[VERBS] = { "LINE", "START", "STOP" };

struct range {
	uint32_t first;
	uint32_t last;
};

struct regions {
	VECTOR(struct range) ranges; /* ascending, and apart */
	uint32_t open_since;         /* the line of a START that has no STOP yet, or 0 */
	bool on_this_line[VERBS];
};

struct scanner {
	struct regions families[FAMILIES];
	const char *file;
	problem_list *problems;
};

bool markers_apply_to(struct span path)
{
	static const char *const extensions[] = {
		"c",   "h",  "i",   "C",   "H",    "I",  "icc", "cpp", "cc",
		"cxx", "hh", "hpp", "hxx", "java", "pl", "pm",  "py",
	};
	const struct span extension = path_extension(path);

	for (size_t i = 0; i < COUNT_OF(extensions); i++)
		if (span_equal(extension, span_of(extensions[i])))
			return true;
	return false;
}

static bool is_word_character(char c)
{
	return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
	       c == '_';
}

/* `word` is what follows PREFIX. */
static void note_marker(struct scanner *scanner, struct span word)
{
	for (enum family family = 0; family < FAMILIES; family++) {
		const struct span name = span_of(family_names[family]);

		for (enum verb verb = 0; verb < VERBS && span_starts_with(word, name); verb++)
			if (span_equal(span_after(word, name.size), span_of(verb_names[verb])))
				scanner->families[family].on_this_line[verb] = true;
	}
}

/* As in lcov, a START outweighs a STOP on the same line. */
static void end_line(struct scanner *scanner, enum family family, uint32_t line)
{
	struct regions *const regions = &scanner->families[family];
	const bool *const seen = regions->on_this_line;
	const char *const name = family_names[family];

	if (seen[VERB_START] && regions->open_since) {
		problems_add(scanner->problems, PROBLEM_MARKER, scanner->file, line,
			     "LCOV_EXCL_%sSTART inside the region that starts on line %" PRIu32,
			     name, regions->open_since);
	} else if (seen[VERB_START]) {
		regions->open_since = line;
	} else if (seen[VERB_STOP] && regions->open_since) {
		*vector_push(&regions->ranges) = (struct range){ regions->open_since, line - 1 };
		regions->open_since = 0;
	} else if (seen[VERB_STOP]) {
		problems_add(scanner->problems, PROBLEM_MARKER, scanner->file, line,
			     "LCOV_EXCL_%sSTOP without a START", name);
	}
	if (seen[VERB_LINE] && !regions->open_since)
		*vector_push(&regions->ranges) = (struct range){ line, line };
	memset(regions->on_this_line, 0, sizeof(regions->on_this_line));
}

static void end_text(struct scanner *scanner, enum family family)
{
	struct regions *const regions = &scanner->families[family];

	if (!regions->open_since)
		return;
	problems_add(scanner->problems, PROBLEM_MARKER, scanner->file, regions->open_since,
		     "LCOV_EXCL_%sSTART without a STOP excludes the rest of the file",
		     family_names[family]);
	*vector_push(&regions->ranges) = (struct range){ regions->open_since, UINT32_MAX };
}

static void scan_line(struct scanner *scanner, struct span rest, uint32_t number)
{
	const char *const start = rest.data;

	for (const char *at; (at = span_find(rest, PREFIX));) {
		size_t size = 0;

		rest = span_after(rest, (size_t)(at - rest.data) + PREFIX.size);
		while (size < rest.size && is_word_character(rest.data[size]))
			size++;
		if (at == start || !is_word_character(at[-1]))
			note_marker(scanner, span_first(rest, size));
	}
	for (enum family family = 0; family < FAMILIES; family++)
		end_line(scanner, family, number);
}

/* Lines are counted only up to the last marker, and most files have none. */
static void scan(struct scanner *scanner, struct span rest)
{
	uint32_t number = 0;

	for (const char *marker; (marker = span_find(rest, PREFIX));) {
		struct span line;

		do {
			line = span_cut(&rest, '\n');
			number++;
		} while (rest.data <= marker);
		scan_line(scanner, line, number);
	}
	for (enum family family = 0; family < FAMILIES; family++)
		end_text(scanner, family);
}

static bool covers(const struct regions *regions, uint32_t line)
{
	size_t low = 0;
	size_t high = regions->ranges.count;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (regions->ranges.items[middle].last < line)
			low = middle + 1;
		else
			high = middle;
	}
	return low < regions->ranges.count && regions->ranges.items[low].first <= line;
}

static void remove_lines_and_functions(struct source *source, const struct regions *regions)
{
	size_t kept = 0;

	for (size_t i = 0; i < source->line_count; i++)
		if (!covers(regions, source->lines[i].number))
			source->lines[kept++] = source->lines[i];
	source->line_count = kept;

	kept = 0;
	for (size_t i = 0; i < source->function_count; i++)
		if (!covers(regions, source->functions[i].start_line))
			source->functions[kept++] = source->functions[i];
	source->function_count = kept;
}

/* Gives false if no branch of the block is left. */
static bool exclude_exceptions(const struct branch_block *block)
{
	struct branch *const branches = block->branches;
	bool any_left = false;

	for (uint32_t i = 0; i < block->count; i++) {
		const bool before_exception = i + 1 < block->count &&
					      branches[i].kind == BRANCH_FALLTHROUGH &&
					      branches[i + 1].kind == BRANCH_EXCEPTION;

		branches[i].excluded |= branches[i].kind == BRANCH_EXCEPTION || before_exception;
		any_left |= !branches[i].excluded;
	}
	return any_left;
}

static void remove_blocks(struct block_list *blocks, const struct regions families[FAMILIES])
{
	size_t kept = 0;

	for (size_t i = 0; i < blocks->count; i++) {
		const struct branch_block *const block = &blocks->items[i];

		if (covers(&families[FAMILY_ALL], block->line) ||
		    covers(&families[FAMILY_BRANCHES], block->line) ||
		    (covers(&families[FAMILY_EXCEPTIONS], block->line) &&
		     !exclude_exceptions(block)))
			continue;
		blocks->items[kept++] = *block;
	}
	blocks->count = kept;
}

void markers_apply(struct source *source, struct span text, const char *file,
		   problem_list *problems)
{
	struct scanner scanner = { .file = file, .problems = problems };
	size_t ranges = 0;

	scan(&scanner, text);
	for (enum family family = 0; family < FAMILIES; family++)
		ranges += scanner.families[family].ranges.count;
	if (ranges > 0) {
		remove_lines_and_functions(source, &scanner.families[FAMILY_ALL]);
		for (enum block_type type = 0; type < BLOCK_TYPES; type++)
			remove_blocks(&source->blocks[type], scanner.families);
	}
	for (enum family family = 0; family < FAMILIES; family++)
		vector_free(&scanner.families[family].ranges);
}
