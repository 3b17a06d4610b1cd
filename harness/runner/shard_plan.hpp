#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "baselines/model/run.hpp"

namespace perfcheck {

// Wall time, by the program and by what a shard takes whole: a case, or a command with all of its.
using work_times = std::map<std::pair<std::string, std::string>, double>;

// The time up to the next start goes in equal parts to the cases that have ended since the last.
class work_clock {
 public:
  void restart() { since_ = std::chrono::steady_clock::now(); }
  void end_case(const std::string& name) { ended_.push_back(name); }
  void share_out();
  double seconds_of(const std::string& name) const {
    return seconds_.contains(name) ? seconds_.at(name) : 0;
  }

 private:
  std::chrono::steady_clock::time_point since_;
  std::vector<std::string> ended_;
  std::map<std::string, double> seconds_;
};

// A line for each, so that the files of several shards join into one.
std::string text_of(const work_times& times);

std::filesystem::path shard_times_beside(const std::filesystem::path& database);

// Says which shard has what. That depends only on the name and on the times, so shards that share
// those leave nothing out, whatever else their nodes list.
class shard_plan {
 public:
  shard_plan() = default;  // one shard has all
  // The file may be absent.
  shard_plan(shard_id shard, const std::filesystem::path& times_file);

  shard_id shard() const { return shard_; }
  bool has(const std::string& name) const;
  const std::string& digest() const { return digest_; }  // of the times; empty without any

 private:
  shard_id shard_;
  std::map<std::string, int> indexes_;
  std::string digest_;
};

}  // namespace perfcheck
