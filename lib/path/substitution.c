#include "path/substitution.h"

#include <ctype.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "base/regex.h"

struct substitution {
	struct regex regex;
	struct buffer replacement; /* in PCRE2's extended syntax */
	uint32_t options;          /* for pcre2_substitute() */
};

/* The expression taken apart. */
struct expression {
	struct span pattern;
	struct span replacement;
	bool verbatim; /* between single quotes, as in Perl, nothing is interpolated */
	const char *flags;
};

static const char *skip_spaces(const char *text)
{
	while (isspace((unsigned char)*text))
		text++;
	return text;
}

static char closer_of(char opener)
{
	static const char openers[] = "([{<";
	const char *const bracket = strchr(openers, opener);

	if (bracket)
		return ")]}>"[bracket - openers];
	return opener;
}

/* Reads from the delimiter at `text`. Gives the closing one, or NULL. */
static const char *read_part(const char *text, struct span *part)
{
	if (!ispunct((unsigned char)*text) || *text == '\\')
		return NULL;

	const char closer = closer_of(*text);
	int depth = 1;

	for (const char *at = text + 1; *at; at++) {
		if (*at == '\\' && at[1]) {
			at++;
		} else if (*at == closer && --depth == 0) {
			*part = (struct span){ text + 1, (size_t)(at - text - 1) };
			return at;
		} else if (*at == *text) {
			depth++;
		}
	}
	return NULL;
}

static bool split(const char *text, struct expression *expression, struct error *error)
{
	const char *start = skip_spaces(text);
	const char *end = NULL;

	if (*start == 's') {
		start = skip_spaces(start + 1);
		end = read_part(start, &expression->pattern);
	}
	if (end) {
		start = *end == *start ? end : skip_spaces(end + 1);
		end = read_part(start, &expression->replacement);
	}
	if (!end)
		return fail_as(error, ERROR_USAGE, "expected the form s#PATTERN#REPLACEMENT#FLAGS");
	expression->verbatim = *end == '\'';
	expression->flags = end + 1;
	return true;
}

static bool read_flags(const char *flags, uint32_t *compile_options, uint32_t *options,
		       struct error *error)
{
	static const char letters[] = "imsx";
	static const uint32_t meanings[] = { PCRE2_CASELESS, PCRE2_MULTILINE, PCRE2_DOTALL,
					     PCRE2_EXTENDED };

	for (; isalpha((unsigned char)*flags); flags++) {
		const char *const letter = strchr(letters, *flags);

		if (letter)
			*compile_options |= meanings[letter - letters];
		else if (*flags == 'g')
			*options |= PCRE2_SUBSTITUTE_GLOBAL;
		else
			return fail_as(
				error, ERROR_USAGE,
				"the flag '%c' is not supported; the flags are g, i, m, s and x",
				*flags);
	}
	flags = skip_spaces(flags);
	if (*skip_spaces(flags + (*flags == ';')))
		return fail_as(error, ERROR_USAGE, "unexpected '%s' after the replacement", flags);
	return true;
}

static void add_literal(struct buffer *out, char c)
{
	if (c == '$' || c == '\\')
		buffer_add_char(out, c);
	buffer_add_char(out, c);
}

/* `group` is a number or a name. */
static bool add_group(struct substitution *substitution, struct span group, struct error *error)
{
	struct buffer name = { 0 };
	uint32_t groups = 0;
	char *end;

	buffer_add(&name, group);
	pcre2_pattern_info(substitution->regex.code, PCRE2_INFO_CAPTURECOUNT, &groups);

	const unsigned long number = strtoul(buffer_string(&name), &end, 10);
	const bool exists = *end || group.size == 0
				    ? pcre2_substring_number_from_name(substitution->regex.code,
								       (PCRE2_SPTR)name.data) > 0
				    : number <= groups;

	buffer_free(&name);
	if (!exists)
		return fail_as(error, ERROR_USAGE, "the pattern has no group '%.*s'",
			       SPAN_ARGS(group));
	buffer_printf(&substitution->replacement, "${%.*s}", SPAN_ARGS(group));
	return true;
}

