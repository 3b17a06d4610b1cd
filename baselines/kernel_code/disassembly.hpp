#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "baselines/model/kernel_code.hpp"

namespace perfcheck {

struct disassembly_tools {
  std::filesystem::path cuobjdump;
  std::filesystem::path nvdisasm;
};

// nvdisasm's listing as an instruction a line, without what shifts when other instructions come or
// go: addresses, the numbers of labels, offsets into constant banks, and padding.
std::string without_addresses(std::string_view listing);

disassembly_diff compare_disassembly(const disassembly_tools& tools, const kernel_pair& pair);

}  // namespace perfcheck
