#include "reports/history/history_formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <utility>

#include "baselines/model/series.hpp"
#include "baselines/record/dates.hpp"
#include "reports/footprint/cause_wording.hpp"
#include "reports/text/escapes.hpp"
#include "reports/text/text_table.hpp"
#include "reports/text/units.hpp"

namespace perfcheck {
namespace {

table_cell level_cell(const case_history& series, const history_point& point) {
  if (point.status == case_status::ok) return format_level(point.level_ns, series.method);
  return {std::string{name_of(point.status)},
          point.status == case_status::failed ? tone::bad : tone::faint};
}

tone tone_of_step(const change_point& step) { return step.change > 0 ? tone::bad : tone::good; }

std::string trend_of(const case_history& series, std::size_t length) {
  std::vector<double> levels;
  for (const history_point& point : series.points) {
    levels.push_back(point.status == case_status::ok ? series.method.as_shown(point.level_ns)
                                                     : NAN);
  }
  return sparkline(levels, length);
}

std::string noise_text(const case_history& series) {
  return series.noise ? "±" + format_percentage(*series.noise) : "";
}

// A counter that has never moved needs no chart.
std::string counters_table(const case_history& series, const terminal_style& style) {
  if (series.counters.empty()) return "";
  text_table table{{{"counter"}, {"first", align::right}, {"latest", align::right}, {"trend"}}};
  for (const auto& [name, steps] : series.counters) {
    std::vector<double> values;
    // Evenly spaced runs, so that the whole history fits.
    const std::size_t length =
        std::min(series.points.size(), std::max<std::size_t>(2, style.width / 3));
    for (std::size_t i = 0; i < length; ++i) {
      const auto point = i * (series.points.size() - 1) / std::max<std::size_t>(1, length - 1);
      values.push_back(value_at(steps, point).value_or(NAN));
    }
    const auto latest = std::find_if(steps.rbegin(), steps.rend(),
                                     [](auto& step) { return step.value.has_value(); });
    if (latest == steps.rend()) continue;
    const case_metric metric{name};
    const auto text = [&](const std::optional<double>& value) {
      return is_elapsed(metric, series.method) ? format_time(value.value_or(NAN))
                                               : counter_text(metric, value.value_or(NAN));
    };
    table.add_row({name, text(steps.front().value), text(latest->value),
                   steps.size() > 1 ? sparkline(values, length) : ""});
  }
  return "\n" + table.render(style);
}

std::string runs_of_one_case(const result_history& history, const case_history& series,
                             const terminal_style& style) {
  text_table table{{{"commit"},
                    {"date (UTC)"},
                    {"level", align::right},
                    {"step", align::right},
                    {"driver"},
                    {"card"}}};
  const auto if_given = [](const std::string& key) { return key == unspecified_key ? "" : key; };
  for (std::uint32_t i = 0; i < series.points.size(); ++i) {
    const auto& [run, set_aside, off_branch] = history.runs.at(series.points[i].run);
    const auto step = std::ranges::find(series.changes, i, &change_point::point);
    table.add_row({short_commit(run.commit), format_minute(run.date).substr(0, 16),
                   level_cell(series, series.points[i]),
                   step == series.changes.end()
                       ? table_cell{}
                       : table_cell{format_change(step->change), tone_of_step(*step)},
                   if_given(run.driver), short_card(if_given(run.card))});
    if (set_aside) table.add_note("set aside: " + set_aside_text(set_aside));
    const auto change = std::ranges::find(series.footprint_changes, i, &footprint_change::point);
    if (change != series.footprint_changes.end())
      table.add_note("footprint: " + causes_text(change->causes), tone::plain);
  }
  std::string summary =
      counted(series.points.size(), "run") + ", " + counted(series.changes.size(), "change point");
  if (series.noise) summary += ", noise " + noise_text(series);
  return paragraph(series.name + " on " + series.gpu, style, "", tone::strong) +
         table.render(style) + "\n" + paragraph(trend_of(series, style.width), style) +
         paragraph(summary, style) + counters_table(series, style);
}

void add_case_overview(text_table& table, const result_history& history, const case_history& series,
                       std::size_t trend_length) {
  constexpr std::size_t steps_shown = 3;
  table.add_row({series.name, std::to_string(series.points.size()),
                 series.points.empty() ? table_cell{} : level_cell(series, series.points.back()),
                 noise_text(series), trend_of(series, trend_length)});
  const std::size_t hidden = series.changes.size() - std::min(series.changes.size(), steps_shown);
  if (hidden > 0) table.add_note(counted(hidden, "earlier change point"));
  for (std::size_t i = hidden; i < series.changes.size(); ++i) {
    const change_point& step = series.changes[i];
    const run_header& run = history.runs.at(series.points.at(step.point).run).header;
    table.add_note(fmt::format("{} at {} ({})", format_change(step.change),
                               short_commit(run.commit), format_day(run.date)),
                   tone_of_step(step));
  }
  if (series.footprint_changes.empty()) return;
  const footprint_change& change = series.footprint_changes.back();
  const run_header& run = history.runs.at(series.points.at(change.point).run).header;
  table.add_note(fmt::format(
      "footprint {}changed at {} ({}): {}", series.footprint_changes.size() > 1 ? "last " : "",
      short_commit(run.commit), format_day(run.date), causes_text(change.causes)));
}

std::string overview_of_cases(const result_history& history, const terminal_style& style) {
  std::map<std::string, std::vector<const case_history*>> by_gpu;
  for (const case_history& series : history.cases) by_gpu[series.gpu].push_back(&series);
  std::string text;
  for (const auto& [gpu, cases] : by_gpu) {
    text_table table{{{"case"},
                      {"runs", align::right},
                      {"latest", align::right},
                      {"noise", align::right},
                      {"trend"}}};
    for (const case_history* series : cases) {
      add_case_overview(table, history, *series, style.width / 4);
    }
    text += paragraph(gpu, style, "", tone::strong) + table.render(style) + "\n";
  }
  return text + "`perfcheck history CASE` lists one case's runs.\n";
}

void write_point(json_writer& json, const case_history& series, const history_point& point,
                 const history_run& run) {
  const auto if_measured = [&](double value) {
    return point.status == case_status::ok ? std::optional{value} : std::nullopt;
  };
  json.field("case", series.name);
  json.field("commit", run.header.commit);
  json.field("gpu", series.gpu);
  json.field("driver", run.header.driver);
  json.field("card", run.header.card);
  json.field("date", format_timestamp(run.header.date));
  json.field("status", name_of(point.status));
  json.field("median_ns", if_measured(point.median_ns));
  json.field("level_ns", if_measured(point.level_ns));
  if (const std::string& unit = series.method.rate_unit(); !unit.empty()) {
    json.field("unit", unit);
    json.field("rate", if_measured(inverse_of_rate(point.level_ns)));
  }
  json.field("branch", run.header.branch);
  json.field("run", run.header.id);
  optional_text_field(json, "set_aside", set_aside_text(run.set_aside));
  json.key("counters").object([&] {
    const auto position = static_cast<std::uint32_t>(&point - series.points.data());
    for (const auto& [name, steps] : series.counters) json.field(name, value_at(steps, position));
  });
}

void write_change(json_writer& json, const case_history& series, const change_point& change,
                  const run_header& run) {
  json.field("case", series.name);
  json.field("gpu", series.gpu);
  json.field("commit", run.commit);
  json.field("change", change.change);
  json.field("date", format_timestamp(run.date));
}

void write_footprint_change(json_writer& json, const result_history& history,
                            const case_history& series, const footprint_change& change) {
  const run_header& run = history.runs.at(series.points.at(change.point).run).header;
  json.field("case", series.name);
  json.field("gpu", series.gpu);
  json.field("commit", run.commit);
  json.field("previous_commit",
             history.runs.at(series.points.at(change.previous).run).header.commit);
  json.field("date", format_timestamp(run.date));
  write_causes(json.key("causes"), change.causes);
}

// A member of the document: one list of the objects that `write_items` gives for each case.
void write_list(const result_history& history, const char* name, const text_sink& write,
                const std::function<void(json_writer&, const case_history&)>& write_items) {
  write(std::string{",\""} + name + "\":[");
  const char* separator = "";
  for (const case_history& series : history.cases) {
    json_writer json;
    json.array([&] { write_items(json, series); });
    const std::string list = json_document(json);
    const std::string items = list.substr(1, list.rfind(']') - 1);
    if (!items.empty()) write(std::exchange(separator, ",") + items);
  }
  write("]");
}

std::string footprint_cells(const case_history& series, std::uint32_t point) {
  const auto change = std::ranges::find(series.footprint_changes, point, &footprint_change::point);
  std::string cells =
      change == series.footprint_changes.end() ? "" : csv_text(causes_text(change->causes));
  for (const case_metric counter : footprint_counters) {
    const auto steps = series.counters.find(counter.text());
    const auto value =
        steps == series.counters.end() ? std::nullopt : value_at(steps->second, point);
    cells += "," + (value ? fmt::to_string(*value) : "");
  }
  return cells;
}

}  // namespace

std::string set_aside_text(const std::optional<set_aside_reason>& reason) {
  if (!reason) return "";
  const std::string detail = reason->detail.empty() ? "" : ": " + reason->detail;
  switch (reason->what) {
    case set_aside_reason::cause::excluded: return "excluded" + detail;
    case set_aside_reason::cause::other_purpose: return reason->detail;
    case set_aside_reason::cause::disturbed: return "disturbed" + detail;
    case set_aside_reason::cause::dirty: return "uncommitted changes";
  }
  return "";
}

std::string render_history_table(const result_history& history, const terminal_style& style) {
  if (history.cases.empty()) return "No results.\n";
  const auto has_another_name = [&](const case_history& series) {
    return series.name != history.cases.front().name;
  };
  if (std::ranges::any_of(history.cases, has_another_name))
    return overview_of_cases(history, style);
  std::string text;
  for (const case_history& series : history.cases) {
    text += (text.empty() ? "" : "\n") + runs_of_one_case(history, series, style);
  }
  return text;
}

void write_history_json(const result_history& history, const text_sink& write) {
  write(R"({"schema":1)");
  write_list(history, "points", write, [&](json_writer& json, const case_history& series) {
    for (const history_point& point : series.points)
      json.object([&] { write_point(json, series, point, history.runs.at(point.run)); });
  });
  write_list(history, "changes", write, [&](json_writer& json, const case_history& series) {
    for (const change_point& change : series.changes) {
      const history_run& run = history.runs.at(series.points.at(change.point).run);
      json.object([&] { write_change(json, series, change, run.header); });
    }
  });
  write_list(history, "footprint_changes", write,
             [&](json_writer& json, const case_history& series) {
               for (const footprint_change& change : series.footprint_changes)
                 json.object([&] { write_footprint_change(json, history, series, change); });
             });
  write("}\n");
}

void write_history_csv(const result_history& history, const text_sink& write) {
  // A run's cells recur in every case.
  std::vector<std::pair<std::string, std::string>> run_cells;
  for (const auto& [header, set_aside, off_branch] : history.runs) {
    run_cells.emplace_back(
        fmt::format("{},{},{},{},{}", csv_text(header.commit), csv_text(header.gpu),
                    csv_text(header.driver), csv_text(header.card), format_timestamp(header.date)),
        fmt::format("{},{},{}", csv_text(header.branch), csv_text(header.id),
                    csv_text(set_aside_text(set_aside))));
  }

  write(fmt::format(
      "case,commit,gpu,driver,card,date,status,median_ns,level_ns,change,branch,run,set_aside,"
      "footprint_change,{}\n",
      fmt::join(footprint_counter_names, ",")));
  for (const case_history& series : history.cases) {
    const std::string name = csv_text(series.name);
    std::string text;
    for (std::uint32_t i = 0; i < series.points.size(); ++i) {
      const history_point& point = series.points[i];
      const auto step = std::ranges::find(series.changes, i, &change_point::point);
      const auto& [keys, origin] = run_cells.at(point.run);
      text += fmt::format("{},{},{},{},{},{},{}\n", name, keys, name_of(point.status),
                          point.status == case_status::ok
                              ? fmt::format("{},{}", point.median_ns, point.level_ns)
                              : ",",
                          step == series.changes.end() ? "" : fmt::to_string(step->change), origin,
                          footprint_cells(series, i));
    }
    write(text);
  }
}

}  // namespace perfcheck
