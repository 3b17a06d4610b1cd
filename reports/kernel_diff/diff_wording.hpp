#pragma once

#include <string>
#include <vector>

#include "baselines/model/kernel_code.hpp"

namespace perfcheck {

// The kernel's name, with its former one if that differs: "tile<64> (was tile<32>)".
std::string kernel_title(const kernel_pair& pair);
// "code, registers 58 → 32, spills 0 → 152 B"; with one side only, what it uses.
std::string kernel_changes(const kernel_pair& pair);

std::string diff_tally(const kernel_diff& diff);  // "2 changed, 1 added, 14 same"
std::string diffed_files(const kernel_diff& diff);
std::string diff_verdict(const kernel_diff& diff);  // of the gates
std::vector<std::string> diff_notes(const kernel_diff& diff);
std::string why_no_lines(const disassembly_diff& shown);

}  // namespace perfcheck
