#include "diff/diff.h"

#include <errno.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"

#define STORE_BUFFER (256 * KIB)

/* The file that has a path now, as far as the diff has been read. */
struct path_owner {
	struct span path;
	struct diff_file *file; /* NULL once it is renamed */
};

static uint64_t store_size(const struct diff_store *store)
{
	return store->written + store->pending.size;
}

static void store_add(struct diff *diff, struct diff_store *store, struct span bytes)
{
	buffer_add(&store->pending, bytes);
	if (store->pending.size < STORE_BUFFER)
		return;
	if (store->written == 0)
		store->fd = file_open_temporary(diff->temporary_directory);
	if (!diff->failure &&
	    (store->fd < 0 ||
	     !file_write_at(store->fd, buffer_span(&store->pending), store->written)))
		diff->failure = errno;
	store->written += store->pending.size;
	store->pending.size = 0;
}

static bool store_read(const struct diff_store *store, uint64_t start, size_t size, void *to,
		       struct error *error)
{
	const size_t from_file = smaller_of(size, subtract_saturating(store->written, start));

	if (from_file > 0 && !file_read_at(store->fd, to, from_file, start))
		return fail_system(error, "cannot read the diff back from its temporary file");
	if (size > from_file)
		memcpy((char *)to + from_file,
		       store->pending.data + (start + from_file - store->written),
		       size - from_file);
	return true;
}

static void store_free(struct diff_store *store)
{
	if (store->written > 0 && store->fd >= 0)
		close(store->fd);
	buffer_free(&store->pending);
}

void diff_add_edit(struct diff *diff, struct edit edit)
{
	store_add(diff, &diff->edits, SPAN_OF_OBJECT(edit));
}

void diff_add_removed(struct diff *diff, struct span text)
{
	store_add(diff, &diff->removed, text);
}

struct patch diff_begin_patch(const struct diff *diff)
{
	return (struct patch){ .first_edit = store_size(&diff->edits) / sizeof(struct edit),
			       .text_start = store_size(&diff->removed) };
}

static struct path_owner *owner_of(struct diff *diff, struct span path)
{
	void **const place = table_enter(&diff->by_path, &diff->arena, hash_bytes(path),
					 table_match_span, &path);

	if (!*place) {
		struct path_owner *const owner = *place =
			arena_array(&diff->arena, struct path_owner, 1);

		*owner = (struct path_owner){ path, NULL };
	}
	return *place;
}

/* git abbreviates an ID as far as it can at the time. */
static bool same_id(struct span a, struct span b)
{
	return a.size > 0 && b.size > 0 && (span_starts_with(a, b) || span_starts_with(b, a));
}

/* Whether `next` is known to apply to what `file` has become. A bare rename names no content. */
static bool follows(const struct diff_file *file, const struct diff_file *next,
		    bool may_be_reversed)
{
	if (file->is_deleted != (next->old_path.size == 0) || next->is_copy)
		return false;
	if (!file->patch || !next->patch)
		return true;
	return same_id(file->new_id, next->old_id) &&
	       !(may_be_reversed && same_id(file->old_id, next->new_id));
}

void diff_add_file(struct diff *diff, struct diff_file file, struct patch patch,
		   bool may_be_reversed)
{
	const struct patch end = diff_begin_patch(diff);
	const bool is_renamed = file.old_path.size > 0 && !span_equal(file.old_path, file.path);
	struct path_owner *const to = owner_of(diff, file.path);
	struct path_owner *const from = is_renamed ? owner_of(diff, file.old_path) : to;
	struct diff_file *const earlier = from->file;
	const bool clashes = is_renamed && to->file && !to->file->is_deleted;

	patch.edit_count = end.first_edit - patch.first_edit;
	patch.text_size = end.text_start - patch.text_start;
	patch.earlier = earlier ? earlier->patch : NULL;
	if (patch.edit_count > 0)
		file.patch =
			memcpy(arena_array(&diff->arena, struct patch, 1), &patch, sizeof(patch));
	if (clashes)
		to->file->gap = GAP_SERIES;
	if (earlier) {
		if (!file.gap)
			file.gap = follows(earlier, &file, may_be_reversed) ? earlier->gap
									    : GAP_SERIES;
		if (earlier->patch)
			file.old_id = earlier->old_id;
		if (!file.patch)
			file.new_id = earlier->new_id;
		file.patch = file.patch ? file.patch : earlier->patch;
		file.old_path = earlier->old_path;
		file.is_copy |= earlier->is_copy;
	}
	from->file = NULL;
	to->file = earlier ? earlier
			   : (*vector_push(&diff->files) =
				      arena_array(&diff->arena, struct diff_file, 1));
	*to->file = file;
}

static int compare_files(const void *left, const void *right)
{
	const struct diff_file *const a = *(struct diff_file *const *)left;
	const struct diff_file *const b = *(struct diff_file *const *)right;
	const int order = span_compare(a->path, b->path);

	return order ? order : span_compare(a->old_path, b->old_path);
}

