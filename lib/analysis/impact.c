/* A text is cut into its functions and a skeleton, which is all the rest. If the skeletons of the
 * two texts are equal, a function is known by its head and its place in the skeleton. */
#include "analysis/impact.h"

#include "analysis/analyser.h"
#include "base/table.h"
#include "cxx/lexer.h"
#include "cxx/outline.h"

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

struct hashed_text {
	VECTOR(struct hashed_token) skeleton;
	VECTOR(struct hashed_function) functions;
	struct table words; /* only their hashes */
};

/* In a directive, the blank in `#define F (x)` matters. */
static uint64_t hash_of(const struct token *token, struct span before)
{
	const bool is_joined = token->in_directive && token_in(token, IS(OPEN_PAREN)) &&
			       before.data + before.size == token->text.data;
	const struct span text =
		token->kind == TOKEN_DIRECTIVE ? directive_name(token) : token->text;

	return hash_combine(hash_bytes(text),
			    hash_pair(token->kind, 2U * token->in_directive + is_joined));
}

static void add_to_head(struct hashed_function *function, const struct token *token, uint64_t hash)
{
	function->key = hash_combine(function->key, hash);
	function->is_constant |=
		token_in(token, IS(CONSTEXPR)) || span_find(token->text, SPAN("CONSTEXPR"));
	function->has_attribute |= token_in(token, IS(ATTRIBUTE) | IS(OPEN_SQUARE));
}

/* A function whose end is not known stays in the skeleton. So do directives, except for an #if and
 * its like within a body. */
static struct hashed_text hash_text(struct source_text *text)
{
	const struct outline *const outline = text_outline(text);
	const struct outline_function *next = outline->functions + 1;
	const struct outline_function *const last = outline->functions + outline->function_count;
	struct hashed_text hashed = { 0 };
	struct hashed_function function = { 0 };
	struct lexer lexer = lexer_start(text->bytes);
	struct span before = SPAN("");
	bool in_section_directive = false;

	for (struct token token; lexer_next(&lexer, &token);) {
		const size_t offset = (size_t)(token.text.data - text->bytes.data);

		if (token.kind == TOKEN_COMMENT)
			continue;
		if (token.kind == TOKEN_WORD)
			*table_enter(&hashed.words, text->arena, hash_bytes(token.text), NULL,
				     NULL) = text;
		if (token.kind == TOKEN_DIRECTIVE)
			in_section_directive =
				span_is_among(directive_name(&token),
					      "if ifdef ifndef elif elifdef elifndef else endif");

		const uint64_t hash = hash_of(&token, before);
		const bool in_function = next <= last && next->end > 0 && offset >= next->start;

		before = token.text;
		if (in_function && offset >= next->body &&
		    (!token.in_directive || in_section_directive))
			function.body = hash_combine(function.body, hash);
		else if (in_function && !token.in_directive)
			add_to_head(&function, &token, hash);
		else
			*vector_push(&hashed.skeleton) =
				(struct hashed_token){ hash, token.line, token.in_directive };
		if (in_function && offset + token.text.size >= next->end) {
			function.outline = next++;
			function.key = hash_combine(function.key, hashed.skeleton.count);
			*vector_push(&hashed.functions) = function;
			function = (struct hashed_function){ 0 };
		}
	}
	return hashed;
}

static void give_up(struct impact *impact, uint32_t line, enum doubt doubt)
{
	if (!impact->doubt) {
		impact->doubt = doubt;
		impact->line = line;
	}
}

static void compare_skeletons(const struct hashed_text *old, const struct hashed_text *fresh,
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

	give_up(impact, first->line, is_directive ? DOUBT_DIRECTIVE : DOUBT_DECLARATION);
}

static void touch(struct impact *impact, const struct hashed_function *old)
{
	if (old->is_constant)
		give_up(impact, old->outline->name_line, DOUBT_CONSTANT_FUNCTION);
	*vector_push(&impact->functions) =
		(struct line_range){ old->outline->first_line, old->outline->last_line };
}

/* True if unchanged code cannot call this new function: it is static and overloads nothing. */
static bool is_out_of_reach(const struct hashed_function *fresh, const struct hashed_text *old,
			    bool is_plain_c)
{
	const struct outline_function *const function = fresh->outline;

	return (function->traits & (FUNCTION_INTERNAL | FUNCTION_UNCLEAR)) == FUNCTION_INTERNAL &&
	       !fresh->has_attribute && is_identifier(function->name) &&
	       !span_starts_with(function->name, SPAN("operator")) &&
	       (is_plain_c || !table_find(&old->words, hash_bytes(function->name), NULL, NULL));
}

