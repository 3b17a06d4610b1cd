#include "baselines/verdict/levels/change_points.hpp"

#include <algorithm>

#include "baselines/record/summaries.hpp"
#include "baselines/verdict/levels/series_fit.hpp"

namespace perfcheck {
namespace {

// The runs from one step of the fit to the next.
struct stretch {
  std::uint32_t first_run = 0;
  std::vector<double> levels;
  double deviation = 0;  // of one run, as known at its start
};

std::vector<stretch> lasting_stretches(series_fit& fit, const series_question& question) {
  std::vector<stretch> all{{question.runs.front().run, {0}}};
  double lasting = 0;
  for (std::size_t i = 1; !fit.is_done(); ++i) {
    const series_finding finding = fit.next();
    const double least =
        finding.found.one_round && !finding.found.knows_noise ? constants::least_visible_change : 0;
    // Where a step's first run was far out, the fit takes a second step towards the true level.
    const double last = all.back().levels.back();
    const bool only_corrects = all.back().levels.size() == 1 &&
                               std::abs(finding.net_level - last) < std::abs(last - lasting) / 2;
    if (finding.starts_level && !only_corrects)
      all.push_back({question.runs[i].run, {}, std::max(least, finding.found.code.standard_error)});
    all.back().levels.push_back(finding.net_level);
    if (all.back().levels.size() > 1) lasting = finding.net_level;
  }
  const std::uint32_t ends[]{all.front().first_run, all.back().first_run};
  std::erase_if(all, [&](const stretch& each) {
    return each.levels.size() < (std::ranges::count(ends, each.first_run) > 0 ? 2 : 3);
  });
  return all;
}

}  // namespace

series_shape find_shape(const series_question& question) {
  series_shape shape;
  series_fit fit{question};
  std::vector<double> earlier;
  for (const stretch& each : lasting_stretches(fit, question)) {
    const std::ptrdiff_t left = std::min(std::ssize(earlier), constants::runs_beside_a_step);
    const std::ptrdiff_t right = std::min(std::ssize(each.levels), constants::runs_beside_a_step);
    const double difference = median_of({each.levels.begin(), each.levels.begin() + right}) -
                              median_of({earlier.end() - left, earlier.end()});
    const double error = each.deviation * std::sqrt(1.0 / static_cast<double>(left) +
                                                    1.0 / static_cast<double>(right));
    if (left > 0 && std::abs(difference) > std::max(question.rule.threshold,
                                                    constants::change_point_critical * error)) {
      shape.steps.push_back({each.first_run, difference});
      earlier.clear();
    }
    earlier.insert(earlier.end(), each.levels.begin(), each.levels.end());
  }
  if (fit.deviation() > 0) shape.recent_deviation = fit.deviation();
  return shape;
}

}  // namespace perfcheck
