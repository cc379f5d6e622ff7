#include "history/history.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/lines.h"
#include "base/path.h"
#include "diff/git.h"
#include "model/stamp.h"
#include "tracefile/fields.h"

#define FORMAT_LINE "covfold-history 1"
#define TOTALS_SUFFIX ".totals"
#define CAPTURE_SUFFIX ".info.gz"

enum { MOST_ANCESTORS = 10000, MOST_POINTS = 50, SHORT_ID = 12 };

/* What a file of totals says. */
struct entry {
	struct history_point point;
	uint64_t time;  /* of the commit */
	uint64_t order; /* of the records */
	uint64_t capture_digest;
};

struct component_key {
	struct span name; /* as an entry spells it */
	size_t index;
};

static const char *path_of(struct history *history, struct span commit, const char *suffix)
{
	return arena_printf(&history->arena, "%s/%.*s%s", history->directory, SPAN_ARGS(commit),
			    suffix);
}

static bool digest_file(const char *path, uint64_t *digest)
{
	struct buffer part = { 0 };
	const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	bool ok = fd >= 0;

	for (*digest = 0; ok && (ok = file_read_some(fd, &part, MIB)) && part.size > 0;
	     part.size = 0) {
		buffer_printf(&part, "%" PRIu64, *digest);
		*digest = hash_bytes(buffer_span(&part));
	}
	if (fd >= 0)
		close(fd);
	buffer_free(&part);
	return ok;
}

static bool take_number(struct span *line, uint64_t *number)
{
	return field_count(span_cut(line, ' '), number) == COUNT_GOOD;
}

/* Keeps the first ratio, which is that of lines. */
static bool take_totals(struct span *line, struct ratio *lines)
{
	bool ok = true;

	for (enum kind kind = 0; ok && kind < KINDS; kind++) {
		struct ratio ratio = { 0 };

		ok = take_number(line, &ratio.hit) && take_number(line, &ratio.found) &&
		     ratio.hit <= ratio.found;
		if (kind == KIND_LINES)
			*lines = ratio;
	}
	return ok;
}

/* Returns what is wrong with it, or NULL. It passes over the records that it does not know. */
static const char *parse_entry(struct span text, const struct table *components,
			       struct entry *entry)
{
	struct lines lines = lines_of(text);
	struct span line = { 0 };
	struct ratio ratio;
	bool ok = true;

	if (!lines_next(&lines, &line) || !span_equal(line, SPAN(FORMAT_LINE)))
		return span_starts_with(line, SPAN("covfold-history ")) ? "it is of another version"
									: "it is damaged";
	while (ok && lines_next(&lines, &line) && !span_equal(line, SPAN("end"))) {
		if (span_skip(&line, SPAN("time "))) {
			ok = take_number(&line, &entry->time) && take_number(&line, &entry->order);
		} else if (span_skip(&line, SPAN("capture "))) {
			ok = take_number(&line, &entry->capture_digest);
		} else if (span_skip(&line, SPAN("total "))) {
			ok = take_totals(&line, &entry->point.total);
		} else if (span_skip(&line, SPAN("component ")) &&
			   (ok = take_totals(&line, &ratio))) {
			const struct component_key *const key = table_find_span(components, line);

			if (key)
				entry->point.components[key->index] = ratio;
		}
	}
	return ok && span_equal(line, SPAN("end")) ? NULL : "it is damaged";
}

static const char *read_entry(struct history *history, struct span commit,
			      const struct table *components, struct entry *entry)
{
	struct buffer text = { 0 };
	struct error error;
	const char *const fault = file_read(path_of(history, commit, TOTALS_SUFFIX), &text, &error)
					  ? parse_entry(buffer_span(&text), components, entry)
					  : arena_copy(&history->arena, span_of(error.text)).data;

	entry->point.commit = arena_copy(&history->arena, commit).data;
	buffer_free(&text);
	return fault;
}

