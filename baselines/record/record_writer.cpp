#include "baselines/record/record_writer.hpp"

#include "baselines/record/dates.hpp"
#include "baselines/record/footprint_record.hpp"
#include "baselines/record/json_writer.hpp"

namespace perfcheck {
namespace {

void write_header(json_writer& json, const run_header& header) {
  json.field("id", header.id);
  json.field("purpose", name_of(header.purpose));
  json.field("date", format_exact_timestamp(header.date));
  json.field("commit", header.commit);
  json.field("branch", header.branch);
  json.field("dirty", header.dirty);
  json.field("gpu", header.gpu);
  json.field("driver", header.driver);
  json.field("card", header.card);
  json.field("shard", std::vector{header.shard.index, header.shard.count});
  json.field("filter", header.filter);
  json.field("finished", header.finished);
  json.field("disturbance", header.disturbance);
  if (!header.pairing) return;
  json.key("pairing").object([&] {
    json.field("id", header.pairing->id);
    json.field("is_baseline", header.pairing->is_baseline);
    json.field("other_commit", header.pairing->other_commit);
  });
}

void write_inputs(json_writer& json, const std::vector<program_inputs>& inputs) {
  json.key("inputs").objects(inputs, [&](const program_inputs& each) {
    json.field("commands", each.commands);
    json.field("checkout", each.checkout);
    json.key("dependencies").objects(each.dependencies, [&](const auto& named) {
      json.field("name", named.first);
      if (!named.second.version.empty()) json.field("version", named.second.version);
      json.field("digest", named.second.digest);
      if (named.second.is_package) json.field("package", true);
    });
  });
}

void write_details(json_writer& json, const run_details& details) {
  json.field("environment", details.environment);
  json.field("settings", details.settings);
  json.field("binaries", details.binaries);
  json.field("planned_cases", details.planned_cases);
  json.field("unselected_cases", details.unselected_cases);
  if (!details.tests.empty()) json.field("tests", details.tests);
  json.key("conditions").objects(details.conditions, [&](const round_conditions& conditions) {
    json.field("round", conditions.round);
    json.field("sm_clock_mhz", conditions.sm_clock_mhz);
    json.field("memory_clock_mhz", conditions.memory_clock_mhz);
    json.field("temperature_c", conditions.temperature_c);
    json.field("throttle_reasons", conditions.throttle_reasons);
  });
  json.field("notes", details.notes);
  json.field("peak_bytes_per_second", details.peak_bytes_per_second);
  if (!details.workloads.empty()) json.field("workloads", details.workloads);
  if (!details.inputs.empty()) write_inputs(json, details.inputs);
  if (!details.edits.empty()) json.field("edits", details.edits);
}

template <class Fields>
std::string record_line(std::string_view type, const Fields& write_fields) {
  json_writer json;
  json.object([&] {
    json.field("type", type);
    write_fields(json);
  });
  return json.text() + "\n";
}

}  // namespace

std::string run_line(const run_header& header, const run_details& details) {
  return record_line("run", [&](json_writer& json) {
    json.field("perfcheck_format", record_format_version);
    write_header(json, header);
    write_details(json, details);
  });
}

std::string progress_line(std::string_view case_name, std::string_view phase) {
  return record_line("progress", [&](json_writer& json) {
    json.field("name", case_name);
    json.field("phase", phase);
  });
}

std::string card_line(const card_report& report) {
  return record_line("card", [&](json_writer& json) {
    json.field("interruptions", report.interruptions);
    json.field("lost_share", report.lost_share);
    json.field("rated_clock_mhz", report.rated_clock_mhz);
    json.field("settled_clock_mhz", report.settled_clock_mhz);
    json.field("has_driver_log", report.has_driver_log);
  });
}

std::string case_line(const case_result& result) {
  return record_line("case", [&](json_writer& json) {
    json.field("name", result.name);
    json.field("kind", name_of(result.kind));
    json.field("status", name_of(result.status));
    json.field("message", result.message);
    json.field("method", result.method.text());
    json.field("cache", name_of(result.cache));
    if (!result.workload.empty()) json.field("workload", result.workload);
    json.field("held", result.held);
    json.field("batch", result.batch);
    json.field("bytes", result.bytes);
    json.field("operations", result.operations);
    json.field("median_ns", result.median_ns);
    json.key("rounds").objects(result.rounds, [&](const round_result& round) {
      json.field("index", round.index);
      json.field("count", round.summary.count);
      json.field("iqm_ns", round.summary.iqm_ns);
      json.field("median_ns", round.summary.median_ns);
      json.field("standard_error_ns", round.summary.standard_error_ns);
      json.field("counters", round.counters);
      json.field("samples_ns", round.samples_ns);
    });
    if (result.footprint) write_footprint(json.key("footprint"), *result.footprint);
  });
}

std::string end_line(std::size_t case_count) {
  return record_line("end", [&](json_writer& json) { json.field("cases", case_count); });
}

std::string run_lines(const run_record& run) {
  std::string lines = run_line(run.header, run.details);
  for (const case_result& result : run.cases) lines += case_line(result);
  return lines + end_line(run.cases.size());
}

std::string pin_line(const pin& pinned) {
  return record_line("pin", [&](json_writer& json) {
    json.field("name", pinned.name);
    json.field("commit", pinned.commit);
  });
}

std::string exclusion_line(const exclusion& excluded) {
  return record_line("exclusion", [&](json_writer& json) {
    json.field("scope", name_of(excluded.scope));
    json.field("target", excluded.target);
    json.field("reason", excluded.reason);
  });
}

std::string export_line(std::size_t run_count, std::size_t mark_count) {
  return record_line("export", [&](json_writer& json) {
    json.field("perfcheck_format", record_format_version);
    json.field("runs", run_count);
    json.field("marks", mark_count);
  });
}

}  // namespace perfcheck
