#include "cxx/demangle.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/memory.h"
#include "cxx/lexer.h"
#include "cxx/outline.h"

#ifdef HAVE_LIBIBERTY
#include <libiberty/demangle.h>
#endif

#if defined(HAVE_LIBIBERTY)

bool demangler_is_there(void)
{
	return true;
}

/* The parser of names recurses with no limit of its own. */
enum { LONGEST_SYMBOL = 16384, DEEPEST_NAME = 64 };

/* Rust's older names look like C++, but end in a word of an h and 16 hexadecimal digits. */
static bool may_be_rust(const char *name)
{
	for (const char *word = name; (word = strstr(word, "17h")); word++)
		if (strspn(word + 3, "0123456789abcdef") == 16)
			return true;
	return name[1] == 'R';
}

/* NULL if `name` cannot be demangled. */
static char *call_demangler(const char *name)
{
	char *const result = may_be_rust(name) ? rust_demangle(name, DMGL_PARAMS) : NULL;

	return result ? result : cplus_demangle_v3(name, DMGL_PARAMS);
}

/* A copy of a parsed name, in which the lists of arguments and parameters are empty. */
// NOLINTNEXTLINE(misc-no-recursion): DEEPEST_NAME bounds it
static struct demangle_component *without_arguments(struct demangle_component *node, uint32_t depth,
						    struct arena *arena)
{
	if (depth > DEEPEST_NAME)
		return node;

	struct demangle_component *const copy = arena_zeroed(arena, struct demangle_component, 1);

	copy->type = node->type;
	switch (node->type) {
	case DEMANGLE_COMPONENT_FUNCTION_TYPE:
	case DEMANGLE_COMPONENT_TEMPLATE_ARGLIST:
		return copy;
	case DEMANGLE_COMPONENT_TYPED_NAME:
	case DEMANGLE_COMPONENT_TEMPLATE:
	case DEMANGLE_COMPONENT_QUAL_NAME:
	case DEMANGLE_COMPONENT_LOCAL_NAME:
		copy->u.s_binary.right =
			without_arguments(node->u.s_binary.right, depth + 1, arena);
		/* fallthrough */
	case DEMANGLE_COMPONENT_CONST_THIS:
		copy->u.s_binary.left = without_arguments(node->u.s_binary.left, depth + 1, arena);
		return copy;
	default:
		return node;
	}
}

/* Printing the arguments is most of the cost of demangling. NULL if it cannot be done without. */
static char *call_demangler_briefly(const char *name, struct arena *arena)
{
	void *memory = NULL;
	size_t size;

	if (strlen(name) > LONGEST_SYMBOL || may_be_rust(name))
		return NULL;

	struct demangle_component *const tree =
		cplus_demangle_v3_components(name, DMGL_PARAMS, &memory);
	char *const result =
		tree ? cplus_demangle_print(DMGL_PARAMS, without_arguments(tree, 0, arena), 0,
					    &size)
		     : NULL;

	free(memory);
	return result;
}

#elif defined(HAVE_CXA_DEMANGLE)

/* From the C++ ABI, which declares it only for C++. */
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
char *__cxa_demangle(const char *mangled, char *buffer, size_t *size, int *status);

bool demangler_is_there(void)
{
	return true;
}

/* NULL if `name` cannot be demangled. */
static char *call_demangler(const char *name)
{
	int status;
	char *const result = __cxa_demangle(name, NULL, NULL, &status);

	if (status == -1)
		memory_exhausted();
	return result;
}

#else

bool demangler_is_there(void)
{
	return false;
}

static char *call_demangler(const char *name)
{
	(void)name;
	return NULL;
}

#endif

#ifndef HAVE_LIBIBERTY
static char *call_demangler_briefly(const char *name, struct arena *arena)
{
	(void)name;
	(void)arena;
	return NULL;
}
#endif

struct span function_symbol(struct span name)
{
	struct span symbol = name;
	const struct span file = span_cut(&symbol, ':');

