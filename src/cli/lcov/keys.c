/* The keys of lcovrc, old and new, and the settings that they stand for. */
#include "base/buffer.h"
#include "cli/lcov/lcovrc.h"
#include "cli/lcov/refusals.h"
#include "ui/spelling.h"

enum effect {
	SWITCH,  /* adds the setting `target` unless the value is 0 */
	INVERSE, /* adds it only if the value is 0 */
	VALUE,   /* the last value wins */
	LIST,    /* every value is kept */
	NAMED,   /* every value is kept, after the name of its key and a `=` */
	REFUSED, /* unless the value is empty or 0; `target` is the advice */
};

struct key {
	const char *names; /* separated by spaces */
	enum effect effect;
	const char *target;
};

// clang-format off
static const struct key keys[] = {
	{ "branch_coverage lcov_branch_coverage lcov_br_coverage",       SWITCH,  "branch-coverage" },
	{ "function_coverage lcov_function_coverage lcov_func_coverage", INVERSE, "no-function-coverage" },
	{ "mcdc_coverage",                                   SWITCH,  "mcdc-coverage" },
	{ "build_directory",                                 LIST,    "build-directory" },
	{ "source_directory",                                LIST,    "source-directory" },
	{ "include",                                         LIST,    "include" },
	{ "exclude",                                         LIST,    "exclude" },
	{ "substitute",                                      LIST,    "substitute" },
	{ "geninfo_adjust_src_path",                         VALUE,   "adjust-source-path" },
	{ "case_insensitive",                                SWITCH,  "ignore-case" },
	{ "info_file_pattern",                               VALUE,   "info-pattern" },
	{ "geninfo_capture_all",                             SWITCH,  "all" },
	{ "geninfo_external",                                INVERSE, "no-external" },
	{ "geninfo_follow_symlinks",                         SWITCH,  "follow" },
	{ "geninfo_follow_file_links",                       SWITCH,  "follow-file-links" },
	{ "geninfo_adjust_testname",                         SWITCH,  "adjust-test-name" },
	{ "geninfo_unexecuted_blocks",                       SWITCH,  "unexecuted-blocks" },
	{ "forget_testcase_names",                           SWITCH,  "forget-test-names" },
	{ "sort_input",                                      SWITCH,  "sort-input" },
	{ "checksum geninfo_checksum",                       SWITCH,  "checksum" },
	{ "demangle_cpp",                                    SWITCH,  "demangle-cpp" },
	{ "geninfo_no_checksum",                             SWITCH,  "no-checksum" },
	{ "lcov_gcov_dir",                                   VALUE,   "kernel-tree" },
	{ "covfold_lcov_version COVFOLD_LCOV_VERSION",       VALUE,   "lcov-version" },
	{ "covfold_dialect",                                 VALUE,   "dialect" },
	{ "covfold_show_text",                               LIST,    "show-text" },
	{ "covfold_source_level",                            SWITCH,  "source-level" },

	{ "filter",                                          LIST,    "filter" },
	{ "no_exception_branch geninfo_no_exception_branch", SWITCH,  "no-exception-branch" },
	{ "omit_lines",                                      LIST,    "omit-lines" },
	{ "erase_functions",                                 LIST,    "erase-functions" },
	{ "filter_lookahead",                                VALUE,   "lookahead" },
	{ "filter_bitwise_conditional",                      SWITCH,  "bitwise-conditions" },
	{ "filter_blank_aggressive",                         SWITCH,  "blank-if-hit" },
	{ "trivial_function_threshold",                      VALUE,   "trivial-lines" },
	{ "retain_unreachable_coverpoints_if_executed",      INVERSE, "drop-reached" },
	{ "ignore_unreachable_flag",                         SWITCH,  "count-excluded" },
	{ "derive_function_end_line",                        INVERSE, "derive-never" },
	{ "derive_function_end_line_all_files",              SWITCH,  "derive-always" },
	{ "excessive_count_threshold",                       VALUE,   "count-limit" },
	{ "c_file_extensions",                               VALUE,   "c-extensions" },
	{ "java_file_extensions",                            VALUE,   "java-extensions" },
	{ "perl_file_extensions",                            VALUE,   "perl-extensions" },
	{ "python_file_extensions",                          VALUE,   "python-extensions" },
	{ "lcov_excl_line lcov_excl_start lcov_excl_stop "
	  "lcov_excl_br_line lcov_excl_br_start lcov_excl_br_stop "
	  "lcov_excl_exception_br_line lcov_excl_exception_br_start lcov_excl_exception_br_stop "
	  "lcov_unreachable_line lcov_unreachable_start lcov_unreachable_stop", NAMED, "marker" },

	{ "fail_under_lines lcov_fail_under_lines",          VALUE,   "fail-under-lines" },
	{ "fail_under_branches",                             VALUE,   "fail-under-branches" },
	{ "lcov_list_full_path",                             SWITCH,  "list-full-path" },
	{ "lcov_list_width",                                 VALUE,   "list-width" },
	{ "lcov_list_truncate_max",                          VALUE,   "list-truncate-max" },
	{ "ignore_errors",                                   LIST,    "ignore-errors" },
	{ "stop_on_error",                                   INVERSE, "keep-going" },
	{ "treat_warning_as_error",                          SWITCH,  "strict" },
	{ "message_log",                                     VALUE,   "msg-log" },
	{ "split_char",                                      VALUE,   "split-char" },
	{ "parallel",                                        VALUE,   "parallel" },
	{ "memory",                                          VALUE,   "memory" },
	{ "profile",                                         VALUE,   "profile" },
	{ "lcov_tmp_dir",                                    VALUE,   "tempdir" },

	{ "genhtml_branch_coverage",                           VALUE,   "html-branches" },
	{ "genhtml_function_coverage",                         VALUE,   "html-functions" },
	{ "genhtml_mcdc_coverage",                             VALUE,   "html-conditions" },
	{ "genhtml_charset",                                   VALUE,   "charset" },
	{ "genhtml_css_file",                                  VALUE,   "css-file" },
	{ "genhtml_dark_mode",                                 SWITCH,  "dark-mode" },
	{ "genhtml_flat_view",                                 SWITCH,  "flat" },
	{ "genhtml_footer",                                    VALUE,   "footer" },
	{ "genhtml_header",                                    VALUE,   "header-title" },
	{ "genhtml_html_extension",                            VALUE,   "html-extension" },
	{ "genhtml_keep_descriptions",                         SWITCH,  "keep-descriptions" },
	{ "genhtml_missed",                                    SWITCH,  "missed" },
	{ "genhtml_no_prefix",                                 SWITCH,  "no-prefix" },
	{ "genhtml_no_source",                                 SWITCH,  "no-sourceview" },
	{ "genhtml_num_spaces",                                VALUE,   "tab-size" },
	{ "genhtml_precision",                                 VALUE,   "precision" },
	{ "genhtml_hi_limit genhtml_med_limit genhtml_line_hi_limit genhtml_line_med_limit "
	  "genhtml_function_hi_limit genhtml_function_med_limit genhtml_branch_hi_limit "
	  "genhtml_branch_med_limit genhtml_mcdc_hi_limit genhtml_mcdc_med_limit", NAMED, "limit" },

	{ "criteria_script",                                 REFUSED, INSTEAD_OF_CRITERIA },
	{ "expected_message_count",                          REFUSED, INSTEAD_OF_MESSAGE_COUNT },
	{ "resolve_script",                                  REFUSED, INSTEAD_OF_RESOLVE },
	{ "unreachable_script",                              REFUSED, INSTEAD_OF_UNREACHABLE },
	{ "version_script compute_file_version",             REFUSED, INSTEAD_OF_VERSIONS },
};
// clang-format on

