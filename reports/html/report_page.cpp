#include "reports/html/report_page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "baselines/model/series.hpp"
#include "baselines/record/dates.hpp"
#include "baselines/record/footprint_record.hpp"
#include "baselines/record/summaries.hpp"
#include "generated/page_sources.hpp"
#include "reports/comparison/formats.hpp"
#include "reports/comparison/wording.hpp"
#include "reports/footprint/cause_wording.hpp"
#include "reports/history/history_formats.hpp"
#include "reports/text/escapes.hpp"

namespace perfcheck {
namespace {

constexpr std::size_t histogram_bins = 40;

// Levels are most of the file, and no chart shows more than five digits.
float five_digits(double value) {
  if (!(value > 0)) return 0;
  const double scale = std::pow(10, 4 - std::floor(std::log10(value)));
  return static_cast<float>(std::round(value * scale) / scale);
}

void write_page_run(json_writer& json, const history_run& run) {
  json.field("id", run.header.id);
  json.field("commit", run.header.commit);
  json.field("branch", run.header.branch);
  json.field("date", format_timestamp(run.header.date));
  json.field("gpu", run.header.gpu);
  json.field("driver", run.header.driver);
  json.field("card", run.header.card);
  optional_text_field(json, "set_aside", set_aside_text(run.set_aside));
  if (run.off_branch) json.field("off_branch", true);
  // Whether a case that it lacks is worth a mark. The first shard stands for its whole job.
  json.field("shows_absence",
             run.header.filter.empty() && run.header.finished && run.header.shard.index == 1);
}

void write_changes(json_writer& json, const std::vector<footprint_change>& changes) {
  json.objects(changes, [&](const footprint_change& change) {
    json.field("point", change.point);
    json.field("text", causes_text(change.causes));
  });
}

void write_page_series(json_writer& json, const case_history& series,
                       const result_history& history) {
  json.field("name", series.name);
  json.field("gpu", series.gpu);
  json.field("kind", name_of(series.kind));
  if (const std::string& unit = series.method.rate_unit(); !unit.empty()) json.field("unit", unit);
  if (series.method.is_from_python()) json.field("python", true);
  json.field("noise", series.noise);
  json.key("run_steps").array([&] {
    std::int64_t previous = 0;
    for (const history_point& point : series.points) {
      json.value(point.run - std::exchange(previous, point.run));
    }
  });
  json.key("levels").array([&] {
    for (const history_point& point : series.points) {
      point.status == case_status::ok
          ? json.value(five_digits(series.method.as_shown(point.level_ns)))
          : json.value(name_of(point.status));
    }
  });
  if (!series.points.empty()) json.field("last_result", last_result_of(series, history));
  const auto write_change = [&](const change_point& step) {
    json.field("point", step.point);
    json.field("change", step.change);
  };
  json.key("changes").objects(series.changes, write_change);
  json.key("driver_changes").objects(series.driver_changes, write_change);
  json.key("timings").objects(series.timings, [&](const history_timing& timing) {
    json.field("point", timing.point);
    json.field("method", timing.method.text());
    json.field("cache", name_of(timing.cache));
  });
  write_changes(json.key("footprint_changes"), series.footprint_changes);
  json.key("counters").objects(series.counters, [&](const auto& counter) {
    json.field("name", counter.first);
    if (is_elapsed(case_metric{counter.first}, series.method)) json.field("is_time", true);
    json.key("steps").array([&] {
      for (const counter_step& step : counter.second)
        json.value(std::vector<std::optional<double>>{step.point, step.value});
    });
  });
}

double shown(const measured_side& side, double nanoseconds) {
  return side.result.method.as_shown(nanoseconds);
}

std::vector<float> all_samples(const measured_side& side) {
  std::vector<float> samples;
  for (const round_result& round : side.result.rounds) {
    for (const float sample : round.samples_ns)
      samples.push_back(static_cast<float>(shown(side, sample)));
  }
  return samples;
}

struct histogram_range {
  double low = INFINITY;
  double high = 0;

