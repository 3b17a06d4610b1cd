#include "baselines/git/complaint.hpp"

#include "support/text.hpp"

namespace perfcheck {

std::string complaint_of_git(const process_result& result) {
  std::string joined;
  for (const std::string& line : split(replaced(result.err, "\r", "\n"), '\n')) {
    if (trim(line).empty()) continue;
    if (!joined.empty()) joined += joined.ends_with(':') || joined.ends_with('.') ? " " : "; ";
    joined += replaced(std::string{trim(line)}, "\t", " ");
  }
  return joined.empty() ? "it " + result.describe() : joined;
}

}  // namespace perfcheck
