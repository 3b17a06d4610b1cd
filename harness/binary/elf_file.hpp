#pragma once

#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace perfcheck {

// The struct at this place in a file's bytes; nothing if they end before it does.
template <class Struct>
std::optional<Struct> struct_at(std::string_view bytes, std::uint64_t offset) {
  if (offset > bytes.size() || bytes.size() - offset < sizeof(Struct)) return std::nullopt;
  Struct value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

// A 64-bit executable or shared library. Any other file, or a damaged one, has no sections.
class elf_file {
 public:
  explicit elf_file(const std::string& path);

  std::string_view section(std::string_view name) const;  // empty if there is none
  // Relative to where the file is loaded. It finds hidden functions too, unless they were stripped.
  std::optional<std::uint64_t> function_address(std::string_view name) const;

 private:
  std::shared_ptr<void> mapping_;
  std::string_view bytes_;
};

}  // namespace perfcheck
