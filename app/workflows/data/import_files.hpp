#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "app/project/project.hpp"
#include "baselines/store/database.hpp"
#include "reports/lists/import_summary.hpp"

namespace perfcheck {

// All that one import stores, as one transaction. It is kept in memory while that is reasonable, so
// that bad input neither creates a database nor keeps other writers waiting.
class import_batch {
 public:
  explicit import_batch(std::filesystem::path database_path) : path_(std::move(database_path)) {}

  // The run counts as held if its own id, or `other_id`, is.
  void add(run_record run, std::string other_id = {});
  // A mark never replaces one that the database has.
  void add(const pin& pinned) { pins_.push_back(pinned); }
  void add(const exclusion& excluded) { exclusions_.push_back(excluded); }

  import_summary commit();

 private:
  struct waiting_run {
    run_record run;
    std::string other_id;
  };

  void store_waiting_runs();
  void store_marks();

  std::filesystem::path path_;
  std::optional<database> results_;
  std::set<std::string> held_ids_;
  std::vector<waiting_run> waiting_;
  std::size_t waiting_bytes_ = 0;
  std::vector<pin> pins_;
  std::vector<exclusion> exclusions_;
  import_summary summary_;
};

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
