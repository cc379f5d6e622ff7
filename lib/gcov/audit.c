#include "gcov/audit.h"

#include "base/hash.h"

const char *fate_name(enum fate fate)
{
	static const char *const names[FATES] = {
		[FATE_PAIRED] = "paired",         [FATE_NEVER_RUN] = "never run",
		[FATE_STALE] = "stale",           [FATE_TRUNCATED] = "truncated",
		[FATE_CORRUPT] = "corrupt",       [FATE_ORPHANED] = "orphaned",
		[FATE_UNREADABLE] = "unreadable", [FATE_CHANGED] = "changed",
	};

	return names[fate];
}

/* FATES for a problem that condemns no file. */
static enum fate fate_of(enum problem_kind kind)
{
	switch (kind) {
	case PROBLEM_STALE:
		return FATE_STALE;
	case PROBLEM_TRUNCATED:
		return FATE_TRUNCATED;
	case PROBLEM_CORRUPT:
		return FATE_CORRUPT;
	case PROBLEM_CHANGED:
		return FATE_CHANGED;
	case PROBLEM_ORPHANED:
		return FATE_ORPHANED;
	case PROBLEM_UNREADABLE:
	case PROBLEM_OLDER_FORMAT:
		return FATE_UNREADABLE;
	default:
		return FATES;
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

void audit_take(struct audit *audit, const struct pairs *pairs, const problem_list *problems)
{
	struct arena arena = { 0 };
	struct table culprits = { 0 };

	for (size_t i = 0; i < problems->count; i++) {
		char *const path = problems->items[i].file;
		const enum fate fate = fate_of(problems->items[i].kind);

		if (fate == FATES || is_culprit(&culprits, path))
			continue;
		*table_enter(&culprits, &arena, hash_bytes(span_of(path)), same_text, path) = path;
		*vector_push(&audit->files[fate]) = path;
	}
	for (size_t i = 0; i < pairs->units.count; i++) {
		const struct unit *const unit = &pairs->units.items[i];

		if (is_culprit(&culprits, unit->notes->path))
			continue;
		for (size_t k = 0; k < unit->counts_count; k++)
			if (!is_culprit(&culprits, unit->counts[k]->path))
				*vector_push(&audit->files[FATE_PAIRED]) = unit->counts[k]->path;
	}
	for (size_t i = 0; i < pairs->never_run.count; i++)
		if (!is_culprit(&culprits, pairs->never_run.items[i]))
			*vector_push(&audit->files[FATE_NEVER_RUN]) = pairs->never_run.items[i];

	for (enum fate fate = 0; fate < FATES; fate++)
		vector_sort(&audit->files[fate], compare_strings);
	arena_free(&arena);
}

void audit_free(struct audit *audit)
{
	for (enum fate fate = 0; fate < FATES; fate++)
		vector_free(&audit->files[fate]);
}
