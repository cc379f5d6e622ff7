#include "cxx/outline.h"

#include "base/hash.h"
#include "base/table.h"
#include "base/vector.h"
#include "cxx/outline_head.h"

/* A longer declaration is a table, and the rest of it is not needed. */
enum { LONGEST_HEAD = 4096 };

enum frame_kind {
	FRAME_SCOPE, /* the file, a namespace or a class */
	FRAME_BLOCK, /* statements */
	FRAME_LIST,  /* braces within a statement, as of an initializer */
};

/* The statement that is being read. */
struct open_statement {
	uint32_t number; /* 0 between statements */
	uint32_t size;   /* in tokens */
	uint32_t depth;  /* of parentheses and square brackets */
	uint32_t lambda_depth;
	struct token first;
	struct token previous;
	bool awaits_lambda; /* a capture list began at lambda_depth, and its body has not */
	bool is_expression; /* it has `=` or `return`, so a brace begins no block */
	bool has_initializers;
	bool has_effect;
	bool has_name;       /* that is no keyword, and does not look like a macro */
	bool is_conditional; /* some of it is under an #if */
	bool is_constant;    /* if constexpr */
};

/* What a pair of braces holds. */
struct frame {
	enum frame_kind kind;
	uint32_t traits;   /* that a scope gives to its functions */
	uint32_t function; /* that ends with this frame */
	struct open_statement statement;
};

/* An #if whose #endif is still to come. */
struct condition {
	size_t frame_count; /* at the #if */
	bool is_zero;       /* the current branch is that of `#if 0` */
};

/* A name whose declaration says more than a later definition has to. */
struct declared_name {
	struct span name;
	uint32_t traits;
};

struct parser {
	struct lexer lexer;
	struct arena *arena;
	VECTOR(struct outline_line) lines;
	VECTOR(struct outline_function) functions;
	VECTOR(struct outline_statement) statements;
	VECTOR(struct outline_section) sections;
	VECTOR(struct frame) frames;
	VECTOR(struct token) head; /* of the open statement of the innermost scope */
	VECTOR(struct condition) conditions;
	struct table declared;
	uint32_t function;
	uint32_t section;
	size_t skipped_from; /* how many conditions were open when skipping began; 0 if it has not
			      */
	uint32_t pragma_traits;
};

static struct frame *top(const struct parser *parser)
{
	return &parser->frames.items[parser->frames.count - 1];
}

static void reach_line(struct parser *parser, uint32_t line)
{
	while (parser->lines.count <= line)
		*vector_push(&parser->lines) = (struct outline_line){ .section = parser->section };
}

static uint32_t add_statement(struct parser *parser, uint32_t line, enum statement_kind kind)
{
	*vector_push(&parser->statements) = (struct outline_statement){ line, line, kind };
	return (uint32_t)parser->statements.count - 1;
}

/* Gives the token's lines to the statement, unless one that matters as much has them already. */
static void claim_lines(struct parser *parser, uint32_t statement, const struct token *token)
{
	struct outline_statement *const statements = parser->statements.items;

	statements[statement].last_line = token->last_line;
	for (uint32_t line = token->line; line <= token->last_line; line++) {
		uint32_t *const owner = &parser->lines.items[line].statement;

		if (*owner == 0 || (statements[*owner].kind < STATEMENT_ACTIVE &&
				    statements[statement].kind >= STATEMENT_ACTIVE))
			*owner = statement;
	}
}

static bool is_active(const struct open_statement *open)
{
	const struct token *const first = &open->first;

	if (open->is_constant ||
	    token_is_one_of(first, " typedef using static_assert _Static_assert extern static "
				   "constexpr case catch enum "))
		return false;
	if (token_is_one_of(first, " return co_return "))
		return open->size > 2;
	if (token_is_one_of(first, " for while ")) /* not for (;;) or while (1) */
		return open->size > 5 || (open->size == 4 && open->has_name);
	if (token_is(first, "(") && open->size == 5) /* (void)unused; */
		return false;
	if (keyword_class_of(first->text) == KEYWORD_TYPE ||
	    token_is_one_of(first, " const struct union "))
		return open->is_expression;
	return open->has_effect;
}

