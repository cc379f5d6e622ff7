/* Profiles as a table of their files, and as stacks. Each appends to `out`. */
#ifndef COVFOLD_PROFILE_TABLES_H
#define COVFOLD_PROFILE_TABLES_H

#include "profile/profile.h"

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

#endif
