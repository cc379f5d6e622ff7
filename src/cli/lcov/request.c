#include "cli/lcov/request.h"

void request_add(struct request *request, const char *name, const char *value, bool from_lcovrc)
{
	*vector_push(&request->wishes) = (struct wish){
		name, value ? arena_copy(&request->arena, span_of(value)).data : NULL, from_lcovrc
	};
}

void request_overrule(struct request *request, const char *name)
{
	size_t kept = 0;

	for (size_t i = 0; i < request->wishes.count; i++) {
		const struct wish wish = request->wishes.items[i];

		if (!wish.from_lcovrc || strcmp(wish.name, name) != 0)
			request->wishes.items[kept++] = wish;
	}
	request->wishes.count = kept;
}

const struct wish *request_find(const struct request *request, const char *name)
{
	for (size_t i = request->wishes.count; i-- > 0;)
		if (strcmp(request->wishes.items[i].name, name) == 0)
			return &request->wishes.items[i];
	return NULL;
}

const char *request_value(const struct request *request, const char *name, const char *otherwise)
{
	const struct wish *const wish = request_find(request, name);

	return wish && wish->value ? wish->value : otherwise;
}

void request_free(struct request *request)
{
	vector_free(&request->wishes);
	arena_free(&request->arena);
}
