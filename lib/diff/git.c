#include "diff/git.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "diff/reader.h"
#include "model/stamp.h"
#include "system/subprocess.h"

enum { MOST_WORDS = 40, LONGEST_REASON = 200 };

/* A repository to ask. */
struct place {
	const char *directory;
	bool ignores_variables; /* of git's, in the environment */
};

struct git_command {
	const char *words[MOST_WORDS];
};

/* In a hook, git's variables name the outer repository, so a submodule must not see them. And with
 * GIT_DIR set, git takes its working directory for the top. */
static struct git_command command_in(struct place place, const char *const *arguments)
{
	const char *const lead[] = {
		"env", "-u", "GIT_DIR",      "-u", "GIT_WORK_TREE", "-u", "GIT_INDEX_FILE",
		"git", "-C", place.directory
	};
	const size_t skipped = place.ignores_variables ? 0 : COUNT_OF(lead) - 3;
	struct git_command command = { 0 };
	size_t count = COUNT_OF(lead) - skipped;

	memcpy(command.words, lead + skipped, count * sizeof(*lead));
	while (*arguments)
		command.words[count++] = *arguments++;
	return command;
}

#define GIT(place, ...) command_in(place, (const char *const[]){ __VA_ARGS__, NULL })

/* One call of git. */
struct call {
	struct subprocess process;
	FILE *messages;
	char reason[LONGEST_REASON]; /* after call_finish(): its first complaint, if it made one */
};

static bool call_start(struct call *call, const struct git_command *command, struct error *error)
{
	*call = (struct call){ .messages = tmpfile() };
	if (subprocess_start(&call->process, command->words,
			     call->messages ? fileno(call->messages) : STDERR_FILENO))
		return true;
	error_set(error, errno == ENOENT ? ERROR_USAGE : ERROR_SYSTEM,
		  "--since needs git, which cannot be run: %s", strerror(errno));
	if (call->messages)
		fclose(call->messages);
	return false;
}

static bool call_finish(struct call *call)
{
	const bool succeeded = subprocess_finish(&call->process);

	if (!call->messages)
		return succeeded;
	rewind(call->messages);
	while (fgets(call->reason, sizeof(call->reason), call->messages) &&
	       span_starts_with(span_of(call->reason), SPAN("warning:")))
		continue;
	call->reason[strcspn(call->reason, "\n")] = '\0';
	fclose(call->messages);
	return succeeded;
}

/* Sets *answer to what git prints, without the newline. It is empty if git says no, and the call
 * fails if git complains. */
static bool ask(struct git_command command, struct arena *arena, struct span *answer,
		struct error *error)
{
	struct buffer output = { 0 };
	struct call call;

	*answer = SPAN("");
	if (!call_start(&call, &command, error))
		return false;

	const bool was_read = file_read_some(call.process.output, &output, SIZE_MAX);
	const bool succeeded = call_finish(&call) && was_read;

	output.size -= span_ends_with(buffer_span(&output), SPAN("\n"));
	if (succeeded)
		*answer = arena_copy(arena, buffer_span(&output));
	buffer_free(&output);
	return succeeded || !*call.reason ||
	       fail_as(error, ERROR_USAGE, "git says: %s", call.reason);
}

static struct span find_commit(struct place place, struct span revision, struct arena *arena)
{
	struct error ignored;
	struct span commit;

	ask(GIT(place, "rev-parse", "--quiet", "--verify",
		arena_printf(arena, "%.*s^{commit}", SPAN_ARGS(revision))),
	    arena, &commit, &ignored);
	return commit;
}

struct span git_find_commit(struct span directory, const char *revision, struct arena *arena)
{
	const struct span top = file_find_above(directory, ".git", arena);

	return top.size > 0
		       ? find_commit((struct place){ top.data, false }, span_of(revision), arena)
		       : SPAN("");
}

struct span git_list_tracked(struct span directory, struct arena *arena)
{
	struct span names = SPAN("");
	struct error ignored;

	if (file_find_above(directory, ".git", arena).size > 0)
		ask(GIT(((struct place){ directory.data, true }), "ls-files", "-z"), arena, &names,
		    &ignored);
	return names;
}

/* Nothing, if git cannot tell. */
static struct span ask_quietly(struct git_command command, struct arena *arena)
{
	struct span answer;

	ask(command, arena, &answer, &(struct error){ 0 });
	return answer;
}

struct span git_list_ancestors(struct span top, const char *commit, uint32_t most,
			       struct arena *arena)
{
	return ask_quietly(GIT(((struct place){ top.data, false }), "rev-list", "--timestamp",
			       arena_printf(arena, "--max-count=%u", (unsigned)most), commit, "--"),
			   arena);
}