bool diff_close(struct diff *diff, struct error *error)
{
	sort_array(diff->files.items, diff->files.count, sizeof(void *), compare_files);
	errno = diff->failure;
	return !diff->failure ||
	       fail_system(error, "cannot write a temporary file in %s", diff->temporary_directory);
}

static bool read_edits(const struct diff *diff, const struct patch *patch, struct arena *arena,
		       struct line_map *edits, struct error *error)
{
	*edits = (struct line_map){ arena_array(arena, struct edit, patch->edit_count),
				    (size_t)patch->edit_count };
	return store_read(&diff->edits, patch->first_edit * sizeof(struct edit),
			  edits->count * sizeof(struct edit), edits->items, error);
}

bool diff_line_map(const struct diff *diff, const struct diff_file *file, struct arena *arena,
		   struct line_map *edits, struct error *error)
{
	size_t total = 0;

	*edits = (struct line_map){ 0 };
	if (!file->patch)
		return true;
	if (!file->patch->earlier)
		return read_edits(diff, file->patch, arena, edits, error);
	for (const struct patch *patch = file->patch; patch; patch = patch->earlier)
		total += array_size(patch->edit_count, 1);

	struct edit *const rooms[2] = { arena_array(arena, struct edit, total),
					arena_array(arena, struct edit, total) };

	for (const struct patch *patch = file->patch; patch; patch = patch->earlier) {
		struct line_map earlier;

		if (!read_edits(diff, patch, arena, &earlier, error))
			return false;
		*edits = line_map_compose(earlier, *edits, rooms[edits->items == rooms[0]]);
	}
	return true;
}

/* Takes up to `count` lines off *text, and returns them. */
static struct span take_lines(struct span *text, uint32_t count)
{
	const struct span all = *text;

	for (; count > 0 && text->size > 0; count--)
		span_cut(text, '\n');
	return span_first(all, all.size - text->size);
}

static bool undo_patch(const struct diff *diff, const struct patch *patch, struct span text,
		       struct arena *arena, struct buffer *out, struct error *error)
{
	char *const bytes = arena_array(arena, char, patch->text_size + 1);
	struct span removed = { bytes, (size_t)patch->text_size };
	struct line_map edits;
	uint32_t line = 1;

	if (!read_edits(diff, patch, arena, &edits, error) ||
	    !store_read(&diff->removed, patch->text_start, removed.size, bytes, error))
		return false;
	for (const struct edit *edit = edits.items; edit < edits.items + edits.count; edit++) {
		buffer_add(out, take_lines(&text, edit->new_first - line));
		buffer_add(out, take_lines(&removed, edit->old_count));
		take_lines(&text, edit->new_count);
		line = edit->new_first + edit->new_count;
	}
	buffer_add(out, text);
	return true;
}

uint64_t diff_hash_line(struct span line)
{
	span_skip(&line, BYTE_ORDER_MARK);
	return hash_bytes(span_trim(line));
}

bool diff_check_applied(const struct diff *diff, const struct diff_file *file, struct span text,
			struct arena *arena, bool *is_applied, struct error *error)
{
	const struct patch *const patch = file->patch;
	struct span sample = text;
	struct line_map edits;
	uint64_t added_hash = 0;
	uint32_t line = 1;

	*is_applied = true;
	if (!patch)
		return true;
	if (!read_edits(diff, patch, arena, &edits, error))
		return false;
	for (const struct edit *edit = edits.items; edit < edits.items + edits.count; edit++) {
		take_lines(&text, edit->new_first - line);
		for (line = edit->new_first;
		     line - edit->new_first < edit->new_count && text.size > 0; line++)
			added_hash =
				hash_combine(added_hash, diff_hash_line(span_cut(&text, '\n')));
	}
	take_lines(&sample, patch->sample_line - 1);
	*is_applied = (patch->added_hash == 0 || patch->added_hash == added_hash) &&
		      (patch->sample_line == 0 ||
		       patch->sample_hash == diff_hash_line(span_cut(&sample, '\n')));
	return true;
}

bool diff_old_text(const struct diff *diff, const struct diff_file *file, struct span new_text,
		   struct arena *arena, struct span *old_text, struct error *error)
{
	struct buffer texts[2] = { 0 };
	struct span text = new_text;
	bool ok = true;
	size_t turn = 0;

	for (const struct patch *patch = file->patch; ok && patch;
	     patch = patch->earlier, turn ^= 1) {
		texts[turn].size = 0;
		ok = undo_patch(diff, patch, text, arena, &texts[turn], error);
		text = buffer_span(&texts[turn]);
	}
	*old_text = arena_copy(arena, text);
	buffer_free(&texts[0]);
	buffer_free(&texts[1]);
	return ok;
}

void diff_free(struct diff *diff)
{
	store_free(&diff->edits);
	store_free(&diff->removed);
	vector_free(&diff->files);
	arena_free(&diff->arena);
}