void impact_of_texts(struct source_text *old_text, struct source_text *new_text, bool is_plain_c,
		     struct impact *impact)
{
	struct arena *const arena = old_text->arena;
	struct hashed_text old = hash_text(old_text);
	struct hashed_text fresh = hash_text(new_text);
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
			give_up(impact, function->outline->name_line, DOUBT_NEW_FUNCTION);
	}
	for (size_t i = 0; i < old.functions.count; i++)
		if (!old.functions.items[i].is_paired)
			touch(impact, &old.functions.items[i]);
	vector_free(&old.skeleton);
	vector_free(&old.functions);
	vector_free(&fresh.skeleton);
	vector_free(&fresh.functions);
}

/* Sets *old_file to the file before the diff, unless the impact is in doubt by then. */
static bool compare_texts(const struct changes *changes, const struct changed_file *changed,
			  struct arena *arena, struct source_file *old_file, struct impact *impact,
			  struct error *error)
{
	const struct diff_file *const file = changed->file;
	struct buffer bytes = { 0 };
	struct source_file local = { changes_local_path(changes, changed, arena), changed->language,
				     changes->rules, arena, .bytes = &bytes };
	struct source_text *const new_text =
		file->is_deleted ? &(struct source_text){ SPAN(""), .arena = arena }
				 : source_file_text(&local);
	struct span old_text = SPAN("");
	bool is_applied = false;
	bool ok = !new_text || diff_check_applied(&changes->diff, file, new_text->bytes, arena,
						  &is_applied, error);

	if (!ok || !new_text || !is_applied || (file->is_deleted && !file->patch))
		give_up(impact, 0, DOUBT_NOT_APPLIED);
	else if (changed->language.role < ROLE_FRAGMENT)
		give_up(impact, 0, DOUBT_NOT_C);
	else if (!file->is_copy)
		ok = diff_old_text(&changes->diff, file, new_text->bytes, arena, &old_text, error);
	*old_file = old_file_of(&local, old_text);
	if (ok && !impact->doubt)
		impact_of_texts(&old_file->text, new_text, changed->language.is_plain_c, impact);
	buffer_free(&bytes);
	return ok;
}

bool impact_of_source(const struct analysis *analysis, struct impact *impact, struct error *error)
{
	const struct changed_file *const changed = analysis->workings->changed;
	const struct source *const sum = &analysis->sum;
	struct source_file old_file;

	impact->file = changed->file->path;
	if (!compare_texts(analysis->workings->analyser->changes, changed, analysis->arena,
			   &old_file, impact, error))
		return false;
	if (impact->doubt || impact->functions.count == 0)
		return true;
	if (changed->has_aliases)
		give_up(impact, 0, DOUBT_ALIASES);
	if ((analysis->stamp.size > 0 ? fit_of_stamp(analysis->stamp, &old_file)
				      : fit_of_records(sum, &old_file, RECORDS_OF_TRACEFILE))
			    .answer != FIT_YES ||
	    text_renumbers_lines(&old_file.text))
		give_up(impact, 0, DOUBT_OLD_TEXT);
	for (size_t i = 0; i < impact->functions.count; i++) {
		const struct line_range range = impact->functions.items[i];

		if (source_find_line(sum, range.first) ==
		    source_find_line(sum, (uint64_t)range.last + 1))
			give_up(impact, range.first, DOUBT_FUNCTION_WITHOUT_DATA);
	}
	return true;
}

size_t impact_file_count(const struct analyser *analyser)
{
	return analyser->changes->count;
}

bool impact_of_file(const struct analyser *analyser, uint32_t number, struct impact *impact,
		    struct error *error)
{
	const struct changed_file *const changed = &analyser->changes->files[number - 1];
	struct arena arena = { 0 };
	struct source_file old_file;
	bool ok = true;

	impact->file = changed->file->path;
	if (changed->file->gap == GAP_SUBMODULE)
		give_up(impact, 0, DOUBT_SUBMODULE);
	else if (changed->file->gap != GAP_NONE && language_is_c(changed->language))
		give_up(impact, 0, DOUBT_NO_HUNKS);
	else if (changed->language.role >= ROLE_FRAGMENT)
		ok = compare_texts(analyser->changes, changed, &arena, &old_file, impact, error);
	else
		impact->is_ignored = true;
	if (impact->functions.count > 0)
		give_up(impact, impact->functions.items->first, DOUBT_FILE_WITHOUT_DATA);
	arena_free(&arena);
	return ok;
}
