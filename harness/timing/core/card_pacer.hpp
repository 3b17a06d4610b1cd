#pragma once

#include <functional>

#include "baselines/model/card_report.hpp"

namespace perfcheck {

// What a kernel of one thread saw while it did nothing but read the timers.
struct idle_reading {
  double cycles = 0;
  double elapsed_ns = 0;
  double lost_ns = 0;  // in which another process had the card
  int interruptions = 0;
};

// Keeps one case's power draw from slowing its next sample or the next case, and watches the card
// in the time that this leaves idle.
class card_pacer {
 public:
  using idler = std::function<idle_reading(double duration_ns)>;

  // `reached_mhz` is the best clock from which a case has started; 0 before the first.
  card_pacer(idler idle, double rated_mhz, double reached_mhz);

  // Waits, for a bounded time, until the card runs at its top clock.
  void settle();
  // Idles for about as long as a sample took, if it is `paced`.
  void after_sample(double elapsed_ns, bool paced);

  const card_report& report() const { return report_; }

 private:
  idle_reading watch(double duration_ns);

  idler idle_;
  double top_mhz_;
  double unwatched_ns_ = 0;
  card_report report_;
};

}  // namespace perfcheck
