/* A text is cut into its functions and a skeleton, which is all the rest. If the skeletons of the
 * two texts are equal, a function is known by its head and its place in the skeleton. */
#include "gate/impact.h"

#include "base/hash.h"
#include "base/table.h"
#include "cxx/lexer.h"
#include "cxx/outline.h"
#include "cxx/text.h"

struct hashed_token {
	uint64_t hash;
	uint32_t line;
	bool in_directive;
};

struct hashed_function {
	const struct outline_function *outline;
	uint64_t key;
	uint64_t body;
	bool is_constant;   /* the compiler may run it */
	bool has_attribute; /* which may make it run with no call */
	bool is_paired;
};

struct anatomy {
	struct outline outline;
	VECTOR(struct hashed_token) skeleton;
	VECTOR(struct hashed_function) functions;
	struct table words; /* only their hashes */
};

struct cutter {
	struct anatomy *anatomy;
	uint32_t next;                   /* in the outline: the function that comes next */
	size_t head;                     /* in the skeleton: where its head may begin */
	struct hashed_function function; /* that one, so far */
	bool in_body;
	bool in_section_directive; /* the current directive is an #if or its like */
	int64_t depth;             /* of braces in the body */
	struct token previous;
};

static bool is(const struct token *token, const char *words)
{
	return token_among(token->text, words);
}

/* In a directive, the blank in `#define F (x)` matters. */
static uint64_t hash_of(const struct cutter *cutter, const struct token *token)
{
	const struct span before = cutter->previous.text;
	const bool is_joined = token->in_directive && is(token, "(") &&
			       before.data + before.size == token->text.data;
	const struct span text =
		token->kind == TOKEN_DIRECTIVE ? directive_name(token) : token->text;

	return hash_combine(hash_bytes(text),
			    hash_pair(token->kind, 2U * token->in_directive + is_joined));
}

static void end_function(struct cutter *cutter)
{
	*vector_push(&cutter->anatomy->functions) = cutter->function;
	cutter->function = (struct hashed_function){ 0 };
	cutter->head = cutter->anatomy->skeleton.count;
	cutter->in_body = false;
	cutter->next++;
}

/* The member initializers of a constructor are a part of its body. */
static bool begins_body(const struct cutter *cutter, const struct token *token,
			const struct outline_function *function)
{
	if (token->in_directive || token->line < function->name_line ||
	    (function->name.size > 0 && token->text.data < function->name.data))
		return false;
	return (is(token, "{") && token->line == function->body_line) ||
	       (is(token, ":") && is(&cutter->previous, ") noexcept"));
}

/* Takes the head back off the skeleton. */
static void begin_body(struct cutter *cutter, const struct outline_function *function)
{
	struct anatomy *const anatomy = cutter->anatomy;
	uint64_t head = 0;

	while (anatomy->skeleton.count > cutter->head &&
	       anatomy->skeleton.items[anatomy->skeleton.count - 1].line >= function->first_line)
		head = hash_combine(head, anatomy->skeleton.items[--anatomy->skeleton.count].hash);
	cutter->function.outline = function;
	cutter->function.key = hash_combine(head, anatomy->skeleton.count);
	cutter->in_body = true;
	cutter->depth = 0;
}

static void add_to_body(struct cutter *cutter, const struct token *token, uint64_t hash)
{
	cutter->function.body = hash_combine(cutter->function.body, hash);
	if (token->in_directive)
		return;
	cutter->depth += is(token, "{") - is(token, "}");
	if (is(token, "}") && cutter->depth <= 0 &&
	    token->line == cutter->function.outline->last_line)
		end_function(cutter);
}

static void add_to_skeleton(struct cutter *cutter, const struct token *token, uint64_t hash)
{
	struct anatomy *const anatomy = cutter->anatomy;

	*vector_push(&anatomy->skeleton) =
		(struct hashed_token){ hash, token->line, token->in_directive };
	if (cutter->in_body)
		return;
	if (token->in_directive || is(token, "; { }")) {
		cutter->head = anatomy->skeleton.count;
		cutter->function.is_constant &= token->in_directive;
		cutter->function.has_attribute &= token->in_directive;
		return;
	}
	cutter->function.is_constant |=
		is(token, "constexpr consteval") || span_find(token->text, SPAN("CONSTEXPR"));
	cutter->function.has_attribute |= is(token, "__attribute__ __declspec [");
}

