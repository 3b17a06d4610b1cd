#pragma once

#include <optional>

#include "app/workflows/data/run_selection.hpp"
#include "reports/lists/stored_lists.hpp"

namespace perfcheck {

struct list_request {
  bool runs = true;
  bool cases = true;
  run_selection selection;
  std::optional<int> last;  // of the runs
};

stored_listing list_stored(const project& here, const list_request& request);

listed_run listing_of(const stored_run& run);

}  // namespace perfcheck