	if (symbol.size == 0 || !span_find(file, SPAN(".")))
		return name;
	return is_word_character(symbol.data[0]) ? symbol : name;
}

bool is_mangled(struct span symbol)
{
	return span_starts_with(symbol, SPAN("_Z")) ||
	       (span_starts_with(symbol, SPAN("_R")) && symbol.size > 2 &&
		strchr("NI", symbol.data[2]) && span_find(symbol, SPAN("Cs")));
}

/* The C++ demangler leaves ::h and 16 digits on one of Rust's older names. */
static struct span without_rust_hash(struct span name)
{
	enum { DIGITS = 16, SIZE = DIGITS + 3 };

	if (name.size <= SIZE || !span_starts_with(span_after(name, name.size - SIZE), SPAN("::h")))
		return name;
	for (size_t i = name.size - DIGITS; i < name.size; i++)
		if (!isxdigit((unsigned char)name.data[i]))
			return name;
	return span_first(name, name.size - SIZE);
}

struct span demangle(struct span name, struct arena *arena)
{
	const struct span symbol = function_symbol(name);

	/* The demangler would take other names for types, and turn f into float. */
	char *const text =
		is_mangled(symbol) ? call_demangler(arena_copy(arena, symbol).data) : NULL;

	if (text) {
		const size_t prefix = name.size - symbol.size;
		const size_t size = strlen(text);
		char *const whole = arena_alloc(arena, prefix + size + 1);

		memcpy(whole, name.data, prefix);
		memcpy(whole + prefix, text, size + 1);
		name = (struct span){ whole, prefix + size };
	}
	free(text);
	return name;
}

struct span demangle_for_people(struct span name, struct arena *arena)
{
	const struct span spellings[][2] = {
		{ SPAN("std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >"),
		  SPAN("std::string") },
		{ SPAN("std::__1::basic_string<char, std::__1::char_traits<char>, std::__1::allocator<char> >"),
		  SPAN("std::string") },
		{ SPAN("std::basic_string_view<char, std::char_traits<char> >"),
		  SPAN("std::string_view") },
		{ SPAN("std::__cxx11::"), SPAN("std::") },
		{ SPAN("std::__1::"), SPAN("std::") },
		{ SPAN("[abi:cxx11]"), SPAN("") },
		{ SPAN("(anonymous namespace)::"), SPAN("") },
	};
	struct span rest = without_rust_hash(demangle(function_symbol(name), arena));
	char *const text = (char *)arena_copy(arena, rest).data; /* each spelling is shorter */
	size_t size = 0;

	for (rest.data = text; rest.size > 0;) {
		size_t plain = strcspn(rest.data, "s[(");

		while (rest.data[plain] == 's' && rest.data[plain + 1] != 't')
			plain += 1 + strcspn(rest.data + plain + 1, "s[(");
		memmove(text + size, rest.data, plain);
		size += plain;
		rest = span_after(rest, plain);

		size_t i = 0;

		while (i < COUNT_OF(spellings) &&
		       (*rest.data != *spellings[i][0].data || !span_skip(&rest, spellings[i][0])))
			i++;

		const struct span kept =
			i < COUNT_OF(spellings) ? spellings[i][1] : span_first(rest, 1);

		memmove(text + size, kept.data, kept.size);
		size += kept.size;
		if (i == COUNT_OF(spellings))
			rest = span_after(rest, kept.size);
	}
	return (struct span){ text, size };
}

/* Takes the symbol off what follows the word `operator`. */
static struct span take_operator(struct span *rest)
{
	size_t size = 0;

	if (span_starts_with(*rest, SPAN("()")) || span_starts_with(*rest, SPAN("[]")))
		size = 2;
	else
		while (size < rest->size && strchr("+-*/%^&|~!=<>,", rest->data[size]) &&
		       !(size > 0 && rest->data[size] == '<' && rest->data[size - 1] != '<'))
			size++;

	const struct span symbol = span_first(*rest, size);

	*rest = span_after(*rest, size);
	return symbol;
}

