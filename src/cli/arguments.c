#include "cli/arguments.h"

#include <strings.h>

#include "tracefile/fields.h"
#include "ui/spelling.h"

bool value_is_number(const char *text)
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
	error_set(error, ERROR_USAGE, "--%s cannot be '%s'; it is one of %s", spec->name, value,
		  buffer_string(&list));
	buffer_free(&list);
	return false;
}

static bool set_workers(const struct option_spec *spec, const char *value, uint32_t *field,
			struct error *error)
{
	const unsigned long count = strtoul(value, NULL, 10);

	if (!value_is_number(value) || count > MOST_WORKERS)
		return fail_as(error, ERROR_USAGE, "--%s needs a number from 0 to %d, not '%s'",
			       spec->name, MOST_WORKERS, value);
	*field = (uint32_t)count;
	return true;
}

static bool set_number(const struct option_spec *spec, const char *value, uint32_t *field,
		       struct error *error)
{
	const uint32_t least = spec->type == OPTION_NUMBER;

	return (field_number(span_of(value), field) && *field >= least) ||
	       fail_as(error, ERROR_USAGE, "--%s needs a number from %u up, not '%s'", spec->name,
		       least, value);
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
		return fail_as(error, ERROR_USAGE,
			       "--%s needs a number of megabytes, such as 512 or 4G, not '%s'",
			       spec->name, value);
	*field = (uint64_t)number * MIB * (is_giga ? KIB : 1);
	return true;
}

static bool set_shard(const struct option_spec *spec, const char *value, struct shard *field,
		      struct error *error)
{
	return shard_parse(span_of(value), field) ||
	       fail_as(error, ERROR_USAGE,
		       "--%s needs K/N, with K from 1 to N and N at most %d, not '%s'", spec->name,
		       MOST_SHARDS, value);
}

static bool set_text(const struct option_spec *spec, const char *value, void *field,
		     struct error *error)
{
	if (!*value && spec->type != OPTION_NAME)
		return fail_as(error, ERROR_USAGE, "--%s needs a value that is not empty",
			       spec->name);
	if (spec->type == OPTION_LIST)
		*vector_push((string_list *)field) = value;
	else
		*(const char **)field = value;
	return true;
}

static bool set_bit(const struct option_spec *spec, struct span word, uint32_t *field,
		    struct error *error)
{
	struct spelling spelling = { .typed = word };

	for (uint32_t i = 0; spec->choices[i]; i++) {
		if (span_compare_ignoring_case(word, span_of(spec->choices[i])) == 0) {
			*field |= UINT32_C(1) << i;
			return true;
		}
		spelling_offer(&spelling, spec->choices[i]);
	}
	return spelling_fail(&spelling, spec->name, "", error);
}

static bool set_bits(const struct option_spec *spec, const char *value, uint32_t *field,
		     struct error *error)
{
	for (struct span rest = span_of(value); rest.size > 0;) {
		const struct span word = span_trim(span_cut(&rest, ','));

		if (word.size > 0 && !set_bit(spec, word, field, error))
			return false;
	}
	return true;
}

static bool set_large(const struct option_spec *spec, const char *value, uint64_t *field,
		      struct error *error)
{
	return field_count(span_of(value), field) == COUNT_GOOD ||
	       fail_as(error, ERROR_USAGE, "--%s needs a number, not '%s'", spec->name, value);
}

static bool set_percent(const struct option_spec *spec, const char *value, struct percent *field,
			struct error *error)
{
	return percent_parse(span_of(value), field) ||
	       fail_as(error, ERROR_USAGE, "--%s needs a percentage from 0 to 100, not '%s'",
		       spec->name, value);
}

const struct report_format *value_as_report(const char *text, const char **path,
					    struct error *error)
{
	struct span rest = span_of(text);
	struct spelling spelling = { .typed = span_cut(&rest, ':') };

	*path = rest.data;
	if (rest.size == 0) {
		error_set(error, ERROR_USAGE,
			  "--report needs FORMAT:FILE, such as cobertura:coverage.xml, not '%s'",
			  text);
		return NULL;
	}
	for (const struct report_format *const *format = report_formats; *format; format++) {
		if (span_equal(spelling.typed, span_of((*format)->name)))
			return *format;
		spelling_offer(&spelling, (*format)->name);
	}
	spelling_fail(&spelling, "report format", "", error);
	return NULL;
}

static void note_given(given_list *given, struct given_option option)
{
	for (size_t i = 0; i < given->count; i++) {
		if (given->items[i].spec == option.spec) {
			given->items[i].origin = (enum option_origin)larger_of(
				given->items[i].origin, option.origin);
			return;
		}
	}
	*vector_push(given) = option;
}

bool value_apply(const struct option_spec *spec, const char *value, enum option_origin origin,
		 struct settings *settings, struct error *error)
{
	void *const field = option_field(spec, settings);
	const char *path;

	if (spec->path == PATH_AFTER_COLON && !value_as_report(value, &path, error))
		return false;
	note_given(&settings->given, (struct given_option){ spec, field, origin });
	switch (spec->type) {
	case OPTION_HEADING:
		break;
	case OPTION_SET:
	case OPTION_CLEAR:
		*(bool *)field = spec->type == OPTION_SET;
		break;
	case OPTION_COUNT:
		++*(uint32_t *)field;
		break;
	case OPTION_TEXT:
	case OPTION_NAME:
	case OPTION_LIST:
		return set_text(spec, value, field, error);
	case OPTION_CHOICE:
	case OPTION_WHEN:
		return set_choice(spec, value, field, error);
	case OPTION_NUMBER:
	case OPTION_LINES:
		return set_number(spec, value, field, error);
	case OPTION_BITS:
		return set_bits(spec, value, field, error);
	case OPTION_LARGE:
		return set_large(spec, value, field, error);
	case OPTION_PERCENT:
		return set_percent(spec, value, field, error);
	case OPTION_MEMORY:
		return set_memory(spec, value, field, error);
	case OPTION_SHARD:
		return set_shard(spec, value, field, error);
	case OPTION_WORKERS:
		return set_workers(spec, value, field, error);
	}
	return true;
}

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
	return value_apply(spec, value ? value : "", FROM_FLAG, parser->settings, parser->error);
}

/* NULL, with the error set, if there is none of that name. */
static const struct option_spec *find_long(const struct parser *parser, struct span name)
{
	const struct option_spec *const found = option_find(parser->command, name);
	struct spelling spelling = { .typed = name };

	if (found)
		return found;
	for (const struct option_spec *spec = option_table(); spec->commands; spec++)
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
		const struct option_spec *spec = option_table();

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

	while (ok && *parser.next && !settings->running.command) {
		const char *const word = *parser.next++;

		if (options_ended || word[0] != '-' || word[1] == '\0')
			*vector_push(&settings->operands) = word;
		else if (strcmp(word, "--") == 0 && command == FOR_RUN)
			settings->running.command = parser.next;
		else if (strcmp(word, "--") == 0)
			options_ended = true;
		else if (word[1] == '-')
			ok = parse_long(&parser, word + 2);
		else
			ok = parse_letters(&parser, word + 1);
	}
	return ok;
}
