#include "driver/resources.h"

#include <inttypes.h>
#include <unistd.h>

#include "base/file.h"
#include "driver/messages.h"
#include "system/machine.h"

const char *resources_temporary_directory(const struct settings *settings, bool confined)
{
	const char *const from_environment = getenv("TMPDIR");

	if (settings->temporary_directory)
		return settings->temporary_directory;
	if (from_environment && *from_environment)
		return from_environment;
	if (confined && file_system_is_memory("/tmp") && access("/var/tmp", W_OK | X_OK) == 0 &&
	    !file_system_is_memory("/var/tmp"))
		return "/var/tmp";
	return "/tmp";
}

bool resources_choose(const struct settings *settings, struct pool_options *options,
		      struct error *error)
{
	const struct machine machine = machine_probe("");
	const bool given = settings->memory > 0;
	struct budget *const budget = &options->budget;

	options->workers = settings->workers
				   ? settings->workers
				   : (uint32_t)smaller_of(machine.processors, MOST_WORKERS);
	options->temporary_directory =
		resources_temporary_directory(settings, given || machine.confined);
	*budget = (struct budget){
		.total = given ? settings->memory : machine.memory,
		.origin = given ? "--memory" : machine.limited_by,
		.per_process = machine.per_process,
		.spools_in_memory = file_system_is_memory(options->temporary_directory),
		.preferred = given ? UINT64_MAX : machine.soft_memory,
	};

	const uint64_t smallest = budget->spools_in_memory ? 2 * SMALLEST_BUDGET : SMALLEST_BUDGET;

	if (given && budget->total < smallest)
		return fail_as(error, ERROR_USAGE,
			       "--memory %" PRIu64
			       " is too small: any run needs a budget of %" PRIu64 " MB%s",
			       budget->total / MIB, smallest / MIB,
			       budget->spools_in_memory
				       ? " when its temporary files are held in memory"
				       : "");
	budget->total = larger_of(budget->total, smallest);
	return true;
}

void resources_print(const struct pool_options *options)
{
	const struct budget *const budget = &options->budget;

	message_print("resources: %" PRIu32 " worker%s, %" PRIu64
		      " MB of memory (%s), temporary files in %s%s",
		      options->workers, plural(options->workers), budget->total / MIB,
		      budget->origin, options->temporary_directory,
		      budget->spools_in_memory ? " (held in memory)" : "");
}
