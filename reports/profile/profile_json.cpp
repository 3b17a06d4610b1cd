#include "baselines/record/footprint_record.hpp"
#include "reports/footprint/cause_wording.hpp"
#include "reports/profile/profile_formats.hpp"
#include "reports/text/json_document.hpp"

namespace perfcheck {
namespace {

void write_launch_extents(json_writer& json, const char* key,
                          const std::set<launch_extent>& extents) {
  json.key(key).array([&] {
    for (const launch_extent& each : extents) json.value(std::vector(each.begin(), each.end()));
  });
}

void write_operation_fields(json_writer& json, const profiled_operation& operation) {
  json.field("kind", name_of(operation.kind));
  json.field("name", operation.name);
  json.field("signature", operation.signature);
  json.field("time_ns", operation.time.ns);
  json.field("launches", operation.launches);
  if (operation.kind != operation_kind::kernel) return json.field("bytes", operation.bytes);
  write_launch_extents(json, "grids", operation.grids);
  write_launch_extents(json, "blocks", operation.blocks);
  json.field("registers", operation.registers);
  json.field("shared_memory_bytes", operation.shared_bytes);
  json.field("local_memory_bytes", operation.local_bytes);
}

void write_profile_fields(json_writer& json, const case_profile& profile) {
  const auto if_traced = [&](auto value) {
    return profile.samples > 0 ? std::optional{value} : std::nullopt;
  };
  json.field("commit", profile.commit);
  json.field("dirty", profile.dirty);
  optional_text_field(json, "report", profile.report_file);
  json.field("samples", if_traced(profile.samples));
  json.field("measured_ns", if_traced(profile.measured_ns));
  json.field("span_ns", if_traced(profile.span.ns));
  json.field("gaps_ns", if_traced(profile.gaps.ns));
  json.key("operations").objects(profile.operations, [&](const auto& each) {
    write_operation_fields(json, each);
  });
  json.key("footprint");
  profile.footprint ? write_footprint(json, *profile.footprint) : json.null();
}

void write_object_or_null(json_writer& json, const auto& maybe, const auto& write_fields) {
  maybe ? json.object([&] { write_fields(json, *maybe); }) : json.null();
}

}  // namespace

std::string render_profile_json(const profile_result& result) {
  json_writer json;
  json.object([&] {
    json.field("schema", 1);
    json.field("case", result.case_name);
    json.field("gpu", result.gpu);
    json.field("tool", result.tool);
    write_object_or_null(json.key("baseline"), result.baseline, write_profile_fields);
    json.key("candidate").object([&] { write_profile_fields(json, result.candidate); });
    json.key("changes").objects(result.changes, [&](const operation_change& change) {
      json.field("name", change.either().name);
      json.key("quantities").array([&] {
        for (const profile_quantity quantity : change.quantities) json.value(name_of(quantity));
      });
      write_object_or_null(json.key("baseline"), change.baseline, write_operation_fields);
      write_object_or_null(json.key("candidate"), change.candidate, write_operation_fields);
    });
    json.field("gaps_changed", result.gaps_changed);
    json.field("span_changed", result.span_changed);
    json.field("call_changed", result.call_changed);
    write_causes(json.key("causes"), result.causes);
    json.key("counters").objects(result.counter_changes, [&](const counter_change& change) {
      json.field("kernel", change.kernel);
      json.field("name", change.candidate.name);
      json.field("label", change.candidate.label);
      json.field("unit", name_of(change.candidate.measured_in));
      json.field("baseline", change.baseline.value);
      json.field("candidate", change.candidate.value);
    });
    json.field("notes", result.notes);
  });
  return json_document(json);
}

}  // namespace perfcheck
