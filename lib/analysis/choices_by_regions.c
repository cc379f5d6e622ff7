/* Names the branches of LLVM's source-based coverage, which come with the place of their condition.
 */
#include "analysis/naming.h"

/* Clang ends a condition at the name of a macro, before its arguments. */
static struct span with_arguments(struct span text, struct span whole)
{
	struct lexer lexer =
		lexer_start(span_after(whole, (size_t)(text.data + text.size - whole.data)));
	struct token token;
	uint32_t depth = 0;

	if (text.size == 0 || !is_word_character(text.data[text.size - 1]))
		return text;
	while (lexer_next(&lexer, &token) && (depth > 0 || token_in(&token, IS(OPEN_PAREN)))) {
		depth += (uint32_t)token_in(&token, IS(OPEN_PAREN)) -
			 token_in(&token, IS(CLOSE_PAREN));
		if (depth == 0)
			return (struct span){ text.data,
					      (size_t)(token.text.data + 1 - text.data) };
	}
	return text;
}

/* It is empty if the region's is not known. For one within a macro, it is the use of that. */
static struct span text_of(struct source_text *text, const struct branch_block *block,
			   bool *is_macro)
{
	const struct route route = block->branches->route;
	const struct span line = text_line(text, block->line);
	const struct span last = text_line(text, block->line + route.more_lines);

	*is_macro = route.traits & ROUTE_IN_MACRO ||
		    (route.more_lines == 0 && route.end_column == route.column);
	if (route.column == 0 || route.column > line.size)
		return SPAN("");

	struct span rest = span_after(line, route.column - 1U);

	if (*is_macro)
		return is_identifier(rest) ? with_arguments(take_token(&rest), text->bytes)
					   : SPAN("");
	if (route.end_column == 0 || route.end_column > last.size + 1 || last.size == 0 ||
	    last.data + route.end_column - 1 <= rest.data)
		return SPAN("");
	return with_arguments(
		(struct span){ rest.data, (size_t)(last.data + route.end_column - 1 - rest.data) },
		text->bytes);
}

static int compare_place_with_token(const void *place, const void *token)
{
	const char *const start = ((const struct token *)token)->text.data;

	return ((const char *)place > start) - ((const char *)place < start);
}

/* *last_read is the statement whose decisions the chooser holds, as its conditions come in a row.
 */
static struct choice *find_condition(const struct naming *naming, struct span text, uint32_t node,
				     uint32_t *last_read)
{
	struct decisions *const decisions = naming->chooser->decisions;
	const struct term *found = NULL;

	if (*last_read != node) {
		decisions_start(decisions, &naming->body,
				naming->chooser->accountant->exclusions->file->language.is_plain_c);
		decisions_add(decisions, node);
		*last_read = node;
	}
	for (const struct term *term = decisions->terms;
	     !decisions->is_opaque && term < decisions->terms + decisions->term_count; term++) {
		if (term->kind != TERM_CONDITION && term->kind != TERM_RETEST)
			continue;

		const struct span own = naming_text(naming, term->text);

		if (span_equal(text, SPAN(":"))
			    ? decisions->items[term->decision].kind == DECISION_RANGE
			    : own.data == text.data && own.size == text.size)
			found = term;
	}
	return found ? choice_of_term(naming, found) : choice_enter(naming, CHOICE_CONDITION, text);
}

/* Clang's versions differ in which sense of a switch's value is "no case matched". The other is the
 * sum of its cases. */
static bool matches_when_true(const struct naming *naming, const struct branch_block *value,
			      uint32_t node)
{
	const struct body *const body = &naming->body;
	uint64_t matched = 0;

	for (uint32_t i = node + 1; i < body->nodes[node].end_node;
	     i = body->nodes[i].kind == NODE_SWITCH ? body->nodes[i].end_node : i + 1)
		if (body->nodes[i].kind == NODE_CASE)
			matched += choice_of_labels(naming, i, i + 1)->taken[SENSE_TRUE];
	return matched == value->branches[SENSE_TRUE].taken &&
	       matched != value->branches[SENSE_FALSE].taken;
}

static bool is_value_of_switch(const struct body *body, uint32_t node, const struct token *first,
			       struct span text)
{
	const struct span last = body->tokens[body->nodes[node].head_end - 2].text;

	return token_in(first - 1, IS(OPEN_PAREN) | IS(SEMICOLON)) &&
	       text.data + text.size == last.data + last.size;
}

static void name_block(const struct naming *naming, const struct branch_block *block,
		       bool takes_switches, uint32_t *last_read)
{
	const struct body *const body = &naming->body;
	bool is_macro;
	const struct span text = text_of(naming->text, block, &is_macro);

	if (text.size == 0)
		return;

	const struct token *const token =
		body->token_count ? bsearch(text.data, body->tokens, body->token_count,
					    sizeof(*token), compare_place_with_token)
				  : NULL;
	const uint32_t node = token ? body->owners[token - body->tokens] : 0;
	const enum node_kind kind = token ? body->nodes[node].kind : NODE_BLOCK;
	const bool is_switch = kind == NODE_SWITCH && !is_macro &&
			       token > body->tokens + body->nodes[node].first &&
			       is_value_of_switch(body, node, token, text);
	struct choice *choice;

	if (is_switch && !takes_switches)
		return;
	if (is_switch)
		choice = choice_enter(naming, CHOICE_NO_CASE, naming_head(naming, node));
	else if (kind == NODE_CASE)
		choice = choice_of_labels(naming, node, node + 1);
	else if (!token)
		choice = choice_enter(naming, is_macro ? CHOICE_MACRO : CHOICE_CONDITION, text);
	else if (is_macro)
		choice = choice_in_statement(naming, CHOICE_MACRO, text, node);
	else
		choice = find_condition(naming, text, node, last_read);

	const bool is_turned = is_switch && matches_when_true(naming, block, node);

	for (uint32_t k = 0; k < 2; k++)
		choice_give(naming, block, &block->branches[k],
			    (struct meaning){ choice, (uint8_t)(k ^ is_turned),
					      branch_block_is_hit(block) });
}

void name_by_regions(const struct naming *naming, struct line_range lines)
{
	const struct block_list *const blocks = naming->blocks;
	uint32_t last_read = UINT32_MAX;

	for (uint32_t pass = 0; pass < 2; pass++)
		for (size_t i = block_list_find(blocks, lines.first);
		     i < blocks->count && blocks->items[i].line <= lines.last; i++)
			if (!naming->chooser->meanings[i] && blocks->items[i].count == 2 &&
			    branch_block_is_from_regions(&blocks->items[i]))
				name_block(naming, &blocks->items[i], pass == 1, &last_read);
}
