#include "profile/xlsx.h"

#ifdef XLSXWRITER_SONAME

#include <dlfcn.h>

struct xlsx_functions xlsx;

/* The soname is that of the library whose headers were compiled against, so the ABI matches. */
bool xlsx_load(struct error *error)
{
	void *const library = dlopen(XLSXWRITER_SONAME, RTLD_NOW);
	bool ok = library != NULL;

#define LOAD(name) ok = ok && (xlsx.name = (__typeof__(xlsx.name))dlsym(library, #name));
	XLSX_FUNCTIONS(LOAD)
	return ok || fail_as(error, ERROR_SYSTEM, "a workbook needs libxlsxwriter: %s", dlerror());
}

#elif defined(HAVE_XLSXWRITER) /* as a static library */

#define ADDRESS(name) name,

struct xlsx_functions xlsx = { XLSX_FUNCTIONS(ADDRESS) };

bool xlsx_load(struct error *error)
{
	(void)error;
	return true;
}

#endif
