#include "reports/text/units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>

#include "baselines/record/dates.hpp"

namespace perfcheck {
namespace {

// Each unit is a thousand of the one before. The bounds are where rounding gains a digit.
std::string in_fitting_unit(double value, std::initializer_list<const char*> units) {
  if (!std::isfinite(value)) return "-";
  const auto* unit = units.begin();
  for (; std::abs(value) >= 999.95 && unit + 1 != units.end(); ++unit) value /= 1000;
  const double size = std::abs(value);
  if (size < 0.1 || size >= 1e6) return fmt::format("{:.4g}{}", value, *unit);
  const int decimals = size < 0.99995 ? 4 : size < 9.9995 ? 3 : size < 99.995 ? 2 : size < 999.95;
  return fmt::format("{:.{}f}{}", value, decimals, *unit);
}

bool is_small_integer(double value, double bound) {
  return std::abs(value) < bound && value == std::round(value);
}

}  // namespace

std::string format_time(double nanoseconds) {
  return in_fitting_unit(nanoseconds, {" ns", " µs", " ms", " s"});
}

std::string format_level(double nanoseconds, timing_method method) {
  const std::string& unit = method.rate_unit();
  if (unit.empty()) return format_time(nanoseconds);
  const double rate = inverse_of_rate(nanoseconds);
  const bool is_whole = rate >= 999.95 && rate < 1e9;
  return (is_whole ? fmt::format("{:.0f}", rate) : in_fitting_unit(rate, {""})) + " " + unit;
}

std::string format_bytes(double bytes) {
  if (is_small_integer(bytes, 1000)) return fmt::format("{:.0f} B", bytes);
  return in_fitting_unit(bytes, {" B", " kB", " MB", " GB", " TB"});
}

std::string format_throughput(double bytes_per_second) {
  return in_fitting_unit(bytes_per_second, {" B/s", " kB/s", " MB/s", " GB/s", " TB/s"});
}

std::string format_count(double count) {
  if (is_small_integer(count, 1e6)) return fmt::format("{:.0f}", count);
  return in_fitting_unit(count, {"", " k", " M", " G", " T", " P"});
}

std::string format_percentage(double fraction) {
  if (!std::isfinite(fraction)) return "-";
  const double percent = 100 * fraction;
  const double size = std::abs(percent);
  if (size < 0.005) return "0.00%";
  if (size >= 1e6) return fmt::format("{:.2g}%", percent);
  return fmt::format("{:.{}f}%", percent, size < 0.995 ? 2 : size < 99.95 ? 1 : 0);
}

std::string format_change(double fraction) {
  return (std::isfinite(fraction) && fraction >= 0.00005 ? "+" : "") + format_percentage(fraction);
}

std::string format_day(timestamp_us time) { return format_timestamp(time).substr(0, 10); }

std::string format_minute(timestamp_us time) {
  return format_day(time) + " " + format_timestamp(time).substr(11, 5) + " UTC";
}

std::string short_commit(std::string_view commit) {
  const bool is_hash =
      commit.size() >= 40 && commit.find_first_not_of("0123456789abcdef") == std::string::npos;
  return std::string{is_hash ? commit.substr(0, 8) : commit};
}

std::string short_card(std::string_view card) {
  const bool is_uuid = card.size() == 40 && (card.starts_with("GPU-") || card.starts_with("MIG-"));
  return std::string{is_uuid ? card.substr(0, 12) : card};
}

std::string first_names(std::span<const std::string> names, std::size_t most) {
  const std::size_t shown = std::min(names.size(), most);
  return fmt::format("{}{}", fmt::join(names.first(shown), ", "),
                     shown < names.size() ? fmt::format(" and {} more", names.size() - shown) : "");
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string sparkline(std::span<const double> values, std::size_t length) {
  constexpr std::array bars{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  // The full height is at least this share of the level, so that a quiet case looks flat.
  constexpr double smallest_range = 0.04;

  values = values.last(std::min(length, values.size()));
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (const double value : values) {
    if (!std::isfinite(value)) continue;
    low = std::min(low, value);
    high = std::max(high, value);
  }
  const double range = std::max(high - low, smallest_range * std::abs(low));
  std::string line;
  for (const double value : values) {
    const double height = (value - low) / range;
    line += std::isfinite(value) ? bars.at(height > 0 ? std::lround(7 * height) : 0) : "·";
  }
  return line;
}

}  // namespace perfcheck
