#include "gcov/format.h"

enum { NEWEST_KNOWN_MAJOR = 16 };

static bool is_numeral(uint32_t c)
{
	return c >= '0' && c <= '9';
}

/* "408*" is 4.8, "A75*" is 7.5 and "B62*" is 16.2. Anything else leaves both numbers at 0. */
static void decode_version(uint32_t version, struct gcov_format *format)
{
	const uint32_t first = version >> 24;
	const uint32_t second = version >> 16 & 0xff;
	const uint32_t third = version >> 8 & 0xff;

	if (!is_numeral(second) || !is_numeral(third))
		return;
	if (is_numeral(first)) {
		format->major = first - '0';
		format->minor = 10 * (second - '0') + (third - '0');
	} else if (first >= 'A' && first <= 'Z') {
		format->major = 10 * (first - 'A') + (second - '0');
		format->minor = third - '0';
	}
}

struct gcov_format format_of_version(uint32_t version)
{
	struct gcov_format format = { 0 };

	decode_version(version, &format);

	const uint32_t major = format.major;

	format.too_old = major < 4 || (major == 4 && format.minor < 8);
	format.newer = major > NEWEST_KNOWN_MAJOR;

	format.length_unit = major >= 12 ? 1 : 4;
	format.header_checksum = major >= 12;
	format.header_directory = major >= 9;
	format.header_flag = major >= 8;
	format.function_range = format.range_is_real = major >= 8;
	format.block_count_word = major >= 8;
	format.condition_records = major >= 14;
	format.arcs_for_all = true;
	format.closing_words = 1;
	format.counts_may_be_few = major <= 8;

	format.rules = major >= 8 ? RULES_GCC_8 : RULES_GCC_7;
	format.drops_uncounted = major < 8;
	format.inverts_loops = major < 11;
	format.branch_labels = major >= 14;
	format.unreached_by_line = major >= 9;
	return format;
}

void format_detect_clang(struct gcov_format *format, uint32_t stamp, uint32_t first_ident,
			 uint32_t first_graph_checksum)
{
	if (first_ident != 0 || first_graph_checksum != stamp)
		return;
	format->range_is_real = false;
	format->arcs_for_all = false;
	format->closed_notes = true;
	format->closing_words = 2;
	format->counts_may_be_few = false;
	format->stamp_is_a_hash = true;

	format->rules = RULES_LLVM;
	format->drops_uncounted = false;
	format->branch_labels = false;
	format->unreached_by_line = false;
}