/* These keys tune Perl, gcov, or checks that covfold does not have. */
static const char *const ignored_keys[] = {
	"check_data_consistency",
	"check_existence_before_callback",
	"context_script",
	"criteria_callback_data",
	"criteria_callback_levels",
	"dedicate_segment_line_estimate",
	"dedicate_segment_threshold",
	"fork_fail_timeout",
	"geninfo_auto_base",
	"geninfo_chunk_size",
	"geninfo_compat",
	"geninfo_compat_libtool",
	"geninfo_dedicate_segment_size",
	"geninfo_gcov_all_blocks",
	"geninfo_gcov_tool",
	"geninfo_intermediate",
	"geninfo_interval_update",
	"history_script",
	"lcov_filter_chunk_size",
	"lcov_filter_parallel",
	"lcov_json_module",
	"max_fork_fails",
	"max_message_count",
	"max_tasks_per_core",
	"memory_percentage",
	"rtl_file_extensions",
	"warn_once_per_file",
};

/* These, after "genhtml_", tune parts of genhtml's pages that covfold's do not have. */
#define IGNORED_GENHTML_KEYS                                                                   \
	"age_field_width annotate_script annotate_tooltip branch_field_width criteria_script " \
	"date_bins date_labels demangle_cpp demangle_cpp_params demangle_cpp_tool desc_html "  \
	"frames hierarchical highlight html_epilog html_gzip html_prolog legend "              \
	"line_field_width mcdc_field_width nav_offset nav_resolution overview_width "          \
	"owner_field_width show_function_proportion show_havigation show_navigation "          \
	"show_noncode_owners show_owner_table sort synthesize_missing"

