#include "harness/binary/elf_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

namespace perfcheck {
namespace {

std::string_view part_of(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
  return bytes.substr(std::min<std::uint64_t>(offset, bytes.size()), size);
}

std::string_view name_at(std::string_view names, std::uint64_t offset) {
  const std::string_view rest = part_of(names, offset, names.size());
  return rest.substr(0, rest.find('\0'));
}

}  // namespace

mapped_file::mapped_file(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return;
  const auto size = static_cast<std::size_t>(lseek(file, 0, SEEK_END));
  void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  if (start == MAP_FAILED) return;
  mapping_.reset(start, [size](void* mapped) { munmap(mapped, size); });
  bytes_ = {static_cast<const char*>(start), size};
}

elf_symbol elf_symbol_table::operator[](std::size_t index) const {
  if (index >= size()) return {};
  const auto entry = struct_at<Elf64_Sym>(entries, index * sizeof(Elf64_Sym)).value_or(Elf64_Sym{});
  const std::size_t section =
      entry.st_shndx == SHN_XINDEX
          ? struct_at<Elf32_Word>(large_section_indices, index * sizeof(Elf32_Word)).value_or(0)
          : entry.st_shndx;
  return {name_at(names, entry.st_name), section, entry};
}

elf_file elf_file::viewing(std::string_view bytes) {
  elf_file file;
  file.read_sections(bytes);
  return file;
}

void elf_file::read_sections(std::string_view bytes) {
  header_ = struct_at<Elf64_Ehdr>(bytes, 0).value_or(Elf64_Ehdr{});
  if (!bytes.starts_with(ELFMAG) || header_.e_ident[EI_CLASS] != ELFCLASS64) return;
  const std::string_view table = part_of(bytes, header_.e_shoff, bytes.size());
  const auto first = struct_at<Elf64_Shdr>(table, 0);
  if (!first || header_.e_shoff == 0) return;
  // Numbers that outgrow the file's header stand in the first section's.
  const std::uint64_t count = header_.e_shnum != 0 ? header_.e_shnum : first->sh_size;
  const std::size_t names = header_.e_shstrndx != SHN_XINDEX ? header_.e_shstrndx : first->sh_link;
  if (count > table.size() / sizeof(Elf64_Shdr) || names >= count) return;
  for (std::size_t index = 0; index < count; ++index) {
    const auto each = struct_at<Elf64_Shdr>(table, index * sizeof(Elf64_Shdr)).value_or(*first);
    sections_.push_back({{}, part_of(bytes, each.sh_offset, each.sh_size), each});
  }
  for (elf_section& each : sections_)
    each.name = name_at(sections_[names].contents, each.header.sh_name);
}

std::string_view elf_file::section(std::string_view name) const {
  for (const elf_section& each : sections_) {
    if (each.name == name) return each.contents;
  }
  return {};
}

std::string_view elf_file::contents_of_type(std::uint32_t type) const {
  for (const elf_section& each : sections_) {
    if (each.header.sh_type == type) return each.contents;
  }
  return {};
}

elf_symbol_table elf_file::symbols(std::uint32_t table_type) const {
  return {contents_of_type(table_type), section(table_type == SHT_DYNSYM ? ".dynstr" : ".strtab"),
          contents_of_type(SHT_SYMTAB_SHNDX)};
}

std::optional<std::uint64_t> elf_file::function_address(std::string_view name) const {
  for (const std::uint32_t type : {SHT_DYNSYM, SHT_SYMTAB}) {
    const elf_symbol_table table = symbols(type);
    for (std::size_t index = 0; index < table.size(); ++index) {
      // Finding where each name ends would take several times as long.
      const auto start = struct_at<Elf64_Word>(table.entries, index * sizeof(Elf64_Sym));
      if (part_of(table.names, start.value_or(0), name.size()) != name) continue;
      const elf_symbol each = table[index];
      if (each.is_function() && each.section != SHN_UNDEF && each.name == name)
        return each.entry.st_value;
    }
  }
  return std::nullopt;
}

}  // namespace perfcheck