static void end_statement(struct parser *parser)
{
	struct frame *const frame = top(parser);
	const struct open_statement *const open = &frame->statement;

	if (open->number && frame->kind == FRAME_BLOCK && is_active(open)) {
		parser->statements.items[open->number].kind = STATEMENT_ACTIVE;
		claim_lines(parser, open->number, &open->first);
		claim_lines(parser, open->number, &open->previous);
	}
	if (frame->kind == FRAME_SCOPE)
		parser->head.count = 0;
	frame->statement = (struct open_statement){ 0 };
}

/* A square bracket begins a lambda where it can be neither a subscript nor an attribute. */
static bool may_begin_lambda(const struct token *previous)
{
	if (previous->kind == TOKEN_PUNCTUATOR)
		return !token_is_one_of(previous, " ) ] [ ");
	return token_is_one_of(previous, " return co_return co_yield ");
}

static void note_punctuator(struct open_statement *open, const struct token *token)
{
	const bool assigns = token->text.data[token->text.size - 1] == '=' &&
			     !token_is_one_of(token, " == != <= >= ");

	if (token_is(token, "[") && !open->awaits_lambda && may_begin_lambda(&open->previous)) {
		open->awaits_lambda = true;
		open->lambda_depth = open->depth;
	} else if (open->depth == open->lambda_depth && token_is_one_of(token, " = : ) ] ")) {
		open->awaits_lambda = false;
	}
	open->has_effect |= assigns || token_is_one_of(token, " ( ++ -- << ");
	if (open->depth == 0) {
		open->is_expression |= assigns && !token_is(&open->previous, "operator");
		open->has_initializers |= token_is(token, ":");
	}
	if (token_is_one_of(token, " ( [ "))
		open->depth++;
	else if (token_is_one_of(token, " ) ] ") && open->depth > 0)
		open->depth--;
}

static void add_token(struct parser *parser, const struct token *token)
{
	struct frame *const frame = top(parser);
	struct open_statement *const open = &frame->statement;

	if (open->number == 0) {
		open->number = add_statement(parser, token->line,
					     frame->kind == FRAME_SCOPE ? STATEMENT_DECLARATION
									: STATEMENT_PASSIVE);
		open->first = *token;
	}
	claim_lines(parser, open->number, token);
	if (token->kind == TOKEN_PUNCTUATOR) {
		note_punctuator(open, token);
	} else if (token->kind == TOKEN_WORD) {
		open->is_expression |= token_is_one_of(token, " return co_return throw ") &&
				       frame->kind != FRAME_SCOPE;
		open->has_effect |= token_is_one_of(token, " throw new delete co_await co_yield ");
		open->has_name = open->has_name ||
				 (open->depth <= (frame->kind != FRAME_SCOPE) &&
				  !looks_like_macro(token->text) && !keyword_class_of(token->text));
	}
	if (frame->kind == FRAME_SCOPE && parser->head.count < LONGEST_HEAD)
		*vector_push(&parser->head) = *token;
	open->is_conditional |= parser->section != 0;
	open->previous = *token;
	open->size++;
}

static void push_frame(struct parser *parser, enum frame_kind kind, uint32_t traits)
{
	*vector_push(&parser->frames) = (struct frame){ .kind = kind, .traits = traits };
}

static void declare(struct parser *parser, const struct token *name, uint32_t traits)
{
	if (!name || traits == 0)
		return;

	void **const place = table_enter(&parser->declared, parser->arena, hash_bytes(name->text),
					 table_match_span, &name->text);

	if (!*place)
		*place = arena_zeroed(parser->arena, struct declared_name, 1);

	struct declared_name *const declared = *place;

	*declared = (struct declared_name){ name->text, declared->traits | traits };
}

/* What earlier declarations say of the function's name, its class or its parameters' types. */
static uint32_t declared_traits(const struct parser *parser, size_t head_size)
{
	uint32_t traits = 0;

	for (size_t i = 0; i < head_size; i++) {
		const struct span word = parser->head.items[i].text;
		const struct declared_name *const declared =
			table_find(&parser->declared, hash_bytes(word), table_match_span, &word);

		traits |= declared ? declared->traits : 0;
	}
	return traits;
}

/* Makes the head of a function a statement, and its member initializers another. */
static void split_head(struct parser *parser, size_t head_size)
{
	const uint32_t number = top(parser)->statement.number;
	const struct outline_statement whole = parser->statements.items[number];

	parser->statements.items[number].kind = STATEMENT_HEAD;
	if (head_size == parser->head.count)
		return;

	const uint32_t first = parser->head.items[head_size].line;
	const uint32_t rest = add_statement(parser, first, STATEMENT_PASSIVE);

	parser->statements.items[number].last_line = first;
	parser->statements.items[rest].last_line = whole.last_line;
	for (uint32_t line = first; line <= whole.last_line; line++)
		if (parser->lines.items[line].statement == number)
			parser->lines.items[line].statement = rest;
}

