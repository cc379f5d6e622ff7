#include "gate/git.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"

/* Gives 0, or the cause of a failure. */
static int spawn(const char *const *words, int output, pid_t *pid)
{
	posix_spawn_file_actions_t actions;
	int cause = posix_spawn_file_actions_init(&actions);

	if (cause == 0)
		cause = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
	if (cause == 0)
		cause = posix_spawnp(pid, words[0], &actions, NULL, (char *const *)words, environ);
	posix_spawn_file_actions_destroy(&actions);
	return cause;
}

/* *succeeded says how git ended, if it could be run at all. */
static bool run(const char *const *words, struct buffer *output, bool *succeeded,
		struct error *error)
{
	int ends[2];
	int status = -1;
	pid_t pid = 0;

	if (pipe2(ends, O_CLOEXEC) != 0)
		return fail_system(error, "cannot run git");

	const int cause = spawn(words, ends[1], &pid);

	close(ends[1]);

	const bool was_read = cause == 0 && file_read_some(ends[0], output, SIZE_MAX);

	close(ends[0]);
	while (cause == 0 && waitpid(pid, &status, 0) < 0 && errno == EINTR)
		continue;
	*succeeded = was_read && status == 0;
	return cause == 0 || fail_as(error, cause == ENOENT ? ERROR_USAGE : ERROR_SYSTEM,
				     "--since needs git, which cannot be run: %s", strerror(cause));
}

static bool find_merge_base(const char *revision, struct buffer *commit, struct error *error)
{
	const char *const words[] = { "git", "merge-base", revision, "HEAD", NULL };
	bool succeeded = false;

	if (revision[0] != '-' && !run(words, commit, &succeeded, error))
		return false;
	if (!succeeded || commit->size == 0)
		return fail_as(error, ERROR_USAGE,
			       "git finds no merge base of '%s' and HEAD; "
			       "a shallow clone must first fetch that revision and the history",
			       revision);
	commit->size--; /* the newline */
	return true;
}

/* The flags undo whatever the user's configuration might do to the output. */
bool git_diff_since(const char *revision, struct buffer *diff, struct error *error)
{
	struct buffer commit = { 0 };
	bool succeeded = false;
	bool ok = find_merge_base(revision, &commit, error);
	const char *const words[] = {
		"git",
		"-c",
		"diff.relative=false",
		"diff",
		"--no-color",
		"--no-ext-diff",
		"--no-textconv",
		"--find-renames",
		"--unified=0",
		"--submodule=diff",
		"--src-prefix=a/",
		"--dst-prefix=b/",
		buffer_string(&commit),
		"--",
		NULL,
	};

	ok = ok && run(words, diff, &succeeded, error) &&
	     (succeeded || fail_as(error, ERROR_SYSTEM, "git diff failed"));
	buffer_free(&commit);
	return ok;
}
