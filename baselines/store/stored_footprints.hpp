#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "baselines/store/connection.hpp"

namespace perfcheck {

// A footprint is stored once, however many runs and cases have it. Returns its number, from 1.
std::uint32_t store_footprint(const SQLite::Database& sql, const case_footprint& footprint);

// The numbers of a run's footprints, by the series of their cases' times.
using footprint_numbers = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

void store_footprint_numbers(const SQLite::Database& sql, std::int64_t run,
                             const footprint_numbers& numbers);

// Hands them out to a walk through the run's results, in their order.
class footprint_walk {
 public:
  footprint_walk(const SQLite::Database& sql, std::int64_t run);

  std::uint32_t number_for(std::uint32_t series);  // 0 for none

 private:
  std::vector<std::uint32_t> series_and_numbers_;
  std::size_t next_ = 0;
};

}  // namespace perfcheck
