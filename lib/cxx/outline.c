#include "cxx/outline.h"

#include "base/hash.h"
#include "base/table.h"
#include "base/vector.h"
#include "cxx/head.h"

/* A longer declaration is a table, and the rest of it is not needed. */
enum { LONGEST_HEAD = 4096 };

#define BEFORE_STATEMENT \
	(IS(SEMICOLON) | IS(OPEN_BRACE) | IS(CLOSE_BRACE) | IS(CLOSE_PAREN) | IS(COLON) | IS(ELSE))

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
	bool was_list;     /* until a semicolon showed that it is a block */
	uint32_t traits;   /* that a scope gives to its functions */
	uint32_t function; /* that ends with this frame */
	const struct outline_scope *scope;
	struct open_statement statement;

	/* The statements since the last semicolon or block, which share their signs */
	size_t first_sharing; /* an index into the parser's `sharing` */
	uint8_t signs;
};

/* An #if whose #endif is still to come. */
struct condition {
	size_t frame_count; /* at the #if */
	bool is_in_function;
	bool is_zero; /* the current branch is that of `#if 0` */
};

/* A name whose declaration says more than a later definition has to. */
struct declared_name {
	struct span name;
	uint32_t traits;
};

struct parser {
	struct lexer lexer;
	const char *text;
	struct arena *arena;
	VECTOR(struct outline_line) lines;
	VECTOR(struct outline_function) functions;
	VECTOR(struct outline_statement) statements;
	VECTOR(struct outline_section) sections;
	VECTOR(struct frame) frames;
	VECTOR(struct token) head; /* of the open statement of the innermost scope */
	VECTOR(struct condition) conditions;
	VECTOR(uint32_t) sharing; /* the lines that wait for their signs, of each frame in turn */
	struct table declared;
	struct table macros;    /* spans: the names that this text defines */
	struct token latest[2]; /* of code; the second came before the first */
	bool follows_define;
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

static uint32_t offset_of(const struct parser *parser, const struct token *token)
{
	return (uint32_t)(token->text.data - parser->text);
}

static uint32_t offset_after(const struct parser *parser, const struct token *token)
{
	return offset_of(parser, token) + (uint32_t)token->text.size;
}

static uint32_t add_statement(struct parser *parser, const struct token *first,
			      enum statement_kind kind)
{
	*vector_push(&parser->statements) =
		(struct outline_statement){ .first_line = first->line,
					    .start = offset_of(parser, first),
					    .kind = kind,
					    .is_in_class = top(parser)->traits & FUNCTION_INLINE };
	return (uint32_t)parser->statements.count - 1;
}

/* Gives the token's lines to the statement, unless one that matters as much has them already. */
static void claim_lines(struct parser *parser, uint32_t statement, const struct token *token)
{
	struct outline_statement *const statements = parser->statements.items;

	statements[statement].last_line = token->last_line;
	statements[statement].end = offset_after(parser, token);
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

	if (open->is_constant || token_in(first, IS(DECLARES) | IS(STATIC) | IS(CONSTEXPR) |
							 IS(CASE) | IS(CATCH) | IS(ENUM)))
		return false;
	if (token_in(first, IS(RETURN) | IS(CO_RETURN)))
		return open->size > 2;
	if (token_in(first, IS(LOOP))) /* not for (;;) or while (1) */
		return open->size > 5 || (open->size == 4 && open->has_name);
	if (token_in(first, IS(OPEN_PAREN)) && open->size == 5) /* (void)unused; */
		return false;
	if (token_in(first, IS(TYPE) | IS(AUTO) | IS(CONST) | IS(STRUCT)))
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
		return !token_in(previous, IS(CLOSE_PAREN) | IS(CLOSE_SQUARE) | IS(OPEN_SQUARE));
	return token_in(previous, IS(RETURN) | IS(CO_RETURN) | IS(CO_YIELD));
}

static void note_punctuator(struct open_statement *open, const struct token *token)
{
	const bool assigns = token_in(token, IS(EQUALS) | IS(ASSIGN));

	if (token_in(token, IS(OPEN_SQUARE)) && !open->awaits_lambda &&
	    may_begin_lambda(&open->previous)) {
		open->awaits_lambda = true;
		open->lambda_depth = open->depth;
	} else if (open->depth == open->lambda_depth &&
		   token_in(token, IS(EQUALS) | IS(COLON) | IS(CLOSE_PAREN) | IS(CLOSE_SQUARE))) {
		open->awaits_lambda = false;
	}
	open->has_effect |= assigns || token_in(token, IS(OPEN_PAREN) | IS(CHANGE));
	if (open->depth == 0) {
		open->is_expression |= assigns && !token_in(&open->previous, IS(OPERATOR));
		open->has_initializers |= token_in(token, IS(COLON));
	}
	if (token_in(token, IS(OPEN_PAREN) | IS(OPEN_SQUARE)))
		open->depth++;
	else if (token_in(token, IS(CLOSE_PAREN) | IS(CLOSE_SQUARE)) && open->depth > 0)
		open->depth--;
}

static void add_token(struct parser *parser, const struct token *token)
{
	struct frame *const frame = top(parser);
	struct open_statement *const open = &frame->statement;

	if (open->number == 0) {
		open->number = add_statement(parser, token,
					     frame->kind == FRAME_SCOPE ? STATEMENT_DECLARATION
									: STATEMENT_PASSIVE);
		open->first = *token;
	}
	claim_lines(parser, open->number, token);
	if (token->kind == TOKEN_PUNCTUATOR) {
		note_punctuator(open, token);
	} else if (token->kind == TOKEN_WORD) {
		open->is_expression |= token_in(token, IS(RETURN) | IS(CO_RETURN) | IS(THROW)) &&
				       frame->kind != FRAME_SCOPE;
		open->has_effect |=
			token_in(token, IS(THROW) | IS(ALLOCATION) | IS(CO_AWAIT) | IS(CO_YIELD));
		open->has_name = open->has_name ||
				 (open->depth <= (frame->kind != FRAME_SCOPE) &&
				  !token_is_keyword(token) && !looks_like_macro(token->text));
	}
	if (frame->kind == FRAME_SCOPE && parser->head.count < LONGEST_HEAD)
		*vector_push(&parser->head) = *token;
	open->is_conditional |= parser->section != 0;
	open->previous = *token;
	open->size++;
}

/* Gives the lines that wait in the innermost frame their signs. */
static void share_signs(struct parser *parser)
{
	struct frame *const frame = top(parser);

	while (parser->sharing.count > frame->first_sharing)
		parser->lines.items[parser->sharing.items[--parser->sharing.count]].signs |=
			frame->signs;
	frame->signs = 0;
}

static void push_frame(struct parser *parser, enum frame_kind kind, uint32_t traits)
{
	const struct outline_scope *const scope =
		parser->frames.count > 0 ? top(parser)->scope : NULL;

	*vector_push(&parser->frames) = (struct frame){ .kind = kind,
							.traits = traits,
							.scope = scope,
							.first_sharing = parser->sharing.count };
}

static const struct outline_scope *add_scope(struct parser *parser, struct span name,
					     const struct outline_scope *parent)
{
	struct outline_scope *const scope = arena_array(parser->arena, struct outline_scope, 1);

	*scope = (struct outline_scope){ name, parent };
	return scope;
}

/* The scope that the words before `name` in the head lead to, as in a::b::name. */
static const struct outline_scope *qualifier_of(struct parser *parser, const struct token *name)
{
	const struct outline_scope *scope = top(parser)->scope;
	const struct token *first = name;

	while (first - parser->head.items >= 2 && token_in(first - 1, IS(SCOPE)) &&
	       token_in(first - 2, IS(NAME)))
		first -= 2;
	for (; first < name; first += 2)
		scope = add_scope(parser, first->text, scope);
	return scope;
}

static void declare(struct parser *parser, const struct token *name, uint32_t traits)
{
	if (name && traits != 0)
		table_intern(&parser->declared, parser->arena, name->text, struct declared_name)
			->traits |= traits;
}

/* What earlier declarations say of the function's name, its class or its parameters' types. */
static uint32_t declared_traits(const struct parser *parser, size_t head_size)
{
	uint32_t traits = 0;

	for (size_t i = 0; parser->declared.count > 0 && i < head_size; i++) {
		if (parser->head.items[i].kind != TOKEN_WORD)
			continue;

		const struct span word = parser->head.items[i].text;
		const struct declared_name *const declared =
			table_find_span(&parser->declared, word);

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

	const struct token *const colon = &parser->head.items[head_size];
	const uint32_t first = colon->line;
	const uint32_t rest = add_statement(parser, colon, STATEMENT_PASSIVE);

	parser->statements.items[number].last_line = first;
	parser->statements.items[number].end = offset_after(parser, colon - 1);
	parser->statements.items[rest].last_line = whole.last_line;
	parser->statements.items[rest].end = whole.end;
	for (uint32_t line = first; line <= whole.last_line; line++)
		if (parser->lines.items[line].statement == number)
			parser->lines.items[line].statement = rest;
}

static void begin_function(struct parser *parser, const struct head *head,
			   const struct token *brace)
{
	const struct frame *const scope = top(parser);
	const struct open_statement *const open = &scope->statement;
	const struct token *const first = open->number ? &open->first : brace;
	const bool has_initializers = open->number && head->size < parser->head.count;
	struct outline_function function = {
		.name = SPAN(""),
		.first_line = first->line,
		.name_line = first->line,
		.body_line = brace->line,
		.start = offset_of(parser, first),
		.body = offset_of(parser,
				  has_initializers ? &parser->head.items[head->size] : brace),
		.traits = head->traits | scope->traits | parser->pragma_traits |
			  declared_traits(parser, head->size) |
			  (open->is_conditional || parser->section ? FUNCTION_CONDITIONAL : 0),
	};

	if (head->name) {
		const struct token *const lead = head->name - (head->name > parser->head.items &&
							       token_in(head->name - 1, IS(TILDE)));

		function.name = (struct span){ lead->text.data, offset_after(parser, head->name) -
									offset_of(parser, lead) };
		function.name_line = head->name->line;
		function.scope = qualifier_of(parser, lead);
	}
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
		token_in(&open->first, IS(TEMPLATE)); /* it may have default arguments */
	const bool follows_name =
		open->previous.kind == TOKEN_WORD || token_in(&open->previous, IS(GREATER));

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
		begin_function(parser, &head, brace);
		return true;
	}
	if (head.kind == HEAD_CLASS)
		declare(parser, head.name, traits & FUNCTION_INTERNAL);

	const struct outline_scope *const inner =
		head.name ? add_scope(parser,
				      token_in(head.name, IS(NAME)) ? head.name->text : SPAN(""),
				      qualifier_of(parser, head.name))
			  : scope->scope;

	end_statement(parser);
	push_frame(parser, FRAME_SCOPE, traits | (head.kind == HEAD_CLASS ? FUNCTION_INLINE : 0));
	top(parser)->scope = inner;
	return true;
}

/* Returns false if the brace opens no block or local class. */
static bool open_in_block(struct parser *parser)
{
	const struct open_statement *const open = &top(parser)->statement;
	const bool is_class = token_in(&open->first, IS(STRUCT) | IS(CLASS));
	const bool follows_macro = token_in(&open->previous, IS(CLOSE_PAREN)) ||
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
	    (frame->kind == FRAME_BLOCK && token_in(&open->previous, IS(OPEN_PAREN)) &&
	     open->depth == 1 && (open->is_expression || open->size == 1))) {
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
	const bool was_list = top(parser)->was_list;

	share_signs(parser);
	if (parser->frames.count == 1)
		return;
	if (kind != FRAME_LIST)
		end_statement(parser);
	if (top(parser)->function) {
		parser->functions.items[parser->function].end = offset_after(parser, brace);
		end_function(parser, brace->line);
	}
	parser->frames.count--;
	if (kind == FRAME_LIST)
		add_token(parser, brace);
	else if (was_list && top(parser)->statement.depth == 0 &&
		 !top(parser)->statement.is_expression)
		end_statement(parser); /* a macro such as __try led the block */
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
	} else if (frame->kind == FRAME_LIST) {
		frame->kind = FRAME_BLOCK;
		frame->was_list = true;
		frame->statement.number = 0;
	}
	end_statement(parser);
}

