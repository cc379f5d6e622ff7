#include "fixtures.h"

#include <glob.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "filter/letters.h"
#include "gcov/unit.h"
#include "tracefile/reader.h"
#include "tracefile/survey.h"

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
			read_part(found.gl_pathv[i], "expected.info", &fixtures[i].tracefile);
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
	buffer_add_object(unit, (struct file_state){ 0 });
	buffer_add_string(unit, ""); /* the test */
	buffer_add_string(unit, ""); /* it lies in no stream */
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

static int compare_sources(const void *left, const void *right)
{
	return source_key_compare(&((const struct source *)left)->key,
				  &((const struct source *)right)->key);
}

static void write_fold(struct fold *fold, struct buffer *out)
{
	VECTOR(struct source) sources = { 0 };
	const struct coverage *coverage;

	out->size = 0;
	for (uint32_t i = 0; (coverage = table_next(&fold->sources, &i));)
		*vector_push(&sources) = coverage_to_source(coverage);
	vector_sort(&sources, compare_sources);
	for (size_t i = 0; i < sources.count; i++) {
		letters_pair(&(struct source_group){ &sources.items[i], 1, .arena = &fold->arena });
		tracefile_write(&sources.items[i],
				&(struct tracefile_style){ DIALECT_FULL, .functions = true }, out);
	}
	vector_free(&sources);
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

static struct span keep_name(void *context, struct span name, problem_list *problems)
{
	(void)context;
	(void)problems;
	return name;
}

static size_t write_problems(problem_list *problems, struct buffer *out)
{
	size_t losses = 0;

	problems_sort(problems);
	for (size_t i = 0; i < problems->count; i++) {
		buffer_printf(out, "#%u: %s\n", (unsigned)problems->items[i].line,
			      problems->items[i].text);
		losses += problem_loses_data(problems->items[i].kind);
	}
	problems_free(problems);
	return losses;
}

size_t merge_bytes(struct span bytes, size_t part_size, struct buffer *out)
{
	static struct tracefile_reader reader = {
		.options = { .kinds = { true, true, true }, .rename = keep_name },
	};
	struct buffer path = { 0 };
	struct buffer test = { 0 };
	struct fold fold = { 0 };
	problem_list problems = { 0 };
	const int fd = add_memory_file(bytes, &path);
	struct tracefile_unit unit = { .part.place = { path.data, fd, 0, bytes.size, { 0 } } };

	for (; unit.part.end != UINT64_MAX; unit.part.start = unit.part.end) {
		const bool is_last = part_size == 0 || unit.part.start + part_size >= bytes.size;
		struct tracefile_facts facts = { 0 };
		struct buffer last_test = { 0 };

		unit.part.end = is_last ? UINT64_MAX : unit.part.start + part_size;
		unit.test = buffer_span(&test);
		tracefile_fold(&reader, &unit, &fold, &facts, &problems);
		if (!is_last && survey_last_test(&unit.part, &last_test) == LAST_TEST_FOUND) {
			test.size = 0;
			buffer_add(&test, buffer_span(&last_test));
		}
		buffer_free(&last_test);
		vector_free(&facts.shards);
		buffer_free(&facts.digests);
	}
	write_fold(&fold, out);
	fold_clear(&fold);
	buffer_free(&path);
	buffer_free(&test);
	close(fd);
	return write_problems(&problems, out);
}
