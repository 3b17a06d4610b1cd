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
  shared_scratch = 0x32,
  cuda_version = 0x37,
  cluster_shape = 0x3d,
  max_cluster_blocks = 0x3f,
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

struct attribute_values {
  std::string_view bytes;

  std::size_t size() const { return bytes.size() / sizeof(std::uint32_t); }
  std::int64_t operator()(std::size_t index) const {
    return struct_at<std::uint32_t>(bytes, index * sizeof(std::uint32_t)).value_or(0);
  }
};

void for_each_attribute(std::string_view bytes, const auto& visit) {
  while (const auto header = struct_at<attribute_header>(bytes, 0)) {
    const std::string_view values =
        bytes.substr(sizeof *header, header->format == sized_format ? header->size : 0);
    visit(header->name, attribute_values{values});
    bytes.remove_prefix(sizeof *header + values.size());
  }
}

void read_own_attributes(std::string_view bytes, function_attributes& function) {
  for_each_attribute(bytes, [&](attribute name, const auto& value) {
    if (name == attribute::max_threads || name == attribute::required_threads)
      function.max_threads = (value(0) & 0xffff) * (value(1) & 0xffff) * (value(2) & 0xffff);
    if (name == attribute::cuda_version)
      function.compiler_marks_spills = value(0) >= first_version_to_mark_spills;
    if (name == attribute::shared_scratch) function.shared_scratch_bytes = value(1);
    if (name == attribute::cluster_shape || name == attribute::max_cluster_blocks)
      function.cluster += value.bytes;
    // Each is a kind and an instruction's offset.
    for (std::size_t i = 0; name == attribute::annotations && i < value.size(); i += 2)
      function.spill_instructions += value(i) == spill_annotation ? 1 : 0;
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