/* Whether the token that was just added is the last of a label, or of a head like `if (...)`. */
static bool ends_lead(const struct frame *frame)
{
	const struct open_statement *const open = &frame->statement;

	if (token_in(&open->previous, IS(COLON)))
		return frame->kind == FRAME_SCOPE
			       ? token_in(&open->first, IS(ACCESS)) || open->size == 2
			       : open->size == 2 || token_in(&open->first, IS(CASE));
	return frame->kind == FRAME_BLOCK && token_in(&open->previous, IS(CLOSE_PAREN)) &&
	       token_in(&open->first, IS(IF) | IS(LOOP) | IS(SWITCH) | IS(CATCH));
}

/* For the name before a `(`. After a type it is declared, and after `.` or `::` it is no macro. */
static uint8_t signs_of_call(const struct token *name, const struct token *before)
{
	if (name->kind != TOKEN_WORD || token_in(before, IS(DOT) | IS(ARROW) | IS(SCOPE)))
		return 0;
	if (looks_like_macro(name->text) || span_find(name->text, SPAN("assert")))
		return SIGN_CONDITION;
	if (token_in(before, IS(GREATER) | IS(TWO_GREATER)) ||
	    (before->kind == TOKEN_WORD &&
	     !token_in(before, IS(RETURN) | IS(THROW) | IS(ELSE) | IS(DO))))
		return 0;
	return SIGN_CALL;
}

