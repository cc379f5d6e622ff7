#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "targets.h"
#include "llvm/pairing.h"
#include "llvm/unit.h"

/* A region may span millions of lines. That is slow rather than wrong, so those are not visited. */
enum { LAST_LINE_VISITED = 10000 };

enum { MOST_FIXTURES = 128 };

struct surveyed {
	struct file_entry file;
	struct buffer seen;
};

/* Ends with one that has no path. */
static const struct surveyed *survey_fixtures(void)
{
	static struct surveyed fixtures[MOST_FIXTURES + 1];
	static glob_t found;
	struct buffer text = { 0 };
	problem_list problems = { 0 };

	if (fixtures->file.path)
		return fixtures;
	buffer_printf(&text, "%s/../llvm/*/*.*", getenv("FIXTURES"));
	if (glob(buffer_string(&text), 0, NULL, &found) != 0 || found.gl_pathc > MOST_FIXTURES)
		abort();
	for (size_t i = 0; i < found.gl_pathc; i++) {
		fixtures[i].file.path = found.gl_pathv[i];
		llvm_survey_file(&fixtures[i].file, &fixtures[i].seen, &text, &problems);
	}
	buffer_free(&text);
	problems_free(&problems);
	return fixtures;
}

static void keep_names(void *context, const struct module_file *module,
		       const struct file_table *table, struct span *paths, uint8_t *origins,
		       problem_list *problems)
{
	(void)context;
	(void)module;
	(void)problems;
	memset(origins, 0, table->count);
	memcpy(paths, table->names, table->count * sizeof(*paths));
}

/* Requires that no line comes from outside the regions, and that no count is negative. */
static void resolve(struct fold *fold, problem_list *problems)
{
	const struct coverage *coverage;

	for (uint32_t i = 0; (coverage = table_next(&fold->sources, &i));) {
		const struct source source = coverage_to_source(coverage);
		uint64_t last = 0;

		for (size_t k = 0; k < source.region_count; k++)
			last = larger_of(last, source.regions[k].end.line);
		if (last > LAST_LINE_VISITED)
			continue;

		const struct source made = regions_to_records(&source, &fold->arena, problems);

		for (size_t k = 0; k < made.line_count; k++)
			if (made.lines[k].number > last || made.lines[k].number == 0 ||
			    made.lines[k].count > INT64_MAX)
				abort();
	}
	fold_clear(fold);
}

static void fold_unit(const struct found_module *module, const struct found_profile *profile,
		      struct fold *fold, problem_list *problems)
{
	struct llvm_reader reader = {
		.options = { .test = SPAN(""),
			     .functions = true,
			     .branches = true,
			     .conditions = true },
		.contents.locate = keep_names,
	};
	struct buffer unit = { 0 };

	llvm_unit_encode(&(struct llvm_unit){ WHOLE_SLICE, &module, 1, profile, profile != NULL },
			 &unit);
	llvm_unit_fold(&reader, buffer_span(&unit), fold, problems);
	llvm_reader_free(&reader);
	buffer_free(&unit);
}

/* Folds each pair that the file is a part of. Its path sorts first, so it wins among copies. */
void fuzz_llvm(struct span bytes)
{
	const int fd = memfd_create("fixture", 0);
	char path[32];
	struct surveyed own = { .file.path = path };
	struct llvm_survey survey = { 0 };
	struct buffer window = { 0 };
	struct fold fold = { 0 };
	problem_list problems = { 0 };

	if (fd < 0 || !file_write_at(fd, bytes, 0))
		abort();
	snprintf(path, sizeof(path), "/./proc/self/fd/%d", fd);
	llvm_survey_file(&own.file, &own.seen, &window, &problems);
	llvm_survey_add(&survey, &own.file, buffer_span(&own.seen));
	for (const struct surveyed *fixture = survey_fixtures(); fixture->file.path; fixture++)
		llvm_survey_add(&survey, &fixture->file, buffer_span(&fixture->seen));
	for (size_t i = 0; i < survey.profiles.count; i++)
		survey.profiles.items[i].test = "";
	llvm_pair(&survey, &problems);

	for (size_t i = 0; i < survey.modules.count; i++)
		if (survey.modules.items[i].file == &own.file)
			fold_unit(&survey.modules.items[i], NULL, &fold, &problems);
	for (size_t i = 0; i < survey.profiles.count; i++) {
		const struct found_profile *const profile = &survey.profiles.items[i];
		const struct found_module *const module =
			profile->module ? profile->module : survey.modules.items;

		if (module && (profile->file == &own.file || module->file == &own.file))
			fold_unit(module, profile, &fold, &problems);
	}
	resolve(&fold, &problems);
	llvm_survey_free(&survey);
	problems_free(&problems);
	buffer_free(&window);
	buffer_free(&own.seen);
	close(fd);
}

void fuzz_mapping(struct span bytes)
{
	struct mapped_source files[] = { { .path = SPAN("a.c") }, { .path = SPAN("b.h") } };
	struct mapped_source *sources[] = { &files[0], &files[1], &files[0], &files[1] };
	const struct source_table table = { sources, COUNT_OF(sources), .is_wanted = true };
	struct mapping mapping = { 0 };
	struct arena arena = { 0 };
	struct fold fold = { 0 };
	problem_list problems = { 0 };

	if (!mapping_read(&mapping, bytes, table.count) && mapping.counter_count <= bytes.size) {
		uint64_t *const counters = arena_array(&arena, uint64_t, mapping.counter_count);

		for (size_t i = 0; i < mapping.counter_count; i++)
			counters[i] = (uint8_t)bytes.data[i];
		mapping_evaluate(&mapping, counters);
		function_fold(&(struct region_target){ &fold, SPAN(""), .functions = true,
						       .branches = true, .conditions = true,
						       .epoch = 1 },
			      &(struct mapped_function){ .table = &table }, SPAN("f"), &mapping,
			      &(struct bitmap){ bytes, .is_of_llvm_18 = bytes.size % 2 }, &arena);
		resolve(&fold, &problems);
	}
	mapping_free(&mapping);
	arena_free(&arena);
	problems_free(&problems);
}