  // Takes in every round's mean, and the samples without their rare extremes.
  void cover(const measured_side& side) {
    const auto include = [&](double value) {
      low = std::min(low, value * 0.999);
      high = std::max(high, value * 1.001);
    };
    for (const round_result& round : side.result.rounds) include(shown(side, round.summary.iqm_ns));
    std::vector<float> samples = all_samples(side);
    if (samples.empty()) return;
    std::sort(samples.begin(), samples.end());
    const std::size_t extremes = samples.size() / 50;
    const double first = samples[extremes];
    const double last = samples[samples.size() - 1 - extremes];
    const double tail = (last - first) / 4;
    include(std::max(first - tail, first / 2));
    include(last + tail);
  }
};

void write_throughput(json_writer& json, const measured_side& side) {
  json.field("level", level_ns(side.result));
  json.field("bytes", side.result.bytes);
  json.field("operations", side.result.operations);
  // Memory bandwidth is no limit for what crosses PCIe or runs on the host.
  json.field("peak", side.result.kind == case_kind::device ? side.peak_bytes_per_second : 0);
}

void write_measured_side(json_writer& json, const measured_side& side, histogram_range range) {
  const std::vector<float> samples = all_samples(side);
  std::vector<int> counts(histogram_bins);
  for (const float sample : samples) {
    const double place = (sample - range.low) / (range.high - range.low);
    if (place >= 0 && place < 1) ++counts[static_cast<std::size_t>(place * histogram_bins)];
  }
  json.field("counts", counts);
  json.field("samples", samples.size());
  json.key("rounds").array([&] {
    for (const round_result& round : side.result.rounds) {
      json.value(five_digits(shown(side, round.summary.iqm_ns)));
    }
  });
  write_throughput(json, side);
}

void write_case_sides(json_writer& json, const case_sides& sides) {
  const std::array named{std::pair{"baseline", &sides.baseline},
                         std::pair{"candidate", &sides.candidate}};
  histogram_range range;
  for (const auto& [name, side] : named) {
    if (*side) range.cover(**side);
  }
  json.field("low", range.low);
  json.field("high", range.high);
  for (const auto& each : named) {
    const std::optional<measured_side>& side = *each.second;
    if (side) json.key(each.first).object([&] { write_measured_side(json, *side, range); });
  }
}

// The candidate's, and each way in which the baseline's differs, in words.
void write_page_footprint(json_writer& json, const case_verdict& row) {
  if (!row.candidate_footprint || !row.metric.is_time()) return;
  write_footprint(json.key("footprint"), *row.candidate_footprint);
  json.key("differences").array([&] {
    for (const auto& [subject, quantity, baseline, candidate, lost_ns] :
         row.causes.value_or(cause_list{})) {
      json.value(std::vector{subject, quantity_label(quantity), value_text(quantity, baseline),
                             value_text(quantity, candidate)});
    }
  });
}

// What page/results/model.js reads. It is private to the page, and may change with it.
std::string page_data_json(const report_page& page) {
  json_writer json;
  json.object([&] {
    json.field("project", page.project);
    json.field("date", format_timestamp(page.date));
    json.field("commit_url", page.commit_url);
    json.field("subjects", page.subjects);
    json.field("first_parents", page.first_parents);
    json.field("tally", tally_of(page.verdicts));
    json.field("next_steps", next_steps_of(page.verdicts));
    json.key("comparison").object([&] { write_comparison_fields(json, page.verdicts); });
    json.key("sides").objects(page.sides, [&](const auto& each) { write_case_sides(json, each); });
    json.key("unjudged").objects(page.unjudged, [&](const auto& each) {
      if (each) write_throughput(json, *each);
    });
    json.key("footprints").objects(page.verdicts.cases, [&](const auto& each) {
      write_page_footprint(json, each);
    });
    json.key("run_pairs").objects(page.run_pairs, [&](const auto& each) {
      write_platform_fields(json, page.verdicts, each);
    });
    json.key("runs").objects(page.history.runs,
                             [&](const auto& each) { write_page_run(json, each); });
    json.key("series").objects(
        page.history.cases, [&](const auto& each) { write_page_series(json, each, page.history); });
    json.key("upgrades").array([&] {
      for (const std::vector<footprint_change>& each : page.upgrades) write_changes(json, each);
    });
  });
  return json_document(json);
}

}  // namespace

std::string render_report_page(const report_page& page) {
  // Users' text reaches the page only as JSON, which has no `<`, and the scripts add it as text.
  return fmt::format(page_skeleton, fmt::arg("styles", fmt::join(page_styles, "")),
                     fmt::arg("data", page_data_json(page)),
                     fmt::arg("scripts", fmt::join(page_scripts, "")));
}

}  // namespace perfcheck
