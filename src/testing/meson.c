/* Meson's suites. Meson runs each test through covfold as a wrapper. It does not tell that the
 * test's name, so the wrapper looks the command up in a table. A spared test is skipped there. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/cursor.h"
#include "base/file.h"
#include "run/inputs.h"
#include "system/subprocess.h"
#include "testing/suite.h"

enum { SKIPPED = 77, NOT_STARTED = 127 };

/* A row of the table is these strings, each with a NUL. A list is its length and then its items. */
struct row {
	const char *folder; /* empty if the test is spared */
	const char *protocol;
	const char *directory;     /* where it runs; may be empty */
	struct cursor command;     /* a list */
	struct cursor environment; /* a list of names and values */
};

static uint32_t take_length(struct cursor *table)
{
	return (uint32_t)strtoul(cursor_string(table), NULL, 10);
}

static struct cursor take_list(struct cursor *table)
{
	const struct cursor start = *table;

	for (uint32_t left = take_length(table); left > 0 && !table->failed; left--)
		cursor_string(table);
	return start;
}

/* Meson may put an emulator before the words, and the user's arguments after them. */
static bool has_words(char *const *command, struct cursor list)
{
	for (const uint32_t count = take_length(&list); *command; command++) {
		struct cursor words = list;
		uint32_t same = 0;

		while (same < count && command[same] &&
		       strcmp(command[same], cursor_string(&words)) == 0)
			same++;
		if (same == count)
			return true;
	}
	return false;
}

/* 0 if this process is not that test. Otherwise it is greater, the more the row says of it. */
static uint64_t likeness_of(struct row row, char *const *command)
{
	struct file_identity here;
	struct file_identity there;
	uint64_t likeness = 1;

	if (!has_words(command, row.command))
		return 0;
	if (*row.directory && (file_identify(AT_FDCWD, ".", &here) != FILE_DIRECTORY ||
			       file_identify(AT_FDCWD, row.directory, &there) != FILE_DIRECTORY ||
			       here.inode != there.inode))
		return 0;
	for (uint32_t left = take_length(&row.environment) / 2; left > 0; left--) {
		const char *const actual = getenv(cursor_string(&row.environment));
		const char *const value = cursor_string(&row.environment);

		if (!actual || !strstr(actual, value))
			return 0;
		likeness += strcmp(actual, value) == 0 ? 2 : 1;
	}
	return ((uint64_t)take_length(&row.command) << 32) + 2 * likeness +
	       (*row.directory != '\0');
}

/* Tests that nothing tells apart take their rows in turn. */
static bool find_row(const char *path, struct span table, char *const *command, struct row *found)
{
	struct buffer claim = { 0 };
	uint64_t best = 0;
	bool is_claimed = false;

	for (int pass = 0; pass < 2; pass++) {
		for (struct cursor rest = cursor_over(table); rest.left > 0 && !is_claimed;) {
			struct row row = { .folder = cursor_string(&rest) };

			row.protocol = cursor_string(&rest);
			row.directory = cursor_string(&rest);
			row.command = take_list(&rest);
			row.environment = take_list(&rest);

			const uint64_t likeness = likeness_of(row, command);

			best = larger_of(best, likeness);
			if (pass == 0 || likeness < best || best == 0)
				continue;
			*found = row;
			claim.size = 0;
			buffer_printf(&claim, "%s.%zu", path, rest.left);
			is_claimed = mkdir(buffer_string(&claim), 0777) == 0;
		}
	}
	buffer_free(&claim);
	return best > 0;
}

static void enter_folder(const char *folder, struct arena *arena)
{
	setenv("GCOV_PREFIX", folder, 1);
	unsetenv("GCOV_PREFIX_STRIP");
	setenv("LLVM_PROFILE_FILE", arena_printf(arena, "%s/%s", folder, PROFILE_NAME), 1);
}

/* The mark of failure is there while the test runs, as a timeout kills the wrapper too. */
static int run_test(const struct row *row, char *const *command, struct arena *arena)
{
	const char *const mark = arena_printf(arena, "%s/" FAILURE_FILE, row->folder);
	const bool has_failed_before = file_exists(mark);
	int ending = 0;

	enter_folder(row->folder, arena);
	mark_as_failed(row->folder);

	const int status = subprocess_run_attached((const char *const *)command, &ending);

	unsetenv("GCOV_PREFIX"); /* covfold itself may be built with --coverage */
	if (status < 0) {
		perror(command[0]);
		return NOT_STARTED;
	}
	if (status == 0 && !has_failed_before)
		unlink(mark);
	if (WIFSIGNALED(status)) {
		signal(WTERMSIG(status), SIG_DFL);
		raise(WTERMSIG(status));
	}
	return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE;
}

int meson_wrap_test(const char *table, char *const *command)
{
	struct buffer bytes = { 0 };
	struct arena arena = { 0 };
	struct error error = { .text = "it does not list this test" };
	struct row row = { "", "", .directory = "" };
	int status = NOT_STARTED;

	if (!file_read(table, &bytes, &error) ||
	    !find_row(table, buffer_span(&bytes), command, &row))
		fprintf(stderr, "covfold: error: %s: %s\n", table, error.text);
	else if (*row.folder)
		status = run_test(&row, command, &arena);
	else if (strcmp(row.protocol, "tap") == 0)
		status = puts("1..0 # SKIP its coverage is carried over") < 0;
	else
		status = SKIPPED;
	buffer_free(&bytes);
	arena_free(&arena);
	return status;
}