static uint8_t signs_of(const struct parser *parser, const struct token *token)
{
	const struct token *const latest = parser->latest;

	if (token_in(token,
		     IS(IF) | IS(SWITCH) | IS(LOOP) | IS(GOTO) | IS(LOGICAL) | IS(QUESTION)) ||
	    (token->kind == TOKEN_WORD && parser->macros.count > 0 &&
	     table_find_span(&parser->macros, token->text)))
		return SIGN_CONDITION;
	if (token_in(token, IS(STATIC) | IS(THREAD_LOCAL) | IS(ALLOCATION) | IS(RTTI) |
				    IS(CO_AWAIT) | IS(CO_YIELD) | IS(CO_RETURN) | IS(CATCH) |
				    IS(COLON)))
		return SIGN_HIDDEN;
	if (token_in(token, IS(OPEN_PAREN)))
		return signs_of_call(&latest[0], &latest[1]);
	/* A macro that is a statement by itself, or the head of a block */
	if (token_in(token, IS(SEMICOLON) | IS(OPEN_BRACE)) &&
	    (token_in(&latest[1], BEFORE_STATEMENT) || !latest[1].text.data) &&
	    looks_like_macro(latest[0].text))
		return SIGN_CONDITION;
	return 0;
}

static void add_signs(struct parser *parser, const struct token *token)
{
	struct frame *const frame = top(parser);

	frame->signs |= signs_of(parser, token);
	if (token_in(token, IS(CATCH)))
		parser->lines.items[token->line].signs |= SIGN_CATCH;
	if (!token_in(token, IS(OPEN_BRACE) | IS(CLOSE_BRACE)) &&
	    (parser->sharing.count == frame->first_sharing ||
	     parser->sharing.items[parser->sharing.count - 1] != token->line))
		*vector_push(&parser->sharing) = token->line;

	/* A statement goes on after the braces of a lambda or an initializer. */
	const bool begins_block = token_in(token, IS(OPEN_BRACE)) &&
				  token_in(parser->latest, BEFORE_STATEMENT | IS(DO) | IS(TRY));

	if (frame->statement.depth == 0 && (begins_block || token_in(token, IS(SEMICOLON))))
		share_signs(parser);
	else if (token_in(token, IS(OPEN_BRACE)))
		frame->signs |= SIGN_HIDDEN;
	parser->latest[1] = parser->latest[0];
	parser->latest[0] = *token;
}

