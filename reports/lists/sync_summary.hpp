#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "baselines/model/marks.hpp"

namespace perfcheck {

struct sync_counts {
  std::size_t runs = 0;
  std::size_t marks = 0;  // changes of pins and exclusions

  bool any() const { return runs + marks > 0; }
};

// Why a run is not published.
enum class keep_reason { other_card, unpushed_commit, dirty, profiled };

struct sync_summary {
  std::string remote;
  std::string branch;
  std::size_t taken_runs = 0;
  std::map<mark_key, mark_state> taken_marks;
  sync_counts published;
  sync_counts waiting;                 // to be published
  std::optional<std::string> refusal;  // what git said
  std::map<keep_reason, std::size_t> kept_runs;
  std::map<std::string, std::string> unpublishable_runs;  // why, by id
  std::size_t branch_runs = 0;                            // readable or not
  // Of the branch, by path.
  std::map<std::string, std::string> unreadable_files;  // why, starting with the path
  std::set<std::string> oversized_files;
  std::set<std::string> foreign_files;
  std::set<std::string> mended_files;
  std::set<std::string> other_projects;  // their folders, if this project has no history there
};

std::string render_sync_summary(const sync_summary& summary);
std::vector<std::string> sync_warnings(const sync_summary& summary);
std::string sync_commit_message(const sync_counts& added);

}  // namespace perfcheck
