#include "cxx/families.h"

#include "base/table.h"
#include "cxx/demangle.h"

struct stem {
	struct span text;
	struct family *family;
	struct family_member *last;
};

struct family_list families_find(const struct function *first, const struct function *end,
				 bool as_one, struct arena *arena)
{
	const size_t count = (size_t)(end - first);
	struct family_member *const members = arena_array(arena, struct family_member, count);
	struct family_list families = { arena_array(arena, struct family, count), 0 };
	struct table stems = { 0 };
	struct stem only = { 0 };
	struct buffer text = { 0 };

	for (size_t i = 0; i < count; i++) {
		struct family_member *const member = &members[i];
		struct stem *stem = &only;

		*member = (struct family_member){ &first[i], NULL };
		if (count > 1 && !as_one) {
			demangle_stem(first[i].name, arena, &text);
			stem = table_intern(&stems, arena, buffer_span(&text), struct stem);
		}
		if (stem->family) {
			stem->last->next = member;
		} else {
			stem->family = &families.items[families.count++];
			*stem->family = (struct family){ .first = member };
		}
		stem->last = member;
		stem->family->size++;
		stem->family->calls = add_saturating(stem->family->calls, first[i].count);
	}
	buffer_free(&text);
	return families;
}
