#include "diff/git.h"

#include <errno.h>

#include "base/file.h"
#include "base/path.h"
#include "diff/reader.h"
#include "system/subprocess.h"

enum { MOST_WORDS = 40 };

/* A command line for git, in the current repository or in a submodule. */
struct git_command {
	const char *words[MOST_WORDS];
};

/* In a hook, git's variables name the outer repository, and a submodule must not see them. */
static struct git_command command_in(const char *submodule, const char *const *arguments)
{
	const char *const leave[] = {
		"env", "-u", "GIT_DIR", "-u", "GIT_WORK_TREE", "-u", "GIT_INDEX_FILE",
		"git", "-C", submodule
	};
	struct git_command command = { { "git" } };
	size_t count = submodule ? COUNT_OF(leave) : 1;

	if (submodule)
		memcpy(command.words, leave, sizeof(leave));
	while (*arguments)
		command.words[count++] = *arguments++;
	return command;
}

#define GIT(submodule, ...) command_in(submodule, (const char *const[]){ __VA_ARGS__, NULL })

static bool fail_to_start(struct error *error)
{
	return fail_as(error, errno == ENOENT ? ERROR_USAGE : ERROR_SYSTEM,
		       "--since needs git, which cannot be run: %s", strerror(errno));
}

/* Sets *answer to what git prints, without the newline; it is empty if git fails. */
static bool ask(struct git_command command, struct arena *arena, struct span *answer,
		struct error *error)
{
	struct buffer output = { 0 };
	const enum subprocess_result result = subprocess_run(command.words, &output);

	if (result == SUBPROCESS_NOT_STARTED)
		return fail_to_start(error);
	output.size = result == SUBPROCESS_SUCCEEDED ? output.size : 0;
	output.size -= span_ends_with(buffer_span(&output), SPAN("\n"));
	*answer = arena_copy(arena, buffer_span(&output));
	buffer_free(&output);
	return true;
}

/* The flags undo whatever the user's configuration and attributes might do to the output. */
static bool read_diff(const char *submodule, struct span directory, const char *commit,
		      struct diff *diff, problem_list *problems, struct error *error)
{
	const struct git_command command =
		GIT(submodule, "-c", "diff.relative=false", "diff", "--no-color", "--no-ext-diff",
		    "--no-textconv", "--text", "--find-renames", "-l10000",
		    "--diff-algorithm=myers", "--indent-heuristic", "--unified=0", "--full-index",
		    "--submodule=short", "--ignore-submodules=untracked", "--src-prefix=a/",
		    "--dst-prefix=b/", commit, "--");
	struct subprocess git;

	if (!subprocess_start(&git, command.words))
		return fail_to_start(error);

	const bool was_read = diff_read(diff, directory, git.output, "git diff", problems);
	const bool succeeded = subprocess_finish(&git);

	return was_read && (succeeded || fail_as(error, ERROR_SYSTEM, "git diff failed"));
}

/* Finds what to compare a submodule with: its old commit, or an empty tree if it is new. *base is
 * empty if the submodule is not checked out, or lacks that commit. */
static bool find_base(const char *place, struct diff *diff, const struct diff_file *file,
		      struct span *base, struct error *error)
{
	struct arena *const arena = &diff->arena;
	struct span old_text;

	*base = SPAN("");
	if (!file_exists(path_resolve(arena, span_of(place), SPAN(".git")).data))
		return true;
	if (file->old_path.size == 0)
		return ask(GIT(place, "hash-object", "-t", "tree", "/dev/null"), arena, base,
			   error);
	if (!diff_old_text(diff, file, SPAN(""), arena, &old_text, error))
		return false;

	struct buffer commit = { 0 };

	span_skip(&old_text, SPAN("Subproject commit "));
	buffer_add(&commit, span_cut(&old_text, '\n'));
	buffer_add(&commit, SPAN("^{commit}"));

	const bool ok = ask(GIT(place, "rev-parse", "--quiet", "--verify", buffer_string(&commit)),
			    arena, base, error);

	buffer_free(&commit);
	return ok;
}

bool git_read_diff(const char *revision, struct diff *diff, problem_list *problems,
		   struct error *error)
{
	struct arena *const arena = &diff->arena;
	struct span base = { 0 };
	struct span top;

	if (revision[0] != '-' &&
	    !ask(GIT(NULL, "merge-base", revision, "HEAD"), arena, &base, error))
		return false;
	if (base.size == 0)
		return fail_as(error, ERROR_USAGE,
			       "git finds no merge base of '%s' and HEAD; "
			       "a shallow clone must first fetch that revision and the history",
			       revision);
	if (!read_diff(NULL, SPAN(""), base.data, diff, problems, error) ||
	    !ask(GIT(NULL, "rev-parse", "--show-toplevel"), arena, &top, error))
		return false;

	/* The list grows on the way, so nested submodules are reached too. */
	for (size_t i = 0; i < diff->files.count; i++) {
		struct diff_file *const file = diff->files.items[i];

		if (file->gap != GAP_SUBMODULE || file->is_deleted)
			continue;

		const char *const place = path_resolve(arena, top, file->path).data;

		if (!find_base(place, diff, file, &base, error) ||
		    (base.size > 0 &&
		     !read_diff(place, file->path, base.data, diff, problems, error)))
			return false;
		if (base.size > 0)
			file->gap = GAP_NONE;
	}
	return true;
}

bool git_list_untracked(const struct languages *languages, string_list *paths, struct arena *arena,
			struct error *error)
{
	struct span names;

	if (!ask(GIT(NULL, "ls-files", "-z", "--others", "--exclude-standard", "--full-name", "--",
		     ":/"),
		 arena, &names, error))
		return false;
	while (names.size > 0) {
		const struct span name = span_cut(&names, '\0');

		if (language_is_c(language_of(languages, name)))
			*vector_push(paths) = name.data;
	}
	return true;
}
