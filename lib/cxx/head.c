#include "cxx/head.h"

#include "cxx/outline.h"

/* What has been seen so far, outside all brackets. */
struct survey {
	struct head head;
	uint32_t names;      /* a qualified one counts once */
	uint32_t name_lists; /* names that a parenthesis follows */
	bool has_type_keyword;
	bool is_qualified; /* the function's name is */
	bool has_return_type;
};

bool prevents_profiling(struct span name)
{
	return span_find(name, SPAN("no_profile")) || span_find(name, SPAN("no_instrument")) ||
	       span_find(name, SPAN("naked"));
}

/* Returns the index of the token that closes the bracket at `first`, or else of the last. */
static size_t skip_brackets(const struct token *tokens, size_t count, size_t first)
{
	const bool is_angle = token_in(&tokens[first], IS(LESS));
	int64_t depth = 0;
	int64_t angles = 0;

	for (size_t i = first; i < count; i++) {
		const struct token *const token = &tokens[i];

		if (token->kind != TOKEN_PUNCTUATOR)
			continue;
		depth += token_in(token, IS(OPEN_PAREN) | IS(OPEN_SQUARE)) -
			 token_in(token, IS(CLOSE_PAREN) | IS(CLOSE_SQUARE));
		if (is_angle && depth == 0)
			angles += token_in(token, IS(LESS)) - token_in(token, IS(GREATER)) -
				  2 * token_in(token, IS(TWO_GREATER));
		if (depth <= 0 && angles <= 0)
			return i;
	}
	return count - 1;
}

/* The traits that words show wherever they stand: in attributes and parameters too. */
static uint32_t traits_within(const struct token *tokens, size_t count, bool are_parameters)
{
	uint32_t traits = 0;

	for (size_t i = 0; i < count; i++) {
		if (!are_parameters && prevents_profiling(tokens[i].text))
			traits |= FUNCTION_UNPROFILED;
		if (are_parameters && token_in(&tokens[i], IS(AUTO)))
			traits |= FUNCTION_TEMPLATE;
	}
	return traits;
}

/* `name` stands before a parenthesis. Of several such, the function's is the last that does not
 * look like a macro. */
static void offer_name(struct survey *survey, const struct token *name, bool is_qualified)
{
	survey->name_lists++;
	if (survey->head.kind != HEAD_FUNCTION || !survey->head.name ||
	    !looks_like_macro(name->text)) {
		survey->head.name = name;
		survey->is_qualified = is_qualified;
		survey->has_return_type = survey->has_type_keyword || survey->names > 1;
	}
	survey->head.kind = HEAD_FUNCTION;
}

static void read_keyword(struct survey *survey, const struct token *token)
{
	struct head *const head = &survey->head;

	if (token_in(token, IS(STATIC)))
		head->traits |= FUNCTION_INTERNAL;
	else if (token_in(token, IS(INLINE) | IS(CONSTEXPR)))
		head->traits |= FUNCTION_INLINE;
	else if (token_in(token, IS(TEMPLATE)))
		head->traits |= FUNCTION_TEMPLATE;
	else if (token_in(token, IS(ENUM)))
		*head = (struct head){ HEAD_OTHER, token, head->traits, head->size };
	else if (token_in(token, IS(CLASS) | IS(STRUCT)) &&
		 !(head->name && token_in(head->name, IS(ENUM))))
		*head = (struct head){ HEAD_CLASS, NULL, head->traits, head->size };
}

/* Reads the word at `i`, and returns the index of the last token that belongs to it. */
static size_t read_word(struct survey *survey, const struct token *tokens, size_t count, size_t i)
{
	const struct token *const word = &tokens[i];
	const bool is_type = token_in(word, IS(TYPE) | IS(AUTO));
	const size_t lead = i > 0 && token_in(word - 1, IS(TILDE)) ? i - 1 : i;
	const bool is_qualified = lead > 0 && token_in(&tokens[lead - 1], IS(SCOPE));
	const bool is_operator = token_in(word, IS(OPERATOR));
	size_t next = i + 1;

	if (is_operator)
		for (next++; next < count && !token_in(&tokens[next], IS(OPEN_PAREN));)
			next++;
	else if (next < count && token_in(&tokens[next], IS(LESS)))
		next = skip_brackets(tokens, count, next) + 1;

	const bool has_list = next < count && token_in(&tokens[next], IS(OPEN_PAREN));
	const size_t last = has_list ? skip_brackets(tokens, count, next) : next - 1;

	if (has_list && token_in(word, IS(ATTRIBUTE) | IS(SPECIFIER) | IS(THROW))) {
		survey->head.traits |= traits_within(tokens + next, last - next, false);
		return last;
	}
	if (is_type || token_in(word, IS(TYPEOF))) {
		survey->has_type_keyword = true;
		return is_type ? i : last;
	}
	if (token_is_keyword(word) && !is_operator) {
		read_keyword(survey, word);
		return next - 1;
	}
	survey->names += !is_qualified;
	if (has_list) {
		offer_name(survey, word, is_qualified);
		survey->head.traits |= traits_within(tokens + next, last - next, true);
	} else if (survey->head.kind == HEAD_CLASS) {
		survey->head.name = word;
	}
	return last;
}

/* A plain function has one name for itself, and one for its type unless a keyword gives that. */
static bool has_macro(const struct survey *survey)
{
	return survey->name_lists != 1 || survey->names > (survey->has_type_keyword ? 1U : 2U) ||
	       !(survey->has_return_type || survey->is_qualified);
}

struct head head_read(const struct token *tokens, size_t count)
{
	struct survey survey = { .head.size = count };
	struct head *const head = &survey.head;

	if (count > 0 && tokens[count - 1].kind == TOKEN_STRING) /* extern "C" */
		return (struct head){ .kind = HEAD_NAMESPACE };
	for (size_t i = 0; i < count; i++) {
		const struct token *const token = &tokens[i];

		if (token_in(token, IS(NAMESPACE)))
			return (struct head){ HEAD_NAMESPACE, &tokens[count - 1],
					      i + 1 == count ? FUNCTION_INTERNAL : 0, count };
		if (token->kind == TOKEN_WORD) {
			i = read_word(&survey, tokens, count, i);
		} else if (token_in(token, IS(OPEN_PAREN) | IS(OPEN_SQUARE))) {
			const size_t last = skip_brackets(tokens, count, i);

			head->traits |= traits_within(token, last - i, false);
			if (token_in(token, IS(OPEN_PAREN)) && head->kind != HEAD_FUNCTION)
				*head = (struct head){ HEAD_FUNCTION, NULL, head->traits, count };
			i = last;
		} else if (token_in(token, IS(COLON)) && head->kind != HEAD_OTHER) {
			head->size = i;
			break;
		} else if (token_in(token, IS(ARROW)) && head->kind == HEAD_FUNCTION) {
			break;
		}
	}
	if (head->kind == HEAD_FUNCTION && has_macro(&survey))
		head->traits |= FUNCTION_UNCLEAR;
	return *head;
}