/* Translates what follows a dollar sign, and takes it off *rest. */
static bool add_variable(struct substitution *substitution, struct span *rest, struct error *error)
{
	const size_t brace = span_starts_with(*rest, SPAN("+{")) ? 1 : 0;
	const char *const closer = memchr(rest->data, '}', rest->size);
	struct span group = { rest->data, 0 };
	size_t used;

	if (rest->data[0] == '&') {
		group = SPAN("0");
		used = 1;
	} else if (rest->data[brace] == '{' && closer) {
		used = (size_t)(closer + 1 - rest->data);
		group = (struct span){ rest->data + brace + 1, used - brace - 2 };
	} else {
		while (group.size < rest->size && isdigit((unsigned char)rest->data[group.size]))
			group.size++;
		used = group.size;
	}
	if (used == 0)
		return fail_as(
			error, ERROR_USAGE,
			"Perl variables such as '$%.*s' are not supported; write \\$ for a dollar sign",
			SPAN_ARGS(*rest));
	*rest = span_after(*rest, used);
	return add_group(substitution, group, error);
}

static bool add_escape(struct substitution *substitution, const char *escaped, struct error *error)
{
	if (*escaped >= '1' && *escaped <= '9')
		return add_group(substitution, (struct span){ escaped, 1 }, error);
	if (strchr("ULulEt", *escaped))
		buffer_printf(&substitution->replacement, "\\%c", *escaped);
	else if (isalnum((unsigned char)*escaped))
		return fail_as(
			error, ERROR_USAGE,
			"'\\%c' is not supported in the replacement; write \\\\ for a backslash",
			*escaped);
	else
		add_literal(&substitution->replacement, *escaped);
	return true;
}

static bool translate_replacement(struct substitution *substitution,
				  const struct expression *expression, struct error *error)
{
	struct span rest = expression->replacement;
	bool ok = true;

	while (ok && rest.size > 0) {
		const char c = rest.data[0];

		rest = span_after(rest, 1);

		const bool special = rest.size > 0 && !expression->verbatim;

		if (special && c == '$') {
			ok = add_variable(substitution, &rest, error);
		} else if (special && c == '\\') {
			ok = add_escape(substitution, rest.data, error);
			rest = span_after(rest, 1);
		} else {
			add_literal(&substitution->replacement, c);
		}
	}
	buffer_string(&substitution->replacement); /* PCRE2 wants a pointer even for no text */
	return ok;
}

struct substitution *substitution_new(const char *text, bool ignore_case, struct error *error)
{
	struct substitution *const substitution = memory_new(1, sizeof(*substitution));
	struct expression expression;
	uint32_t compile_options = ignore_case ? PCRE2_CASELESS : 0;

	substitution->options = PCRE2_SUBSTITUTE_EXTENDED | PCRE2_SUBSTITUTE_UNSET_EMPTY |
				PCRE2_SUBSTITUTE_OVERFLOW_LENGTH;
	if (split(text, &expression, error) &&
	    read_flags(expression.flags, &compile_options, &substitution->options, error) &&
	    regex_compile(&substitution->regex, expression.pattern, compile_options, error) &&
	    translate_replacement(substitution, &expression, error))
		return substitution;
	substitution_free(substitution);
	return NULL;
}

enum substitution_result substitution_apply(const struct substitution *substitution,
					    struct span *subject, struct arena *arena)
{
	const struct buffer *const replacement = &substitution->replacement;
	PCRE2_SIZE size = subject->size + replacement->size + 1;

	if (*substitution->regex.has_given_up)
		return SUBSTITUTION_NO_MATCH;

	/* If the result does not fit, the first call says how large it is. */
	for (int attempt = 0; attempt < 2; attempt++) {
		char *const result = arena_alloc(arena, size);
		const int count = pcre2_substitute(substitution->regex.code,
						   (PCRE2_SPTR)subject->data, subject->size, 0,
						   substitution->options, substitution->regex.match,
						   NULL, (PCRE2_SPTR)replacement->data,
						   replacement->size, (PCRE2_UCHAR *)result, &size);

		if (count == 0)
			return SUBSTITUTION_NO_MATCH;
		if (count > 0) {
			*subject = (struct span){ result, size };
			return SUBSTITUTION_DONE;
		}
		if (count != PCRE2_ERROR_NOMEMORY)
			break;
	}
	*substitution->regex.has_given_up = true;
	return SUBSTITUTION_GAVE_UP;
}

void substitution_free(struct substitution *substitution)
{
	if (!substitution)
		return;
	regex_free(&substitution->regex);
	buffer_free(&substitution->replacement);
	memory_free(substitution);
}
