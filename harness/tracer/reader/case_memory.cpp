#include "harness/tracer/reader/case_memory.hpp"

#include <algorithm>

namespace perfcheck {
namespace {

// A case that keeps less is not charged for it, which saves a process for each user of cuBLAS.
constexpr std::int64_t least_charged_kept_bytes = std::int64_t{100} << 20;

}  // namespace

void case_memory::follow(const memory_change& change) {
  const int owner = is_in_case_ ? cases_ : 0;
  if (const auto node = live_.extract(change.address)) {
    block& old = *node.mapped();
    old.is_freed = true;
    if (old.owner == 0) programs_bytes_ -= old.bytes;
    if (is_in_case_ && old.owner == owner) steps_.push_back({&old, true, is_in_call_});
    frees_anothers_ |= old.owner != owner;
  }
  if (change.is_release) return;
  block& added = blocks_.emplace_back(block{change.bytes, owner, is_in_call_});
  live_[change.address] = &added;
  if (is_in_case_) {
    steps_.push_back({&added, false, is_in_call_});
  } else {
    programs_bytes_ += added.bytes;
  }
}

void case_memory::begin_case() {
  ++cases_;
  is_in_case_ = true;
  frees_anothers_ = false;
  steps_.clear();
}

void case_memory::set_in_call(bool is_in_call) {
  is_in_call_ = is_in_call;
  if (is_in_call) steps_.push_back({.is_in_call = true});
}

std::int64_t case_memory::peak_in_call(bool counts_kept) const {
  std::int64_t bytes = 0;
  std::int64_t peak = 0;
  for (const auto& [changed, frees, is_in_call] : steps_) {
    if (changed != nullptr && (changed->is_freed || changed->is_from_call || counts_kept))
      bytes += frees ? -changed->bytes : changed->bytes;
    if (is_in_call) peak = std::max(peak, bytes);
  }
  return peak;
}

// While all that was kept stays under the limit, so would each case's share if it ran alone.
case_memory::summary case_memory::end_case() {
  is_in_case_ = false;
  const bool follows_keeper = kept_bytes_ > 0;
  for (const step& each : steps_) {
    if (each.changed != nullptr && !each.changed->is_freed) kept_bytes_ += each.changed->bytes;
  }
  const bool keeps_much = kept_bytes_ >= least_charged_kept_bytes;
  const bool is_unusual = keeps_much || frees_anothers_;
  return {.peak_bytes = programs_bytes_ + peak_in_call(keeps_much),
          .is_as_alone = !(is_unusual && follows_keeper),
          .spoils_later = is_unusual};
}

}  // namespace perfcheck
