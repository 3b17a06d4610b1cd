#pragma once

#include <elf.h>

#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace perfcheck {

// The struct at this place in a file's bytes; nothing if they end before it does.
template <class Struct>
std::optional<Struct> struct_at(std::string_view bytes, std::uint64_t offset) {
  if (offset > bytes.size() || bytes.size() - offset < sizeof(Struct)) return std::nullopt;
  Struct value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

// A file that cannot be read has no bytes.
class mapped_file {
 public:
  explicit mapped_file(const std::string& path);

  std::string_view bytes() const { return bytes_; }

 private:
  std::shared_ptr<void> mapping_;
  std::string_view bytes_;
};

struct elf_section {
  std::string_view name;
  std::string_view contents;
  Elf64_Shdr header;
};

struct elf_symbol {
  std::string_view name;
  std::size_t section;  // its index; 0 if the symbol is defined elsewhere
  Elf64_Sym entry;

  bool is_function() const { return ELF64_ST_TYPE(entry.st_info) == STT_FUNC; }
};

// Reads a symbol when it is asked for: every benchmark searches its libraries' tables as it starts.
struct elf_symbol_table {
  std::string_view entries;
  std::string_view names;
  std::string_view large_section_indices;

  std::size_t size() const { return entries.size() / sizeof(Elf64_Sym); }
  elf_symbol operator[](std::size_t index) const;  // empty past the end
};

// A 64-bit executable, library, object or cubin. Any other file, or a damaged one, has no sections.
class elf_file {
 public:
  explicit elf_file(const std::string& path) : file_(path) { read_sections(file_->bytes()); }
  static elf_file viewing(std::string_view bytes);  // which must outlive it

  const Elf64_Ehdr& header() const { return header_; }
  const std::vector<elf_section>& sections() const { return sections_; }
  std::string_view section(std::string_view name) const;  // empty if there is none
  elf_symbol_table symbols(std::uint32_t table_type = SHT_SYMTAB) const;
  // Relative to where the file is loaded. It finds hidden functions too, unless they were stripped.
  std::optional<std::uint64_t> function_address(std::string_view name) const;

 private:
  elf_file() = default;
  void read_sections(std::string_view bytes);
  std::string_view contents_of_type(std::uint32_t type) const;

  std::optional<mapped_file> file_;
  Elf64_Ehdr header_{};
  std::vector<elf_section> sections_;
};

}  // namespace perfcheck
