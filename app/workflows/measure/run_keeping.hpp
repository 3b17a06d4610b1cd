#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/project/project.hpp"
#include "baselines/model/run.hpp"

namespace perfcheck {

struct source_state {
  std::string commit = unspecified_key;
  std::string branch = unspecified_key;
  bool dirty = false;
};

// Read it before building: the tree may move on while a run measures.
source_state read_source_state(const project& here);
// A checkout or an edit during the build, or during the wait for the card, may leave executables
// that no commit describes.
void mark_if_moved(source_state& source, const project& here);
void set_source_state(run_header& header, const source_state& source);

// Stores measured runs in the database, or else in `file`. If that fails, they are written to
// another file that `import` takes, and the error names it.
void keep_runs(const project& here, const std::vector<run_record>& runs,
               const std::optional<std::filesystem::path>& file = {});

}  // namespace perfcheck
