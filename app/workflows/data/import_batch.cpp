#include "app/workflows/data/import_batch.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace perfcheck {
namespace {

constexpr std::size_t import_memory_bytes = std::size_t{64} << 20;

std::size_t rough_size_of(const run_record& run) {
  std::size_t bytes = sizeof run;
  for (const case_result& result : run.cases) {
    bytes += sizeof result;
    for (const round_result& round : result.rounds) {
      bytes += sizeof round + round.samples_ns.size() * sizeof(float);
    }
  }
  return bytes;
}

}  // namespace

void import_batch::add(run_record run, std::string other_id) {
  waiting_bytes_ += rough_size_of(run);
  waiting_.push_back({std::move(run), std::move(other_id)});
  if (waiting_bytes_ > import_memory_bytes) store_waiting_runs();
}

void import_batch::store_waiting_runs() {
  if (!results_) {
    results_ = database::open_for_writing(path_);
    results_->begin_changes();
    for (const stored_run& run : results_->runs()) held_ids_.insert(run.header.id);
  }
  std::vector<run_record> fresh;
  for (auto& [run, other_id] : waiting_) {
    const bool is_new = !held_ids_.contains(other_id) && held_ids_.insert(run.header.id).second;
    const auto failed = std::count_if(run.cases.begin(), run.cases.end(), [](const auto& result) {
      return result.status == case_status::failed;
    });
    summary_.runs.push_back(
        {run.header, run.cases.size(), static_cast<std::size_t>(failed), is_new});
    if (is_new) fresh.push_back(std::move(run));
  }
  results_->add(fresh);
  waiting_.clear();
  waiting_bytes_ = 0;
}

void import_batch::store_marks() {
  std::map<std::string, std::string> pinned = results_->pins();
  for (const auto& [name, commit] : pins_) {
    const auto [held, is_new] = pinned.try_emplace(name, commit);
    if (is_new) {
      results_->set_pin(name, commit);
      ++summary_.new_marks;
    } else if (held->second != commit) {
      summary_.warnings.push_back(fmt::format(
          "the pin {} stays at {}, though the import has it at {}", name, held->second, commit));
    }
  }
  std::set<std::pair<exclusion_scope, std::string>> targets;
  for (const exclusion& held : results_->exclusions()) targets.emplace(held.scope, held.target);
  for (const exclusion& excluded : exclusions_) {
    if (!targets.emplace(excluded.scope, excluded.target).second) continue;
    results_->set_exclusion(excluded);
    ++summary_.new_marks;
  }
}

import_summary import_batch::commit() {
  store_waiting_runs();
  store_marks();
  results_->commit_changes();
  return std::move(summary_);
}

}  // namespace perfcheck
