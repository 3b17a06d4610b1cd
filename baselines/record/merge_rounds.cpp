#include "baselines/record/merge_rounds.hpp"

#include <algorithm>
#include <numeric>

namespace perfcheck {
namespace {

constexpr std::size_t most_pytest_samples = 1000;

// Those of evenly spaced ranks have the distribution of all. They stay in their order.
void thin_out(std::vector<float>& samples_ns, std::size_t count) {
  if (samples_ns.size() <= count) return;
  std::vector<std::size_t> by_rank(samples_ns.size());
  std::iota(by_rank.begin(), by_rank.end(), 0);
  std::ranges::sort(by_rank, {}, [&](std::size_t place) { return samples_ns[place]; });
  std::vector<std::size_t> places(count);
  for (std::size_t i = 0; i < count; ++i)
    places[i] = by_rank[(2 * i + 1) * by_rank.size() / (2 * count)];
  std::ranges::sort(places);
  std::vector<float> kept(count);
  std::ranges::transform(places, kept.begin(),
                         [&](std::size_t place) { return samples_ns[place]; });
  samples_ns = std::move(kept);
}

}  // namespace

const case_result* find_case(const std::vector<case_result>& cases, const std::string& name) {
  const auto found = std::ranges::lower_bound(cases, name, {}, &case_result::name);
  return found != cases.end() && found->name == name ? &*found : nullptr;
}

void merge_round(std::vector<case_result>& cases, case_result result, int round_index) {
  for (round_result& round : result.rounds) {
    round.index = round_index;
    if (result.method == methods::pytest_benchmark) thin_out(round.samples_ns, most_pytest_samples);
  }
  const auto known =
      std::partition_point(cases.begin(), cases.end(),
                           [&](const case_result& other) { return other.name < result.name; });
  if (known == cases.end() || known->name != result.name) {
    cases.insert(known, std::move(result));
  } else if (known->status == case_status::skipped) {
    *known = std::move(result);
  } else if (known->status == case_status::ok && result.status == case_status::failed) {
    known->status = case_status::failed;
    known->message = std::move(result.message);
  } else if (result.status == case_status::ok && result.held == known->held) {
    if (result.kind == case_kind::transfer) known->kind = case_kind::transfer;
    for (round_result& round : result.rounds) known->rounds.push_back(std::move(round));
  }
}

}  // namespace perfcheck