struct span git_list_modified(struct span top, struct arena *arena)
{
	return ask_quietly(
		GIT(((struct place){ top.data, false }), "diff", "--name-only", "-z", "HEAD", "--"),
		arena);
}

bool git_merge_base(struct span top, const char *revision, struct span *commit, struct arena *arena,
		    struct error *error)
{
	const struct place place = { top.data, false };
	struct error cause = { ERROR_USAGE, .text = "git finds none" };
	struct span shallow;

	if (revision[0] != '-' &&
	    ask(GIT(place, "merge-base", revision, "HEAD"), arena, commit, &cause) &&
	    commit->size > 0)
		return true;
	ask(GIT(place, "rev-parse", "--is-shallow-repository"), arena, &shallow,
	    &(struct error){ 0 });
	return fail_as(
		error, cause.kind, "no merge base of '%s' and HEAD: %s%s", revision, cause.text,
		span_equal(shallow, SPAN("true"))
			? "; this shallow clone must first fetch that revision and the history"
			: "");
}

/* The flags undo whatever the user's configuration and attributes might do to the output. */
static bool read_diff(struct place place, struct span directory, const char *commit,
		      struct diff *diff, problem_list *problems, struct error *error)
{
	const struct git_command command =
		GIT(place, "-c", "diff.relative=false", "diff", "--no-color", "--no-ext-diff",
		    "--no-textconv", "--text", "--find-renames", "-l10000",
		    "--diff-algorithm=myers", "--indent-heuristic", "--unified=0", "--full-index",
		    "--submodule=short", "--ignore-submodules=untracked", "--src-prefix=a/",
		    "--dst-prefix=b/", commit, "--");
	struct call call;

	if (!call_start(&call, &command, error))
		return false;

	const bool was_read = diff_read(diff, directory, call.process.output, "git diff", problems);
	const bool succeeded = call_finish(&call);

	return was_read &&
	       (succeeded || fail_as(error, ERROR_SYSTEM, "git diff failed: %s", call.reason));
}

/* Finds what to compare a submodule with: its old commit, or an empty tree if it is new. *base is
 * empty if the submodule is not checked out, or lacks that commit. */
static bool find_base(struct place place, struct diff *diff, const struct diff_file *file,
		      struct span *base, struct error *error)
{
	struct arena *const arena = &diff->arena;
	struct span old_text;

	*base = SPAN("");
	if (!file_exists(path_resolve(arena, span_of(place.directory), SPAN(".git")).data))
		return true;
	if (file->old_path.size == 0)
		return ask(GIT(place, "hash-object", "-t", "tree", "/dev/null"), arena, base,
			   error);
	if (!diff_old_text(diff, file, SPAN(""), arena, &old_text, error))
		return false;
	span_skip(&old_text, SPAN("Subproject commit "));
	*base = find_commit(place, span_cut(&old_text, '\n'), arena);
	return true;
}

bool git_read_diff(struct span top, const char *commit, struct diff *diff, problem_list *problems,
		   struct error *error)
{
	if (!read_diff((struct place){ top.data, false }, SPAN(""), commit, diff, problems, error))
		return false;

	/* The list grows on the way, so nested submodules are reached too. */
	for (size_t i = 0; i < diff->files.count; i++) {
		struct diff_file *const file = diff->files.items[i];
		struct span base;

		if (file->gap != GAP_SUBMODULE || file->is_deleted)
			continue;

		const struct place place = { path_resolve(&diff->arena, top, file->path).data,
					     true };

		if (!find_base(place, diff, file, &base, error) ||
		    (base.size > 0 &&
		     !read_diff(place, file->path, base.data, diff, problems, error)))
			return false;
		if (base.size > 0)
			file->gap = GAP_NONE;
	}
	return true;
}

bool git_list_untracked(struct span top, const struct languages *languages, string_list *paths,
			struct arena *arena, struct error *error)
{
	struct span names;

	if (!ask(GIT(((struct place){ top.data, false }), "ls-files", "-z", "--others",
		     "--exclude-standard", "--full-name", "--", ":/"),
		 arena, &names, error))
		return false;
	while (names.size > 0) {
		const struct span name = span_cut(&names, '\0');

		if (language_is_c(language_of(languages, name)))
			*vector_push(paths) = name.data;
	}
	return true;
}

struct span git_snapshot(struct span directory, struct arena *arena)
{
	const struct span top = file_find_above(directory, ".git", arena);
	struct span answer = SPAN("");
	struct error ignored;

	if (top.size > 0)
		ask(GIT(((struct place){ top.data, false }), "-c", "user.name=covfold", "-c",
			"user.email=covfold@invalid", "stash", "create"),
		    arena, &answer, &ignored);
	answer = span_cut(&answer, '\n');
	return is_commit_id(answer) ? arena_copy(arena, answer)
				    : git_find_commit(directory, "HEAD", arena);
}
