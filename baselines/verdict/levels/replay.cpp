#include "baselines/verdict/levels/replay.hpp"

#include <cmath>

#include "baselines/verdict/constants.hpp"
#include "baselines/verdict/levels/series_fit.hpp"

namespace perfcheck {
namespace {

bool is_red_finding(const series_finding& finding) {
  return finding.assessed.stands == standing::slower && !finding.accepted_by;
}

// Calls `visit` with each run and its finding, and agrees to the run if that returns true. A young
// history is fitted with hindsight, so each of its nights needs a fit of its own.
void for_each_night(const series_question& question, const auto& visit) {
  std::vector<bool> is_agreed{false};
  series_question so_far = question;
  for (std::size_t first = 1; first < question.runs.size(); first = so_far.runs.size()) {
    so_far.runs = first <= constants::noise_window ? question.runs.first(first + 1) : question.runs;
    so_far.history_size = so_far.runs.size() - 1;
    series_fit fit{so_far};
    for (std::size_t i = 1; !fit.is_done(); ++i) {
      const series_finding finding = fit.next();
      if (i >= first) is_agreed.push_back(visit(question.runs[i], finding));
      if (is_agreed[i]) fit.agree();
    }
  }
}

}  // namespace

series_replay replay_series(const series_question& question) {
  series_replay replay;
  for_each_night(question, [&](const observation& run, const series_finding& finding) {
    if (is_red_finding(finding)) replay.red_runs.push_back(run.run);
    return false;
  });
  int red_in_a_row = 0;
  for_each_night(question, [&](const observation& run, const series_finding& finding) {
    if (!finding.assessed.is_slow()) {
      const bool can_be_red = finding.found.cause != other_cause::setup;
      replay.headrooms.push_back(
          can_be_red ? finding.assessed.red_margin - finding.assessed.difference : INFINITY);
      if (red_in_a_row == 1) replay.false_alarms.push_back(replay.alarms.back());
    }
    red_in_a_row = is_red_finding(finding) ? red_in_a_row % 2 + 1 : 0;
    if (red_in_a_row == 1) replay.alarms.push_back(run.run);
    return red_in_a_row == 2;
  });
  return replay;
}

}  // namespace perfcheck
