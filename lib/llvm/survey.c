#include "llvm/survey.h"

#include "llvm/indexed.h"
#include "llvm/magic.h"
#include "llvm/raw.h"

/* What a worker saw is a series of these letters, each followed by what it names. */
enum sighting { SAW_MODULE = 'm', SAW_PROFILE = 'p', SAW_DOUBT = 'd' };

static enum problem_kind problem_of(enum error_kind kind)
{
	if (kind == ERROR_TRUNCATED || kind == ERROR_CORRUPT)
		return PROBLEM_LLVM_DAMAGED;
	return kind == ERROR_STALE ? PROBLEM_LLVM_UNPAIRED : problem_of_error(kind);
}

void llvm_report(problem_list *problems, const char *path, const struct error *error)
{
	problems_add(problems, problem_of(error->kind), path, 0, "%s", error->text);
}

struct sighter {
	struct binary *file;
	struct buffer *seen;
	struct buffer *window;
};

static void add_module(void *context, const struct module *module)
{
	const struct sighter *const sighter = context;
	const struct file_part *const sections = module->sections;
	struct found_module found = { .module = *module };

	found.fingerprint = raw_fingerprint(sighter->file, sections[SECTION_RECORDS],
					    sections[SECTION_NAMES], sighter->window);
	found.shape =
		raw_shape(sighter->file, sections[SECTION_RECORDS], sections[SECTION_COUNTERS],
			  sections[SECTION_NAMES], sighter->window);
	if (module->id.size == 0)
		found.mapping_hash = hash_part(
			hash_part(0, sighter->file, sections[SECTION_FILES], sighter->window),
			sighter->file, sections[SECTION_FUNCTIONS], sighter->window);
	buffer_add_char(sighter->seen, SAW_MODULE);
	buffer_add_object(sighter->seen, found);
}

static bool survey_module(struct sighter *sighter, bool is_member, struct error *error)
{
	struct module module = { .is_member = is_member };

	if (!module_open(&module, sighter->file, sighter->window, error))
		return false;
	if (module_has_mapping(&module) || module.sections[SECTION_COUNTERS].size > 0)
		add_module(sighter, &module);
	return true;
}

static void add_profile(struct buffer *seen, const struct found_profile *found)
{
	buffer_add_char(seen, SAW_PROFILE);
	buffer_add_object(seen, *found);
}

/* The profiles before a damaged one are sound. */
static bool survey_raw(struct binary *file, struct buffer *seen, struct buffer *window,
		       struct error *error)
{
	for (uint64_t offset = 0; offset < file->size && !file->failure;) {
		struct raw_profile profile;

		if (!raw_open(&profile, file, offset, error))
			return false;

		struct found_profile found = { .offset = offset,
					       .size = profile.end - offset,
					       .id = profile.id };

		if (profile.id.size == 0) {
			found.fingerprint =
				raw_fingerprint(file, profile.records, profile.names, window);
			found.shape = raw_shape(file, profile.records, profile.counters,
						profile.names, window);
		}
		found.has_only_main = raw_has_only_main(&profile, file, window);

		/* A program that has only the runtime, such as a driver, writes one with no
		 * counters. */
		if (profile.counters.size > 0 || profile.record_count > 0)
			add_profile(seen, &found);
		offset = raw_next(&profile, file, window);
	}
	return true;
}

static bool survey_indexed(struct binary *file, struct buffer *seen, struct buffer *window,
			   struct error *error)
{
	struct indexed_profile profile;
	struct found_profile found = { .size = file->size, .is_indexed = true };
	const size_t before = seen->size;

	if (!indexed_open(&profile, file, error))
		return false;

	struct part_reader ids = part_open(file, profile.ids, HOST_IS_BIG_ENDIAN, window);

	do {
		if (ids.left > 0)
			found.id = indexed_next_id(&ids);
		add_profile(seen, &found);
	} while (ids.left > 0);
	if (!ids.failed)
		return true;
	seen->size = before;
	return fail_as(error, ERROR_CORRUPT, "the list of build ids is damaged");
}

