#include "reports/versus/versus_formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <span>

#include "baselines/record/dates.hpp"
#include "baselines/record/summaries.hpp"
#include "reports/comparison/wording.hpp"
#include "reports/text/escapes.hpp"
#include "reports/text/text_table.hpp"
#include "reports/text/units.hpp"

namespace perfcheck {
namespace {

constexpr std::size_t unmatched_names_shown = 10;

using versus_rows = std::vector<const versus_row*>;

std::map<std::string, versus_rows> rows_by_gpu(const versus_result& result) {
  std::map<std::string, versus_rows> rows;
  for (const versus_row& row : result.rows) rows[row.gpu].push_back(&row);
  return rows;
}

std::string variant_level(const case_result& side) {
  return side.status == case_status::ok ? format_level(level_ns(side), side.method)
                                        : std::string{name_of(side.status)};
}

std::string ratio_text(double change) { return fmt::format("{:#.4g}", 1 + change); }

std::string variant_title(const versus_row& row) {
  return row.key.empty() ? row.candidate.name : row.key;
}

// The baseline, the candidate, their ratio and its interval.
std::array<std::string, 4> figures_of(const versus_row& row) {
  return {
      variant_level(row.baseline), variant_level(row.candidate),
      row.change ? ratio_text(*row.change) + "×" : "",
      row.interval ? ratio_text(row.interval->low) + ".." + ratio_text(row.interval->high) : ""};
}

std::string caveat_of(const versus_row& row) {
  for (const case_result* side : {&row.baseline, &row.candidate}) {
    if (side->status != case_status::ok) return side->name + ": " + side->message;
  }
  if (!row.change) return "their units differ";
  if (row.baseline.method != row.candidate.method || row.baseline.cache != row.candidate.cache)
    return "they differ in timing method or cache mode";
  return row.pairs == 0 ? "from two runs, so the interval leaves out what differs between runs"
                        : "";
}

std::vector<std::string> runs_text(const versus_result& result, const std::string& gpu) {
  std::vector<std::string> lines;
  for (const run_header& run : result.runs) {
    if (run.gpu == gpu)
      lines.push_back(run_summary(run) +
                      (run.disturbance.empty() ? "" : "; disturbed: " + run.disturbance));
  }
  return lines;
}

std::string mean_ratio_text(const versus_rows& rows) {
  std::vector<double> logarithms;
  for (const versus_row* row : rows) {
    if (row->change) logarithms.push_back(std::log1p(*row->change));
  }
  if (logarithms.size() < 2) return "";
  return fmt::format("The candidate takes {}× the baseline's time, as a geometric mean of {}.",
                     ratio_text(std::expm1(mean_of(logarithms))), logarithms.size());
}

std::string unmatched_text(const versus_result& result) {
  if (result.unmatched.empty()) return "";
  return "Without a counterpart: " + first_names(result.unmatched, unmatched_names_shown);
}

tone tone_of_ratio(const versus_row& row) {
  if (row.interval && row.interval->low > 0) return tone::bad;
  return row.interval && row.interval->high < 0 ? tone::good : tone::plain;
}

void write_variant(json_writer& json, const std::string& role, const case_result& side) {
  json.field(role, side.name);
  json.field(role + "_status", name_of(side.status));
  json.field(role + "_ns",
             side.status == case_status::ok ? std::optional{level_ns(side)} : std::nullopt);
}

}  // namespace

std::string render_versus_table(const versus_result& result, const terminal_style& style) {
  std::string text = paragraph(result.baseline_pattern, style, "baseline   ") +
                     paragraph(result.candidate_pattern, style, "candidate  ");
  for (const auto& [gpu, rows] : rows_by_gpu(result)) {
    text += "\n" + paragraph(gpu, style, "", tone::strong);
    for (const std::string& run : runs_text(result, gpu)) text += paragraph(run, style, "  ");
    text_table table{{{"*"},
                      {"baseline", align::right},
                      {"candidate", align::right},
                      {"time ratio", align::right},
                      {"95% interval", align::right}}};
    for (const versus_row* row : rows) {
      const auto [baseline, candidate, ratio, interval] = figures_of(*row);
      table.add_row(
          {variant_title(*row), baseline, candidate, {ratio, tone_of_ratio(*row)}, interval});
      table.add_note(caveat_of(*row));
    }
    text += "\n" + table.render(style);
    if (const std::string mean = mean_ratio_text(rows); !mean.empty())
      text += "\n" + paragraph(mean, style);
  }
  const std::string unmatched = unmatched_text(result);
  return unmatched.empty() ? text : text + "\n" + paragraph(unmatched, style);
}

std::string render_versus_markdown(const versus_result& result) {
  std::string text = fmt::format("## {} against {}\n", markdown_code(result.candidate_pattern),
                                 markdown_code(result.baseline_pattern));
  const auto add_paragraph = [&](const std::string& words) {
    if (!words.empty()) text += "\n" + markdown_text(words) + "\n";
  };
  for (const auto& [gpu, rows] : rows_by_gpu(result)) {
    text += "\n### " + markdown_text(gpu) + "\n";
    for (const std::string& run : runs_text(result, gpu)) add_paragraph(run);
    text +=
        "\n| `*` | Baseline | Candidate | Time ratio | 95% interval | Note "
        "|\n|---|--:|--:|--:|--:|---|\n";
    for (const versus_row* row : rows) {
      text += "| " + markdown_code(variant_title(*row));
      for (const std::string& figure : figures_of(*row)) text += " | " + markdown_text(figure);
      text += " | " + markdown_text(caveat_of(*row)) + " |\n";
    }
    add_paragraph(mean_ratio_text(rows));
  }
  add_paragraph(unmatched_text(result));
  return text;
}

std::string render_versus_json(const versus_result& result) {
  json_writer json;
  json.object([&] {
    json.field("schema", 1);
    json.key("runs").objects(result.runs, [&](const run_header& run) {
      json.field("run", run.id);
      json.field("commit", run.commit);
      json.field("dirty", run.dirty);
      json.field("gpu", run.gpu);
      json.field("date", format_timestamp(run.date));
      optional_text_field(json, "disturbance", run.disturbance);
    });
    json.key("rows").objects(result.rows, [&](const versus_row& row) {
      json.field("key", row.key);
      json.field("gpu", row.gpu);
      write_variant(json, "baseline", row.baseline);
      write_variant(json, "candidate", row.candidate);
      json.field("ratio", row.change ? std::optional{1 + *row.change} : std::nullopt);
      json.field("change", row.change);
      json.key("interval");
      row.interval ? json.value(std::vector{row.interval->low, row.interval->high}) : json.null();
      json.field("pairs", row.pairs);
    });
    json.field("unmatched", result.unmatched);
  });
  return json_document(json);
}

}  // namespace perfcheck
