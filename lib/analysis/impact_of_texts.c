/* Compares two revisions of a text piece by piece, and works out how far the difference can reach.
 */
#include "analysis/impact.h"
#include "base/hash.h"
#include "cxx/pieces.h"

/* After so many rounds, a search for what depends on some names takes everything. */
enum { MOST_ROUNDS = 16 };

enum { OLD, NEW, REVISIONS };

struct comparison {
	struct impact *impact;
	struct language language;
	struct arena *arena;
	struct pieces pieces[REVISIONS];
	const struct piece *
		*twins[REVISIONS]; /* by piece: the same one in the other text, or NULL */
	bool *is_touched;          /* by old piece: a function whose runs matter */

	/* What changed outside the bodies that only run */
	struct table names;
	bool changes_everything;
};

/* A header is a part of any number of units. */
static void widen(const struct comparison *comparison, const struct piece *piece, enum doubt doubt)
{
	impact_widen(comparison->impact,
		     comparison->language.role == ROLE_UNIT ? REACHES_UNIT : REACHES_ALL,
		     piece->function ? piece->function->name_line : piece->tokens->line, doubt);
}

static enum doubt doubt_of(const struct piece *piece)
{
	return piece->kind == PIECE_DECLARATION ? DOUBT_DECLARATION : DOUBT_DIRECTIVE;
}

static void add_name(struct table *names, struct span name, struct arena *arena)
{
	table_intern(names, arena, name, struct span);
}

/* Which of them a declaration declares is not known, so all count. */
static void add_names(struct comparison *comparison, const struct piece *piece)
{
	const uint32_t count =
		piece->kind == PIECE_DEFINE ? (uint32_t)smaller_of(piece->count, 2) : piece->count;

	if (piece->function)
		add_name(&comparison->names, piece->function->name, comparison->arena);
	for (uint32_t i = 0; !piece->function && i < count; i++)
		if (token_in(&piece->tokens[i], IS(NAME)))
			add_name(&comparison->names, piece->tokens[i].text, comparison->arena);
	comparison->changes_everything |= piece->kind == PIECE_DIRECTIVE;
}

static bool mentions(const struct piece *piece, const struct table *names)
{
	for (uint32_t i = 0; i < piece->count; i++)
		if (token_in(&piece->tokens[i], IS(NAME)) &&
		    table_find_span(names, piece->tokens[i].text))
			return true;
	return false;
}

/* Pieces that are alike pair up in their order. A function is known by its head. */
static void pair_pieces(struct comparison *comparison)
{
	struct namesakes {
		size_t first; /* plus 1 */
	};
	const struct pieces *const old = &comparison->pieces[OLD];
	const struct pieces *const fresh = &comparison->pieces[NEW];
	size_t *const next = arena_array(comparison->arena, size_t, old->count);
	struct table by_key = { 0 };

	for (size_t i = old->count; i-- > 0;) {
		void **const place = table_enter(&by_key, comparison->arena,
						 old->items[i].function ? old->items[i].head_hash
									: old->items[i].hash,
						 NULL, NULL);

		if (!*place)
			*place = arena_zeroed(comparison->arena, struct namesakes, 1);
		next[i] = ((struct namesakes *)*place)->first;
		((struct namesakes *)*place)->first = i + 1;
	}
	for (size_t i = 0; i < fresh->count; i++) {
		struct namesakes *const found = table_find(
			&by_key,
			fresh->items[i].function ? fresh->items[i].head_hash : fresh->items[i].hash,
			NULL, NULL);

		if (!found || found->first == 0)
			continue;
		comparison->twins[NEW][i] = &old->items[found->first - 1];
		comparison->twins[OLD][found->first - 1] = &fresh->items[i];
		found->first = next[found->first - 1];
	}
}

static bool may_be_constant(const struct comparison *comparison, const struct piece *function)
{
	return !comparison->language.is_plain_c &&
	       (piece_is_constant(function) || function->function->traits & FUNCTION_UNCLEAR);
}

static void change_declaration(struct comparison *comparison, const struct piece *piece)
{
	widen(comparison, piece, doubt_of(piece));
	if (!piece_is_private(piece, comparison->language.is_plain_c))
		impact_widen(comparison->impact, REACHES_ALL, piece->tokens->line, doubt_of(piece));
	add_names(comparison, piece);
}