static void begin_function(struct parser *parser, const struct head *head, uint32_t line)
{
	const struct frame *const scope = top(parser);
	const struct open_statement *const open = &scope->statement;
	const uint32_t first_line = open->number ? open->first.line : line;
	const struct outline_function function = {
		.name = head->name ? head->name->text : SPAN(""),
		.first_line = first_line,
		.name_line = head->name ? head->name->line : first_line,
		.body_line = line,
		.traits = head->traits | scope->traits | parser->pragma_traits |
			  declared_traits(parser, head->size) |
			  (open->is_conditional || parser->section ? FUNCTION_CONDITIONAL : 0),
	};

	if (open->number)
		split_head(parser, head->size);
	end_statement(parser);
	push_frame(parser, FRAME_BLOCK, 0);
	if (parser->function == 0) {
		*vector_push(&parser->functions) = function;
		top(parser)->function = parser->function = (uint32_t)parser->functions.count - 1;
	}
}

/* Returns false if the brace opens no namespace, class or function. */
static bool open_in_scope(struct parser *parser, const struct token *brace)
{
	const struct frame *const scope = top(parser);
	const struct open_statement *const open = &scope->statement;
	const bool is_template =
		token_is(&open->first, "template"); /* it may have default arguments */
	const bool follows_name =
		open->previous.kind == TOKEN_WORD || token_is(&open->previous, ">");

	if (open->is_expression && !is_template)
		return false;

	struct head head = head_read(parser->head.items, parser->head.count);
	const uint32_t traits = scope->traits | (head.traits & ~(uint32_t)FUNCTION_UNCLEAR);

	if (open->number == 0) /* after the parameters of an old-style definition */
		head = (struct head){ .kind = HEAD_FUNCTION, .traits = FUNCTION_UNCLEAR };
	if (head.kind == HEAD_OTHER ||
	    (head.kind == HEAD_FUNCTION && open->has_initializers && follows_name))
		return false;
	if (head.kind == HEAD_FUNCTION) {
		begin_function(parser, &head, brace->line);
		return true;
	}
	if (head.kind == HEAD_CLASS)
		declare(parser, head.name, traits & FUNCTION_INTERNAL);
	end_statement(parser);
	push_frame(parser, FRAME_SCOPE, traits | (head.kind == HEAD_CLASS ? FUNCTION_INLINE : 0));
	return true;
}

/* Returns false if the brace opens no block or local class. */
static bool open_in_block(struct parser *parser)
{
	const struct open_statement *const open = &top(parser)->statement;
	const bool is_class = token_is_one_of(&open->first, " struct class union ");
	const bool follows_macro = token_is(&open->previous, ")") ||
				   (open->size == 1 && looks_like_macro(open->first.text));

	if (open->is_expression || !(open->number == 0 || is_class || follows_macro))
		return false;
	end_statement(parser);
	push_frame(parser, is_class ? FRAME_SCOPE : FRAME_BLOCK, FUNCTION_INLINE);
	return true;
}

static void open_brace(struct parser *parser, const struct token *brace)
{
	struct frame *const frame = top(parser);
	struct open_statement *const open = &frame->statement;

	if ((open->awaits_lambda && open->depth == open->lambda_depth &&
	     (frame->kind != FRAME_SCOPE || open->is_expression || open->depth > 0)) ||
	    (frame->kind == FRAME_BLOCK && token_is(&open->previous, "(") && open->depth == 1 &&
	     (open->is_expression || open->size == 1))) {
		open->awaits_lambda = false;
		push_frame(parser, FRAME_BLOCK, 0);
		return;
	}
	if (open->depth == 0 && frame->kind != FRAME_LIST &&
	    (frame->kind == FRAME_SCOPE ? open_in_scope(parser, brace) : open_in_block(parser)))
		return;
	add_token(parser, brace);

	const uint32_t number = open->number;

	push_frame(parser, FRAME_LIST, 0);
	top(parser)->statement = (struct open_statement){ .number = number, .previous = *brace };
}

