/* The advice that goes with each refusal of an lcov flag or key. */
#ifndef COVFOLD_CLI_LCOV_REFUSALS_H
#define COVFOLD_CLI_LCOV_REFUSALS_H

#define INSTEAD_OF_CRITERIA "use --fail-under-lines, or 'covfold gate' with a .covfold.yaml"
#define INSTEAD_OF_MESSAGE_COUNT "use --rc treat_warning_as_error=1, or read --msg-log"
#define INSTEAD_OF_PACKAGES "copy the .gcda files, and capture them with --build-directory"
#define INSTEAD_OF_RESOLVE "use --substitute, --source-directory or --build-directory"
#define INSTEAD_OF_UNREACHABLE "use LCOV_EXCL_BR_LINE markers, or --omit-lines"
#define INSTEAD_OF_VERSIONS "use --checksum to notice changed sources"
#define INSTEAD_OF_OWNERS "run lcov's genhtml for owners and ages; it reads covfold's tracefiles"
#define INSTEAD_OF_SELECT "use --diff-file, or 'covfold html --since REV --pages changed'"
#define INSTEAD_OF_SERIALIZE "use 'covfold merge --report json:FILE'"
#define INSTEAD_OF_DIFF "use 'covfold gate --diff' for the coverage of changed lines"

#endif
