#include "reports/profile/operation_wording.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "baselines/record/footprint_record.hpp"
#include "reports/text/units.hpp"

namespace perfcheck {
namespace {

std::string launch_extents_text(const std::set<launch_extent>& extents) {
  if (extents.empty()) return "";
  if (extents.size() == 1) return extent_text(*extents.begin());
  return extent_text(*extents.begin()) + (extents.size() == 2 ? ", " : " ... ") +
         extent_text(*extents.rbegin());
}

}  // namespace

std::string quantity_text(const profiled_operation& operation, profile_quantity quantity) {
  switch (quantity) {
    case profile_quantity::time: return format_time(operation.time.ns);
    case profile_quantity::launches: return format_count(operation.launches);
    case profile_quantity::grid: return launch_extents_text(operation.grids);
    case profile_quantity::block: return launch_extents_text(operation.blocks);
    case profile_quantity::registers: return std::to_string(operation.registers);
    case profile_quantity::shared_memory: return fmt::format("{} B", operation.shared_bytes);
    case profile_quantity::local_memory: return fmt::format("{} B", operation.local_bytes);
    case profile_quantity::bytes: return format_bytes(operation.bytes);
  }
  return "";
}

std::string quantity_label(profile_quantity quantity) {
  std::string label{name_of(quantity)};
  std::replace(label.begin(), label.end(), '_', ' ');
  return label;
}

std::string operation_label(const profiled_operation& operation, const case_profile& profile) {
  const auto namesakes =
      std::count_if(profile.operations.begin(), profile.operations.end(),
                    [&](const auto& each) { return each.name == operation.name; });
  return namesakes > 1 ? operation.signature : operation.name;
}

}  // namespace perfcheck
