#pragma once

#include <string>
#include <vector>

#include "baselines/model/timestamp.hpp"
#include "reports/text/terminal_style.hpp"

namespace perfcheck {

// A pinned commit, with those of its runs that can be a baseline.
struct listed_pin {
  std::string name;
  std::string commit;
  int runs = 0;
  std::vector<std::string> gpus;
  timestamp_us date = 0;  // of the newest run
};

std::string render_pins_table(const std::vector<listed_pin>& pins, const terminal_style& style);
std::string render_pins_json(const std::vector<listed_pin>& pins);

}  // namespace perfcheck
