#include "arguments.h"

#include <strings.h>

#include "base/buffer.h"
#include "engine/pool.h"
#include "spelling.h"
#include "tracefile/fields.h"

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

static bool is_number(const char *text)
{
	return *text && text[strspn(text, "0123456789")] == '\0';
}

static bool set_choice(const struct option_spec *spec, const char *value, int32_t *field,
		       struct error *error)
{
	struct buffer list = { 0 };

	for (int32_t i = 0; spec->choices[i]; i++) {
		if (strcmp(value, spec->choices[i]) == 0) {
			*field = i;
			return true;
		}
	}
	for (size_t i = 0; spec->choices[i]; i++)
		buffer_printf(&list, "%s%s", i == 0 ? "" : ", ", spec->choices[i]);
	error_set(error, PROBLEM_USAGE, "--%s cannot be '%s'; it is one of %s", spec->name, value,
		  buffer_string(&list));
	buffer_free(&list);
	return false;
}

static bool set_workers(const struct option_spec *spec, const char *value, uint32_t *field,
			struct error *error)
{
	const unsigned long count = strtoul(value, NULL, 10);

	if (!is_number(value) || count > MOST_WORKERS)
		return fail_as(error, PROBLEM_USAGE, "--%s needs a number from 0 to %d, not '%s'",
			       spec->name, MOST_WORKERS, value);
	*field = (uint32_t)count;
	return true;
}

static bool set_number(const struct option_spec *spec, const char *value, uint32_t *field,
		       struct error *error)
{
	return (field_number(span_of(value), field) && *field > 0) ||
	       fail_as(error, PROBLEM_USAGE, "--%s needs a number from 1 up, not '%s'", spec->name,
		       value);
}

static bool set_memory(const struct option_spec *spec, const char *value, uint64_t *field,
		       struct error *error)
{
	const size_t digits = strspn(value, "0123456789");
	const char *const unit = value + digits;
	const bool is_giga = strcasecmp(unit, "G") == 0 || strcasecmp(unit, "GB") == 0;
	uint32_t number;

	if (!field_number((struct span){ value, digits }, &number) ||
	    !(is_giga || !*unit || strcasecmp(unit, "M") == 0 || strcasecmp(unit, "MB") == 0))
		return fail_as(error, PROBLEM_USAGE,
			       "--%s needs a number of megabytes, such as 512 or 4G, not '%s'",
			       spec->name, value);
	*field = (uint64_t)number * MIB * (is_giga ? KIB : 1);
	return true;
}

static bool set_shard(const struct option_spec *spec, const char *value, struct shard *field,
		      struct error *error)
{
	return shard_parse(span_of(value), field) ||
	       fail_as(error, PROBLEM_USAGE,
		       "--%s needs K/N, with K from 1 to N and N at most %d, not '%s'", spec->name,
		       MOST_SHARDS, value);
}

static bool set_text(const struct option_spec *spec, const char *value, void *field,
		     struct error *error)
{
	if (!*value && spec->type != OPTION_NAME)
		return fail_as(error, PROBLEM_USAGE, "--%s needs a value that is not empty",
			       spec->name);
	if (spec->type == OPTION_LIST)
		*vector_push((string_list *)field) = value;
	else
		*(const char **)field = value;
	return true;
}

/* The value of an option that has none attached, or NULL if it is missing. */
static const char *take_value(struct parser *parser, const struct option_spec *spec)
{
	const char *const next = *parser->next;

	if (spec->type == OPTION_WHEN)
		return spec->choices[1];
	/* After -j, a word is its number if it looks like one, even a bad one. */
	if (spec->type == OPTION_WORKERS && !(next && is_number(next + (next[0] == '-'))))
		return "0";
	if (next)
		parser->next++;
	return next;
}

static bool apply_value(struct parser *parser, const struct option_spec *spec, const char *attached)
{
	const char *const value = attached ? attached : take_value(parser, spec);
	void *const field = (char *)parser->settings + spec->field;

	if (!value)
		return fail_as(parser->error, PROBLEM_USAGE, "--%s needs a value: --%s %s",
			       spec->name, spec->name, spec->value);
	if (spec->choices)
		return set_choice(spec, value, field, parser->error);
	if (spec->type == OPTION_WORKERS)
		return set_workers(spec, value, field, parser->error);
	if (spec->type == OPTION_NUMBER)
		return set_number(spec, value, field, parser->error);
	if (spec->type == OPTION_MEMORY)
		return set_memory(spec, value, field, parser->error);
	if (spec->type == OPTION_SHARD)
		return set_shard(spec, value, field, parser->error);
	return set_text(spec, value, field, parser->error);
}

static void apply_flag(const struct parser *parser, const struct option_spec *spec)
{
	void *const field = (char *)parser->settings + spec->field;

	if (spec->type == OPTION_COUNT)
		++*(uint32_t *)field;
	else
		*(bool *)field = spec->type == OPTION_SET;
}

/* NULL, with the error set, if there is none of that name. */
static const struct option_spec *find_long(const struct parser *parser, struct span name)
{
	struct spelling spelling = { .typed = name };

	for (const struct option_spec *spec = option_table; spec->commands; spec++) {
		if (!applies(parser, spec))
			continue;
		if (span_equal(name, span_of(spec->name)) ||
		    (spec->alias && span_equal(name, span_of(spec->alias))))
			return spec;
		spelling_offer(&spelling, spec->name);
	}
	spelling_fail(&spelling, "option", "--", parser->error);
	return NULL;
}

static bool parse_long(struct parser *parser, const char *text)
{
	const char *const equals = strchr(text, '=');
	const struct option_spec *const spec =
		find_long(parser, (struct span){ text, strcspn(text, "=") });

	if (!spec)
		return false;
	if (spec->value)
		return apply_value(parser, spec, equals ? equals + 1 : NULL);
	if (equals)
		return fail_as(parser->error, PROBLEM_USAGE, "--%s takes no value", spec->name);
	apply_flag(parser, spec);
	return true;
}

static bool parse_letters(struct parser *parser, const char *letters)
{
	for (; *letters; letters++) {
		const struct option_spec *spec = option_table;

		while (spec->commands && !(applies(parser, spec) && spec->letter == *letters))
			spec++;
		if (!spec->commands)
			return fail_as(parser->error, PROBLEM_USAGE, "unknown option '-%c'",
				       *letters);
		if (spec->value)
			return apply_value(parser, spec, letters[1] ? letters + 1 : NULL);
		apply_flag(parser, spec);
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
