#include "baselines/record/dates.hpp"

#include <algorithm>
#include <chrono>
#include <ctime>

namespace perfcheck {
namespace {

timestamp_us fraction_of_second(timestamp_us time) {
  return (time % microseconds_per_second + microseconds_per_second) % microseconds_per_second;
}

// Each `take` consumes the front of `text` if it fits.
bool take_one_of(std::string_view& text, std::string_view characters) {
  if (text.empty() || characters.find(text.front()) == std::string_view::npos) return false;
  text.remove_prefix(1);
  return true;
}

bool take_number(std::string_view& text, std::size_t digits, int greatest, int& number) {
  if (std::min(text.find_first_not_of("0123456789"), text.size()) < digits) return false;
  number = std::stoi(std::string{text.substr(0, digits)});
  text.remove_prefix(digits);
  return number <= greatest;
}

std::optional<timestamp_us> take_day(std::string_view& text) {
  int year = 0;
  int month = 0;
  int day = 0;
  if (!take_number(text, 4, 9998, year) || year <= 1000 || !take_one_of(text, "-") ||
      !take_number(text, 2, 12, month) || !take_one_of(text, "-") ||
      !take_number(text, 2, 31, day)) {
    return std::nullopt;
  }
  const auto date = std::chrono::year{year} / month / day;
  if (!date.ok()) return std::nullopt;
  return std::chrono::sys_days{date}.time_since_epoch().count() * microseconds_per_day;
}

std::optional<timestamp_us> take_time_of_day(std::string_view& text) {
  int hour = 0;
  int minute = 0;
  int second = 0;
  if (!take_number(text, 2, 23, hour) || !take_one_of(text, ":") ||
      !take_number(text, 2, 59, minute) ||
      (take_one_of(text, ":") && !take_number(text, 2, 60, second))) {
    return std::nullopt;
  }
  timestamp_us time = ((hour * 60 + minute) * 60 + second) * microseconds_per_second;
  if (take_one_of(text, ".,")) {
    timestamp_us place = microseconds_per_second;
    for (int digit = 0; take_number(text, 1, 9, digit);) time += digit * (place /= 10);
  }
  return time;
}

// How far the zone is ahead of UTC.
std::optional<timestamp_us> take_zone(std::string_view& text) {
  take_one_of(text, " ");
  if (text.empty() || take_one_of(text, "Zz")) return 0;
  const int sign = text.front() == '-' ? -1 : 1;
  int hours = 0;
  int minutes = 0;
  if (!take_one_of(text, "+-") || !take_number(text, 2, 23, hours)) return std::nullopt;
  if ((take_one_of(text, ":") || !text.empty()) && !take_number(text, 2, 59, minutes)) {
    return std::nullopt;
  }
  return microseconds_per_second * 60 * sign * (hours * 60 + minutes);
}

}  // namespace

timestamp_us current_time() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::microseconds>(now).count();
}

std::string format_timestamp(timestamp_us time) {
  const std::time_t seconds = (time - fraction_of_second(time)) / microseconds_per_second;
  std::tm fields{};
  gmtime_r(&seconds, &fields);
  char text[40];
  return {text, std::strftime(text, sizeof text, "%FT%TZ", &fields)};
}

std::string format_exact_timestamp(timestamp_us time) {
  std::string text = format_timestamp(time);
  const std::string digits = std::to_string(microseconds_per_second + fraction_of_second(time));
  return text.insert(text.size() - 1, "." + digits.substr(1));
}

std::optional<timestamp_us> parse_timestamp(std::string_view text) {
  const auto day = take_day(text);
  if (!day || text.empty()) return day;
  if (!take_one_of(text, "Tt ")) return std::nullopt;
  const auto time = take_time_of_day(text);
  const auto zone = take_zone(text);
  if (!time || !zone || !text.empty()) return std::nullopt;
  return *day + *time - *zone;
}

}  // namespace perfcheck
