#pragma once

#include <array>
#include <string>
#include <vector>

namespace perfcheck {

enum class job_outcome { pass, fail, error, unknown, unfinished };
constexpr auto names_of(job_outcome) {
  return std::array{"pass", "fail", "error", "unknown", "unfinished"};
}
constexpr int exit_code_of(job_outcome outcome) {
  return std::array{0, 1, 2, 3, 2}[static_cast<std::size_t>(outcome)];
}

struct job_report {
  job_outcome outcome = job_outcome::unfinished;
  std::vector<std::string> problems;  // from `job_remark_text`, like the notes
  std::vector<std::string> notes;
  std::string comparison_markdown;  // empty if the job did not get that far
};

std::string render_job_summary(const job_report& report);
// One test, which has an error if the job had a problem. The cases are in a file of their own.
std::string render_job_junit(const job_report& report);

}  // namespace perfcheck
