#pragma once

namespace perfcheck {

// A clock that has this share of another counts as the same. Measured: a warm card idles up to
// 1.7% below its top, for seconds on end.
constexpr double same_clock_share = 0.98;

// What a benchmark saw of its card while it measured one case.
struct card_report {
  // How often a spinning kernel lost the card to another process, and for what share of its time.
  int interruptions = 0;
  double lost_share = 0;
  double rated_clock_mhz = 0;
  double settled_clock_mhz = 0;  // from which the case started
  bool has_driver_log = false;   // the driver tells of every launch that it refuses

  // One interruption may be the driver's own housekeeping.
  bool has_visitor() const { return interruptions > 1; }
  // A desktop draws a frame now and then. This is more.
  bool has_busy_visitor() const { return has_visitor() && lost_share > 0.25; }
  bool is_at_top_clock() const { return settled_clock_mhz >= same_clock_share * rated_clock_mhz; }
  bool operator==(const card_report&) const = default;
};

}  // namespace perfcheck
