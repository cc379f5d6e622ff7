#include "testing/run.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/cleanup.h"
#include "base/path.h"
#include "cli/arguments.h"
#include "commands.h"
#include "diff/git.h"
#include "invocation.h"
#include "report/tests/tests.h"
#include "run/builds.h"
#include "system/subprocess.h"
#include "testing/suite.h"
#include "ui/signals.h"

struct runner {
	struct command showing; /* the last step */
	struct settings *settings;
	struct arena *arena;
	struct span here;
	const char *directory; /* a temporary one; NULL until it is needed */
	struct roster carried;
	char failure[200]; /* is said last, where it will be seen */
	struct error error;
};

static const char *temporary_directory(struct runner *runner)
{
	const char *const parent = choose_temporary_directory(runner->settings, false);
	char *const name =
		arena_printf(runner->arena, "%s/covfold-XXXXXX",
			     path_resolve(runner->arena, runner->here, span_of(parent)).data);

	if (!runner->directory && (runner->directory = mkdtemp(name)))
		cleanup_add(runner->directory);
	if (!runner->directory)
		error_set_system(&runner->error, "cannot make a directory in %s", parent);
	return runner->directory;
}

/* The settings for an earlier step: those of the run itself, and none of what it reads or writes.
 */
static struct settings settings_of_step(const struct settings *all, const char *operand)
{
	struct settings settings = settings_default();

	*vector_push(&settings.operands) = operand;
	settings.workers = all->workers;
	settings.memory = all->memory;
	settings.temporary_directory = all->temporary_directory;
	settings.quiet = all->quiet;
	settings.conventions.is_terse = true;
	return settings;
}

static enum status delete_counts(const struct runner *runner, const char *build)
{
	struct settings settings = settings_of_step(runner->settings, build);

	settings.data = DATA_ALL;

	const enum status status =
		file_exists(build)
			? invoke(&(struct invocation){ &zero_command, .settings = &settings })
			: STATUS_OK;

	settings_free(&settings);
	return status;
}

/* Returns false if it did not start, or a signal has asked us to end. */
static bool run_words(struct runner *runner, const char *const *words)
{
	int ending = 0;

	fflush(stdout);

	const int status = signal_received ? 0 : subprocess_run_attached(words, &ending);

	runner->settings->running.has_failed = status != 0;
	if (ending != 0)
		signal_received = ending;
	if (status < 0)
		message_print("error: cannot run %s: %s", words[0], strerror(errno));
	else if (status > 0 && !signal_received)
		snprintf(runner->failure, sizeof(runner->failure), "error: %.100s %s %d", words[0],
			 WIFSIGNALED(status) ? "was killed by signal" : "failed with the status",
			 WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status));
	return status >= 0 && !signal_received;
}

/* The time keeps apart the profiles of runs that are appended, as in a container the ids of
 * processes repeat. */
static void direct_counts(struct runner *runner, const char *directory)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	unsetenv("GCOV_PREFIX");
	unsetenv("GCOV_PREFIX_STRIP");
	setenv("LLVM_PROFILE_FILE",
	       arena_printf(runner->arena, "%s/covfold-profiles/%" PRIx64 "%08" PRIx32 "-%s",
			    path_resolve(runner->arena, runner->here, span_of(directory)).data,
			    (uint64_t)now.tv_sec, (uint32_t)now.tv_nsec, PROFILE_NAME),
	       1);
}

/* The command may make the build. Until then, its profiles have no place in it. */
static enum status run_given_command(struct runner *runner)
{
	struct settings *const settings = runner->settings;
	string_list *const operands = &settings->operands;
	const bool has_build = operands->count > 0;
	const enum status status = has_build && !settings->running.appends
					   ? delete_counts(runner, operands->items[0])
					   : STATUS_OK;

	if (status != STATUS_OK)
		return status;
	if (!has_build && !temporary_directory(runner))
		return message_fatal(&runner->error);
	direct_counts(runner, has_build ? operands->items[0] : runner->directory);
	if (!run_words(runner, (const char *const *)settings->running.command))
		return STATUS_COMMAND;
	if (!builds_find_one(operands, runner->arena, &runner->error))
		return message_fatal(&runner->error);
	if (operands->count == 0)
		*vector_push(operands) = ".";
	if (!has_build) {
		const char *const from =
			arena_printf(runner->arena, "%s/covfold-profiles", runner->directory);

		if (file_exists(from))
			*vector_push(operands) = from;
	}
	return STATUS_OK;
}

static enum status select_tests(struct invocation *invocation)
{
	struct run *const run = &invocation->run;

	invocation->has_written = invocation_start(invocation) &&
				  invocation_find_inputs(invocation) && run_read(run) &&
				  run_write(run) &&
				  outputs_prepare(&invocation->outputs, &run->error);
	if (run->error.text[0] && run->error.kind == ERROR_STALE) {
		problems_add(&run->problems, PROBLEM_SELECTION, "", 0,
			     "all tests are selected: %s: %s",
			     invocation->settings->operands.items[0], run->error.text);
		run->error.text[0] = '\0';
	}
	return invocation_end(invocation);
}

