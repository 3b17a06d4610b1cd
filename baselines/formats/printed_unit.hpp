#pragma once

#include <optional>
#include <string>

namespace perfcheck {

// A unit of time or a rate, as a program spells it.
class printed_unit {
 public:
  // A program that chooses its own unit goes from GB/s to MB/s as it gets slower. With
  // `may_rescale` all such multiples are therefore one unit.
  static std::optional<printed_unit> named(const std::string& spelling, bool may_rescale = false);

  const std::string& method() const { return method_; }
  double nanoseconds_of(double value) const;

 private:
  printed_unit(std::string method, double factor, bool is_per_second)
      : method_(std::move(method)), factor_(factor), is_per_second_(is_per_second) {}

  std::string method_;
  double factor_;
  bool is_per_second_;
};

}  // namespace perfcheck
