/* Every compiler's fixtures, damaged in every way that can be listed, and some at random. */
#include <glob.h>

#include "../fuzz/targets.h"
#include "../support/fixtures.h"
#include "base/file.h"
#include "gcov/record.h"
#include "suites.h"

enum { MUTATIONS = 400, SOLVER_TRIALS = 4000 };

static const struct fixture *fixture_at(int index)
{
	size_t count;

	return &fixtures_load(&count)[index];
}

typedef VECTOR(struct record) record_list;

static record_list records_of(struct span bytes, uint32_t magic)
{
	record_list records = { 0 };
	struct record_file file;
	struct error error;

	ck_assert(record_file_open(&file, bytes, magic, &error));
	if (magic == MAGIC_NOTES && file.format.header_directory)
		record_raw_string(&file.rest, &file.format);
	if (magic == MAGIC_NOTES && file.format.header_flag)
		cursor_u32(&file.rest);
	while (file.rest.left > 0)
		ck_assert(record_next(&file, file.rest.swapped, vector_push(&records), &error));
	return records;
}

/* Clang writes its summary last. Cut just before that, its file is what the kernel writes. */
static size_t harmless_cut(struct span counts)
{
	record_list records = records_of(counts, MAGIC_COUNTS);
	size_t offset = SIZE_MAX;

	for (size_t i = 1; i < records.count; i++)
		if (records.items[i].tag == TAG_OBJECT_SUMMARY ||
		    records.items[i].tag == TAG_PROGRAM_SUMMARY)
			offset = records.items[i].offset;
	vector_free(&records);
	return offset;
}

START_TEST(counts_cut_at_any_byte_are_truncated)
{
	const struct fixture *const fixture = fixture_at(_i);
	const size_t harmless = harmless_cut(buffer_span(&fixture->counts));

	for (size_t size = 0; size <= fixture->counts.size; size++) {
		const struct span cut = { fixture->counts.data, size };
		const struct outcome *const outcome =
			capture_bytes(buffer_span(&fixture->notes), &cut);
		const bool whole = size == fixture->counts.size || size == harmless;

		ck_assert_msg(outcome->loss == (whole ? PROBLEM_KINDS : PROBLEM_TRUNCATED) &&
				      (outcome->tracefile.size > 0) == whole,
			      "%s, cut at %zu", fixture->directory, size);
	}
}
END_TEST

/* Nothing says how many LINES records the last function of GCC's notes should have, nor
 * whether records that hold nothing for us follow them. */
static bool is_among_last_lines(const record_list *records, size_t offset)
{
	for (size_t i = records->count; i-- > 0;) {
		const struct record *const record = &records->items[i];

		if (record->tag == TAG_ARCS || record->tag == TAG_END ||
		    (record->tag == TAG_CONDITIONS && record->body.left > 0))
			break;
		if (record->offset == offset)
			return true;
	}
	return false;
}

START_TEST(cut_notes_are_truncated_wherever_that_can_be_known)
{
	const struct fixture *const fixture = fixture_at(_i);
	const struct span counts = buffer_span(&fixture->counts);
	record_list records = records_of(buffer_span(&fixture->notes), MAGIC_NOTES);

	for (size_t size = 0; size < fixture->notes.size; size++) {
		const struct outcome *const outcome =
			capture_bytes((struct span){ fixture->notes.data, size }, &counts);

		if (outcome->loss != PROBLEM_TRUNCATED || outcome->tracefile.size > 0)
			ck_assert_msg(is_among_last_lines(&records, size),
				      "%s, cut at %zu: kind %d", fixture->directory, size,
				      outcome->loss);
	}
	vector_free(&records);
}
END_TEST

/* After a crash, a file system can leave a file at its full size but with zeros for its end. */
START_TEST(counts_that_end_in_a_hole_are_damaged)
{
	const struct fixture *const fixture = fixture_at(_i);
	record_list records = records_of(buffer_span(&fixture->counts), MAGIC_COUNTS);
	struct buffer holed = { 0 };

	buffer_add(&holed, buffer_span(&fixture->counts));
	ck_assert_ptr_nonnull(holed.data);
	for (size_t i = records.count; i-- > 0;) {
		const struct record *const record = &records.items[i];
		const struct span counts = buffer_span(&holed);

		memset(holed.data + record->offset, 0, holed.size - record->offset);
		if (record->tag == TAG_FUNCTION || record->tag == TAG_ARC_COUNTERS)
			ck_assert_msg(capture_bytes(buffer_span(&fixture->notes), &counts)->loss ==
					      PROBLEM_CORRUPT,
				      "%s, zeros from %zu", fixture->directory, record->offset);
	}
	buffer_free(&holed);
	vector_free(&records);
}
END_TEST