static void read_code(struct parser *parser, const struct token *token)
{
	struct frame *const frame = top(parser);
	struct open_statement *const open = &frame->statement;

	add_signs(parser, token);
	if (token_in(token, IS(OPEN_BRACE))) {
		open_brace(parser, token);
		return;
	}
	if (token_in(token, IS(CLOSE_BRACE))) {
		close_brace(parser, token);
		return;
	}
	if (open->depth == 0 && token->kind == TOKEN_WORD && frame->kind != FRAME_LIST) {
		/* The statement before may be a macro that needs no semicolon. */
		if (frame->kind == FRAME_SCOPE
			    ? (token_in(token, IS(ACCESS)) && !open->has_initializers) ||
				      (token_in(token, IS(TEMPLATE)) &&
				       looks_like_macro(open->first.text) && !open->has_name)
			    : token_in(token, IS(IF) | IS(ELSE) | IS(LOOP) | IS(DO) | IS(SWITCH) |
						      IS(TRY) | IS(CASE) | IS(RETURN)))
			end_statement(parser);
		if (frame->kind == FRAME_BLOCK && token_in(token, IS(ELSE) | IS(DO) | IS(TRY)))
			return;
	}
	if (open->number == 0 && token_in(token, IS(SEMICOLON)))
		return;
	add_token(parser, token);
	if (open->size == 2 && token_in(&open->first, IS(IF)) && token_in(token, IS(CONSTEXPR)))
		open->is_constant = true;
	if (open->depth == 0 && token_in(token, IS(SEMICOLON)))
		read_semicolon(parser);
	else if (open->depth == 0 && frame->kind != FRAME_LIST && ends_lead(frame))
		end_statement(parser);
}

