/* The forms in which profiles are shown. Each writer appends to `out`. */
#ifndef COVFOLD_PROFILE_VIEWS_H
#define COVFOLD_PROFILE_VIEWS_H

#include "profile/profile.h"

/* The form that a file of this name gets; or NULL, with ERROR_USAGE. */
const struct view *view_for(const char *path, struct error *error);

bool view_write(const struct view *view, const profile_list *profiles,
		const char *temporary_directory, struct buffer *out, struct error *error);

/* The rest is for the views. */

/* Why the run took as long as it did, one finding a line. Names are made safe for a terminal. */
void diagnosis_write(const struct profile *profile, struct buffer *out);

/* The few slowest files, a line each. */
void diagnosis_write_slowest(const struct profile *profile, struct buffer *out);

/* One HTML page that needs no other file. Its parts lie in page/. */
void page_write(const profile_list *profiles, struct buffer *out);

/* The columns of numbers that follow a file's run and path, in CSV and in the workbook. */
struct file_column {
	const char *key;
	const char *title;
	uint8_t decimals;
	bool adds_up;
	bool is_time;
};

enum { FILE_COLUMNS = 13 };

extern const struct file_column file_columns[FILE_COLUMNS];

void tables_file_row(const struct profile_unit *unit, double row[FILE_COLUMNS]);

void tables_write_csv(const profile_list *profiles, struct buffer *out);

/* For flamegraph.pl and speedscope: phase, directories, file and step, in microseconds. */
void tables_write_stacks(const profile_list *profiles, struct buffer *out);

/* An Excel workbook. Fails with ERROR_USAGE if the program was built without
 * libxlsxwriter. */
bool workbook_write(const profile_list *profiles, const char *temporary_directory,
		    struct buffer *out, struct error *error);

#endif