static void end_function(struct parser *parser, uint32_t last_line)
{
	struct outline_function *const function = &parser->functions.items[parser->function];

	function->last_line = last_line;
	for (uint32_t line = function->first_line; line <= last_line; line++)
		parser->lines.items[line].function = parser->function;
	parser->function = 0;
}

static void close_brace(struct parser *parser, const struct token *brace)
{
	const enum frame_kind kind = top(parser)->kind;

	if (parser->frames.count == 1)
		return;
	if (kind != FRAME_LIST)
		end_statement(parser);
	if (top(parser)->function)
		end_function(parser, brace->line);
	parser->frames.count--;
	if (kind == FRAME_LIST)
		add_token(parser, brace);
	else if (top(parser)->statement.number)
		top(parser)->statement.previous = *brace;
}

static void read_semicolon(struct parser *parser)
{
	struct frame *const frame = top(parser);

	if (frame->kind == FRAME_SCOPE) {
		const struct head head = head_read(parser->head.items, parser->head.count);
		const bool in_class = frame->traits & FUNCTION_INLINE;
		const uint32_t ignored = FUNCTION_UNCLEAR | (in_class ? FUNCTION_INTERNAL : 0);

		if (head.kind == HEAD_FUNCTION)
			declare(parser, head.name,
				(head.traits & ~ignored) | (frame->traits & FUNCTION_INTERNAL));
	} else if (frame->kind ==
		   FRAME_LIST) { /* it is a block after all, in a macro's arguments */
		frame->kind = FRAME_BLOCK;
		frame->statement.number = 0;
	}
	end_statement(parser);
}

/* Whether the token that was just added is the last of a label, or of a head like `if (...)`. */
static bool ends_lead(const struct frame *frame)
{
	const struct open_statement *const open = &frame->statement;

	if (token_is(&open->previous, ":"))
		return frame->kind == FRAME_SCOPE
			       ? token_is_one_of(&open->first, " public protected private ") ||
					 open->size == 2
			       : open->size == 2 || token_is(&open->first, "case");
	return frame->kind == FRAME_BLOCK && token_is(&open->previous, ")") &&
	       token_is_one_of(&open->first, " if for while switch catch ");
}

static void read_code(struct parser *parser, const struct token *token)
{
	struct frame *const frame = top(parser);
	struct open_statement *const open = &frame->statement;

	if (token_is(token, "{")) {
		open_brace(parser, token);
		return;
	}
	if (token_is(token, "}")) {
		close_brace(parser, token);
		return;
	}
	if (open->depth == 0 && token->kind == TOKEN_WORD && frame->kind != FRAME_LIST) {
		/* The statement before may be a macro that needs no semicolon. */
		if (frame->kind == FRAME_SCOPE
			    ? token_is_one_of(token, " public protected private ") &&
				      !open->has_initializers
			    : token_is_one_of(token,
					      " if else for while do switch try case return "))
			end_statement(parser);
		if (frame->kind == FRAME_BLOCK && token_is_one_of(token, " else do try "))
			return;
	}
	if (open->number == 0 && token_is(token, ";"))
		return;
	add_token(parser, token);
	if (open->size == 2 && token_is(&open->first, "if") && token_is(token, "constexpr"))
		open->is_constant = true;
	if (open->depth == 0 && token_is(token, ";"))
		read_semicolon(parser);
	else if (open->depth == 0 && frame->kind != FRAME_LIST && ends_lead(frame))
		end_statement(parser);
}

static void begin_section(struct parser *parser, uint32_t line)
{
	*vector_push(&parser->sections) = (struct outline_section){ line, 0, parser->section };
	parser->section = (uint32_t)parser->sections.count - 1;
}

static void end_section(struct parser *parser, uint32_t line)
{
	parser->sections.items[parser->section].last_line = line;
	parser->section = parser->sections.items[parser->section].parent;
}

static bool is_followed_by_zero(struct lexer lexer)
{
	struct token token;

	if (!lexer_next(&lexer, &token) || !token_is(&token, "0"))
		return false;
	return !lexer_next(&lexer, &token) || token.kind != TOKEN_PUNCTUATOR || !token.in_directive;
}