static void request_named(const struct key *key, struct span name, const char *value,
			  struct request *request)
{
	struct buffer change = { 0 };

	buffer_printf(&change, "%.*s=%s", SPAN_ARGS(name), value);
	request_add(request, key->target, buffer_string(&change), FROM_CONFIG);
	buffer_free(&change);
}

static enum key_result apply(const struct key *key, struct span name, const char *value,
			     struct request *request, struct error *error)
{
	const bool is_on = *value && strcmp(value, "0") != 0;

	if (key->effect == REFUSED && is_on) {
		error_set(error, ERROR_USAGE, "covfold does not support %.*s; %s", SPAN_ARGS(name),
			  key->target);
		return KEY_REFUSED;
	}
	if (key->effect == SWITCH || key->effect == INVERSE || key->effect == VALUE)
		request_overrule(request, key->target);
	if ((key->effect == SWITCH && is_on) || (key->effect == INVERSE && !is_on))
		request_add(request, key->target, NULL, FROM_CONFIG);
	else if ((key->effect == VALUE || key->effect == LIST) && *value)
		request_add(request, key->target, value, FROM_CONFIG);
	else if (key->effect == NAMED)
		request_named(key, name, value, request);
	return KEY_TAKEN;
}

enum key_result keys_apply(struct span key, const char *value, struct request *request,
			   struct error *error)
{
	struct spelling spelling = { .typed = key };
	struct span rest = key;

	for (size_t i = 0; i < COUNT_OF(keys); i++) {
		for (struct span names = span_of(keys[i].names); names.size > 0;) {
			const struct span name = span_cut(&names, ' ');

			if (span_equal(name, key))
				return apply(&keys[i], name, value, request, error);
		}
	}
	for (size_t i = 0; i < COUNT_OF(ignored_keys); i++)
		if (span_equal(key, span_of(ignored_keys[i])))
			return KEY_TAKEN;
	if (span_skip(&rest, SPAN("genhtml_")) && span_is_among(rest, IGNORED_GENHTML_KEYS))
		return KEY_TAKEN;
	for (size_t i = 0; i < COUNT_OF(keys); i++)
		for (struct span names = span_of(keys[i].names); names.size > 0;)
			spelling_offer(&spelling,
				       arena_copy(&request->arena, span_cut(&names, ' ')).data);
	spelling_fail(&spelling, "key", "", error);
	return KEY_UNKNOWN;
}
