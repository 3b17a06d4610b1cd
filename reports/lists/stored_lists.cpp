#include "reports/lists/stored_lists.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "baselines/record/dates.hpp"
#include "reports/text/escapes.hpp"
#include "reports/text/text_table.hpp"
#include "reports/text/units.hpp"

namespace perfcheck {
namespace {

std::string key_if_given(const std::string& key) { return key == unspecified_key ? "" : key; }

std::string marks_of_listed(const listed_run& run) {
  const run_header& header = run.header;
  std::vector<std::string> marks;
  if (header.purpose != run_purpose::ordinary) marks.emplace_back(name_of(header.purpose));
  if (header.dirty) marks.emplace_back("dirty");
  if (!header.finished) marks.emplace_back("partial");
  if (header.shard.count > 1) {
    marks.push_back(fmt::format("shard {}/{}", header.shard.index, header.shard.count));
  }
  if (!header.filter.empty()) marks.push_back("filter: " + header.filter);
  if (!header.disturbance.empty()) marks.push_back("disturbed: " + header.disturbance);
  if (!run.exclusion.empty()) marks.push_back("excluded: " + run.exclusion);
  return fmt::format("{}", fmt::join(marks, "; "));
}

std::string table_of_runs(const std::vector<listed_run>& runs, const terminal_style& style) {
  std::map<std::string, std::vector<const listed_run*>> platforms;
  for (const listed_run& run : runs) {
    platforms[fmt::format("GPU {}, driver {}", run.header.gpu, run.header.driver)].push_back(&run);
  }
  std::string text;
  for (const auto& [platform, own_runs] : platforms) {
    text_table table{
        {{"branch"}, {"commit"}, {"run"}, {"date"}, {"card"}, {"cases", align::right}}};
    for (const listed_run* run : own_runs) {
      const run_header& header = run->header;
      table.add_row({key_if_given(header.branch), short_commit(header.commit),
                     short_run_id(header.id), format_minute(header.date),
                     short_card(key_if_given(header.card)), std::to_string(run->cases)});
      if (std::string marks = marks_of_listed(*run); !marks.empty()) {
        table.add_note(std::move(marks), tone::warning);
      }
    }
    text += (text.empty() ? "" : "\n") + paragraph("Runs on " + platform, style, "", tone::strong) +
            table.render(style);
  }
  return text;
}

std::string table_of_cases(const std::vector<listed_case>& cases, const terminal_style& style) {
  std::map<std::string, std::vector<const listed_case*>> models;
  for (const listed_case& listed : cases) models[listed.gpu].push_back(&listed);
  std::string text;
  for (const auto& [gpu, own_cases] : models) {
    text_table table{
        {{"case"}, {"kind"}, {"runs", align::right}, {"newest", align::right}, {"commit"}}};
    for (const listed_case* listed : own_cases) {
      const table_cell newest =
          listed->status == case_status::ok
              ? table_cell{format_level(listed->median_ns, listed->method)}
              : table_cell{std::string{name_of(listed->status)},
                           listed->status == case_status::failed ? tone::bad : tone::faint};
      table.add_row({listed->name, std::string{name_of(listed->kind)}, std::to_string(listed->runs),
                     newest, short_commit(listed->commit)});
    }
    text += (text.empty() ? "" : "\n") + paragraph("Cases on GPU " + gpu, style, "", tone::strong) +
            table.render(style);
  }
  return text;
}

void write_listed_run(json_writer& json, const listed_run& run) {
  const run_header& header = run.header;
  json.field("id", header.id);
  json.field("date", format_timestamp(header.date));
  json.field("commit", header.commit);
  json.field("branch", header.branch);
  json.field("dirty", header.dirty);
  json.field("gpu", header.gpu);
  json.field("driver", header.driver);
  json.field("card", header.card);
  json.field("purpose", name_of(header.purpose));
  json.field("shard", std::vector{header.shard.index, header.shard.count});
  json.field("finished", header.finished);
  json.field("cases", run.cases);
  optional_text_field(json, "filter", header.filter);
  optional_text_field(json, "disturbance", header.disturbance);
  optional_text_field(json, "excluded", run.exclusion);
}

void write_listed_case(json_writer& json, const listed_case& listed) {
  json.field("name", listed.name);
  json.field("gpu", listed.gpu);
  json.field("runs", listed.runs);
  json.field("kind", name_of(listed.kind));
  json.field("status", name_of(listed.status));
  json.field("median_ns",
             listed.status == case_status::ok ? std::optional{listed.median_ns} : std::nullopt);
  optional_text_field(json, "unit", listed.method.rate_unit());
  json.field("commit", listed.commit);
  json.field("date", format_timestamp(listed.date));
}

}  // namespace

std::string render_listing_table(const stored_listing& listing, const terminal_style& style) {
  std::string text = listing.cases ? table_of_cases(*listing.cases, style) : "";
  if (listing.runs) text += (text.empty() ? "" : "\n") + table_of_runs(*listing.runs, style);
  if (listing.older_runs > 0) {
    text += paragraph(fmt::format("Left out: {}; `perfcheck list runs` shows all.",
                                  counted(listing.older_runs, "older run")),
                      style, "", tone::faint);
  }
  return text;
}

std::string render_listing_json(const stored_listing& listing) {
  json_writer json;
  json.object([&] {
    json.field("schema", 1);
    if (listing.runs) {
      json.key("runs").objects(*listing.runs,
                               [&](const auto& run) { write_listed_run(json, run); });
    }
    if (listing.cases) {
      json.key("cases").objects(*listing.cases,
                                [&](const auto& listed) { write_listed_case(json, listed); });
    }
  });
  return json_document(json);
}

std::string render_exclusions(const std::vector<exclusion>& exclusions,
                              const terminal_style& style) {
  std::string text;
  for (const auto& [scope, target, reason] : exclusions) {
    text += command_line(fmt::format("{} {}: {}", name_of(scope), target, reason), style, "");
  }
  return text;
}

std::string render_pins_table(const std::vector<listed_pin>& pins, const terminal_style& style) {
  if (pins.empty()) return "Nothing is pinned.\n";
  text_table table{{{"name"}, {"commit"}, {"runs", align::right}, {"measured"}, {"GPU"}}};
  for (const listed_pin& each : pins) {
    table.add_row({each.name, short_commit(each.commit), std::to_string(each.runs),
                   each.runs > 0 ? format_day(each.date) : "",
                   fmt::to_string(fmt::join(each.gpus, ", "))});
    if (each.runs == 0) table.add_note("none of its runs can be a baseline", tone::warning);
  }
  return table.render(style);
}

std::string render_pins_json(const std::vector<listed_pin>& pins) {
  json_writer json;
  json.object([&] {
    json.field("schema", 1);
    json.key("baselines").objects(pins, [&](const listed_pin& each) {
      json.field("name", each.name);
      json.field("commit", each.commit);
      json.field("runs", each.runs);
      json.field("gpus", each.gpus);
      optional_text_field(json, "date", each.runs > 0 ? format_timestamp(each.date) : "");
    });
  });
  return json_document(json);
}

std::string summary_csv_header() {
  return "case,metric,status,median_ns,level_ns,round_deviation_ns,value,rounds,samples,kind,"
         "commit,branch,date,gpu,driver,card,purpose,dirty,finished,disturbance,excluded,run\n";
}

std::string summary_csv_rows(const listed_run& run, const std::vector<named_level>& levels) {
  const run_header& header = run.header;
  const std::string run_cells = fmt::format(
      "{},{},{},{},{},{},{},{},{},{},{},{}", csv_text(header.commit), csv_text(header.branch),
      format_timestamp(header.date), csv_text(header.gpu), csv_text(header.driver),
      csv_text(header.card), name_of(header.purpose), header.dirty, header.finished,
      csv_text(header.disturbance), csv_text(run.exclusion), csv_text(header.id));
  std::string rows;
  for (const named_level& each : levels) {
    const series_key& key = each.first;
    const series_level& level = each.second;
    const bool is_time = key.metric.is_time();
    const bool is_rate = key.method.is_rate();
    const auto figure = [&](bool applies, double value) -> std::string {
      if (!applies || level.status != case_status::ok) return "";
      // Samples are floats, so further digits would turn 0.6 into 0.6000000238418579.
      return is_time ? fmt::to_string(static_cast<float>(value)) : fmt::to_string(value);
    };
    rows += fmt::format("{},{},{},{},{},{},{},{},{},{},{}\n", csv_text(key.name),
                        csv_text(key.metric.text()), name_of(level.status),
                        figure(is_time, level.median), figure(is_time, level.level),
                        figure(is_time && level.rounds > 1, level.round_deviation),
                        figure(!is_time || is_rate, key.method.as_shown(level.level)), level.rounds,
                        level.samples, name_of(level.kind), run_cells);
  }
  return rows;
}

}  // namespace perfcheck
