#include "harness/runner/cpu_model.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "support/text.hpp"

namespace perfcheck {
namespace {

// Arm's cores give only their maker's and their own number. A name keys stored runs, so a core
// that went by its numbers in one release must keep them in the next.
std::string arm_core_name(const std::string& numbers) {
  static const std::map<std::string, std::string> names{
      {"0x41:0xd0c", "Neoverse N1"},   {"0x41:0xd49", "Neoverse N2"},
      {"0x41:0xd8e", "Neoverse N3"},   {"0x41:0xd40", "Neoverse V1"},
      {"0x41:0xd4f", "Neoverse V2"},   {"0x41:0xd84", "Neoverse V3"},
      {"0x41:0xd83", "Neoverse V3AE"}, {"0x41:0xd42", "Cortex-A78AE"},
      {"0x41:0xd85", "Cortex-X925"},   {"0x41:0xd87", "Cortex-A725"},
      {"0x4e:0x004", "Carmel"},        {"0x46:0x001", "A64FX"},
      {"0xc0:0xac3", "AmpereOne"}};
  return names.contains(numbers) ? names.at(numbers) : numbers;
}

}  // namespace

std::string cpu_model(const std::string& cpuinfo) {
  std::string model_name;
  std::string implementer;
  std::set<std::string> arm_cores;
  for (const std::string& line : split(cpuinfo, '\n')) {
    const std::string value{trim(std::string_view{line}.substr(line.find(':') + 1))};
    if (line.starts_with("model name") && model_name.empty()) model_name = value;
    if (line.starts_with("CPU implementer")) implementer = value;
    if (line.starts_with("CPU part")) arm_cores.insert(arm_core_name(implementer + ":" + value));
  }
  // Where an Arm kernel has a model name, it is the same for every core.
  return arm_cores.empty() ? model_name : fmt::format("Arm {}", fmt::join(arm_cores, " + "));
}

}  // namespace perfcheck
