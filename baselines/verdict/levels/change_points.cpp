#include "baselines/verdict/levels/change_points.hpp"

#include <algorithm>
#include <numbers>

#include "baselines/record/summaries.hpp"
#include "baselines/verdict/levels/series_fit.hpp"

namespace perfcheck {
namespace {

// The runs from one step of the fit, or one change of driver, to the next.
struct stretch {
  std::uint32_t first_run = 0;
  std::vector<double> levels;
  double deviation = 0;  // of one run
};

std::vector<stretch> lasting_among(std::vector<stretch> all) {
  const std::uint32_t ends[]{all.front().first_run, all.back().first_run};
  std::erase_if(all, [&](const stretch& each) {
    return each.levels.size() < (std::ranges::count(ends, each.first_run) > 0 ? 2 : 3);
  });
  return all;
}

std::vector<stretch> stretches_of_fit(series_fit& fit, const series_question& question) {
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
  return all;
}

// That of a normal distribution with the same mean distance, which a spike sways less.
double deviation_of(const std::vector<double>& levels) {
  const double middle = median_of(levels);
  double distances = 0;
  for (const double level : levels) distances += std::abs(level - middle);
  return std::sqrt(std::numbers::pi / 2) * distances / static_cast<double>(levels.size());
}

// Of runs that were timed alike, net of the code's steps. Cards' offsets stay in, and count as
// noise.
std::vector<stretch> stretches_of_drivers(std::span<const observation> runs,
                                          const series_shape& shape) {
  std::vector<stretch> all;
  double by_code = 0;
  auto step = shape.steps.begin();
  for (const observation& run : runs) {
    for (; step != shape.steps.end() && step->run <= run.run; ++step) by_code += step->difference;
    if (all.empty() || run.setup != (&run - 1)->setup) all.push_back({run.run, {}});
    all.back().levels.push_back(run.score - by_code);
  }
  double earlier = 0;
  for (stretch& each : all) {
    const double own = deviation_of(each.levels);
    each.deviation = std::max({own, earlier, shape.recent_deviation.value_or(0)});
    if (each.levels.size() > 2) earlier = own;
  }
  return all;
}

void add_steps(std::vector<level_step>& steps, std::vector<stretch> stretches, double threshold) {
  std::vector<double> earlier;
  for (const stretch& each : lasting_among(std::move(stretches))) {
    const std::ptrdiff_t left = std::min(std::ssize(earlier), constants::runs_beside_a_step);
    const std::ptrdiff_t right = std::min(std::ssize(each.levels), constants::runs_beside_a_step);
    const double difference = median_of({each.levels.begin(), each.levels.begin() + right}) -
                              median_of({earlier.end() - left, earlier.end()});
    const double error = each.deviation * std::sqrt(1.0 / static_cast<double>(left) +
                                                    1.0 / static_cast<double>(right));
    if (left > 0 &&
        std::abs(difference) > std::max(threshold, constants::change_point_critical * error)) {
      steps.push_back({each.first_run, difference});
      earlier.clear();
    }
    earlier.insert(earlier.end(), each.levels.begin(), each.levels.end());
  }
}

}  // namespace

series_shape find_shape(const series_question& question) {
  series_shape shape;
  series_fit fit{question};
  add_steps(shape.steps, stretches_of_fit(fit, question), question.rule.threshold);
  if (fit.deviation() > 0) shape.recent_deviation = fit.deviation();
  for (auto first = question.runs.begin(); first != question.runs.end();) {
    const auto end = std::find_if_not(first, question.runs.end(), [&](const observation& run) {
      return question.are_timed_alike(run, *first);
    });
    add_steps(shape.driver_steps, stretches_of_drivers({first, end}, shape),
              question.rule.threshold);
    first = end;
  }
  return shape;
}

}  // namespace perfcheck
