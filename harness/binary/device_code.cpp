#include "harness/binary/device_code.hpp"

#include <array>

#include "harness/binary/elf_file.hpp"

namespace perfcheck {
namespace {

// A section is a row of modules, and a module a row of images, one for each target.
struct module_header {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_size;
  std::uint64_t content_size;
};

struct image_header {
  std::uint16_t kind;
  std::uint16_t version;
  std::uint32_t header_size;
  std::uint64_t content_size;
  std::array<std::uint32_t, 3> other;
  std::uint32_t architecture;
};

constexpr std::string_view module_magic = "\x50\xed\x55\xba";
constexpr std::uint16_t ptx_image = 1;
constexpr std::uint16_t machine_code_image = 2;

// Takes the record at the start off `bytes`, and gives its content. A damaged one ends them.
template <class Header>
std::string_view take_content(std::string_view& bytes, const Header& header) {
  const bool is_whole = header.header_size >= sizeof header && header.header_size <= bytes.size() &&
                        header.content_size <= bytes.size() - header.header_size;
  if (!is_whole) return bytes = {};
  const std::string_view content = bytes.substr(header.header_size, header.content_size);
  bytes.remove_prefix(header.header_size + content.size());
  return content;
}

bool has_only_ptx_for(std::string_view images, std::uint32_t architecture) {
  bool has_ptx = false;
  while (const auto image = struct_at<image_header>(images, 0)) {
    take_content(images, *image);
    if (image->architecture > architecture) continue;
    // Machine code runs on later cards of the same major version.
    if (image->kind == machine_code_image && image->architecture / 10 == architecture / 10)
      return false;
    has_ptx = has_ptx || image->kind == ptx_image;
  }
  return has_ptx;
}

}  // namespace

bool needs_ptx_compilation(std::string_view fatbins, int architecture) {
  // The linker may pad between modules.
  for (std::size_t start = 0; (start = fatbins.find(module_magic)) != fatbins.npos;) {
    fatbins.remove_prefix(start);
    const auto header = struct_at<module_header>(fatbins, 0).value_or(module_header{});
    if (has_only_ptx_for(take_content(fatbins, header), architecture)) return true;
  }
  return false;
}

}  // namespace perfcheck
