#include "gate/codeowners.h"

#include <fnmatch.h>

#include "base/buffer.h"
#include "base/file.h"
#include "base/lines.h"
#include "base/path.h"
#include "base/table.h"
#include "base/text_file.h"

enum { LARGEST_FILE = 16 * MIB };

typedef VECTOR(uint32_t) owner_list;

struct numbered {
	struct span name; /* in lower case */
	uint32_t number;  /* from 1 */
};

struct parser {
	struct codeowners *file;
	struct arena *arena;
	bool is_gitlab;
	struct table owners;
	struct table sections;
	uint32_t section;
	struct span default_owners; /* of the section */
	string_list literals;       /* for the index */
};

/* Both services ignore the case of owners and sections. */
static uint32_t number_of(struct table *table, struct span name, struct arena *arena)
{
	struct numbered *const entry =
		table_intern(table, arena, arena_lower_case(arena, name), struct numbered);

	if (entry->number == 0)
		entry->number = table->count;
	return entry->number;
}

/* A backslash keeps the next character in the word. */
static struct span take_word(struct span *rest)
{
	size_t size = 0;

	*rest = span_trim(*rest);
	while (size < rest->size && !is_blank(rest->data[size]))
		size += rest->data[size] == '\\' && size + 1 < rest->size ? 2 : 1;

	const struct span word = span_first(*rest, size);

	*rest = span_after(*rest, size);
	return word;
}

/* `[Name]`, `^[Name]` or `[Name][2]`. It leaves the default owners in *line. */
static bool take_heading(struct span *line, struct span *name)
{
	struct span rest = *line;

	span_skip(&rest, SPAN("^"));
	if (!span_skip(&rest, SPAN("[")) || !span_find(rest, SPAN("]")))
		return false;
	*name = span_cut(&rest, ']');
	if (span_skip(&rest, SPAN("[")))
		span_cut(&rest, ']');
	if (rest.size > 0 && !is_blank(rest.data[0]))
		return false;
	*line = rest;
	return true;
}

/* GitLab has no comments at the end of a line. */
static void read_owners(struct parser *parser, struct span rest, owner_list *owners)
{
	for (struct span word;
	     (word = take_word(&rest)).size > 0 && (parser->is_gitlab || word.data[0] != '#');) {
		if (word.size < 2 || !span_find(word, SPAN("@")))
			continue;

		const uint32_t number = number_of(&parser->owners, word, parser->arena);

		if (number > parser->file->owners.count)
			*vector_push(&parser->file->owners) = arena_copy(parser->arena, word).data;
		*vector_push(owners) = number - 1;
	}
}

static const char *make_pattern(struct parser *parser, struct span word)
{
	const bool is_rooted = span_skip(&word, SPAN("/"));
	const bool is_directory = span_ends_with(word, SPAN("/"));
	const struct span body = span_first(word, word.size - is_directory);
	const bool is_anchored = is_rooted || (!parser->is_gitlab && span_find(body, SPAN("/")));
	const bool takes_contents = !parser->is_gitlab && !span_equal(path_name(body), SPAN("*"));
	struct buffer pattern = { 0 };
	struct buffer literal = { 0 };

	buffer_add(&pattern, is_anchored || body.size == 0 ? SPAN("") : SPAN("**/"));
	for (size_t i = 0; i < body.size; i++) {
		if (body.data[i] == '[' && !parser->is_gitlab &&
		    (i == 0 || body.data[i - 1] != '\\'))
			buffer_add_char(&pattern, '\\');
		buffer_add_char(&pattern, body.data[i]);
		if (body.data[i] != '\\')
			buffer_add_char(&literal, body.data[i]);
	}
	buffer_add(&pattern, body.size == 0   ? SPAN("**")
			     : is_directory   ? SPAN("/*/**")
			     : takes_contents ? SPAN("/**")
					      : SPAN(""));

	const char *const result = arena_copy(parser->arena, buffer_span(&pattern)).data;

	*vector_push(&parser->literals) = arena_copy(parser->arena, buffer_span(&literal)).data;
	buffer_free(&pattern);
	buffer_free(&literal);
	return result;
}

/* GitHub skips a line that begins with `!`. */
static void read_rule(struct parser *parser, struct span line)
{
	struct span word = take_word(&line);
	const bool excludes = span_skip(&word, SPAN("!"));
	owner_list owners = { 0 };

	if (word.size == 0 || (excludes && !parser->is_gitlab))
		return;
	if (!excludes)
		read_owners(parser, line, &owners);
	if (!excludes && owners.count == 0)
		read_owners(parser, parser->default_owners, &owners);

	uint32_t *const numbers = arena_array(parser->arena, uint32_t, owners.count);

	for (size_t i = 0; i < owners.count; i++)
		numbers[i] = owners.items[i];
	*vector_push(&parser->file->rules) =
		(struct owner_rule){ make_pattern(parser, word), parser->section, excludes, numbers,
				     owners.count };
	vector_free(&owners);
}

