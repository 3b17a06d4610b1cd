#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/project/project.hpp"
#include "reports/lists/import_summary.hpp"

namespace perfcheck {

struct import_request {
  std::vector<std::string> files;
  // Keys for other tools' files, as typed.
  std::optional<std::string> commit;
  std::optional<std::string> branch;
  std::optional<std::string> gpu;
  std::optional<std::string> driver;
  std::optional<std::string> card;
  std::optional<std::string> date;
  std::optional<std::string> prefix;
};

// Stores all that the files hold, or nothing.
import_summary import_files(const project& here, const import_request& request);

}  // namespace perfcheck
