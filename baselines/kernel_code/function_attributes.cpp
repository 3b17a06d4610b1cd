#include "baselines/kernel_code/function_attributes.hpp"

namespace perfcheck {
namespace {

// The numbers are those behind the names that `cuobjdump --dump-elf` prints.
enum class attribute : std::uint8_t {
  max_threads = 0x05,
  required_threads = 0x10,
  frame_size = 0x11,
  min_stack_size = 0x12,
  register_count = 0x2f,
  cuda_version = 0x37,
  annotations = 0x55,
};

struct attribute_header {
  std::uint8_t format;
  attribute name;
  std::uint16_t size;  // or the value itself, in other formats
};

constexpr std::uint8_t sized_format = 4;
constexpr std::uint32_t spill_annotation = 1;
constexpr std::int64_t first_version_to_mark_spills = 129;
constexpr std::int64_t unbounded_stack = 0xffffffff;

// `visit` gets each attribute's name, and its values by their index.
void for_each_attribute(std::string_view bytes, const auto& visit) {
  while (const auto header = struct_at<attribute_header>(bytes, 0)) {
    const std::string_view values =
        bytes.substr(sizeof *header, header->format == sized_format ? header->size : 0);
    visit(header->name, [&](std::size_t index) -> std::int64_t {
      return struct_at<std::uint32_t>(values, index * sizeof(std::uint32_t)).value_or(0);
    });
    bytes.remove_prefix(sizeof *header + values.size());
  }
}

void read_own_attributes(std::string_view bytes, function_attributes& function) {
  for_each_attribute(bytes, [&](attribute name, const auto& value) {
    if (name == attribute::max_threads || name == attribute::required_threads)
      function.most_threads = (value(0) & 0xffff) * (value(1) & 0xffff) * (value(2) & 0xffff);
    if (name == attribute::cuda_version)
      function.compiler_marks_spills = value(0) >= first_version_to_mark_spills;
    if (name == attribute::annotations && value(0) == spill_annotation)
      function.has_marked_spills = true;
  });
}

}  // namespace

std::map<std::size_t, function_attributes> read_function_attributes(const elf_file& cubin) {
  std::map<std::size_t, function_attributes> functions;
  for_each_attribute(cubin.section(".nv.info"), [&](attribute name, const auto& value) {
    if (name == attribute::register_count) functions[value(0)].registers = value(1);
    if (name == attribute::frame_size) functions[value(0)].frame_bytes = value(1);
    if (name == attribute::min_stack_size && value(1) != unbounded_stack)
      functions[value(0)].stack_bytes = value(1);
  });
  const std::vector<elf_section>& sections = cubin.sections();
  for (const elf_section& each : sections) {
    if (each.name.starts_with(".nv.info.") && each.header.sh_info < sections.size())
      read_own_attributes(each.contents, functions[symbol_of_code(sections[each.header.sh_info])]);
  }
  return functions;
}

}  // namespace perfcheck
