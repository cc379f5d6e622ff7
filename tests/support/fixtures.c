#include "fixtures.h"

#include <glob.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "gcov/unit.h"
#include "tracefile/writer.h"

static void require(bool condition, const char *what)
{
	if (!condition) {
		fprintf(stderr, "fixtures: %s\n", what);
		abort();
	}
}

static void read_part(const char *directory, const char *name, struct buffer *bytes)
{
	struct buffer path = { 0 };
	struct error error = { 0 };

	buffer_printf(&path, "%s/%s", directory, name);
	require(file_read(buffer_string(&path), bytes, &error), error.text);
	buffer_free(&path);
}

const struct fixture *fixtures_load(size_t *count)
{
	static struct fixture *fixtures;
	static glob_t found;

	if (!fixtures) {
		const char *const directory = getenv("FIXTURES");
		struct buffer pattern = { 0 };

		require(directory, "$FIXTURES is not set");
		buffer_printf(&pattern, "%s/*/O?", directory);
		require(glob(buffer_string(&pattern), 0, NULL, &found) == 0,
			"none below $FIXTURES");
		buffer_free(&pattern);
		fixtures = memory_new(found.gl_pathc, sizeof(*fixtures));
		for (size_t i = 0; i < found.gl_pathc; i++) {
			fixtures[i].directory = found.gl_pathv[i];
			read_part(found.gl_pathv[i], "fixture.gcno", &fixtures[i].notes);
			read_part(found.gl_pathv[i], "fixture.gcda", &fixtures[i].counts);
		}
	}
	*count = found.gl_pathc;
	return fixtures;
}

/* Appends the path of a new file in memory to `unit`. */
static int add_memory_file(struct span bytes, struct buffer *unit)
{
	const int fd = memfd_create("fixture", 0);

	require(fd >= 0 && file_write_at(fd, bytes, 0), "cannot make a file in memory");
	buffer_printf(unit, "/proc/self/fd/%d%c", fd, '\0');
	return fd;
}

static void keep_names(void *context, const struct unit_sources *sources, struct span *paths,
		       problem_list *problems)
{
	(void)context;
	(void)problems;
	for (size_t i = 0; i < sources->count; i++)
		paths[i] = sources->names[i];
}

static void write_fold(const struct fold *fold, struct buffer *out)
{
	const struct coverage *coverage;

	out->size = 0;
	for (uint32_t i = 0; (coverage = table_next(&fold->sources, &i));) {
		const struct source source = coverage_to_source(coverage);

		tracefile_write(&source, &(struct tracefile_style){ DIALECT_FULL, true }, out);
	}
}

const struct outcome *capture_bytes(struct span notes, const struct span *counts)
{
	static struct unit_reader reader = {
		.options = { .functions = true,
			     .branches = true,
			     .conditions = true,
			     .locate = keep_names },
	};
	static struct outcome outcome;
	struct buffer unit = { 0 };
	struct fold fold = { 0 };
	problem_list problems = { 0 };
	const int notes_fd = add_memory_file(notes, &unit);
	const int counts_fd = counts ? add_memory_file(*counts, &unit) : -1;

	unit_fold(&reader, buffer_span(&unit), &fold, &problems);
	write_fold(&fold, &outcome.tracefile);
	outcome.loss = PROBLEM_KINDS;
	for (size_t i = 0; i < problems.count; i++)
		if (problem_loses_data(problems.items[i].kind))
			outcome.loss = problems.items[i].kind;

	problems_free(&problems);
	fold_clear(&fold);
	buffer_free(&unit);
	close(notes_fd);
	if (counts)
		close(counts_fd);
	return &outcome;
}
