#include "path/includes.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "cxx/lexer.h"
#include "path/language.h"

static bool read_source(void *context, int directory, const char *name)
{
	struct odd_includes *const includes = context;
	const int fd =
		usual_role_of(span_of(name)) >= ROLE_FRAGMENT
			? openat(directory, name, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY)
			: -1;
	struct buffer bytes = { 0 };

	if (fd < 0)
		return false;
	file_read_some(fd, &bytes, FILE_SIZE_LIMIT);
	close(fd);

	struct span rest = buffer_span(&bytes);

	for (const char *word; (word = span_find_rare(rest, SPAN("include"), 4));) {
		rest = span_after(rest, (size_t)(word - rest.data) + strlen("include"));

		struct span line = span_trim(span_cut(&rest, '\n'));
		const char closer = span_skip(&line, SPAN("<"))    ? '>'
				    : span_skip(&line, SPAN("\"")) ? '"'
								   : '\0';
		const struct span included = path_name(span_cut(&line, closer));

		if (closer && usual_role_of(included) == ROLE_OTHER)
			table_intern(&includes->names, &includes->arena, included, struct span);
	}
	buffer_free(&bytes);
	return false;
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

bool odd_includes_have(struct odd_includes *includes, struct span path)
{
	struct buffer bytes = { 0 };
	struct error ignored;
	const bool is_candidate =
		file_read(path.data, &bytes, &ignored) && looks_like_c(buffer_span(&bytes));

	buffer_free(&bytes);
	if (is_candidate && !includes->was_read)
		file_find_below(includes->root.data, read_source, NULL, includes);
	includes->was_read |= is_candidate;
	return is_candidate && table_find_span(&includes->names, path_name(path));
}
