#include "reports/comparison/formats.hpp"

#include "baselines/record/dates.hpp"
#include "reports/comparison/wording.hpp"
#include "reports/footprint/cause_wording.hpp"
#include "reports/text/escapes.hpp"

namespace perfcheck {
namespace {

void write_obstacles(json_writer& json, const comparison& result,
                     const std::vector<obstacle>& obstacles) {
  json.key("obstacles").objects(obstacles, [&](const obstacle& hindrance) {
    const worded_obstacle each = in_words(result, hindrance);
    json.field("code", each.code);
    json.field("message", each.message);
    optional_text_field(json, "next_step", each.next_step);
  });
}

void write_side(json_writer& json, const std::optional<run_header>& run) {
  if (!run) return json.null();
  json.object([&] {
    json.field("run", run->id);
    json.field("commit", run->commit);
    json.field("branch", run->branch);
    json.field("dirty", run->dirty);
    json.field("date", format_timestamp(run->date));
    json.field("driver", run->driver);
    json.field("card", run->card);
    json.field("purpose", name_of(run->purpose));
    json.field("finished", run->finished);
    optional_text_field(json, "disturbance", run->disturbance);
  });
}

void write_beginning(json_writer& json, const std::optional<commit_range>& began) {
  if (!began) return json.null();
  json.object([&] {
    optional_text_field(json, "last_good", began->last_good);
    json.field("first_bad", began->first_bad);
    json.field("date", format_timestamp(began->first_bad_date));
  });
}

void write_rates(json_writer& json, const case_verdict& row) {
  const std::string& unit = row.method.rate_unit();
  if (unit.empty() || !row.metric.is_time_or_position()) return;
  const auto rate_of = [](const std::optional<double>& time_ns) {
    return time_ns ? std::optional{inverse_of_rate(*time_ns)} : std::nullopt;
  };
  json.field("unit", unit);
  json.field("baseline_value", rate_of(row.baseline_value));
  json.field("candidate_value", rate_of(row.candidate_value));
}

void write_verdict(json_writer& json, const comparison& result, const case_verdict& row) {
  const std::string unit = row.is_duration() ? "_ns" : "_value";
  json.field("name", row.name);
  json.field("metric", row.metric.text());
  json.field("verdict", name_of(row.verdict));
  optional_text_field(json, "gpu", row.gpu);
  optional_text_field(json, "driver", row.driver);
  optional_text_field(json, "card", row.card);
  optional_text_field(json, "baseline_commit", row.baseline_commit);
  json.field("baseline" + unit, row.baseline_value);
  json.field("candidate" + unit, row.candidate_value);
  write_rates(json, row);
  json.field("change", row.change);
  json.key("interval");
  row.interval ? json.value(std::vector{row.interval->low, row.interval->high}) : json.null();
  json.field("reason_code", name_of(row.reason.code));
  optional_text_field(json, "reason", reason_text(row));
  write_causes(json.key("causes"), row.causes);
  optional_text_field(json, "cause", cause_text(row));
  json.field("gpu_idle", row.reason.idle && row.candidate_value ? std::optional{idle_share(row)}
                                                                : std::nullopt);
  json.field("uses_more", row.uses_more);
  optional_text_field(json, "method", row.method.text());
  json.field("kind", name_of(row.kind));
  optional_text_field(json, "former_kind",
                      row.reason.former_kind ? std::string{name_of(*row.reason.former_kind)} : "");
  const std::optional<clock_change>& clock = row.reason.clock;
  json.key("clock_change_mhz");
  clock ? json.value(std::vector{clock->baseline_mhz, clock->candidate_mhz}) : json.null();
  optional_text_field(json, "noise_source",
                      row.reason.noise ? std::string{name_of(*row.reason.noise)} : "");
  json.field("margin", row.margin);
  optional_text_field(json, "baseline_run", row.judged_runs().first);
  optional_text_field(json, "candidate_run", row.judged_runs().second);
  write_beginning(json.key("began"), row.began);
  json.field("looks_slower", row.looks_slower);
  json.field("blocks_pass", row.blocks_pass);
  json.field("paired", row.paired);
  json.field("needs_pairs", row.needs_pairs);
  optional_text_field(json, "next_step", next_command(result, row));
  optional_text_field(json, "accept_step", accept_command(result, row));
  optional_text_field(json, "config_lines", removal_or_rename_lines(result, row));
  json.field("trend", row.trend);
}

void write_origin(json_writer& json, const std::optional<slowdown_origin>& origin) {
  const bool is_named = origin && origin->status == origin_status::named;
  const auto write_culprit = [&] {
    json.field("commit", origin->bad);
    json.field("subject", origin->subject);
    json.field("author", origin->author);
  };
  const auto write_range = [&] {
    json.field("good", origin->good);
    json.field("bad", origin->bad);
  };
  const bool is_range = origin && !is_named;
  json.key("culprit");
  is_named ? json.object(write_culprit) : json.null();
  json.key("range");
  is_range ? json.object(write_range) : json.null();
  optional_text_field(json, "range_reason", is_range ? range_reason(origin->status) : "");
}

void write_finding(json_writer& json, const comparison& result, const finding& found) {
  const case_verdict& first = result.cases[found.rows.front()];
  json.field("verdict", name_of(first.verdict));
  optional_text_field(json, "gpu", first.gpu);
  json.key("cases").objects(found.rows, [&](std::size_t i) {
    json.field("name", result.cases[i].name);
    json.field("metric", result.cases[i].metric.text());
    json.field("change", result.cases[i].change);
  });
  write_causes(json.key("causes"), found.causes);
  optional_text_field(json, "cause", cause_text(result, found));
  write_beginning(json.key("began"), first.began);
  write_origin(json, found.origin);
  optional_text_field(json, "next_step", next_command(result, first));
  json.field("accept_step", accept_finding_command(result, found));
}

}  // namespace

void write_platform_fields(json_writer& json, const comparison& result,
                           const platform_comparison& platform) {
  json.field("gpu", platform.gpu);
  json.field("outcome", name_of(platform.outcome));
  write_side(json.key("baseline"), platform.baseline);
  write_side(json.key("candidate"), platform.candidate);
  optional_text_field(json, "baseline_choice", baseline_choice_text(result, platform));
  json.key("differences").objects(platform.differences, [&](const environment_difference& each) {
    json.field("what", each.what);
    optional_text_field(json, "baseline", each.baseline);
    optional_text_field(json, "candidate", each.candidate);
  });
  json.field("same_binaries", platform.same_binaries);
  write_obstacles(json, result, platform.obstacles);
  json.field("notes", platform.notes);
  json.field("not_measured", platform.left_out);
}

void write_comparison_fields(json_writer& json, const comparison& result) {
  json.field("schema", 1);
  json.field("outcome", name_of(result.outcome));
  json.key("baseline").object([&] {
    optional_text_field(json, "commit", result.baseline_commit);
    optional_text_field(json, "requested", result.requested_baseline);
  });
  json.key("candidate").object([&] {
    optional_text_field(json, "commit", result.candidate_commit);
  });
  json.field("policy_changes", result.policy_changes);
  write_obstacles(json, result, result.obstacles);
  json.field("notes", result.notes);
  json.key("platforms").objects(result.platforms, [&](const platform_comparison& platform) {
    write_platform_fields(json, result, platform);
  });
  json.key("findings").objects(result.findings, [&](const finding& each) {
    write_finding(json, result, each);
  });
  json.key("cases").objects(result.cases,
                            [&](const case_verdict& row) { write_verdict(json, result, row); });
}

std::string render_comparison_json(const comparison& result) {
  json_writer json;
  json.object([&] { write_comparison_fields(json, result); });
  return json_document(json);
}

}  // namespace perfcheck
