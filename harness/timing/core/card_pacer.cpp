#include "harness/timing/core/card_pacer.hpp"

#include <algorithm>

namespace perfcheck {
namespace {

// Measured: another process gets its turn after a time slice of 2 ms.
constexpr double watch_ns = 2.5e6;
constexpr double most_unwatched_ns = 100e6;
// After one interruption, this tells a visitor from a stray.
constexpr double second_look_ns = 50e6;
// Measured: a case's power draw is felt for up to 0.2 s.
constexpr double longest_pause_ns = 0.2e9;
constexpr double longest_settling_ns = 1e9;

}  // namespace

card_pacer::card_pacer(idler idle, double rated_mhz, double reached_mhz)
    : idle_(std::move(idle)),
      top_mhz_(reached_mhz > 0 ? std::min(reached_mhz, rated_mhz) : rated_mhz),
      report_{.rated_clock_mhz = rated_mhz} {}

idle_reading card_pacer::watch(double duration_ns) {
  const idle_reading reading = idle_(duration_ns);
  if (duration_ns >= watch_ns) unwatched_ns_ = 0;
  if (reading.interruptions > 0 && !report_.has_visitor()) {
    const idle_reading again = idle_(second_look_ns);
    report_.interruptions += 1 + again.interruptions;
    report_.lost_share = again.lost_ns / again.elapsed_ns;
  }
  return reading;
}

void card_pacer::settle() {
  double best_mhz = 0;
  // With a busy visitor on the card, no wait would help.
  for (double waited_ns = 0; waited_ns < longest_settling_ns && !report_.has_busy_visitor() &&
                             best_mhz < same_clock_share * top_mhz_;) {
    const idle_reading reading = watch(watch_ns);
    waited_ns += reading.elapsed_ns;
    if (reading.interruptions == 0)
      best_mhz = std::max(best_mhz, 1e3 * reading.cycles / reading.elapsed_ns);
  }
  report_.settled_clock_mhz = best_mhz;
}

void card_pacer::after_sample(double elapsed_ns, bool paced) {
  unwatched_ns_ += elapsed_ns;
  const double pause_ns = std::max(paced ? std::min(elapsed_ns, longest_pause_ns) : 0,
                                   unwatched_ns_ > most_unwatched_ns ? watch_ns : 0);
  if (pause_ns > 0) watch(pause_ns);
}

}  // namespace perfcheck
