#pragma once

#include <optional>
#include <string>

#include "app/project/project.hpp"
#include "baselines/model/history.hpp"
#include "baselines/store/database.hpp"

namespace perfcheck {

struct history_request {
  std::optional<std::string> case_pattern;
  std::optional<std::string> gpu;
  std::optional<std::string> branch;  // only this ref's history
  std::optional<int> last;            // only each GPU model's newest runs
};

result_history load_history(const project& here, const database& results,
                            const history_request& request);

}  // namespace perfcheck