/* Its body is another, or it has gone. */
static void change_function(struct comparison *comparison, const struct piece *old,
			    const struct piece *fresh)
{
	if (may_be_constant(comparison, old)) {
		widen(comparison, fresh ? fresh : old,
		      piece_is_constant(old) ? DOUBT_CONSTANT_FUNCTION : DOUBT_UNCLEAR_FUNCTION);
		add_names(comparison, old);
	}
	if (!fresh && !(comparison->language.is_plain_c && comparison->language.role == ROLE_UNIT))
		widen(comparison, old, DOUBT_LOST_FUNCTION);
	comparison->is_touched[old - comparison->pieces[OLD].items] = true;
}

/* An external function may take the place of a library's. In C++, any may be an overload. */
static void add_function(struct comparison *comparison, const struct piece *piece)
{
	const struct outline_function *const function = piece->function;
	const bool is_unclear = function->traits & FUNCTION_UNCLEAR ||
				piece_has(piece, piece->head_count, IS(ATTRIBUTE)) ||
				token_in(piece->tokens, IS(OPEN_SQUARE));
	bool has_namesake = false;
	bool is_mentioned = false;
	struct table name = { 0 };

	add_name(&name, function->name, comparison->arena);
	for (const struct piece *old = comparison->pieces[OLD].items;
	     !has_namesake && old < comparison->pieces[OLD].items + comparison->pieces[OLD].count;
	     old++) {
		has_namesake = old->function &&
			       !comparison->twins[OLD][old - comparison->pieces[OLD].items] &&
			       span_equal(old->function->name, function->name);
		is_mentioned |=
			comparison->language.is_plain_c && !is_mentioned && mentions(old, &name);
	}
	if (is_unclear || span_equal(function->name, SPAN("operator")) ||
	    !(function->traits & (FUNCTION_INTERNAL | FUNCTION_INLINE) || has_namesake))
		impact_widen(comparison->impact, REACHES_ALL, function->name_line,
			     DOUBT_NEW_FUNCTION);
	if (!comparison->language.is_plain_c || comparison->language.role != ROLE_UNIT ||
	    is_mentioned || has_namesake)
		widen(comparison, piece, DOUBT_NEW_FUNCTION);
	if (may_be_constant(comparison, piece))
		add_names(comparison, piece);
}

static void find_changes(struct comparison *comparison)
{
	const struct piece *latest = NULL;

	for (size_t i = 0;
	     i < comparison->pieces[NEW].count && comparison->impact->reach != REACHES_ALL; i++) {
		const struct piece *const piece = &comparison->pieces[NEW].items[i];
		const struct piece *const twin = comparison->twins[NEW][i];

		if (!twin && piece->function)
			add_function(comparison, piece);
		else if (!twin || (!piece->function && piece->is_member != twin->is_member))
			change_declaration(comparison, piece);
		else if (twin->hash != piece->hash)
			change_function(comparison, twin, piece);

		/* What has moved may have crossed any directive. */
		if (twin && latest && twin < latest) {
			widen(comparison, piece,
			      piece->function ? DOUBT_NEW_FUNCTION : doubt_of(piece));
			comparison->changes_everything |= !piece->function || !latest->function;
		}
		latest = twin ? twin : latest;
	}
	for (size_t i = 0; i < comparison->pieces[OLD].count; i++) {
		const struct piece *const piece = &comparison->pieces[OLD].items[i];

		if (!comparison->twins[OLD][i] && piece->function)
			change_function(comparison, piece, NULL);
		else if (!comparison->twins[OLD][i])
			change_declaration(comparison, piece);
	}
}

/* A test can read a unit's data without running any of its code. So the change must not flow into a
 * declaration that others see. */
static void follow_names(struct comparison *comparison)
{
	const struct pieces *const pieces = &comparison->pieces[NEW];

	for (uint32_t round = 1, known = UINT32_MAX; known != comparison->names.count; round++) {
		known = comparison->names.count;
		comparison->changes_everything |= round == MOST_ROUNDS;
		for (const struct piece *piece = pieces->items;
		     piece < pieces->items + pieces->count; piece++) {
			if ((piece->function && !may_be_constant(comparison, piece)) ||
			    !(comparison->changes_everything ||
			      mentions(piece, &comparison->names)))
				continue;
			add_names(comparison, piece);
			if (!piece_is_private(piece, comparison->language.is_plain_c)) {
				impact_widen(comparison->impact, REACHES_ALL,
					     comparison->impact->line, comparison->impact->doubt);
				return;
			}
		}
	}
}

