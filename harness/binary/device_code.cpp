#include "harness/binary/device_code.hpp"

#include <algorithm>
#include <array>

#include "harness/binary/elf_file.hpp"

namespace perfcheck {
namespace {

// A section is a row of modules, and a module a row of images.
struct module_header {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_size;
  std::uint64_t content_size;
};

struct image_header {
  image_kind kind;
  std::uint16_t version;
  std::uint32_t header_size;
  std::uint64_t content_size;
  std::array<std::uint32_t, 3> other;
  std::uint32_t architecture;
};

constexpr std::string_view module_magic = "\x50\xed\x55\xba";

// Takes the record at the start off `bytes`. Nothing if it is damaged.
template <class Header>
std::optional<std::pair<Header, std::string_view>> take_record(std::string_view& bytes) {
  const auto header = struct_at<Header>(bytes, 0);
  if (!header || header->header_size < sizeof(Header) || header->header_size > bytes.size() ||
      header->content_size > bytes.size() - header->header_size)
    return std::nullopt;
  const std::string_view content = bytes.substr(header->header_size, header->content_size);
  bytes.remove_prefix(header->header_size + content.size());
  return std::pair{*header, content};
}

bool has_only_ptx_for(const device_module& images, int architecture) {
  bool has_ptx = false;
  for (const device_image& image : images) {
    const auto target = static_cast<int>(image.architecture);
    if (image.kind == image_kind::machine_code && runs_on(target, architecture)) return false;
    has_ptx = has_ptx || (image.kind == image_kind::ptx && target <= architecture);
  }
  return has_ptx;
}

}  // namespace

bool is_fatbin(std::string_view bytes) { return bytes.starts_with(module_magic); }

fatbin_contents read_fatbins(std::string_view fatbins) {
  fatbin_contents found;
  // The linker may pad between modules.
  for (std::size_t start = 0; (start = fatbins.find_first_not_of('\0')) != fatbins.npos;) {
    fatbins.remove_prefix(start);
    auto module = is_fatbin(fatbins) ? take_record<module_header>(fatbins) : std::nullopt;
    if (!module) return {found.modules, false};
    device_module& images = found.modules.emplace_back();
    while (const auto image = take_record<image_header>(module->second))
      images.push_back({image->first.kind, image->first.architecture, image->second});
    if (!module->second.empty()) return {found.modules, false};
  }
  return found;
}

bool needs_ptx_compilation(std::string_view fatbins, int architecture) {
  return std::ranges::any_of(read_fatbins(fatbins).modules, [&](const device_module& each) {
    return has_only_ptx_for(each, architecture);
  });
}

}  // namespace perfcheck