/* Fills `spared`, and writes the data of the old tests with today's line numbers. */
static enum status find_spared(struct runner *runner, const char *carried_data,
			       struct test_list *spared)
{
	const struct settings *const all = runner->settings;
	struct settings settings = settings_of_step(all, all->running.reused);
	struct command selecting = tests_command;

	selecting.run = select_tests;
	settings.output = carried_data;
	settings.since = "";
	settings.running.starts_at_data = settings.project = true;
	settings.gate.directory = all->gate.directory;
	settings.gate.file_name = all->gate.file_name;
	settings.languages = all->languages;
	for (size_t i = 0; i < all->paths.roots.count; i++)
		*vector_push(&settings.paths.roots) = all->paths.roots.items[i];
	for (size_t i = 0; i < all->gate.harmless.count; i++)
		*vector_push(&settings.gate.harmless) = all->gate.harmless.items[i];
	((struct tests_options *)settings_of_report(&settings, &tests_format))->spared = spared;

	const enum status status =
		invoke(&(struct invocation){ &selecting, .settings = &settings });

	settings_free(&settings);
	return status;
}

/* A test that the suite no longer has is not carried. */
static enum status spare_tests(struct runner *runner, struct suite *suite)
{
	struct running *const running = &runner->settings->running;
	const char *const carried_data =
		arena_printf(runner->arena, "%s/carried.info", runner->directory);
	struct test_list spared = { 0 };
	struct file_identity identity;

	if (!file_exists(running->reused)) {
		message_print("note: all tests are selected: there is no %s yet", running->reused);
		return STATUS_OK;
	}

	const enum status status = find_spared(runner, carried_data, &spared);

	for (size_t i = 0; i < suite->tests.count; i++)
		suite->tests.items[i]->is_spared = test_list_find(
			&spared, test_name_escape(suite->tests.items[i]->name, runner->arena));
	if (suite->tool->close_selection)
		suite->tool->close_selection(suite);
	for (size_t i = 0; i < suite->tests.count; i++)
		if (suite->tests.items[i]->is_spared)
			test_list_add(&runner->carried.tests,
				      test_name_escape(suite->tests.items[i]->name, runner->arena));
	if (runner->carried.tests.tests.count > 0 &&
	    file_identify(AT_FDCWD, carried_data, &identity) == FILE_OTHER &&
	    identity.state.size > 0)
		running->carried_data = carried_data;
	test_list_free(&spared);
	return status;
}

/* The words may begin with the name of the tool. */
static void add_options(const struct runner *runner, struct suite *suite)
{
	char *const *word = runner->settings->running.command;

	if (word && *word && strcmp(*word, "ctest") == 0)
		word++;
	else if (word && *word && word[1] && strcmp(*word, "meson") == 0 &&
		 strcmp(word[1], "test") == 0)
		word += 2;
	if (runner->settings->workers > 0 &&
	    settings_origin(runner->settings, "parallel") == FROM_FLAG)
		suite->jobs = runner->settings->workers;
	for (; word && *word; word++)
		*vector_push(&suite->options) = *word;
}

static enum status run_listed_tests(struct runner *runner, struct suite *suite)
{
	const size_t spared = runner->carried.tests.tests.count;
	string_list words = { 0 };
	enum status status = STATUS_OK;

	if (!suite_make_folders(suite, &runner->error) ||
	    !suite->tool->prepare(suite, &words, &runner->error))
		status = message_fatal(&runner->error);
	if (suite->jobs > 0) {
		*vector_push(&words) = suite->tool->jobs_option;
		*vector_push(&words) = arena_printf(runner->arena, "%" PRIu32, suite->jobs);
	}
	for (size_t i = 0; i < suite->options.count; i++)
		*vector_push(&words) = suite->options.items[i];
	*vector_push(&words) = NULL;
	if (status == STATUS_OK && (spared < suite->tests.count || suite->tool->builds) &&
	    !run_words(runner, words.items))
		status = STATUS_COMMAND;
	vector_free(&words);
	if (status != STATUS_OK)
		return status;
	suite->tool->conclude(suite, runner->settings->running.has_failed);
	if (!runner->settings->quiet)
		message_print("%zu test%s ran, and %zu %s carried over",
			      suite->tests.count - spared, plural(suite->tests.count - spared),
			      spared, spared == 1 ? "was" : "were");
	return STATUS_OK;
}

/* The counts go to a temporary directory, and those in the build are neither read nor deleted. */
static enum status run_suite(struct runner *runner)
{
	struct settings *const settings = runner->settings;
	const char *const build = settings->operands.count > 0 ? settings->operands.items[0] : ".";
	struct suite suite = { path_resolve(runner->arena, runner->here, span_of(build)).data,
			       .directory = temporary_directory(runner) };
	enum status status = STATUS_OK;

