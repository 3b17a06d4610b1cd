#include "reports/comparison/formats.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reports/comparison/wording.hpp"
#include "reports/text/characters.hpp"

namespace perfcheck {
namespace {

// GitHub shows no more than this many of one level for a step.
constexpr std::size_t annotations_per_level = 10;

struct annotation {
  std::string title;
  std::string message;
  std::string command;
};

std::string percent_encoded(std::string_view text, std::string_view reserved) {
  std::string encoded;
  for (const char byte : without_log_commands(visible_text(text))) {
    if (byte == '%' || reserved.find(byte) != std::string::npos) {
      encoded += fmt::format("%{:02X}", int{byte});
    } else {
      encoded += byte;
    }
  }
  return encoded;
}

std::string annotation_lines(std::string_view level, std::vector<annotation> annotations) {
  if (annotations.size() > annotations_per_level) {
    const std::size_t more = annotations.size() - annotations_per_level + 1;
    annotations.resize(annotations_per_level);
    annotations.back() = {fmt::format("{} more", more), "See the job's log or summary."};
  }
  std::string lines;
  for (const auto& [title, message, command] : annotations) {
    lines += fmt::format("::{} title={}::{}{}\n", level,
                         percent_encoded("perfcheck: " + visible_text(title, 200), ":,"),
                         percent_encoded(message, ""),
                         command.empty() ? "" : "%0ANext: " + percent_encoded(command, ""));
  }
  return lines;
}

}  // namespace

std::string render_github_annotations(const comparison& result) {
  std::vector<annotation> errors;
  std::vector<annotation> warnings;
  std::vector<annotation> notices;
  for (const worded_obstacle& each : obstacles_of(result)) {
    warnings.push_back({"not checked", each.message, each.next_step});
  }
  const findings_by_row shared = shared_findings_of(result);
  for (const case_verdict& row : result.cases) {
    if ((!is_red(row.verdict) && !row.blocks_pass) || row_told_by(result, shared, row) != nullptr)
      continue;
    (is_red(row.verdict) ? errors : warnings)
        .push_back(
            {fmt::format("{} {} on {}", case_title(row), name_of(row.verdict), row.gpu),
             shared.contains(&row) ? finding_summary(result, *shared.at(&row)) : case_summary(row),
             next_command(result, row)});
  }
  if (result.outcome == outcome_kind::unknown && warnings.empty()) {
    warnings.push_back({"not checked", tally_of(result)});
  }
  notices.reserve(result.policy_changes.size());
  for (const std::string& change : result.policy_changes) {
    notices.push_back({"perfcheck.toml changed", change});
  }
  for (const case_verdict& row : result.cases) {
    if (row.behaves_otherwise() && !is_red(row.verdict) && !row.blocks_pass) {
      notices.push_back({case_title(row) + (row.uses_more ? " uses more" : " changed its kind"),
                         case_summary(row)});
    }
  }
  return annotation_lines("notice", notices) + annotation_lines("error", errors) +
         annotation_lines("warning", warnings);
}

}  // namespace perfcheck