/* `previous` is the section before it in the same #if, or 0. */
static void begin_section(struct parser *parser, uint32_t line, uint32_t previous)
{
	const uint32_t number = (uint32_t)parser->sections.count;
	const uint32_t first = previous ? parser->sections.items[previous].first_sibling : number;

	*vector_push(&parser->sections) = (struct outline_section){
		line,
		0,
		parser->section,
		first,
		parser->conditions.items[parser->conditions.count - 1].is_zero,
		parser->skipped_from > 0
	};
	parser->section = number;
}

static void end_section(struct parser *parser, uint32_t line)
{
	parser->sections.items[parser->section].last_line = line;
	parser->section = parser->sections.items[parser->section].parent;
}

static bool is_followed_by_zero(struct lexer lexer)
{
	struct token token;

	if (!lexer_next(&lexer, &token) || !span_equal(token.text, SPAN("0")))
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
			(struct condition){ parser->frames.count, top(parser)->kind != FRAME_SCOPE,
					    is_zero };
		if (is_zero && parser->skipped_from == 0)
			parser->skipped_from = parser->conditions.count;
		begin_section(parser, token->line, 0);
	} else if (parser->conditions.count > 0 && (is_end || span_starts_with(name, SPAN("el")))) {
		const size_t count = parser->conditions.count;
		const uint32_t previous = parser->section;
		struct condition *const condition = &parser->conditions.items[count - 1];

		if (parser->skipped_from == 0 || parser->skipped_from == count)
			parser->skipped_from =
				!is_end && condition->frame_count != parser->frames.count &&
						(condition->is_in_function ||
						 top(parser)->kind != FRAME_SCOPE)
					? count
					: 0;
		condition->is_zero = false;
		end_section(parser, token->line);
		if (is_end)
			parser->conditions.count--;
		else
			begin_section(parser, token->line, previous);
	}
}

/* In a branch that is not followed, each line stands by itself. */
static void skip_code(struct parser *parser, const struct token *token)
{
	const bool is_comment = parser->conditions.items[parser->skipped_from - 1].is_zero;

	parser->lines.items[token->line].signs |= SIGN_UNKNOWN;
	if (!is_comment && token->kind == TOKEN_WORD && !parser->lines.items[token->line].statement)
		claim_lines(parser,
			    add_statement(parser, token,
					  parser->function ? STATEMENT_ACTIVE : STATEMENT_UNKNOWN),
			    token);
}

static void read_directive_token(struct parser *parser, const struct token *token)
{
	/* Some compilers and options put a macro's branches on its definition. */
	parser->lines.items[token->line].signs |= SIGN_UNKNOWN;
	if (parser->follows_define)
		table_intern(&parser->macros, parser->arena, token->text, struct span);
	parser->follows_define =
		token->kind == TOKEN_DIRECTIVE && span_equal(directive_name(token), SPAN("define"));
	if (token->kind == TOKEN_DIRECTIVE)
		read_directive(parser, token);
	else if (token->kind == TOKEN_WORD && prevents_profiling(token->text))
		parser->pragma_traits = FUNCTION_UNPROFILED;
}

static void read_token(struct parser *parser, const struct token *token)
{
	reach_line(parser, token->last_line);
	if (token->kind == TOKEN_COMMENT)
		return;
	parser->lines.items[token->line].has_word |= token->kind != TOKEN_PUNCTUATOR;
	if (token->in_directive)
		read_directive_token(parser, token);
	else if (parser->skipped_from)
		skip_code(parser, token);
	else
		read_code(parser, token);
}

/* A statement that is still open at the end was misread, unless it is only macros. */
static void end_text(struct parser *parser)
{
	const uint32_t last_line = (uint32_t)parser->lines.count - 1;

	for (; parser->frames.count > 0; parser->frames.count--) {
		const struct frame *const frame = top(parser);

		share_signs(parser);
		if (frame->statement.has_name || frame->statement.depth > 0)
			parser->statements.items[frame->statement.number].kind = STATEMENT_UNKNOWN;
		if (frame->function)
			end_function(parser, last_line);
	}
	while (parser->section)
		end_section(parser, last_line);
}

struct outline outline_read(struct span text, struct arena *arena)
{
	struct parser parser = { lexer_start(text), text.data, .arena = arena };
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
	vector_free(&parser.sharing);
	return (struct outline){
		.lines = vector_move_to(arena, &parser.lines),
		.functions = vector_move_to(arena, &parser.functions),
		.statements = vector_move_to(arena, &parser.statements),
		.sections = vector_move_to(arena, &parser.sections),
		.line_count = (uint32_t)parser.lines.count - 1,
		.function_count = (uint32_t)parser.functions.count - 1,
		.statement_count = (uint32_t)parser.statements.count - 1,
		.section_count = (uint32_t)parser.sections.count - 1,
	};
}