	add_options(runner, &suite);
	if (suite.directory)
		direct_counts(runner, suite.directory);
	snprintf(runner->carried.commit, sizeof(runner->carried.commit), "%s",
		 git_snapshot(runner->here, runner->arena).data);
	if (!suite.directory || !suite_open(&suite, &runner->error))
		status = message_fatal(&runner->error);
	if (status == STATUS_OK && settings->running.reused)
		status = spare_tests(runner, &suite);
	if (status == STATUS_OK)
		status = run_listed_tests(runner, &suite);
	settings->running.carried = &runner->carried;
	settings->test_per_directory = true;
	*vector_push(&settings->places.build_directories) = build;
	settings->operands.count = 0;
	*vector_push(&settings->operands) =
		arena_copy(runner->arena, span_of(suite_folders(&suite))).data;
	suite_free(&suite);
	return status;
}

static bool check_request(const struct settings *settings, struct error *error)
{
	const struct running *const running = &settings->running;

	if (!running->is_per_test && !(running->command && *running->command))
		return fail_as(error, ERROR_USAGE,
			       "give the command after --, as in: covfold run build/ -- make test");
	if (settings->operands.count > 1)
		return fail_as(error, ERROR_USAGE,
			       "name at most one build, and give the command after --");
	if (running->is_per_test && running->appends)
		return fail_as(
			error, ERROR_USAGE,
			"--append cannot go with --per-test; --reuse keeps the tests that need not run");
	return true;
}

/* The findings go to standard output unless a file does. With any limit, the last step is a gate.
 */
static void plan_showing(struct runner *runner)
{
	struct settings *const settings = runner->settings;
	bool is_gate = rules_are_set(&settings->gate) || settings->fail_under_changed.is_set ||
		       settings->max_drop.is_set;
	bool takes_stdout = false;

	/* Without a tracefile to keep to capture's records, MC/DC is read as for `show`. */
	if (settings->output)
		*vector_push(&settings->reports) =
			arena_printf(runner->arena, "lcov:%s", settings->output);
	else if (!settings->running.is_per_test)
		runner->showing.takes |= TAKES_TRACEFILES;
	for (size_t i = 0; i < settings->reports.count; i++) {
		const char *path;

		is_gate |=
			value_as_report(settings->reports.items[i], &path, &runner->error)->needs &
			NEEDS_VERDICT;
		takes_stdout |= strcmp(path, "-") == 0;
	}
	settings->output = takes_stdout ? "/dev/stderr" : "-";
	settings->project = true;
	settings->running.follows_command = !settings->running.appends;
	runner->showing.judges = is_gate;
	runner->showing.closing = is_gate ? &verdict_format : NULL;
}

/* What is wrong with the settings should be known before the tests run. */
static enum status try_settings(struct invocation *invocation)
{
	const bool is_sound = invocation_start(invocation);

	run_stop(&invocation->run);
	return is_sound ? STATUS_OK : message_fatal(&invocation->run.error);
}

static enum status rehearse(const struct runner *runner)
{
	struct command trial = runner->showing;
	struct settings settings = *runner->settings;

	trial.run = try_settings;
	settings.operands = (string_list){ (const char *[]){ "." }, 1, 1 };
	settings.profile = settings.message_log = NULL;
	settings.stats = false;
	settings.verbose = 0;
	return invoke(&(struct invocation){ &trial, .settings = &settings });
}

static enum status run_and_show(const struct command *command, struct settings *settings)
{
	struct runner runner = { *command, settings, &settings->arena,
				 .here = file_working_directory(&settings->arena) };

	settings->running.is_per_test |= settings->running.reused != NULL;
	if (!check_request(settings, &runner.error) ||
	    !builds_find_one(&settings->operands, runner.arena, &runner.error))
		return message_fatal(&runner.error);
	plan_showing(&runner);

	enum status status = rehearse(&runner);

	if (status == STATUS_OK)
		status = settings->running.is_per_test ? run_suite(&runner)
						       : run_given_command(&runner);
	if (status == STATUS_OK)
		status = invoke(&(struct invocation){ &runner.showing, .settings = settings });
	if (*runner.failure)
		message_print("%s", runner.failure);
	if (runner.directory) {
		cleanup_remove_tree(runner.directory);
		cleanup_forget(runner.directory);
	}
	test_list_free(&runner.carried.tests);
	return settings->running.has_failed ? STATUS_COMMAND : status;
}

const struct command run_command = {
	.name = "run",
	.bit = FOR_RUN,
	.operands = "[BUILD] -- COMMAND...",
	.summary = "run the tests from zero, and print what they missed",
	.description =
		"Delete the counts below BUILD, run COMMAND, and then do as 'covfold show' does.\n"
		"For example: covfold run build/ -- make -C build test\n"
		"With --per-test, the build's CTest or Meson suite is run, and the words after --\n"
		"are more options for that tool.",
	.usual = "since context per-test reuse append output-file report fail-under-lines",
	.takes = TAKES_BUILDS,
	.output = &show_format,
	.run = invocation_report,
	.drive = run_and_show,
};
