#include "analysis/choices.h"
#include "analysis/naming.h"
#include "base/hash.h"

struct span naming_text(const struct naming *naming, struct token_range tokens)
{
	const char *const start = naming->body.tokens[tokens.first].text.data;
	const struct span last = naming->body.tokens[tokens.end - 1].text;

	return (struct span){ start, (size_t)(last.data + last.size - start) };
}

struct span naming_head(const struct naming *naming, uint32_t node)
{
	const uint32_t first = naming->body.nodes[node].first;
	uint32_t end = (uint32_t)larger_of(naming->body.nodes[node].head_end, first + 1);

	end -= end > first + 1 && token_in(&naming->body.tokens[end - 1], IS(SEMICOLON));
	return naming_text(naming, (struct token_range){ first, end });
}

static bool is_same(const void *item, const void *key)
{
	const struct choice *const a = item;
	const struct choice *const b = key;

	return a->kind == b->kind && a->text.data == b->text.data && a->text.size == b->text.size;
}

struct choice *choice_enter(const struct naming *naming, enum choice_kind kind, struct span text)
{
	const uint32_t start = (uint32_t)(text.data - naming->text->bytes.data);
	void **const place = table_enter(&naming->chooser->choices, naming->text->arena,
					 hash_pair(start, (uint32_t)text.size), is_same,
					 &(struct choice){ text, .kind = kind });

	if (!*place) {
		struct choice *const choice = arena_array(naming->text->arena, struct choice, 1);
		const uint32_t line = text_line_at(naming->text, start);
		const uint32_t last_line =
			memchr(text.data, '\n', text.size)
				? text_line_at(naming->text, start + (uint32_t)text.size - 1)
				: line;

		*choice =
			(struct choice){ text, kind, line, last_line, .decision_line = last_line };
		*place = choice;
	}
	return *place;
}

static struct lead lead_after(uint32_t line, uint32_t last)
{
	return (struct lead){ line + 1, last, line + 1 };
}

/* What follows a statement in its block. An `else if` is followed by what follows its chain. */
static struct lead lead_past(const struct body *body, uint32_t node)
{
	while (body->nodes[body->nodes[node].parent].kind == NODE_IF &&
	       body->nodes[body->nodes[node].parent].end == body->nodes[node].end)
		node = body->nodes[node].parent;
	return lead_after(node_last_line(body, node),
			  node_last_line(body, body->nodes[node].parent));
}

static void set_leads(const struct body *body, uint32_t node, struct lead leads[2])
{
	const enum node_kind kind = body->nodes[node].kind;
	const uint32_t inner = kind == NODE_IF || kind == NODE_LOOP ? body_of_node(body, node) : 0;
	const uint32_t other = kind == NODE_IF ? body_of_else(body, node) : 0;

	if (kind == NODE_DO_TEST)
		leads[SENSE_FALSE] = lead_past(body, body->nodes[node].parent);
	if (inner == 0)
		return;
	leads[SENSE_TRUE] = lead_after(node_head_line(body, node), node_last_line(body, inner));
	leads[SENSE_FALSE] =
		other ? lead_after(node_last_line(body, inner), node_last_line(body, other))
		      : lead_past(body, node);
	if (other && node_first_line(body, other) > node_head_line(body, node))
		leads[SENSE_FALSE].shared_from = (uint32_t)smaller_of(leads[SENSE_FALSE].first,
								      node_first_line(body, other));
}

struct choice *choice_in_statement(const struct naming *naming, enum choice_kind kind,
				   struct span text, uint32_t node)
{
	struct choice *const choice = choice_enter(naming, kind, text);

	set_leads(&naming->body, node, choice->leads);
	return choice;
}

static struct choice *enter_term(const struct naming *naming, const struct term *term)
{
	const struct decision *const decision = &naming->chooser->decisions->items[term->decision];
	const struct token *const tokens = naming->body.tokens;
	const enum choice_kind kind = term->kind == TERM_RETEST          ? CHOICE_WHOLE
				      : decision->kind == DECISION_RANGE ? CHOICE_RANGE
									 : CHOICE_CONDITION;
	struct choice *const choice =
		choice_in_statement(naming, kind, naming_text(naming, term->text),
				    decision->kind < DECISION_ARMS ? term->node : 0);

	for (enum sense sense = SENSE_TRUE; decision->kind == DECISION_ARMS && sense <= SENSE_FALSE;
	     sense++)
		if (decision->arms[sense].first < decision->arms[sense].end)
			choice->leads[sense] =
				lead_after(tokens[decision->arms[sense].first - 2].last_line,
					   tokens[decision->arms[sense].end - 1].last_line);
	choice->decision_line = tokens[decision->text.end - 1].last_line;
	choice->is_negated = term->is_negated;
	return choice;
}

struct choice *choice_of_term(const struct naming *naming, const struct term *term)
{
	const struct decisions *const decisions = naming->chooser->decisions;
	const struct decision *const decision = &decisions->items[term->decision];
	struct choice *const choice = enter_term(naming, term);

	if (choice->parts || term->kind != TERM_CONDITION ||
	    naming->chooser->sum->blocks[BLOCK_CONDITIONS].count == 0)
		return choice;
	choice->parts = arena_array(naming->text->arena, struct choice *, decision->conditions);
	for (uint32_t i = decision->first_term; i < decision->end_term; i++)
		if (decisions->terms[i].kind == TERM_CONDITION &&
		    decisions->terms[i].decision == term->decision)
			choice->parts[choice->part_count++] =
				enter_term(naming, &decisions->terms[i]);
	return choice;
}

