#include "profile/profile.h"

#ifdef HAVE_JANSSON

#include <errno.h>
#include <jansson.h>
#include <stdio.h>

enum { MOST_LANES = 1025, MOST_NAMES = 1000 };

/* Failure is sticky: the first fault is kept, and all that follows reads as 0 or empty. */
struct loader {
	struct profile *profile;
	const char *part; /* of the file */
	size_t index;     /* within that, from 1; or 0 */
	struct error *error;
	bool failed;
};

static void fault(struct loader *loader, const char *key, const char *what)
{
	char item[48] = "";

	if (loader->failed)
		return;
	if (loader->index > 0)
		snprintf(item, sizeof(item), "item %zu of ", loader->index);
	error_set(loader->error, ERROR_CORRUPT,
		  "%s: the profile is damaged: in %s%s, '%s' is not %s", loader->profile->name,
		  item, loader->part, key, what);
	loader->failed = true;
}

static double as_number(struct loader *loader, const json_t *value, const char *key)
{
	const double number = json_number_value(value);

	if (json_is_number(value) && number >= 0 && number < 0x1p63)
		return number;
	fault(loader, key, "a number from 0 up");
	return 0;
}

static double number(struct loader *loader, const json_t *object, const char *key)
{
	return as_number(loader, json_object_get(object, key), key);
}

/* What a later release of the same version adds must be optional. */
static double number_or_zero(struct loader *loader, const json_t *object, const char *key)
{
	return json_object_get(object, key) ? number(loader, object, key) : 0;
}

static const char *as_text(struct loader *loader, const json_t *value, const char *key)
{
	if (json_is_string(value))
		return arena_copy(&loader->profile->overview.arena,
				  span_of(json_string_value(value)))
			.data;
	fault(loader, key, "a text");
	return "";
}

static const char *text(struct loader *loader, const json_t *object, const char *key)
{
	return as_text(loader, json_object_get(object, key), key);
}

static bool has_text(const json_t *object, const char *key, const char *expected)
{
	const char *const value = json_string_value(json_object_get(object, key));

	return value && strcmp(value, expected) == 0;
}

static json_t *member(struct loader *loader, const json_t *object, const char *key, json_type type)
{
	json_t *const value = json_object_get(object, key);

	if (value && json_typeof(value) == type)
		return value;
	fault(loader, key, type == JSON_ARRAY ? "a list" : "an object");
	return NULL;
}

static void load_amounts(struct loader *loader, const json_t *overview, const char *key,
			 amount_list *list)
{
	json_t *const amounts = member(loader, overview, key, JSON_OBJECT);

	for (void *at = json_object_iter(amounts); at && list->count < MOST_NAMES;
	     at = json_object_iter_next(amounts, at))
		overview_add(&loader->profile->overview, list, span_of(json_object_iter_key(at)),
			     as_number(loader, json_object_iter_value(at), key));
}

static void load_run(struct loader *loader, const json_t *object)
{
	struct overview *const overview = &loader->profile->overview;

	loader->part = "\"run\"";
	overview->command = text(loader, object, "command");
	overview->host = text(loader, object, "host");
	overview->outcome = text(loader, object, "outcome");
	overview->ran_out_of_memory = json_is_true(json_object_get(object, "out_of_memory"));
	for (enum fact fact = 0; fact < FACTS; fact++)
		overview->facts[fact] = (fact < FACT_DEATHS ? number : number_or_zero)(
			loader, object, fact_specs[fact].key);

	const json_t *const causes = json_object_get(object, "causes");

	for (size_t i = 0; i < smaller_of(json_array_size(causes), MOST_CAUSES); i++)
		*vector_push(&overview->causes) =
			as_text(loader, json_array_get(causes, i), "causes");
	load_amounts(loader, object, "phases", &overview->phases);
	load_amounts(loader, object, "compilers", &overview->compilers);
	load_amounts(loader, object, "write_sizes", &overview->write_sizes);

	const json_t *const steps = member(loader, object, "steps", JSON_OBJECT);

	for (enum step step = STEP_SCAN; step < STEPS; step++) {
		const json_t *const time = json_object_get(steps, step_specs[step].key);

		overview->steps[step] =
			(struct step_time){ number_or_zero(loader, time, "wall_us"),
					    number_or_zero(loader, time, "cpu_us") };
	}
	if (overview->facts[FACT_WORKERS] < 1 ||
	    overview->facts[FACT_WORKERS] >= (double)MOST_LANES)
		fault(loader, "workers", "from 1 to 1024");
	else if (overview->facts[FACT_WALL] < 1)
		fault(loader, "wall_us", "at least 1");
	else
		loader->profile->lanes = (uint32_t)overview->facts[FACT_WORKERS] + 1;
}

static void load_unit(struct loader *loader, const struct profile_span *span, const json_t *figures)
{
	struct profile_unit *const unit = vector_push(&loader->profile->units);

	*unit = (struct profile_unit){ .span = *span };
	unit->bytes = number(loader, figures, "bytes");
	unit->functions = number(loader, figures, "functions");
	unit->lines = number(loader, figures, "lines");
	unit->memory = number(loader, figures, "memory");
	unit->shared = number(loader, figures, "shared");
	for (const enum step *step = unit_steps; *step != STEPS; step++)
		unit->steps[*step] = number(loader, figures, step_specs[*step].key);
}

