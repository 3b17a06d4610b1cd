#pragma once

#include <algorithm>
#include <cstdint>
#include <map>

namespace perfcheck {

// The time that any of some intervals covers, in bounded memory. They may come somewhat out of
// order; one that is thousands late counts in full, so the sum is never too small.
class busy_time {
 public:
  void add(std::int64_t start_ns, std::int64_t end_ns) {
    auto next = starts_by_end_.lower_bound(start_ns);
    for (; next != starts_by_end_.end() && next->second <= end_ns;
         next = starts_by_end_.erase(next)) {
      total_ns_ -= next->first - next->second;
      start_ns = std::min(start_ns, next->second);
      end_ns = std::max(end_ns, next->first);
    }
    starts_by_end_.emplace_hint(next, end_ns, start_ns);
    total_ns_ += end_ns - start_ns;
    if (starts_by_end_.size() > most_kept) starts_by_end_.erase(starts_by_end_.begin());
  }

  std::int64_t total_ns() const { return total_ns_; }

 private:
  static constexpr std::size_t most_kept = 4096;

  std::map<std::int64_t, std::int64_t> starts_by_end_;  // of intervals that do not touch
  std::int64_t total_ns_ = 0;
};

}  // namespace perfcheck
