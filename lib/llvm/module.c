#include "llvm/module.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/hash.h"
#include "base/path.h"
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
			const GElf_Shdr *header, uint64_t base, struct error *error)
{
	const struct file_part part = { add_saturating(base, header->sh_offset), header->sh_size };
	enum section_kind kind = 0;

	while (kind < SECTION_KINDS && strcmp(name, section_names[kind]) != 0)
		kind++;
	module->has_symbols |= header->sh_type == SHT_SYMTAB;
	module->is_debug_file |= kind == SECTION_NAMES && header->sh_type == SHT_NOBITS;
	if (kind == SECTION_KINDS ||
	    (module->is_member && kind != SECTION_FILES && kind != SECTION_FUNCTIONS &&
	     kind != SECTION_NAMES && kind != SECTION_CORRELATED_NAMES))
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

	/* An object has a section for each function. They lie together, as the linker would put
	 * them. */
	struct file_part *const earlier = &module->sections[kind];

	if (module->is_member && earlier->size > 0 &&
	    part.offset == earlier->offset + earlier->size + padding_to_8(earlier->size)) {
		earlier->size = part.offset + part.size - earlier->offset;
		return true;
	}
	if (earlier->size > 0)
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
	if (module->is_member ? head.e_type != ET_REL
			      : head.e_type != ET_EXEC && head.e_type != ET_DYN)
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
		if (!add_section(module, file, name, &header, (uint64_t)elf_getbase(elf), error))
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

void module_list_members(struct binary *file,
			 void (*add)(void *context, const struct module *member), void *context)
{
	elf_version(EV_CURRENT);

	Elf *const archive = elf_begin(file->fd, ELF_C_READ, NULL);
	Elf_Cmd command = elf_kind(archive) == ELF_K_AR ? ELF_C_READ : ELF_C_NULL;
	struct error ignored;

	for (Elf *elf; (elf = elf_begin(file->fd, command, archive)); elf_end(elf)) {
		struct module member = { .is_member = true };

		if (read_elf(&member, file, elf, &ignored) && module_has_mapping(&member))
			add(context, &member);
		command = elf_next(elf);
	}
	elf_end(archive);
}

#else

static bool open_elf(struct module *module, const struct binary *file, struct error *error)
{
	(void)module;
	(void)file;
	return fail_as(error, ERROR_UNSUPPORTED,
		       "this covfold was built without libelf or libmd, and cannot read programs");
}

void module_list_members(struct binary *file,
			 void (*add)(void *context, const struct module *member), void *context)
{
	(void)file, (void)add, (void)context;
}

#endif

bool module_open(struct module *module, struct binary *file, struct buffer *window,
		 struct error *error)
{
	char head[LLVM_HEAD_SIZE];
	const struct file_part start = { 0, smaller_of(file->size, sizeof(head)) };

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

/* The names are in a member called `//`, each with a slash and a line break after it. It is the
 * first but for the index of symbols, and only those two have their bytes in the file. */
void module_list_thin_members(const char *path, struct buffer *paths)
{
	enum { HEADER = 60, SIZE_AT = 48 };
	struct buffer window = { 0 };
	struct binary file;
	struct error ignored;

	if (!binary_open(&file, path, (struct file_state){ 0 }, &ignored))
		return;

	struct part_reader rest =
		part_open(&file, (struct file_part){ 0, file.size }, false, &window);
	struct cursor part = part_take(&rest, ARCHIVE_MAGIC.size);

	for (bool goes_on = !part.failed && memcmp(part.at, "!<thin>\n", part.left) == 0;
	     goes_on;) {
		char header[HEADER + 1] = "";

		part = part_take(&rest, HEADER);
		cursor_copy(&part, header, HEADER);

		const uint64_t size = strtoull(header + SIZE_AT, NULL, 10);

		goes_on = header[0] == '/' && header[1] != '/' && !is_digit(header[1]);
		if (goes_on)
			part_skip(&rest, size + size % 2);
		else if (header[0] == '/' && header[1] == '/')
			part = part_take(&rest, size);
	}
	for (struct span names = { part.at, part.left }; span_find(names, SPAN("/\n"));) {
		const struct span name = span_cut(&names, '\n');

		if (!path_is_absolute(name))
			buffer_printf(paths, "%.*s/", SPAN_ARGS(path_directory(span_of(path))));
		buffer_printf(paths, "%.*s%c", SPAN_ARGS(span_first(name, name.size - 1)), '\0');
	}
	binary_close(&file, true, &ignored);
	buffer_free(&window);
}
