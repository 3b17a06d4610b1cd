#pragma once

#include <optional>
#include <string>
#include <vector>

#include "baselines/model/series.hpp"

namespace perfcheck {

// An alarm is a night on which a case turns red. It is false if the case's next run is not red.
struct case_backtest {
  std::string name;
  case_metric metric = time_metric;
  int nights = 0;  // on which it was judged
  int alarms = 0;
  int false_alarms = 0;
  // The slowdown that would have been red on half of the recent nights; none if no size would.
  std::optional<double> smallest_slowdown;
  std::optional<double> caught_at_5_percent;  // the share of quiet nights
};

struct platform_backtest {
  std::string gpu;
  int nights = 0;        // all but the first, which has no baseline
  int red_nights = 0;    // with every regression left red until it was fixed or accepted
  int alarm_nights = 0;  // with each lasting regression accepted after its second night
  int false_alarm_nights = 0;
  std::vector<case_backtest> cases;
};

}  // namespace perfcheck
