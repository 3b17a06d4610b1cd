#include "harness/binary/device_code.hpp"

#include <algorithm>
#include <array>
#include <cstring>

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
  std::uint32_t name_offset;
  std::uint32_t name_size;
  std::uint64_t flags;
  std::uint64_t reserved;
  std::uint64_t unpacked_size;
};

constexpr std::uint64_t architecture_specific_flag = 0x100000;
constexpr std::uint64_t family_specific_flag = 0x200000;

constexpr std::string_view module_magic = "\x50\xed\x55\xba";

template <class Header>
struct fatbin_record {
  Header header;
  std::string_view header_bytes;  // with the names and options that follow the struct
  std::string_view content;
};

// Takes the record at the start off `bytes`. Nothing if it is damaged.
template <class Header>
std::optional<fatbin_record<Header>> take_record(std::string_view& bytes) {
  const auto header = struct_at<Header>(bytes, 0);
  if (!header || header->header_size < sizeof(Header) || header->header_size > bytes.size() ||
      header->content_size > bytes.size() - header->header_size)
    return std::nullopt;
  const fatbin_record<Header> record{*header, bytes.substr(0, header->header_size),
                                     bytes.substr(header->header_size, header->content_size)};
  bytes.remove_prefix(header->header_size + record.content.size());
  return record;
}

device_image image_in(const fatbin_record<image_header>& record) {
  const image_header& header = record.header;
  code_target target{static_cast<int>(header.architecture)};
  if ((header.flags & family_specific_flag) != 0) target.suffix = "f";
  if ((header.flags & architecture_specific_flag) != 0) target.suffix = "a";
  return {header.kind, target, record.header_bytes, record.content, header.unpacked_size};
}

// Those of Tegra chips share machine code with no other.
bool is_tegra(int architecture) {
  return std::ranges::count(std::array{53, 62, 72, 87, 88, 101}, architecture) > 0;
}

bool is_in_family_of(int architecture, int card) {
  if (is_tegra(architecture) || is_tegra(card)) return architecture == card;
  return architecture <= card && architecture / 10 == card / 10;
}

std::optional<code_target> missing_from(const device_module& images, int card) {
  std::optional<code_target> missing;
  for (const device_image& image : images) {
    if (image.kind == image_kind::machine_code && machine_code_runs_on(image.target, card))
      return std::nullopt;
    // The source may use instructions that only a target with this suffix has.
    if (image.kind == image_kind::ptx && ptx_compiles_for(image.target, card) &&
        (!missing || missing->suffix.empty()))
      missing = {card, image.target.suffix};
  }
  return missing;
}

}  // namespace

code_target target_named(const std::string& name) {
  const std::string rest = name.substr(name.find('_') + 1);
  std::size_t digits = 0;
  const int architecture = std::stoi(rest, &digits);
  return {architecture, rest.substr(digits)};
}

bool machine_code_runs_on(const code_target& target, int card) {
  return target.suffix == "a" ? target.architecture == card
                              : is_in_family_of(target.architecture, card);
}

bool ptx_compiles_for(const code_target& target, int card) {
  return target.suffix.empty() ? target.architecture <= card : machine_code_runs_on(target, card);
}

bool is_fatbin(std::string_view bytes) { return bytes.starts_with(module_magic); }

fatbin_contents read_fatbins(std::string_view fatbins) {
  fatbin_contents found;
  // The linker may pad between modules.
  for (std::size_t start = 0; (start = fatbins.find_first_not_of('\0')) != fatbins.npos;) {
    fatbins.remove_prefix(start);
    auto module = is_fatbin(fatbins) ? take_record<module_header>(fatbins) : std::nullopt;
    if (!module) return {found.modules, false};
    device_module& images = found.modules.emplace_back();
    while (const auto image = take_record<image_header>(module->content))
      images.push_back(image_in(*image));
    if (!module->content.empty()) return {found.modules, false};
  }
  return found;
}

std::string nameless_module_headers(const device_image& image) {
  module_header module{.version = 1,
                       .header_size = sizeof(module_header),
                       .content_size = image.header.size() + image.contents.size()};
  std::memcpy(&module.magic, module_magic.data(), sizeof module.magic);
  auto nameless = struct_at<image_header>(image.header, 0).value_or(image_header{});
  nameless.name_offset = nameless.name_size = 0;

  std::string headers(sizeof module + sizeof nameless, '\0');
  std::memcpy(headers.data(), &module, sizeof module);
  std::memcpy(headers.data() + sizeof module, &nameless, sizeof nameless);
  return headers.append(image.header.substr(sizeof nameless));
}

std::optional<code_target> missing_machine_code(std::string_view fatbins, int card) {
  for (const device_module& each : read_fatbins(fatbins).modules) {
    if (auto missing = missing_from(each, card)) return missing;
  }
  return std::nullopt;
}

}  // namespace perfcheck