static void cut_token(struct cutter *cutter, const struct token *token)
{
	const struct outline *const outline = &cutter->anatomy->outline;
	const uint64_t hash = hash_of(cutter, token);

	if (token->kind == TOKEN_DIRECTIVE)
		cutter->in_section_directive = token_among(
			directive_name(token), "if ifdef ifndef elif elifdef elifndef else endif");
	if (cutter->in_body && token->line > cutter->function.outline->last_line)
		end_function(cutter);

	/* A function whose body was not found stays in the skeleton. */
	while (!cutter->in_body && cutter->next <= outline->function_count &&
	       token->line > outline->functions[cutter->next].body_line)
		cutter->next++;
	if (!cutter->in_body && cutter->next <= outline->function_count &&
	    begins_body(cutter, token, &outline->functions[cutter->next]))
		begin_body(cutter, &outline->functions[cutter->next]);
	if (cutter->in_body && (!token->in_directive || cutter->in_section_directive))
		add_to_body(cutter, token, hash);
	else
		add_to_skeleton(cutter, token, hash);
}

static struct anatomy anatomy_of(struct span text, struct arena *arena)
{
	struct anatomy anatomy = { .outline = outline_read(text, arena) };
	struct cutter cutter = { &anatomy, .next = 1, .previous.text = SPAN("") };
	struct lexer lexer = lexer_start(text);

	for (struct token token; lexer_next(&lexer, &token);) {
		if (token.kind == TOKEN_COMMENT)
			continue;
		if (token.kind == TOKEN_WORD)
			*table_enter(&anatomy.words, arena, hash_bytes(token.text), NULL, NULL) =
				arena;
		cut_token(&cutter, &token);
		cutter.previous = token;
	}
	if (cutter.in_body)
		end_function(&cutter);
	return anatomy;
}

static void give_up(struct impact *impact, uint32_t line, const char *why)
{
	if (!impact->unknown) {
		impact->unknown = why;
		impact->line = line;
	}
}

static void compare_skeletons(const struct anatomy *old, const struct anatomy *fresh,
			      struct impact *impact)
{
	size_t same = 0;

	while (same < old->skeleton.count && same < fresh->skeleton.count &&
	       old->skeleton.items[same].hash == fresh->skeleton.items[same].hash)
		same++;
	if (same == old->skeleton.count && same == fresh->skeleton.count)
		return;

	const struct hashed_token *const first = same < fresh->skeleton.count
							 ? &fresh->skeleton.items[same]
							 : &old->skeleton.items[same];
	const bool is_directive = first->in_directive || (same < old->skeleton.count &&
							  old->skeleton.items[same].in_directive);

	give_up(impact, first->line,
		is_directive ? "a macro or another directive changed"
			     : "a type, a variable or another declaration changed");
}

static void touch(struct impact *impact, const struct hashed_function *old)
{
	if (old->is_constant)
		give_up(impact, old->outline->name_line,
			"a function changed that the compiler may run");
	*vector_push(&impact->functions) =
		(struct line_range){ old->outline->first_line, old->outline->last_line };
}

/* Whether only code that changed too can call a new function. */
static bool is_out_of_reach(const struct hashed_function *fresh, const struct anatomy *old,
			    bool is_plain_c)
{
	const struct outline_function *const function = fresh->outline;

	return (function->traits & (FUNCTION_INTERNAL | FUNCTION_UNCLEAR)) == FUNCTION_INTERNAL &&
	       !fresh->has_attribute && is_identifier(function->name) &&
	       !span_starts_with(function->name, SPAN("operator")) &&
	       (is_plain_c || !table_find(&old->words, hash_bytes(function->name), NULL, NULL));
}

void impact_find(struct span old_text, struct span new_text, bool is_plain_c, struct arena *arena,
		 struct impact *impact)
{
	struct anatomy old = anatomy_of(old_text, arena);
	struct anatomy fresh = anatomy_of(new_text, arena);
	struct table by_key = { 0 };

	compare_skeletons(&old, &fresh, impact);
	for (size_t i = 0; i < old.functions.count; i++)
		*table_enter(&by_key, arena, old.functions.items[i].key, NULL, NULL) =
			&old.functions.items[i];
	for (size_t i = 0; i < fresh.functions.count; i++) {
		const struct hashed_function *const function = &fresh.functions.items[i];
		struct hashed_function *const twin = table_find(&by_key, function->key, NULL, NULL);

		if (twin)
			twin->is_paired = twin->body == function->body;
		else if (!is_out_of_reach(function, &old, is_plain_c))
			give_up(impact, function->outline->name_line,
				"a function is new or has a new head, and other code may now call it");
	}
	for (size_t i = 0; i < old.functions.count; i++)
		if (!old.functions.items[i].is_paired)
			touch(impact, &old.functions.items[i]);
	vector_free(&old.skeleton);
	vector_free(&old.functions);
	vector_free(&fresh.skeleton);
	vector_free(&fresh.functions);
}
