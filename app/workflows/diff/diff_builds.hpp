#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/workflows/diff/files_to_diff.hpp"
#include "baselines/model/kernel_code.hpp"

namespace perfcheck {

struct diff_request {
  diff_sources sources;
  std::vector<code_gate> gates;
  std::vector<std::string> shown;  // names or patterns of kernels to disassemble
  std::optional<std::string> arch;
  std::optional<int> block_size;
};

kernel_diff diff_builds(const project& here, const diff_request& request);

}  // namespace perfcheck