static bool survey(const struct file_entry *entry, enum llvm_file kind, struct span head,
		   struct sighter *sighter, struct error *error)
{
	switch (kind) {
	case LLVM_OTHER:
		if (span_starts_with(head, ARCHIVE_MAGIC))
			module_list_members(sighter->file, add_module, sighter);
		return !entry->named || span_starts_with(head, ARCHIVE_MAGIC) ||
		       fail_as(error, ERROR_UNREADABLE,
			       "neither a directory nor a file of coverage data");
	case LLVM_RAW:
		return survey_raw(sighter->file, sighter->seen, sighter->window, error);
	case LLVM_INDEXED:
		return survey_indexed(sighter->file, sighter->seen, sighter->window, error);
	case LLVM_TRAINING:
		return fail_as(
			error, ERROR_UNSUPPORTED,
			"the profile is made for IR-level instrumentation (-fprofile-generate)");
	case LLVM_PACKED:
		return fail_as(error, ERROR_UNREADABLE,
			       "the profile is compressed; run gunzip on it");
	case LLVM_PROGRAM:
	case LLVM_OBJECT:
		break;
	}
	return survey_module(sighter, kind == LLVM_OBJECT && !entry->named, error);
}

void llvm_survey_file(const struct file_entry *entry, struct buffer *seen, struct buffer *window,
		      problem_list *problems)
{
	const size_t before = seen->size;
	char head[LLVM_HEAD_SIZE];
	struct binary file;
	struct error error;
	const bool is_open = binary_open(&file, entry->path, entry->identity.state, &error);
	const size_t size = is_open ? smaller_of(file.size, sizeof(head)) : 0;

	if (is_open)
		binary_read(&file, (struct file_part){ 0, size }, head);

	const enum llvm_file kind = llvm_kind_of(entry->path, (struct span){ head, size });

	if (is_open && binary_close(&file,
				    survey(entry, kind, (struct span){ head, size },
					   &(struct sighter){ &file, seen, window }, &error),
				    &error)) {
		if (size == 0 && kind == LLVM_RAW)
			problems_add(problems, PROBLEM_RAW_PROFILE_EMPTY, entry->path, 0,
				     "it has no bytes");
		else if (seen->size == before && entry->named && kind != LLVM_RAW)
			problems_add(problems, PROBLEM_PARTLY_EMPTY, entry->path, 0,
				     "it was not built with -fcoverage-mapping");
	} else if ((kind == LLVM_PROGRAM || kind == LLVM_OBJECT || kind == LLVM_TRAINING) &&
		   !entry->named && error.kind != ERROR_UNREADABLE) {
		buffer_add_char(seen, SAW_DOUBT);
		buffer_add_object(seen, error.kind);
		buffer_add_string(seen, error.text);
	} else {
		llvm_report(problems, entry->path, &error);
	}
}

void llvm_survey_add(struct llvm_survey *survey, const struct file_entry *file, struct span seen)
{
	for (struct cursor cursor = cursor_over(seen); cursor.left > 0;) {
		const char sighting = *cursor_take(&cursor, 1).data;

		if (sighting == SAW_MODULE) {
			struct found_module module;

			cursor_copy_object(&cursor, module);
			module.file = file;
			if (module_has_mapping(&module.module))
				*vector_push(&survey->modules) = module;
			else
				*vector_push(&survey->unmapped) = module;
		} else if (sighting == SAW_PROFILE) {
			struct found_profile *const profile = vector_push(&survey->profiles);

			cursor_copy_object(&cursor, *profile);
			profile->file = file;
		} else {
			enum error_kind kind;

			cursor_copy_object(&cursor, kind);
			problems_add(&survey->doubts, problem_of(kind), file->path, 0, "%s",
				     cursor_string(&cursor));
		}
	}
}

void llvm_survey_free(struct llvm_survey *survey)
{
	vector_free(&survey->modules);
	vector_free(&survey->profiles);
	vector_free(&survey->unmapped);
	problems_free(&survey->doubts);
}