void mutate(struct span original, struct buffer *mutant, uint64_t *seed)
{
	static const uint32_t words[] = {
		0, 1, 2, 0xff, INT32_MAX, 0x80000000, UINT32_MAX, TAG_ARCS
	};

	ck_assert_uint_gt(original.size, 4);
	mutant->size = 0;
	buffer_add(mutant, original);
	for (uint32_t edits = 1 + random_below(seed, 3); edits > 0; edits--) {
		const uint32_t at = random_below(seed, (uint32_t)mutant->size - 4);
		const uint32_t from = random_below(seed, (uint32_t)mutant->size);
		const uint32_t kind = random_below(seed, 3);

		if (kind == 0)
			mutant->data[at] = (char)(mutant->data[at] ^ 1 << random_below(seed, 8));
		else if (kind == 1)
			memcpy(mutant->data + at, &words[random_below(seed, COUNT_OF(words))], 4);
		else
			memmove(mutant->data + at, mutant->data + from,
				random_below(seed,
					     (uint32_t)mutant->size - (at > from ? at : from)));
	}
}

/* The targets abort if a promise is broken, and the sanitizers watch the rest. */
START_TEST(mutated_files_add_everything_or_nothing)
{
	const struct fixture *const fixture = fixture_at(_i);
	struct buffer mutant = { 0 };
	uint64_t seed = (uint64_t)_i << 32;

	for (int i = 0; i < MUTATIONS; i++) {
		mutate(buffer_span(&fixture->notes), &mutant, &seed);
		fuzz_notes(buffer_span(&mutant));
		mutate(buffer_span(&fixture->counts), &mutant, &seed);
		fuzz_counts(buffer_span(&mutant));
	}
	buffer_free(&mutant);
}
END_TEST

/* `name` is that of a file in tests/data. */
static void fuzz_mutants(const char *name, void (*target)(struct span bytes))
{
	struct buffer path = { 0 };
	struct buffer original = { 0 };
	struct buffer mutant = { 0 };
	struct error error;
	uint64_t seed = 0;

	buffer_printf(&path, "%s/../%s", getenv("FIXTURES"), name);
	ck_assert(file_read(buffer_string(&path), &original, &error));
	for (int i = 0; i < MUTATIONS; i++) {
		mutate(buffer_span(&original), &mutant, &seed);
		target(buffer_span(&mutant));
	}
	buffer_free(&path);
	buffer_free(&original);
	buffer_free(&mutant);
}

START_TEST(mutated_diffs_are_read_alike_in_any_steps)
{
	fuzz_mutants("series.diff", fuzz_diff);
}
END_TEST

START_TEST(mutated_streams_are_split_or_refused)
{
	fuzz_mutants("counts.stream", fuzz_stream);
}
END_TEST

START_TEST(mutated_llvm_files_are_read_or_refused)
{
	struct buffer pattern = { 0 };
	struct buffer file = { 0 };
	struct buffer mutant = { 0 };
	struct error error;
	uint64_t seed = 0;
	glob_t found;

	buffer_printf(&pattern, "%s/../llvm/*/*.*", getenv("FIXTURES"));
	ck_assert_int_eq(glob(buffer_string(&pattern), 0, NULL, &found), 0);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		ck_assert(file_read(found.gl_pathv[i], &file, &error));
		for (int k = 0; k < MUTATIONS / 4; k++) {
			mutate(buffer_span(&file), &mutant, &seed);
			fuzz_llvm(buffer_span(&mutant));
		}
	}
	globfree(&found);
	buffer_free(&pattern);
	buffer_free(&file);
	buffer_free(&mutant);
}
END_TEST

START_TEST(the_solver_recovers_random_runs)
{
	uint64_t seed = 0;
	char bytes[1000];

	for (int trial = 0; trial < SOLVER_TRIALS; trial++) {
		for (size_t i = 0; i < sizeof(bytes); i++)
			bytes[i] = (char)random_below(&seed, 256);
		fuzz_solver((struct span){ bytes, random_below(&seed, sizeof(bytes)) });
	}
}
END_TEST

void add_damage_tests(TCase *tests)
{
	size_t count;

	fixtures_load(&count);
	tcase_add_loop_test(tests, counts_cut_at_any_byte_are_truncated, 0, (int)count);
	tcase_add_loop_test(tests, cut_notes_are_truncated_wherever_that_can_be_known, 0,
			    (int)count);
	tcase_add_loop_test(tests, counts_that_end_in_a_hole_are_damaged, 0, (int)count);
	tcase_add_loop_test(tests, mutated_files_add_everything_or_nothing, 0, (int)count);
	tcase_add_test(tests, mutated_diffs_are_read_alike_in_any_steps);
	tcase_add_test(tests, mutated_streams_are_split_or_refused);
	tcase_add_test(tests, mutated_llvm_files_are_read_or_refused);
	tcase_add_test(tests, the_solver_recovers_random_runs);
}