#ifdef HAVE_JANSSON
#include <jansson.h>

static const char *text_of(const json_t *value)
{
	return json_is_string(value) ? json_string_value(value) : "";
}

static struct span project_of(const json_t *test)
{
	struct span suite = span_of(text_of(json_array_get(json_object_get(test, "suite"), 0)));

	return span_cut(&suite, ':');
}

/* A name that another project had first gets its own before it. */
static struct suite_test *enter_test(struct suite *suite, const json_t *test,
				     struct table *projects)
{
	struct owner {
		struct span name;
		struct span project;
	};
	const char *const name = text_of(json_object_get(test, "name"));
	struct owner *const owner =
		table_intern(projects, &suite->arena, span_of(name), struct owner);

	if (!owner->project.data)
		owner->project = project_of(test);
	return suite_enter(suite, span_equal(owner->project, project_of(test))
					  ? name
					  : arena_printf(&suite->arena, "%.*s:%s",
							 SPAN_ARGS(project_of(test)), name));
}

/* Asking for the list first brings the configuration up to date. */
static bool list_tests(struct suite *suite, struct error *error)
{
	struct buffer ignored = { 0 };
	struct table projects = { 0 };

	subprocess_run((const char *[]){ "meson", "test", "-C", suite->build, "--list", NULL },
		       STDERR_FILENO, &ignored);
	buffer_free(&ignored);
	suite->listing = suite_ask(
		suite, (const char *[]){ "meson", "introspect", "--tests", suite->build, NULL },
		false, error);
	for (size_t i = 0; i < json_array_size(suite->listing); i++)
		enter_test(suite, json_array_get(suite->listing, i), &projects);
	return suite->listing != NULL;
}

static void add_row(const json_t *test, const struct suite_test *entered, struct buffer *table)
{
	const json_t *const command = json_object_get(test, "cmd");
	json_t *const environment = json_object_get(test, "env");

	buffer_add_string(table, entered->is_spared ? "" : entered->folder);
	buffer_add_string(table, text_of(json_object_get(test, "protocol")));
	buffer_add_string(table, text_of(json_object_get(test, "workdir")));
	buffer_printf(table, "%zu%c", json_array_size(command), '\0');
	for (size_t i = 0; i < json_array_size(command); i++)
		buffer_add_string(table, text_of(json_array_get(command, i)));
	buffer_printf(table, "%zu%c", 2 * json_object_size(environment), '\0');
	for (void *each = json_object_iter(environment); each;
	     each = json_object_iter_next(environment, each)) {
		buffer_add_string(table, json_object_iter_key(each));
		buffer_add_string(table, text_of(json_object_iter_value(each)));
	}
}

/* Meson splits the wrapper's command as a shell would. */
static void add_quoted(const char *word, struct buffer *out)
{
	buffer_add_char(out, '\'');
	for (; *word; word++)
		buffer_add(out, *word == '\'' ? SPAN("'\\''") : (struct span){ word, 1 });
	buffer_add(out, SPAN("' "));
}

static bool prepare(struct suite *suite, string_list *words, struct error *error)
{
	const char *const path = arena_printf(&suite->arena, "%s/table", suite->directory);
	struct table projects = { 0 };
	struct buffer text = { 0 };

	for (size_t i = 0; i < json_array_size(suite->listing); i++)
		add_row(json_array_get(suite->listing, i),
			enter_test(suite, json_array_get(suite->listing, i), &projects), &text);

	const bool ok = write_small_file(path, buffer_span(&text), error);

	text.size = 0;
	add_quoted(arena_copy(&suite->arena, file_real_path("/proc/self/exe", &suite->arena)).data,
		   &text);
	add_quoted(WRAPPER_FLAG, &text);
	add_quoted(path, &text);

	const char *const first[] = { "meson",
				      "test",
				      "-C",
				      suite->build,
				      "--print-errorlogs",
				      "--wrapper",
				      arena_copy(&suite->arena, buffer_span(&text)).data };

	for (size_t i = 0; i < COUNT_OF(first); i++)
		*vector_push(words) = first[i];
	buffer_free(&text);
	return ok;
}

/* The exit status of a test need not tell if it speaks a protocol, or is expected to fail. */
static void conclude(struct suite *suite, bool has_failed)
{
	struct table projects = { 0 };
	bool has_culprit = false;

	for (size_t i = 0; has_failed && i < json_array_size(suite->listing); i++) {
		const json_t *const test = json_array_get(suite->listing, i);
		const char *const folder = enter_test(suite, test, &projects)->folder;

		if (strcmp(text_of(json_object_get(test, "protocol")), "tap") == 0)
			mark_as_failed(folder);
		has_culprit |= file_exists(arena_printf(&suite->arena, "%s/" FAILURE_FILE, folder));
	}
	for (size_t i = 0; has_failed && !has_culprit && i < suite->tests.count; i++)
		mark_as_failed(suite->tests.items[i]->folder);
}

const struct suite_tool meson_tool = { "meson-info", "meson", "--num-processes", true,
				       list_tests,   NULL,    prepare,           conclude };

#endif
