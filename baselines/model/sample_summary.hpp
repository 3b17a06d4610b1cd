#pragma once

namespace perfcheck {

struct sample_summary {
  int count = 0;
  // The mean of the middle half. Unlike the median it does not jump by whole timer steps.
  double iqm_ns = 0;
  double median_ns = 0;
  double standard_error_ns = 0;  // of `iqm_ns`; 0 if there are too few samples to tell

  bool operator==(const sample_summary&) const = default;
};

}  // namespace perfcheck