static bool has_sections(struct span text)
{
	struct lines lines = lines_of(text);
	struct span name;

	for (struct span line; lines_next(&lines, &line);) {
		line = span_trim(line);
		if (take_heading(&line, &name))
			return true;
	}
	return false;
}

static bool has_file(struct span top, const char *name, struct arena *arena)
{
	return file_exists(path_resolve(arena, top, span_of(name)).data);
}

bool codeowners_read(struct codeowners *file, struct span top, struct arena *arena,
		     struct error *error)
{
	static const char *const places[] = { ".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS",
					      ".gitlab/CODEOWNERS" };
	struct parser parser = { file, arena, .is_gitlab = false };
	size_t place = 0;
	struct error cause;
	struct span text;
	struct span name;

	while (place < COUNT_OF(places) && !has_file(top, places[place], arena))
		place++;
	if (place == COUNT_OF(places))
		return fail_as(error, ERROR_USAGE,
			       "there is no CODEOWNERS in %.*s, or in its .github, .gitlab or docs",
			       SPAN_ARGS(top));
	if (!text_file_read(path_resolve(arena, top, span_of(places[place])).data, LARGEST_FILE,
			    arena, &text, &cause))
		return fail_as(error, ERROR_USAGE, "cannot read %s: %.1000s", places[place],
			       cause.text);
	parser.is_gitlab =
		place > 0 &&
		(place == COUNT_OF(places) - 1 || has_sections(text) ||
		 (has_file(top, ".gitlab-ci.yml", arena) && !has_file(top, ".github", arena)));

	struct lines lines = lines_of(text);

	for (struct span line; lines_next(&lines, &line);) {
		line = span_trim(line);
		if (parser.is_gitlab && take_heading(&line, &name)) {
			parser.section = number_of(&parser.sections, name, arena);
			parser.default_owners = line;
		} else if (!span_starts_with(line, SPAN("#"))) {
			read_rule(&parser, line);
		}
	}
	file->index = pattern_index_new(&parser.literals, PATTERN_SHELL);
	vector_free(&parser.literals);
	return file->owners.count > 0 ||
	       fail_as(error, ERROR_USAGE, "%s names no owner", places[place]);
}

/* `scratch` gives the two their NULs. */
static bool name_matches(struct span pattern, struct span name, struct buffer *scratch)
{
	scratch->size = 0;
	buffer_printf(scratch, "%.*s%c%.*s", SPAN_ARGS(pattern), '\0', SPAN_ARGS(name));
	return fnmatch(buffer_string(scratch), buffer_string(scratch) + pattern.size + 1, 0) == 0;
}

/* Only the latest `**` is tried again, so this takes at most the product of the two lengths. */
static bool path_matches(struct span pattern, struct span path, struct buffer *scratch)
{
	struct span retry_pattern = { 0 };
	struct span retry_path = { 0 };

	while (pattern.size > 0 || path.size > 0) {
		const struct span part = span_cut(&pattern, '/');

		if (span_equal(part, SPAN("**"))) {
			retry_pattern = pattern;
			retry_path = path;
		} else if (path.size == 0 || !name_matches(part, span_cut(&path, '/'), scratch)) {
			if (retry_path.size == 0)
				return false;
			span_cut(&retry_path, '/');
			pattern = retry_pattern;
			path = retry_path;
		}
	}
	return true;
}

/* In each section, the last rule that matches holds, unless any excludes the path. */
void codeowners_find(const struct codeowners *file, struct span name, pattern_numbers *owners)
{
	VECTOR(const struct owner_rule *) deciding = { 0 };
	pattern_numbers candidates = { 0 };
	struct buffer scratch = { 0 };

	pattern_index_find(file->index, name, &candidates);
	for (size_t i = candidates.count; i-- > 0;) {
		const struct owner_rule *const rule = &file->rules.items[candidates.items[i]];
		size_t place = 0;

		while (place < deciding.count && deciding.items[place]->section != rule->section)
			place++;
		if ((place < deciding.count && !rule->excludes) ||
		    !path_matches(span_of(rule->pattern), name, &scratch))
			continue;
		if (place == deciding.count)
			vector_push(&deciding);
		deciding.items[place] = rule;
	}
	for (size_t i = 0; i < deciding.count; i++)
		for (size_t k = 0; k < deciding.items[i]->owner_count; k++)
			*vector_push(owners) = deciding.items[i]->owners[k];
	vector_free(&deciding);
	vector_free(&candidates);
	buffer_free(&scratch);
}

void codeowners_free(struct codeowners *file)
{
	vector_free(&file->owners);
	vector_free(&file->rules);
	pattern_index_free(file->index);
}