static void read_directive(struct parser *parser, const struct token *token)
{
	const struct span name = directive_name(token);
	const bool is_end = span_equal(name, SPAN("endif"));

	if (span_starts_with(name, SPAN("if"))) {
		const bool is_zero = name.size == 2 && is_followed_by_zero(parser->lexer);

		*vector_push(&parser->conditions) =
			(struct condition){ parser->frames.count, is_zero };
		if (is_zero && parser->skipped_from == 0)
			parser->skipped_from = parser->conditions.count;
		begin_section(parser, token->line);
	} else if (parser->conditions.count > 0 && (is_end || span_starts_with(name, SPAN("el")))) {
		const size_t count = parser->conditions.count;
		struct condition *const condition = &parser->conditions.items[count - 1];

		if (parser->skipped_from == 0 || parser->skipped_from == count)
			parser->skipped_from =
				!is_end && condition->frame_count != parser->frames.count ? count
											  : 0;
		condition->is_zero = false;
		end_section(parser, token->line);
		if (is_end)
			parser->conditions.count--;
		else
			begin_section(parser, token->line);
	}
}

/* In a branch that is not followed, each line stands by itself. */
static void skip_code(struct parser *parser, const struct token *token)
{
	const bool is_comment = parser->conditions.items[parser->skipped_from - 1].is_zero;

	if (!is_comment && token->kind == TOKEN_WORD && !parser->lines.items[token->line].statement)
		claim_lines(
			parser,
			add_statement(parser, token->line,
				      parser->function ? STATEMENT_ACTIVE : STATEMENT_DECLARATION),
			token);
}

static void read_token(struct parser *parser, const struct token *token)
{
	reach_line(parser, token->last_line);
	if (token->kind == TOKEN_COMMENT)
		return;
	for (uint32_t line = token->line; line <= token->last_line; line++) {
		parser->lines.items[line].has_directive |= token->in_directive;
		parser->lines.items[line].has_code |= !token->in_directive;
	}
	if (token->kind == TOKEN_DIRECTIVE)
		read_directive(parser, token);
	else if (token->in_directive && token->kind == TOKEN_WORD &&
		 prevents_profiling(token->text))
		parser->pragma_traits = FUNCTION_UNPROFILED;
	else if (!token->in_directive && parser->skipped_from)
		skip_code(parser, token);
	else if (!token->in_directive)
		read_code(parser, token);
}

/* A statement that is still open at the end was misread, unless it is only macros. */
static void end_text(struct parser *parser)
{
	const uint32_t last_line = (uint32_t)parser->lines.count - 1;

	for (; parser->frames.count > 0; parser->frames.count--) {
		const struct frame *const frame = top(parser);

		if (frame->statement.has_name || frame->statement.depth > 0)
			parser->statements.items[frame->statement.number].kind = STATEMENT_UNKNOWN;
		if (frame->function)
			end_function(parser, last_line);
	}
	while (parser->section)
		end_section(parser, last_line);
}

#define move_to_arena(arena, vector) \
	move_items(arena, (vector)->items, (vector)->count * sizeof((vector)->items[0]))

static const void *move_items(struct arena *arena, void *items, size_t size)
{
	const void *const copy = memcpy(arena_alloc(arena, size), items, size);

	memory_free(items);
	return copy;
}

struct outline outline_read(struct span text, struct arena *arena)
{
	struct parser parser = { .lexer = lexer_start(text), .arena = arena };
	const bool ends_line = text.size == 0 || text.data[text.size - 1] == '\n' ||
			       text.data[text.size - 1] == '\r';

	*vector_push(&parser.functions) = (struct outline_function){ 0 };
	*vector_push(&parser.statements) = (struct outline_statement){ 0 };
	*vector_push(&parser.sections) = (struct outline_section){ 0 };
	push_frame(&parser, FRAME_SCOPE, 0);
	for (struct token token; lexer_next(&parser.lexer, &token);)
		read_token(&parser, &token);
	reach_line(&parser, parser.lexer.line - ends_line);
	end_text(&parser);
	vector_free(&parser.frames);
	vector_free(&parser.head);
	vector_free(&parser.conditions);
	return (struct outline){
		.lines = move_to_arena(arena, &parser.lines),
		.functions = move_to_arena(arena, &parser.functions),
		.statements = move_to_arena(arena, &parser.statements),
		.sections = move_to_arena(arena, &parser.sections),
		.line_count = (uint32_t)parser.lines.count - 1,
		.function_count = (uint32_t)parser.functions.count - 1,
		.statement_count = (uint32_t)parser.statements.count - 1,
		.section_count = (uint32_t)parser.sections.count - 1,
	};
}
