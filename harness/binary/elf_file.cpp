#include "harness/binary/elf_file.hpp"

#include <elf.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

namespace perfcheck {
namespace {

std::string_view part_of(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
  return bytes.substr(std::min<std::uint64_t>(offset, bytes.size()), size);
}

bool is_named(std::string_view names, std::uint64_t offset, std::string_view name) {
  const std::string_view found = part_of(names, offset, name.size() + 1);
  return found.size() > name.size() && found.starts_with(name) && found.back() == '\0';
}

}  // namespace

elf_file::elf_file(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return;
  const auto size = static_cast<std::size_t>(lseek(file, 0, SEEK_END));
  void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  if (start == MAP_FAILED) return;
  mapping_.reset(start, [size](void* mapped) { munmap(mapped, size); });
  bytes_ = {static_cast<const char*>(start), size};
}

std::string_view elf_file::section(std::string_view name) const {
  const auto file = struct_at<Elf64_Ehdr>(bytes_, 0);
  if (!file || !bytes_.starts_with(ELFMAG) || file->e_ident[EI_CLASS] != ELFCLASS64) return {};
  const auto header = [&](std::size_t index) {
    return struct_at<Elf64_Shdr>(bytes_, file->e_shoff + index * sizeof(Elf64_Shdr))
        .value_or(Elf64_Shdr{});
  };
  const auto contents = [&](const Elf64_Shdr& of) {
    return part_of(bytes_, of.sh_offset, of.sh_size);
  };
  const std::string_view names = contents(header(file->e_shstrndx));
  for (std::size_t index = 0; index < file->e_shnum; ++index) {
    if (is_named(names, header(index).sh_name, name)) return contents(header(index));
  }
  return {};
}

std::optional<std::uint64_t> elf_file::function_address(std::string_view name) const {
  for (const auto& [table, strings] : {std::pair{".dynsym", ".dynstr"}, {".symtab", ".strtab"}}) {
    const std::string_view symbols = section(table);
    const std::string_view names = section(strings);
    for (std::size_t offset = 0; const auto symbol = struct_at<Elf64_Sym>(symbols, offset);
         offset += sizeof(Elf64_Sym)) {
      if (ELF64_ST_TYPE(symbol->st_info) == STT_FUNC && symbol->st_shndx != SHN_UNDEF &&
          is_named(names, symbol->st_name, name))
        return symbol->st_value;
    }
  }
  return std::nullopt;
}

}  // namespace perfcheck
