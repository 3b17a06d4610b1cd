#include "reports/comparison/formats.hpp"

#include <fmt/format.h>

#include <initializer_list>
#include <string_view>

#include "reports/comparison/obstacles.hpp"

namespace perfcheck {
namespace {

// The shell's `read` takes two tabs in a row for one, so no field may be empty.
std::string tsv_field(std::string_view text) {
  if (text.empty()) return "-";
  std::string field;
  for (const unsigned char byte : text) {
    if (byte < ' ' || byte == '\\' || byte == 0x7f || text == "-") {
      field += fmt::format("\\x{:02x}", byte);
    } else {
      field += static_cast<char>(byte);
    }
  }
  return field;
}

std::string tsv_line(std::string line, std::initializer_list<std::string_view> fields) {
  for (const std::string_view field : fields) line += '\t' + tsv_field(field);
  return line + '\n';
}

}  // namespace

std::string render_comparison_tsv(const comparison& result) {
  std::string text;
  const auto add_obstacles = [&](const std::vector<obstacle>& obstacles, std::string_view gpu) {
    for (const obstacle& hindrance : obstacles) {
      const worded_obstacle each = in_words(result, hindrance);
      text += tsv_line("obstacle", {each.code, gpu, each.message});
    }
  };
  add_obstacles(result.obstacles, "");
  for (const platform_comparison& platform : result.platforms) {
    add_obstacles(platform.obstacles, platform.gpu);
    const run_header none{.driver = ""};
    const run_header candidate = platform.candidate.value_or(none);
    text += tsv_line("platform", {name_of(platform.outcome), platform.gpu, candidate.id,
                                  candidate.driver, platform.baseline.value_or(none).driver});
    for (const std::string& name : platform.left_out)
      text += tsv_line("not_measured", {name, platform.gpu});
  }
  for (const case_verdict& row : result.cases) {
    text += tsv_line("case", {name_of(row.verdict), row.gpu, row.card, row.name, row.metric.text(),
                              row.baseline_commit, row.change ? fmt::to_string(*row.change) : "",
                              row.looks_slower || row.blocks_pass ? "yes" : "no"});
    if (const auto& former = row.reason.former_kind) {
      text += tsv_line("kind", {name_of(row.kind), row.gpu, row.name, name_of(*former)});
    }
  }
  return text;
}

}  // namespace perfcheck
