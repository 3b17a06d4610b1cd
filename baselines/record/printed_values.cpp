#include "baselines/record/printed_values.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "baselines/record/summaries.hpp"

namespace perfcheck {
namespace {

constexpr std::string_view rounding_prefix = "±";
constexpr const char* warm_up_counter = "time#warm-up";  // how many of the first values are that
constexpr double negligible_rounding = 0.001;
// A position that is nearer than this to its case's level counts as that level. The gate's
// threshold for positions is well above it.
constexpr double least_distance = 0.1;
constexpr double chance_of_a_stray_position = 1e-3;
constexpr std::size_t most_positions = 10'000;

// From 1; 0 for any other metric.
std::size_t number_of_position(std::string_view metric) {
  std::size_t number = 0;
  if (metric.starts_with(position_prefix))
    std::from_chars(metric.data() + position_prefix.size(), metric.data() + metric.size(), number);
  return number;
}

// 0 if that differs between the rounds, as when a program loops until some time is up.
std::size_t values_in_each_round(const case_result& result) {
  const int count = result.rounds.empty() ? 0 : result.rounds.front().summary.count;
  const auto has_as_many = [&](const round_result& round) { return round.summary.count == count; };
  return std::ranges::all_of(result.rounds, has_as_many) ? count : 0;
}

void add_position(case_result& result, std::size_t number) {
  for (round_result& round : result.rounds) {
    round.counters[std::string{position_prefix} + std::to_string(number)] =
        round.samples_ns.at(number - 1);
  }
}

// By position, then round: the logarithm of a value over its round's level.
std::vector<std::vector<double>> offsets_of(const case_result& result,
                                            const std::vector<float>& trial) {
  std::vector<std::vector<double>> offsets(values_in_each_round(result));
  const auto add = [&](const round_result& round) {
    if (round.samples_ns.size() != offsets.size()) return;
    for (std::size_t i = 0; i < offsets.size(); ++i)
      offsets[i].push_back(std::log(round.samples_ns[i] / round.summary.iqm_ns));
  };
  add(make_round(0, trial));
  for (const round_result& round : result.rounds) add(round);
  return offsets;
}

double ways_to_choose(std::size_t all, std::size_t some) {
  double ways = 1;
  for (std::size_t i = 0; i < some; ++i)
    ways *= static_cast<double>(all - i) / static_cast<double>(i + 1);
  return ways;
}

// The usual offset of each position that stands apart in nearly every round, and 0 for the others.
std::vector<double> lasting_offsets(std::vector<std::vector<double>> offsets) {
  std::vector<double> jumps;
  for (const std::vector<double>& own : offsets) {
    for (std::size_t i = 1; i < own.size(); ++i) jumps.push_back(std::abs(own[i] - own[i - 1]));
  }
  if (jumps.empty()) return {};
  std::ranges::sort(jumps);
  const std::size_t rounds = offsets.front().size();
  const std::size_t strays = (rounds - 1) / 4;
  // That noise, whatever its shape, puts any position this far out in so many rounds.
  const auto chance_of = [&](double distance) {
    const auto as_far =
        static_cast<double>(jumps.end() - std::ranges::lower_bound(jumps, distance));
    return static_cast<double>(offsets.size()) * ways_to_choose(rounds, strays) *
           std::pow(as_far / static_cast<double>(jumps.size()), rounds - strays);
  };
  std::vector<double> lasting;
  for (std::vector<double>& own : offsets) {
    std::ranges::sort(own);
    const double usual = median_of(own);
    const double least = usual > 0 ? own[strays] : -own[rounds - 1 - strays];
    const bool lasts = least > least_distance / 2 && std::abs(usual) > least_distance &&
                       chance_of(least) < chance_of_a_stray_position;
    lasting.push_back(lasts ? usual : 0);
  }
  return lasting;
}

// A sweep may start with its slowest problem, so the output must show that these are repetitions.
std::size_t warm_up_length(const std::vector<double>& lasting, const value_context& context) {
  const auto limit = lasting.begin() + std::ssize(lasting) / 4;
  const auto rest = std::find_if(lasting.begin(), limit, [](double each) { return each <= 0; });
  if (rest == lasting.begin()) return 0;
  const auto [least, most] = std::minmax_element(rest, lasting.end());
  const bool rest_is_alike = *least == 0 && *most == 0;
  const bool is_warm_up = context.counts_up ? rest_is_alike || lasting.front() > *most + std::log(2)
                                            : rest_is_alike && !context.are_told_apart;
  return is_warm_up ? rest - lasting.begin() : 0;
}

void describe_positions(case_result& result, const value_context& context) {
  const std::vector<double> lasting = lasting_offsets(offsets_of(result, context.samples_ns));
  const std::size_t apart = lasting.size() - std::ranges::count(lasting, 0.0);
  if (apart == 0) return;
  const std::size_t warm_up = warm_up_length(lasting, context);
  if (apart > warm_up) {
    result.message = "its " + std::to_string(lasting.size()) +
                     " values differ in the same way in every round, so they are no samples of "
                     "one problem: " +
                     context.clue;
  }
  if (apart > most_positions) {
    result.status = case_status::failed;
    result.message += "; over " + std::to_string(most_positions) + " are too many to judge";
    return;
  }
  for (std::size_t i = 0; i < lasting.size(); ++i) {
    if (lasting[i] != 0) add_position(result, i + 1);
  }
  for (round_result& round : result.rounds) {
    if (warm_up > 0) round.counters[warm_up_counter] = static_cast<double>(warm_up);
  }
}

// Noise that spans several steps of the last digit averages its rounding away.
bool outgrows_its_digits(const case_result& result, const std::string& metric) {
  constexpr std::size_t telling_values = 3;
  std::vector<std::set<double>> seen(1);  // by position
  for (const round_result& round : result.rounds) {
    if (metric != time_metric) {
      seen.front().insert(value_in(result, round, metric));
      continue;
    }
    seen.resize(std::max(seen.size(), round.samples_ns.size()));
    for (std::size_t i = 0; i < round.samples_ns.size(); ++i) seen[i].insert(round.samples_ns[i]);
  }
  return 2 * std::ranges::count_if(
                 seen, [](const std::set<double>& own) { return own.size() >= telling_values; }) >
         std::ssize(seen);
}

// Zeros may have been left off the end in some rounds, so the finest counts.
void settle_rounding(case_result& result, const std::string& metric) {
  const std::string counter = rounding_counter(metric);
  const double finest = std::ranges::min(values_by_round(result, counter));
  const bool has_positions = metric == time_metric && !positions_of(result).empty();
  const bool counts =
      (finest > negligible_rounding || has_positions) && !outgrows_its_digits(result, metric);
  for (round_result& round : result.rounds) {
    round.counters.erase(counter);
    if (counts) round.counters[counter] = finest;
  }
}

}  // namespace

bool is_position(std::string_view metric) { return number_of_position(metric) > 0; }

std::set<std::string> positions_of(const case_result& result) {
  std::set<std::string> metrics;
  if (result.rounds.empty()) return metrics;
  for (const auto& [name, value] : result.rounds.front().counters) {
    if (is_position(name)) metrics.insert(name);
  }
  return metrics;
}

bool has_position(const case_result& result, const std::string& metric) {
  return !result.rounds.empty() && result.rounds.front().counters.contains(metric);
}

bool is_warm_up(const case_result& result, std::string_view metric) {
  return is_position(metric) && static_cast<double>(number_of_position(metric)) <=
                                    mean_of(values_by_round(result, warm_up_counter));
}

bool has_unlike_values(const case_result& result) {
  return !std::ranges::all_of(positions_of(result),
                              [&](const std::string& each) { return is_warm_up(result, each); });
}

std::string workload_of_position(const std::string& workload, int values) {
  return workload + "/" + std::to_string(values);
}

std::string workload_of_metric(const case_result& result, std::string_view metric) {
  return is_position(metric)
             ? workload_of_position(result.workload, static_cast<int>(values_in_each_round(result)))
             : result.workload;
}

std::string rounding_counter(std::string_view metric) {
  return std::string{rounding_prefix}.append(metric);
}

double rounding_of(const case_result& result, const std::string& metric) {
  if (!is_position(metric)) return mean_of(values_by_round(result, rounding_counter(metric)));
  return rounding_at(mean_of(values_by_round(result, metric)), result.method, level_ns(result),
                     rounding_of(result, time_metric));
}

double rounding_at(double time_ns, std::string_view method, double known_ns, double rounding) {
  return rounding * methods::as_shown(known_ns, method) / methods::as_shown(time_ns, method);
}

bool describes_printed_values(std::string_view counter) {
  return counter.starts_with(position_prefix) || counter.starts_with(rounding_prefix);
}

void describe_printed_values(case_result& result, const value_context& context) {
  describe_positions(result, context);
  std::set<std::string> rounded;
  for (const round_result& round : result.rounds) {
    for (const auto& [name, value] : round.counters) {
      if (name.starts_with(rounding_prefix)) rounded.insert(name.substr(rounding_prefix.size()));
    }
  }
  for (const std::string& metric : rounded) settle_rounding(result, metric);
}

void share_positions(case_result& one, case_result& other) {
  if (values_in_each_round(one) != values_in_each_round(other)) return;
  for (const auto& [from, to] : {std::pair{&one, &other}, std::pair{&other, &one}}) {
    for (const std::string& metric : positions_of(*from))
      add_position(*to, number_of_position(metric));
  }
}

}  // namespace perfcheck
