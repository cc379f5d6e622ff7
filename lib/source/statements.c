#include "source/statements.h"

#include "base/hash.h"
#include "base/table.h"
#include "base/vector.h"

/* One that is still open. Braces within it, of a lambda or an initialiser, hold others. */
struct statement {
	size_t first_line; /* an index into the reader's lines */
	uint32_t parentheses;
	uint8_t signs;
};

struct reader {
	uint8_t *signs;
	struct arena *arena;
	struct table macros; /* spans: the names that this file defines */
	VECTOR(struct statement) open;
	VECTOR(uint32_t) lines; /* of the open statements, in turn */
	struct span previous;
	struct span before_previous;
};

static struct statement *current(const struct reader *reader)
{
	return &reader->open.items[reader->open.count - 1];
}

static void begin_statement(struct reader *reader)
{
	*vector_push(&reader->open) = (struct statement){ .first_line = reader->lines.count };
}

static void end_statement(struct reader *reader)
{
	const struct statement *const statement = current(reader);

	while (reader->lines.count > statement->first_line)
		reader->signs[reader->lines.items[--reader->lines.count]] |= statement->signs;
	reader->open.count--;
}

static bool is_name(struct span token)
{
	return token.size > 0 && is_word_character(token.data[0]) && !is_digit(token.data[0]);
}

static bool is_in_capitals(struct span name)
{
	for (size_t i = 0; i < name.size; i++)
		if (name.data[i] >= 'a' && name.data[i] <= 'z')
			return false;
	return name.size > 1;
}

static bool is_defined_here(const struct reader *reader, struct span name)
{
	return table_find(&reader->macros, hash_bytes(name), table_match_span, &name) != NULL;
}

/* For the name before a `(`. After a type it is declared, and after `.` or `::` it is no macro. */
static uint8_t signs_of_call(const struct reader *reader)
{
	const struct span name = reader->previous;
	const struct span lead = reader->before_previous;

	if (!is_name(name) || token_among(lead, ". -> ::"))
		return 0;
	if (is_in_capitals(name) || span_find(name, SPAN("assert")))
		return SIGN_CONDITION;
	if (token_among(lead, ">") || (is_name(lead) && !token_among(lead, "return else do throw")))
		return 0;
	return SIGN_CALL;
}

static uint8_t signs_of(const struct reader *reader, struct span token)
{
	const bool stands_alone = reader->before_previous.size == 0 ||
				  token_among(reader->before_previous, "; { } ) : else");

	if (token_among(token, "if switch while for goto ? && || and or") ||
	    (is_name(token) && is_defined_here(reader, token)))
		return SIGN_CONDITION;
	if (token_among(token, "static thread_local new delete dynamic_cast typeid catch : "
			       "co_await co_yield co_return"))
		return SIGN_HIDDEN;
	if (token_among(token, "("))
		return signs_of_call(reader);
	if (token_among(token, "; {") && stands_alone && is_name(reader->previous) &&
	    is_in_capitals(reader->previous))
		return SIGN_CONDITION;
	return 0;
}

/* The head of a block ends at its brace. A statement with an initialiser goes on after it. */
static void open_brace(struct reader *reader)
{
	const bool is_block = current(reader)->parentheses == 0 &&
			      token_among(reader->previous, ") ; { } : else do try");

	if (is_block) {
		end_statement(reader);
		begin_statement(reader);
	} else {
		current(reader)->signs |= SIGN_HIDDEN;
	}
	begin_statement(reader);
}

static void read_token(struct reader *reader, struct span token, uint32_t line)
{
	struct statement *const statement = current(reader);
	const bool is_brace = token_among(token, "{ }");

	statement->signs |= signs_of(reader, token);
	if (!is_brace && (reader->lines.count == statement->first_line ||
			  reader->lines.items[reader->lines.count - 1] != line))
		*vector_push(&reader->lines) = line;
	if (token_among(token, "catch"))
		reader->signs[line] |= SIGN_CATCH;

	if (token_among(token, "(")) {
		statement->parentheses++;
	} else if (token_among(token, ")")) {
		statement->parentheses -= statement->parentheses > 0;
	} else if (token_among(token, "{")) {
		open_brace(reader);
	} else if (token_among(token, "}") && reader->open.count > 1) {
		end_statement(reader);
	} else if (token_among(token, "; }") && statement->parentheses == 0) {
		end_statement(reader);
		begin_statement(reader);
	}
	reader->before_previous = reader->previous;
	reader->previous = token;
}

/* Reads the directive that begins on `line`, and gives its last line. Some compilers and options
 * put a macro's branches on its definition, so those lines keep whatever they have. */
static uint32_t read_directive(struct reader *reader, struct source_text *text, uint32_t line)
{
	struct span code = span_after(text_code(text, line), 1);

	if (token_among(code_token(&code), "define")) {
		struct span *const name = arena_array(reader->arena, struct span, 1);

		*name = code_token(&code);
		*table_enter(&reader->macros, reader->arena, hash_bytes(*name), table_match_span,
			     name) = name;
	}
	for (;; line++) {
		reader->signs[line] |= SIGN_CONDITION;
		if (line == text->line_count || !span_ends_with(text_code(text, line), SPAN("\\")))
			return line;
	}
}

const uint8_t *statement_signs(struct source_text *text)
{
	const uint32_t count = text_line_count(text);
	struct reader reader = { .signs = arena_zeroed(text->arena, uint8_t, count + 1),
				 .arena = text->arena };

	begin_statement(&reader);
	for (uint32_t line = 1; line <= count; line++) {
		struct span code = text_code(text, line);

		if (span_starts_with(code, SPAN("#"))) {
			line = read_directive(&reader, text, line);
			continue;
		}
		for (struct span token; (token = code_token(&code)).size > 0;)
			read_token(&reader, token, line);
	}
	while (reader.open.count > 0)
		end_statement(&reader);
	vector_free(&reader.open);
	vector_free(&reader.lines);
	return reader.signs;
}