/* Enters the commits that have a file with the suffix. */
static void list_commits(struct history *history, struct span suffix, struct table *commits)
{
	DIR *const listing = opendir(history->directory);

	for (const struct dirent *file; listing && (file = readdir(listing));) {
		const struct span name = span_of(file->d_name);

		if (span_ends_with(name, suffix) &&
		    is_commit_id(span_first(name, name.size - suffix.size)))
			table_intern(commits, &history->arena,
				     span_first(name, name.size - suffix.size), struct span);
	}
	if (listing)
		closedir(listing);
}

static struct table index_components(const struct gate_rules *rules, struct arena *arena)
{
	struct table components = { 0 };
	struct buffer name = { 0 };

	for (size_t i = 0; i < rules->components.count; i++, name.size = 0) {
		escape_for_unicode(span_of(rules->components.items[i].name), &name);
		table_intern(&components, arena, buffer_span(&name), struct component_key)->index =
			i;
	}
	buffer_free(&name);
	return components;
}

static void offer_baseline(struct history *history, const struct entry *entry,
			   problem_list *problems)
{
	const char *const path = path_of(history, span_of(entry->point.commit), CAPTURE_SUFFIX);
	uint64_t digest;

	if (!file_exists(path))
		return;
	if (!digest_file(path, &digest) || digest != entry->capture_digest) {
		problems_add(problems, PROBLEM_HISTORY, "", 0, "%s is passed over: it is damaged",
			     path);
		return;
	}
	history->baseline = path;
	history->baseline_commit = entry->point.commit;
}

/* A commit that is recorded again is not its own baseline. */
static void walk_ancestors(struct history *history, struct span ancestors,
			   const struct table *commits, const struct gate_rules *rules,
			   problem_list *problems)
{
	const struct table components = index_components(rules, &history->arena);

	while (ancestors.size > 0) {
		struct span commit = span_cut(&ancestors, '\n');

		span_cut(&commit, ' ');

		const bool is_head = span_equal(commit, history->head);
		const bool may_be_baseline = history->wants_baseline && !history->baseline &&
					     !(is_head && history->records);
		const bool is_in_trend = history->trend.count < MOST_POINTS && !is_head;

		if (!table_find_span(commits, commit) ||
		    !(is_in_trend ||
		      (may_be_baseline && file_exists(path_of(history, commit, CAPTURE_SUFFIX)))))
			continue;

		struct entry entry = { .point.components =
					       arena_zeroed(&history->arena, struct ratio,
							    rules->components.count) };
		const char *const fault = read_entry(history, commit, &components, &entry);

		if (fault)
			problems_add(problems, PROBLEM_HISTORY, "", 0, "%s is passed over: %s",
				     path_of(history, commit, TOTALS_SUFFIX), fault);
		if (!fault && is_in_trend)
			*vector_push(&history->trend) = entry.point;
		if (!fault && may_be_baseline)
			offer_baseline(history, &entry, problems);
	}
}

static bool prepare_to_record(struct history *history, struct span checkout, struct error *error)
{
	for (struct span names = git_list_modified(checkout, &history->arena); names.size > 0;) {
		const struct span name = span_cut(&names, '\0');

		if (usual_role_of(name) != ROLE_OTHER)
			return fail_as(
				error, ERROR_USAGE,
				"--record keeps the coverage of a commit, and %.*s differs from HEAD",
				SPAN_ARGS(name));
	}
	history->capture = path_of(history, history->head, CAPTURE_SUFFIX);
	return file_make_parents(AT_FDCWD, history->capture, &(size_t){ 0 }) ||
	       fail_system(error, "cannot make %s", history->directory);
}

