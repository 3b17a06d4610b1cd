#include "harness/tracer/reader/elapsed_time.hpp"

namespace perfcheck {

void pass_clock::add_call(const host_event& call, std::span<const range_pass* const> passes) {
  for (const range_pass* pass : passes) {
    open_pass& open =
        passes_.try_emplace(pass->id, open_pass{std::max(pass->start_ns, work_end_ns_)})
            .first->second;
    for (const gpu_work& work : call.work) {
      open.work_end_ns = std::max(open.work_end_ns, work.end_ns);
      open.busy.add(work.start_ns, work.end_ns);
    }
  }
  for (const gpu_work& work : call.work) work_end_ns_ = std::max(work_end_ns_, work.end_ns);
}

stretch pass_clock::end_pass(const range_pass& pass, const host_event& end) {
  const auto node = passes_.extract(pass.id);
  if (!node) return {};
  const open_pass& open = node.mapped();
  const std::int64_t length_ns = std::max(end.time_ns, open.work_end_ns) - open.start_ns;
  // The tracer takes its time while the GPU is idle, so it never shortens the work.
  const std::int64_t idle_ns = std::max<std::int64_t>(
      0, length_ns - open.busy.total_ns() - (end.tracer_ns - pass.tracer_start_ns));
  return {static_cast<double>(open.busy.total_ns() + idle_ns), static_cast<double>(idle_ns)};
}

// Work that fills a gap which an earlier call left makes the idle time fall.
void process_clock::advance(std::int64_t to_ns, std::int64_t busy_ns, const host_event& event) {
  std::int64_t idle_ns = std::max(to_ns, now_ns_) - now_ns_ - busy_ns;
  idle_ns -= std::clamp<std::int64_t>(idle_ns, 0, event.tracer_ns - tracer_ns_);
  total_.elapsed_ns += weight_ * static_cast<double>(busy_ns + idle_ns);
  total_.idle_ns += weight_ * static_cast<double>(idle_ns);
  now_ns_ = std::max(to_ns, now_ns_);
  tracer_ns_ = event.tracer_ns;
}

void process_clock::add_call(const host_event& call, double weight,
                             std::optional<std::int64_t> resumed_ns) {
  const std::int64_t busy_before_ns = busy_.total_ns();
  for (const gpu_work& work : call.work) busy_.add(work.start_ns, work.end_ns);
  if (weight_ == 0) {
    const std::int64_t own_ns = std::ranges::min(call.work, {}, &gpu_work::start_ns).start_ns;
    now_ns_ = std::max(now_ns_, resumed_ns > 0 ? *resumed_ns : own_ns);
  }
  weight_ = weight;
  advance(std::ranges::max(call.work, {}, &gpu_work::end_ns).end_ns,
          busy_.total_ns() - busy_before_ns, call);
}

void process_clock::end_stretch(const host_event& end) {
  advance(end.time_ns, 0, end);
  weight_ = 0;
}

}  // namespace perfcheck