/* For what follows a closing parenthesis. Operands are printed in those, as in `(1)<(2)`. */
static bool is_less_than(struct span rest)
{
	return span_skip(&rest, SPAN("<(")) && !span_starts_with(rest, SPAN("anonymous"));
}

/* Takes off the group in brackets that *rest begins with. Within round ones, `<` may be anything.
 */
static void skip_group(struct span *rest)
{
	static const int8_t round_steps[256] = { ['('] = 1, ['['] = 1, [')'] = -1, [']'] = -1 };
	static const int8_t pointed_steps[256] = { ['<'] = 1, ['>'] = -1 };
	ptrdiff_t round = 0;
	ptrdiff_t pointed = 0;
	size_t size = 0;

	do {
		const unsigned char c = (unsigned char)rest->data[size++];

		round += round_steps[c];
		if (UNLIKELY(round < 0))
			round = 0;
		pointed += round == 0 ? pointed_steps[c] : 0;
		if (UNLIKELY(c == ')') && pointed > 0 && round == 0 &&
		    is_less_than(span_after(*rest, size)))
			size++;
	} while (size < rest->size && (round != 0 || pointed != 0));
	*rest = span_after(*rest, size);
}

/* A function that returns a pointer to a function or an array stands within that type, as in
 * `int (*f())[2]`. If *rest begins so, it becomes the function alone. */
static bool enter_declarator(struct span *rest)
{
	struct span after = *rest;

	if (rest->size < 2 || (rest->data[1] != '*' && rest->data[1] != '&'))
		return false;
	skip_group(&after);
	*rest = span_after(span_first(*rest, rest->size - after.size - 1), 1);
	while (span_skip(rest, SPAN("*")) || span_skip(rest, SPAN("&")) ||
	       span_skip(rest, SPAN(" const")))
		continue;
	return true;
}

/* What may follow the parameters of a function, after a space. */
static bool starts_with_qualifier(struct span rest)
{
	const struct span word = take_token(&rest);

	return !is_identifier(word) ? !span_starts_with(rest, SPAN("anonymous"))
				    : span_is_among(word, "const volatile restrict");
}

/* Appends the path of the type in `<Type<T> as Trait>`. */
static void add_rust_type(struct span group, struct buffer *stem)
{
	for (size_t i = 1;
	     i < group.size && (is_word_character(group.data[i]) || strchr(":&", group.data[i]));
	     i++)
		buffer_add_char(stem, group.data[i]);
}

/* As demangle(), but it may leave the lists of arguments and parameters empty. */
static struct span demangle_briefly(struct span symbol, struct arena *arena)
{
	char *const text = is_mangled(symbol)
				   ? call_demangler_briefly(arena_copy(arena, symbol).data, arena)
				   : NULL;
	const struct span result =
		text ? arena_copy(arena, span_of(text)) : demangle(symbol, arena);

	free(text);
	return result;
}

bool demangle_stem(struct span name, struct arena *arena, struct buffer *stem)
{
	struct span rest = demangle_briefly(function_symbol(name), arena);
	bool in_parameters = false; /* or past them */
	bool is_instance = false;

	stem->size = 0;
	if (is_mangled(rest))
		return false;
	rest = without_rust_hash(rest);
	while (rest.size > 0 && rest.data[0] != '.') { /* as in f.part.0 */
		const char c = rest.data[0];

		if (span_skip(&rest, SPAN("(anonymous namespace)::")))
			continue;
		if (c == '<' && stem->size == 0) { /* Rust's <Type as Trait>::f */
			const struct span start = rest;

			skip_group(&rest);
			add_rust_type(span_first(start, start.size - rest.size), stem);
			continue;
		}
		if (c == '(' && stem->size == 0 && enter_declarator(&rest))
			continue;
		if (c == '(' || c == '[' || c == '<') {
			in_parameters |= c == '(' && stem->size > 0;
			is_instance |= c == '<';
			skip_group(&rest);
			continue;
		}

		struct span token = span_first(rest, 1);

		while (is_word_character(c) && token.size < rest.size &&
		       is_word_character(rest.data[token.size]))
			token.size++;
		rest = span_after(rest, token.size);

		if (c == ' ' && !span_starts_with(rest, SPAN("<")) &&
		    !(in_parameters && starts_with_qualifier(rest))) { /* the return type ends */
			stem->size = 0;
			in_parameters = is_instance = false;
		} else if (c != ' ' || (in_parameters && span_starts_with(rest, SPAN("const")))) {
			buffer_add(stem, token);
		}
		if (!span_equal(token, SPAN("operator")))
			continue;
		buffer_add(stem, take_operator(&rest));
		if (rest.size > 1 && rest.data[0] == ' ' && rest.data[1] != '<')
			break; /* a conversion, whose type may be a parameter of the template */
	}
	stem->size -= span_ends_with(buffer_span(stem), SPAN("::")) ? 2 : 0; /* of Rust's f::<T> */
	return is_instance;
}