struct choice *choice_of_labels(const struct naming *naming, uint32_t first, uint32_t end)
{
	const struct body *const body = &naming->body;
	const struct node *const nodes = body->nodes;
	struct choice *const choice =
		choice_enter(naming, CHOICE_CASE,
			     naming_text(naming, (struct token_range){ nodes[first].first,
								       nodes[end - 1].end - 1 }));
	uint32_t last = end - 1;

	if (end - first > 1 && !choice->parts) {
		choice->parts = arena_array(naming->text->arena, struct choice *, end - first);
		for (uint32_t i = first; i < end; i++)
			choice->parts[choice->part_count++] = choice_enter(
				naming, CHOICE_CASE,
				naming_text(naming, (struct token_range){ nodes[i].first,
									  nodes[i].end - 1 }));
	}
	for (uint32_t i = end; i < nodes[nodes[first].parent].end_node &&
			       nodes[i].kind != NODE_CASE && nodes[i].kind != NODE_LABEL;
	     i = nodes[i].end_node)
		last = i;
	choice->leads[SENSE_TRUE] = (struct lead){
		choice->last_line + (last < end || node_first_line(body, end) > choice->last_line),
		node_last_line(body, last), choice->line
	};
	return choice;
}

void choice_give(const struct naming *naming, const struct branch_block *block,
		 const struct branch *branch, struct meaning meaning)
{
	struct meaning **const meanings = &naming->chooser->meanings[block - naming->blocks->items];

	if (!*meanings)
		*meanings = arena_zeroed(naming->text->arena, struct meaning, block->count);
	(*meanings)[branch - block->branches] = meaning;
	meaning.choice->is_compound |= meaning.sense == SENSE_INNER;
	if (meaning.sense > SENSE_FALSE)
		return;
	meaning.choice->has_senses = true;
	meaning.choice->taken[meaning.sense] =
		add_saturating(meaning.choice->taken[meaning.sense], branch->taken);
}

/* A function, or a declaration outside them. */
struct part {
	bool *is_done;
	struct line_range lines;
	uint32_t start;
	uint32_t end;
	bool shares_first; /* its line, with another function */
	bool shares_last;
};

static struct part part_around(const struct chooser *chooser, const struct outline *outline,
			       uint32_t line)
{
	const uint32_t number = outline->lines[line].function;
	const struct outline_function *const function = &outline->functions[number];
	const struct outline_statement *const statement =
		&outline->statements[outline->lines[line].statement];

	if (number == 0 && statement->kind != STATEMENT_DECLARATION)
		return (struct part){ .lines = { line, line } };
	if (number == 0)
		return (struct part){
			&chooser->is_done[outline->function_count + outline->lines[line].statement],
			{ statement->first_line, statement->last_line },
			statement->start,
			statement->end,
			statement[-1].last_line >= statement->first_line,
			statement < outline->statements + outline->statement_count &&
				statement[1].first_line <= statement->last_line
		};
	return (struct part){ &chooser->is_done[number],
			      { function->name_line, function->last_line },
			      function->body,
			      function->end,
			      function[-1].last_line >= function->name_line,
			      number < outline->function_count &&
				      function[1].first_line <= function->last_line };
}

const struct meaning *choices_of(struct chooser *chooser, const struct branch_block *block)
{
	struct accountant *const accountant = chooser->accountant;
	struct naming naming = { chooser, &chooser->sum->blocks[BLOCK_BRANCHES],
				 .text = accountant_text(accountant) };
	const struct outline *const outline = accountant->sections.outline;

	if (!naming.text || accountant->is_renumbered || block->line == 0 ||
	    block->line > text_line_count(naming.text))
		return NULL;
	if (!chooser->meanings) {
		chooser->meanings =
			arena_zeroed(naming.text->arena, struct meaning *, naming.blocks->count);
		chooser->is_done = arena_zeroed(naming.text->arena, bool,
						outline ? (size_t)outline->function_count +
								  outline->statement_count + 1
							: 1);
		chooser->is_optimised =
			span_find_rare(naming.text->bytes, SPAN("optimize(\""), 6) ||
			span_find_rare(naming.text->bytes, SPAN("GCC optimize"), 10);
		chooser->decisions = arena_array(naming.text->arena, struct decisions, 1);
	}

	struct meaning *const *const meanings = &chooser->meanings[block - naming.blocks->items];
	const struct part part = outline ? part_around(chooser, outline, block->line)
					 : (struct part){ .lines = { block->line, block->line } };

	if (!*meanings && part.is_done && !*part.is_done) {
		*part.is_done = true;
		if (part.end <= part.start ||
		    !sections_read_body(&accountant->sections, naming.text, part.start, part.end,
					&naming.body))
			naming.body = (struct body){ 0 };
		name_by_regions(&naming, part.lines);
		if (!chooser->is_optimised)
			name_by_routes(&naming,
				       (struct line_range){ part.lines.first + part.shares_first,
							    part.lines.last - part.shares_last });
	} else if (!*meanings && branch_block_is_from_regions(block)) {
		name_by_regions(&naming, (struct line_range){ block->line, block->line });
	}
	return *meanings;
}
