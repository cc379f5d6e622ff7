#include "cli/arguments.h"

#include "cli/spelling.h"
#include "cli/values.h"

struct parser {
	char *const *next;
	enum command_bit command;
	struct settings *settings;
	struct error *error;
};

static bool applies(const struct parser *parser, const struct option_spec *spec)
{
	return spec->commands & parser->command && spec->type != OPTION_HEADING;
}

/* The value of an option that has none attached, or NULL if it is missing. */
static const char *take_value(struct parser *parser, const struct option_spec *spec)
{
	const char *const next = *parser->next;

	if (spec->type == OPTION_WHEN)
		return spec->choices[1];
	/* After -j, a word is its number if it looks like one, even a bad one. */
	if (spec->type == OPTION_WORKERS && !(next && value_is_number(next + (next[0] == '-'))))
		return "0";
	if (next)
		parser->next++;
	return next;
}

static bool apply(struct parser *parser, const struct option_spec *spec, const char *attached)
{
	const char *const value = attached || !spec->value ? attached : take_value(parser, spec);

	if (spec->value && !value)
		return fail_as(parser->error, ERROR_USAGE, "--%s needs a value: --%s %s",
			       spec->name, spec->name, spec->value);
	if (!spec->value && value)
		return fail_as(parser->error, ERROR_USAGE, "--%s takes no value", spec->name);
	*vector_push(&parser->settings->flags) = spec->name;
	return value_apply(spec, value, parser->settings, parser->error);
}

/* NULL, with the error set, if there is none of that name. */
static const struct option_spec *find_long(const struct parser *parser, struct span name)
{
	const struct option_spec *const found = option_find(parser->command, name);
	struct spelling spelling = { .typed = name };

	if (found)
		return found;
	for (const struct option_spec *spec = option_table; spec->commands; spec++)
		if (applies(parser, spec))
			spelling_offer(&spelling, spec->name);
	spelling_fail(&spelling, "option", "--", parser->error);
	return NULL;
}

static bool parse_long(struct parser *parser, const char *text)
{
	const char *const equals = strchr(text, '=');
	const struct option_spec *const spec =
		find_long(parser, (struct span){ text, strcspn(text, "=") });

	return spec && apply(parser, spec, equals ? equals + 1 : NULL);
}

static bool parse_letters(struct parser *parser, const char *letters)
{
	for (; *letters; letters++) {
		const struct option_spec *spec = option_table;

		while (spec->commands && !(applies(parser, spec) && spec->letter == *letters))
			spec++;
		if (!spec->commands)
			return fail_as(parser->error, ERROR_USAGE, "unknown option '-%c'",
				       *letters);
		if (spec->value)
			return apply(parser, spec, letters[1] ? letters + 1 : NULL);
		apply(parser, spec, NULL);
	}
	return true;
}

bool arguments_parse(char *const *arguments, enum command_bit command, struct settings *settings,
		     struct error *error)
{
	struct parser parser = { arguments, command, settings, error };
	bool options_ended = false;
	bool ok = true;

	while (ok && *parser.next) {
		const char *const word = *parser.next++;

		if (options_ended || word[0] != '-' || word[1] == '\0')
			*vector_push(&settings->operands) = word;
		else if (strcmp(word, "--") == 0)
			options_ended = true;
		else if (word[1] == '-')
			ok = parse_long(&parser, word + 2);
		else
			ok = parse_letters(&parser, word + 1);
	}
	return ok;
}