static void load_span(struct loader *loader, const json_t *event, const json_t *figures)
{
	struct profile_span span = { .name = "",
				     .unfinished =
					     json_is_true(json_object_get(figures, "unfinished")),
				     .discarded =
					     json_is_true(json_object_get(figures, "discarded")) };
	const double lane = number(loader, event, "tid");

	while (span.step < STEPS && !has_text(event, "cat", step_specs[span.step].key))
		span.step++;
	span.start = number(loader, event, "ts");
	span.time.wall = number(loader, event, "dur");
	span.time.cpu = number(loader, event, "tdur");
	if (lane >= loader->profile->lanes)
		fault(loader, "tid", "one of the run's workers");
	if (loader->failed || span.step == STEPS || number(loader, figures, "depth") > 0)
		return;
	span.lane = (uint32_t)lane;
	if (step_has_own_name(span.step))
		span.name = text(loader, event, "name");
	else if (json_object_get(figures, "path"))
		span.name = text(loader, figures, "path");
	*vector_push(&loader->profile->spans) = span;
	if (span.step == STEP_UNIT && !span.discarded)
		load_unit(loader, &span, figures);
}

static void load_event(struct loader *loader, const json_t *event)
{
	const json_t *const figures = json_object_get(event, "args");

	if (!json_is_string(json_object_get(event, "ph")))
		fault(loader, "ph", "a text");
	else if (has_text(event, "ph", "X"))
		load_span(loader, event, figures);
	else if (has_text(event, "ph", "C") && has_text(event, "name", "memory"))
		*vector_push(&loader->profile->memory) =
			(struct point){ number(loader, event, "ts"),
					number(loader, figures, "bytes") };
}

static void load_source(struct loader *loader, const json_t *row)
{
	struct source_totals *const source = vector_push(&loader->profile->sources);
	struct ratio ratios[KINDS];

	source->path = span_of(as_text(loader, json_array_get(row, 0), "path"));
	for (enum kind kind = 0; kind < KINDS; kind++) {
		ratios[kind].hit = (uint64_t)as_number(loader, json_array_get(row, 1 + 2 * kind),
						       kind_name(kind));
		ratios[kind].found = (uint64_t)as_number(loader, json_array_get(row, 2 + 2 * kind),
							 kind_name(kind));
	}
	source->totals =
		(struct totals){ 1, ratios[0], ratios[1], ratios[2], .conditions = ratios[3] };
}

static void load_list(struct loader *loader, const json_t *list, const char *part,
		      void (*load)(struct loader *loader, const json_t *item))
{
	loader->part = part;
	for (loader->index = 1; !loader->failed && loader->index <= json_array_size(list);
	     loader->index++)
		load(loader, json_array_get(list, loader->index - 1));
}

static bool load_all(struct profile *profile, const json_t *root, struct error *error)
{
	struct loader loader = { profile, "the file", 0, error, false };

	if (!has_text(root, "format", PROFILE_FORMAT))
		return fail_as(error, ERROR_CORRUPT, "%s: not a profile that covfold wrote",
			       profile->name);
	if (number(&loader, root, "version") != (double)PROFILE_VERSION && !loader.failed)
		return fail_as(
			error, ERROR_CORRUPT,
			"%s: the profile is of an unknown version; a later covfold may have written it",
			profile->name);

	const json_t *const events = member(&loader, root, "traceEvents", JSON_ARRAY);
	const json_t *const sources = member(&loader, root, "sources", JSON_ARRAY);

	load_run(&loader, member(&loader, root, "run", JSON_OBJECT));
	load_list(&loader, events, "\"traceEvents\"", load_event);
	load_list(&loader, sources, "\"sources\"", load_source);
	profile_complete(profile);
	return !loader.failed;
}

bool profile_load(struct profile *profile, const char *path, struct error *error)
{
	FILE *const file = fopen(path, "re");
	json_error_t cause;

	profile->name = path;
	if (!file)
		return fail_as(error, ERROR_UNREADABLE, "%s: %s", path, strerror(errno));

	json_t *const root = json_loadf(file, JSON_DECODE_INT_AS_REAL, &cause);
	const bool ok =
		root ? load_all(profile, root, error)
		: ferror(file)
			? fail_as(error, ERROR_UNREADABLE, "%s: %s", path, strerror(errno))
			: fail_as(error, ERROR_CORRUPT, "%s:%d: the profile is not whole JSON: %s",
				  path, cause.line, cause.text);

	json_decref(root);
	fclose(file);
	return ok;
}

#else

bool profile_load(struct profile *profile, const char *path, struct error *error)
{
	profile->name = path;
	return fail_as(error, ERROR_USAGE,
		       "reading a profile needs Jansson, and this covfold was built without it");
}

#endif
