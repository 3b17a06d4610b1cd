#pragma once

#include <string>
#include <vector>

#include "baselines/model/import_warning.hpp"
#include "baselines/model/run.hpp"
#include "reports/text/terminal_style.hpp"

namespace perfcheck {

struct imported_run {
  run_header header;
  std::size_t cases = 0;
  std::size_t failed = 0;
  bool is_new = false;
};

struct import_summary {
  std::vector<imported_run> runs;
  std::size_t new_marks = 0;  // pins and exclusions
  std::vector<std::string> warnings;
};

std::string import_warning_text(const import_warning& warning);
std::string render_import_summary(const import_summary& summary, const terminal_style& style);

}  // namespace perfcheck
