#include "gcov/audit.h"

#include "base/hash.h"

const char *verdict_name(enum verdict verdict)
{
	static const char *const names[VERDICTS] = {
		[VERDICT_PAIRED] = "paired",         [VERDICT_NEVER_RUN] = "never run",
		[VERDICT_STALE] = "stale",           [VERDICT_TRUNCATED] = "truncated",
		[VERDICT_CORRUPT] = "corrupt",       [VERDICT_ORPHANED] = "orphaned",
		[VERDICT_UNREADABLE] = "unreadable", [VERDICT_CHANGED] = "changed",
	};

	return names[verdict];
}

/* VERDICTS for a problem that condemns no file. */
static enum verdict verdict_of(enum problem_kind kind)
{
	switch (kind) {
	case PROBLEM_STALE:
		return VERDICT_STALE;
	case PROBLEM_TRUNCATED:
		return VERDICT_TRUNCATED;
	case PROBLEM_CORRUPT:
		return VERDICT_CORRUPT;
	case PROBLEM_CHANGED:
		return VERDICT_CHANGED;
	case PROBLEM_ORPHANED:
		return VERDICT_ORPHANED;
	case PROBLEM_UNREADABLE:
	case PROBLEM_OLDER_FORMAT:
		return VERDICT_UNREADABLE;
	default:
		return VERDICTS;
	}
}

static bool same_text(const void *item, const void *key)
{
	return strcmp(item, key) == 0;
}

static bool is_culprit(const struct table *culprits, const char *path)
{
	return culprits->count && table_find(culprits, hash_bytes(span_of(path)), same_text, path);
}

static int compare_paths(const void *left, const void *right)
{
	return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void audit_take(struct audit *audit, const struct plan *plan, const problem_list *problems)
{
	struct arena arena = { 0 };
	struct table culprits = { 0 };

	for (size_t i = 0; i < problems->count; i++) {
		char *const path = problems->items[i].file;
		const enum verdict verdict = verdict_of(problems->items[i].kind);

		if (verdict == VERDICTS || is_culprit(&culprits, path))
			continue;
		*table_enter(&culprits, &arena, hash_bytes(span_of(path)), same_text, path) = path;
		*vector_push(&audit->files[verdict]) = path;
	}
	for (size_t i = 0; i < plan->units.count; i++) {
		const struct unit *const unit = &plan->units.items[i];

		if (is_culprit(&culprits, unit->notes->path))
			continue;
		for (size_t k = 0; k < unit->counts_count; k++)
			if (!is_culprit(&culprits, unit->counts[k]->path))
				*vector_push(&audit->files[VERDICT_PAIRED]) = unit->counts[k]->path;
	}
	for (size_t i = 0; i < plan->never_run.count; i++)
		if (!is_culprit(&culprits, plan->never_run.items[i]))
			*vector_push(&audit->files[VERDICT_NEVER_RUN]) = plan->never_run.items[i];

	for (enum verdict verdict = 0; verdict < VERDICTS; verdict++)
		vector_sort(&audit->files[verdict], compare_paths);
	arena_free(&arena);
}

void audit_free(struct audit *audit)
{
	for (enum verdict verdict = 0; verdict < VERDICTS; verdict++)
		vector_free(&audit->files[verdict]);
}