bool history_open(struct history *history, struct span checkout, const struct gate_rules *rules,
		  problem_list *problems, struct error *error)
{
	struct arena *const arena = &history->arena;
	struct table commits = { 0 };

	checkout = arena_copy(arena, checkout);
	history->head = git_list_ancestors(checkout, "HEAD", 1, arena);
	if (!take_number(&history->head, &history->head_time))
		return fail_as(error, ERROR_USAGE,
			       "--history needs a git checkout with a commit, and %s is none",
			       checkout.data);

	struct span start = history->head;

	if ((history->since && !git_merge_base(checkout, history->since, &start, arena, error)) ||
	    (history->records && !prepare_to_record(history, checkout, error)))
		return false;
	list_commits(history, SPAN(TOTALS_SUFFIX), &commits);
	if (commits.count > 0)
		walk_ancestors(history,
			       git_list_ancestors(checkout, start.data, MOST_ANCESTORS, arena),
			       &commits, rules, problems);
	if (history->baseline)
		problems_add(problems, PROBLEM_HISTORY, "", 0,
			     "the baseline is the coverage of commit %.*s", SHORT_ID,
			     history->baseline_commit);
	else if (history->wants_baseline)
		problems_add(
			problems, PROBLEM_HISTORY, "", 0,
			"%s has no capture of an earlier commit, so the rules that need a baseline are skipped",
			history->directory);
	return true;
}

static void add_totals(const char *key, const struct totals *totals, struct buffer *out)
{
	buffer_add(out, span_of(key));
	for (enum kind kind = 0; kind < KINDS; kind++)
		buffer_printf(out, " %" PRIu64 " %" PRIu64, totals_of(totals, kind).hit,
			      totals_of(totals, kind).found);
}

static bool write_entry(struct history *history, const struct sums *sums, uint64_t order,
			struct error *error)
{
	struct output output = output_named(path_of(history, history->head, TOTALS_SUFFIX));
	struct buffer text = { 0 };
	uint64_t digest;
	bool ok = digest_file(history->capture, &digest) ||
		  fail_system(error, "cannot read %s", history->capture);

	buffer_printf(&text, FORMAT_LINE "\ntime %" PRIu64 " %" PRIu64 "\ncapture %" PRIu64,
		      history->head_time, order, digest);
	add_totals("\ntotal", &sums->all.now, &text);
	for (size_t i = 0; i < sums->rules->components.count; i++) {
		if (sums->components[i].now.sources == 0)
			continue;
		add_totals("\ncomponent", &sums->components[i].now, &text);
		buffer_add_char(&text, ' ');
		escape_for_unicode(span_of(sums->rules->components.items[i].name), &text);
	}
	buffer_add(&text, SPAN("\nend\n"));
	ok = ok && output_open(&output, history->directory, error) &&
	     output_write(&output, buffer_span(&text), NULL, error) &&
	     output_commit(&output, error);
	output_close(&output);
	buffer_free(&text);
	return ok;
}

static int latest_first(const void *left, const void *right)
{
	const struct entry *const a = left;
	const struct entry *const b = right;

	return a->time != b->time ? compare_numbers(b->time, a->time)
				  : compare_numbers(b->order, a->order);
}

/* Runs take turns, where the file system has locks. The times of files are of no use, as a cache or
 * a branch does not keep them. */
bool history_record(struct history *history, struct output *capture, const struct sums *sums,
		    struct error *error)
{
	const int lock = open(history->directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	VECTOR(struct entry) others = { 0 };
	struct table commits = { 0 };
	uint64_t order = 0;
	uint32_t position = 0;

	if (lock >= 0)
		(void)flock(lock, LOCK_EX);
	list_commits(history, SPAN(CAPTURE_SUFFIX), &commits);
	for (const struct span *commit; (commit = table_next(&commits, &position));) {
		struct entry entry = { 0 };

		read_entry(history, *commit, &(struct table){ 0 }, &entry);
		order = larger_of(order, entry.order);
		if (!span_equal(*commit, history->head))
			*vector_push(&others) = entry;
	}

	const bool ok =
		output_commit(capture, error) && write_entry(history, sums, order + 1, error);

	vector_sort(&others, latest_first);
	for (size_t i = history->most_captures - 1; ok && i < others.count; i++)
		unlink(path_of(history, span_of(others.items[i].point.commit), CAPTURE_SUFFIX));
	vector_free(&others);
	if (lock >= 0)
		close(lock);
	return ok;
}

void history_free(struct history *history)
{
	vector_free(&history->trend);
	arena_free(&history->arena);
}
