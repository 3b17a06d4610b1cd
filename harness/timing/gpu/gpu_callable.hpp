#pragma once

#include "harness/timing/core/running_case.hpp"
#include "harness/timing/gpu/timed_stream.hpp"

namespace perfcheck {

// A case's work on its stream: how to take one sample of it, and what warm-up finds out about it.
class gpu_callable {
 public:
  gpu_callable(const detail::case_definition& definition, running_case& running);

  // Throws if work escapes the timing. Returns whether samples can be held.
  bool warm_up();
  // From here on a sample is this many times as many calls, queued one after another.
  void repeat(int times);
  // Nothing if it was held and the hold timed out. Warm-up samples have no index.
  std::optional<event_sample> take(bool held, std::optional<int> index = {});

  timed_stream& stream() const { return stream_; }
  int calls() const { return calls_; }  // in a sample
  bool is_cold() const;
  bool involves_host() const { return involves_host_; }

 private:
  void reset() const;
  bool try_holding();
  bool look_for_escapes(bool held);
  void switch_to_graph(int calls, bool held);

  const detail::case_definition& definition_;
  running_case& running_;
  timed_stream& stream_;
  stream_work work_;
  unique_graph_exec graph_;
  int calls_ = 1;
  double hold_seconds_;
  bool involves_host_;
};

}  // namespace perfcheck
