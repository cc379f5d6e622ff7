#include "cli/lcov/request.h"

void request_add(struct request *request, const char *name, const char *value,
		 enum option_origin origin)
{
	*vector_push(&request->settings) = (struct setting){
		name, value ? arena_copy(&request->arena, span_of(value)).data : NULL, origin
	};
}

void request_overrule(struct request *request, const char *name)
{
	size_t kept = 0;

	for (size_t i = 0; i < request->settings.count; i++) {
		const struct setting setting = request->settings.items[i];

		if (setting.origin != FROM_CONFIG || strcmp(setting.name, name) != 0)
			request->settings.items[kept++] = setting;
	}
	request->settings.count = kept;
}

const struct setting *request_find(const struct request *request, const char *name)
{
	for (size_t i = request->settings.count; i-- > 0;)
		if (strcmp(request->settings.items[i].name, name) == 0)
			return &request->settings.items[i];
	return NULL;
}

const char *request_value(const struct request *request, const char *name, const char *otherwise)
{
	const struct setting *const setting = request_find(request, name);

	return setting && setting->value ? setting->value : otherwise;
}

void request_free(struct request *request)
{
	vector_free(&request->settings);
	arena_free(&request->arena);
}