static bool is_called_by_name(const struct outline_function *function)
{
	return is_identifier(function->name) && !span_equal(function->name, SPAN("operator")) &&
	       !(function->scope && span_equal(function->scope->name, function->name));
}

/* An optimiser may fold a call away, so that only the caller has counts. */
static void touch_callers(struct comparison *comparison)
{
	const struct pieces *const pieces = &comparison->pieces[OLD];
	struct table names = { 0 };

	for (uint32_t round = 1, known = UINT32_MAX;
	     known != names.count && comparison->impact->reach == REACHES_FUNCTIONS; round++) {
		known = names.count;
		for (size_t i = 0; i < pieces->count; i++) {
			const struct piece *const piece = &pieces->items[i];

			if (!comparison->is_touched[i] && !mentions(piece, &names))
				continue;
			if (piece->function
				    ? !is_called_by_name(piece->function) || round == MOST_ROUNDS ||
					      comparison->language.role != ROLE_UNIT
				    : piece->kind == PIECE_DEFINE ||
					      piece_has(piece, piece->count, IS(EQUALS)))
				widen(comparison, piece, DOUBT_OPTIMISED);
			if (!piece->function)
				continue;
			add_name(&names, piece->function->name, comparison->arena);
			if (!comparison->is_touched[i])
				line_set_add(&comparison->impact->callers,
					     piece->function->first_line,
					     piece->function->last_line);
		}
		comparison->impact->callers.count =
			known != names.count ? 0 : comparison->impact->callers.count;
	}
}

static void map_lines(const struct comparison *comparison, struct source_text *old_text)
{
	struct impact *const impact = comparison->impact;

	impact->old_line_count = text_line_count(old_text);
	impact->new_lines =
		arena_zeroed(comparison->arena, uint32_t, (size_t)impact->old_line_count + 2);
	for (size_t i = 0; i < comparison->pieces[OLD].count; i++) {
		const struct piece *const piece = &comparison->pieces[OLD].items[i];
		const struct piece *const twin = comparison->twins[OLD][i];

		for (uint32_t k = 0;
		     twin && twin->hash == piece->hash && k < smaller_of(piece->count, twin->count);
		     k++) {
			const struct token *const token = &piece->tokens[k];
			uint32_t *const new_line = &impact->new_lines[token->line];

			/* Pieces that share a line must go on doing so. */
			if (*new_line != 0 && *new_line != twin->tokens[k].line)
				widen(comparison, twin, DOUBT_DECLARATION);
			for (uint32_t more = 0; more <= token->last_line - token->line; more++)
				new_line[more] = twin->tokens[k].line + more;
		}
	}
}

void impact_of_texts(struct source_text *old_text, struct source_text *new_text,
		     struct language language, struct impact *impact)
{
	struct arena *const arena = old_text->arena;
	struct comparison comparison = { impact, language, arena,
					 .pieces = { pieces_cut(old_text, impact->maps_lines),
						     pieces_cut(new_text, impact->maps_lines) } };
	const struct pieces *const old = &comparison.pieces[OLD];

	for (size_t revision = OLD; revision < REVISIONS; revision++)
		comparison.twins[revision] = arena_zeroed(arena, const struct piece *,
							  comparison.pieces[revision].count);
	comparison.is_touched = arena_zeroed(arena, bool, old->count);
	pair_pieces(&comparison);
	find_changes(&comparison);
	if (impact->reach == REACHES_UNIT)
		follow_names(&comparison);
	if (!impact->is_plain)
		touch_callers(&comparison);
	for (size_t i = 0; i < old->count; i++)
		if (comparison.is_touched[i])
			line_set_add(&impact->functions, old->items[i].function->first_line,
				     old->items[i].function->last_line);
	if (impact->maps_lines)
		map_lines(&comparison, old_text);
}
