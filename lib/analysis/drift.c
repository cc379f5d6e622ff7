#include "analysis/drift.h"

#include "base/file.h"
#include "cxx/lexer.h"
#include "cxx/outline.h"
#include <assert.h>

/* How many tokens of a call's arguments tell it from another call. */
enum { CALL_TOKENS = 32 };

/* The hashes of a name's definitions and calls: added for the new text, and subtracted for the old.
 */
struct name_sum {
	struct span name;
	uint64_t sum;
};

static void add_to_name(struct reach *reach, struct span name, uint64_t hash, struct arena *arena)
{
	table_intern(&reach->names, arena, name, struct name_sum)->sum += hash;
}

/* `lexer` stands after a name. Returns 0 if that is no call. */
static uint64_t hash_call(struct lexer lexer)
{
	uint64_t hash = 0;
	int32_t depth = 0;
	struct token token;

	for (uint32_t i = 0; i < CALL_TOKENS && (i == 0 || depth > 0) && lexer_next(&lexer, &token);
	     i++) {
		depth += token_in(&token, IS(OPEN_PAREN)) - token_in(&token, IS(CLOSE_PAREN));
		hash = depth > 0 || i > 0 ? hash_combine(hash, hash_bytes(token.text)) : 0;
	}
	return hash;
}

/* `sign` is 1 or -1. Returns a hash of the code. */
static uint64_t add_text(struct reach *reach, struct span text, uint64_t sign, struct arena *arena,
			 struct arena *scratch)
{
	const struct outline outline = outline_read(text, scratch);
	uint64_t *const bodies = arena_zeroed(scratch, uint64_t, outline.function_count + 1);
	struct lexer lexer = lexer_start(text);
	uint64_t all = 0;

	for (struct token token; lexer_next(&lexer, &token);) {
		if (token.kind == TOKEN_COMMENT)
			continue;

		const uint64_t hash = hash_bytes(token.text);
		const uint64_t call = token_in(&token, IS(NAME)) ? hash_call(lexer) : 0;
		uint64_t *const body = &bodies[outline.lines[token.line].function];

		all = hash_combine(all, hash);
		*body = hash_combine(*body, hash);
		if (call)
			add_to_name(reach, token.text, sign * call, arena);
	}
	for (uint32_t i = 1; i <= outline.function_count; i++)
		add_to_name(reach, outline.functions[i].name, sign * bodies[i], arena);
	return all;
}

static void add_change(struct drift *drift, struct reach *reach, const struct changed_file *changed,
		       struct span from, struct span to, struct arena *scratch)
{
	if (is_documentation(changed->file->path) ||
	    (span_equal(from, to) && changed->file->gap == GAP_NONE))
		return;
	if (changed->language.role < ROLE_FRAGMENT || changed->file->gap != GAP_NONE)
		reach->is_opaque = reach->changes_code = true;
	else if (add_text(reach, from, UINT64_MAX, &drift->arena, scratch) !=
		 add_text(reach, to, 1, &drift->arena, scratch))
		reach->changes_code = true;
}

/* A file of either diff, or of both. */
struct file_pair {
	const struct changed_file *request;
	const struct changed_file *since_baseline;
};

static bool add_file(struct drift *drift, const struct changes *changes,
		     const struct baseline_texts *baseline, struct file_pair pair,
		     struct arena *scratch, struct error *error)
{
	const struct changed_file *const changed =
		pair.request ? pair.request : pair.since_baseline;
	struct buffer bytes = { 0 };
	struct error ignored;

	assert(changed);
	if (!file_read(changes_local_path(changes, changed, scratch).data, &bytes, &ignored))
		bytes.size = 0;

	const struct span now = { buffer_string(&bytes), bytes.size };
	struct span at_base = now;
	struct span at_baseline = now;
	const bool ok = (!pair.request || diff_old_text(&changes->diff, pair.request->file, now,
							scratch, &at_base, error)) &&
			(!pair.since_baseline ||
			 diff_old_text(&changes->since_baseline->diff, pair.since_baseline->file,
				       now, scratch, &at_baseline, error));

	if (ok && pair.request)
		add_change(drift, &drift->request, changed, at_base, now, scratch);

	/* The baseline may have been captured just before this text was committed. */
	if (ok && !table_find(&baseline->digests, text_digest(at_base, scratch), NULL, NULL))
		add_change(drift, &drift->target, changed, at_baseline, at_base, scratch);
	buffer_free(&bytes);
	return ok;
}

bool drift_find(struct drift *drift, const struct changes *changes,
		const struct baseline_texts *baseline, struct error *error)
{
	const struct changes *const other = changes->since_baseline;
	struct arena scratch = { 0 };
	bool ok = true;

	for (size_t i = 0, k = 0;
	     ok && other && changes->has_diff && (i < changes->count || k < other->count);
	     arena_reset(&scratch)) {
		const int order = i == changes->count ? 1
				  : k == other->count ? -1
						      : span_compare(changes->files[i].file->path,
								     other->files[k].file->path);
		const struct file_pair pair = { order <= 0 ? &changes->files[i++] : NULL,
						order >= 0 ? &other->files[k++] : NULL };

		ok = add_file(drift, changes, baseline, pair, &scratch, error);
	}
	arena_free(&scratch);
	return ok;
}

static bool reaches(const struct reach *reach, struct span function)
{
	const struct name_sum *const name = table_find_span(&reach->names, function);

	return function.size > 0 && name && name->sum != 0;
}

enum owner drift_owner(const struct drift *drift, struct span function)
{
	const bool by_request = reaches(&drift->request, function);
	const bool by_target = reaches(&drift->target, function);

	if (!drift->target.changes_code)
		return OWNER_REQUEST;
	if (!drift->request.changes_code || (by_target && !by_request))
		return OWNER_TARGET;
	return by_request && !by_target && !drift->target.is_opaque ? OWNER_REQUEST : OWNER_UNKNOWN;
}
