#pragma once

#include <chrono>
#include <string>
#include <string_view>

// What perfcheck shows as it works: results on stdout, and notes and progress on stderr.
namespace perfcheck {

// Results go to stdout. Throws if it cannot be written, as on a full disk.
void print_result(std::string_view text);

// A line of progress or advice on stderr, made printable.
void print_note(std::string_view message);
void print_warning(std::string_view message);

// One line on stderr that redraws itself and is gone at the end. A log gets a plain line now and
// then instead.
class progress_bar {
 public:
  progress_bar() = default;
  ~progress_bar();
  progress_bar(const progress_bar&) = delete;
  progress_bar& operator=(const progress_bar&) = delete;

  void show(double fraction, std::string_view label);

 private:
  using clock = std::chrono::steady_clock;

  clock::time_point start_ = clock::now();
  clock::time_point last_logged_ = start_;
  bool drawn_ = false;
};

// Such as "about 3 min left", at the pace so far. Empty while that says too little.
std::string time_left(double fraction, double seconds_so_far);

}  // namespace perfcheck
