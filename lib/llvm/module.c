#include "llvm/module.h"

#include <inttypes.h>

#include "base/hash.h"
#include "llvm/magic.h"

#ifdef HAVE_LIBELF
#include <gelf.h>
#endif

/* Mach-O and COFF list their sections within this many bytes of the start. */
#define FOREIGN_HEADERS (64 * KIB)

struct build_id build_id_of(struct span bytes)
{
	struct build_id id = { .size = smaller_of(bytes.size, LONGEST_BUILD_ID) };

	memcpy(id.bytes, cursor_over(bytes).at, (size_t)id.size);
	return id;
}

uint64_t build_id_hash(const struct build_id *id)
{
	return hash_bytes((struct span){ (const char *)id->bytes, (size_t)id->size });
}

void build_id_print(const struct build_id *id, struct buffer *out)
{
	for (size_t i = 0; i < id->size; i++)
		buffer_printf(out, "%02x", id->bytes[i]);
}

#ifdef HAVE_LIBELF

static const char *const section_names[SECTION_KINDS] = {
	[SECTION_FILES] = "__llvm_covmap",
	[SECTION_FUNCTIONS] = "__llvm_covfun",
	[SECTION_COUNTERS] = "__llvm_prf_cnts",
	[SECTION_BITMAP] = "__llvm_prf_bits",
	[SECTION_RECORDS] = "__llvm_prf_data",
	[SECTION_NAMES] = "__llvm_prf_names",
	[SECTION_CORRELATED_RECORDS] = "__llvm_covdata",
	[SECTION_CORRELATED_NAMES] = "__llvm_covnames",
};

static bool fail_elf(struct error *error)
{
	return fail_as(error, ERROR_CORRUPT, "the ELF headers are damaged: %s", elf_errmsg(-1));
}

static void find_build_id(Elf_Scn *section, struct build_id *id)
{
	Elf_Data *const data = elf_getdata(section, NULL);
	GElf_Nhdr note;
	size_t name;
	size_t value;

	for (size_t at = 0; data && (at = gelf_getnote(data, at, &note, &name, &value)) > 0;) {
		const char *const bytes = data->d_buf;

		if (note.n_type == NT_GNU_BUILD_ID &&
		    span_equal((struct span){ bytes + name, note.n_namesz }, SPAN("GNU\0")))
			*id = build_id_of((struct span){ bytes + value, note.n_descsz });
	}
}

static bool add_section(struct module *module, const struct binary *file, const char *name,
			const GElf_Shdr *header, struct error *error)
{
	const struct file_part part = { header->sh_offset, header->sh_size };
	enum section_kind kind = 0;

	while (kind < SECTION_KINDS && strcmp(name, section_names[kind]) != 0)
		kind++;
	if (kind == SECTION_KINDS)
		return true;

	/* Of these two, only the size and the address are needed. */
	if (kind != SECTION_COUNTERS && kind != SECTION_BITMAP) {
		if (header->sh_type == SHT_NOBITS) /* as in a file of debugging information */
			return true;
		if (header->sh_flags & SHF_COMPRESSED)
			return fail_as(error, ERROR_UNSUPPORTED, "the section %s is compressed",
				       name);
		if (!binary_holds(file, part))
			return fail_as(error, ERROR_TRUNCATED,
				       "the section %s reaches beyond the end of the file", name);
	}
	if (module->sections[kind].size > 0)
		return fail_as(error, ERROR_UNSUPPORTED, "there are two sections named %s", name);
	module->sections[kind] = part;
	module->addresses[kind] = header->sh_addr;
	return true;
}

static bool read_elf(struct module *module, const struct binary *file, Elf *elf,
		     struct error *error)
{
	GElf_Ehdr head;
	size_t names;

	if (!elf || !gelf_getehdr(elf, &head) || elf_getshdrstrndx(elf, &names) != 0)
		return fail_elf(error);
	if (head.e_type != ET_EXEC && head.e_type != ET_DYN)
		return fail_as(error, ERROR_UNSUPPORTED,
			       "it is an object file or a core dump; name the linked program");
	if (!binary_holds(file, (struct file_part){ head.e_shoff,
						    (uint64_t)head.e_shnum * head.e_shentsize }))
		return fail_as(error, ERROR_TRUNCATED,
			       "the file ends at byte %" PRIu64 ", before its section headers do",
			       file->size);
	module->pointer_size = head.e_ident[EI_CLASS] == ELFCLASS64 ? 8 : 4;
	module->swapped = (head.e_ident[EI_DATA] == ELFDATA2MSB) != HOST_IS_BIG_ENDIAN;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		GElf_Shdr header;
		const char *const name = gelf_getshdr(section, &header)
						 ? elf_strptr(elf, names, header.sh_name)
						 : NULL;

		if (!name)
			return fail_elf(error);
		if (header.sh_type == SHT_NOTE && header.sh_flags & SHF_ALLOC && !module->id.size)
			find_build_id(section, &module->id);
		if (!add_section(module, file, name, &header, error))
			return false;
	}
	return true;
}

static bool open_elf(struct module *module, const struct binary *file, struct error *error)
{
	elf_version(EV_CURRENT);

	Elf *const elf = elf_begin(file->fd, ELF_C_READ, NULL);
	const bool ok = read_elf(module, file, elf, error);

	elf_end(elf);
	return ok;
}

#else

static bool open_elf(struct module *module, const struct binary *file, struct error *error)
{
	(void)module;
	(void)file;
	return fail_as(error, ERROR_UNSUPPORTED,
		       "this covfold was built without libelf or libmd, and cannot read programs");
}

#endif

bool module_open(struct module *module, struct binary *file, struct buffer *window,
		 struct error *error)
{
	char head[LLVM_HEAD_SIZE];
	const struct file_part start = { 0, smaller_of(file->size, sizeof(head)) };

	memset(module, 0, sizeof(*module));
	binary_read(file, start, head);

	const char *const foreign = llvm_foreign_format((struct span){ head, (size_t)start.size });

	if (!foreign)
		return open_elf(module, file, error);

	struct part_reader all =
		part_open(file, (struct file_part){ 0, file->size }, false, window);
	const struct cursor first = part_peek(&all, FOREIGN_HEADERS);
	const struct span headers = { first.at, first.left };

	if (span_find(headers, SPAN("__llvm_covmap")) || span_find(headers, SPAN(".lcovmap")))
		return fail_as(error, ERROR_UNSUPPORTED, "it is a %s file; only ELF is read",
			       foreign);
	return true;
}
