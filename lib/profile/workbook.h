/* Profiles as an Excel workbook. */
#ifndef COVFOLD_PROFILE_WORKBOOK_H
#define COVFOLD_PROFILE_WORKBOOK_H

#include "profile/profile.h"

/* Appends the file's bytes. Fails with ERROR_USAGE if the program was built without
 * libxlsxwriter. */
bool workbook_write(const profile_list *profiles, const char *temporary_directory,
		    struct buffer *out, struct error *error);

#endif
