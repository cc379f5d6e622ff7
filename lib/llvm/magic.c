#include "llvm/magic.h"

#include <elf.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/path.h"
#include "llvm/binary.h"
#include <errno.h>

#define VARIANT_IR_LEVEL (UINT64_C(3) << 56)

const char *llvm_foreign_format(struct span head)
{
	if (span_starts_with(head, SPAN("\xcf\xfa\xed\xfe")) ||
	    span_starts_with(head, SPAN("\xce\xfa\xed\xfe")) ||
	    span_starts_with(head, SPAN("\xca\xfe\xba\xbe\0\0\0"))) /* Java's has a version there */
		return "Mach-O";
	return span_starts_with(head, SPAN("MZ")) ? "COFF" : NULL;
}

static enum llvm_file kind_of_head(struct span head)
{
	if (head.size == LLVM_HEAD_SIZE && span_starts_with(head, SPAN(ELFMAG))) {
		const char type = head.data[EI_NIDENT + (head.data[EI_DATA] == ELFDATA2MSB)];

		return type == ET_EXEC || type == ET_DYN ? LLVM_PROGRAM : LLVM_OBJECT;
	}

	struct cursor cursor = cursor_over(head);
	const uint64_t magic = cursor_u64(&cursor);
	const uint64_t swapped = __builtin_bswap64(magic);
	const uint64_t version = cursor_u64(&cursor);
	const uint64_t other_version = __builtin_bswap64(version);

	if (magic == RAW_MAGIC_64 || magic == RAW_MAGIC_32)
		return version & VARIANT_IR_LEVEL ? LLVM_TRAINING : LLVM_RAW;
	if (swapped == RAW_MAGIC_64 || swapped == RAW_MAGIC_32)
		return other_version & VARIANT_IR_LEVEL ? LLVM_TRAINING : LLVM_RAW;
	if ((HOST_IS_BIG_ENDIAN ? swapped : magic) == INDEXED_MAGIC)
		return (HOST_IS_BIG_ENDIAN ? other_version : version) & VARIANT_IR_LEVEL
			       ? LLVM_TRAINING
			       : LLVM_INDEXED;
	return llvm_foreign_format(head) ? LLVM_PROGRAM : LLVM_OTHER;
}

enum llvm_file llvm_kind_of(const char *name, struct span head)
{
	const enum llvm_file kind = kind_of_head(head);

	if (kind != LLVM_OTHER)
		return kind;
	if (span_starts_with(head, SPAN("\x1f\x8b")) &&
	    (strstr(path_name(span_of(name)).data, RAW_SUFFIX) ||
	     strstr(path_name(span_of(name)).data, INDEXED_SUFFIX)) &&
	    span_is_among(path_extension(span_of(name)), "gz profraw profdata"))
		return LLVM_PACKED;
	if (span_ends_with(span_of(name), SPAN(RAW_SUFFIX)))
		return LLVM_RAW;
	return span_ends_with(span_of(name), SPAN(INDEXED_SUFFIX)) ? LLVM_INDEXED : LLVM_OTHER;
}

enum llvm_file llvm_file_kind(int directory, const char *name)
{
	char head[LLVM_HEAD_SIZE];
	struct stat status;
	ssize_t size = 0;

	/* To open a FIFO or a device would disturb whoever uses it. */
	if (fstatat(directory, name, &status, 0) == 0 && S_ISREG(status.st_mode)) {
		const int fd =
			openat(directory, name, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);

		if (fd >= 0) {
			size = pread(fd, head, sizeof(head), 0);
			close(fd);
		} else if (errno == EACCES && (span_is_among(path_extension(span_of(name)), "so") ||
					       strstr(name, ".so.") || status.st_mode & S_IXUSR)) {
			return LLVM_PROGRAM;
		}
	}

	return llvm_kind_of(name, (struct span){ head, size > 0 ? (size_t)size : 0 });
}

const char *llvm_refused_variant(uint64_t version)
{
	static const struct {
		uint64_t bits;
		const char *name;
	} refused[] = {
		{ UINT64_C(1) << 59, "debug-info correlation" },
		{ UINT64_C(1) << 61, "function-entry coverage" },
		{ UINT64_C(1) << 62, "memory profiling" },
		{ UINT64_C(1) << 63, "temporal profiling" },
		{ VARIANT_IR_LEVEL, "IR-level instrumentation (-fprofile-generate)" },
		{ UINT64_C(0xffffff) << 32, "an unknown variant" },
	};

	for (size_t i = 0; i < COUNT_OF(refused); i++)
		if (version & refused[i].bits)
			return refused[i].name;
	return NULL;
}