enum { DEEPEST_SCOPE = 32 };

struct guesser {
	const struct outline_scope *scopes[DEEPEST_SCOPE]; /* the innermost first */
	size_t depth;
	struct span *guesses;
	size_t count;
	struct buffer text;
	struct arena *arena;
};

static void add_guess(struct guesser *guesser)
{
	guesser->guesses[guesser->count++] =
		arena_copy(guesser->arena, buffer_span(&guesser->text));
	guesser->text.size = 0;
}

static void guess_demangled(struct guesser *guesser, struct span name)
{
	for (size_t i = guesser->depth; i-- > 0;)
		buffer_printf(&guesser->text, "%.*s::",
			      SPAN_ARGS(guesser->scopes[i]->name.size
						? guesser->scopes[i]->name
						: SPAN("(anonymous namespace)")));
	buffer_printf(&guesser->text, "%.*s(", SPAN_ARGS(name));
	add_guess(guesser);
}

/* `qualifier` is K for a const method. `own` is the mangled form of the unqualified name. */
static void guess_mangled(struct guesser *guesser, const char *qualifier, const char *own)
{
	struct buffer *const text = &guesser->text;

	buffer_printf(text, "_Z%s%s", guesser->depth > 0 ? "N" : "", qualifier);
	for (size_t i = guesser->depth; i-- > 0;) {
		const struct span scope = guesser->scopes[i]->name.size ? guesser->scopes[i]->name
									: SPAN("_GLOBAL__N_1");

		buffer_printf(text, "%zu%.*s", scope.size, SPAN_ARGS(scope));
	}
	buffer_printf(text, "%s%s", own, guesser->depth > 0 ? "E" : "");
	add_guess(guesser);
}

size_t guess_names(const struct outline_function *function, struct span guesses[MOST_GUESSES],
		   struct arena *arena)
{
	const struct span name = function->name;
	struct guesser guesser = { .guesses = guesses, .arena = arena };
	struct buffer own = { 0 };

	for (const struct outline_scope *scope = function->scope;
	     scope && guesser.depth < DEEPEST_SCOPE; scope = scope->parent)
		guesser.scopes[guesser.depth++] = scope;
	if (guesser.depth == 0) {
		buffer_add(&guesser.text, name);
		add_guess(&guesser);
	}
	guess_demangled(&guesser, name);
	if (span_starts_with(name, SPAN("~"))) {
		guess_mangled(&guesser, "", "D1");
		guess_mangled(&guesser, "", "D2");
	} else if (function->scope && span_equal(name, function->scope->name)) {
		guess_mangled(&guesser, "", "C1");
		guess_mangled(&guesser, "", "C2");
	} else {
		buffer_printf(&own, "L%zu%.*s", name.size,
			      SPAN_ARGS(name)); /* L marks a static one */
		guess_mangled(&guesser, "", buffer_string(&own) + 1);
		if (function->traits & FUNCTION_INTERNAL)
			guess_mangled(&guesser, "", buffer_string(&own));
		if (guesser.depth > 0)
			guess_mangled(&guesser, "K", buffer_string(&own) + 1);
	}
	buffer_free(&own);
	buffer_free(&guesser.text);
	return guesser.count;
}
