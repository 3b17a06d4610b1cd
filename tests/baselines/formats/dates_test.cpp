#include "baselines/model/timestamp.hpp"

#include <gtest/gtest.h>

#include "baselines/record/dates.hpp"

namespace perfcheck {
namespace {

TEST(parse_timestamp, takes_the_spellings_of_iso_8601) {
  for (const char* text : {"2026-12-25", "2026-12-25T00:00:00Z", "2026-12-25 00:00",
                           "2026-12-25T01:30:00+01:30", "2026-12-24 19:00:00 -0500"}) {
    EXPECT_EQ(parse_timestamp(text), 1'798'156'800 * microseconds_per_second) << text;
  }
  EXPECT_EQ(parse_timestamp("1970-01-01T00:00:00.123456789Z"), 123'456);
}

TEST(parse_timestamp, refuses_what_is_ambiguous_or_no_date) {
  for (const char* text : {"", "01/02/2026", "2026-02-30", "2026-13-01", "2026-12-25T24:00",
                           "2026-12-25T02", "2026-12-25T02:00 CET", "2026-12-25x"}) {
    EXPECT_EQ(parse_timestamp(text), std::nullopt) << text;
  }
}

}  // namespace
}  // namespace perfcheck
