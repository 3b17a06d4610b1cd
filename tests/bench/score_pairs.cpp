// Replays recorded rounds through the schedule and the judge of `ab`.
//
//   score_pairs FILE.csv...
//
// A file holds one card's rounds in time order, as `process,work,case,samples_ns`, where `work` is
// 1.00 for unchanged code.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <random>
#include <utility>

#include "baselines/record/summaries.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "tests/simulation/simulated_pairs.hpp"

namespace {

using namespace perfcheck;

using recorded_process = std::map<std::string, sample_summary>;              // by case
using recorded_card = std::map<std::string, std::vector<recorded_process>>;  // by work

constexpr int tries_a_card = 300;

recorded_card read_card(const std::string& path) {
  recorded_card card;
  std::string process = "process";
  for (const std::string& line : split(read_file(path), '\n')) {
    const std::vector<std::string> cells = split(line, ',');
    if (cells.at(0) == "process") continue;
    if (std::exchange(process, cells[0]) != cells[0]) card[cells.at(1)].emplace_back();
    std::vector<double> samples;
    for (const std::string& sample : split(cells.at(3), ' ')) samples.push_back(std::stod(sample));
    card[cells[1]].back()[cells[2]] = summarize(samples);
  }
  return card;
}

// Each side draws processes at random, so the pairs keep the drift that real neighbours would shed.
simulated_ab replay(const recorded_card& card, const std::string& work, double threshold,
                    std::mt19937& random) {
  std::set<std::string> names;
  for (const auto& each : card.at(work).front()) names.insert(each.first);
  std::map<std::pair<int, bool>, const recorded_process*> drawn;
  return simulate_ab(names,
                     [&](const std::string& name, int pair, bool candidate) {
                       const auto& processes = card.at(candidate ? work : "1.00");
                       const auto chosen = drawn.emplace(std::pair{pair, candidate},
                                                         &processes[random() % processes.size()]);
                       return chosen.first->second->at(name);
                     },
                     {.threshold = threshold});
}

void score(const std::vector<recorded_card>& cards, const std::string& work, double threshold) {
  std::mt19937 random{1};
  std::map<std::string, std::map<verdict_kind, int>> verdicts;
  std::map<std::string, std::size_t> pairs;
  std::vector<double> seconds;
  int red = 0;
  for (const recorded_card& card : cards) {
    for (int attempt = 0; attempt < tries_a_card; ++attempt) {
      const simulated_ab ab = replay(card, work, threshold, random);
      red += ab.count(verdict_kind::regressed) > 0 ? 1 : 0;
      seconds.push_back(ab.seconds);
      for (const case_verdict& each : ab.verdicts) ++verdicts[each.name][each.verdict];
      for (const case_result& each : ab.candidate.cases) pairs[each.name] += each.rounds.size();
    }
  }
  const auto tries = static_cast<double>(seconds.size());
  fmt::print("work {}, threshold {:g}%: {} of {} suites red; median {:.0f} s by the cost model\n",
             work, threshold * 100, red, seconds.size(), summarize(seconds).median_ns);
  for (auto& [name, counts] : verdicts) {
    fmt::print("  {:24}{:6.1f}% regressed{:7.1f}% unchanged{:6.1f} pairs\n", name,
               100 * counts[verdict_kind::regressed] / tries,
               100 * counts[verdict_kind::unchanged] / tries,
               static_cast<double>(pairs[name]) / tries);
  }
}

void score_heavy_tails() {
  constexpr int suites = 200;
  std::mt19937 random{1};
  std::set<std::string> names;
  for (int i = 0; i < 100; ++i) names.insert(std::to_string(i));
  int red = 0;
  for (int suite = 0; suite < suites; ++suite) {
    const simulated_ab ab = simulate_ab(names, [&](const std::string&, int, bool) {
      return sample_summary{.iqm_ns =
                                1e5 * std::exp(0.01 * std::student_t_distribution{3.0}(random))};
    });
    red += ab.count(verdict_kind::regressed) > 0 ? 1 : 0;
  }
  fmt::print("100 unchanged cases, 1% Student-t noise of 3 degrees: {} of {} suites red\n", red,
             suites);
}

}  // namespace

int main(int argc, char** argv) try {
  std::vector<recorded_card> cards;
  for (int i = 1; i < argc; ++i) cards.push_back(read_card(argv[i]));
  if (!cards.empty()) {
    for (const char* work : {"1.00", "1.02", "1.05"}) score(cards, work, 0.01);
    score(cards, "1.01", 0.005);
  }
  score_heavy_tails();
} catch (const std::exception& failure) {
  fmt::print(stderr, "score_pairs: {}\n", failure.what());
  return 2;
}
