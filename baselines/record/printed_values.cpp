#include "baselines/record/printed_values.hpp"

#include <algorithm>
#include <cmath>

#include "baselines/record/summaries.hpp"

namespace perfcheck {
namespace {

constexpr std::string_view rounding_prefix = "±";
constexpr const char* warm_up_counter = "time#warm-up";  // how many of the first values are that
constexpr const char* count_counter = "time#count";  // of a sweep's values; 0 if it does not matter
constexpr const char* chance_counter = "time#chance";  // how far out noise can keep a position
constexpr double negligible_rounding = 0.001;
// A position that is nearer than this to its case's level is not stored, and counts as that level.
// The gate's threshold for positions is well above it.
constexpr double stored_distance = 0.05;
constexpr double least_distance_apart = 0.1;
constexpr double chance_of_a_stray_position = 1e-3;

// Their number may differ between rounds, as when a program loops until some time is up.
std::size_t values_in_every_round(const case_result& result) {
  std::size_t count = result.rounds.empty() ? 0 : SIZE_MAX;
  for (const round_result& round : result.rounds) count = std::min(count, round.samples_ns.size());
  return count;
}

double fact_of(const case_result& result, const char* counter) {
  return mean_of(values_by_round(result, case_metric{counter}));
}

void set_fact(case_result& result, const char* counter, double value) {
  for (round_result& round : result.rounds) round.counters[counter] = value;
}

void add_position(case_result& result, std::size_t number) {
  for (round_result& round : result.rounds) {
    round.counters[case_metric::of_position(number).text()] = round.samples_ns.at(number - 1);
  }
}

// The logarithm of a value over its round's level.
double offset_of(double value_ns, const round_result& round) {
  return std::log(value_ns / round.summary.iqm_ns);
}

// The rounds in which a position may be where the others are, and still stand apart.
std::size_t strays_among(std::size_t rounds) { return (rounds - 1) / 4; }

// How far out noise of any shape keeps one of the positions in nearly all rounds, though seldom.
double distance_by_chance(const case_result& result, const std::vector<float>& trial) {
  const std::size_t count = values_in_every_round(result);
  const round_result first = make_round(0, trial);
  std::vector<double> jumps;
  const round_result* last = trial.size() >= count ? &first : nullptr;
  for (const round_result& round : result.rounds) {
    for (std::size_t i = 0; last != nullptr && i < count; ++i)
      jumps.push_back(
          std::abs(offset_of(round.samples_ns[i], round) - offset_of(last->samples_ns[i], *last)));
    last = &round;
  }
  if (jumps.empty()) return 0;
  std::ranges::sort(jumps, std::greater{});
  const std::size_t rounds = result.rounds.size();
  auto ways = static_cast<double>(count);
  for (std::size_t i = 0; i < strays_among(rounds); ++i)
    ways *= static_cast<double>(rounds - i) / static_cast<double>(i + 1);
  const double share = std::pow(chance_of_a_stray_position / ways,
                                1 / static_cast<double>(rounds - strays_among(rounds)));
  return jumps[static_cast<std::size_t>(share * static_cast<double>(jumps.size()))];
}

// The usual one of a position's offsets if it stands apart, and else 0.
double lasting_offset(std::vector<double> offsets, double by_chance) {
  std::ranges::sort(offsets);
  const double usual = median_of(offsets);
  const std::size_t strays = strays_among(offsets.size());
  const double least = usual > 0 ? offsets[strays] : -offsets[offsets.size() - 1 - strays];
  return least > std::max(stored_distance, by_chance) && std::abs(usual) > least_distance_apart
             ? usual
             : 0;
}

// A sweep may start with its slowest problem, so the output must show that these are repetitions.
std::size_t warm_up_length(const std::vector<double>& lasting, const value_context& context) {
  const auto limit = lasting.begin() + std::ssize(lasting) / 4;
  const auto rest = std::find_if(lasting.begin(), limit, [](double each) { return each <= 0; });
  if (rest == lasting.begin()) return 0;
  const auto [least, most] = std::minmax_element(rest, lasting.end());
  const bool is_warm_up =
      *least == 0 && *most == 0
          ? context.counts_up || !context.differ_at_all
          : context.counts_up && !context.are_told_apart && lasting.front() > *most + std::log(2);
  return is_warm_up ? rest - lasting.begin() : 0;
}

position_faults describe_positions(case_result& result, const value_context& context) {
  const std::size_t count = values_in_every_round(result);
  if (count < 2) return {};
  const double by_chance = distance_by_chance(result, context.samples_ns);
  std::vector<double> lasting(count);
  std::vector<std::size_t> stored;
  for (std::size_t i = 0; i < count; ++i) {
    std::vector<double> offsets;
    for (const round_result& round : result.rounds)
      offsets.push_back(offset_of(round.samples_ns[i], round));
    if (std::abs(mean_of(offsets)) > stored_distance ||
        std::abs(median_of(offsets)) > stored_distance)
      stored.push_back(i);
    lasting[i] = lasting_offset(std::move(offsets), by_chance);
  }
  if (stored.size() > most_positions)
    std::erase_if(stored, [&](std::size_t i) { return lasting[i] == 0; });
  const std::size_t warm_up = warm_up_length(lasting, context);
  const position_faults faults{.are_unlike = count - std::ranges::count(lasting, 0.0) > warm_up,
                               .are_too_many = stored.size() > most_positions};
  if (faults.are_too_many) return faults;
  for (const std::size_t i : stored) add_position(result, i + 1);
  // A log grows at its end, but a row may join a sweep anywhere.
  const bool is_sweep = !context.is_log && context.samples_ns.size() == count &&
                        std::ranges::all_of(result.rounds, [&](const round_result& round) {
                          return round.samples_ns.size() == count;
                        });
  set_fact(result, count_counter, is_sweep ? static_cast<double>(count) : 0);
  set_fact(result, chance_counter, by_chance);
  set_fact(result, warm_up_counter, static_cast<double>(warm_up));
  return faults;
}

// Noise that spans several steps of the last digit averages its rounding away.
bool outgrows_its_digits(const case_result& result, case_metric metric) {
  constexpr std::size_t telling_values = 3;
  std::vector<std::set<double>> seen(1);  // by position
  for (const round_result& round : result.rounds) {
    if (!metric.is_time()) {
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
void settle_rounding(case_result& result, case_metric metric) {
  const std::string counter = rounding_counter(metric);
  const double finest = std::ranges::min(values_by_round(result, case_metric{counter}));
  const bool has_positions = metric.is_time() && !positions_of(result).empty();
  const bool counts =
      (finest > negligible_rounding || has_positions) && !outgrows_its_digits(result, metric);
  for (round_result& round : result.rounds) {
    round.counters.erase(counter);
    if (counts) round.counters[counter] = finest;
  }
}

}  // namespace

std::set<case_metric> positions_of(const case_result& result) {
  std::set<case_metric> metrics;
  if (result.rounds.empty()) return metrics;
  for (const auto& [name, value] : result.rounds.front().counters) {
    if (const case_metric metric{name}; metric.is_position()) metrics.insert(metric);
  }
  return metrics;
}

bool has_position(const case_result& result, case_metric metric) {
  return !result.rounds.empty() && result.rounds.front().counters.contains(metric.text());
}

bool stands_apart(const case_result& result, case_metric metric) {
  if (!has_position(result, metric)) return false;
  std::vector<double> offsets;
  for (const round_result& round : result.rounds)
    offsets.push_back(offset_of(value_in(result, round, metric), round));
  return lasting_offset(std::move(offsets), fact_of(result, chance_counter)) != 0;
}

bool reaches(const case_result& result, case_metric position) {
  return std::ranges::all_of(result.rounds, [&](const round_result& round) {
    return position.position() <= static_cast<std::size_t>(round.summary.count);
  });
}

bool is_warm_up(const case_result& result, case_metric metric) {
  return metric.is_position() &&
         static_cast<double>(metric.position()) <= fact_of(result, warm_up_counter);
}

bool has_unlike_values(const case_result& result) {
  return std::ranges::any_of(positions_of(result), [&](case_metric each) {
    return !is_warm_up(result, each) && stands_apart(result, each);
  });
}

std::string workload_of_position(const std::string& workload, int values) {
  return workload + "/" + std::to_string(values);
}

std::string workload_of_metric(const case_result& result, case_metric metric) {
  return metric.is_position()
             ? workload_of_position(result.workload,
                                    static_cast<int>(fact_of(result, count_counter)))
             : result.workload;
}

std::string rounding_counter(case_metric metric) {
  return std::string{rounding_prefix}.append(metric.text());
}

double rounding_of(const case_result& result, case_metric metric) {
  if (!metric.is_position())
    return mean_of(values_by_round(result, case_metric{rounding_counter(metric)}));
  return rounding_at(mean_of(values_by_round(result, metric)), result.method, level_ns(result),
                     rounding_of(result, time_metric));
}

double rounding_at(double time_ns, timing_method method, double known_ns, double rounding) {
  return rounding * method.as_shown(known_ns) / method.as_shown(time_ns);
}

bool read_commas_both_ways(const case_result& one, const case_result& other) {
  const auto either_has = [&](const char* counter) {
    const auto has = [&](const round_result& round) { return round.counters.contains(counter); };
    return std::ranges::any_of(one.rounds, has) || std::ranges::any_of(other.rounds, has);
  };
  return either_has(decimal_comma_counter) && either_has(presumed_thousands_counter);
}

bool describes_printed_values(std::string_view counter) {
  return counter.starts_with(position_prefix) || counter.starts_with(rounding_prefix);
}

position_faults describe_printed_values(case_result& result, const value_context& context) {
  const position_faults faults = describe_positions(result, context);
  std::set<case_metric> rounded;
  for (const round_result& round : result.rounds) {
    for (const auto& [name, value] : round.counters) {
      if (name.starts_with(rounding_prefix)) rounded.emplace(name.substr(rounding_prefix.size()));
    }
  }
  for (const case_metric metric : rounded) settle_rounding(result, metric);
  return faults;
}

void share_positions(case_result& one, case_result& other) {
  for (const auto& [from, to] : {std::pair{&one, &other}, std::pair{&other, &one}}) {
    const std::size_t count = values_in_every_round(*to);
    for (const case_metric metric : positions_of(*from)) {
      if (metric.position() <= count) add_position(*to, metric.position());
    }
  }
}

}  // namespace perfcheck
