#include "path/includes.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "cxx/lexer.h"
#include "path/language.h"

struct included {
	struct span name;
	const struct includer *first;
};

struct includer {
	const char *path;
	const struct includer *next;
};

struct search {
	struct includes *includes;
	struct span directory; /* from the root, with its slash */
	struct buffer bytes;
};

static bool enter_directory(void *context, const char *path)
{
	struct search *const search = context;
	struct span rest = SPAN("");

	path_below(span_of(path), search->includes->root, &rest);
	search->directory =
		span_of(arena_printf(&search->includes->arena, "%.*s/", SPAN_ARGS(rest)));
	return false;
}

static bool read_source(void *context, int directory, const char *name)
{
	struct search *const search = context;
	struct arena *const arena = &search->includes->arena;
	const int fd =
		usual_role_of(span_of(name)) >= ROLE_FRAGMENT
			? openat(directory, name, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY)
			: -1;

	if (fd < 0)
		return false;
	search->bytes.size = 0;
	file_read_some(fd, &search->bytes, FILE_SIZE_LIMIT);
	close(fd);

	const char *const path = arena_printf(arena, "%.*s%s", SPAN_ARGS(search->directory), name);
	struct span rest = buffer_span(&search->bytes);

	for (const char *word; (word = span_find_rare(rest, SPAN("include"), 4));) {
		rest = span_after(rest, (size_t)(word - rest.data) + strlen("include"));

		struct span line = span_trim(span_cut(&rest, '\n'));
		const char closer = (char)(span_skip(&line, SPAN("<"))    ? '>'
					   : span_skip(&line, SPAN("\"")) ? '"'
									  : '\0');

		if (!closer)
			continue;

		struct included *const included =
			table_intern(&search->includes->names, arena,
				     path_name(span_cut(&line, closer)), struct included);
		struct includer *const includer = arena_array(arena, struct includer, 1);

		*includer = (struct includer){ path, included->first };
		included->first = includer;
	}
	return false;
}

static const struct included *find_included(struct includes *includes, struct span path)
{
	struct search search = { .includes = includes };

	if (!includes->was_read)
		file_find_below(includes->root.data, read_source, enter_directory, &search);
	includes->was_read = true;
	buffer_free(&search.bytes);
	return table_find_span(&includes->names, path_name(path));
}

/* Whether a line ends a statement, as few scripts and data files have it. */
static bool looks_like_c(struct span text)
{
	struct lexer lexer = lexer_start(text);
	bool has_effect = false;

	for (struct token token; lexer_next(&lexer, &token);) {
		if (has_effect && token_in(&token, IS(SEMICOLON)) &&
		    (lexer.at == lexer.end || *lexer.at == '\n' || *lexer.at == '\r'))
			return true;
		has_effect |= token_in(&token, IS(OPEN_PAREN) | IS(EQUALS) | IS(ASSIGN) |
						       IS(CHANGE) | IS(RETURN));
	}
	return false;
}

bool includes_have_odd(struct includes *includes, struct span path)
{
	struct buffer bytes = { 0 };
	struct error ignored;
	const bool is_candidate =
		file_read(path.data, &bytes, &ignored) && looks_like_c(buffer_span(&bytes));

	buffer_free(&bytes);
	return is_candidate && find_included(includes, path);
}

void includes_find_units(struct includes *includes, struct span path, string_list *units)
{
	struct arena arena = { 0 };
	struct table seen = { 0 };
	span_list pending = { 0 };

	for (*vector_push(&pending) = path; pending.count > 0;) {
		const struct included *const included =
			find_included(includes, pending.items[--pending.count]);

		for (const struct includer *each = included ? included->first : NULL; each;
		     each = each->next) {
			if (table_find_span(&seen, span_of(each->path)))
				continue;
			*vector_push(&pending) =
				*table_intern(&seen, &arena, span_of(each->path), struct span);
			if (usual_role_of(span_of(each->path)) == ROLE_UNIT)
				*vector_push(units) = each->path;
		}
	}
	vector_free(&pending);
	arena_free(&arena);
}
